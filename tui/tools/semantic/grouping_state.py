"""The last grouping, stored so that a new limit or a merge reads no file again."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

from tui.analysis.classification.assignment_result import Assignment
from tui.filesystem.entry import Entry
from tui.messages import build_message
from tui.plan.change import Change
from tui.plan.plan import Plan
from tui.tools.context import ConversationState, ToolContext

type Assignments = dict[Entry, Assignment]


class GroupingState:
    """The last grouping in a conversation."""

    def __init__(self) -> None:
        self.endpoint = ""  # the endpoint that produced it, if any; never sent to another
        self.parent_prefix = (
            ""  # the parent of the groups, with a trailing slash; empty for the root
        )
        self.assignments: Assignments = {}
        self.directories: list[str] = []  # the directories that the files were classified against
        self.staged_changes: dict[
            Entry, Change
        ] = {}  # as staged; a different change is the user's edit

    def is_derived_only_from_file_names(self, endpoint: str) -> bool:
        """Return True if `endpoint` produced every assignment, from file names only."""
        return all(
            self.endpoint == endpoint and not p.is_content_derived
            for p in self.assignments.values()
        )

    def set_parent(self, path: str) -> None:
        directory = path.strip().rstrip("/")
        self.parent_prefix = "" if directory in ("", ".") else f"{directory}/"

    def update_directories_from_plan(self, plan: Plan) -> None:
        """Update the groups that have since been merged or renamed in `plan`."""
        staged_paths: dict[str, set[str]] = defaultdict(set)
        for entry, assignment in self.assignments.items():
            parent = plan.get_planned_parent(entry)
            if assignment.directory and entry in self.staged_changes:
                staged_paths[assignment.directory].add(
                    plan.get_planned_path(parent) if parent and entry in plan.changes else ""
                )
        renamed_paths = {
            directory: staged_path.removeprefix(self.parent_prefix)
            for directory, (staged_path, *others) in staged_paths.items()
            if staged_path and staged_path.startswith(self.parent_prefix) and not others
        }
        for entry, assignment in self.assignments.items():
            if assignment.directory in renamed_paths and entry in self.staged_changes:
                self.assignments[entry] = assignment._replace(
                    directory=renamed_paths[assignment.directory]
                )
                self.staged_changes[entry] = plan.requested_changes[entry]
        self.directories = list(
            dict.fromkeys(renamed_paths.get(directory, directory) for directory in self.directories)
        )


_groupings: WeakKeyDictionary[ConversationState, GroupingState] = WeakKeyDictionary()


def get_last_grouping(context: ToolContext) -> GroupingState:
    return _groupings.setdefault(context.state, GroupingState())


def clear_last_grouping(context: ToolContext) -> None:
    _groupings.pop(context.state, None)


def has_assignments_for(grouping: GroupingState, entries: Sequence[Entry]) -> bool:
    return all(entry in grouping.assignments for entry in entries)


def count_by_directory(assignments: Assignments) -> Counter[str]:
    return Counter(
        assignment.directory for assignment in assignments.values() if assignment.directory
    )


def remap_directories(assignments: Assignments, mapping: Mapping[str, str]) -> Assignments:
    """Apply `mapping` to the directories. A file whose directory is not mapped is not moved."""
    dropped = Assignment(None, build_message("meaning.over_the_limit"))

    def remap_assignment(assignment: Assignment) -> Assignment:
        if assignment.directory and assignment.directory in mapping:
            return assignment._replace(directory=mapping[assignment.directory])
        return dropped if assignment.directory else assignment

    return {entry: remap_assignment(assignment) for entry, assignment in assignments.items()}
