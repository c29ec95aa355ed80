"""Redacts absolute paths, ignored names and content-derived names from text sent to a model."""

import os
import re
from collections.abc import Iterator

from tui.filesystem.entry import Entry
from tui.llm.secrets import is_secret_file
from tui.messages.text import escape_control_characters
from tui.plan.change import Action
from tui.plan.plan import Plan
from tui.tools.context import ToolContext
from tui.tools.privacy.ignored_paths import find_ignored_names, get_ignored_paths

_OUTSIDE_PLACEHOLDER = "(outside)"
_PRIVATE_PLACEHOLDER = "(private)"
_ABSOLUTE_PATH_PATTERN = r"""(?<![^\s"'(:：（“])(?:~|[A-Z]:|/[^\W\d][^\s/]*)[/\\][^\s"'，。）]*"""


def redact_text(text: str, context: ToolContext, model_input: str = "") -> str:
    """Return `text` with private paths and names replaced. Those in `model_input` are kept, because
    redacting them would confirm the model's guess.
    """
    for path, replacement in sorted(
        _iter_root_path_placeholders(context), key=lambda root: -len(root[0])
    ):
        if len(path) > 1 and path in text:
            pattern = rf"(?<![\w./-]){re.escape(path)}(?![\w-])"
            if not replacement:
                text = re.sub(f"{pattern}/(?=\\S)", "", text)
            text = re.sub(pattern, (replacement or ".").replace("\\", "\\\\"), text)
    text = re.sub(
        _ABSOLUTE_PATH_PATTERN,
        lambda m: m[0] if m[0].rstrip(".,") in model_input else _OUTSIDE_PLACEHOLDER,
        text,
    )
    for name in sorted(set(_iter_private_names(context, text)), key=len, reverse=True):
        if name not in model_input and not context.is_typed_by_user(name):
            pattern = rf"(?<![A-Za-z0-9_#]){re.escape(name)}(?![A-Za-z0-9_])"
            text = re.sub(pattern, _PRIVATE_PLACEHOLDER, text)
    return text


def redact_directory_name(text: str, context: ToolContext, model_input: str) -> str:
    """Replace the open directory's name in a listing's heading. For a home directory, it is the
    user's login name.
    """
    name = escape_control_characters(os.path.basename(context.staging.path))
    heading = rf"\A([^:：\n]*?)(?<![\w/.]){re.escape(name)}(?![A-Za-z0-9_/.])(?=[^\n]*[:：])"
    return text if name in model_input else re.sub(heading, r"\1.", text)


def is_private_name(context: ToolContext, name: str) -> bool:
    """Return True if the printable `name` derives from contents that the model may not see."""
    original_path = context.state.private_names.get(name)
    return original_path is not None and (
        not context.can_send_contents or is_secret_file(original_path, name)
    )


def get_model_visible_name(context: ToolContext, entry: Entry) -> str:
    """Return the printable name of `entry`, or its former name if it was named from contents."""
    name = escape_control_characters(entry.name)
    if get_ignored_paths(context).contains_entry(entry):
        return _PRIVATE_PLACEHOLDER
    if is_private_name(context, name):
        return escape_control_characters(context.state.private_names[name].rpartition("/")[2])
    return name


def record_content_derived_names(context: ToolContext, plan: Plan) -> None:
    names = context.state.private_names
    for entry, change in plan.changes.items():
        if not change.reason.is_content_derived or change.action is not Action.MOVE:
            continue
        original_path = names.get(
            escape_control_characters(entry.name), entry.path
        )  # it may be renamed a second time
        if change.name != entry.name:
            names[escape_control_characters(change.name)] = original_path
        directory = change.parent
        while (
            directory
            and (directory_change := plan.changes.get(directory))
            and directory_change.action is Action.MKDIR
        ):
            names[escape_control_characters(directory_change.name)] = original_path
            directory = directory_change.parent


def _iter_root_path_placeholders(context: ToolContext) -> Iterator[tuple[str, str]]:
    roots = [(os.path.expanduser("~"), "~")]
    roots += [(path.rstrip("/"), name) for name, path in context.config.places.items()]
    if context.has_directory:
        rule_directories = (rule.to.fixed_directory for rule in context.staging.rules if rule.to)
        roots += [
            (path, _OUTSIDE_PLACEHOLDER) for path in rule_directories if path.startswith(("/", "~"))
        ]
        roots.insert(0, (context.staging.path, ""))
    for path, replacement in roots:
        expanded_path = os.path.expanduser(path)
        yield from (
            (escape_control_characters(p), replacement)
            for p in (path, expanded_path, os.path.realpath(expanded_path))
        )


def _iter_private_names(context: ToolContext, text: str) -> Iterator[str]:
    yield from (n for n in context.state.private_names if n in text and is_private_name(context, n))
    if context.has_directory:
        yield from find_ignored_names(context, text)
