"""Reads and restores the metadata that a removed directory or another file system would lose."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tui.filesystem.inspection import (
    UNSUPPORTED_ERRNOS,
    is_directory,
    is_same_time_within_fat_rounding,
    walk_tree,
)
from tui.filesystem.scanner import is_link
from tui.plan.schedule import Attributes, TreeAttributes

_IGNORED_ERRORS = (*UNSUPPORTED_ERRNOS, errno.EPERM, errno.EACCES, errno.ENOENT)
_MACOS_NOFOLLOW = 1


def read_attributes(path: bytes, stat_result: os.stat_result) -> Attributes:
    extended_attributes = {}
    with suppress(OSError):
        extended_attributes = {name: value.hex() for name, value in _read_xattrs(path).items()}
    return {
        "mode": stat.S_IMODE(stat_result.st_mode),
        "owner": [stat_result.st_uid, stat_result.st_gid],
        "xattrs": extended_attributes,
        "mtime_ns": stat_result.st_mtime_ns,
    }


def read_tree_attributes(root_path: bytes) -> TreeAttributes:
    return {
        os.fsdecode(suffix): read_attributes(root_path + suffix, stat_result)
        for suffix, stat_result in walk_tree(root_path)
        if not is_link(stat_result)
    }


def find_lost_attributes(original_attributes: TreeAttributes, copy_path: bytes) -> TreeAttributes:
    """Return the part of `original_attributes` that the tree at `copy_path` does not have."""
    actual_attributes, lost_attributes = read_tree_attributes(copy_path), {}
    for suffix, attributes in original_attributes.items():
        copied_attributes = actual_attributes.get(suffix, {})
        if difference := {k: v for k, v in attributes.items() if v != copied_attributes.get(k)}:
            lost_attributes[suffix] = difference
    return lost_attributes


def restore_attributes(root_path: bytes, saved_attributes: TreeAttributes) -> None:
    """Apply `saved_attributes` under `root_path`, as far as file system and permissions allow."""
    # Walk the tree instead of joining the saved paths, which may now contain a symlink.
    items = (
        [(b"", os.lstat(root_path))]
        if saved_attributes.keys() == {""}
        else list(walk_tree(root_path))
    )
    for suffix, stat_result in reversed(items):
        if (attributes := saved_attributes.get(os.fsdecode(suffix))) and not is_link(stat_result):
            _apply_attributes(root_path + suffix, stat_result, attributes)


def _apply_attributes(path: bytes, stat_result: os.stat_result, attributes: Attributes) -> None:
    if sys.platform != "win32" and "owner" in attributes:
        user_id, group_id = attributes["owner"]
        # Two calls: an unprivileged user may set the group, but not the owner.
        for ids in (-1, group_id), (user_id, -1):
            with _suppress_attribute_write_errors():
                os.chown(path, *ids)
    for name, value in attributes.get("xattrs", {}).items():
        with _suppress_attribute_write_errors():
            _write_xattr(path, name, bytes.fromhex(value))
    mtime_ns = attributes.get("mtime_ns")
    # A file that was edited in the meantime keeps its new mtime.
    if mtime_ns is not None and (
        is_directory(stat_result)
        or is_same_time_within_fat_rounding(stat_result.st_mtime_ns, mtime_ns)
    ):
        with _suppress_attribute_write_errors():
            os.utime(path, ns=(stat_result.st_atime_ns, mtime_ns))
    # Last, because chown clears the setuid and setgid bits.
    with _suppress_attribute_write_errors():
        os.chmod(path, attributes.get("mode", stat.S_IMODE(stat_result.st_mode)))


@contextmanager
def _suppress_attribute_write_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _IGNORED_ERRORS:
            raise


def _read_xattrs(path: bytes) -> dict[str, bytes]:
    if sys.platform == "linux":
        return {name: os.getxattr(path, name) for name in os.listxattr(path)}
    if sys.platform == "darwin":
        names = _call_macos_xattr_reader("listxattr", (path,), (_MACOS_NOFOLLOW,)).split(b"\0")[:-1]
        return {
            os.fsdecode(name): _call_macos_xattr_reader(
                "getxattr", (path, name), (0, _MACOS_NOFOLLOW)
            )
            for name in names
        }
    return {}


def _write_xattr(path: bytes, name: str, value: bytes) -> None:
    if sys.platform == "linux":
        os.setxattr(path, name, value)
    elif sys.platform == "darwin":
        import ctypes

        size = ctypes.c_size_t(len(value))
        _call_libc("setxattr", path, os.fsencode(name), value, size, 0, _MACOS_NOFOLLOW)


def _call_macos_xattr_reader(
    function_name: str, leading_arguments: tuple[bytes, ...], trailing_arguments: tuple[int, ...]
) -> bytes:
    """Call `function_name` once for the size and once for the data.

    Python has no xattr API on macOS.
    """
    import ctypes

    size = _call_libc(
        function_name, *leading_arguments, None, ctypes.c_size_t(0), *trailing_arguments
    )
    buffer = ctypes.create_string_buffer(size)
    size = _call_libc(
        function_name, *leading_arguments, buffer, ctypes.c_size_t(size), *trailing_arguments
    )
    return buffer.raw[:size]


def _call_libc(function_name: str, *arguments: object) -> int:
    import ctypes

    result: int = getattr(ctypes.CDLL(None, use_errno=True), function_name)(*arguments)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
