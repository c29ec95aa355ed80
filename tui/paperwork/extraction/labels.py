"""Finds known phrases in text, regardless of case, accents, spacing and common OCR errors."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache, cached_property
from typing import NamedTuple

_FOLDED_LETTERS = dict(zip("łøđßæœı", "lodsaoi", strict=True))
_OCR_CONFUSIONS = str.maketrans("l10", "iio")
_FIRST_CJK_CHARACTER = "\u2e80"
# A shorter phrase must start or end at a word boundary; a longer one may be part of a compound.
_MIN_SUFFIX_LENGTH = 7
_MIN_PREFIX_LENGTH = 6
_MIN_JOINED_LENGTH = 4
_PREFIX_CHARS = 12
_WORD = re.compile(r"[a-z]+(?:[01]+[a-z]+)*|[^\W\d_a-z]+")


class LabelMatch[Role](NamedTuple):
    role: Role
    start: int
    end: int


def fold_text(text: str) -> str:
    """Return `text` in lower case without accents, with each character at its original index."""
    return text.lower() if text.isascii() else "".join(map(_fold_character, text))


def build_name_key(text: str) -> str:
    """Return one string for all spellings of `text` that differ in case, accents or punctuation."""
    return "".join(filter(str.isalnum, fold_text(text)))


def count_letters(text: str) -> int:
    """Return the number of letters, with a CJK character counted as two."""
    return sum(1 + (char >= _FIRST_CJK_CHARACTER) for char in text if char.isalpha())


@cache
def _fold_character(character: str) -> str:
    base = unicodedata.normalize("NFD", character.lower())[0]
    return _FOLDED_LETTERS.get(base, base) if character < _FIRST_CJK_CHARACTER else character


def _squash_words(text: str) -> tuple[str, list[int], set[int]]:
    """Return the letters of `text`, the index of each in `text`, and the word boundaries."""
    words: list[str] = []
    indexes: list[int] = []
    boundaries = {0}
    for word in _WORD.finditer(fold_text(text)):
        words.append(word[0])
        indexes += range(*word.span())
        boundaries.add(len(indexes))
    return "".join(words).translate(_OCR_CONFUSIONS), indexes, boundaries


class LabelTable[Role]:
    """Comma-separated phrases by role. The index is built on first use."""

    def __init__(self, phrases_by_role: Mapping[Role, str]) -> None:
        self._phrases_by_role = phrases_by_role

    @cached_property
    def _phrases_by_prefix(self) -> dict[str, list[tuple[str, Role]]]:
        roles = {
            _squash_words(phrase)[0]: role
            for role, phrases in self._phrases_by_role.items()
            for phrase in phrases.split(",")
        }
        index: dict[str, list[tuple[str, Role]]] = {}
        for key in sorted(filter(None, roles), key=len, reverse=True):
            index.setdefault(key[:2], []).append((key, roles[key]))
        return index

    def may_start_with_phrase(self, text: str) -> bool:
        """Return False only if no phrase starts at the first letter of `text`. This is fast."""
        letters = "".join(_WORD.findall(fold_text(text[:_PREFIX_CHARS]))).translate(_OCR_CONFUSIONS)
        return len(letters) < 2 or any(
            letters.startswith(key[: len(letters)])
            for key, _ in self._phrases_by_prefix.get(letters[:2], ())
        )

    def find_matches(self, text: str) -> list[LabelMatch[Role]]:
        """Return the phrases in `text` from left to right, the longest at each position."""
        letters, indexes, boundaries = _squash_words(text)
        prefixes = self._phrases_by_prefix
        matches = []
        next_start = 0
        for start in range(len(letters)):
            if start < next_start or letters[start : start + 2] not in prefixes:
                continue
            is_word_start = start in boundaries or start == next_start
            if phrase := self._match_phrase(letters, boundaries, start, is_word_start):
                next_start, role = phrase
                matches.append(LabelMatch(role, indexes[start], indexes[next_start - 1] + 1))
        return matches

    def _match_phrase(
        self, letters: str, boundaries: set[int], start: int, is_word_start: bool
    ) -> tuple[int, Role] | None:
        """Return the end and the role of the phrase at `start`, preferring whole words."""
        is_cjk = letters[start] >= _FIRST_CJK_CHARACTER
        compound = None
        for end, role in self._list_phrases_at(letters, start):
            if not (is_cjk or is_word_start or end - start >= _MIN_SUFFIX_LENGTH):
                break
            if is_cjk or end in boundaries:
                return end, role
            if end - start >= _MIN_JOINED_LENGTH and any(
                next_end in boundaries and next_end - end > 2
                for next_end, _ in self._list_phrases_at(letters, end)
            ):
                return end, role  # OCR lost the space before the next phrase
            # "Total tax" does not start with the Swedish "totalt".
            is_inside_word = boundaries.isdisjoint(range(end - 3, end))
            if not compound and end - start >= _MIN_PREFIX_LENGTH and is_inside_word:
                compound = end, role
        return compound

    def _list_phrases_at(self, letters: str, start: int) -> list[tuple[int, Role]]:
        phrases = self._phrases_by_prefix.get(letters[start : start + 2], ())
        return [(start + len(key), role) for key, role in phrases if letters.startswith(key, start)]


def count_unmatched_letters[Role](text: str, matches: list[LabelMatch[Role]]) -> int:
    return count_letters(text) - sum(count_letters(text[m.start : m.end]) for m in matches)
