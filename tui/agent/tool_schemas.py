"""Builds the JSON schemas that advertise the tools to a model.

A schema costs several times as many tokens as a one-line signature, so the less common tools are
signatures in the description of `other_tool`. A tool accepts parameters that it does not advertise.
"""

import json
from collections.abc import Mapping
from functools import cache

from tui.conversation import ToolCall
from tui.llm.encoding import Json
from tui.llm.stream import parse_arguments
from tui.tools.definition import Param, Tool
from tui.tools.registry import load_tools

_PROXY_TOOL_NAME = "other_tool"
_JSON_TYPES = {"number": "integer", "switch": "boolean"}


@cache
def build_tool_schemas(has_directory: bool, tool_set: str = "all") -> list[Json]:
    tools = sorted(load_tools().values(), key=lambda tool: tool.schema_rank)
    if not has_directory:
        return [_build_tool_schema(tool) for tool in tools if not tool.requires_directory]
    if tool_set == "few":
        return [_build_tool_schema(tool) for tool in map(_copy_with_minimal_schema, tools) if tool]
    signatures = "; ".join(_format_signature(tool) for tool in tools if not tool.has_own_schema)
    # The arguments are a string, because some providers reject an object with no properties.
    params = {"name": Param(is_required=True), "json_arguments": Param()}
    return [
        _build_function_schema(_PROXY_TOOL_NAME, f"Runs one of: {signatures}", params),
        *(_build_tool_schema(tool) for tool in tools if tool.has_own_schema),
    ]


def unwrap_proxy_call(call: ToolCall) -> ToolCall:
    """Return the call that an `other_tool` call wraps, or else `call`. The original form is kept in
    `extra`, to be replayed to the model.
    """
    if (
        call.name != _PROXY_TOOL_NAME
        or isinstance(call.arguments, str)
        or "name" not in call.arguments
    ):
        return call
    outer_arguments = dict(call.arguments)
    original_function = {
        "name": _PROXY_TOOL_NAME,
        "arguments": json.dumps(outer_arguments, ensure_ascii=False),
    }
    name, json_arguments = (
        str(outer_arguments.pop("name")),
        outer_arguments.pop("json_arguments", None),
    )
    inner_arguments = parse_arguments(
        json_arguments if isinstance(json_arguments, str) else json.dumps(json_arguments)
    )
    arguments = (
        inner_arguments
        if isinstance(inner_arguments, str)
        else {**outer_arguments, **inner_arguments}
    )
    return ToolCall(
        call.id, name, arguments, {**call.provider_fields, "function": original_function}
    )


def _copy_with_minimal_schema(tool: Tool) -> Tool | None:
    """Return `tool` with its `minimal_schema` applied, or None if it has none."""
    if (minimal := tool.minimal_schema) is None:
        return None
    return tool._replace(
        description=minimal.description or tool.description,
        advertised_params=minimal.advertised_params or tool.advertised_params,
    )


def _select_advertised_params(tool: Tool) -> dict[str, Param]:
    keys = tool.params if tool.advertised_params is None else tool.advertised_params
    return {key: tool.params[key] for key in keys}


def _format_signature(tool: Tool) -> str:
    def format_param(key: str, param: Param) -> str:
        if param.choices:
            return f"{key}={'|'.join(param.choices)}"
        return key + ("[]" if param.is_array else "=true" if param.kind == "switch" else "")

    params = " ".join(format_param(*item) for item in _select_advertised_params(tool).items())
    return f"{tool.name}({params}) {tool.description}".strip()


def _build_tool_schema(tool: Tool) -> Json:
    return _build_function_schema(tool.name, tool.description, _select_advertised_params(tool))


def _build_function_schema(name: str, description: str, params: Mapping[str, Param]) -> Json:
    properties = {key: _build_param_schema(param) for key, param in params.items()}
    parameters: Json = {"type": "object", "properties": properties}
    if required := [key for key, param in params.items() if param.is_required]:
        parameters["required"] = required
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": {k: v for k, v in function.items() if v}}


def _build_param_schema(param: Param) -> Json:
    if param.is_array:
        return {"type": "array", "items": {"type": "string"}}
    choices = {"enum": list(param.choices)} if param.choices else {}
    return {"type": _JSON_TYPES.get(param.kind, "string"), **choices}
