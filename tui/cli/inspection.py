"""The `--inspect` command: prints what is known about each file as a table, JSON or CSV."""

import io
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase

from tui.cli.output import CommandOutput
from tui.filesystem.entry import FILE, Entry
from tui.filesystem.names import get_natural_sort_key, normalize_for_search
from tui.job import Job
from tui.messages import t
from tui.messages.text import escape_control_characters
from tui.rules.taxonomy import get_localized_kind_name
from tui.tools.document_table import FileRecord, format_records_as_csv, read_file_records
from tui.workspace import Workspace

_MAX_PADDED_WIDTH = 40  # a longer cell shifts its own row, and does not widen the others


def print_inspection(
    workspace: Workspace, output: CommandOutput, glob: str, *, as_csv: bool
) -> int:
    staging, job = workspace.staging, Job(output.show_progress)
    pattern, entries = normalize_for_search(glob).removeprefix("./").rstrip("/"), []
    for entry in staging.snapshot.walk(staging.snapshot.root, job):
        if entry.protection_reason in ("ignored", "hidden"):
            continue
        if entry.no_traversal_reason == "unreadable":
            output.print_warning(t("rules.in_key", key=entry.path, why=t("holds.unreadable")))
        elif entry.kind is FILE and (not pattern or _matches_glob(entry, pattern)):
            entries.append(entry)
    entries.sort(key=lambda entry: get_natural_sort_key(entry.path))
    records = list(read_file_records(entries, staging.create_evaluation_context(job)).values())
    if as_csv:
        output.clear_status_and_emit_json()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
        print(format_records_as_csv(records), end="", flush=True)
        return 0
    if not output.as_json:
        output.print_message(_format_table(records, workspace) if records else t("cli.no_files"))
    output.clear_status_and_emit_json(
        files=[{key: value or None for key, value in r._asdict().items()} for r in records]
    )
    return 0


def _matches_glob(entry: Entry, pattern: str) -> bool:
    """Match the name or the relative path. A directory's path matches every file below it."""
    name, path = normalize_for_search(entry.name), normalize_for_search(entry.path)
    return (
        pattern in (name, path)  # brackets in a literal name are not a character class
        or fnmatchcase(path if "/" in pattern else name, pattern)
        or path.startswith(f"{pattern}/")
    )


def _format_table(records: Sequence[FileRecord], workspace: Workspace) -> str:
    """Align `records` by terminal cell width, without the columns that are empty in every row."""
    from rich.cells import cell_len

    records = [
        record._replace(
            category=workspace.staging.categories.get_localized_name(record.category),
            kind=get_localized_kind_name(record.kind),
        )
        for record in records
    ]
    columns = []
    for name, values in zip(FileRecord._fields, zip(*records, strict=True), strict=True):
        if any(values):
            cells = [t(f"report.column_{name}"), *map(escape_control_characters, values)]
            width = min(max(map(cell_len, cells)), _MAX_PADDED_WIDTH)
            paddings = ((cell, " " * (width - cell_len(cell))) for cell in cells)
            columns.append([pad + c if name == "amount" else c + pad for c, pad in paddings])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))
