"""Documents as sparse TF-IDF vectors."""

import re
from collections.abc import Sequence
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from tui.analysis.text.document import Document
from tui.analysis.text.sparse import SparseMatrix, count_unique
from tui.analysis.text.tokenizer import (
    STEM_LENGTH,
    TEXT_BATCH_SIZE,
    Float32Array,
    HashedTokens,
    Int64Array,
    TextBatch,
)
from tui.analysis.text.words import extract_normalized_terms, extract_years, is_cjk
from tui.filesystem.names import normalize_for_search

_OPENING_CHARS, _HEADING_CHARS, _LAYOUT_CHARS = 200, 300, 1500  # characters
# Each field's share of a vector's squared norm, renormalized over the fields that a document has.
_FIELD_WEIGHTS = np.array([0.1, 0.12, 0.25, 0.5, 0.03, 0.1, 0.05, 0.5, 0.2])
_FULL_WEIGHT_FREQUENCY = 12  # at this document frequency, a feature has full weight in training
_ROW_BITS, _FIELD_BITS = 20, 4
FIELD_MASK = 2**_FIELD_BITS - 1
# These hold any subject, unlike .stl or .epub, so sharing one is not evidence.
_GENERAL_PURPOSE_EXTENSIONS = frozenset("pdf doc docx jpg jpeg png heic heif tif tiff".split())
_CHUNK_SIZE = 500_000  # keys that are unpacked at a time


def build_log_term_frequency_matrix(
    documents: Sequence[Document], sampling_interval: int = 1
) -> SparseMatrix:
    """Return log-scaled term frequencies. The lowest bits of a feature identify its field.

    Character n-grams of the text dominate the cost, so one in `sampling_interval` is kept. They are
    selected by hash, identically in every document, which nearly preserves cosine similarities.
    """
    batch_starts = range(0, len(documents), TEXT_BATCH_SIZE)
    keys = np.concatenate(
        [
            _build_feature_keys(
                documents[start_index : start_index + TEXT_BATCH_SIZE], sampling_interval
            )
            + start_index
            for start_index in batch_starts
        ]
    )
    keys.sort()
    # Unpacking takes four times the memory, so it runs in chunks that end at a feature boundary.
    split_indexes = np.searchsorted(keys, keys[_CHUNK_SIZE::_CHUNK_SIZE] >> _ROW_BITS << _ROW_BITS)
    chunks = [_unpack_keys(chunk) for chunk in np.split(keys, split_indexes)]
    del keys
    features, lengths, rows, values = map(np.concatenate, zip(*chunks, strict=True))
    return SparseMatrix(features, lengths, rows, values, len(documents))


def _unpack_keys(
    keys: Int64Array,
) -> tuple[Int64Array, Int64Array, NDArray[np.int32], Float32Array]:
    keys, term_frequencies = count_unique(keys)
    rows = (keys & (2**_ROW_BITS - 1)).astype(np.int32)
    return *count_unique(keys >> _ROW_BITS), rows, 1 + np.log(term_frequencies, dtype=np.float32)


def _build_feature_keys(documents: Sequence[Document], sampling_interval: int) -> Int64Array:
    """Return one integer per feature occurrence, which packs its hash, field and row."""
    normalized_names = [" ".join(extract_normalized_terms(d.stem)) for d in documents]
    texts = [normalize("NFKC", d.text).lower() for d in documents]
    openings = [
        f"{normalize_for_search(d.title)} {t[:_OPENING_CHARS]}"
        for d, t in zip(documents, texts, strict=True)
    ]
    field_tokens = [
        # Masking digits exposes a name's pattern, so that IMG_0412 matches IMG_7730.
        TextBatch(
            [re.sub(r"\d", "0", f" {name} ") for name in normalized_names]
        ).hash_character_ngrams(2, 3, 4),
        TextBatch(normalized_names).hash_words(),
        TextBatch(openings).hash_words(STEM_LENGTH),
        TextBatch(texts).hash_words(STEM_LENGTH),
        _hash_labels([_extract_type_labels(d) for d in documents]),
        _hash_labels([_extract_date_and_metadata_tags(d) for d in documents]),
        _hash_labels([_extract_last_word(name) for name in normalized_names]),
        # Character n-grams capture punctuation and layout, which indicate the document type.
        TextBatch([text[:_LAYOUT_CHARS] for text in texts])
        .hash_character_ngrams(4)
        .subsample(sampling_interval),
        TextBatch([text[:_HEADING_CHARS] for text in texts]).hash_character_ngrams(3),
    ]
    keys = [
        (((tokens.hashes >> 24 << _FIELD_BITS) + field_index) << _ROW_BITS) + tokens.rows
        for field_index, tokens in enumerate(field_tokens)
    ]
    return np.concatenate(keys)


