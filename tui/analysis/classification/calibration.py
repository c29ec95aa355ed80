"""Probability calibration, fitted by cross-validation on the user's sorted files.

The ranking model estimates which directory a file belongs in, from leave-one-out scores. The inlier
model estimates whether it belongs in any. Its negative examples are simulated outliers: examples
that are scored with their whole directory held out.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tui.analysis.classification.choice_model import (
    FloatArray,
    compute_softmax,
    fit_conditional_logit_weights,
)
from tui.analysis.text.sparse import BoolArray
from tui.analysis.text.tokenizer import Float32Array, Int64Array

# Prior weights, in the feature order of `_build_ranking_features` and `_build_inlier_features`.
# docs/meaning.md gives their source.
_RANKING_PRIOR = np.array([2.0, 3.2, 1.4, 1.5, 2.6, -2.7, 0.0, -0.3, 1.9, 1.3, -0.3, 0.2, -1.0])
_INLIER_PRIOR = np.array([-0.7, 2.5, 2.8, -1.0, 0.7, 0.7, 1.2, -3.5, 0.9])
_SINGLE_CLASS_INLIER_WEIGHTS = np.array([1.7, 1.4, 1.4, 0.5, 1.2, 1.6, 1.8, -3.5, 0])
_MAX_CANDIDATE_COUNT = 64

_TARGET_PRECISION = 0.97  # over all moved files; an estimate, so above the documented 95%
_ERROR_PSEUDOCOUNT = 5  # smooths the ratio of observed to expected errors
_MIN_PROBABILITY = 0.6
_ALWAYS_CONFIDENT_PROBABILITY = 0.9
_MIN_INLIER_PROBABILITY = 0.75
_MIN_INLIER_LOG_ODDS = -1.5  # log odds; at or below this, a file is an outlier whatever the prior


class FeatureMatrix(NamedTuple):
    """Feature values, each with one row per file and one column per directory."""

    ridge_score: Float32Array
    nearest_similarity: Float32Array  # cosine similarity to the directory's nearest example
    name_mention: Float32Array
    text_mention: Float32Array
    year_conflict: Float32Array
    discriminative_scores: tuple[Float32Array, ...]

    def map_features(self, transform: Callable[[Float32Array], Float32Array]) -> FeatureMatrix:
        ridge_score, nearest_similarity, name_mention, text_mention, year_conflict = map(
            transform, self[:5]
        )
        return FeatureMatrix(
            ridge_score,
            nearest_similarity,
            name_mention,
            text_mention,
            year_conflict,
            tuple(map(transform, self.discriminative_scores)),
        )


class Calibrator:
    def __init__(
        self, labels: Int64Array, held_out: FeatureMatrix, outliers: FeatureMatrix | None
    ) -> None:
        """Fit both models. `outliers` is None if there is no other directory to score against."""
        self._class_sizes = np.bincount(labels)
        rows = np.arange(len(labels))
        self._mean_scores = self._compute_class_means(
            labels, held_out.ridge_score[rows, labels].clip(min=0)
        )
        self._mean_similarities = self._compute_class_means(
            labels, held_out.nearest_similarity[rows, labels]
        )
        is_evaluable = (
            self._class_sizes[labels] > 1
        )  # leave-one-out needs a second example in the directory
        held_out = held_out.map_features(lambda feature: feature[is_evaluable])
        self._ranking_weights = self._fit_ranking_weights(held_out, labels[is_evaluable])
        self.overconfidence = _estimate_overconfidence(
            self.predict_probabilities(held_out), labels[is_evaluable]
        )
        if outliers is None:
            self._inlier_weights: FloatArray = _SINGLE_CLASS_INLIER_WEIGHTS
            return
        outlier_rows = np.flatnonzero(is_evaluable)[
            sample_class_balanced_indexes(labels[is_evaluable])
        ]
        outliers = outliers.map_features(lambda feature: feature[outlier_rows])
        inlier_features = np.concatenate(
            [
                self._build_inlier_features(matrix, self.predict_probabilities(matrix))
                for matrix in (outliers, held_out)
            ]
        )
        inlier_labels = np.repeat([0, 1], is_evaluable.sum())
        self._inlier_weights = fit_conditional_logit_weights(
            np.stack([0 * inlier_features, inlier_features], 1), inlier_labels, _INLIER_PRIOR, 0.3
        )

    def predict_probabilities(self, features: FeatureMatrix) -> FloatArray:
        """Return each directory's probability, given that the file is an inlier."""
        feature_weight_pairs = zip(
            self._build_ranking_features(features), self._ranking_weights.tolist(), strict=True
        )
        return compute_softmax(
            np.asarray(sum(feature * weight for feature, weight in feature_weight_pairs))
        )

    def compute_inlier_log_odds(
        self, features: FeatureMatrix, probabilities: FloatArray
    ) -> FloatArray:
        """Return the log odds that each file belongs in its top-ranked directory, not in none."""
        return np.asarray(
            self._build_inlier_features(features, probabilities) @ self._inlier_weights
        )

    def _compute_class_means(self, labels: Int64Array, values: Float32Array) -> FloatArray:
        """Return the mean of `values` per directory, shrunk towards the overall mean."""
        is_evaluable = self._class_sizes[labels] > 1
        overall_mean = values[is_evaluable].mean() if is_evaluable.any() else 0.5
        return (np.bincount(labels, values * is_evaluable) + overall_mean) / (
            np.bincount(labels, is_evaluable) + 1
        )

    def _fit_ranking_weights(self, features: FeatureMatrix, labels: Int64Array) -> FloatArray:
        sort_keys = features.ridge_score.copy()
        sort_keys[np.arange(len(labels)), labels] = np.inf
        candidate_columns = np.argsort(-sort_keys, 1)[:, :_MAX_CANDIDATE_COUNT]
        candidate_features = np.stack(
            [
                np.take_along_axis(feature, candidate_columns, 1)
                for feature in self._build_ranking_features(features)
            ],
            -1,
        )
        return fit_conditional_logit_weights(
            candidate_features, np.zeros_like(labels), _RANKING_PRIOR, 0.5
        )

    def _build_ranking_features(self, features: FeatureMatrix) -> list[Float32Array]:
        score, nearest_similarity = features.ridge_score, features.nearest_similarity
        return [
            score,
            score / (score.max(1, keepdims=True).clip(min=0) + 0.1),
            nearest_similarity / (nearest_similarity.max(1, keepdims=True) + 0.05),
            features.name_mention,
            features.text_mention,
            features.year_conflict,
            np.broadcast_to(np.log(self._class_sizes, dtype=np.float32), score.shape),
            *features.discriminative_scores,
        ]

    def _build_inlier_features(
        self, features: FeatureMatrix, probabilities: FloatArray
    ) -> Float32Array:
        top_columns = probabilities.argmax(1)
        score, nearest_similarity, *mentions = (
            feature[np.arange(len(top_columns)), top_columns] for feature in features[:5]
        )
        score = score.clip(0, 1)
        columns: list[ArrayLike] = [
            np.ones(len(top_columns)),
            score,
            np.log((score + 0.05) / (self._mean_scores[top_columns] + 0.05)).clip(-3, 0.3),
            np.log(
                (nearest_similarity + 0.02) / (self._mean_similarities[top_columns] + 0.02)
            ).clip(-3, 0.3),
            np.log(nearest_similarity + 0.02),
            *mentions,
            probabilities.max(1),
        ]
        return np.stack(columns, -1, dtype=np.float32)


