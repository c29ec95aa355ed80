"""Token analysis shared by the productivity parsers: fillers, item numbers, file references."""

import re
from collections.abc import Sequence

from tui.parser.lexer.quantities import parse_number
from tui.parser.lexer.tokens import Token

FILLER_LABELS = (
    *("FILLER", "POLITE", "DET", "OF", "PIECE", "ASKING", "COMMA", "STOP", "QUESTION_MARK"),
    *("COLON", "CHAT=hello", "CHAT=thanks", "CHAT=yes", "INSTEAD", "THEN", "ALSO", "OBJECT"),
)
STRIPPED_CHARACTERS = " \t\r\n,，:：、。.!！;；-—"
_STOP_WORD_LABELS = (
    *FILLER_LABELS,
    *("ALL", "NTH", "ORDINAL", "AND", "TO", "IN", "INSIDE", "NUMBER", "DESK_FILLER", "THIS"),
    *("THOSE", "BRACKET", "FROM", "SOFT"),
)
FILE_ACTION_LABELS = (
    "VERB=move",
    "VERB=trash",
    "VERB=sort",
    "VERB=clean",
    "VERB=rename",
    "VERB=keep",
)
QUERY_LABELS = ("QUESTION", "VERB=show", "VERB=find", "TASK_STATE")


def strip_punctuation(text: str) -> str:
    """Return `text` without surrounding whitespace, punctuation and quotation marks."""
    text = text.strip(STRIPPED_CHARACTERS)
    is_quoted = text[:1] in "\"“「'" and re.fullmatch(r""".[^"”」']+["”」']""", text)
    return text[1:-1] if is_quoted else text


def has_file_reference(tokens: Sequence[Token]) -> bool:
    return any(
        token.has_label("FILES", "FOLDER", "STARTS", "NAME", "KIND", "HOME", "HERE", "DUPLICATES")
        or ("." in token.key[1:] and token.key[-1].isalpha())
        or token.key[:1] == "." != token.key
        or (token.has_label("TOGETHER") and len(token.text) > 3)
        for token in tokens
    )


def parse_item_numbers(tokens: Sequence[Token]) -> list[int]:
    numbers = []
    for index, token in enumerate(tokens):
        number = token.tags.get("ORDINAL") or parse_number(token)
        is_after_item_keyword = index and tokens[index - 1].has_label("NUMBER", "TASK", "NOTE")
        if number and (is_after_item_keyword or not token.has_label("ONE_OFF")):
            numbers.append(int(number))
    return numbers


def get_content_tokens(tokens: Sequence[Token], *ignored_labels: str) -> list[Token]:
    """Return the tokens that are not stop words or numbers, and have none of `ignored_labels`."""
    return [
        t
        for t in tokens
        if not t.has_label(*_STOP_WORD_LABELS, *ignored_labels) and parse_number(t) is None
    ]
