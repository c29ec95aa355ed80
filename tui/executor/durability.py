"""Flushes files and directory entries to stable storage."""

import errno
import os
import sys
from collections.abc import Callable, Collection

from tui.filesystem.inspection import UNSUPPORTED_ERRNOS, try_lstat

_MAX_INDIVIDUAL_SYNC_COUNT = 200


def flush_to_disk(descriptor: int) -> None:
    """Flush `descriptor` to stable storage. On macOS, `fsync` leaves data in the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in (*UNSUPPORTED_ERRNOS, errno.ENOTTY):  # e.g. network file systems
                raise
        else:
            return
    os.fsync(descriptor)


def sync_directory(path: bytes, sync_descriptor: Callable[[int], None] | None = None) -> None:
    """Flush the entries of the directory `path`, if the platform supports it."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except PermissionError, FileNotFoundError, NotADirectoryError:
        return
    try:
        (sync_descriptor or flush_to_disk)(descriptor)
    except OSError as error:
        if error.errno not in (*UNSUPPORTED_ERRNOS, errno.EROFS, errno.EBADF):
            raise
    finally:
        os.close(descriptor)


def sync_directories(paths: Collection[bytes]) -> None:
    """Flush the directories in `paths`.

    Each sync blocks on the disk, so on Linux many directories are flushed with one `syncfs` call
    per file system.
    """
    if sys.platform == "linux" and len(paths) > _MAX_INDIVIDUAL_SYNC_COUNT:
        for path in {
            stat_result.st_dev: path for path in paths if (stat_result := try_lstat(path))
        }.values():
            sync_directory(path, _sync_file_system)
    else:
        for path in paths:
            sync_directory(path)


def _sync_file_system(descriptor: int) -> None:
    import ctypes

    if ctypes.CDLL(None, use_errno=True).syncfs(descriptor):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
