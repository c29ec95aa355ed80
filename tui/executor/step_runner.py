"""Executes steps in order, validating each against the current state of the file system."""

import errno
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from tui.executor.attributes import restore_attributes
from tui.executor.rename import rename_no_replace
from tui.executor.step_paths import StepPathResolver
from tui.filesystem.inspection import MTIME_TOLERANCE_NS, has_same_content, is_directory
from tui.filesystem.names import normalize_filename
from tui.history.journal import Run
from tui.history.recovery import is_source_unchanged
from tui.job import Job, JobCancelledError
from tui.messages import TidyError, t
from tui.plan.change import Action
from tui.plan.schedule import Step

if TYPE_CHECKING:
    from tui.executor.cross_device import CrossDeviceMover

_MESSAGE_KEY_BY_ERRNO = {
    errno.ENOENT: "disk.vanished",
    errno.EEXIST: "disk.target_appeared",
    errno.ENOTEMPTY: "disk.not_empty",
    errno.EACCES: "disk.no_permission",
    errno.EPERM: "disk.no_permission",
    errno.EROFS: "disk.read_only",
    errno.ENOSPC: "disk.full",
    errno.EIO: "disk.io_error",
    errno.EBUSY: "disk.in_use",
    **dict.fromkeys((errno.EINVAL, errno.EILSEQ, errno.ENAMETOOLONG), "disk.refused_name"),
}
_MAX_PREFETCH_COUNT = 12


