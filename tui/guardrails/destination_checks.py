"""Validates the destination directories in a model's tool call."""

import re

from tui.filesystem.names import normalize_for_search
from tui.guardrails.typed_paths import find_outside_path_in_request
from tui.messages import TidyError
from tui.tools.assignment import parse_source_and_destination
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, Tool
from tui.tools.selection import resolve_entry

_MAX_DIRECTORY_NAME_CHARS = 60


def normalize_destination_arguments(
    tool: Tool, context: ToolContext, arguments: Arguments
) -> Arguments:
    """Return `arguments` with each destination that the model invented matched to an existing
    directory. Raise if the request names an outside directory, as the call would affect the wrong
    one.
    """
    if tool.adds_changes and (path := find_outside_path_in_request(context)):
        raise TidyError("plan.outside", path=path)
    keys = arguments.keys() & {"to", "into", "destination"}
    arguments = arguments | {
        key: _resolve_to_existing_directory(context, key, arguments[key]) for key in keys
    }
    if "moves" in arguments:
        moves = map(parse_source_and_destination, arguments["moves"])
        arguments["moves"] = [
            f"{source} -> {_resolve_to_existing_directory(context, 'moves', destination)}"
            for source, destination in moves
        ]
    if "flatten" in arguments and "destination" not in arguments:
        # Without a destination the source directory is removed, which a model does not expect.
        arguments["destination"] = (
            context.staging.plan.get_planned_path(resolve_entry(context, arguments["source"]))
            or "."
        )
    return arguments


def _resolve_to_existing_directory(context: ToolContext, key: str, path: str) -> str:
    plan, root = context.staging.plan, context.staging.snapshot.root
    first_component, slash, remainder = path.partition("/")
    word_pattern = rf"(?<![a-z]){re.escape(normalize_for_search(first_component))}(?![a-z])"
    if (
        not first_component
        or re.search(word_pattern, normalize_for_search(context.request))
        or plan.find_planned_child(root, first_component)
    ):
        return path
    is_file = not slash and re.search(r"\.\w{1,5}$", first_component)
    if not is_file and (
        len(first_component) > _MAX_DIRECTORY_NAME_CHARS
        or re.search(r"\n|</?think>", first_component)
    ):
        raise TidyError("model.junk_name", key=key)
    for spelling in (
        f"{first_component}s",
        f"{first_component}es",
        first_component.removesuffix("s"),
    ):
        directory = plan.find_planned_child(root, spelling, directories_only=True)
        if directory and plan.snapshot.is_traversable(directory):
            return plan.get_planned_name(directory) + slash + remainder
    return path