def _extract_type_labels(document: Document) -> list[str]:
    extension = "" if document.ext in _GENERAL_PURPOSE_EXTENSIONS else f".{document.ext}"
    return list(filter(None, (extension, document.category)))


def _extract_last_word(name: str) -> list[str]:
    """Return the last word of `name`, which is the head of a compound: "gas bill", 工作周报."""
    last_words = [word for word in name.split() if not word.isdigit()][-1:]
    return [word[-1] if is_cjk(word) else word for word in last_words]


def _extract_date_and_metadata_tags(document: Document) -> list[str]:
    capture_date = document.capture_date
    dates = (
        [capture_date[:4], capture_date[:7], capture_date]
        if capture_date
        else sorted(extract_years(document.stem))
    )
    return [*dates, *map(normalize_for_search, document.tags)]


def _hash_labels(labels: Sequence[Sequence[str]]) -> HashedTokens:
    from xxhash import xxh3_64_intdigest

    rows = np.repeat(np.arange(len(labels)), [len(row_labels) for row_labels in labels])
    encoded_labels = (
        label.encode("utf-8", "surrogatepass") for row_labels in labels for label in row_labels
    )
    return HashedTokens(
        rows, np.fromiter(map(xxh3_64_intdigest, encoded_labels), np.uint64).view(np.int64)
    )


class IdfWeights:
    """Inverse document frequencies over all documents in `count_matrices`."""

    def __init__(self, *count_matrices: SparseMatrix) -> None:
        features = np.concatenate([matrix.features for matrix in count_matrices])
        self._features, columns = np.unique(features, return_inverse=True)
        self._document_frequencies = np.bincount(
            columns, np.concatenate([matrix.column_lengths for matrix in count_matrices])
        )
        self._document_count = sum(matrix.row_count for matrix in count_matrices)

    def compute_tfidf_vectors(self, counts: SparseMatrix) -> SparseMatrix:
        """Return the TF-IDF vectors of `counts`, normalized to unit length."""
        weights = 1 + np.log(
            (self._document_count + 1) / (self._get_document_frequencies(counts) + 1)
        )
        values = counts.values * np.repeat(weights, counts.column_lengths)
        flat_indexes = np.repeat(
            (counts.features & FIELD_MASK).astype(np.int32), counts.column_lengths
        )
        flat_indexes += counts.rows * len(_FIELD_WEIGHTS)
        squared_norms = np.zeros((counts.row_count, len(_FIELD_WEIGHTS)), np.float32)
        np.add.at(squared_norms.reshape(-1), flat_indexes, values**2)
        field_weights = _FIELD_WEIGHTS * (squared_norms > 0)
        scales = np.sqrt(
            field_weights / (field_weights.sum(1, keepdims=True) * squared_norms).clip(min=1e-9)
        )
        values *= scales.astype(np.float32).ravel()[flat_indexes]
        return counts._replace(values=values)

    def extract_rare_components(self, vectors: SparseMatrix) -> SparseMatrix:
        """Return the component of `vectors` in features that are too rare to generalize from. A
        feature's weight in it increases as its document frequency decreases.
        """
        rarity = 1 - self._get_document_frequencies(vectors) / _FULL_WEIGHT_FREQUENCY
        rare_vectors = vectors.select_columns(rarity > 0)
        return rare_vectors._replace(
            values=rare_vectors.values
            * np.repeat(np.sqrt(rarity[rarity > 0]), rare_vectors.column_lengths)
        )

    def _get_document_frequencies(self, counts: SparseMatrix) -> Float32Array:
        indexes = np.searchsorted(self._features, counts.features).clip(max=len(self._features) - 1)
        is_in_vocabulary = self._features[indexes] == counts.features
        return np.where(is_in_vocabulary, self._document_frequencies[indexes], 1).astype(np.float32)
