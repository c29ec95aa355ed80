"""Prediction of directories for unsorted documents, trained on the sorted ones."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from tui.analysis.classification.calibration import (
    Calibrator,
    FeatureMatrix,
    compute_confident_mask,
    compute_inlier_mask,
)
from tui.analysis.classification.features import DiscriminativeFeatures
from tui.analysis.classification.mentions import MentionFeatures
from tui.analysis.classification.ridge import KernelRidge
from tui.analysis.text.document import Document
from tui.analysis.text.sparse import add_dot_products, compute_cosine_similarities
from tui.analysis.text.tfidf import IdfWeights, build_log_term_frequency_matrix
from tui.analysis.text.tokenizer import Float32Array, Int64Array
from tui.job import Job
from tui.messages import t

BATCH_SIZE = 1000
_SUBSAMPLING_EXAMPLE_COUNT = 1600  # each multiple of this subsamples character n-grams further
_MAX_CANDIDATE_COUNT = 3
_DATE_COMPONENT_PATTERN = r"/[\d\s._年月日qQ-]+(?=/|$)"


class Prediction(NamedTuple):
    directories: tuple[str, ...]  # by descending probability
    is_confident: bool = False
    is_outlier: bool = True  # dissimilar to every directory
    similar_example_count: int = 0  # similar examples in the top-ranked directory
    nearest_example_index: int = -1  # index into the examples of all directories
    nearest_similarity: float = 0  # cosine similarity to the nearest example
    similarity_margin: float = 0  # over the nearest example of any other directory


class DirectoryClassifier:
    def __init__(
        self,
        examples_by_directory: Mapping[str, Sequence[Document]],
        unsorted_documents: Sequence[Document],
        job: Job,
    ) -> None:
        """Train on `examples_by_directory`, in which every directory has an example."""
        self._unsorted_documents, self._job = unsorted_documents, job
        self._directory_paths = list(examples_by_directory)
        self._examples = list(chain.from_iterable(examples_by_directory.values()))
        self._labels = labels = np.repeat(
            np.arange(len(examples_by_directory)), list(map(len, examples_by_directory.values()))
        )
        self._mention_features = MentionFeatures(self._directory_paths)
        self._sampling_interval = 1 + len(labels) // _SUBSAMPLING_EXAMPLE_COUNT
        counts = build_log_term_frequency_matrix(self._examples, self._sampling_interval)
        # The first batch of unsorted documents contributes to the document frequencies.
        self._first_batch_counts = build_log_term_frequency_matrix(
            unsorted_documents[:BATCH_SIZE], self._sampling_interval
        )
        self._idf_weights = IdfWeights(counts, self._first_batch_counts)
        self._vectors = self._idf_weights.compute_tfidf_vectors(counts)
        self._rare_components = rare_components = self._idf_weights.extract_rare_components(
            self._vectors
        )
        self._discriminative_features = DiscriminativeFeatures(counts, labels)
        discriminative_scores = self._discriminative_features.compute_purity_scores(counts, labels)
        del counts
        job.raise_if_cancelled()
        similarities = compute_cosine_similarities(self._vectors, self._vectors)
        job.raise_if_cancelled()
        self_similarities = similarities.diagonal().copy()
        np.fill_diagonal(similarities, 0)
        nearest_similarity = self._compute_nearest_similarity(similarities)
        np.fill_diagonal(similarities, self_similarities)
        # Rare features mask what a directory's examples share, so the ridge kernel excludes them.
        # `nearest_similarity` keeps them, to detect near-duplicates and outliers.
        add_dot_products(similarities, rare_components, rare_components, -1)
        self._ridge = KernelRidge(similarities, labels)
        job.raise_if_cancelled()
        held_out = self._build_features(
            self._ridge.predict_leave_one_out(),
            nearest_similarity,
            self._examples,
            discriminative_scores,
        )
        # If a directory's examples match its year, a file with another year is excluded from it.
        year_conflict_counts = np.bincount(
            labels, held_out.year_conflict[np.arange(len(labels)), labels]
        )
        self._is_year_consistent = year_conflict_counts <= 0.1 * np.bincount(labels)
        self._calibrator = Calibrator(labels, held_out, self._simulate_outliers(held_out))

    def predict(self) -> list[Prediction]:
        predictions: list[Prediction] = []
        top_probabilities, inlier_log_odds = [], []
        for start_index in range(0, len(self._unsorted_documents), BATCH_SIZE):
            self._job.raise_if_cancelled()
            self._job.report_progress(
                t("meaning.comparing"), start_index, len(self._unsorted_documents)
            )
            documents = self._unsorted_documents[start_index : start_index + BATCH_SIZE]
            counts = (
                build_log_term_frequency_matrix(documents, self._sampling_interval)
                if start_index
                else self._first_batch_counts
            )
            vectors = self._idf_weights.compute_tfidf_vectors(counts)
            similarities, rare_components = (
                compute_cosine_similarities(vectors, self._vectors),
                self._idf_weights.extract_rare_components(vectors),
            )
            scores = self._ridge.predict_scores(
                similarities - compute_cosine_similarities(rare_components, self._rare_components)
            )
            discriminative_scores = self._discriminative_features.compute_purity_scores(counts)
            features = self._build_features(
                scores,
                self._compute_nearest_similarity(similarities),
                documents,
                discriminative_scores,
            )
            probabilities = self._calibrator.predict_probabilities(features)
            ranked_columns = np.argsort(-probabilities, 1)[:, :_MAX_CANDIDATE_COUNT]
            year_conflict = np.take_along_axis(features.year_conflict, ranked_columns[:, :1], 1)[
                :, 0
            ]
            top_probabilities.append(
                probabilities.max(1)
                * (1 - year_conflict * self._is_year_consistent[ranked_columns[:, 0]])
            )
            inlier_log_odds.append(
                self._calibrator.compute_inlier_log_odds(features, probabilities)
            )
            predictions += self._build_predictions(ranked_columns, similarities)
        inlier_mask = compute_inlier_mask(np.concatenate(inlier_log_odds))
        confident_mask = compute_confident_mask(
            np.concatenate(top_probabilities) * inlier_mask, self._calibrator.overconfidence
        )
        return [
            prediction._replace(is_confident=is_confident, is_outlier=not is_inlier)
            for prediction, is_confident, is_inlier in zip(
                predictions, confident_mask.tolist(), inlier_mask.tolist(), strict=True
            )
        ]

    def _build_predictions(
        self, ranked_columns: Int64Array, similarities: Float32Array
    ) -> list[Prediction]:
        top_class_similarities = similarities * (self._labels == ranked_columns[:, :1])
        similar_counts = (
            top_class_similarities > top_class_similarities.max(1, keepdims=True) * 0.6
        ).sum(1)
        nearest_indexes, nearest_similarities = similarities.argmax(1), similarities.max(1)
        margins = nearest_similarities - (
            similarities * (self._labels != self._labels[nearest_indexes, None])
        ).max(1)
        rows = zip(
            ranked_columns.tolist(),
            similar_counts,
            nearest_indexes,
            nearest_similarities,
            margins,
            strict=True,
        )
        return [
            Prediction(
                tuple(
                    self._directory_paths[directory_index] for directory_index in directory_indexes
                ),
                similar_example_count=int(similar_count),
                nearest_example_index=int(example_index),
                nearest_similarity=float(similarity),
                similarity_margin=float(margin),
            )
            for directory_indexes, similar_count, example_index, similarity, margin in rows
        ]

    def _compute_nearest_similarity(self, similarities: Float32Array) -> Float32Array:
        """Return the cosine similarity to each directory's nearest example."""
        class_start_indexes = np.searchsorted(self._labels, np.arange(len(self._directory_paths)))
        return np.maximum.reduceat(similarities, class_start_indexes, 1)

    def _build_features(
        self,
        scores: Float32Array,
        nearest_similarity: Float32Array,
        documents: Sequence[Document],
        discriminative_scores: list[Float32Array],
    ) -> FeatureMatrix:
        return FeatureMatrix(
            scores,
            nearest_similarity,
            self._mention_features.score_name_mentions(documents),
            self._mention_features.score_text_mentions(documents),
            self._mention_features.detect_year_conflicts(documents),
            tuple(discriminative_scores),
        )

    def _simulate_outliers(self, held_out: FeatureMatrix) -> FeatureMatrix | None:
        """Return each example's features with its directory held out, or None if none remains.

        Directories that differ only by date, such as Taxes/2023 and Taxes/2024, are held out
        together, because the files of one are not outliers for the other.
        """
        _, directory_groups = np.unique(
            [re.sub(_DATE_COMPONENT_PATTERN, "", p) for p in self._directory_paths],
            return_inverse=True,
        )
        if not directory_groups.any():
            return None
        example_groups = directory_groups[self._labels]
        is_other_group = example_groups[:, None] != directory_groups
        scores = np.where(
            is_other_group, self._ridge.predict_leave_group_out(example_groups), np.float32(-1)
        )
        return held_out.map_features(lambda feature: feature * is_other_group)._replace(
            ridge_score=scores
        )


def predict_directories(
    examples_by_directory: Mapping[str, Sequence[Document]],
    unsorted_documents: Sequence[Document],
    job: Job,
) -> list[Prediction]:
    if not examples_by_directory or not unsorted_documents:
        return [Prediction(())] * len(unsorted_documents)
    return DirectoryClassifier(examples_by_directory, unsorted_documents, job).predict()
