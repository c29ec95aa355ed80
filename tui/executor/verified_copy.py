"""Concurrent, verified and durable copies to another device."""

import ctypes
import errno
import os
import shutil
import stat
import sys
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from threading import Lock

from xxhash import xxh3_128

from tui.executor.durability import flush_to_disk, sync_directory
from tui.filesystem.inspection import UNSUPPORTED_ERRNOS, is_directory, walk_tree
from tui.filesystem.scanner import is_link, is_placeholder
from tui.job import Job, JobCancelledError
from tui.messages import TidyError, t
from tui.messages.text import format_size

type Fingerprint = dict[bytes, tuple[int, ...]]
_THREAD_COUNT, _CHUNK_BYTES = 4, 1 << 20
_MACOS_ACL_AND_XATTR = 1 | 4


def compute_tree_stat_fingerprint(root_path: bytes) -> Fingerprint:
    """Return a value that changes if an item under `root_path` is added, removed or modified."""
    return {
        suffix: _get_type_size_and_mtime(stat_result)
        for suffix, stat_result in walk_tree(root_path)
    }


def _get_type_size_and_mtime(stat_result: os.stat_result) -> tuple[int, ...]:
    return (
        ()
        if is_directory(stat_result)
        else (stat.S_IFMT(stat_result.st_mode), stat_result.st_size, stat_result.st_mtime_ns)
    )


class VerifiedCopier:
    def __init__(self, job: Job, total_bytes: int) -> None:
        """`total_bytes` is the expected size for progress reports, excluding directory contents."""
        self._job = job
        self._pool = ThreadPoolExecutor(_THREAD_COUNT)
        self._total_bytes, self._copied_bytes = total_bytes, 0
        self._progress_lock = Lock()
        self._is_closing = False

    def close(self) -> None:
        """Cancel all copies, and block until no worker thread is writing."""
        self._is_closing = True
        self._pool.shutdown(cancel_futures=True)

    def start_file_copy(self, source: bytes, copy_path: bytes) -> Future[Fingerprint]:
        def check_and_copy() -> Fingerprint:
            stat_result = os.lstat(source)
            _check_copyable_and_sum_bytes([(source, stat_result)], copy_path)
            self._copy_file(source, copy_path, stat_result)
            return {b"": _get_type_size_and_mtime(stat_result)}

        return self._pool.submit(check_and_copy)

    def copy_tree(self, source: bytes, copy_path: bytes) -> Fingerprint:
        """Copy the file, symlink or directory `source`. Return its fingerprint before the copy."""
        items = list(walk_tree(source))
        size = _check_copyable_and_sum_bytes(
            [(source + suffix, stat_result) for suffix, stat_result in items], copy_path
        )
        self._total_bytes += size * is_directory(items[0][1])
        futures: list[Future[None]] = []
        try:
            for suffix, stat_result in items:
                self._job.raise_if_cancelled()
                if is_directory(stat_result):
                    os.mkdir(copy_path + suffix, 0o700)
                elif is_link(stat_result):
                    os.symlink(os.readlink(source + suffix), copy_path + suffix)
                else:
                    arguments = source + suffix, copy_path + suffix, stat_result
                    futures.append(self._pool.submit(self._copy_file, *arguments))
            for future in futures:
                self.wait_for_result(future)
        finally:
            wait([future for future in futures if not future.cancel()])
        for suffix, stat_result in reversed(items):
            if is_directory(stat_result):
                _copy_attributes(source + suffix, copy_path + suffix, stat_result)
                sync_directory(copy_path + suffix)
        return {suffix: _get_type_size_and_mtime(stat_result) for suffix, stat_result in items}

    def wait_for_result[Result](self, future: Future[Result]) -> Result:
        while True:
            self._job.report_progress(
                t("disk.copying"), self._copied_bytes, self._total_bytes, is_byte_count=True
            )
            if wait([future], timeout=0.1).done:
                return future.result()

    def _copy_file(self, source: bytes, copy_path: bytes, stat_result: os.stat_result) -> None:
        written_hash, read_back_hash = xxh3_128(), xxh3_128()
        with (
            open(source, "rb", opener=_open_no_follow) as source_file,
            open(copy_path, "xb", opener=_open_no_follow) as output_file,
        ):
            if _get_type_size_and_mtime(os.fstat(source_file.fileno())) != _get_type_size_and_mtime(
                stat_result
            ):
                raise TidyError("disk.changed")
            while chunk := source_file.read(_CHUNK_BYTES):
                self._raise_if_cancelled()
                output_file.write(chunk)
                written_hash.update(chunk)
                with self._progress_lock:
                    self._copied_bytes += len(chunk)
        # Set the attributes after closing: some network file systems update the mtime on close.
        with open(copy_path, "r+b", opener=_open_no_follow) as copied_file:
            _copy_attributes(source, copy_path, stat_result)
            flush_to_disk(copied_file.fileno())
            if sys.platform == "linux":  # read from the disk, not the page cache
                os.posix_fadvise(copied_file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            while chunk := copied_file.read(_CHUNK_BYTES):
                self._raise_if_cancelled()
                read_back_hash.update(chunk)
        if written_hash.digest() != read_back_hash.digest():
            raise TidyError("disk.bad_copy")

    def _raise_if_cancelled(self) -> None:
        if self._is_closing or self._job.is_cancelled:
            raise JobCancelledError


def _open_no_follow(path: bytes | str, flags: int) -> int:
    """Open `path` without following a symlink or blocking on a FIFO that has replaced the file."""
    safety_flags = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    descriptor = os.open(path, flags | safety_flags, 0o600)
    if sys.platform == "darwin":  # so that the verification reads the disk, not the cache
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_NOCACHE, 1)
    return descriptor


def _check_copyable_and_sum_bytes(
    items: list[tuple[bytes, os.stat_result]], copy_path: bytes
) -> int:
    """Return the total size of `items` in bytes.

    Raise TidyError if one cannot be copied, or if they exceed the free space at `copy_path`.
    """
    for path, stat_result in items:
        name = os.fsdecode(os.path.basename(path))
        if is_placeholder(stat_result):
            raise TidyError("disk.placeholder", name=name)
        if not (
            stat.S_ISREG(stat_result.st_mode) or is_directory(stat_result) or is_link(stat_result)
        ):
            raise TidyError("disk.special", name=name)
    size = sum(stat_result.st_size for _, stat_result in items if stat.S_ISREG(stat_result.st_mode))
    disk_usage = shutil.disk_usage(os.fsdecode(os.path.dirname(copy_path)))
    # Some network file systems report a total size of 0.
    if disk_usage.total and size > disk_usage.free:
        raise TidyError("disk.no_room", size=format_size(size), free=format_size(disk_usage.free))
    return size


def _copy_attributes(source: bytes, copy_path: bytes, stat_result: os.stat_result) -> None:
    """Copy the attributes that the target supports. FAT has no owners, modes or xattrs."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(copy_path, stat_result.st_uid, stat_result.st_gid)
    if sys.platform == "darwin":
        libc = ctypes.CDLL(None, use_errno=True)
        return_code = libc.copyfile(source, copy_path, None, _MACOS_ACL_AND_XATTR)
        if return_code and (error_number := ctypes.get_errno()) not in UNSUPPORTED_ERRNOS:
            raise OSError(error_number, os.strerror(error_number))
    try:
        shutil.copystat(source, copy_path)
    except OSError as error:
        if error.errno not in (*UNSUPPORTED_ERRNOS, errno.EPERM):
            raise
