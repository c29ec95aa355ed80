"""The record types of a plan."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import Any, Literal, NamedTuple, Protocol

from tui.filesystem.entry import Entry
from tui.messages import NO_MESSAGE, Message


class Action(StrEnum):
    """The values are stored in the journal, and printed by `--json`."""

    MOVE = "move"
    TRASH = "trash"
    MKDIR = "mkdir"
    RMDIR = "rmdir"
    PARK = "park"  # a move to a temporary name; only in a schedule, never in a plan


class RuleSource(Protocol):
    """The attributes of a `Rule` that a plan retains."""

    name: str  # empty for a request
    table: dict[str, Any]


class ChangeReason(NamedTuple):
    """The reason that a change was staged. All changes of one request share an instance."""

    message: Message
    is_overridable: bool = False  # staged by a catch-all sort, so a later sort may replace it
    is_content_derived: bool = (
        False  # the new name or directory was derived from the file's content
    )
    # For a duplicate: the retained copy, which must still exist and be identical.
    duplicate_of: Entry | None = None
    # The rule that staged the change, so that it can be saved.
    rule: RuleSource | None = None

    @property
    def text(self) -> str:
        return str(self.message)


# The reason for a directory that is created only if an entry moves into it.
IMPLICIT_DIRECTORY_REASON = ChangeReason(NO_MESSAGE, is_overridable=True)


class Change(NamedTuple):
    action: Action
    parent: Entry | None  # None for trash and rmdir
    name: str
    reason: ChangeReason


class KeepReason(NamedTuple):
    """The reason that an entry matched by a request is left unchanged."""

    message: Message
    is_user_requested: bool = False  # the user excluded the entry, so later sorts also skip it
    suggested_directories: tuple[str, ...] = ()  # destinations that Review suggests
    is_unknown: bool = False  # a condition could not be evaluated for the entry

    @property
    def text(self) -> str:
        return str(self.message)


class Exemption(NamedTuple):
    """An exclusion that the user requested. It protects `entries` from being trashed."""

    entries: frozenset[Entry]
    request: str  # the user message that created it
    # Describes the selection; if empty, any later message overrides the exemption.
    description: Message = NO_MESSAGE
    # The selector, which is evaluated again for the files that later tool calls select.
    selector_table: dict[str, Any] | None = None


def collect_exempt_entries(exemptions: Iterable[Exemption]) -> set[Entry]:
    """Return the exempt entries and the directories that contain them."""
    entries = {entry for exemption in exemptions for entry in exemption.entries}
    parents = {entry.parent for entry in entries if entry.parent}
    return entries.union(parents, *(parent.get_ancestors() for parent in parents))


class OperationSpec(NamedTuple):
    """The kind of history operation that applying a plan records."""

    kind: Literal["apply", "restore", "undo", "redo", "finish", "rollback"] = "apply"
    target_number: int = 0  # the operation to reverse or recover
    includes_all_files: bool = True  # False if only some of its files are included


class Counts(NamedTuple):
    moved: int = 0
    trashed: int = 0
    made: int = 0
    removed: int = 0

    @classmethod
    def from_actions(cls, actions: Iterable[Action]) -> Counts:
        counter = Counter(actions)
        return cls(
            counter[Action.MOVE],
            counter[Action.TRASH],
            counter[Action.MKDIR],
            counter[Action.RMDIR],
        )
