"""Completion of commands and file names in the chat input, from directories already listed."""

import re
from bisect import bisect_left
from itertools import takewhile
from operator import attrgetter

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.names import normalize_filename
from tui.ui.keymap import COMMANDS
from tui.ui.widgets.text_input import MAX_COMPLETION_CHOICES, Completion, find_prefix_completions

# Chinese has no spaces, so a name may start at or after any of its characters.
_NAME_START_PATTERN = r"""(?<![^\s"'“「,，\u2e80-\u9fff])(?=\S)|(?=[\u2e80-\u9fff])"""
_get_entry_key = attrgetter("key")


def complete_chat_text(root: Entry, text: str) -> Completion:
    if not text:
        return Completion()
    if text.startswith("/"):
        name, space, argument = text.partition(" ")
        if not space:
            return find_prefix_completions(COMMANDS, name)
        placeholder = COMMANDS[name].command.partition(" ")[2] if name in COMMANDS else ""
        return find_prefix_completions(
            placeholder.split("|") if "|" in placeholder else (), argument, len(name) + 1
        )
    for match in re.compile(_NAME_START_PATTERN).finditer(text, max(0, len(text) - 120)):
        prefix = text[match.start() :]
        if len(prefix) > 1 and (matches := _find_path_completions(root, prefix)):
            return Completion(match.start(), matches)
    return Completion()


def _find_path_completions(directory: Entry, prefix: str) -> tuple[str, ...]:
    first_component, slash, rest = prefix.partition("/")
    children, normalized_prefix = directory.children or [], normalize_filename(first_component)
    index = bisect_left(children, normalized_prefix, key=_get_entry_key)
    matches = list(
        takewhile(
            lambda entry: entry.key.startswith(normalized_prefix),
            children[index : index + MAX_COMPLETION_CHOICES],
        )
    )
    if slash:
        exact_matches = (entry for entry in matches if entry.key == normalized_prefix)
        return tuple(
            f"{entry.name}/{path}"
            for entry in exact_matches
            for path in _find_path_completions(entry, rest)
        )
    names = (entry.name + "/" * (entry.kind is DIRECTORY) for entry in matches)
    return tuple(name for name in names if name != prefix and name.isprintable())
