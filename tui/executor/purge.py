"""Empties the trash: the only permanent deletion in the product."""

import os

from tui.executor.deletion import delete_tree
from tui.executor.step_runner import describe_error
from tui.filesystem.inspection import is_directory, try_lstat
from tui.filesystem.lock import lock_directory
from tui.filesystem.names import TRASH_DIRECTORY
from tui.history import queries
from tui.history.journal import Journal
from tui.job import Job
from tui.messages import BusyError, TidyError


def empty_trash(journal: Journal, job: Job) -> None:
    trash_path = os.fsencode(os.path.join(journal.directory, TRASH_DIRECTORY))
    with lock_directory(journal.directory):
        operations = journal.list_operations()
        # Recovery inspects the trash to infer the completed steps, and a rollback restores from it.
        if open_operation := queries.find_unfinished_operation(operations):
            raise BusyError("disk.interrupted", n=open_operation.number)
        try:
            stat_result = try_lstat(trash_path)
            if not stat_result or not is_directory(stat_result):
                return
            delete_tree(trash_path, job=job)
        except (OSError, TidyError) as error:
            raise TidyError("disk.purge_failed", why=describe_error(error)) from None
        undo_state = queries.compute_undo_state(operations)
        reversible_numbers = {*undo_state.undoable, *undo_state.redoable}
        trash_only_operations = [
            operation
            for operation in operations
            if operation.counts.trashed == sum(operation.counts)
        ]
        if emptied_numbers := [
            operation.number
            for operation in trash_only_operations
            if operation.number in reversible_numbers
        ]:
            journal.mark_operations_trash_emptied(emptied_numbers)
