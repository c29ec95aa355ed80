"""The optimized numerical routines agree with naive reference implementations."""

import numpy as np
import pytest

from tests.tools.semantic.corpus import SUBJECTS, generate_text
from tui.analysis.classification import ridge
from tui.analysis.classification.calibration import (
    compute_confident_mask,
    compute_inlier_mask,
    sample_class_balanced_indexes,
)
from tui.analysis.classification.choice_model import compute_softmax, fit_conditional_logit_weights
from tui.analysis.classification.features import DiscriminativeFeatures
from tui.analysis.text import sparse, tfidf
from tui.analysis.text.document import Document

DOCUMENTS = [
    Document(f"doc{n}", "txt", text=generate_text(s, n)) for s in SUBJECTS for n in range(4)
]
LABELS = np.repeat(np.arange(len(SUBJECTS)), 4)


def build_unit_vectors(documents, sampling_interval=1):
    counts = tfidf.build_log_term_frequency_matrix(documents, sampling_interval)
    return tfidf.IdfWeights(counts).compute_tfidf_vectors(counts)


@pytest.mark.parametrize("pair_cost", [0, 20, 10**6])
def test_cosines_match_a_dense_product(monkeypatch, pair_cost):
    monkeypatch.setattr(sparse, "_SPARSE_PAIR_COST", pair_cost)
    monkeypatch.setattr(sparse, "_ROW_BLOCK_SIZE", 7)
    monkeypatch.setattr(sparse, "_FEATURE_BLOCK_SIZE", 50)
    monkeypatch.setattr(tfidf, "_CHUNK_SIZE", 100)
    counts = tfidf.build_log_term_frequency_matrix(DOCUMENTS)
    idf_weights = tfidf.IdfWeights(counts)
    vectors, subset_vectors = (
        idf_weights.compute_tfidf_vectors(counts),
        idf_weights.compute_tfidf_vectors(tfidf.build_log_term_frequency_matrix(DOCUMENTS[3:12])),
    )
    dense = np.zeros((vectors.row_count, len(vectors.features)))
    dense[vectors.rows, np.repeat(np.arange(len(vectors.features)), vectors.column_lengths)] = (
        vectors.values
    )
    assert np.allclose(
        sparse.compute_cosine_similarities(vectors, vectors), dense @ dense.T, atol=1e-5
    )
    assert np.allclose(
        sparse.compute_cosine_similarities(subset_vectors, vectors),
        dense[3:12] @ dense.T,
        atol=1e-5,
    )
    assert np.allclose((dense**2).sum(1), 1)


def test_ngram_subsampling_approximates_cosine_similarities():
    full_vectors, subsampled_vectors = (
        build_unit_vectors(DOCUMENTS),
        build_unit_vectors(DOCUMENTS, 4),
    )
    assert len(subsampled_vectors.values) < len(full_vectors.values) * 0.8
    assert (
        np.abs(
            sparse.compute_cosine_similarities(subsampled_vectors, subsampled_vectors)
            - sparse.compute_cosine_similarities(full_vectors, full_vectors)
        ).mean()
        < 0.01
    )


def test_vectors_ignore_case_and_character_width():
    vectors = build_unit_vectors(
        [Document("Tax 2024", text="Été 报告"), Document("ＴＡＸ_２０２４", text="ÉTÉ 报告")]
    )
    assert sparse.compute_cosine_similarities(vectors, vectors)[0, 1] > 0.9


@pytest.mark.parametrize(
    ("document_frequency", "expected_share"), [(1, 11 / 12), (6, 0.5), (12, 0)]
)
def test_rare_component_decreases_with_document_frequency(document_frequency, expected_share):
    counts = tfidf.build_log_term_frequency_matrix(
        [Document("alpha", text="beta")] * document_frequency
    )
    idf_weights = tfidf.IdfWeights(counts)
    rare_components = idf_weights.extract_rare_components(idf_weights.compute_tfidf_vectors(counts))
    assert np.allclose(
        sparse.compute_cosine_similarities(rare_components, rare_components),
        expected_share,
        atol=1e-5,
    )


def test_resampling_balances_classes():
    labels = np.repeat([0, 1, 2], [24, 4, 2])
    rows = sample_class_balanced_indexes(labels)
    assert np.bincount(labels[rows]).tolist() == [10, 10, 10] and len(set(rows)) == 16


def test_held_out_predictions_match_retraining(monkeypatch):
    monkeypatch.setattr(ridge, "_MIN_BLOCK_SIZE", 3)
    vectors = build_unit_vectors(DOCUMENTS)
    kernel = sparse.compute_cosine_similarities(vectors, vectors)
    model, targets = ridge.KernelRidge(kernel.copy(), LABELS), np.eye(len(SUBJECTS))[LABELS]

    def predict_held_out(rows):
        system = kernel[~rows][:, ~rows] + 0.2 * np.eye((~rows).sum())
        return kernel[rows][:, ~rows] @ np.linalg.solve(system, targets[~rows])

    assert np.allclose(
        model.predict_leave_one_out()[5], predict_held_out(np.arange(24) == 5), atol=1e-4
    )
    assert np.allclose(
        model.predict_leave_group_out(LABELS)[8:12], predict_held_out(LABELS == 2), atol=1e-4
    )


def test_discriminative_scores_exclude_the_scored_example():
    counts = tfidf.build_log_term_frequency_matrix(
        [Document(name) for name in ("alpha", "ijk", "ijk", "ijk")]
    )
    labels = np.array([0, 1, 1, 1])
    name_scores = DiscriminativeFeatures(counts, labels).compute_purity_scores(counts, labels)[0]
    assert name_scores[0, 0] == 0 and name_scores[1, 1] == pytest.approx(0.5)


def test_fit_recovers_generating_weights():
    generator = np.random.default_rng(0)
    features = generator.normal(size=(3000, 4, 2))
    chosen_indexes = (
        compute_softmax(features @ [2, -1]).cumsum(1) < generator.random((3000, 1))
    ).sum(1)
    assert fit_conditional_logit_weights(
        features, chosen_indexes, np.zeros(2), 0.5
    ) == pytest.approx([2, -1], abs=0.15)


def test_the_threshold_keeps_the_expected_precision():
    probabilities = np.array([0.99] * 20 + [0.8] * 10 + [0.85, 0.5])
    accepted_probabilities = probabilities[compute_confident_mask(probabilities)]
    assert accepted_probabilities.mean() >= 0.965 and 0.85 in accepted_probabilities


def test_inlier_threshold_rises_with_outlier_rate():
    assert compute_inlier_mask(np.array([0.5] + [4.0] * 30))[0]
    assert not compute_inlier_mask(np.array([0.5] + [-4.0] * 30))[0]
