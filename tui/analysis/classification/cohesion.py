"""Pairwise similarity within and between candidate clusters. Large inputs are subsampled."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from tui.analysis.text.document import Document
from tui.analysis.text.sparse import compute_cosine_similarities
from tui.analysis.text.tfidf import IdfWeights, build_log_term_frequency_matrix
from tui.analysis.text.tokenizer import Float32Array, Int64Array

_MAX_SAMPLE_SIZE = 2000
_MIN_COHESION = 0.06  # mean similarity to the cluster, minus that to other files
_MIN_MERGE_RATIO = 0.7  # between-cluster similarity over within-cluster similarity


class SimilarityMatrix:
    """Cosine similarities of files, which are identified by their index in `documents`."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.sampling_interval = len(documents) // _MAX_SAMPLE_SIZE + 1
        counts = build_log_term_frequency_matrix(documents[:: self.sampling_interval])
        vectors = IdfWeights(counts).compute_tfidf_vectors(counts)
        self._similarities = compute_cosine_similarities(vectors, vectors)
        np.fill_diagonal(self._similarities, 0)
        self._row_sums = self._similarities.sum(1)

    def select_cohesive_members(self, cluster: Collection[int]) -> list[int]:
        """Return `cluster` without its outliers, or an empty list if most members are outliers."""
        rows = self._get_sampled_rows(cluster)
        if len(rows) < 2:
            return []
        within_sums = self._get_submatrix(rows, rows).sum(1)
        outside_means = (self._row_sums[rows] - within_sums) / max(
            len(self._row_sums) - len(rows), 1
        )
        is_cohesive = within_sums / (len(rows) - 1) >= outside_means + _MIN_COHESION
        outlier_rows = set((rows[~is_cohesive] * self.sampling_interval).tolist())
        return (
            [row for row in cluster if row not in outlier_rows] if is_cohesive.mean() >= 0.5 else []
        )

    def find_mergeable_cluster_label(
        self, cluster: Collection[int], other_clusters: Mapping[str, Collection[int]]
    ) -> str | None:
        """Return the label of the most similar of `other_clusters`, or None if its mean similarity
        to `cluster` is below `_MIN_MERGE_RATIO` of the similarity within `cluster`.
        """
        rows = self._get_sampled_rows(cluster)
        within_similarity = self._get_submatrix(rows, rows).sum() / max(
            len(rows) * (len(rows) - 1), 1
        )
        similarity_by_label = {
            label: float(submatrix.mean())
            for label, other_cluster in other_clusters.items()
            if (submatrix := self._get_submatrix(rows, self._get_sampled_rows(other_cluster))).size
        }
        best_label = max(similarity_by_label, key=similarity_by_label.__getitem__, default=None)
        return (
            best_label
            if best_label
            and similarity_by_label[best_label] >= _MIN_MERGE_RATIO * within_similarity
            else None
        )

    def _get_sampled_rows(self, cluster: Collection[int]) -> Int64Array:
        return np.array(
            [row // self.sampling_interval for row in cluster if row % self.sampling_interval == 0],
            np.int64,
        )

    def _get_submatrix(self, rows: Int64Array, columns: Int64Array) -> Float32Array:
        return self._similarities[np.ix_(rows, columns)]
