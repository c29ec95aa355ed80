"""Features for mentions of a directory's name, or of a conflicting year, in a document."""

from collections.abc import Sequence

import numpy as np

from tui.analysis.text.document import Document
from tui.analysis.text.tokenizer import (
    STEM_LENGTH,
    TEXT_BATCH_SIZE,
    Float32Array,
    HashedTokens,
    TextBatch,
)
from tui.analysis.text.words import extract_normalized_terms, extract_years


class MentionFeatures:
    """Each public method returns one row per document and one column per directory."""

    def __init__(self, directory_paths: Sequence[str]) -> None:
        names = TextBatch(
            [
                " ".join(extract_normalized_terms(path.rpartition("/")[2]))
                for path in directory_paths
            ]
        )
        tokens = names.hash_words(STEM_LENGTH)
        self._vocabulary = np.unique(np.append(tokens.hashes, 0))
        has_term = self._count_terms(tokens, len(directory_paths)) > 0
        self._term_weights = (has_term / has_term.sum(1, keepdims=True).clip(min=1)).T.astype("f")
        self._directory_years = [extract_years(path) for path in directory_paths]

    def score_name_mentions(self, documents: Sequence[Document]) -> Float32Array:
        """Score the fraction of each directory's terms that occur in the name, title or tags."""
        name_texts = [
            " ".join(
                extract_normalized_terms(
                    " ".join((document.stem, document.title, document.capture_date, *document.tags))
                )
            )
            for document in documents
        ]
        return self._score_term_coverage(name_texts, 1)

    def score_text_mentions(self, documents: Sequence[Document]) -> Float32Array:
        return self._score_term_coverage([document.text.lower() for document in documents], 3)

    def detect_year_conflicts(self, documents: Sequence[Document]) -> Float32Array:
        """Return 1 where the directory's path has a year and the document has only other years."""
        conflicts = np.zeros((len(documents), len(self._directory_years)), np.float32)
        dated_columns = [
            (column, directory_years)
            for column, directory_years in enumerate(self._directory_years)
            if directory_years
        ]
        columns_by_years: dict[frozenset[str], list[int]] = {}
        for row, document in enumerate(documents if dated_columns else ()):
            document_years = frozenset(
                extract_years(f"{document.stem} {document.capture_date}")
                or extract_years(f"{document.title} {document.text}")
            )
            if document_years and document_years not in columns_by_years:
                columns_by_years[document_years] = [
                    column
                    for column, directory_years in dated_columns
                    if document_years.isdisjoint(directory_years)
                ]
            conflicts[row, columns_by_years.get(document_years, [])] = 1
        return conflicts

    def _score_term_coverage(self, texts: Sequence[str], saturation_count: int) -> Float32Array:
        batches = (
            texts[start_index : start_index + TEXT_BATCH_SIZE]
            for start_index in range(0, len(texts), TEXT_BATCH_SIZE)
        )
        batch_counts = [
            self._count_terms(TextBatch(batch).hash_words(STEM_LENGTH), len(batch))
            for batch in batches
        ]
        term_counts = np.concatenate(batch_counts).clip(max=saturation_count)
        coverage: Float32Array = (np.sqrt(term_counts / saturation_count) @ self._term_weights) ** 2
        return coverage

    def _count_terms(self, tokens: HashedTokens, row_count: int) -> Float32Array:
        indexes = np.searchsorted(self._vocabulary, tokens.hashes).clip(
            max=len(self._vocabulary) - 1
        )
        is_in_vocabulary = self._vocabulary[indexes] == tokens.hashes
        term_counts = np.zeros((row_count, len(self._vocabulary)), np.float32)
        np.add.at(term_counts, (tokens.rows[is_in_vocabulary], indexes[is_in_vocabulary]), 1)
        return term_counts
