"""Deletes a file or a directory tree permanently, never through a link or a mount point."""

import os
import stat
from contextlib import suppress

from tui.filesystem.inspection import has_same_content, is_directory, walk_tree
from tui.filesystem.scanner import is_link
from tui.job import Job
from tui.messages import t


def delete_tree(
    root_path: bytes, *, copied_to: bytes | None = None, job: Job | None = None
) -> None:
    """Delete `root_path` permanently or, with `copied_to`, only the items that are equal there."""
    items, job, label = [], job or Job(), t("disk.deleting")
    for suffix, stat_result in walk_tree(root_path):
        job.raise_if_cancelled()
        items.append((suffix, stat_result))
        # Deletion fails in a read-only directory and, on Windows, for a read-only file.
        missing_permissions = ~stat_result.st_mode & (
            0o700 if is_directory(stat_result) else 0o200 * (os.name == "nt")
        )
        if missing_permissions and not is_link(stat_result):
            with suppress(OSError):
                os.chmod(
                    root_path + suffix, stat.S_IMODE(stat_result.st_mode) | missing_permissions
                )
    for index, (suffix, stat_result) in enumerate(reversed(items)):
        job.raise_if_cancelled()
        job.report_progress(label, index, len(items))
        if copied_to is not None and not has_same_content(root_path + suffix, copied_to + suffix):
            continue
        if not is_directory(stat_result):
            with suppress(FileNotFoundError):  # macOS removes `._x` together with `x`
                os.unlink(root_path + suffix)
        elif copied_to is None or not os.listdir(root_path + suffix):
            os.rmdir(root_path + suffix)
