"""Property tests: applying a plan produces its preview, and undo restores the original tree."""

import os
import tempfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cross_device import simulate_other_device
from tests.executor.fault_injection import FaultInjector
from tests.support import apply_plan, open_workspace, read_tree
from tui.filesystem.entry import DIRECTORY
from tui.filesystem.names import TRASH_DIRECTORY
from tui.job import Job
from tui.messages import Message, TidyError
from tui.plan.change import ChangeReason
from tui.plan.merge import flatten_directory, merge_directories

EXAMPLE_COUNT = int(os.environ.get("TIDY_EXAMPLES", "70"))
NAMES = [
    *("a", "A", "b", "a (2)", "b.tar.gz", "é.txt", "e\u0301.txt", "[x]\n.pdf", "\udcff.bin"),
    *("文" * 85, "p.CR2", "p.jpg", "p.xmp"),
]
name_strategy = st.sampled_from(NAMES)
subtree_strategy = st.recursive(
    st.none(), lambda subtree: st.dictionaries(name_strategy, subtree, max_size=4), max_leaves=14
)
tree_strategy = st.dictionaries(name_strategy, subtree_strategy, min_size=2, max_size=6)
index_strategy = st.integers(0, 50)
EDIT_KINDS = ["move", "move", "rename", "swap", "swap", "trash", "new", "merge", "flatten", "skip"]
edits_strategy = st.lists(
    st.tuples(st.sampled_from(EDIT_KINDS), index_strategy, index_strategy, name_strategy),
    min_size=1,
    max_size=7,
)


def create_tree(path, tree_spec):
    for name, subtree in tree_spec.items():
        child_path = os.path.join(path, name)
        if subtree is None:
            with open(child_path, "wb") as file:
                file.write(os.fsencode(child_path))
        else:
            os.mkdir(child_path)
            create_tree(child_path, subtree)


def stage_edits(staging, requested_edits):
    entries = [
        e for e in staging.snapshot.walk(staging.snapshot.root, Job()) if not e.protection_reason
    ]
    directories = [staging.snapshot.root, *(entry for entry in entries if entry.kind is DIRECTORY)]
    reason = ChangeReason(Message("agent.as_asked"))

    def apply_edit(draft, kind, first_index, second_index, name):
        entry, other_entry = (
            entries[first_index % len(entries)],
            entries[second_index % len(entries)],
        )
        destination, source = (
            directories[second_index % len(directories)],
            directories[first_index % len(directories)],
        )
        if kind == "move":
            draft.stage_move(entry, destination, None, reason)
        elif kind == "rename":
            draft.stage_move(entry, None, name, reason)
        elif kind == "swap":
            draft.stage_move(entry, other_entry.parent, other_entry.name, reason)
            draft.stage_move(other_entry, entry.parent, entry.name, reason)
        elif kind == "trash":
            draft.stage_trash(entry, reason)
        elif kind == "new":
            draft.stage_move(entry, draft.ensure_subdirectory(destination, name), None, reason)
        elif kind == "skip":
            draft.set_skipped([entry])
        else:
            (merge_directories if kind == "merge" else flatten_directory)(
                draft, source, destination, reason, Job()
            )

    for arguments in requested_edits if entries else ():
        try:
            staging.edit_plan(
                lambda planner, edit_arguments=arguments: apply_edit(
                    planner.draft, *edit_arguments
                ),
                Job(),
            )
        except TidyError as error:
            assert error.key in ("plan.into_itself", "plan.bad_name", "plan.long_name")


def compute_expected_tree(plan, original_tree):
    expected_tree, pending = {}, list(plan.get_planned_children(plan.snapshot.root))
    while pending:
        entry = pending.pop()
        if entry.name == TRASH_DIRECTORY:
            continue
        if entry.kind is not DIRECTORY:
            expected_tree[plan.get_planned_path(entry)] = original_tree[entry.path]
        elif children := plan.get_planned_children(entry):
            pending += children
        else:
            expected_tree[plan.get_planned_path(entry) + "/"] = ""
    return expected_tree


def exclude_trash(contents_by_path):
    return {
        path: content
        for path, content in contents_by_path.items()
        if not path.startswith(TRASH_DIRECTORY)
    }


def list_file_contents(contents_by_path):
    return sorted(filter(None, contents_by_path.values()))


@settings(max_examples=EXAMPLE_COUNT)
@given(tree_strategy, st.lists(edits_strategy, min_size=1, max_size=2))
def test_apply_matches_preview_and_undo_restores_original(tmp_path, tree_spec, operations):
    directory = tempfile.mkdtemp(dir=tmp_path)
    create_tree(directory, tree_spec)
    workspace = open_workspace(directory)
    staging, tree_states = workspace.staging, [read_tree(directory)]
    for requested_edits in operations:
        stage_edits(staging, requested_edits)
        if not staging.plan:
            staging.discard_plan()
            continue
        expected_tree = compute_expected_tree(staging.plan, tree_states[-1])
        assert not apply_plan(workspace).failures
        tree_states.append(read_tree(directory))
        assert exclude_trash(tree_states[-1]) == expected_tree
        assert list_file_contents(tree_states[-1]) == list_file_contents(tree_states[0])
    for state in reversed(tree_states[:-1]):
        staging.stage_undo()
        assert not apply_plan(workspace).failures
        assert read_tree(directory) == state
    for state in tree_states[1:]:
        staging.stage_redo()
        assert not apply_plan(workspace).failures
        assert exclude_trash(read_tree(directory)) == exclude_trash(state)
    for _ in tree_states[1:]:
        staging.stage_undo()
        assert not apply_plan(workspace).failures
    assert read_tree(directory) == tree_states[0]


class SimulatedCrash(BaseException):
    pass


def raise_crash(*_):
    raise SimulatedCrash


@settings(max_examples=EXAMPLE_COUNT)
@given(
    tree_strategy,
    edits_strategy,
    st.lists(st.tuples(st.integers(0, 40), st.booleans()), min_size=1, max_size=3),
)
def test_any_plan_finishes_or_rolls_back_after_repeated_crashes(
    tmp_path, tree_spec, requested_edits, crashes
):
    """Every directory named `b` is simulated as another device."""
    directory = tempfile.mkdtemp(dir=tmp_path)
    create_tree(directory, tree_spec)
    workspace, original_tree = open_workspace(directory), read_tree(directory)
    stage_edits(workspace.staging, requested_edits)
    expected_tree = finished_tree = compute_expected_tree(workspace.staging.plan, original_tree)
    for fault_index, should_finish in crashes:
        with pytest.MonkeyPatch.context() as patch, suppress(SimulatedCrash):
            simulate_other_device(patch, "b")
            FaultInjector(fault_index, raise_crash).install(patch)
            assert not apply_plan(workspace).failures
        workspace = open_workspace(directory)
        if workspace.staging.stage_recovery("finish" if should_finish else "rollback") is None:
            break
        expected_tree = finished_tree if should_finish else exclude_trash(original_tree)
    else:
        assert not apply_plan(workspace).failures
    if not workspace.staging.journal.list_operations():
        expected_tree = original_tree
    assert exclude_trash(read_tree(directory)) == expected_tree
    assert list_file_contents(read_tree(directory)) == list_file_contents(original_tree)
    if workspace.staging.stage_undo() is not None:
        assert not apply_plan(workspace).failures
    assert read_tree(directory) == original_tree
