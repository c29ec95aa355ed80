"""Tools for tasks, notes, arithmetic and weather. App data is written without approval."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from tui.conversation import ToolResult
from tui.filesystem.names import normalize_for_search
from tui.messages import TidyError, t
from tui.productivity.notes import NoteStore, format_note
from tui.productivity.tasks import PRIORITIES, TaskStore, format_task
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, ContentAccess, Effect, MinimalSchema, Param, Tool

_DAYS = ("today", "tomorrow", "day_after")
_MAX_MODEL_LINE_COUNT = 20


def _require_argument(arguments: Arguments, tool: str, key: str) -> str:
    if key not in arguments:
        raise TidyError("agent.needs_argument", tool=tool, key=key)
    return str(arguments[key])


def _build_listing_result(heading: str, lines: Sequence[str]) -> ToolResult:
    model_lines = [line[:200] for line in lines[-_MAX_MODEL_LINE_COUNT:]]
    overflow_note = [f"{len(lines) - len(model_lines)} older ones left out."] * (
        len(lines) > len(model_lines)
    )
    return ToolResult(
        heading, "\n".join([heading, *lines]), "\n".join([heading, *model_lines, *overflow_note])
    )


def _require_typed_by_user(context: ToolContext, text: str, *, is_path: bool = False) -> str:
    """Return `text`, or raise if it comes from a model and the user did not type it. A file name or
    file contents may have injected it.
    """
    boundary_class = r"[a-z0-9_./~-]" if is_path else "[a-z0-9]"
    end_boundary_class = boundary_class.replace(".", "")
    escaped_text = re.escape(normalize_for_search(text).rstrip("/"))
    pattern = rf"(?<!{boundary_class}){escaped_text}/?(?!\.?{end_boundary_class})"
    sources = (*context.state.user_messages, context.config.api.instructions)
    if context.is_model_call and not any(
        re.search(pattern, normalize_for_search(source)) for source in sources
    ):
        raise TidyError("desk.not_own_words", text=text)
    return text


def _resolve_task_number(arguments: Arguments) -> int:
    """Return the `number` argument, or the number of the only task that matches `title`."""
    if "number" in arguments or "title" not in arguments:
        return int(_require_argument(arguments, "tasks", "number"))
    query = normalize_for_search(arguments["title"])
    matches = [task for task in TaskStore().list_all() if query in normalize_for_search(task.title)]
    if len(matches) > 1:
        matches = [task for task in matches if task.done == (arguments["action"] == "reopen")]
    if len(matches) != 1:
        raise TidyError("desk.which_task", title=arguments["title"])
    return matches[0].number


def _export_tasks(context: ToolContext, arguments: Arguments) -> ToolResult:
    from tui.productivity.export import export_tasks

    path = None
    if typed_path := arguments.get("path"):
        path = Path(
            os.path.expanduser(_require_typed_by_user(context, typed_path, is_path=True))
        ).absolute()
    all_tasks = TaskStore().list_all()
    text = t("desk.exported", n=len(all_tasks), path=str(export_tasks(all_tasks, path)))
    return ToolResult(text, text, f"Exported {len(all_tasks)}. The user was shown the path.")


def manage_tasks(context: ToolContext, arguments: Arguments) -> ToolResult:
    action, store = arguments["action"], TaskStore()
    fields = {key: arguments[key] for key in ("title", "due", "priority") if key in arguments}
    if action == "export":
        return _export_tasks(context, arguments)
    if action == "list":
        matches = store.list_all()
        heading = t("desk.tasks", n=len(matches)) if matches else t("desk.no_tasks")
        return _build_listing_result(heading, list(map(format_task, matches)))
    if action == "add":
        _require_argument(arguments, "tasks", "title")
        task = store.add(**fields)
    elif action == "edit":
        if not fields:
            raise TidyError("desk.nothing_to_edit")
        task = store.edit(int(_require_argument(arguments, "tasks", "number")), **fields)
    elif action == "restore":
        task = store.restore(arguments.get("number"))
    elif action == "remove":
        task = store.remove(_resolve_task_number(arguments))
    else:
        task = store.set_done(_resolve_task_number(arguments), done=action == "finish")
    text = t(f"desk.task_{action}", task=format_task(task), n=str(task.number))
    return ToolResult(text, text)


def manage_notes(context: ToolContext, arguments: Arguments) -> ToolResult:
    action, store = arguments["action"], NoteStore()
    if action in ("list", "search"):
        matches = store.search(arguments.get("text", ""))
        empty_text = t("desk.no_notes_found" if "text" in arguments else "desk.no_notes")
        return _build_listing_result(
            t("desk.notes", n=len(matches)) if matches else empty_text, [*map(format_note, matches)]
        )
    if action == "save":
        note = store.save(_require_argument(arguments, "notes", "text"))
    elif action == "remove":
        note = store.remove(int(_require_argument(arguments, "notes", "number")))
    else:
        note = store.restore(arguments.get("number"))
    text = t(f"desk.note_{action}", n=str(note.number), text=" ".join(note.text.split()))
    return ToolResult(text[:200], text)


def calculate_expression(context: ToolContext, arguments: Arguments) -> ToolResult:
    from tui.productivity import calculator

    expression = " ".join(arguments["expression"].split()).rstrip("=? ")
    text = f"{expression} {calculator.format_result(calculator.evaluate_expression(expression))}"
    return ToolResult(text, text)


def fetch_weather_report(context: ToolContext, arguments: Arguments) -> ToolResult:
    from tui.llm.request_log import REQUEST_LOG
    from tui.productivity.weather import build_weather_report

    city = _require_typed_by_user(context, arguments["city"].strip())
    text = build_weather_report(
        city, _DAYS.index(arguments.get("day", "today")), context.config, REQUEST_LOG.record_request
    )
    return ToolResult(text.partition("\n")[0], text, text)


_TASK_ACTIONS = ("add", "list", "finish", "reopen", "edit", "remove", "restore", "export")
TOOLS = [
    Tool(
        name="tasks",
        description="",
        params={
            "action": Param(choices=_TASK_ACTIONS, is_required=True),
            "title": Param(),
            "due": Param(),
            "priority": Param(choices=PRIORITIES),
            "number": Param("number"),
            "path": Param(),
        },
        run=manage_tasks,
        effect=Effect.APP_DATA,
        content_access=ContentAccess.CONDITIONAL,  # an export reads the file that it replaces
        requires_directory=False,
        schema_rank=150,
    ),
    Tool(
        name="notes",
        description="",
        params={
            "action": Param(
                choices=("save", "list", "search", "remove", "restore"), is_required=True
            ),
            "text": Param(),
            "number": Param("number"),
        },
        run=manage_notes,
        effect=Effect.APP_DATA,
        content_access=ContentAccess.NONE,
        requires_directory=False,
        schema_rank=160,
    ),
    Tool(
        name="calculate",
        description="",
        params={"expression": Param(is_required=True)},
        run=calculate_expression,
        effect=Effect.READ,
        content_access=ContentAccess.NONE,
        requires_directory=False,
        schema_rank=170,
        minimal_schema=MinimalSchema("Work out a sum"),
    ),
    Tool(
        name="weather",
        description="",
        params={"city": Param(is_required=True), "day": Param(choices=_DAYS)},
        run=fetch_weather_report,
        effect=Effect.READ,
        content_access=ContentAccess.NONE,
        requires_directory=False,
        schema_rank=180,
        is_shown_to_user=True,  # the forecast's attribution must be displayed
    ),
]
