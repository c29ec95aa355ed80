"""The first line of the main screen: the directory, its totals and the backend."""

import os

from tui.config.settings import is_llm_enabled
from tui.messages import t
from tui.ui.rendering.text import Line, justify_line, measure_width, truncate_middle
from tui.ui.screens.main.summary import DirectorySummary
from tui.workspace import Workspace


def format_heading(workspace: Workspace, summary: DirectorySummary | None, width: int) -> Line:
    model = workspace.config.api.model if is_llm_enabled(workspace.config) else ""
    backend = [
        (truncate_middle(model, width // 3), "accent") if model else (t("screen.built_in"), "dim")
    ]
    totals = [(f"  {summary.format_totals()}" if summary else "", "dim")]
    path_width = max(width // 3, width - measure_width(backend + totals) - 2)
    path = truncate_middle(_abbreviate_home(workspace.staging.path), path_width)
    return justify_line([(path, "bold"), *totals], backend, width)


def _abbreviate_home(path: str) -> str:
    home = os.path.realpath(os.path.expanduser("~"))
    return "~" + path[len(home) :] if (path + os.sep).startswith(home + os.sep) else path
