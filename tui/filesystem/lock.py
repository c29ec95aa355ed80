"""A per-directory lock for changes. It is released when its process exits."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from tui.config import locations
from tui.messages import BusyError, TidyError

_LOCK_TIMEOUT_SECONDS = 0.3  # longer than another process's `is_locked` probe


@contextmanager
def lock_directory(path: str, *, is_probe: bool = False) -> Iterator[None]:
    with ExitStack() as exit_stack:
        try:
            if not _try_flock_directory(path, exit_stack, is_probe):
                _acquire_lock_file(path, exit_stack, is_probe)
        except BlockingIOError, TimeoutError:
            raise BusyError("disk.busy") from None
        except OSError as error:
            raise TidyError("disk.cannot_lock", path=path, why=error.strerror or "") from None
        yield


def is_locked(path: str) -> bool:
    try:
        with lock_directory(path, is_probe=True):
            return False
    except BusyError:
        return True


def _try_flock_directory(path: str, exit_stack: ExitStack, is_probe: bool) -> bool:
    """Lock the directory itself, so that every path to it shares one lock.

    Return False if that is unsupported: on Windows, NFS and some other network file systems.
    """
    if sys.platform == "win32":
        return False
    import fcntl

    descriptor = os.open(path, os.O_RDONLY)
    exit_stack.callback(os.close, descriptor)
    deadline = time.monotonic() + _LOCK_TIMEOUT_SECONDS
    while True:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if is_probe else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            if is_probe or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        except OSError:
            return False
        else:
            # NFS grants a shared lock but refuses an exclusive one, so also probe the lock file.
            return not (is_probe and os.path.exists(_get_lock_file_path(path)))


def _get_lock_file_path(path: str) -> str:
    return str(locations.get_state_directory() / f"folder-{os.stat(path).st_ino}.lock")


def _acquire_lock_file(path: str, exit_stack: ExitStack, is_probe: bool) -> None:
    from filelock import FileLock

    locations.make_private_directory(locations.get_state_directory())
    lock = FileLock(
        _get_lock_file_path(path), timeout=0 if is_probe else _LOCK_TIMEOUT_SECONDS, mode=0o600
    )
    exit_stack.enter_context(lock)
