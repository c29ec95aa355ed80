"""Detection of mount points, including the empty mount point of an unmounted disk."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress

_FSTAB_PATH = "/etc/fstab"
_MOUNT_TABLE_PATH = "/proc/self/mounts"
_MOUNT_POINT_PATTERN = r"/(mnt|Volumes|(run/)?media(/[^/]+)?)/[^/]+"


def read_mount_table() -> dict[str, str]:
    """Map each mount point to its file system type. Empty except on Linux, where it is the only
    way to see a bind mount from the same device."""
    return _read_fstab_format_file(_MOUNT_TABLE_PATH)


def is_mount_point(path: str) -> bool:
    return os.path.ismount(path) or path in read_mount_table()


def find_enclosing_mount_points(directories: Iterable[str]) -> set[str]:
    """Return the mount points at or above any of the absolute `directories`."""
    ancestors: set[str] = set()
    for path in directories:
        while path not in ancestors:
            ancestors.add(path)
            path = os.path.dirname(path)
    table = read_mount_table()
    return {path for path in ancestors if path in table or os.path.ismount(path)}


def is_empty_and_not_mounted(mount_point: str) -> bool:
    """Return True if `mount_point` has nothing mounted on it, and is empty or missing."""
    with suppress(OSError), os.scandir(mount_point) as listing:
        if next(listing, None):
            return False
    return not is_mount_point(mount_point)


def is_unmounted_mount_point(
    path: str, get_known_mount_points: Callable[[], Iterable[str]]
) -> bool:
    """Return True if `path` is unmounted, and is a conventional, fstab or known mount point."""
    if not is_empty_and_not_mounted(path):
        return False
    is_conventional = re.fullmatch(_MOUNT_POINT_PATTERN, path) and not os.path.ismount(
        os.path.dirname(path)
    )
    return (
        bool(is_conventional)
        or path in _read_fstab_format_file(_FSTAB_PATH)
        or path in get_known_mount_points()
    )


def _read_fstab_format_file(table_path: str) -> dict[str, str]:
    """Parse a file in fstab format, where whitespace in a path is an octal escape."""
    try:
        with open(table_path, "rb") as table:
            rows = [line.split() for line in table if not line.lstrip().startswith(b"#")]
    except OSError:
        return {}
    return {_unescape_path(row[1]): os.fsdecode(row[2]) for row in rows if len(row) > 2}


def _unescape_path(field: bytes) -> str:
    path = re.sub(rb"\\([0-3][0-7]{2})", lambda match: bytes([int(match[1], 8)]), field)
    return os.path.normpath(os.fsdecode(path))
