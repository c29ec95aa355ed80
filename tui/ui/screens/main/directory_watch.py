"""The thread that refreshes the snapshot when other programs change the directory."""

from collections.abc import Callable

from tui.filesystem.entry import Entry
from tui.job import Job
from tui.messages import TidyError
from tui.staging import StagingArea


def refresh_staging_on_changes(
    staging: StagingArea,
    job: Job,
    is_idle: Callable[[], bool],
    on_change: Callable[[], object],
    on_error: Callable[[str], object],
) -> None:
    """Refresh `staging` on each filesystem change, until `job` is cancelled.

    Changes are deferred until `is_idle` returns True, so that the plan never changes during a turn
    or a review.
    """
    from tui.filesystem.watcher import watch_directories

    pending: set[Entry] = set()
    for directories in watch_directories(staging.snapshot, job):
        pending.update(directories)
        try:
            with staging.edit_lock:
                if pending and is_idle():
                    batch, pending = list(pending), set()
                    if staging.refresh_snapshot_and_plan(batch):
                        on_change()
        except (TidyError, OSError) as error:
            on_error(str(error))
