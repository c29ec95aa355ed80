"""Hashes that identify a file and the documents like it, and from which no text can be read."""

from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

from tui.filesystem.entry import Entry
from tui.paperwork.phrases import build_phrase_key, tokenize_text

_SKETCH_TEXT_CHARS = 2000
_DIGEST_TEXT_CHARS = 12_000
_BIN_COUNT = 128
_MIN_SHINGLE_COUNT = 12  # fewer would make unrelated short notes similar


class Signature(NamedTuple):
    """A hash is empty if its input is."""

    file_hash: str  # of the inode, size and mtime, which a rename preserves
    text_hash: str  # also matches a copy, or the file on another disk
    issuer_hash: str = ""
    sketch: str = ""  # see `_compute_sketch`


def compute_identity(entry: Entry, text: str) -> Signature:
    """Return the part of the signature that identifies the file itself."""
    tokens = text[:_DIGEST_TEXT_CHARS].split()
    return Signature(
        _hash_text(f"{entry.inode} {entry.size} {entry.mtime_ns}") if entry.inode else "",
        # With the size, since a few words, such as a scanner's stamp, occur in many files.
        _hash_text(f"{entry.size} {' '.join(tokens)}") if tokens else "",
    )


def compute_signature(entry: Entry, text: str, issuer: str) -> Signature:
    issuer_key = build_phrase_key(issuer)
    return compute_identity(entry, text)._replace(
        issuer_hash=issuer_key and _hash_text(issuer_key), sketch=_compute_sketch(text)
    )


def estimate_similarity(first_sketch: str, second_sketch: str) -> float:
    """Estimate the Jaccard similarity of the word pairs of two documents."""
    bins = zip(bytes.fromhex(first_sketch), bytes.fromhex(second_sketch), strict=False)
    results = [first == second for first, second in bins if first or second]
    return sum(results) / len(results) if results else 0


def _compute_sketch(text: str) -> str:
    """Return a one-permutation MinHash of the word pairs of `text`, with all numbers equal.

    Each bin keeps one byte of its minimum, which is too little to recover a word. 0 is empty.
    """
    tokens = ["0" if t.isdigit() else t for t in tokenize_text(text[:_SKETCH_TEXT_CHARS])]
    shingles = {f"{first} {second}" for first, second in pairwise(tokens)}
    if len(shingles) < _MIN_SHINGLE_COUNT:
        return ""
    sketch = bytearray(_BIN_COUNT)
    for value in sorted((int(_hash_text(shingle), 16) for shingle in shingles), reverse=True):
        quotient, bin_index = divmod(value, _BIN_COUNT)
        sketch[bin_index] = quotient % 255 + 1
    return sketch.hex()


def _hash_text(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
