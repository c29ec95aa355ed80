"""Predicts a directory for each file, by example or by topic."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from math import isqrt

from tui.analysis.classification.corrections import load_corrections
from tui.analysis.classification.training_set import list_candidate_directories, list_example_files
from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.names import normalize_for_search
from tui.messages import TidyError, build_message, get_language, t
from tui.rules.taxonomy import get_kind_directory_name
from tui.tools.context import ToolContext
from tui.tools.semantic.grouping_state import (
    Assignments,
    count_by_directory,
    get_last_grouping,
    has_assignments_for,
    remap_directories,
)
from tui.tools.semantic.labels import DirectoryList, is_invalid_label, normalize_label

_DEFAULT_MAX_DIRECTORIES = 20


def list_destination_directories(
    context: ToolContext, *, include_external_roots: bool
) -> dict[str, Entry]:
    """Return the destination directories by display path. Unmounted external roots are skipped."""
    staging, directories = context.staging, {}
    snapshot, plan = staging.snapshot, staging.plan
    roots = {snapshot.root: ""}
    for name, path in staging.config.places.items() if include_external_roots else ():
        real_path = snapshot.file_system.resolve_path(path)
        # One inside the root is already traversed, and an ancestor would contain the files to sort.
        overlaps = f"{real_path}/".startswith(f"{staging.path}/") or staging.path.startswith(
            f"{real_path}/"
        )
        if not overlaps and (root := snapshot.get_external_root(real_path)):
            roots[root] = (
                real_path
                if plan.find_planned_child(snapshot.root, name, directories_only=True)
                else name
            )
    for root, name in roots.items():
        for directory in list_candidate_directories(
            snapshot, staging.categories, root, context.job
        ):
            if plan.will_exist(directory):
                directories[name + plan.get_planned_path(directory).removeprefix(root.name)] = (
                    directory
                )
    return directories


def predict_directories_by_example(
    context: ToolContext, entries: Sequence[Entry], directories: Mapping[str, Entry]
) -> Assignments:
    from tui.analysis.classification.assignment import predict_directory_assignments

    snapshot, selected_entries = context.staging.snapshot, set(entries)
    examples_by_path = {}
    for path, directory in directories.items():
        examples = [
            entry
            for entry in list_example_files(snapshot, directory)
            if entry not in selected_entries
        ]
        # A directory that contains only directories is not a destination.
        has_subdirectories = any(
            e.kind is DIRECTORY and not e.protection_reason
            for e in snapshot.get_children(directory)
        )
        if examples or not has_subdirectories:
            examples_by_path[path] = examples
    if not examples_by_path:
        raise TidyError("meaning.no_folders")
    return predict_directory_assignments(
        entries,
        examples_by_path,
        context.staging.create_evaluation_context(context.job),
        load_corrections(context.staging.journal.get_history_key()),
    )


def predict_directories_by_topic(
    context: ToolContext, entries: Sequence[Entry], requested_labels: Sequence[str], limit: int
) -> Assignments:
    """Group `entries` by topic. The user's `requested_labels` and `limit` may each be empty."""
    last_state, existing = get_last_grouping(context), _list_directories_in_group_parent(context)
    directories = _build_directory_list(context, requested_labels, list(existing))
    if limit and len(directories.paths) > limit:
        raise TidyError("meaning.over_limit", n=len(directories.paths), limit=limit)
    max_directories = limit or min(isqrt(len(entries)) + 3, _DEFAULT_MAX_DIRECTORIES)
    uses_model = context.is_model_call and _request_name_consent_if_needed(context, entries)
    if last_state.endpoint != (endpoint := context.config.api.base_url if uses_model else ""):
        last_state.endpoint, last_state.assignments = endpoint, {}
    if uses_model:
        assignments = _predict_with_model(
            context, entries, directories, max_directories, is_revision=bool(limit)
        )
    elif directories.paths:
        assignments = _classify_into_listed_directories(context, entries, directories, existing)
    elif (
        limit
        and has_assignments_for(last_state, entries)
        and len(count_by_directory(last_state.assignments)) > limit
    ):
        mapping = {
            directory: directory
            for directory, _ in count_by_directory(last_state.assignments).most_common(limit)
        }
        assignments = remap_directories(
            {entry: last_state.assignments[entry] for entry in entries}, mapping
        )
    else:
        assignments = _predict_by_clustering(context, entries, directories, max_directories)
    last_state.assignments, last_state.directories = assignments, directories.paths
    return assignments


def merge_groups(context: ToolContext, labels: Sequence[str], target_label: str) -> Assignments:
    last_state = get_last_grouping(context)
    sizes = count_by_directory(last_state.assignments)
    path_by_key = {normalize_label(directory): directory for directory in sizes}
    if unknown := next(
        (label for label in labels if normalize_label(label) not in path_by_key), None
    ):
        raise TidyError("meaning.no_such_group", name=unknown)
    sources = [path_by_key[normalize_label(label)] for label in labels]
    existing = [*_list_directories_in_group_parent(context), *sizes]
    (target,) = _build_directory_list(
        context, [target_label or max(sources, key=sizes.__getitem__)], existing
    ).paths
    mapping = {directory: target if directory in sources else directory for directory in sizes}
    last_state.assignments = remap_directories(last_state.assignments, mapping)
    last_state.directories = list(
        dict.fromkeys(mapping.get(directory, directory) for directory in last_state.directories)
    )
    return last_state.assignments