def sample_class_balanced_indexes(labels: Int64Array) -> Int64Array:
    """Return `len(labels)` row indexes, resampled so that all classes are equally frequent.

    Real outliers come from many small classes, so one large directory must not dominate the
    simulated ones.
    """
    cumulative_weights = np.cumsum(1 / np.bincount(labels)[labels])
    return np.searchsorted(
        cumulative_weights, (np.arange(len(labels)) + 0.5) / len(labels) * cumulative_weights[-1:]
    )


def _estimate_overconfidence(probabilities: FloatArray, labels: Int64Array) -> float:
    """Return the smoothed ratio of observed to expected errors among confident predictions."""
    top_probabilities = probabilities.max(1)
    is_confident = compute_confident_mask(top_probabilities)
    error_count = (probabilities.argmax(1) != labels)[is_confident].sum()
    return float(
        (error_count + _ERROR_PSEUDOCOUNT)
        / ((1 - top_probabilities[is_confident]).sum() + _ERROR_PSEUDOCOUNT)
    )


def compute_inlier_mask(log_odds: FloatArray) -> BoolArray:
    """Return a mask of the inliers. The inlier prior is estimated from `log_odds` by
    expectation-maximization, so the threshold rises with the outlier rate.
    """
    outlier_odds, inlier_prior = np.exp(-log_odds.clip(-30, 30)), 0.5
    for _ in range(50):
        probabilities = 1 / (1 + outlier_odds * (1 - inlier_prior) / inlier_prior)
        inlier_prior = max(float(probabilities.sum() + 4) / (len(probabilities) + 6), 0.3)
    return np.asarray(
        (probabilities >= _MIN_INLIER_PROBABILITY) & (log_odds > _MIN_INLIER_LOG_ODDS)
    )


def compute_confident_mask(probabilities: FloatArray, overconfidence: float = 1) -> BoolArray:
    """Return a mask of the most probable predictions, as many as meet `_TARGET_PRECISION`."""
    sorted_probabilities = np.sort(probabilities)[::-1]
    # Predictions with equal probability are accepted or rejected together.
    cumulative_counts = np.searchsorted(-sorted_probabilities, -sorted_probabilities, side="right")
    accepted_probabilities = sorted_probabilities[
        np.cumsum(1 - sorted_probabilities)[cumulative_counts - 1] * overconfidence
        <= (1 - _TARGET_PRECISION) * cumulative_counts
    ]
    return probabilities >= max(
        float(accepted_probabilities.min(initial=_ALWAYS_CONFIDENT_PROBABILITY)), _MIN_PROBABILITY
    )
