"""A mixed plan, and fault injection at every call that modifies the disk or the journal."""

import errno
import os
import shutil
import signal
import threading

from tests.plan_helpers import read_normalized_tree, stage_changes
from tests.support import apply_plan, open_workspace, read_tree, write_tree
from tui.executor import cross_device, step_runner, temporary_files
from tui.executor import rename as rename_module
from tui.history.journal import Journal
from tui.messages import TidyError

# All sizes and mtimes are equal, so that only their paths distinguish the files.
FILES = {
    path: f"{number:04}"
    for number, path in enumerate(
        "a b c1 c2 foo left/x right/x old/sub/z junk/j p.CR2 p.xmp t.txt big.bin far.txt "
        "album/1.jpg album/in/2.jpg".split()
    )
}
CHANGES = {
    **{"a": "b", "b": "a", "c1": "c2", "c2": "c3", "foo": "Foo"},
    **{"left": "right", "right": "left", "old/sub/z": "New/Deep/", "old/sub": "rmdir"},
    **{"old": "rmdir", "junk": "trash", "t.txt": "trash", "p.CR2": "archive/Raw/"},
    **{"big.bin": "archive/", "far.txt": "archive/", "album": "archive/"},
}


class CrashScenario:
    """A directory and an external root that can be reset to a known state."""

    def __init__(self, directory, external_root):
        self.directory, self.external_root = directory, external_root
        self.config = f'[places]\narchive = "{external_root}"\n'

    def reset(self):
        for path in (self.directory, self.external_root):
            shutil.rmtree(path, ignore_errors=True)
            path.mkdir()
        Journal(str(self.directory)).database_path.unlink(missing_ok=True)
        write_tree(self.directory, FILES)
        write_tree(self.external_root, {"there.txt": "there"})
        for path in FILES:
            os.utime(self.directory / path, (1e9, 1e9))

    def read_state(self):
        return read_normalized_tree(self.directory) | {
            f"place/{p}": content for p, content in read_tree(self.external_root).items()
        }

    def open_workspace(self):
        return open_workspace(self.directory, self.config)

    def run_command(self, command):
        """Run `command` in a new workspace. Return None if there is nothing to recover."""
        workspace = self.open_workspace()
        if command == "apply":
            stage_changes(workspace, CHANGES)
        elif command == "undo":
            workspace.staging.stage_undo()
        elif command == "redo":
            workspace.staging.stage_redo()
        elif workspace.staging.stage_recovery(command) is None:
            return None
        return apply_plan(workspace)


class FaultInjector:
    """Calls `inject_fault` at the fault point numbered `fault_index`.

    There is one fault point before and one after each patched call.
    """

    def __init__(self, fault_index, inject_fault):
        self.remaining_point_count, self.inject_fault, self._lock = (
            fault_index,
            inject_fault,
            threading.Lock(),
        )

    def install(self, patch):
        targets = [(os, name) for name in "mkdir rmdir unlink link rename fsync utime".split()]
        modules = step_runner, cross_device, temporary_files
        targets += [(module, rename_module.rename_no_replace.__name__) for module in modules]
        methods = (
            Journal.begin_operation,
            Journal.end_open_run_and_add_run,
            Journal.record_parking_result,
            Journal.end_operation,
        )
        targets += [(Journal, method.__name__) for method in methods]
        for owner, name in targets:
            patch.setattr(owner, name, self._wrap_function(getattr(owner, name), owner is Journal))

    def _wrap_function(self, function, is_journal):
        def call_with_fault_points(*arguments, **options):
            self._count_fault_point(is_journal, is_after_call=False)
            result = function(*arguments, **options)
            self._count_fault_point(is_journal, is_after_call=True)
            return result

        return call_with_fault_points

    def _count_fault_point(self, is_journal, is_after_call):
        with self._lock:
            self.remaining_point_count -= 1
            should_inject = self.remaining_point_count == -1
        if should_inject:
            self.inject_fault(is_journal, is_after_call)


def kill_current_process(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def raise_io_error(is_journal, is_after_call):
    if is_journal:
        raise TidyError("disk.store_failed", file="history", why="disk I/O error")
    if not is_after_call:
        raise OSError(errno.EIO, os.strerror(errno.EIO))


def run_until_killed(scenario: CrashScenario, command, fault_index, patch):
    """Run `command` in a child process that receives SIGKILL at `fault_index`.

    Return False if the command finished before that point.
    """
    child_pid = os.fork()
    if not child_pid:
        exit_status = 1
        try:
            FaultInjector(fault_index, kill_current_process).install(patch)
            result = scenario.run_command(command)
            exit_status = bool(result and result.failures)
        finally:
            os._exit(exit_status)
    exit_status = os.waitstatus_to_exitcode(os.waitpid(child_pid, 0)[1])
    assert exit_status in (0, -signal.SIGKILL)
    return bool(exit_status)


def disable_no_replace_rename(patch):
    """Disable the no-replace rename calls, so that renames use a hard link, as on NFS."""
    patch.setattr(rename_module, "_renameat2", None)
    patch.setattr(rename_module, "_renamex_np", None)
