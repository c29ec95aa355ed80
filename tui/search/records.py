"""What the index holds about one file, and the version of the logic that derives it."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from tui.config import locations
from tui.content.extractor_versions import get_format_version
from tui.content.extractors.registry import EXTRACTORS
from tui.paperwork.document import KIND_DIRECTORY_NAMES, Document
from tui.search.terms import prepare_name, prepare_text

if TYPE_CHECKING:
    from tui.paperwork.analysis import KindKeywords

# Model-written synonyms, in addition to the names of each kind and its directories.
_KIND_SYNONYMS = {
    "invoice": "bill 账单",
    "receipt": "小票",
    "statement": "账单 流水",
    "contract": "agreement 协议",
    "insurance": "policy 保险单 保单",
    "payslip": "salary 工资条",
    "resume": "cv",
    "manual": "手册",
}


class TextColumns(NamedTuple):
    """The columns of the FTS5 table."""

    name: str
    directory: str
    kind: str = ""
    fields: str = ""
    body: str = ""


COLUMN_WEIGHTS = "8, 2, 8, 5, 1"  # for BM25, in the order of `TextColumns`


def build_name_columns(path: str) -> TextColumns:
    directory, _, name = path.rpartition("/")
    return TextColumns(prepare_name(name), prepare_name(directory))


def build_document_columns(path: str, document: Document, text: str) -> TextColumns:
    kind = document.kind
    kind_words = [kind, *KIND_DIRECTORY_NAMES.get(kind, ()), _KIND_SYNONYMS.get(kind, "")]
    return build_name_columns(path)._replace(
        kind=prepare_text(" ".join(kind_words).strip()),
        fields=prepare_text(" · ".join(filter(None, [*document.fields, document.title]))),
        body=prepare_text(text),
    )


def compute_logic_version(keywords: KindKeywords) -> str:
    """Return a checksum of everything but the file itself that a record depends on.

    It covers source code, so that no change to kinds or fields can leave old records in use, and
    avoids importing that code, which is slow. Whether OCR works depends on Python's version.
    """
    extractors = sorted(EXTRACTORS.items())  # the table's order differs between processes
    inputs = [keywords, sys.version_info[:2], extractors, get_format_version("", True)]
    checksum, package = crc32(ascii(inputs).encode()), Path(__file__).parents[1]
    with suppress(OSError):
        checksum = crc32(locations.get_kind_corrections_path().read_bytes(), checksum)
    for directory in (package / "paperwork", package / "search"):
        for parent, subdirectories, names in directory.walk():
            subdirectories[:] = sorted(set(subdirectories) - {"__pycache__"})
            for name in sorted(names):
                checksum = crc32((parent / name).read_bytes(), checksum)
    return f"{checksum:x}"
