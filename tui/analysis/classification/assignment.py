"""Assignment of unsorted files to candidate directories, with a reason for each."""

from collections.abc import Mapping, Sequence
from zlib import crc32

from tui.analysis.classification.assignment_result import Assignment
from tui.analysis.classification.classifier import Prediction
from tui.analysis.classification.corrections import Corrections
from tui.analysis.classification.kind_matching import DirectoryKindMatcher
from tui.analysis.classification.name_matching import (
    BY_NAME,
    BY_TYPE,
    DirectoryNameMatcher,
    NameMatch,
)
from tui.analysis.classification.prediction_cache import predict_with_cache
from tui.analysis.text.document import Document, read_documents, read_example_documents
from tui.analysis.text.sparse import compute_cosine_similarities
from tui.analysis.text.tfidf import IdfWeights, build_log_term_frequency_matrix
from tui.filesystem.categories import Categories
from tui.filesystem.entry import Entry
from tui.messages import build_message
from tui.rules.context import EvaluationContext
from tui.rules.taxonomy import build_kind_message

MAX_EXAMPLE_COUNT = 5000  # training is cubic in time and quadratic in memory
MAX_DIRECTORY_COUNT = 1000
_FEW_EXAMPLES_THRESHOLD = 5  # a directory with fewer examples is also matched by name
# A corrected example decides a file's directory if their cosine similarity reaches the first
# threshold, and exceeds that of every other directory's examples by the second.
_MIN_CORRECTION_SIMILARITY, _MIN_CORRECTION_MARGIN = 0.4, 0.08


def predict_directory_assignments(
    unsorted_entries: Sequence[Entry],
    entries_by_directory: Mapping[str, Sequence[Entry]],
    evaluation: EvaluationContext,
    corrections: Corrections,
    *,
    is_user_listed: bool = False,
) -> dict[Entry, Assignment]:
    """Return an assignment for each of `unsorted_entries`.

    `entries_by_directory` maps every candidate directory to its files, if any. If `is_user_listed`,
    the user named the candidates, so each is matched by name regardless of its example count.
    """
    corrected_paths = set(corrections.chosen)
    sampled_entries = _sample_examples(entries_by_directory, corrected_paths)
    documents_by_entry = read_example_documents(sampled_entries.values(), evaluation)
    documents = read_documents(unsorted_entries, evaluation)
    examples = {
        directory: [documents_by_entry[entry] for entry in directory_entries]
        for directory, directory_entries in sampled_entries.items()
    }
    predictions = predict_with_cache(examples, documents, evaluation.job)
    name_matcher = DirectoryNameMatcher(
        (
            directory_path
            for directory_path in entries_by_directory
            if is_user_listed or len(entries_by_directory[directory_path]) < _FEW_EXAMPLES_THRESHOLD
        ),
        evaluation.categories,
    )
    kind_matcher = DirectoryKindMatcher(
        {path: examples.get(path, []) for path in entries_by_directory}, evaluation.kind_keywords
    )
    corrected_directories = [
        directory_path if e.path in corrected_paths else None
        for directory_path, directory_entries in sampled_entries.items()
        for e in directory_entries
    ]
    assignments = {}
    for entry, document, prediction in zip(unsorted_entries, documents, predictions, strict=True):
        evaluation.job.raise_if_cancelled()
        corrected_directory = (
            corrected_directories[prediction.nearest_example_index]
            if corrected_directories
            else None
        )
        if (
            corrected_directory
            and prediction.nearest_similarity >= _MIN_CORRECTION_SIMILARITY
            and prediction.similarity_margin >= _MIN_CORRECTION_MARGIN
        ):
            reason = build_message("meaning.like_corrected", folder=corrected_directory)
            assignments[entry] = Assignment(corrected_directory, reason, document.has_content)
        else:
            match = name_matcher.find_best_directory_match(document)
            predicts_category = bool(
                prediction.directories
                and evaluation.categories.find_canonical_name(prediction.directories[0])
            )
            match_has_examples = bool(
                match and len(entries_by_directory[match.directory]) > 1 and not is_user_listed
            )
            assignment = _choose_assignment(
                document,
                prediction,
                match,
                predicts_category=predicts_category,
                match_has_examples=match_has_examples,
            )
            assignments[entry] = _revise_assignment_by_kind(
                document, assignment, match, kind_matcher, evaluation.categories
            )
    nearest_similarities = [prediction.nearest_similarity for prediction in predictions]
    _clear_rejected_assignments(assignments, documents, nearest_similarities, corrections.refused)
    return assignments


def _sample_examples(
    entries_by_directory: Mapping[str, Sequence[Entry]], corrected_paths: set[str]
) -> dict[str, list[Entry]]:
    """Sample the training examples: all files of small directories, and an equal quota from each
    large one. `corrected_paths` come first, then the other files in hash order.
    """
    directories = sorted(
        filter(entries_by_directory.__getitem__, entries_by_directory),
        key=lambda directory_path: len(entries_by_directory[directory_path]),
    )[-MAX_DIRECTORY_COUNT:]
    remaining_count, sampled_entries = MAX_EXAMPLE_COUNT, {}
    for index, directory in enumerate(directories):
        quota = remaining_count // (len(directories) - index)
        ranked_entries = sorted(
            entries_by_directory[directory],
            key=lambda e: (e.path not in corrected_paths, crc32(ascii(e.name).encode())),
        )
        sampled_entries[directory] = ranked_entries[:quota]
        remaining_count -= len(sampled_entries[directory])
    return sampled_entries


