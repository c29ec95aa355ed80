"""Dispatches a call to the tool that it names. Each module listed here exports `TOOLS`."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from tui.conversation import ToolCall, ToolResult
from tui.diagnostics import log_event, log_exception
from tui.job import JobCancelledError
from tui.messages import TidyError, t
from tui.messages.text import pick_nearest_candidate
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, Tool, parse_arguments
from tui.tools.results import build_error_result

_TOOL_MODULES = (
    "queries",
    "inspection",
    "single_file",
    "assignment",
    "bulk",
    "history",
    "search",
    "rename",
    "cleanup",
    "rules",
    "semantic.tools",
    "productivity",
)

type Guard = Callable[[Tool, ToolContext, Arguments], ToolResult]


@cache
def load_tools() -> dict[str, Tool]:
    modules = (import_module(f"{__package__}.{name}") for name in _TOOL_MODULES)
    return {tool.name: tool for module in modules for tool in module.TOOLS}


def run_tool_call(call: ToolCall, context: ToolContext, guard: Guard | None = None) -> ToolResult:
    """Run `call`, through `guard` if there is one. A model's call is rejected without a guard.

    Never raises: an error is returned as a result that says how to correct the call.
    """
    try:
        if context.is_model_call and guard is None:
            raise ValueError("`guard` is required for a model's call")
        tool = load_tools().get(call.name)
        if not tool:
            raise TidyError(
                "agent.no_tool",
                name=call.name,
                nearest=pick_nearest_candidate(call.name, load_tools()),
            )
        arguments = parse_arguments(tool, call.arguments)
        log_event(__name__, "tool %s with arguments %s", tool.name, list(arguments))
        return guard(tool, context, arguments) if guard else tool.run_atomically(context, arguments)
    except TidyError as error:
        log_event(__name__, "call refused with %s", error.key)
        return build_error_result(error)
    except JobCancelledError:
        return ToolResult(t("agent.call_stopped"), is_success=False)
    except Exception as error:
        log_exception(__name__, error)
        # The exception's message may quote a path or file contents, so only the user sees it.
        text = t("model.tool_broke", tool=call.name, why=f"{type(error).__name__}: {error}")
        if context.is_model_call:
            context.user_notices.append(text)
        return ToolResult(text, text, "Error: the tool broke. The user was told.", is_success=False)
