"""A sparse document-feature matrix and its products. scipy would triple the installed size."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui.analysis.text.tokenizer import Float32Array, Int64Array

type BoolArray = NDArray[np.bool_]

_FEATURE_BLOCK_SIZE = 1000  # frequent features per dense product
_ROW_BLOCK_SIZE = 500  # result rows that are computed at a time
_SPARSE_PAIR_COST = 300  # cost of one sparse pair, relative to one dense multiply-add


class SparseMatrix(NamedTuple):
    """Compressed sparse column format: each feature's entries are contiguous and sorted by row."""

    features: Int64Array  # unique and sorted
    column_lengths: Int64Array  # the number of entries of each feature
    rows: NDArray[np.int32]
    values: Float32Array
    row_count: int

    @property
    def column_starts(self) -> Int64Array:
        return np.cumsum(self.column_lengths) - self.column_lengths

    def select_columns(self, column_mask: BoolArray) -> SparseMatrix:
        entry_mask = np.repeat(column_mask, self.column_lengths)
        entries = self.rows[entry_mask], self.values[entry_mask]
        return SparseMatrix(
            self.features[column_mask], self.column_lengths[column_mask], *entries, self.row_count
        )


def compute_cosine_similarities(left: SparseMatrix, right: SparseMatrix) -> Float32Array:
    result = np.zeros((left.row_count, right.row_count), np.float32)
    add_dot_products(result, left, right)
    return result


def add_dot_products(
    result: Float32Array, left: SparseMatrix, right: SparseMatrix, factor: float = 1
) -> None:
    """Add `factor` times the row-wise dot products of `left` and `right` to `result`.

    Frequent features use dense products, and rare ones are accumulated pair by pair. If `left is
    right`, the lower triangle is computed and mirrored.
    """
    _, left_columns, right_columns = np.intersect1d(
        left.features, right.features, True, return_indices=True
    )
    is_frequent = (
        left.column_lengths[left_columns] * right.column_lengths[right_columns] * _SPARSE_PAIR_COST
        > left.row_count * right.row_count
    )
    _add_dense_products(
        result, left, right, left_columns[is_frequent], right_columns[is_frequent], factor
    )
    _add_sparse_products(
        result, left, right, left_columns[~is_frequent], right_columns[~is_frequent], factor
    )
    for row in range(left.row_count if left is right else 0):
        result[row, row + 1 :] = result[row + 1 :, row]


def _add_dense_products(
    result: Float32Array,
    left: SparseMatrix,
    right: SparseMatrix,
    left_columns: Int64Array,
    right_columns: Int64Array,
    factor: float,
) -> None:
    for start_index in range(0, len(left_columns), _FEATURE_BLOCK_SIZE):
        left_block = _build_dense_block(
            left, left_columns[start_index : start_index + _FEATURE_BLOCK_SIZE]
        )
        right_block = (
            left_block
            if left is right
            else _build_dense_block(
                right, right_columns[start_index : start_index + _FEATURE_BLOCK_SIZE]
            )
        )
        for start_row in range(0, left.row_count, _ROW_BLOCK_SIZE):
            rows = slice(start_row, start_row + _ROW_BLOCK_SIZE)
            columns = slice(rows.stop if left is right else None)
            result[rows, columns] += (factor * left_block[:, rows].T) @ right_block[:, columns]


def _add_sparse_products(
    result: Float32Array,
    left: SparseMatrix,
    right: SparseMatrix,
    left_columns: Int64Array,
    right_columns: Int64Array,
    factor: float,
) -> None:
    """Accumulate row by row, so that the current row of `result` stays in the CPU cache."""
    right_starts = np.zeros(len(left.features), np.int64)
    right_starts[left_columns] = right.column_starts[right_columns]
    right_lengths = np.zeros_like(right_starts)
    right_lengths[left_columns] = right.column_lengths[right_columns]
    left_ends = np.cumsum(left.column_lengths)
    is_rare = np.repeat(right_lengths > 0, left.column_lengths)
    for start_row in range(0, left.row_count, _ROW_BLOCK_SIZE):
        entry_indexes = np.flatnonzero(
            is_rare & (left.rows >= start_row) & (left.rows < start_row + _ROW_BLOCK_SIZE)
        )
        columns = np.searchsorted(left_ends, entry_indexes, side="right")
        starts, values = right_starts[columns], factor * left.values[entry_indexes]
        lengths = entry_indexes - starts + 1 if left is right else right_lengths[columns]
        rows = (left.rows[entry_indexes] - start_row).astype(np.int16)  # numpy sorts int16 fastest
        indexes_by_row = np.split(
            np.argsort(rows, kind="stable"), np.cumsum(np.bincount(rows))[:-1]
        )
        for row, row_indexes in enumerate(indexes_by_row, start_row):
            indexes = concatenate_ranges(starts[row_indexes], lengths[row_indexes])
            products = np.repeat(values[row_indexes], lengths[row_indexes]) * right.values.take(
                indexes
            )
            np.add.at(result[row], right.rows.take(indexes), products)


def _build_dense_block(matrix: SparseMatrix, columns: Int64Array) -> Float32Array:
    block, lengths = (
        np.zeros((len(columns), matrix.row_count), np.float32),
        matrix.column_lengths[columns],
    )
    indexes = concatenate_ranges(matrix.column_starts[columns], lengths)
    block[np.repeat(np.arange(len(columns)), lengths), matrix.rows[indexes]] = matrix.values[
        indexes
    ]
    return block


def count_unique(sorted_values: Int64Array) -> tuple[Int64Array, Int64Array]:
    """Return the unique values in `sorted_values`, and the count of each."""
    starts = np.flatnonzero(
        np.append(True, sorted_values[1:] != sorted_values[:-1])[: len(sorted_values)]
    )
    return sorted_values[starts], np.diff(starts, append=len(sorted_values))


def concatenate_ranges(starts: Int64Array, lengths: Int64Array) -> Int64Array:
    """Return the concatenation of `range(start, start + length)` for each pair."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