def _choose_assignment(
    document: Document,
    prediction: Prediction,
    match: NameMatch | None,
    *,
    predicts_category: bool,
    match_has_examples: bool,
) -> Assignment:
    """Combine the classifier's `prediction` and the name `match` into an assignment.

    `predicts_category` means that the top-ranked directory is named after a file type category.
    `match_has_examples` means that the matched directory has training examples.
    """
    if (
        match
        and match_has_examples
        and (match.strength != BY_NAME or match.directory != prediction.directories[0])
    ):
        match = None
    if prediction.is_confident and not (match and predicts_category and match.strength > BY_TYPE):
        reason = build_message(
            "meaning.like_filed",
            n=prediction.similar_example_count,
            folder=prediction.directories[0],
        )
        return Assignment(prediction.directories[0], reason, document.has_content)
    # A file that may belong in a user-defined directory is not assigned by file type.
    if match and (prediction.is_outlier or predicts_category or match.strength == BY_NAME):
        return Assignment(match.directory, match.reason, match.is_content_derived)
    directories = dict.fromkeys((*([match.directory] if match else ()), *prediction.directories))
    reason = build_message("meaning.stranger" if prediction.is_outlier else "meaning.unsure")
    return Assignment(None, reason, candidates=tuple(directories)[:3])


def _revise_assignment_by_kind(
    document: Document,
    assignment: Assignment,
    name_match: NameMatch | None,
    kind_matcher: DirectoryKindMatcher,
    categories: Categories,
) -> Assignment:
    """Cancel an `assignment` that the kind contradicts, and supply one that the kind implies."""
    directory, kind_match = assignment.directory, kind_matcher.find_directory_match(document)
    is_category = bool(directory and categories.find_canonical_name(directory))
    if directory and not is_category:
        match = name_match if name_match and name_match.directory == directory else None
        is_in_file_name = match and match.strength == BY_NAME and not match.is_content_derived
        if kind_matcher.has_kind_conflict(document, directory):
            if kind_match or not is_in_file_name:
                kind = build_kind_message(document.kind)
                reason = build_message("meaning.other_kind", kind=kind, folder=directory)
                assignment = Assignment(None, reason, candidates=(directory,))
        elif not match and kind_matcher.is_similarity_superficial(document, directory):
            reason = build_message("meaning.stranger")
            assignment = Assignment(None, reason, candidates=(directory,))
        elif kind_match and not match and kind_matcher.has_issuer_conflict(document, directory):
            assignment = assignment._replace(directory=None)
    if kind_match and (is_category or not assignment.directory):
        return Assignment(kind_match.directory, kind_match.reason, is_content_derived=True)
    if assignment.directory:
        return assignment
    # A directory of invoices may be about one topic, such as a car, so it is only suggested.
    candidates = (
        *kind_matcher.list_directories_dominated_by(document.kind),
        *assignment.candidates,
    )
    return assignment._replace(
        reason=document.unreadable or assignment.reason,
        candidates=tuple(dict.fromkeys(candidates))[:3],
    )


def _clear_rejected_assignments(
    assignments: dict[Entry, Assignment],
    documents: Sequence[Document],
    nearest_similarities: Sequence[float],
    rejections: Sequence[tuple[str, str]],
) -> None:
    """Clear the `assignments` that repeat a (path, directory) pair in `rejections`.

    A rejection applies to its own file, and to any file that is more similar to that file than to
    every training example.
    """
    entries = list(assignments)
    row_by_path = {entry.path: row for row, entry in enumerate(entries)} if rejections else {}
    for directory in {directory for path, directory in rejections if path in row_by_path}:
        rejected_counts = build_log_term_frequency_matrix(
            [
                documents[row_by_path[p]]
                for p, directory_path in rejections
                if directory_path == directory and p in row_by_path
            ]
        )
        assigned_rows = [
            row for row, entry in enumerate(entries) if assignments[entry].directory == directory
        ]
        if not assigned_rows:
            continue
        assigned_counts = build_log_term_frequency_matrix([documents[row] for row in assigned_rows])
        idf_weights = IdfWeights(rejected_counts, assigned_counts)
        similarities = compute_cosine_similarities(
            idf_weights.compute_tfidf_vectors(assigned_counts),
            idf_weights.compute_tfidf_vectors(rejected_counts),
        ).max(1)
        for row, similarity in zip(assigned_rows, similarities, strict=True):
            if similarity > min(
                max(nearest_similarities[row] + _MIN_CORRECTION_MARGIN, _MIN_CORRECTION_SIMILARITY),
                0.999,
            ):
                assignments[entries[row]] = Assignment(
                    None, build_message("meaning.refused"), candidates=(directory,)
                )
