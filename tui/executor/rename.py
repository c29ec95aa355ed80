"""A rename that never overwrites its target."""

import ctypes
import errno
import os
import stat
import sys
from contextlib import suppress

from tui.filesystem.inspection import UNSUPPORTED_ERRNOS, is_directory, is_empty, try_lstat

_LINK_UNSUPPORTED_ERRORS = (*UNSUPPORTED_ERRNOS, errno.EPERM, errno.EACCES, errno.EMLINK)
_AT_FDCWD, _RENAME_NOREPLACE, _RENAME_EXCL = -100, 1, 4
# These names contain a random token, so no other program creates them.
_TEMPORARY_PREFIXES = (b".tidy-parked-", b".tidy-copy-", b".tidy-moved-")

_libc = None if os.name == "nt" else ctypes.CDLL(None, use_errno=True)
_renameat2 = getattr(_libc, "renameat2", None) if sys.platform == "linux" else None
_renamex_np = getattr(_libc, "renamex_np", None) if sys.platform == "darwin" else None


def rename_no_replace(source: bytes, target: bytes) -> None:
    """Rename `source`. Raise FileExistsError if `target` exists, even as a dangling symlink."""
    if _renameat2:
        return_code = _renameat2(_AT_FDCWD, source, _AT_FDCWD, target, _RENAME_NOREPLACE)
    elif _renamex_np:
        return_code = _renamex_np(source, target, _RENAME_EXCL)
    else:
        return (
            os.rename(source, target)
            if os.name == "nt"
            else _rename_no_replace_fallback(source, target)
        )
    if return_code:
        error_number = ctypes.get_errno()
        if error_number not in UNSUPPORTED_ERRNOS:
            raise OSError(error_number, os.strerror(error_number))
        _rename_no_replace_fallback(source, target)
    return None


def _rename_no_replace_fallback(source: bytes, target: bytes) -> None:
    """Rename without overwriting on file systems with no no-replace flag (NFS, exFAT, FUSE).

    Creating a hard link fails if `target` exists. Where hard links are unavailable, `target` is
    reserved first.
    """
    mode = os.lstat(source).st_mode
    is_temporary = os.path.basename(target).startswith(_TEMPORARY_PREFIXES)
    if stat.S_ISREG(mode) and not is_temporary:
        try:
            os.link(source, target)
        except OSError as error:
            if error.errno not in _LINK_UNSUPPORTED_ERRORS:
                raise
        else:
            try:
                os.unlink(source)
            except OSError:
                # NFS can report an error for an unlink that succeeded; `target` is then the only
                # link.
                if try_lstat(source):
                    os.unlink(target)
                    raise
            return
    try:
        if try_lstat(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
        if is_temporary:
            os.rename(source, target)
        else:
            _reserve_target_and_rename(source, target, is_directory=stat.S_ISDIR(mode))
    except FileNotFoundError:
        # exFAT over FUSE reports an invalid character as ENOENT.
        if try_lstat(source) and try_lstat(os.path.dirname(target)):
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL)) from None
        raise


def _reserve_target_and_rename(source: bytes, target: bytes, *, is_directory: bool) -> None:
    """Create `target` exclusively as an empty item, and then replace it with `source`.

    If the process dies in between, recovery removes the reservation.
    """
    is_source_empty = is_empty(source)
    if is_directory:
        os.mkdir(target, 0o700)
    else:
        os.close(os.open(target, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    try:
        os.rename(source, target)
    except OSError as error:
        # A network file system can report an error for a rename that succeeded.
        if not try_lstat(source) and (is_source_empty or not is_empty(target)):
            return
        with suppress(OSError):
            remove_if_empty(target)
        if error.errno not in (errno.EEXIST, errno.EPERM) or try_lstat(target):
            raise
        # This file system never overwrites, like some SFTP mounts.
        os.rename(source, target)


def remove_if_empty(path: bytes) -> None:
    if is_empty(path):
        (os.rmdir if is_directory(os.lstat(path)) else os.unlink)(path)
