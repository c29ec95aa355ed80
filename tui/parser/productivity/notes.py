"""Parses requests to list, search, remove or restore notes."""

from collections.abc import Sequence

from tui.parser.lexer.tokens import Token
from tui.parser.productivity.token_analysis import (
    QUERY_LABELS,
    get_content_tokens,
    has_file_reference,
    parse_item_numbers,
    strip_punctuation,
)
from tui.parser.result import ParsedCall

_MAX_QUERY_TOKENS = 12


def parse_note_request(message: str, tokens: Sequence[Token]) -> list[ParsedCall]:
    labels = set[str]().union(*(token.labels for token in tokens))
    if labels.isdisjoint(("NOTE", "ONTO=note")):
        return []
    ignored_labels = (
        "NOTE",
        "ONTO",
        "VERB=trash",
        "VERB=restore",
        "ABOUT",
        "JUST_NOW",
        "NOTE_FILLER",
        *QUERY_LABELS,
    )
    content_tokens = get_content_tokens(tokens, *ignored_labels)
    if not labels.isdisjoint(("VERB=trash", "VERB=restore")):
        action = "remove" if "VERB=trash" in labels else "restore"
        is_bare_command = not content_tokens and labels.isdisjoint(("QUESTION", "ASKING"))
        return [
            ParsedCall("notes", {"action": action, "number": n})
            for n in parse_item_numbers(tokens)
            if is_bare_command
        ]
    if "QUESTION=where" in labels and not content_tokens:
        return []
    if not content_tokens:
        return [ParsedCall("notes", {"action": "list"})]
    is_search = not labels.isdisjoint(("ABOUT", *QUERY_LABELS)) and not has_file_reference(
        content_tokens
    )
    if not is_search or any(
        (token.has_label("VERB=move", "VERB=rename", "VERB=sort") and len(token.text) > 1)
        or token.has_label("TO")
        for token in tokens
    ):
        return []
    return [
        ParsedCall(
            "notes", {"action": "search", "text": _build_search_query(message, content_tokens)}
        )
    ]


def _build_search_query(message: str, content_tokens: Sequence[Token]) -> str:
    """Return the verbatim query or, if no note matches it, only the words that match a note."""
    from tui.productivity.notes import NoteStore

    notes, query = (
        NoteStore(),
        strip_punctuation(message[content_tokens[0].start : content_tokens[-1].end]),
    )
    if len(content_tokens) > _MAX_QUERY_TOKENS or notes.search(query):
        return query
    matching_terms = " ".join(
        token.text for token in content_tokens if len(token.text) > 2 and notes.search(token.text)
    )
    return matching_terms or query


def parse_question_as_note_search(message: str, tokens: Sequence[Token]) -> list[ParsedCall]:
    """Return a note search for a question (`what is the wifi password?`), if a note matches."""
    from tui.productivity.notes import NoteStore

    content_tokens = get_content_tokens(tokens, *QUERY_LABELS)
    if not content_tokens or not any(token.has_label("QUESTION") for token in tokens):
        return []
    query = strip_punctuation(message[content_tokens[0].start : content_tokens[-1].end])
    return (
        [ParsedCall("notes", {"action": "search", "text": query})]
        if NoteStore().search(query)
        else []
    )
