"""Validation of the DIR argument."""

import os

from tui.filesystem.scanner import get_on_disk_path_spelling
from tui.messages import UsageError


def validate_root_directory(input_path: str) -> str:
    """Return the real path of `input_path`. Raise UsageError if it cannot be used as DIR."""
    if not input_path.strip():
        raise UsageError("app.empty_folder")
    try:
        path = os.path.realpath(os.path.expanduser(input_path.replace("\0", "\ufffd")))
        os.stat(path)
    except PermissionError:
        raise UsageError("app.unreadable_folder", path=input_path) from None
    except OSError:  # also if the working directory was removed
        raise UsageError("app.missing_folder", path=input_path) from None
    if not os.path.isdir(path):
        raise UsageError("app.not_a_folder", path=input_path)
    if os.path.dirname(path) == path:
        raise UsageError("app.root_folder", path=input_path)
    if not os.access(path, os.R_OK | os.X_OK):
        raise UsageError("app.unreadable_folder", path=input_path)
    return get_on_disk_path_spelling(path)
