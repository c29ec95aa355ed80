"""Exports tasks to a text file. Only an unmodified earlier export is overwritten."""

import os
from collections.abc import Sequence
from pathlib import Path

from tui.config import locations
from tui.messages import TidyError
from tui.productivity.tasks import Task, format_task

DEFAULT_FILENAME = "tasks_export.txt"
_HEADER_PREFIX = "# tidy-tui tasks "


def export_tasks(tasks: Sequence[Task], path: Path | None = None) -> Path:
    body = "".join(f"{format_task(task)}\n" for task in tasks)
    try:
        output_path = path or locations.make_private_directory(locations.get_data_directory())
        output_path = output_path / DEFAULT_FILENAME if output_path.is_dir() else output_path
        if os.path.lexists(output_path) and not _is_unmodified_export(output_path):
            raise TidyError("desk.not_an_export", path=str(output_path))
        locations.write_private_file(
            output_path, (_build_header(body) + body).replace("\n", os.linesep).encode()
        )
    except OSError as error:
        raise TidyError(
            "desk.export_failed", path=str(path or DEFAULT_FILENAME), why=str(error.strerror)
        ) from None
    return output_path


def _build_header(body: str) -> str:
    """Return a header with the checksum of `body`, which detects later edits by the user."""
    import zlib

    return f"{_HEADER_PREFIX}{zlib.crc32(body.encode()):08x}\n"


def _is_unmodified_export(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        first_line = stream.readline(100)
        return first_line.startswith(_HEADER_PREFIX) and first_line == _build_header(stream.read())
