"""Expands ranges of numbered names, such as `IMG_0001 to IMG_0010`."""

import re
from collections.abc import Sequence

from tui.parser.lexer.tokens import Token
from tui.parser.result import ParseError

_NUMBERED_NAME_PATTERN = re.compile(r"(.*\D)(\d{1,9})(\.\w+)?")
_MAX_RANGE_ITEMS = 1000
_NO_DESTINATION_VERB_LABELS = [
    f"VERB={verb}" for verb in "trash unwanted show find archive keep clean".split()
]


def merge_numbered_name_ranges(message: str, tokens: Sequence[Token]) -> list[Token]:
    """Merge each range into one token, whose RANGE tag has one item per line.

    The items are globs, or words if the token is also tagged SEEN.
    """
    merged_tokens = list(tokens)
    if any(token.has_label("VERB=rename") for token in tokens):
        return merged_tokens
    for index in range(len(merged_tokens) - 3, -1, -1):
        first_token, connector, last_token, *_ = [*merged_tokens[index:], *merged_tokens[-1:] * 2]
        other_tokens = [*merged_tokens[:index], *merged_tokens[index + 3 :]]
        # Without another action or destination, `to` introduces the destination of a move.
        if not connector.has_label("THROUGH") or not any(
            t.has_label("TO", "IN", *_NO_DESTINATION_VERB_LABELS) for t in other_tokens
        ):
            continue
        is_after_word = index > 0 and merged_tokens[index - 1].has_label("WORD", "NOUN")
        if (is_after_word or first_token.has_label("WORD")) and (
            words := _expand_numbered_range_to_words(first_token, last_token)
        ):
            tags = {"RANGE": "\n".join(words), "SEEN": ""}
        elif globs := _expand_numbered_range_to_globs(first_token, last_token):
            tags = {"RANGE": "\n".join(globs)}
        else:
            continue
        merged_tokens[index : index + 3] = [
            Token(message, first_token.start, last_token.end, "", tags)
        ]
    return merged_tokens


def _expand_numbered_range_to_words(first_token: Token, last_token: Token) -> list[str]:
    """Return the words of a range such as 作业5到8, or `1040 to 1045` after `invoices`."""
    first_match = re.fullmatch(r"(.*\D|)(\d{1,9})", first_token.text)
    last_number_text = (
        last_token.text.removeprefix(first_match[1])
        if first_match and not first_match[1].isascii()
        else last_token.text
    )
    if not (first_match and re.fullmatch(r"\d{1,9}", last_number_text)) or last_token.has_label(
        "PERIOD", "DIR"
    ):
        return []
    numbers = range(int(first_match[2]), int(last_number_text) + 1)
    is_valid_length = 1 < len(numbers) <= _MAX_RANGE_ITEMS
    return (
        [f"{first_match[1]}{number:0{len(first_match[2])}}" for number in numbers]
        if is_valid_length
        else []
    )


def _expand_numbered_range_to_globs(first_token: Token, last_token: Token) -> list[str]:
    first_match, last_match = (
        _NUMBERED_NAME_PATTERN.fullmatch(token.text) for token in (first_token, last_token)
    )
    if not (
        first_match and last_match and first_match[1].lower() == last_match[1].lower()
    ) or not all(token.has_label("WORD", "FILE") for token in (first_token, last_token)):
        return []
    numbers = range(int(first_match[2]), int(last_match[2]) + 1)
    if not 0 < len(numbers) <= _MAX_RANGE_ITEMS:
        raise ParseError("unknown", words=f"{first_token.text} … {last_token.text}")
    return [
        f"{first_match[1]}{number:0{len(first_match[2])}}{last_match[3] or '.*'}"
        for number in numbers
    ]
