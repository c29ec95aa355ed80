"""The records of `--inspect` and `inspect_files`, and their CSV form."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from unicodedata import normalize

from tui.content.metadata import UNKNOWN_DATE
from tui.filesystem.entry import Entry
from tui.messages.text import escape_control_characters
from tui.rules.context import EvaluationContext

AMOUNT_PATTERN = r"-?[0-9]{1,30}(?:\.[0-9]{1,10})?"
_FORMULA_PREFIXES = ("=", "+", "-", "@")
# Text that Excel converts to a number, a time or a date: 007, 1E5, 12/05, MAR-24.
_CONVERTIBLE_PATTERN = (
    r"(?i)(?=.*\d)(?:[\d\s.,/:()%$€£¥年月日e+-]|[ap]m"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+)++"
)
_EXACT_INTEGER_PATTERN = r"[1-9][0-9]{0,10}"  # Excel shows a longer one in scientific notation


class FileRecord(NamedTuple):
    """What is known about one file. An unknown value is empty."""

    path: str
    category: str
    kind: str
    date: str  # the issue date of a document, else the capture date
    company: str
    amount: str
    currency: str
    number: str
    title: str
    unreadable: str


def read_file_records(
    entries: Sequence[Entry], evaluation: EvaluationContext
) -> dict[Entry, FileRecord]:
    documents = evaluation.read_documents(entries)
    get_category = evaluation.build_category_getter(entries)
    # The day on which a receipt was photographed is not its issue date.
    capture_dates = evaluation.read_capture_dates([e for e in entries if not documents[e].kind])
    records = {}
    for entry, document in documents.items():
        fields = document.fields
        if (capture_date := capture_dates.get(entry, UNKNOWN_DATE)) != UNKNOWN_DATE:
            fields = fields._replace(date=fields.date or capture_date.date().isoformat())
        records[entry] = FileRecord(
            path=entry.path,
            category=get_category(entry),
            kind=document.kind,
            **fields._asdict(),
            title=document.title,
            unreadable=str(document.unreadable),
        )
    return records


def format_records_as_csv(records: Iterable[FileRecord]) -> str:
    """Return CSV with CRLF, and with the byte order mark that makes Excel read it as UTF-8."""
    import csv
    import io

    stream = io.StringIO()
    writer = csv.writer(stream, dialect="excel")
    writer.writerow(FileRecord._fields)
    writer.writerows(
        map(_format_cell, FileRecord._fields, record, strict=True) for record in records
    )
    return "\ufeff" + stream.getvalue()


def _format_cell(column: str, value: str) -> str:
    typed_pattern = {"amount": AMOUNT_PATTERN, "date": r"\d{4}-\d\d-\d\d"}.get(column)
    if re.fullmatch(typed_pattern or _EXACT_INTEGER_PATTERN, value):
        return value
    # Where the list separator is a semicolon, Excel starts a cell after each one.
    text = ";".join(map(_escape_formula, escape_control_characters(value).split(";")))
    # A trailing tab is invisible and keeps the cell as text. The usual ="007" is a formula.
    return f"{text}\t" if re.fullmatch(_CONVERTIBLE_PATTERN, text) else text


def _escape_formula(text: str) -> str:
    is_formula = normalize("NFKC", text).lstrip(' "').startswith(_FORMULA_PREFIXES)
    return f"'{text}" if is_formula else text
