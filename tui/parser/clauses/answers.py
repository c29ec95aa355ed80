"""Merges the answer to a clarifying question (`Into which folder?`) into the pending request."""

from collections.abc import Sequence

from tui.parser.phrases.kinds import (
    FILE_PHRASE_KINDS,
    LOCATION_KINDS,
    SPECIFIC_NOUN_KINDS,
    Clause,
    get_verb,
    has_kind,
)
from tui.parser.result import Phrase

# Prefixes that make a bare answer parse as the missing phrase.
_ANSWER_PREFIXES = {
    "to": "move to",
    "new_name": "rename to",
    "new_folders": "mkdir",
    "old": "older than",
    "new": "newer than",
    "large": "larger than",
    "small": "smaller than",
}


def prefix_bare_answer(
    message: str, phrases: Sequence[Phrase], queried_phrase: Phrase
) -> str | None:
    """Return `message` with a prefix (`Papers` to `move to Papers`), or None if it needs none."""
    prefix = _ANSWER_PREFIXES.get(queried_phrase.value or queried_phrase.kind)
    self_contained_kinds = (
        (*LOCATION_KINDS, "by", "new_name", *FILE_PHRASE_KINDS - {"word", "num"})
        if queried_phrase.kind == "vague"
        else (*LOCATION_KINDS, "by")
    )
    return (
        f"{prefix} {message}" if prefix and not has_kind(phrases, *self_contained_kinds) else None
    )


def is_answer(phrases: Sequence[Phrase], queried_phrase: Phrase) -> bool:
    """Return True if `phrases` supply `queried_phrase` rather than form a new request."""
    if has_kind(phrases, "question", "chat", "if") or not phrases:
        return False
    if (
        queried_phrase.kind == "new_name"
        and has_kind(phrases[:-1], "and", "comma")
        and has_kind(phrases, "num")
    ):
        return False
    if queried_phrase.kind == "verb":
        return has_kind(phrases, "verb", *LOCATION_KINDS) and not has_kind(
            phrases, *SPECIFIC_NOUN_KINDS
        )
    is_complete_request = has_kind(phrases, *LOCATION_KINDS) and has_kind(
        phrases, *SPECIFIC_NOUN_KINDS
    )
    return not is_complete_request and (
        not has_kind(phrases, "verb")
        or (
            queried_phrase.kind == "to"
            and get_verb(phrases) in ("move", "archive")
            and not has_kind(phrases, *SPECIFIC_NOUN_KINDS)
        )
    )


def merge_answer(
    clauses: list[Clause], queried_phrase: Phrase, phrases: Sequence[Phrase]
) -> list[Clause]:
    """Return `clauses` with `phrases` inserted into the clause that lacks `queried_phrase`."""
    ignored_kinds = (
        ("stop", "comma", "those", "this")
        if queried_phrase.kind == "verb"
        else ("stop", "comma", "verb")
    )
    incomplete_indexes = (
        clause_index
        for clause_index, clause in enumerate(clauses)
        if queried_phrase in clause
        or (queried_phrase.kind != "vague" and not has_kind(clause, queried_phrase.kind))
    )
    clause_index = next(incomplete_indexes, len(clauses) - 1)
    replaced_kinds = {"to": LOCATION_KINDS, "files": ("those", "this")}.get(
        queried_phrase.kind, (queried_phrase.kind,)
    )
    retained_phrases = [
        phrase for phrase in clauses[clause_index] if phrase.kind not in replaced_kinds
    ]
    insert_index = (
        clauses[clause_index].index(queried_phrase)
        if queried_phrase in clauses[clause_index]
        else len(retained_phrases)
    )
    answer_phrases = [phrase for phrase in phrases if phrase.kind not in ignored_kinds]
    return [
        *clauses[:clause_index],
        retained_phrases[:insert_index] + answer_phrases + retained_phrases[insert_index:],
        *clauses[clause_index + 1 :],
    ]
