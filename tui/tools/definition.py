"""The declaration of a tool, and the parsing of its arguments."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from tui.conversation import ToolResult
from tui.messages import TidyError
from tui.messages.text import pick_nearest_candidate
from tui.rules.units import parse_integer
from tui.tools.context import ToolContext

type Arguments = dict[str, Any]

_PARAM_SYNONYMS = (("path", "source", "filename", "file"), ("to", "destination", "into"))


class Effect(Enum):
    READ = auto()  # changes nothing
    STAGE = auto()  # edits the pending plan
    APP_DATA = auto()  # writes the app's own data at once


class ContentAccess(Enum):
    """How a tool's result depends on file contents. Without consent, a result that depends on
    them is withheld from the model."""

    NONE = auto()  # never; a detected read is withheld and logged as an error
    CONDITIONAL = auto()  # only if the call reads a file, as a filter, template or rule may
    ALWAYS = auto()  # on every call, by any means


class Param(NamedTuple):
    kind: Literal["text", "texts", "number", "switch", "tables"] = "text"
    choices: tuple[str, ...] = ()
    is_required: bool = False
    is_array: bool = False  # advertised as an array; other "texts" are advertised as one string


class MinimalSchema(NamedTuple):
    """Overrides for `tools = "few"`, whose models need longer descriptions and fewer parameters."""

    description: str | None = None
    advertised_params: tuple[str, ...] | None = None


class Tool(NamedTuple):
    """The single declaration from which a tool's schema and guardrails are derived."""

    name: str
    description: str  # sent with every request; empty if `name` is self-explanatory
    params: Mapping[str, Param]
    run: Callable[[ToolContext, Arguments], ToolResult]
    effect: Effect
    content_access: ContentAccess
    requires_directory: bool = True

    advertised_params: tuple[str, ...] | None = None  # the `params` shown to a model; None for all
    schema_rank: int = 0  # ascending order in a request; small models favour the last tools
    has_own_schema: bool = False  # otherwise it is one line in the description of `other_tool`
    minimal_schema: MinimalSchema | None = None  # None omits the tool under `tools = "few"`

    staging_param: str | None = None  # a STAGE tool only reads if this argument is absent
    edits_reversal: bool = False  # a STAGE tool works on a staged undo instead of discarding it
    is_shown_to_user: bool = False  # the user sees the exact result as well as the model's reply
    has_directory_heading: bool = False  # the result's heading may name the open directory

    @property
    def adds_changes(self) -> bool:
        """Whether the tool adds to an ordinary plan, and so replaces a staged undo."""
        return self.effect is Effect.STAGE and not self.edits_reversal

    def is_read_only(self, arguments: Arguments) -> bool:
        if self.staging_param:
            return self.staging_param not in arguments
        return self.effect is Effect.READ

    def run_atomically(self, context: ToolContext, arguments: Arguments) -> ToolResult:
        """Call `run`, and restore the plan if it raises. A staged undo is discarded only if the
        call stages a change."""
        if not context.has_directory:
            return self.run(context, arguments)
        staging, previous_plan = context.staging, context.staging.plan
        if replaces_reversal := self.adds_changes and previous_plan.operation_spec.kind != "apply":
            staging.discard_plan()
        try:
            result = self.run(context, arguments)
        except Exception:
            if staging.plan is not previous_plan:
                staging.set_plan_without_stale_changes(previous_plan)
            raise
        if replaces_reversal and not staging.plan:
            staging.set_plan_without_stale_changes(previous_plan)
        return result


def parse_arguments(tool: Tool, raw_arguments: Mapping[str, Any] | str) -> Arguments:
    """Validate and convert a call's arguments.

    Value formats are lenient, because small models vary them. Names are strict, because ignoring a
    misspelt filter would widen the selection.
    """
    if isinstance(raw_arguments, str):
        raise TidyError("agent.not_json", tool=tool.name)
    arguments = {}
    for key, value in raw_arguments.items():
        if _is_unset(value):
            continue
        if key not in tool.params:
            unset_params = [name for name in tool.params if _is_unset(raw_arguments.get(name))]
            key = _resolve_param_name_synonym(
                key, [n for n in unset_params if tool.params[n].is_required and n not in arguments]
            )
        if key not in tool.params:
            closest_match = pick_nearest_candidate(key, unset_params or tool.params or [""])
            raise TidyError("agent.no_argument", tool=tool.name, key=key, nearest=closest_match)
        if (parsed_value := _parse_value(key, tool.params[key], value)) is not False:
            arguments[key] = parsed_value
    for key, param in tool.params.items():
        if param.is_required and key not in arguments:
            raise TidyError("agent.needs_argument", tool=tool.name, key=key)
    return arguments


def _is_unset(value: Any) -> bool:
    return value is False or value in (None, "", [], {}, [""])


def _resolve_param_name_synonym(key: str, missing_params: list[str]) -> str:
    """Return the missing required parameter that is a synonym of `key`, or else `key`. Models
    confuse the parameter names of different tools.
    """
    group = next((group for group in _PARAM_SYNONYMS if key in group), ())
    return next((name for name in missing_params if name in group), key)


def _parse_value(key: str, param: Param, value: Any) -> Any:
    if param.kind == "tables":
        return value
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, dict | list) for item in items):
        raise TidyError("agent.not_flat", key=key)
    if param.kind == "texts":
        return [str(item) for item in items if item not in (None, "")] or False
    if len(items) > 1:
        raise TidyError("agent.not_flat", key=key)
    text = str(items[0])
    normalized = text.strip().lower()
    if param.kind == "switch":
        if normalized not in ("true", "yes", "1", "false", "no", "0"):
            raise TidyError("agent.not_a_choice", key=key, choices="true, false")
        return normalized in ("true", "yes", "1")
    if param.kind == "number":
        if (number := parse_integer(normalized.lstrip("#"))) is None:
            raise TidyError("agent.not_a_number", key=key)
        return number
    if param.choices and normalized not in param.choices:
        raise TidyError("agent.not_a_choice", key=key, choices=", ".join(param.choices))
    return normalized if param.choices else text
