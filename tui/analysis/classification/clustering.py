"""Keyword-based clustering, without an LLM. Each cluster is seeded by a term that its files share
or by their kind, so it always has a readable label.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from tui.analysis.classification.assignment_result import Assignment
from tui.analysis.classification.classifier import predict_directories
from tui.analysis.classification.cluster_names import (
    extend_with_shared_adjacent_words,
    is_meaningful_keyword,
)
from tui.analysis.classification.cohesion import SimilarityMatrix
from tui.analysis.classification.kind_matching import DirectoryKindMatcher
from tui.analysis.text.document import Document
from tui.analysis.text.titles import is_generic_stem
from tui.analysis.text.word_lists import CHINESE_STOP_WORDS, DOCUMENT_TYPE_WORDS, is_informative
from tui.analysis.text.words import is_cjk, split_tokens, strip_plural
from tui.filesystem.names import normalize_for_search
from tui.job import Job
from tui.messages import build_message
from tui.rules.taxonomy import build_kind_message

_MIN_CLUSTER_SIZE = 3
_MAX_EXAMPLES_PER_CLUSTER = 100  # training examples for classifying files without the term
_CHINESE_STOP_WORD_PATTERN = "|".join(CHINESE_STOP_WORDS)
_LEADING_WEIGHT, _NAME_WEIGHT, _TITLE_WEIGHT, _TEXT_WEIGHT = 1.0, 0.6, 0.25, 0.1
_MAX_KEYWORD_COUNT = 6
# The share of one kind at which a cluster is replaced by that kind's. A word in file names may be a
# project with several kinds of document, so it needs more.
_MIN_KIND_SHARE, _MIN_KIND_SHARE_BY_NAME = 0.5, 0.75


class TermOccurrence(NamedTuple):
    weight: float
    surface_form: str


def cluster_documents(
    documents: Sequence[Document],
    max_cluster_count: int,
    get_kind_label: Callable[[str], str],
    job: Job,
) -> list[Assignment]:
    """Assign each of `documents` by keyword, else by kind, else by similarity."""
    assignments = _cluster_by_keyword(documents, max_cluster_count, job)
    rows_by_kind = defaultdict(list)
    for row, document in enumerate(documents):
        if document.kind and not assignments[row].directory:
            rows_by_kind[document.kind].append(row)
    for kind, rows in rows_by_kind.items():
        reason = build_message("meaning.by_kind", kind=build_kind_message(kind))
        for row in rows if len(rows) >= _MIN_CLUSTER_SIZE else ():
            assignments[row] = Assignment(get_kind_label(kind), reason, is_content_derived=True)
    sizes = Counter(assignment.directory for assignment in assignments if assignment.directory)
    examples_by_label: dict[str, list[Document]] = {
        label: [] for label, _ in sizes.most_common(max_cluster_count)
    }
    for row, (document, (label, *_)) in enumerate(zip(documents, assignments, strict=True)):
        if not label:
            reason = document.unreadable or build_message("meaning.no_group")
            assignments[row] = Assignment(None, reason)
        elif label not in examples_by_label:
            assignments[row] = Assignment(None, build_message("meaning.over_the_limit"))
        elif len(examples_by_label[label]) < _MAX_EXAMPLES_PER_CLUSTER:
            examples_by_label[label].append(document)
    _assign_similar_documents(documents, assignments, examples_by_label, job)
    return assignments


def _build_inverted_index(
    documents: Sequence[Document], sampling_interval: int, job: Job
) -> dict[str, dict[int, TermOccurrence]]:
    inverted_index: dict[str, dict[int, TermOccurrence]] = defaultdict(dict)
    kind_counts = Counter(document.kind for document in documents if document.kind)

    def add_occurrence(row: int, weight: float, surface_form: str) -> None:
        # The words that documents of one kind share are boilerplate, such as "total".
        if weight >= _NAME_WEIGHT or kind_counts[documents[row].kind] < _MIN_CLUSTER_SIZE:
            inverted_index[strip_plural(normalize_for_search(surface_form))].setdefault(
                row, TermOccurrence(weight, surface_form)
            )

    for row, document in enumerate(documents):
        job.raise_if_cancelled()
        for weight, surface_form in _iter_weighted_words(document):
            add_occurrence(row, weight, surface_form)
    for row, surface_form in _extract_keywords(documents[::sampling_interval]):
        add_occurrence(row * sampling_interval, _TEXT_WEIGHT, surface_form)
    return inverted_index


def _is_mostly_one_kind(cluster: dict[int, TermOccurrence], documents: Sequence[Document]) -> bool:
    kind_count = max(
        Counter(filter(None, (documents[r].kind for r in cluster))).values(), default=0
    )
    name_count = sum(occurrence.weight >= _NAME_WEIGHT for occurrence in cluster.values())
    min_share = _MIN_KIND_SHARE_BY_NAME if name_count >= _MIN_CLUSTER_SIZE else _MIN_KIND_SHARE
    return kind_count >= max(min_share * len(cluster), _MIN_CLUSTER_SIZE)


def _cluster_by_keyword(
    documents: Sequence[Document], max_cluster_count: int, job: Job
) -> list[Assignment]:
    similarity_matrix = SimilarityMatrix(documents)
    inverted_index = {
        term: cluster
        for term, cluster in _build_inverted_index(
            documents, similarity_matrix.sampling_interval, job
        ).items()
        if len(cluster) >= _MIN_CLUSTER_SIZE
        and any(is_meaningful_keyword(o.surface_form, documents[r]) for r, o in cluster.items())
    }
    assignments = [Assignment(None, build_message("meaning.no_group"))] * len(documents)
    rows_by_label: dict[str, list[int]] = {}
    content_derived_labels: set[str] = set()
    for cluster in _iter_clusters(inverted_index, similarity_matrix, len(documents), job):
        if _is_mostly_one_kind(cluster, documents):
            continue
        # Merge a synonym's cluster into the existing cluster on the same topic.
        label = (
            None
            if _is_term_mostly_first_in_filename(cluster)
            else similarity_matrix.find_mergeable_cluster_label(cluster, rows_by_label)
        )
        if not label and len(rows_by_label) == max_cluster_count:
            break
        if not label:
            stems = [
                documents[r].stem
                for r, occurrence in cluster.items()
                if occurrence.weight >= _NAME_WEIGHT
            ]
            titles = [
                documents[r].title
                for r, occurrence in cluster.items()
                if occurrence.weight == _TITLE_WEIGHT
            ]
            surface_form = Counter(
                occurrence.surface_form for occurrence in cluster.values()
            ).most_common(1)[0][0]
            is_name_derived = len(stems) >= _MIN_CLUSTER_SIZE
            label = extend_with_shared_adjacent_words(
                surface_form,
                (stems if is_name_derived else stems + titles)[:_MAX_EXAMPLES_PER_CLUSTER],
            )
            content_derived_labels |= set() if is_name_derived else {label}
        rows_by_label.setdefault(label, []).extend(cluster)
        for row, occurrence in cluster.items():
            source = (
                "name"
                if occurrence.weight >= _NAME_WEIGHT
                else "title"
                if occurrence.weight > _TEXT_WEIGHT
                else "text"
            )
            reason = build_message(f"meaning.{source}_has", words=occurrence.surface_form)
            assignments[row] = Assignment(
                label, reason, label in content_derived_labels or source != "name"
            )
    return assignments


def _assign_similar_documents(
    documents: Sequence[Document],
    assignments: list[Assignment],
    examples_by_label: dict[str, list[Document]],
    job: Job,
) -> None:
    """Add to `assignments` each unassigned document that is clearly like one cluster."""
    unassigned_rows = [
        row
        for row, assignment in enumerate(assignments)
        if not assignment.directory and documents[row].has_text
    ]
    kind_matcher = DirectoryKindMatcher(examples_by_label, ())
    predictions = predict_directories(
        examples_by_label, [documents[row] for row in unassigned_rows], job
    )
    for row, prediction in zip(unassigned_rows, predictions, strict=True):
        if prediction.is_confident and not (
            kind_matcher.has_kind_conflict(documents[row], prediction.directories[0])
            or kind_matcher.is_similarity_superficial(documents[row], prediction.directories[0])
        ):
            reason = build_message(
                "meaning.like_filed",
                n=prediction.similar_example_count,
                folder=prediction.directories[0],
            )
            assignments[row] = Assignment(
                prediction.directories[0], reason, is_content_derived=True
            )


def _iter_informative_words(text: str) -> Iterator[tuple[bool, str]]:
    """Yield (is_leading, word) for each informative word in `text`.

    Chinese has no word delimiters, so each prefix and suffix of a token is a candidate word.
    """
    tokens = [
        token
        for token in split_tokens(re.sub(_CHINESE_STOP_WORD_PATTERN, " ", text))
        if not token.isdigit()
    ]
    for index, token in enumerate(tokens):
        if is_cjk(token):
            for length in range(2, min(len(token), 8) + 1):
                yield index == 0, token[:length]
                yield False, token[-length:]
        elif is_informative(strip_plural(normalize_for_search(token))):
            yield index == 0, token


def _iter_weighted_words(document: Document) -> Iterator[tuple[float, str]]:
    if not is_generic_stem(document.stem):
        yield from (
            (_LEADING_WEIGHT if is_leading else _NAME_WEIGHT, w)
            for is_leading, w in _iter_informative_words(document.stem)
        )
    yield from ((_TITLE_WEIGHT, word) for _, word in _iter_informative_words(document.title))


def _extract_keywords(documents: Sequence[Document]) -> Iterator[tuple[int, str]]:
    """Yield (row, word) for words with high term frequency and low document frequency."""
    term_frequencies = [
        Counter(split_tokens(re.sub(_CHINESE_STOP_WORD_PATTERN, " ", document.text[:1500].lower())))
        for document in documents
    ]
    document_frequencies = Counter(word for word_counts in term_frequencies for word in word_counts)
    max_document_frequency = max(len(documents) // 3, _MIN_CLUSTER_SIZE)
    for row, word_counts in enumerate(term_frequencies):
        candidates = (
            w
            for w, n in word_counts.most_common(40)
            if n > 1 and _MIN_CLUSTER_SIZE <= document_frequencies[w] <= max_document_frequency
        )
        for word in [word for word in candidates if is_informative(strip_plural(word))][
            :_MAX_KEYWORD_COUNT
        ]:
            yield row, word


def _iter_clusters(
    inverted_index: dict[str, dict[int, TermOccurrence]],
    similarity_matrix: SimilarityMatrix,
    document_count: int,
    job: Job,
) -> Iterator[dict[int, TermOccurrence]]:
    """Yield disjoint clusters in order of descending weight."""

    def compute_weight(term: str, cluster: dict[int, TermOccurrence]) -> float:
        # A term in nearly every file, such as the user's name, gets the lowest priority.
        if len(cluster) > 0.9 * document_count and document_count >= 4 * _MIN_CLUSTER_SIZE:
            return 0.1
        return sum(occurrence.weight for occurrence in cluster.values()) * (
            0.3 if term in DOCUMENT_TYPE_WORDS else 1
        )

    heap = [
        (-compute_weight(w, g), -len(w), w)
        for w, g in inverted_index.items()
        if len(g) >= _MIN_CLUSTER_SIZE
    ]
    heapify(heap)
    assigned_rows: set[int] = set()
    while heap:
        job.raise_if_cancelled()
        _, tie_breaker, term = heappop(heap)
        cluster = {
            row: occurrence
            for row, occurrence in inverted_index[term].items()
            if row not in assigned_rows
        }
        # A cluster seeded by a leading term is accepted as is. Others must pass a cohesion check.
        if not _is_term_mostly_first_in_filename(cluster):
            cluster = {
                row: cluster[row] for row in similarity_matrix.select_cohesive_members(cluster)
            }
        if len(cluster) < _MIN_CLUSTER_SIZE:
            continue
        if len(cluster) < len(inverted_index[term]):
            inverted_index[term] = cluster
            heappush(heap, (-compute_weight(term, cluster), tie_breaker, term))
        else:
            assigned_rows.update(cluster)
            yield cluster


def _is_term_mostly_first_in_filename(cluster: dict[int, TermOccurrence]) -> bool:
    return sum(occurrence.weight == _LEADING_WEIGHT for occurrence in cluster.values()) * 2 > len(
        cluster
    )
