"""Plan editing. Every staged change passes through the checks in this module."""

from collections.abc import Collection, Iterable

from tui.filesystem import names
from tui.filesystem.entry import DIRECTORY, FILE, Entry
from tui.filesystem.snapshot import MAX_DEPTH
from tui.messages import TidyError, build_message, t
from tui.plan.change import (
    IMPLICIT_DIRECTORY_REASON,
    Action,
    Change,
    ChangeReason,
    Exemption,
    KeepReason,
    OperationSpec,
    collect_exempt_entries,
)
from tui.plan.dependants import map_members_to_change_owners
from tui.plan.directory_tree import DirectoryTree
from tui.plan.plan import Plan


class Draft:
    """A mutable copy of a plan. `build_plan` returns a new plan; `base_plan` is not modified."""

    def __init__(self, plan: Plan, user_selected: Collection[Entry] = ()) -> None:
        """`user_selected` holds the user's explicit selection, which overrides protection."""
        self.base_plan = plan
        self.snapshot = plan.snapshot
        self.user_selected = user_selected
        self.operation_spec: OperationSpec = plan.operation_spec
        self.requested_changes = dict(plan.requested_changes)
        self.skipped_entries = set(plan.skipped_entries)
        self.keep_reasons = dict(plan.keep_reasons)
        self.missing_paths = dict(plan.missing_paths)
        self.exemption_overrides: set[Entry] = set()  # trashed even inside an exempt directory
        self.set_exemptions(plan.exemptions)
        self._directories = DirectoryTree(self.snapshot, self.requested_changes)

    def build_plan(self) -> Plan:
        required_directories: set[Entry] = set()
        changes = self.requested_changes
        optional_directories = {
            e
            for e, change in changes.items()
            if change.action is Action.MKDIR and change.reason.is_overridable
        }
        for directory in {
            change.parent for entry, change in changes.items() if entry not in optional_directories
        }:
            while directory and directory not in required_directories:
                required_directories.add(directory)
                directory = self._directories.get_staged_parent(directory)
        for entry in optional_directories - required_directories:
            del changes[entry]
        skipped = frozenset(
            self.skipped_entries & self.requested_changes.keys() if self.skipped_entries else ()
        )
        return Plan(
            self.snapshot,
            self.requested_changes,
            skipped,
            self.keep_reasons,
            self.missing_paths,
            self.operation_spec,
            self.exemptions,
        )

    def set_exemptions(self, exemptions: Iterable[Exemption]) -> None:
        self.exemptions = tuple(exemptions)
        self.exempt_entries = collect_exempt_entries(self.exemptions)
        self._directly_exempt = {
            entry for exemption in self.exemptions for entry in exemption.entries
        }

    def is_exempt_from_trash(self, entry: Entry) -> bool:
        if not self._directly_exempt or entry in self.exemption_overrides:
            return False
        return entry in self._directly_exempt or not self._directly_exempt.isdisjoint(
            entry.get_ancestors()
        )

    def find_change_owner(self, entry: Entry) -> Entry | None:
        """Return the member of `entry`'s file group whose requested change it follows, or None."""
        if not entry.file_group or self.operation_spec.kind != "apply":
            return entry if entry in self.requested_changes else None
        return map_members_to_change_owners(entry, self.requested_changes, self.exempt_entries).get(
            entry
        )

    def is_staged_for_trash(self, entry: Entry) -> bool:
        owner = self.find_change_owner(entry)
        return owner is not None and self.requested_changes[owner].action is Action.TRASH

    def get_staged_name(self, entry: Entry) -> str:
        """Return the requested name of `entry`, or its current name if it has no change."""
        change = self.requested_changes.get(entry)
        return change.name if change else entry.name

    def stage_move(
        self, entry: Entry, directory: Entry | None, name: str | None, reason: ChangeReason
    ) -> bool:
        """Stage a move, a rename or both. Return False if `entry` is left unchanged.

        If `directory` or `name` is None, its staged or current value is used.
        """
        if entry.protection_reason or entry.file_group:
            if not self._check_allowed_and_record_reason(entry):
                return False
            entry, name = self._prepare_group_move_owner(entry, name)
        previous = self.requested_changes.get(entry)
        directory = directory or (previous and previous.parent) or entry.parent
        if entry.parent is None or directory is None:
            raise TidyError("plan.is_root")
        if name is None:
            name = previous.name if previous else entry.name
        elif name != entry.name:
            names.validate_name(name.removeprefix(".") if entry.name[0] == "." else name)
            if entry.file_group and entry.file_group.has_fixed_names:
                self.unstage_entry(entry, KeepReason(build_message("plan.rigid_rename")))
                return False
        if previous and previous.reason.is_content_derived and not reason.is_content_derived:
            reason = reason._replace(is_content_derived=True)
        if entry.kind is DIRECTORY:
            self._directories.raise_if_moved_into_itself(directory, entry)
            if not self._check_contents_and_record_reason(entry, is_trashing=False):
                return False
            self._directories.reindex_directory(entry, directory, name)
            if not entry.is_on_disk:
                self.requested_changes[entry] = Change(
                    Action.MKDIR, directory, name, self.requested_changes[entry].reason
                )
                return True
        if directory is entry.parent and name == entry.name:
            self.requested_changes.pop(entry, None)
            return False
        self.requested_changes[entry] = tuple.__new__(
            Change, (Action.MOVE, directory, name, reason)
        )  # for speed
        if self.keep_reasons or self.skipped_entries:
            self._clear_keep_and_skip(entry)
        return True

    def stage_trash(self, entry: Entry, reason: ChangeReason) -> bool:
        """Stage trashing `entry` and its dependants, or its group if `reason.duplicate_of`."""
        if entry.parent is None:
            raise TidyError("plan.is_root")
        if not self._check_allowed_and_record_reason(entry):
            return False
        affected_entries = entry.group_members if reason.duplicate_of else (entry,)
        if self.exempt_entries and any(
            self.is_exempt_from_trash(e) or (e in self.exempt_entries and e.is_on_disk)
            for e in affected_entries
        ):
            self.keep_reasons.setdefault(entry, KeepReason(build_message("agent.left_as_asked")))
            return False
        if entry.kind is DIRECTORY:
            if not self._check_contents_and_record_reason(entry, is_trashing=True):
                return False
            self._directories.reindex_directory(entry, None, "")
        group_move = self._pop_group_move(entry)
        for member in entry.group_members:
            change = self.requested_changes.get(member)
            if (
                change
                and change.reason.duplicate_of
                and not reason.duplicate_of
                and member is not entry
            ):
                self._reassign_group_move_to_untrashed_member(group_move)
                return True  # already trashed with its duplicate group
        self.requested_changes[entry] = Change(Action.TRASH, None, entry.name, reason)
        self._reassign_group_move_to_untrashed_member(group_move)
        if not entry.is_on_disk:
            self._trash_staged_directory(entry, reason)
        self._clear_keep_and_skip(entry)
        return True

    def cancel_trash(self, entry: Entry) -> None:
        """Remove the trash change of `entry`, or of the duplicate group that contains it."""
        group_move = self._pop_group_move(entry)
        for member in entry.group_members:
            change = self.requested_changes.get(member)
            if (
                change
                and change.action is Action.TRASH
                and (member is entry or change.reason.duplicate_of)
            ):
                if member.kind is DIRECTORY:
                    self._directories.reindex_directory(member, member.parent, member.name)
                del self.requested_changes[member]
        self._reassign_group_move_to_untrashed_member(group_move)

    def cancel_group_trash_affecting(self, entry: Entry) -> None:
        """Cancel the trash changes that cover `entry`, so that it is included in its group's move.

        Call this before moving an entry that the user selected explicitly.
        """
        if (
            entry.file_group
            and self.operation_spec.kind == "apply"
            and self.is_staged_for_trash(entry)
        ):
            self.cancel_trash(entry)
            for member in entry.group_members:
                if self.is_staged_for_trash(entry):
                    self.cancel_trash(member)

    def stage_removal_if_empty(self, directory: Entry, reason: ChangeReason) -> None:
        if not directory.is_on_disk:
            self.requested_changes[directory] = self.requested_changes[directory]._replace(
                reason=IMPLICIT_DIRECTORY_REASON
            )
        elif directory.parent and self._check_allowed_and_record_reason(directory):
            self.requested_changes[directory] = Change(Action.RMDIR, None, directory.name, reason)

    def unstage_entry(self, entry: Entry, keep_reason: KeepReason | None = None) -> None:
        """Remove the staged changes for `entry`, and record `keep_reason` if given."""
        if entry.file_group and self.operation_spec.kind == "apply":
            self.cancel_trash(entry)
            self._pop_group_move(entry)
            if keep_reason and keep_reason.is_user_requested:
                self.keep_reasons[entry] = (
                    keep_reason  # persists if the primary entry is trashed later
                )
            entry = entry if self.is_staged_for_trash(entry.primary_entry) else entry.primary_entry
        if entry.is_on_disk:
            if entry.kind is DIRECTORY:
                self._directories.reindex_directory(entry, entry.parent, entry.name)
            self.requested_changes.pop(entry, None)
            if keep_reason:
                self.keep_reasons[entry] = keep_reason
        elif entry in self.requested_changes:
            self.stage_removal_if_empty(entry, IMPLICIT_DIRECTORY_REASON)

    def set_skipped(self, entries: Iterable[Entry], *, is_skipped: bool = True) -> None:
        """Disable or re-enable the requested changes of `entries`, as `space` does in Review."""
        (self.skipped_entries.update if is_skipped else self.skipped_entries.difference_update)(
            entries
        )

    def ensure_subdirectory(
        self, parent: Entry, name: str, *, number_on_conflict: bool = False
    ) -> Entry:
        """Return the subdirectory `name`, matched in any letter case, staging it if it is missing.

        If a non-traversable entry such as a link or a project has that name, raise TidyError or,
        with `number_on_conflict`, use a numbered directory.
        """
        index = self._directories.get_subdirectory_index(parent)
        for number in range(1, 100):
            candidate_name = (
                name if number == 1 else names.add_number_suffix(name, number, is_directory=True)
            )
            matches = index.get(names.normalize_for_search(candidate_name), [])
            if traversable := [entry for entry in matches if self.snapshot.is_traversable(entry)]:
                return min(
                    traversable, key=lambda entry: self.get_staged_name(entry) != candidate_name
                )
            if not matches:
                break
            if not number_on_conflict and (
                blocker := next((e for e in matches if e.kind is not FILE), None)
            ):
                reason_key = blocker.protection_reason or self.snapshot.get_no_traversal_reason(
                    blocker
                )
                raise TidyError("plan.closed_folder", path=name, why=t(f"holds.{reason_key}"))
        directory = self.stage_new_directory(parent, names.validate_name(name))
        index[names.normalize_for_search(candidate_name)] = [directory]
        return directory

    def stage_new_directory(
        self, parent: Entry, name: str, reason: ChangeReason = IMPLICIT_DIRECTORY_REASON
    ) -> Entry:
        if len(parent.get_ancestors()) >= MAX_DEPTH:
            raise TidyError("plan.too_deep", limit=MAX_DEPTH, path=parent.path[:60])
        directory = Entry(parent, name, DIRECTORY)
        directory.is_on_disk, directory.children = False, []
        self._directories.add_directory(directory, parent)
        self.requested_changes[directory] = Change(Action.MKDIR, parent, name, reason)
        return directory

    def _check_allowed_and_record_reason(self, entry: Entry) -> bool:
        if not entry.protection_reason or (
            entry in self.user_selected and entry.name != names.TRASH_DIRECTORY
        ):
            return True
        self.keep_reasons[entry] = KeepReason(build_message(f"holds.{entry.protection_reason}"))
        return False

    def _check_contents_and_record_reason(self, directory: Entry, *, is_trashing: bool) -> bool:
        """Return True if `directory` may be moved or trashed despite its protected contents.

        Otherwise record a keep reason. An explicit user selection always passes.
        """
        if (
            directory in self.user_selected
            or not directory.is_on_disk
            or self.operation_spec.kind != "apply"
        ):
            return True
        is_ignored = self.snapshot.is_ignored
        for entry in self.snapshot.iter_protected_entries(
            directory, recursive=is_trashing or bool(is_ignored)
        ):
            if entry in self.requested_changes:
                continue
            # An ignore pattern that includes the directory's path would not match after the move.
            moved_path = (
                "\x01" + entry.path[len(directory.path) :] + "/" * (entry.kind is DIRECTORY)
            )
            is_exposed = (
                entry.protection_reason == "ignored" and is_ignored and not is_ignored(moved_path)
            )
            if is_trashing or is_exposed or entry.protection_reason in ("partial", "open"):
                self.keep_reasons[directory] = KeepReason(
                    build_message(
                        "plan.holds_held", why=build_message(f"holds.{entry.protection_reason}")
                    )
                )
                return False
        return True

    def _prepare_group_move_owner(self, entry: Entry, name: str | None) -> tuple[Entry, str | None]:
        """Return the first non-trashed member, which owns the group's move, and its new name."""
        if not entry.file_group or self.operation_spec.kind != "apply":
            return entry, name
        if entry is entry.file_group.members[0] and entry not in self.requested_changes:
            return entry, name  # fast path for the common case
        if not (owner := self.find_move_owner(entry)):
            for member in entry.group_members:
                self.requested_changes.pop(member, None)
            owner = entry.primary_entry
        return owner, name if owner is entry else _derive_group_member_name(entry, name, owner)

    def find_move_owner(self, entry: Entry) -> Entry | None:
        change = self.requested_changes.get(primary := entry.primary_entry)
        if not change or change.action is not Action.TRASH:
            return primary
        return next(
            (member for member in entry.group_members if not self.is_staged_for_trash(member)), None
        )

    def _pop_group_move(self, entry: Entry) -> tuple[Entry, Change] | None:
        for member in (
            entry.group_members if entry.file_group and self.operation_spec.kind == "apply" else ()
        ):
            if (change := self.requested_changes.get(member)) and change.action is Action.MOVE:
                return member, self.requested_changes.pop(member)
        return None

    def _reassign_group_move_to_untrashed_member(
        self, group_move: tuple[Entry, Change] | None
    ) -> None:
        """Assign `group_move`, from `_pop_group_move`, to the first member that is not trashed."""
        if not group_move:
            return
        entry, change = group_move
        is_skipped = entry in self.skipped_entries
        self.skipped_entries.discard(entry)
        if owner := self.find_move_owner(entry):
            name = (
                change.name
                if owner is entry
                else _derive_group_member_name(entry, change.name, owner)
            )
            if name or change.parent is not owner.parent:
                self.requested_changes[owner] = change._replace(name=name or owner.name)
                self.set_skipped([owner], is_skipped=is_skipped)

    def _trash_staged_directory(self, directory: Entry, reason: ChangeReason) -> None:
        del self.requested_changes[directory]
        for entry in [
            entry for entry, change in self.requested_changes.items() if change.parent is directory
        ]:
            owners = map_members_to_change_owners(
                entry, self.requested_changes, self.exempt_entries
            )
            for member in [member for member, owner in owners.items() if owner is entry]:
                if not self.is_staged_for_trash(member) and not self.stage_trash(member, reason):
                    self.requested_changes.pop(member, None)

    def _clear_keep_and_skip(self, entry: Entry) -> None:
        self.keep_reasons.pop(entry, None)
        self.skipped_entries.discard(entry)


def _derive_group_member_name(entry: Entry, name: str | None, member: Entry) -> str | None:
    """Return the name of `member` when `entry`, in the same file group, is renamed to `name`."""
    if name is None or name == entry.name or not entry.file_group:
        return None
    stem_length = entry.file_group.stem_length
    suffix = entry.name[stem_length:]
    stem = name.removesuffix(suffix) if name.endswith(suffix) else names.split_extension(name)[0]
    return stem + member.name[stem_length:]