class StepRunner:
    def __init__(self, directory: str, run: Run, job: Job) -> None:
        self.group_ranges: Mapping[int, range] = {}
        self.stale_reasons: Mapping[int, str] = {}  # message keys of failed preconditions
        self.failures: dict[int, str] = {}
        self.warnings: dict[int, str] = {}  # for steps that completed with a problem
        self.redundant_mkdir_indices: set[int] = set()  # the directory already existed
        self.next_index = 0
        self.resolver = StepPathResolver(directory)
        self._run = run
        self._job = job
        self._mover: CrossDeviceMover | None = None
        self._parked_names: set[str] = set()  # of items that a later step has yet to move
        self._copied_directories: set[str] = set()  # moved by copy, so mtimes may be rounded
        self._uncreated_paths: set[str] = set()  # targets of failed steps
        self._unvacated_paths: set[str] = set()  # normalized sources of failed PARK steps
        self._nonempty_directories: set[str] = set()  # sources of failed steps, and their ancestors

    @property
    def unapplied_step_indices(self) -> set[int]:
        return {
            *self.failures,
            *self.redundant_mkdir_indices,
            *range(self.next_index, len(self._run.steps)),
        }

    @property
    def has_copied(self) -> bool:
        return self._mover is not None

    def run_steps_before(self, end_index: int) -> None:
        """Run the steps before `end_index` and flush them. Raise OSError if the flush fails."""
        job, steps, label = self._job, self._run.steps, t("disk.applying")
        try:
            for index in range(self.next_index, end_index):
                # Cancel only when no file group is split and no item has a temporary name.
                if (
                    job.is_cancelled
                    and not self._parked_names
                    and self._get_group_range(index).start == index
                ):
                    break
                if not index % 64 and not self._mover:
                    job.report_progress(label, index, len(steps))
                try:
                    if self.failures or self.stale_reasons:
                        self._raise_if_stale_or_dependency_failed(index)
                    self._run_step(index)
                except (OSError, TidyError) as error:
                    self._fail_and_revert_file_group(index, describe_error(error))
                except JobCancelledError:
                    break
                if self._parked_names:  # after a failure too: the repair run renames the item
                    self._parked_names.discard(steps[index].source.rpartition("/")[2])
                self.next_index = index + 1
        finally:
            if self._mover:
                self._mover.close()
        self.resolver.sync_used_directories()

    def _run_step(self, index: int) -> None:
        step = self._run.steps[index]
        match step.action:
            case Action.MOVE:
                self._move_item(index, self._resolve_unchanged_source(step))
            case Action.PARK:
                self._move_item(index, self._resolve_unchanged_source(step))
                self._parked_names.add(step.target.rpartition("/")[2])
            case Action.TRASH:
                self._prepare_trash(step, source := self._resolve_unchanged_source(step))
                self._move_item(index, source)
            case Action.MKDIR:
                self._create_directory(index, step)
            case Action.RMDIR:
                os.rmdir(self._resolve_unchanged_source(step))

    def _resolve_unchanged_source(self, step: Step) -> bytes:
        """Return the absolute source path of `step`. Raise if it changed after the review."""
        source = self.resolver.resolve_path(step.source)
        stat_result = os.lstat(source)
        if (stat_result.st_mtime_ns, stat_result.st_size, stat_result.st_mode) != (
            step.mtime_ns,
            step.size,
            step.mode,
        ):
            self._raise_if_source_changed(stat_result, step)
        return source

    def _move_item(self, index: int, source: bytes) -> None:
        step = self._run.steps[index]
        target = self.resolver.resolve_path(step.target)
        try:
            rename_no_replace(source, target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            self._move_across_devices(index)
        # Restore immediately, because the file's mode may be private.
        if step.restored_attributes and stat.S_ISREG(step.mode):
            with suppress(OSError):
                restore_attributes(target, step.restored_attributes)

    def _raise_if_source_changed(self, stat_result: os.stat_result, step: Step) -> None:
        was_copied = not self._copied_directories.isdisjoint(_iter_path_and_parents(step.source))
        if not is_source_unchanged(stat_result, step, MTIME_TOLERANCE_NS * was_copied):
            raise TidyError("disk.changed")

    def _create_directory(self, index: int, step: Step) -> None:
        path = self.resolver.resolve_path(step.target)
        try:
            os.mkdir(path, stat.S_IMODE(step.mode) or 0o777)
        except FileExistsError:
            if normalize_filename(step.target) in self._unvacated_paths or not is_directory(
                os.lstat(path)
            ):
                raise
            self.redundant_mkdir_indices.add(index)

    def _prepare_trash(self, step: Step, source: bytes) -> None:
        if step.duplicate_of and not has_same_content(
            source, self.resolver.resolve_path(step.duplicate_of)
        ):
            raise TidyError("disk.not_a_copy")
        self.resolver.create_trash_directory(step.target)

    def _move_across_devices(self, index: int) -> None:
        """Move the item of step `index` by copying it.

        The following files with the same target directory are prefetched, and a file group is
        copied completely before any member moves.
        """
        steps, resolver = self._run.steps, self.resolver
        resolver.record_cross_device(steps[index])
        if not self._mover:
            from tui.executor.cross_device import CrossDeviceMover

            file_steps = (step for step in steps[index:] if stat.S_ISREG(step.mode))
            total_bytes = sum(step.size for step in file_steps if resolver.is_cross_device(step))
            self._mover = CrossDeviceMover(self._run.token, self._job, total_bytes)
        target_directory = steps[index].target.rpartition("/")[0]
        for prefetch_index, step in enumerate(steps[index : index + _MAX_PREFETCH_COUNT], index):
            if step.target.rpartition("/")[0] != target_directory or not stat.S_ISREG(step.mode):
                break
            if resolver.is_cross_device(step) and prefetch_index not in self.stale_reasons:
                with suppress(OSError, TidyError):  # reported when that step runs
                    self._mover.start_background_copy(
                        prefetch_index, *resolver.resolve_step_paths(step)
                    )
        for member_index in range(index, self._get_group_range(index).stop):
            self._mover.ensure_verified_temporary_copy(
                member_index, *resolver.resolve_step_paths(steps[member_index])
            )
        resolver.sync_used_directories(new_only=True)
        if remainder_name := self._mover.move_item(
            index, *resolver.resolve_step_paths(steps[index])
        ):
            self.warnings[index] = t("disk.remains", name=remainder_name)
        if stat.S_ISDIR(steps[index].mode):
            self._copied_directories.add(steps[index].target)

    def _get_group_range(self, index: int) -> range:
        return self.group_ranges.get(index) or range(index, index + 1)

    def _fail_and_revert_file_group(self, index: int, reason: str) -> None:
        if index in self.failures:
            return
        self._record_failure(index, reason)
        for member_index in reversed(self._get_group_range(index)):
            if member_index > index or (
                member_index < index and self._try_revert_step(member_index)
            ):
                self._record_failure(member_index, t("disk.set_failed", why=reason))

    def _try_revert_step(self, index: int) -> bool:
        source, target = self.resolver.resolve_step_paths(self._run.steps[index])
        try:
            try:
                rename_no_replace(target, source)
            except OSError as error:
                if error.errno != errno.EXDEV:
                    raise
                from tui.executor.cross_device import CrossDeviceMover

                mover = CrossDeviceMover(self._run.token, Job(), 0)
                try:
                    mover.move_item(index, target, source)
                finally:
                    mover.close()
        except OSError, TidyError:
            self.warnings[index] = t("disk.set_split")
            return False
        return True

    def _record_failure(self, index: int, reason: str) -> None:
        step = self._run.steps[index]
        self.failures[index] = reason
        self._uncreated_paths.add(step.target)
        self._nonempty_directories.update(_iter_path_and_parents(step.source))
        if step.action is Action.PARK:
            self._unvacated_paths.add(normalize_filename(step.source))
        if self._mover:
            self._mover.discard_copy(index)

    def _raise_if_stale_or_dependency_failed(self, index: int) -> None:
        """Raise TidyError if step `index` is stale or depends on a failed step.

        A step's paths assume that all earlier steps completed.
        """
        step = self._run.steps[index]
        if index in self.failures:
            raise TidyError("disk.needs_failed_step")
        for member_index in self._get_group_range(index):
            if member_index in self.stale_reasons:
                raise TidyError(self.stale_reasons[member_index])
        required_paths = [
            *_iter_path_and_parents(step.source),
            *_iter_path_and_parents(step.target.rpartition("/")[0]),
        ]
        if not self._uncreated_paths.isdisjoint(required_paths):
            raise TidyError("disk.needs_failed_step")
        if (
            step.action in (Action.TRASH, Action.RMDIR)
            and step.source in self._nonempty_directories
        ):
            raise TidyError("disk.not_emptied")


def _iter_path_and_parents(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]


def describe_error(error: OSError | TidyError) -> str:
    if isinstance(error, TidyError):
        return str(error)
    message_key = _MESSAGE_KEY_BY_ERRNO.get(error.errno or 0)
    return t(message_key) if message_key else error.strerror or str(error)
