"""The key table in docs/use.md matches the keymap. UPDATE_SNAPSHOTS=1 regenerates it."""

import os
from itertools import groupby
from pathlib import Path

from tui.messages import t
from tui.ui import keymap

MANUAL_PATH = Path(__file__).parents[2] / "docs" / "use.md"
TABLE_HEADER = "| Where | Keys | Command | Does |\n|---|---|---|---|\n"


def format_key_table():
    rows = []
    for scope, group in groupby(keymap.KEY_BINDINGS, lambda binding: binding.scope):
        for index, binding in enumerate(group):
            cells = [
                "" if index else t(f"keys.place_{scope}"),
                " ".join(f"`{name}`" for name in keymap.format_key_names(binding)),
                binding.command and "`{}`".format(binding.command.replace("|", "\\|")),
                keymap.describe_binding(binding),
            ]
            rows.append(f"| {' | '.join(cells)} |\n")
    return "".join(rows)


def test_manual_lists_every_key_binding():
    before, _, table = MANUAL_PATH.read_text(encoding="utf-8").partition(TABLE_HEADER)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        table = format_key_table()
        MANUAL_PATH.write_text(before + TABLE_HEADER + table, encoding="utf-8")
    assert table == format_key_table()
