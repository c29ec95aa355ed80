"""Task storage and formatting."""

from datetime import datetime
from typing import Any, NamedTuple

from tui.messages import t
from tui.productivity.due_dates import parse_due_time
from tui.productivity.store import SoftDeleteTable, validate_and_sanitize_text

PRIORITIES = ("high", "normal", "low")


class Task(NamedTuple):
    number: int
    title: str
    due: str  # the user's original text
    due_at: datetime | None  # `due` resolved at entry time, in local time
    priority: str
    done: bool

    @property
    def is_overdue(self) -> bool:
        return not self.done and self.due_at is not None and self.due_at < datetime.now()


class TaskStore:
    def __init__(self) -> None:
        self._table = SoftDeleteTable("tasks", ", ".join(Task._fields))

    def list_all(self) -> list[Task]:
        return list(map(_parse_task_row, self._table.list_rows()))

    def add(self, title: str, due: str = "", priority: str = "normal") -> Task:
        return _parse_task_row(
            self._table.insert(
                title=validate_and_sanitize_text(title),
                priority=priority,
                **_build_due_columns(due),
            )
        )

    def edit(self, number: int, title: str = "", due: str = "", priority: str = "") -> Task:
        """Update task `number`. An empty argument leaves its field unchanged."""
        values = _build_due_columns(due) if due else {}
        values |= {"title": validate_and_sanitize_text(title)} if title else {}
        values |= {"priority": priority} if priority else {}
        return _parse_task_row(self._table.update(number, **values))

    def set_done(self, number: int, *, done: bool) -> Task:
        return _parse_task_row(self._table.update(number, done=done))

    def remove(self, number: int) -> Task:
        return _parse_task_row(self._table.remove(number))

    def restore(self, number: int | None = None) -> Task:
        return _parse_task_row(self._table.restore(number))


def format_task(task: Task) -> str:
    state = "done" if task.done else "overdue" if task.is_overdue else "open"
    due_text = task.due or t("desk.no_due")
    if task.due_at:
        # 23:59 marks a date with no time.
        timestamp = f"{task.due_at:%Y-%m-%d %H:%M}".removesuffix(" 23:59")
        due_text = t("desk.due_on", typed=task.due, day=timestamp)
    return t(
        "desk.task",
        number=str(task.number),
        state=t(f"desk.state_{state}"),
        title=task.title,
        due=due_text,
        priority=t(f"desk.priority_{task.priority}"),
    )


def _build_due_columns(due_text: str) -> dict[str, str]:
    due_at = parse_due_time(due_text, datetime.now())
    return {
        "due": due_text.strip() and validate_and_sanitize_text(due_text),
        "due_at": due_at.isoformat() if due_at else "",
    }


def _parse_task_row(row: Any) -> Task:
    number, title, due, due_at, priority, done = row
    due_time = datetime.fromisoformat(due_at) if due_at else None
    return Task(number, title, due, due_time, priority, bool(done))
