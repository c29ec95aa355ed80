"""The task panel."""

from tui.messages import t
from tui.productivity.tasks import Task, TaskStore
from tui.ui.rendering.text import Line, add_hanging_indent, measure_width, wrap_text
from tui.ui.widgets.line_view import LineView, RenderedLine

_MAX_TASK_COUNT = 100  # more than any panel can show


class TaskPanel(LineView):
    def __init__(self) -> None:
        super().__init__("tasks")
        self.tasks: list[Task] = []
        self._line_count = 0  # the stylesheet limits the height

    def load_tasks(self) -> None:
        """Load the tasks, with overdue tasks first and completed tasks last."""
        self.tasks = sorted(
            TaskStore().list_all(), key=lambda task: (task.done, not task.is_overdue)
        )

    def draw_lines(self, width: int, height: int) -> list[RenderedLine]:
        self.set_title(t("pages.tasks", n=sum(not task.done for task in self.tasks)))
        lines: list[Line] = [] if self.tasks else wrap_text(t("pages.no_tasks"), width, "dim")
        for task in self.tasks[:_MAX_TASK_COUNT]:
            lines += _format_task(task, width)
        if len(lines) != self._line_count:
            self._line_count = len(lines)
            self.styles.height = len(lines) + 2
        if len(lines) > height > 0:
            lines[height - 1 :] = [[(t("pages.more_tasks"), "dim")]]
        return [RenderedLine(line) for line in lines]


def _format_task(task: Task, width: int) -> list[Line]:
    """Format `task` with its non-default attributes only; `list my tasks` shows the rest."""
    attributes = [
        t("desk.state_overdue") if task.is_overdue else "",
        t("desk.due_on", typed=task.due, day=f"{task.due_at:%m-%d}") if task.due_at else task.due,
        t(f"desk.priority_{task.priority}") if task.priority != "normal" else "",
    ]
    style = "dim" if task.done else "bad" if task.is_overdue else ""
    prefix = (f"{'[x]' if task.done else '[ ]'} {task.number}. ", "dim")
    text = " · ".join(filter(None, [task.title, *attributes]))
    return add_hanging_indent(prefix, wrap_text(text, width - measure_width([prefix]), style))
