"""Workbooks. The signature decides the format, as many programs export text with the name .xls."""

import re
import struct
from collections.abc import Iterator
from typing import IO

from tui.content.extractors.context import ExtractionContext, ExtractionError
from tui.content.extractors.packages import OLE_SIGNATURE, open_zip_package, read_open_document
from tui.content.extractors.xlsx import read_xlsx, strip_page_header_format_codes
from tui.content.metadata import NEEDS_OCR, UNFORMATTED_NUMBERS

# Record types of the binary format, from [MS-XLS].
_HEADER, _FOOTER, _CONTINUE, _OBJECT, _BACKGROUND = 0x14, 0x15, 0x3C, 0x5D, 0xE9
_TEXT_OBJECT, _NUMBER_FORMAT, _PAGE_HEADERS, _SERIES_TEXT = 0x1B6, 0x41E, 0x89C, 0x100D
_TEXT_OBJECT_TYPES = (0x01, 0x05, 0x06, 0x07, 0x0B, 0x0C, 0x0E, 0x14, 0x19)  # no picture or WordArt


def read_workbook(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    signature = file.read(4)
    file.seek(0)
    if signature == OLE_SIGNATURE:
        yield from _extract_worksheet_text(file, extraction)
        yield from _extract_xls_non_cell_text(file, extraction)
    elif signature.startswith(b"PK"):
        package = open_zip_package(file)
        file.seek(0)
        if "content.xml" in package.namelist():
            # A child extraction, because the first cell of a sheet is not a title.
            yield from read_open_document(
                file, ExtractionContext("", extraction.max_chars, extraction)
            )
        elif "xl/workbook.bin" in package.namelist():
            extraction.record_skip_reason("unread_part")  # comments, headers and drawings
            yield from _extract_worksheet_text(file, extraction)
        else:
            yield from read_xlsx(package, extraction)
    elif extraction.file_name.lower().endswith((".xls", ".xlt", ".et")):
        yield from extraction.extract_embedded_file_text("", file)
    else:
        raise ExtractionError("damaged")


def _extract_worksheet_text(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

    try:
        workbook = CalamineWorkbook.from_filelike(file)
    except PasswordError:
        raise ExtractionError("password") from None
    for sheet in workbook.sheets_metadata:
        yield f"{sheet.name}\n"
        if sheet.typ != SheetTypeEnum.WorkSheet:
            continue
        for row in workbook.get_sheet_by_name(sheet.name).to_python():
            if not all(isinstance(cell, str) for cell in row):
                extraction.record_skip_reason(UNFORMATTED_NUMBERS)
            cells = (f"{c:.15g}" if isinstance(c, float) else str(c) for c in row if c != "")
            yield "\t".join(cells) + "\n"


def _extract_xls_non_cell_text(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    """Yield the headers, footers, comments, text boxes and chart titles that calamine omits."""
    from olefile import OleFileIO

    container = OleFileIO(file)
    if not container.exists("Workbook"):  # Excel 95
        extraction.record_skip_reason("unread_part")
        return
    stream, remaining_chars = container.openstream("Workbook"), 0
    while len(header := stream.read(4)) == 4:
        record_type, size = struct.unpack("<HH", header)
        data = stream.read(size)
        if record_type in (_HEADER, _FOOTER):
            yield strip_page_header_format_codes(_decode_biff_string(data[2:])) + "\n"
        elif record_type == _SERIES_TEXT:
            yield _decode_biff_string(data[3:]) + "\n"
        elif record_type == _TEXT_OBJECT:
            remaining_chars = int.from_bytes(data[10:12], "little")
        elif record_type == _CONTINUE and remaining_chars > 0:
            remaining_chars -= len(text := _decode_biff_string(data))
            yield text + "\n" * (remaining_chars <= 0)
        elif record_type == _BACKGROUND or (
            record_type == _OBJECT and data[4] not in _TEXT_OBJECT_TYPES
        ):
            extraction.record_skip_reason(NEEDS_OCR)
        elif record_type == _PAGE_HEADERS and any(data[30:38]):  # for even or first pages
            extraction.record_skip_reason("unread_part")
        elif record_type == _NUMBER_FORMAT:
            literals = re.findall(r'"([^"]*)"', _decode_biff_string(data[4:]))
            if any(re.search(r"[^\W\d]{2}", literal) for literal in literals):
                extraction.record_skip_reason("unread_part")


def _decode_biff_string(data: bytes) -> str:
    """Decode a BIFF string, whose first byte selects one or two bytes per character."""
    return data[1:].decode("utf-16-le" if data and data[0] & 1 else "latin-1", "replace")
