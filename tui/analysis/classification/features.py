"""Single features that discriminate a directory, such as "invoice" in a file name.

Users often sort by one word, which has little weight in a whole-document cosine similarity.
"""

import numpy as np

from tui.analysis.text.sparse import SparseMatrix, concatenate_ranges
from tui.analysis.text.tfidf import FIELD_MASK
from tui.analysis.text.tokenizer import Float32Array, Int64Array

_SOURCE_COUNT = 3
# Maps a field to its source: 0 for the name and tags, 1 for the opening, 2 for the body text. The
# layout fields are excluded.
_SOURCE_BY_FIELD = np.array([0, 0, 1, 2, 0, 0, 0])
_PSEUDOCOUNT = 2  # additive smoothing, so that a feature seen once has low purity
_MIN_PURITY = 0.2


class DiscriminativeFeatures:
    def __init__(self, examples: SparseMatrix, labels: Int64Array) -> None:
        self._directory_count = int(labels.max()) + 1
        examples = examples.select_columns((examples.features & FIELD_MASK) < len(_SOURCE_BY_FIELD))
        features, document_frequencies = examples.features, examples.column_lengths
        columns = np.repeat(np.arange(len(features)), document_frequencies)
        pairs, class_frequencies = np.unique(
            columns * self._directory_count + labels[examples.rows], return_counts=True
        )
        columns, directory_indexes = np.divmod(pairs, self._directory_count)
        is_discriminative = class_frequencies >= _MIN_PURITY * (
            document_frequencies[columns] + _PSEUDOCOUNT - 1
        )
        columns = columns[is_discriminative]
        self._features, self._document_frequencies = (
            features[columns],
            document_frequencies[columns],
        )
        self._directory_indexes, self._class_frequencies = (
            directory_indexes[is_discriminative],
            class_frequencies[is_discriminative],
        )

    def compute_purity_scores(
        self, counts: SparseMatrix, labels: Int64Array | None = None
    ) -> list[Float32Array]:
        """Return, per source, each directory's highest feature purity and its share of the total.

        If `labels` is given, `counts` holds the training examples, and each is excluded from its
        own statistics.
        """
        counts = counts.select_columns(np.isin(counts.features, self._features))
        features = np.repeat(counts.features, counts.column_lengths)
        starts = np.searchsorted(self._features, features)
        lengths = np.searchsorted(self._features, features, side="right") - starts
        indexes, rows = concatenate_ranges(starts, lengths), np.repeat(counts.rows, lengths)
        class_frequencies, document_frequencies, directory_indexes = (
            self._class_frequencies[indexes],
            self._document_frequencies[indexes],
            self._directory_indexes[indexes],
        )
        if labels is not None:
            class_frequencies, document_frequencies = (
                class_frequencies - (labels[rows] == directory_indexes),
                document_frequencies - 1,
            )
        purity = (class_frequencies / (document_frequencies + _PSEUDOCOUNT)).astype(np.float32)
        purity[purity < _MIN_PURITY] = 0
        sources = _SOURCE_BY_FIELD[self._features[indexes] & FIELD_MASK]
        flat_indexes = (
            sources * counts.row_count + rows
        ) * self._directory_count + directory_indexes
        max_purity, purity_sums = np.zeros(
            (2, _SOURCE_COUNT, counts.row_count, self._directory_count), np.float32
        )
        np.maximum.at(max_purity.reshape(-1), flat_indexes, purity)
        np.add.at(purity_sums.reshape(-1), flat_indexes, purity**4)
        return [*max_purity, *(purity_sums / (purity_sums.sum(2, keepdims=True) + 0.3))]
