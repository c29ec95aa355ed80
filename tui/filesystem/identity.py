"""Identifies a directory across renames and remounts."""

import os
import stat
import struct
import sys
from contextlib import suppress
from functools import cache
from typing import Any

from tui.filesystem.names import ID_FILE

_ID_BYTE_COUNT = 16
# FAT and exFAT store times to 10 ms at best, and renumber their inodes at each mount.
_FAT_RESOLUTION_NS = 10_000_000
_AT_FDCWD, _STATX_BTIME = -100, 0x800
_STATX_LAYOUT = struct.Struct("=I76xqI164x")  # stx_mask and stx_btime


def read_directory_identity(directory: str) -> str | None:
    """Return the content of the id file, else the inode number with the birth time (ext4 reuses
    inode numbers), else None."""
    with suppress(OSError):
        path = os.path.join(directory, ID_FILE)
        stat_result = os.lstat(path)
        if stat.S_ISREG(stat_result.st_mode) and stat_result.st_size == 2 * _ID_BYTE_COUNT:
            with open(path, encoding="ascii", errors="replace") as file:
                return file.read()
    with suppress(OSError):
        if (birth_time_ns := get_birth_time_ns(directory)) % _FAT_RESOLUTION_NS:
            return f"{os.stat(directory).st_ino}:{birth_time_ns}"
    return None


def assign_directory_identity(directory: str) -> str | None:
    """Assign a unique identity to `directory` and return it. Return None if it needs an id file
    that cannot be written.
    """
    path = os.path.join(directory, ID_FILE)
    with suppress(OSError):
        os.unlink(path)  # inherited if `directory` is a copy
    if identity := read_directory_identity(directory):
        return identity
    with suppress(OSError), open(path, "x", encoding="ascii") as file:
        file.write(os.urandom(_ID_BYTE_COUNT).hex())
        file.flush()
        os.fsync(file.fileno())
    return read_directory_identity(directory)


def get_birth_time_ns(path: str) -> int:
    """Return the birth time of `path`, or 0 if the file system does not report it."""
    if sys.platform != "linux":
        return round(getattr(os.stat(path), "st_birthtime", 0) * 1e9)
    import ctypes

    buffer, statx = ctypes.create_string_buffer(_STATX_LAYOUT.size), _load_statx()
    if not statx or statx(_AT_FDCWD, os.fsencode(path), 0, _STATX_BTIME, buffer):
        return 0
    mask, seconds, nanoseconds = _STATX_LAYOUT.unpack(buffer)
    return int(seconds * 10**9 + nanoseconds) if mask & _STATX_BTIME else 0


@cache
def _load_statx() -> Any:
    """Return libc's `statx`, or None. `os.statx` needs Python 3.15."""
    import ctypes

    return getattr(ctypes.CDLL(None), "statx", None)
