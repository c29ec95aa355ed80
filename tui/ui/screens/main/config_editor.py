"""Editing of the config file in the user's text editor."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from textual.app import App, SuspendNotSupported

from tui.config.save import ensure_config_file
from tui.messages import TidyError


def open_in_editor(app: App[None], file: Path) -> None:
    """Suspend `app` and open `file` in the editor. Block until the editor exits."""
    ensure_config_file(file)
    fallback_editors = filter(shutil.which, ("editor", "nano", "vi", "notepad"))
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or next(fallback_editors, "")
    try:
        command = shlex.split(editor, posix=os.name == "posix")
        if not command or not shutil.which(command[0]):
            raise TidyError("pages.no_editor", file=str(file))
        with app.suspend():
            subprocess.run([*command, str(file)], check=False)
    except ValueError, SuspendNotSupported:
        raise TidyError("pages.no_editor", file=str(file)) from None
