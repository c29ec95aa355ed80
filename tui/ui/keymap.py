"""Key bindings and slash commands: the source for dispatch, hints, help, palette and manual."""

from collections.abc import Iterable
from typing import NamedTuple

from tui.messages import TidyError, t


class KeyBinding(NamedTuple):
    scope: str
    # Handled by a `handle_<action>` method; described by the message `keys.<action>`.
    action: str
    keys: str = ""  # space-separated Textual key names
    command: str = ""  # followed by a placeholder if it takes an argument
    is_hinted: bool = False  # shown in the footer as the message `keys.hint_<action>`


# The main screen's scopes must bind no printable key, because those all go to the chat input.
KEY_BINDINGS = (
    KeyBinding("chat", "send", "enter"),
    KeyBinding("chat", "earlier", "up"),
    KeyBinding("chat", "later", "down"),
    KeyBinding("tree", "choose", "enter", is_hinted=True),
    KeyBinding("tree", "unfold_folder", "right"),
    KeyBinding("tree", "fold_folder", "left"),
    KeyBinding("tree", "mark", "ctrl+t insert", "/mark", is_hinted=True),
    KeyBinding("tree", "unmark", "", "/unmark"),
    KeyBinding("files", "view", "ctrl+o", "/view", is_hinted=True),
    KeyBinding("files", "filter_tree", "ctrl+f", "/filter TEXT", is_hinted=True),
    KeyBinding("files", "sort", "ctrl+s", "/sort name|size|date", is_hinted=True),
    KeyBinding("log", "expand", "enter", is_hinted=True),
    KeyBinding("main", "review", "ctrl+r", "/review", is_hinted=True),
    KeyBinding("main", "undo", "ctrl+z", "/undo N", is_hinted=True),
    KeyBinding("main", "redo", "", "/redo"),
    KeyBinding("main", "drop", "", "/discard"),
    KeyBinding("main", "next_pane", "tab", is_hinted=True),
    KeyBinding("main", "previous_pane", "shift+tab"),
    KeyBinding("main", "stop", "escape", "/stop", is_hinted=True),
    KeyBinding("main", "interrupt", "ctrl+c"),
    KeyBinding("main", "palette", "ctrl+p", "/commands", is_hinted=True),
    KeyBinding("main", "history", "f2", "/history TEXT", is_hinted=True),
    KeyBinding("main", "trash", "f3", "/trash", is_hinted=True),
    KeyBinding("main", "tasks", "f4", "/tasks", is_hinted=True),
    KeyBinding("main", "find", "f5 ctrl+g", "/find TEXT", is_hinted=True),
    KeyBinding("main", "recover", "", "/recover finish|rollback"),
    KeyBinding("main", "rules", "", "/rules"),
    KeyBinding("main", "model", "", "/model"),
    KeyBinding("main", "sent", "", "/sent"),
    KeyBinding("main", "config", "", "/config"),
    KeyBinding("main", "open", "", "/open PATH"),
    KeyBinding("main", "theme", "", "/theme dark|light|terminal"),
    KeyBinding("review", "apply", "y ctrl+y", is_hinted=True),
    KeyBinding("review", "skip", "space", is_hinted=True),
    KeyBinding("review", "edit", "e", is_hinted=True),
    KeyBinding("review", "set_kind", "K"),
    KeyBinding("review", "take_back", "u", is_hinted=True),
    KeyBinding("review", "discard", "D", is_hinted=True),
    KeyBinding("review", "filter", "/", is_hinted=True),
    KeyBinding("review", "fold", "enter"),
    KeyBinding("review", "fold_all", "z", is_hinted=True),
    KeyBinding("review", "guess", "1 2 3"),
    KeyBinding("review", "step", "o", is_hinted=True),
    KeyBinding("review", "next_problem", "!"),
    KeyBinding("review", "save_rule", "s", is_hinted=True),
    KeyBinding("history", "show_files", "enter", is_hinted=True),
    KeyBinding("history", "reverse", "u", is_hinted=True),
    KeyBinding("history", "search", "/", is_hinted=True),
    KeyBinding("operation", "pick", "space", is_hinted=True),
    KeyBinding("operation", "pick_all", "a", is_hinted=True),
    KeyBinding("operation", "reverse_some", "u", is_hinted=True),
    KeyBinding("operation", "narrow", "/", is_hinted=True),
    KeyBinding("trash", "pick", "space", is_hinted=True),
    KeyBinding("trash", "pick_all", "a", is_hinted=True),
    KeyBinding("trash", "restore", "r enter", is_hinted=True),
    KeyBinding("trash", "empty", "E", is_hinted=True),
    KeyBinding("trash", "narrow", "/", is_hinted=True),
    KeyBinding("find", "select_results", "enter", is_hinted=True),
    KeyBinding("find", "pick_result", "tab ctrl+t insert", is_hinted=True),
    KeyBinding("find", "close_search", "escape ctrl+c", is_hinted=True),
    KeyBinding("settings", "change", "enter", is_hinted=True),
    KeyBinding("settings", "test", "t", is_hinted=True),
    KeyBinding("settings", "save", "s", is_hinted=True),
    KeyBinding("sent", "exact", "x", is_hinted=True),
    KeyBinding("prompt", "accept", "enter", is_hinted=True),
    KeyBinding("prompt", "complete", "tab"),
    KeyBinding("prompt", "cancel", "escape ctrl+c", is_hinted=True),
    KeyBinding("list", "up", "up k"),
    KeyBinding("list", "down", "down j"),
    KeyBinding("list", "page_up", "pageup"),
    KeyBinding("list", "page_down", "pagedown"),
    KeyBinding("list", "first", "home g"),
    KeyBinding("list", "last", "end G"),
    KeyBinding("page", "back", "escape q ctrl+c", is_hinted=True),
    KeyBinding("page", "page_help", "?", is_hinted=True),
    KeyBinding("any", "help", "f1", "/help", is_hinted=True),
    KeyBinding("any", "quit", "ctrl+q", "/quit", is_hinted=True),
)
COMMANDS = {binding.command.split()[0]: binding for binding in KEY_BINDINGS if binding.command}
_KEY_LABELS = {"escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→"}


def get_bindings(scopes: Iterable[str]) -> list[KeyBinding]:
    return [binding for scope in scopes for binding in KEY_BINDINGS if binding.scope == scope]


def find_binding(scopes: Iterable[str], key_name: str) -> KeyBinding | None:
    """Return the binding of `key_name` in the first of `scopes` that has one."""
    return next(
        (binding for binding in get_bindings(scopes) if key_name in binding.keys.split()), None
    )


def format_key_names(binding: KeyBinding) -> list[str]:
    names = binding.keys.split()
    return [n.upper() if n[0] == "f" and n[1:].isdigit() else _KEY_LABELS.get(n, n) for n in names]


def build_usage_error(command: str) -> TidyError:
    return TidyError("screen.usage", usage=COMMANDS[command].command)


def describe_binding(binding: KeyBinding) -> str:
    return t(f"keys.{binding.action}")
