"""Vectorized hashing of the words and character n-grams of a batch of texts."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui.analysis.text.words import CJK_RANGES

Int64Array = NDArray[np.int64]
Float32Array = NDArray[np.float32]

STEM_LENGTH = 6  # words in body text are truncated to this many characters
TEXT_BATCH_SIZE = 50  # texts per batch, so that the arrays fit in the CPU cache
_SEPARATOR, _LETTER, _DIGIT, _CJK = range(4)
_MAX_WORD_LENGTH = 24
_HASH_MULTIPLIERS = np.random.default_rng(0).integers(2**62, size=_MAX_WORD_LENGTH + 1) * 2 + 1


class HashedTokens(NamedTuple):
    rows: Int64Array  # the index of each token's text
    hashes: Int64Array

    def subsample(self, sampling_interval: int) -> HashedTokens:
        mask = (self.hashes >> 32) % sampling_interval == 0
        return HashedTokens(self.rows[mask], self.hashes[mask])


@cache
def _build_character_class_table() -> NDArray[np.int8]:
    characters = np.arange(0x10000, dtype=np.uint32).view("U1")
    character_classes = np.where(np.strings.isalpha(characters), _LETTER, _SEPARATOR).astype(
        np.int8
    )
    character_classes[ord("0") : ord("9") + 1] = _DIGIT
    for first_code_point, last_code_point in CJK_RANGES:
        character_classes[first_code_point : last_code_point + 1] = _CJK
    return character_classes


class TextBatch:
    def __init__(self, texts: Sequence[str]) -> None:
        encoded_texts = "\n".join([*texts, ""]).encode("utf-32-le", "surrogatepass")
        self._code_points = np.frombuffer(encoded_texts, np.uint32).astype(np.int64)
        self._rows = np.repeat(np.arange(len(texts)), [len(text) + 1 for text in texts])
        self._character_classes = _build_character_class_table()[
            np.minimum(self._code_points, 0xFFFF)
        ]

    def hash_words(self, prefix_length: int = _MAX_WORD_LENGTH) -> HashedTokens:
        """Hash words truncated to `prefix_length` characters, as language-independent stemming. CJK
        text yields character unigrams and bigrams.
        """
        character_classes, code_points = self._character_classes, self._code_points
        word_character_indexes = np.flatnonzero(
            (character_classes == _LETTER) | (character_classes == _DIGIT)
        )
        is_word_start = (
            character_classes[word_character_indexes]
            != character_classes[word_character_indexes - 1]
        )
        starts = np.flatnonzero(is_word_start)
        offsets = np.arange(len(word_character_indexes)) - starts[np.cumsum(is_word_start) - 1]
        multipliers = np.where(
            np.arange(_MAX_WORD_LENGTH + 1) < prefix_length, _HASH_MULTIPLIERS, 0
        )
        word_hashes = np.add.reduceat(
            code_points[word_character_indexes]
            * multipliers[np.minimum(offsets, _MAX_WORD_LENGTH)],
            starts,
        )
        unigram_starts = np.flatnonzero(character_classes == _CJK)
        bigram_starts = unigram_starts[character_classes[unigram_starts + 1] == _CJK]
        return HashedTokens(
            self._rows[
                np.concatenate([word_character_indexes[starts], unigram_starts, bigram_starts])
            ],
            np.concatenate(
                [
                    word_hashes,
                    self._hash_substrings(unigram_starts, 1),
                    self._hash_substrings(bigram_starts, 2),
                ]
            ),
        )

    def hash_character_ngrams(self, *lengths: int) -> HashedTokens:
        """Hash every character n-gram of each of `lengths`."""
        rows = self._rows
        starts = [np.flatnonzero(rows[:-n] == rows[n:]) for n in lengths]
        hashes = [
            self._hash_substrings(ngram_starts, n)
            for ngram_starts, n in zip(starts, lengths, strict=True)
        ]
        return HashedTokens(rows[np.concatenate(starts)], np.concatenate(hashes))

    def _hash_substrings(self, starts: Int64Array, length: int) -> Int64Array:
        hashes = np.zeros(len(starts), np.int64)
        for offset in range(length):
            hashes += self._code_points[starts + offset] * _HASH_MULTIPLIERS[offset]
        return hashes
