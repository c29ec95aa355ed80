"""The help screen and the command palette, both built from the keymap."""

from collections.abc import Awaitable, Callable

from tui.messages import t
from tui.ui import keymap
from tui.ui.rendering.text import Line, justify_line, truncate_and_pad, wrap_text
from tui.ui.screens.choice import ChoiceScreen
from tui.ui.screens.list_screen import ListScreen
from tui.workspace import Workspace

_MAX_ROW_CELLS = 88  # in a wider row, the left and right columns are hard to match up


class HelpScreen(ListScreen[keymap.KeyBinding | str]):
    """A list of all key bindings, with those of `first_scopes` at the top."""

    def __init__(self, workspace: Workspace, first_scopes: list[str]) -> None:
        super().__init__(workspace)
        rows: list[keymap.KeyBinding | str] = []
        all_scopes = (binding.scope for binding in keymap.KEY_BINDINGS)
        for scope in dict.fromkeys([*first_scopes, "any", *all_scopes]):
            if bindings := keymap.get_bindings([scope]):
                rows += [t(f"keys.place_{scope}"), *bindings, ""]
        self.table.set_rows(rows[:-1])

    def format_heading(self, width: int) -> list[Line]:
        return [[(t("pages.help"), "bold")], *wrap_text(t("pages.how"), width, "dim")]

    def format_row(self, row: keymap.KeyBinding | str, width: int) -> Line:
        if isinstance(row, str):
            return [(row, "bold")]
        left = [
            (truncate_and_pad("  " + " ".join(keymap.format_key_names(row)), 16), "accent"),
            (keymap.describe_binding(row), ""),
        ]
        return justify_line(left, [(row.command, "dim")], min(width, _MAX_ROW_CELLS))

    def format_detail(self, width: int) -> list[Line]:
        return wrap_text(t("pages.marks"), width, "dim")


def build_command_palette(
    workspace: Workspace, run_command: Callable[[str], Awaitable[None]]
) -> ChoiceScreen:
    commands = [name for name, binding in keymap.COMMANDS.items() if binding.action != "palette"]
    commands.sort(key=lambda name: keymap.COMMANDS[name].scope != "main")
    return ChoiceScreen(
        workspace,
        t("pages.commands"),
        run_command,
        commands,
        format_choice=_format_command,
        get_search_text=lambda name: f"{name} {keymap.describe_binding(keymap.COMMANDS[name])}",
    )


def _format_command(command: str, width: int) -> Line:
    binding = keymap.COMMANDS[command]
    left = [(truncate_and_pad(command, 11), "accent"), (keymap.describe_binding(binding), "")]
    right = [("".join(keymap.format_key_names(binding)[:1]), "dim")]
    return justify_line(left, right, min(width, _MAX_ROW_CELLS))
