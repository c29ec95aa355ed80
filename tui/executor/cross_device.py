"""Cross-device moves: copy to a temporary name, verify, rename, and only then delete the source."""

import errno
import os
import stat
from concurrent.futures import Future
from contextlib import suppress

from tui.executor.deletion import delete_tree
from tui.executor.durability import sync_directory
from tui.executor.rename import rename_no_replace
from tui.executor.temporary_files import delete_copy, get_sibling_path, rename_to_free_name
from tui.executor.verified_copy import Fingerprint, VerifiedCopier, compute_tree_stat_fingerprint
from tui.filesystem.inspection import try_lstat
from tui.filesystem.writers import WriterProbe
from tui.history.recovery import COPY_PREFIX, MOVED_PREFIX
from tui.job import Job
from tui.messages import TidyError


class CrossDeviceMover:
    """Moves items by copying them. Each copy is identified by the index of its step."""

    def __init__(self, token: str, job: Job, total_bytes: int) -> None:
        self._token = token
        self._writer_probe = WriterProbe()
        self._copier = VerifiedCopier(job, total_bytes)
        self._copy_paths: dict[int, bytes] = {}  # temporary copies that may exist on disk
        self._pending_copies: dict[int, Future[Fingerprint]] = {}
        self._verified_copies: dict[int, Fingerprint] = {}

    def start_background_copy(self, step_index: int, source: bytes, target: bytes) -> None:
        """Start copying the regular file `source` in the background, before its step runs."""
        if step_index not in self._copy_paths:
            copy_path = self._copy_paths[step_index] = get_sibling_path(
                target, f"{COPY_PREFIX}{self._token}-{step_index}"
            )
            self._pending_copies[step_index] = self._copier.start_file_copy(source, copy_path)

    def ensure_verified_temporary_copy(self, step_index: int, source: bytes, target: bytes) -> None:
        """Block until a verified temporary copy of `source` is in the directory of `target`."""
        if try_lstat(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
        if step_index in self._pending_copies:
            self._verified_copies[step_index] = self._copier.wait_for_result(
                self._pending_copies[step_index]
            )
            del self._pending_copies[step_index]
        elif step_index not in self._verified_copies:
            copy_path = self._copy_paths[step_index] = get_sibling_path(
                target, f"{COPY_PREFIX}{self._token}-{step_index}"
            )
            self._verified_copies[step_index] = self._copier.copy_tree(source, copy_path)

    def move_item(self, step_index: int, source: bytes, target: bytes) -> str:
        """Move `source` to `target`. If this raises, only `source` exists.

        Return "", or the new name of the part of `source` that could not be deleted after the copy.
        """
        self.ensure_verified_temporary_copy(step_index, source, target)
        copy_path, expected_fingerprint = (
            self._copy_paths[step_index],
            self._verified_copies.pop(step_index),
        )
        renamed_source = get_sibling_path(source, f"{MOVED_PREFIX}{self._token}-{step_index}")
        self._raise_if_changed_or_being_written(source, expected_fingerprint)
        rename_no_replace(copy_path, target)
        try:
            sync_directory(os.path.dirname(target))
            # Rename before the last check, so that no writer can open the source afterwards, and a
            # partly deleted directory never has the original name.
            rename_no_replace(source, renamed_source)
            self._raise_if_changed_or_being_written(renamed_source, expected_fingerprint)
            if expected_fingerprint[b""]:  # not a directory, so a failure leaves it whole
                os.unlink(renamed_source)
        except OSError, TidyError:
            with suppress(OSError):
                rename_no_replace(renamed_source, source)
            if not try_lstat(renamed_source):
                if try_lstat(source):
                    delete_copy(target, copy_path)
                    raise
                del self._copy_paths[step_index]
                return ""
        else:
            with suppress(OSError, TidyError):
                delete_tree(renamed_source)
        del self._copy_paths[step_index]
        return (
            rename_to_free_name(renamed_source, os.fsdecode(os.path.basename(source)))
            if try_lstat(renamed_source)
            else ""
        )

    def discard_copy(self, step_index: int) -> None:
        """Cancel and delete the unused copy for `step_index`, to free its disk space."""
        if (future := self._pending_copies.pop(step_index, None)) and not future.cancel():
            future.exception()
        self._verified_copies.pop(step_index, None)
        if copy_path := self._copy_paths.get(step_index):
            with suppress(OSError):
                if try_lstat(copy_path):
                    delete_tree(copy_path)
                del self._copy_paths[step_index]

    def close(self) -> None:
        self._copier.close()
        for step_index in list(self._copy_paths):
            self.discard_copy(step_index)

    def _raise_if_changed_or_being_written(
        self, source: bytes, expected_fingerprint: Fingerprint
    ) -> None:
        """Raise TidyError if `source` differs from `expected_fingerprint` or is open for writing.

        Later writes through an open descriptor would go to the deleted original.
        """
        file_paths = (
            source + suffix
            for suffix, signature in expected_fingerprint.items()
            if signature and stat.S_ISREG(signature[0])
        )
        if any(self._writer_probe.is_open_for_writing(os.fsdecode(path)) for path in file_paths):
            raise TidyError("holds.writing")
        if compute_tree_stat_fingerprint(source) != expected_fingerprint:
            raise TidyError("disk.changed")
