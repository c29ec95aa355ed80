"""Kernel ridge regression with one output per directory.

One factorisation also gives the exact leave-one-out and leave-one-group-out predictions, which
calibration needs.
"""

import numpy as np

from tui.analysis.text.tokenizer import Float32Array, Int64Array

_L2_PENALTY = 0.2
_MIN_BLOCK_SIZE = 64


class KernelRidge:
    def __init__(self, kernel: Float32Array, labels: Int64Array) -> None:
        """Fit the model. `kernel` is overwritten and retained."""
        class_sizes = np.bincount(labels)
        # Large classes get a higher penalty, or they would win every ambiguous file.
        penalties = _L2_PENALTY * class_sizes[labels] / class_sizes[labels].mean()
        kernel[np.diag_indices(len(labels))] += penalties.clip(min=0.02)
        self._inverse_factor = _compute_inverse_cholesky_in_place(kernel)
        self._targets = np.eye(len(class_sizes), dtype=np.float32)[labels]
        self._weights = self._inverse_factor.T @ (self._inverse_factor @ self._targets)

    def predict_scores(self, kernel: Float32Array) -> Float32Array:
        return np.asarray(kernel @ self._weights)

    def predict_leave_one_out(self) -> Float32Array:
        diagonal = np.einsum("ij,ij->j", self._inverse_factor, self._inverse_factor)
        scores: Float32Array = self._targets - self._weights / diagonal[:, None]
        return scores

    def predict_leave_group_out(self, groups: Int64Array) -> Float32Array:
        scores = self._targets.copy()
        for group in np.unique(groups):
            rows = np.flatnonzero(groups == group)
            columns = self._inverse_factor[:, rows]
            scores[rows] -= np.linalg.solve(columns.T @ columns, self._weights[rows])
        return scores


def _compute_inverse_cholesky_in_place(matrix: Float32Array) -> Float32Array:
    """Overwrite `matrix` with its inverse Cholesky factor R, so that R.T @ R is its inverse.

    Block recursion uses single-precision matrix products, which is several times faster than
    `numpy.linalg.inv`.
    """
    half_size = len(matrix) // 2
    if half_size < _MIN_BLOCK_SIZE:
        matrix[:] = np.linalg.inv(np.linalg.cholesky(matrix))
        return matrix
    top_left_factor = _compute_inverse_cholesky_in_place(matrix[:half_size, :half_size])
    off_diagonal_block = matrix[half_size:, :half_size] @ top_left_factor.T
    matrix[half_size:, half_size:] -= off_diagonal_block @ off_diagonal_block.T
    off_diagonal_block = (
        _compute_inverse_cholesky_in_place(matrix[half_size:, half_size:]) @ off_diagonal_block
    )
    matrix[half_size:, :half_size] = -off_diagonal_block @ top_left_factor
    matrix[:half_size, half_size:] = 0
    return matrix