def _list_directories_in_group_parent(context: ToolContext) -> dict[str, Entry]:
    parent_prefix = get_last_grouping(context).parent_prefix
    directories = list_destination_directories(context, include_external_roots=False).items()
    return {
        path[len(parent_prefix) :]: e
        for path, e in directories
        if normalize_for_search(path).startswith(normalize_for_search(parent_prefix))
    }


def _build_directory_list(
    context: ToolContext, requested_labels: Sequence[str], existing: Sequence[str]
) -> DirectoryList:
    """Build a list from `requested_labels`. Validate only labels that the user did not type."""
    directories, user_text = (
        DirectoryList(existing),
        normalize_for_search("\n".join(context.state.user_messages)),
    )
    for label in filter(str.strip, requested_labels):
        is_trusted = (
            not context.is_model_call
            or directories.is_existing(label)
            or normalize_for_search(label) in user_text
        )
        if not is_trusted and is_invalid_label(label):
            raise TidyError("meaning.junk_label", name=label[:60])
        directories.add_label(label)
    return directories


def _request_name_consent_if_needed(context: ToolContext, entries: Sequence[Entry]) -> bool:
    """Return True if names may be sent. A selection made by content leaks that content."""
    from tui.tools.privacy.content_access import has_read_contents, is_plan_hidden_from_model

    is_plain = not (has_read_contents(context) or is_plan_hidden_from_model(context))
    return is_plain or context.request_content_consent(t("meaning.wants_names", n=len(entries)))


def _predict_with_model(
    context: ToolContext,
    entries: Sequence[Entry],
    directories: DirectoryList,
    limit: int,
    *,
    is_revision: bool,
) -> Assignments:
    from tui.tools.privacy.redaction import get_model_visible_name
    from tui.tools.semantic import grouping

    last_state = get_last_grouping(context)
    cached_assignments = {
        e: assignment
        for e in entries
        if (assignment := last_state.assignments.get(e)) and assignment.is_final
    }
    # The same files, with no new limit and none unanswered, mean a request for a new grouping.
    if (
        not directories.paths
        and has_assignments_for(last_state, entries)
        and (is_revision or len(cached_assignments) < len(entries))
    ):
        labels = last_state.directories
        if is_revision and len(count_by_directory(cached_assignments)) > limit:
            mapping = grouping.request_directory_merge_mapping(
                context, count_by_directory(cached_assignments), directories.existing, limit
            )
            cached_assignments, labels = (
                remap_directories(cached_assignments, mapping),
                list(mapping.values()),
            )
        elif is_revision:
            labels = list(dict.fromkeys([*count_by_directory(cached_assignments), *labels]))[:limit]
    elif not directories.paths:
        names = [get_model_visible_name(context, entry) for entry in entries]
        cached_assignments, labels = (
            {},
            grouping.request_directory_names_from_model(
                context, names, directories.existing, limit
            ).paths,
        )
    else:
        labels = []
        # An answer remains valid if directories were only removed from the list.
        is_subset = set(directories.paths) <= set(last_state.directories)
        cached_assignments = {
            e: p
            for e, p in cached_assignments.items()
            if is_subset and p.directory in (None, *directories.paths)
        }
    for path in labels:
        directories.add_label(path)
    return cached_assignments | grouping.classify_entries_with_model(
        context, [e for e in entries if e not in cached_assignments], directories
    )


def _classify_into_listed_directories(
    context: ToolContext,
    entries: Sequence[Entry],
    directories: DirectoryList,
    existing: Mapping[str, Entry],
) -> Assignments:
    from tui.analysis.classification.assignment import predict_directory_assignments

    snapshot, selected_entries = context.staging.snapshot, set(entries)
    examples_by_path = {
        listed_path: [
            entry
            for path, directory in existing.items()
            if f"{path}/".startswith(f"{listed_path}/")
            for entry in list_example_files(snapshot, directory)
            if entry not in selected_entries
        ]
        for listed_path in directories.paths
    }
    assignments = predict_directory_assignments(
        entries,
        examples_by_path,
        context.staging.create_evaluation_context(context.job),
        load_corrections(context.staging.journal.get_history_key()),
        is_user_listed=True,
    )
    reason = build_message("meaning.no_folder_fits")
    return {
        entry: p
        if p.directory
        else p._replace(
            reason=reason, candidates=tuple(dict.fromkeys([*p.candidates, *examples_by_path]))[:3]
        )
        for entry, p in assignments.items()
    }


def _predict_by_clustering(
    context: ToolContext, entries: Sequence[Entry], directories: DirectoryList, limit: int
) -> Assignments:
    from tui.analysis.classification.clustering import cluster_documents
    from tui.analysis.classification.kind_matching import parse_directory_kinds
    from tui.analysis.text.document import read_documents

    documents = read_documents(entries, context.staging.create_evaluation_context(context.job))

    @cache
    def get_kind_label(kind: str) -> str:
        """Prefer an existing directory that is named for `kind`, in either language."""
        for path in directories.existing:
            if not re.search(r"[/\d]", path) and parse_directory_kinds(path) == {kind}:
                return path
        return get_kind_directory_name(kind, get_language())

    clusters = cluster_documents(documents, limit, get_kind_label, context.job)
    assignments = dict(zip(entries, clusters, strict=True))
    return remap_directories(
        assignments,
        {label: directories.add_label(label) for label in count_by_directory(assignments)},
    )
