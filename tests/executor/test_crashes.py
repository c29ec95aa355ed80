"""SIGKILL or an I/O error at any point loses no data, and recovery can finish or roll back.

TIDY_STRIDE=1 tests every fault point; by default each test case uses a different sample.
"""

import os
import zlib
from itertools import count

import pytest

from tests.executor.fault_injection import (
    FILES,
    CrashScenario,
    FaultInjector,
    disable_no_replace_rename,
    raise_io_error,
    run_until_killed,
)
from tests.plan_helpers import stage_changes
from tests.support import apply_plan, open_workspace, read_tree, write_tree
from tui.history.journal import Journal
from tui.job import Job
from tui.messages import TidyError
from tui.plan.change import Counts

FAULT_POINT_STRIDE = int(os.environ.get("TIDY_STRIDE", "37"))
PREREQUISITE_COMMANDS = {"apply": [], "undo": ["apply"], "redo": ["apply", "undo"]}
pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


@pytest.fixture
def scenario(directory, nas):
    return CrashScenario(directory, nas)


@pytest.fixture
def fault_indices(request):
    return count(zlib.crc32(request.node.name.encode()) % FAULT_POINT_STRIDE, FAULT_POINT_STRIDE)


def prepare_scenario(scenario, command):
    scenario.reset()
    for prerequisite in PREREQUISITE_COMMANDS[command]:
        scenario.run_command(prerequisite)


def compute_expected_results(scenario, command):
    prepare_scenario(scenario, command)
    initial_state = scenario.read_state()
    result = scenario.run_command(command)
    assert not result.failures
    assert scenario.read_state() != initial_state
    return {"rollback": initial_state, "finish": scenario.read_state()}, result.counts


def assert_no_data_loss(scenario):
    """Assert that every file's content exists, and that only temporary copies are incomplete."""
    state = scenario.read_state()
    assert set(FILES.values()) <= {
        content for path, content in state.items() if ".tidy-copy" not in path
    }
    assert all(
        content or path.endswith("/") or ".tidy-copy" in path for path, content in state.items()
    )


@pytest.mark.parametrize("direction", ["finish", "rollback"])
@pytest.mark.parametrize(
    ("command", "uses_hard_links"),
    [("apply", False), ("apply", True), ("undo", False), ("redo", False)],
)
def test_recovers_from_sigkill_at_any_fault_point(
    scenario, fault_indices, monkeypatch, record_property, command, uses_hard_links, direction
):
    if uses_hard_links:
        disable_no_replace_rename(monkeypatch)
    expected_states, expected_counts = compute_expected_results(scenario, command)
    kill_count = recovery_count = 0
    for fault_index in fault_indices:
        prepare_scenario(scenario, command)
        if not run_until_killed(scenario, command, fault_index, monkeypatch):
            break
        kill_count += 1
        assert_no_data_loss(scenario)
        if not (result := scenario.run_command(direction)):
            assert scenario.read_state() in expected_states.values(), fault_index
            continue
        recovery_count += 1
        assert not result.failures and not result.plan.missing_paths, fault_index
        assert scenario.read_state() == expected_states[direction], fault_index
        recorded_counts = scenario.open_workspace().staging.journal.list_operations()[-1].counts
        assert recorded_counts == (expected_counts if direction == "finish" else Counts()), (
            fault_index
        )
        if direction == "finish":
            scenario.run_command("redo" if command == "undo" else "undo")
            assert scenario.read_state() == expected_states["rollback"], fault_index
    assert recovery_count > 3
    record_property("kills", kill_count)


@pytest.mark.parametrize("first_direction", ["finish", "rollback"])
@pytest.mark.parametrize("second_direction", ["finish", "rollback"])
def test_recovers_from_sigkill_during_recovery(
    scenario, fault_indices, monkeypatch, record_property, first_direction, second_direction
):
    expected_states, _ = compute_expected_results(scenario, "apply")
    kill_count = recovery_kill_count = 0
    for fault_index in fault_indices:
        scenario.reset()
        if not run_until_killed(scenario, "apply", fault_index, monkeypatch):
            break
        kill_count += 1
        if not scenario.open_workspace().staging.find_interrupted_operation():
            continue
        was_recovery_killed = run_until_killed(
            scenario, first_direction, fault_index * 7 % 60, monkeypatch
        )
        kill_count, recovery_kill_count = (
            kill_count + was_recovery_killed,
            recovery_kill_count + was_recovery_killed,
        )
        assert_no_data_loss(scenario)
        direction = second_direction if scenario.run_command(second_direction) else first_direction
        assert scenario.read_state() == expected_states[direction], fault_index
    assert recovery_kill_count > 1
    record_property("kills", kill_count)


def test_io_error_at_any_fault_point_is_reversible(scenario, fault_indices, monkeypatch):
    expected_states, _ = compute_expected_results(scenario, "apply")
    for fault_index in fault_indices:
        scenario.reset()
        injector = FaultInjector(fault_index, raise_io_error)
        with monkeypatch.context() as patch:
            workspace = scenario.open_workspace()
            patch.setattr(scenario, "open_workspace", lambda workspace=workspace: workspace)
            injector.install(patch)
            try:
                scenario.run_command("apply")
            except TidyError as error:
                assert error.key in ("disk.unrecorded", "disk.store_failed")
        if injector.remaining_point_count >= 0:
            break
        assert_no_data_loss(scenario)
        if (
            not scenario.run_command("rollback")
            and scenario.open_workspace().staging.stage_undo() is not None
        ):
            scenario.run_command("undo")
        state = scenario.read_state()
        # A directory that could not be deleted after its copy keeps a visible name and is reported.
        assert expected_states["rollback"].items() <= state.items() or "album (2)/1.jpg" in state, (
            fault_index
        )
        assert not [path for path in state if ".tidy-" in path], fault_index
    assert fault_index > 100


@pytest.mark.parametrize("direction", ["finish", "rollback"])
def test_skipped_recovery_change_leaves_no_temporary_name(directory, monkeypatch, direction):
    workspace = open_workspace(write_tree(directory, ["a", "b"]))
    stage_changes(workspace, {"a": "b", "b": "a"})
    with monkeypatch.context() as patch, pytest.raises(TidyError, match="none is lost"):
        patch.setattr(Journal, "record_parking_result", lambda *_: raise_io_error(True, False))
        apply_plan(workspace)
    first_entry, _ = workspace.staging.stage_recovery(direction).changes
    workspace.staging.edit_plan(lambda planner: planner.draft.set_skipped([first_entry]), Job())
    apply_plan(workspace)
    assert (
        read_tree(directory)
        == {"finish": {"a": "b", "a (2)": "a"}, "rollback": {"a": "a", "b": "b"}}[direction]
    )
    assert not workspace.staging.find_interrupted_operation()


def test_rollback_preserves_changes_made_after_crash(directory, monkeypatch):
    workspace = open_workspace(write_tree(directory, ["a", "b"]))
    stage_changes(workspace, {"a": "To/", "b": "To/"})
    with monkeypatch.context() as patch, pytest.raises(TidyError):
        patch.setattr(Journal, "end_operation", lambda *_: raise_io_error(True, False))
        apply_plan(workspace)
    write_tree(directory, {"a": "downloaded again", "To/b": "edited"})
    workspace.staging.stage_recovery("rollback")
    apply_plan(workspace)
    assert read_tree(directory) == {"a": "downloaded again", "a (2)": "a", "b": "edited"}
