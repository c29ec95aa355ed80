"""Narrows a request with no head noun, such as `the old ones`, to its antecedent's selection."""

from contextlib import suppress
from itertools import takewhile

from tui.parser.intents.intersection import Filters, intersect_filters
from tui.parser.intents.request import Request
from tui.parser.lexer.tokens import get_tags
from tui.parser.phrases.kinds import (
    EXCEPTION_KINDS,
    FILE_TYPE_KINDS,
    NOUN_KINDS,
    REVERSAL_VERBS,
    has_kind,
)
from tui.parser.result import ParseError

TOPIC_KEYS = (
    "extension category screenshot in_folder name_contains name_word name_has_all starts_with regex"
    " kind kind_or_name company"
).split()


def has_proform_head(request: Request) -> bool:
    """Return True if the head noun of `request` is a pro-form such as `ones`."""
    included_phrases = takewhile(lambda phrase: phrase.kind not in EXCEPTION_KINDS, request.clause)
    nouns = [phrase for phrase in included_phrases if phrase.kind in NOUN_KINDS]
    proform_flags = ["PROFORM" in get_tags(phrase.text) for phrase in nouns]
    return (
        any(proform_flags) and proform_flags[-1] and not has_kind(nouns, "file", "marked", "rest")
    )


def is_noun_elided(request: Request, previous_request: Request, *, is_same_message: bool) -> bool:
    """Return True if `request` omits its head noun and so selects from `previous_request`.

    Examples: `the ones from last year`, 大的, and a bare 都.
    """
    nouns = [phrase for phrase in request.clause if phrase.kind in NOUN_KINDS]
    if (
        (request.has_phrase("here") and request.verb != "keep")
        or request.has_phrase("source", "empty_folders")
        or request.verb in ("create", *REVERSAL_VERBS)
    ):
        return False
    if (request.verb == "keep" or request.is_negated) and not request.has_filters:
        return False
    if nouns:
        is_subset = previous_request.is_query or not has_kind(
            nouns, *FILE_TYPE_KINDS
        )  # "the deb ones"
        return has_proform_head(request) and is_subset
    if request.has_filters:
        return previous_request.is_query or is_same_message or request.has_phrase("order")
    return (
        request.has_phrase("all")
        and request.verb in ("trash", "move")
        and not request.has_phrase("by", "existing")
    )


def narrow_to_antecedent(request: Request, antecedent: Request) -> None:
    """Restrict `request` to the selection of `antecedent`.

    A filtered request inherits only the `TOPIC_KEYS` filters of an action, not its age or size.
    """
    inherits_all_filters = antecedent.is_query or not request.has_filters or request.verb == "keep"
    topics = [
        {k: v for k, v in f.items() if inherits_all_filters or k in TOPIC_KEYS}
        for f in antecedent.inclusions
    ]
    if all(topics) and not any("rest" in topic for topic in topics):
        own_inclusions = request.inclusions or [{}]
        request.inclusions = [
            _intersect_with_topic(topic, filters, antecedent)
            for topic in topics
            for filters in own_inclusions
        ]
        request.exclusions += antecedent.exclusions if inherits_all_filters else []


def _intersect_with_topic(topic: Filters, filters: Filters, antecedent: Request) -> Filters:
    """Intersect `topic` with `filters`, falling back to a path list if their keys conflict."""
    if "first" not in topic:
        with suppress(ParseError):
            return intersect_filters(topic, filters)
    entries = antecedent.directory_index.find_matching_entries(
        {"subfolders": antecedent.is_query} | topic
    )
    if not entries:
        raise ParseError("which")
    return intersect_filters({"files": [entry.path for entry in entries]}, filters)


def intersect_selection_in_place(request: Request, antecedent: Request) -> None:
    """Intersect the selection of `request` with that of `antecedent`."""
    request.inclusions = [
        _intersect_with_topic(topic, filters, antecedent)
        for topic in antecedent.inclusions
        for filters in request.inclusions or [{}]
    ]
    request.exclusions += antecedent.exclusions
