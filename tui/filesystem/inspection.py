"""Inspection and comparison of files and directory trees. Links are never followed."""

import errno
import os
import stat
from collections.abc import Iterator

from tui.filesystem.mounts import read_mount_table
from tui.filesystem.scanner import is_link, is_placeholder
from tui.messages import TidyError

MTIME_TOLERANCE_NS = 2 * 10**9  # FAT's resolution is two seconds
_FAT_RESOLUTION_NS = 10**7
UNSUPPORTED_ERRNOS = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)


def try_lstat(path: bytes | str) -> os.stat_result | None:
    """Return None if `path` does not exist. Other errors propagate: they do not prove absence."""
    try:
        return os.lstat(path)
    except FileNotFoundError, NotADirectoryError:
        return None


def is_directory(stat_result: os.stat_result) -> bool:
    return stat.S_ISDIR(stat_result.st_mode) and not is_link(stat_result)


def is_empty(path: bytes) -> bool:
    """Return True for a regular file with no bytes, or a directory with no entries."""
    stat_result = os.lstat(path)
    if is_directory(stat_result):
        return not os.listdir(path)
    return stat.S_ISREG(stat_result.st_mode) and not stat_result.st_size


def is_same_time_within_fat_rounding(first_ns: int, second_ns: int) -> bool:
    """Return True if the times are equal, or differ only by FAT's rounding."""
    is_rounded = not (first_ns % _FAT_RESOLUTION_NS and second_ns % _FAT_RESOLUTION_NS)
    return abs(first_ns - second_ns) <= MTIME_TOLERANCE_NS * is_rounded


def walk_tree(root: bytes) -> Iterator[tuple[bytes, os.stat_result]]:
    """Yield (path suffix, stat result) for `root` and its descendants, parents first.

    Raise TidyError at a mount point: the mounted file system is not part of `root`.
    """
    stat_result = os.lstat(root)
    device, pending = stat_result.st_dev, [(b"", stat_result)]
    mount_points = set(map(os.fsencode, read_mount_table())) if is_directory(stat_result) else ()
    while pending:
        suffix, stat_result = pending.pop()
        if root + suffix in mount_points or (
            is_directory(stat_result) and stat_result.st_dev != device
        ):
            raise TidyError("disk.holds_a_disk", path=os.fsdecode(root + suffix))
        yield suffix, stat_result
        if is_directory(stat_result):
            suffixes = [suffix + b"/" + name for name in os.listdir(root + suffix)]
            pending += [(child_suffix, os.lstat(root + child_suffix)) for child_suffix in suffixes]


def has_same_content(first_path: bytes, second_path: bytes) -> bool:
    """Return True for files with equal bytes, links with equal targets, or any two directories."""
    import filecmp

    first_stat, second_stat = try_lstat(first_path), try_lstat(second_path)
    if not first_stat or not second_stat or stat.S_IFMT(first_stat.st_mode ^ second_stat.st_mode):
        return False
    if is_placeholder(first_stat) or is_placeholder(second_stat):
        return False
    if is_link(first_stat):
        return os.readlink(first_path) == os.readlink(second_path)
    filecmp.clear_cache()
    return is_directory(first_stat) or filecmp.cmp(first_path, second_path, shallow=False)


def is_identical_tree(copy_path: bytes, original_path: bytes) -> bool:
    """Return True if the trees are identical, so that deleting `copy_path` loses no data."""
    suffixes = {suffix for suffix, _ in walk_tree(copy_path)}
    return suffixes == {suffix for suffix, _ in walk_tree(original_path)} and all(
        has_same_content(copy_path + suffix, original_path + suffix) for suffix in suffixes
    )
