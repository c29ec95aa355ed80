"""Tokenization and term normalization for names and titles, including CJK text."""

import re
from functools import lru_cache

from tui.filesystem.names import normalize_for_search

# Kana, Chinese characters and Hangul, in which spaces do not reliably delimit words.
CJK_RANGES = ((0x3040, 0x30FF), (0x3400, 0x9FFF), (0xAC00, 0xD7AF))
CJK_CHARACTER_CLASS = "".join(
    f"{chr(first_code_point)}-{chr(last_code_point)}"
    for first_code_point, last_code_point in CJK_RANGES
)
_TOKEN_PATTERN = re.compile(rf"[{CJK_CHARACTER_CLASS}]+|\d+|[^\W\d_{CJK_CHARACTER_CLASS}]+")
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_YEAR_PATTERN = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[01]\d(?:[0-3]\d(?:\d{6})?)?)?(?!\d)")


def is_cjk(word: str) -> bool:
    return not word.isascii() and any(a <= ord(word[0]) <= b for a, b in CJK_RANGES)


def split_tokens(text: str) -> list[str]:
    """Split `text` into tokens: `TaxReturn_2024年报` gives Tax, Return, 2024 and 年报."""
    return _TOKEN_PATTERN.findall(_CAMEL_CASE_BOUNDARY.sub(" ", text))


@lru_cache(maxsize=20_000)
def strip_plural(word: str) -> str:
    """Return a stem that an English noun shares with its plural. It may not be a word."""
    if len(word) < 4 or word.endswith("ss"):
        return word
    word = word.removesuffix("s")
    if word.endswith("y"):
        return word[:-1] + "i"
    return word[:-1] if word.endswith(("ie", "xe", "che", "she", "sse")) else word


def extract_normalized_terms(text: str) -> list[str]:
    """Return the tokens of `text`, normalized for case, character width and plural endings."""
    return [
        strip_plural(token)
        for token in _TOKEN_PATTERN.findall(
            normalize_for_search(_CAMEL_CASE_BOUNDARY.sub(" ", text))
        )
    ]


def extract_years(text: str) -> set[str]:
    """Return the four-digit years in `text`, including those in dates such as 20240131."""
    return set(_YEAR_PATTERN.findall(text))
