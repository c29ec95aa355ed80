"""Extracts a task's title, due time and priority from the text after `remind me`."""

from tui.parser.lexer.dictation import join_text
from tui.parser.lexer.tokens import is_latin, tokenize_text
from tui.parser.productivity.token_analysis import STRIPPED_CHARACTERS
from tui.productivity.due_dates import find_due_phrase_offsets


def parse_task_fields(text: str) -> dict[str, str]:
    """Return only the fields that are present in `text`. The title keeps the user's wording."""
    fields = {}
    tokens = tokenize_text(text)
    for index, token in enumerate(tokens):
        # In the middle of a title, "important" or 紧急 is part of the title.
        neighbor_is_separator = [
            t.has_label("COMMA", "COLON", "BRACKET", "STOP")
            for t in tokens[max(index - 1, 0) : index + 2]
            if t is not token
        ]
        is_trailing_word = index == len(tokens) - 1 and (
            is_latin(token.text[0]) or tokens[index - 1].end < token.start
        )
        if token.has_label("PRIORITY") or (
            token.has_label("URGENCY") and (all(neighbor_is_separator) or is_trailing_word)
        ):
            fields["priority"] = token.tags.get("PRIORITY") or token.tags["URGENCY"]
            text = _join_stripped(
                text[: token.start].rstrip("(（[【"), text[token.end :].lstrip(")）]】")
            )
            break
    if due_span := find_due_phrase_offsets(text):
        fields["due"] = text[due_span[0] : due_span[1]]
        text = _join_stripped(
            _strip_trailing_due_prepositions(text[: due_span[0]]),
            _strip_leading_due_postposition(text[due_span[1] :]),
        )
    title = _strip_title_fillers(text)
    return fields | ({"title": title} if title else {})


def _join_stripped(head: str, tail: str) -> str:
    return join_text(head.strip(STRIPPED_CHARACTERS), tail.strip(STRIPPED_CHARACTERS))


def _strip_trailing_due_prepositions(text: str) -> str:
    tokens = tokenize_text(text)
    while tokens and tokens[-1].has_label("DUE_LINK", "COLON"):
        text = text[: tokens.pop().start]
    return text


def _strip_leading_due_postposition(text: str) -> str:
    """Strip a leading 前 (`by`) that follows a due time, unless it starts a word such as 前端."""
    tokens = tokenize_text(text)
    return text[tokens[0].end :] if tokens and tokens[0].has_label("DUE_END") else text


def _strip_title_fillers(text: str) -> str:
    tokens = tokenize_text(text)
    while len(tokens) > 1 and tokens[0].has_label("LEAD_IN", "TITLE_START"):
        tokens.pop(0)
    while len(tokens) > 1 and tokens[-1].has_label("TITLE_END", "COMMA", "STOP", "QUESTION_MARK"):
        tokens.pop()
    return text[tokens[0].start : tokens[-1].end] if tokens else ""
