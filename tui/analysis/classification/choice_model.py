"""A conditional logit model that maps features to probabilities, fitted by Newton's method."""

import numpy as np
from numpy.typing import NDArray

from tui.analysis.text.tokenizer import Float32Array, Int64Array

type FloatArray = NDArray[np.floating]


def compute_softmax(logits: FloatArray) -> FloatArray:
    exponentials = np.exp(logits - logits.max(1, keepdims=True))
    probabilities: FloatArray = exponentials / exponentials.sum(1, keepdims=True)
    return probabilities


def fit_conditional_logit_weights(
    features: Float32Array, chosen_indexes: Int64Array, prior: FloatArray, regularization: float
) -> FloatArray:
    """Return the weights that best predict `chosen_indexes` from `features[sample, option]`.

    An L2 penalty of strength `regularization` keeps them near `prior` when samples are few.
    """
    sample_indexes = np.arange(len(chosen_indexes))

    def compute_loss(weights: FloatArray) -> float:
        negative_log_likelihood = -np.log(
            compute_softmax(features @ weights)[sample_indexes, chosen_indexes] + 1e-12
        ).sum()
        return float(negative_log_likelihood + regularization * ((weights - prior) ** 2).sum() / 2)

    weights = prior
    for _ in range(30):
        probabilities = compute_softmax(features @ weights)
        expected_features = np.einsum("co,cof->cf", probabilities, features)
        gradient = (expected_features - features[sample_indexes, chosen_indexes]).sum(
            0
        ) + regularization * (weights - prior)
        weighted_deviations = (
            (features - expected_features[:, None]) * np.sqrt(probabilities)[..., None]
        ).reshape(-1, len(prior))
        step = np.linalg.solve(
            weighted_deviations.T @ weighted_deviations + regularization * np.eye(len(prior)),
            gradient,
        )
        previous_loss = compute_loss(weights)
        while np.abs(step).max() > 1e-3 and compute_loss(weights - step) > previous_loss:
            step /= 2
        if np.abs(step).max() <= 1e-3:
            break
        weights = weights - step
    return weights
