"""Which paths `ignore` hides from a model, including files that have since left an ignored path."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import itemgetter
from weakref import WeakKeyDictionary

from tui.filesystem.entry import DIRECTORY, Entry
from tui.history.journal import Journal
from tui.messages.text import escape_control_characters
from tui.plan.plan import Plan
from tui.staging import StagingArea
from tui.tools.context import ToolContext

type MoveIndex = dict[
    str, list[tuple[int, str]]
]  # target -> (step index, source), in journal order

_move_indexes: WeakKeyDictionary[Journal, tuple[int, MoveIndex]] = WeakKeyDictionary()
_ignored_paths_by_context: WeakKeyDictionary[ToolContext, IgnoredPaths] = WeakKeyDictionary()
_has_ignored_paths_by_plan: WeakKeyDictionary[Plan, bool] = WeakKeyDictionary()


class IgnoredPaths:
    """Matches current and former paths against `ignore`. Reads the journal only if it is set."""

    def __init__(self, staging: StagingArea) -> None:
        self._match = staging.snapshot.is_ignored
        self._moves = _load_move_index(staging.journal) if self._match else {}

    def contains_path(self, path: str, *, is_directory: bool = True) -> bool:
        """Return True if `path`, or a former path of the item there, matches `ignore`. The default
        `is_directory` suits an item of unknown type, as it matches both kinds of pattern.
        """
        if not (self._match and path):
            return False
        return any(
            self._match(p + "/" * is_directory) for p in self._list_current_and_former_paths(path)
        )

    def contains_entry(self, entry: Entry) -> bool:
        return self.contains_path(entry.path, is_directory=entry.kind is DIRECTORY)

    def contains_planned_path(self, plan: Plan, entry: Entry) -> bool:
        """Return True if the path of `entry` after `plan` matches `ignore`."""
        path = plan.get_planned_path(entry)
        return bool(self._match and path and self._match(path + "/" * (entry.kind is DIRECTORY)))

    def _list_current_and_former_paths(self, path: str) -> list[str]:
        """Return `path` and its former paths, newest first. A round trip, such as a move and its
        undo, is omitted.
        """
        paths, step_limit = [path], float("inf")
        while move := max(self._find_last_moves(paths[-1], step_limit), default=None):
            step_limit, source = move
            if source in paths:
                del paths[paths.index(source) :]
            paths.append(source)
        return paths

    def _find_last_moves(self, path: str, step_limit: float) -> Iterator[tuple[int, str]]:
        """For `path` and each ancestor, yield the index of its last move before `step_limit`, and
        the value of `path` before that move.
        """
        prefix = path
        while prefix:
            moves = self._moves.get(prefix, [])
            if count := bisect_left(moves, step_limit, key=itemgetter(0)):
                step_index, source = moves[count - 1]
                yield step_index, source + path[len(prefix) :]
            prefix = prefix.rpartition("/")[0]


def get_ignored_paths(context: ToolContext) -> IgnoredPaths:
    """Return the instance cached for `context`. No plan is applied during a turn."""
    if context not in _ignored_paths_by_context:
        _ignored_paths_by_context[context] = IgnoredPaths(context.staging)
    return _ignored_paths_by_context[context]


def _load_move_index(journal: Journal) -> MoveIndex:
    run_count = len(journal.read_operation_numbers_by_run_token())
    if (cached := _move_indexes.get(journal)) and cached[0] == run_count:
        return cached[1]
    runs = (run for runs in journal.read_runs(1).values() for run in runs)
    # Any step of an interrupted run may have happened.
    steps = (
        step
        for run in runs
        for step in (run.steps if run.incomplete_indices is None else run.get_completed_steps())
    )
    moves: MoveIndex = {}
    for step_index, step in enumerate(steps):
        if step.source and step.target:
            moves.setdefault(step.target, []).append((step_index, step.source))
    _move_indexes[journal] = run_count, moves
    return moves


def is_reversal_with_ignored_paths(context: ToolContext, plan: Plan) -> bool:
    """Return True if `plan` is an undo, redo, restore or recovery that involves an ignored path.
    Such a plan comes from the journal, so entry protection does not filter it.
    """
    if plan.operation_spec.kind == "apply" or not context.staging.snapshot.is_ignored:
        return False
    if plan not in _has_ignored_paths_by_plan:
        ignored = get_ignored_paths(context)
        _has_ignored_paths_by_plan[plan] = any(
            map(ignored.contains_path, plan.missing_paths)
        ) or any(
            ignored.contains_entry(entry) or ignored.contains_planned_path(plan, entry)
            for entry in {*plan.requested_changes, *plan.changes, *plan.keep_reasons}
        )
    return _has_ignored_paths_by_plan[plan]


def find_ignored_names(context: ToolContext, text: str) -> set[str]:
    """Return the printable names in `text` that are ignored now, were before a move, or will be
    after the plan. In the last two cases, a name that a visible entry also has is not private.
    """
    if not context.staging.snapshot.is_ignored:
        return set()
    ignored, plan = get_ignored_paths(context), context.staging.plan
    ignored_names, moved_names, visible_names = set[str](), set[str](), set[str]()
    # Only an entry that has been listed can occur in `text`.
    pending = list(context.staging.snapshot.root.children or ())
    while pending:
        entry = pending.pop()
        pending += entry.children or ()
        if (name := escape_control_characters(entry.name)) not in text:
            continue
        if entry.protection_reason == "ignored":
            ignored_names.add(name)
        else:
            (moved_names if ignored.contains_entry(entry) else visible_names).add(name)
    for entry, change in plan.changes.items():
        if (
            name := escape_control_characters(change.name)
        ) in text and ignored.contains_planned_path(plan, entry):
            moved_names.add(name)
    return ignored_names | (moved_names - visible_names)
