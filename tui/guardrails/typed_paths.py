"""Resolves the full paths in the user's message, because a model does not know the location of the
open directory.
"""

import os
import re

from tui.tools.context import ToolContext

# A path may contain spaces, and in Chinese no space ends it, so known roots are matched first.
_PATH_START_PATTERN = r"(?<![\w./\\:])"
_PATH_TAIL_PATTERN = r"""[^\s"'，。,]*"""
_HOME_ALIASES = ("~", "$HOME", "%USERPROFILE%")
_PATH_PREFIX_PATTERN = r"(?:~|\$HOME|%[A-Z]+%|\.\.)[/\\]|/[^\W\d]|[A-Za-z]:[/\\]|\\\\\w"


def map_request_paths_to_locations(context: ToolContext) -> dict[str, str | None]:
    """Map each path in the request to a description of its location, or to None if it is outside
    the open directory and the external roots.
    """
    root_labels = {context.staging.path: "the open folder"}
    root_labels |= {
        _resolve_real_path(context, path): f"the place {name}"
        for name, path in context.config.places.items()
    }
    home = _resolve_real_path(context, "~")
    labels_by_spelling = root_labels | {
        alias + path[len(home) :]: name
        for path, name in root_labels.items()
        if path.startswith(home + os.sep)
        for alias in _HOME_ALIASES
    }
    bases = "|".join(map(re.escape, sorted(labels_by_spelling, key=len, reverse=True)))
    base_pattern = rf"({bases})(?![\w-]|\.\w)"
    pattern = rf"{_PATH_START_PATTERN}(?:{base_pattern}|{_PATH_PREFIX_PATTERN}){_PATH_TAIL_PATTERN}"
    locations = {}
    for match in re.finditer(pattern, context.request.replace("\0", " "), re.ASCII):
        typed_path = match[0].rstrip(".?!;:)")
        real_path = _resolve_real_path(context, typed_path)
        enclosing_labels = (
            f"in {name}"
            for base, name in root_labels.items()
            if real_path.startswith(base + os.sep)
        )
        location = root_labels.get(real_path) or next(enclosing_labels, None)
        has_trailing_text = match[1] and not typed_path[len(match[1]) :].startswith(("/", os.sep))
        if has_trailing_text and not location and not os.path.exists(real_path):
            typed_path, location = match[1], labels_by_spelling[match[1]]
        locations[typed_path] = location
    return locations


def find_outside_path_in_request(context: ToolContext) -> str | None:
    """Return the first outside path in the request, if any. `/Archive` is treated as relative to
    the open directory unless it exists on this system.
    """
    for typed_path, location in map_request_paths_to_locations(context).items():
        top_component = re.match(r"/[\w.-]+", typed_path, re.ASCII)
        if not location and (not top_component or os.path.isdir(top_component[0])):
            return typed_path
    return None


def _resolve_real_path(context: ToolContext, typed_path: str) -> str:
    """Return the real path, or "" for a form that this system lacks, such as a drive on Linux."""
    path = next(
        (f"~{typed_path[len(home) :]}" for home in _HOME_ALIASES if typed_path.startswith(home)),
        typed_path,
    )
    path = os.path.expanduser(path)
    if os.path.isabs(path) or path.startswith(("../", f"..{os.sep}")):
        return os.path.realpath(os.path.join(context.staging.path, path))
    return ""
