"""Streams an Excel workbook row by row, with each number both as displayed and as stored."""

import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from tui.content.extractors.context import ExtractionContext
from tui.content.extractors.markup import XmlTextParser
from tui.content.extractors.packages import (
    extract_remaining_parts_text,
    open_size_limited_zip_member,
)
from tui.content.extractors.xml_tree import parse_xml_tree, reject_entity_declarations
from tui.content.metadata import UNFORMATTED_NUMBERS
from tui.filesystem.names import get_natural_sort_key

# The formats that ECMA-376 predefines. The other built-in ones depend on the viewer's locale.
_BUILT_IN_FORMATS = {
    0: "General",
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    **dict.fromkeys((37, 38), "#,##0 ;(#,##0)"),
    **dict.fromkeys((39, 40), "#,##0.00;(#,##0.00)"),
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    49: "General",
}
_LOCALE_FORMATS = {
    **dict.fromkeys((5, 6, 41, 42), "#,##0"),
    **dict.fromkeys((7, 8, 43, 44), "#,##0.00"),
    **dict.fromkeys((*range(27, 37), *range(50, 59)), 'yyyy"年"m"月"d"日"'),
    14: "m/d/yyyy",
    22: "m/d/yyyy h:mm",
}
_HEADER_ELEMENTS = tuple(
    page_type + section
    for page_type in ("odd", "even", "first")
    for section in ("Header", "Footer")
)


def read_xlsx(package: ZipFile, extraction: ExtractionContext) -> Iterator[str]:
    names = package.namelist()
    workbook = parse_xml_tree(open_size_limited_zip_member(package, "xl/workbook.xml"))
    sheet_names = [sheet.get("name", "") for sheet in workbook.iterfind(".//{*}sheet")]
    is_1904 = any(e.get("date1904") in ("1", "true") for e in workbook.iterfind("{*}workbookPr"))
    string_parts = [name for name in names if name.lower() == "xl/sharedstrings.xml"]
    shared_strings = [
        s
        for name in string_parts
        for s in _read_shared_strings(open_size_limited_zip_member(package, name))
    ]
    formats = _read_cell_number_formats(package) if "xl/styles.xml" in names else []
    sheet_parts = [name for name in names if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)]
    if not sheet_parts:
        extraction.record_skip_reason("unread_part")
    for index, name in enumerate(sorted(sheet_parts, key=get_natural_sort_key)):
        yield "".join(f"{sheet_name}\n" for sheet_name in sheet_names[index : index + 1])
        parser = _WorksheetTextParser(shared_strings, formats, extraction, is_1904=is_1904)
        yield from parser.extract_part_text(open_size_limited_zip_member(package, name))
    yield "".join(f"{sheet_name}\n" for sheet_name in sheet_names[len(sheet_parts) :])
    yield from extract_remaining_parts_text(package, [*sheet_parts, *string_parts], extraction)


def strip_page_header_format_codes(text: str) -> str:
    """Remove the codes for position, font, colour and fields from a page header or footer."""
    replacements = {"&&": "&", "&L": "\n", "&C": "\n", "&R": "\n"}
    pattern = r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d{1,3}|.)'
    return re.sub(pattern, lambda match: replacements.get(match[0], ""), text)


def _unescape_string(text: str) -> str:
    if "_x" not in text:
        return text
    return re.sub(r"_x(00[0-9A-Fa-f]{2})_", lambda match: chr(int(match[1], 16)), text)


def _read_shared_strings(part: IO[bytes]) -> Iterator[str]:
    reject_entity_declarations(part)
    root: Element | None = None
    for event, element in iterparse(part, ("start", "end")):
        root = element if root is None else root
        if event == "end" and element.tag.rpartition("}")[2] == "si":
            runs = (*element.iterfind("{*}t"), *element.iterfind("{*}r/{*}t"))
            yield _unescape_string("".join(run.text or "" for run in runs))
            root.clear()


def _read_cell_number_formats(package: ZipFile) -> list[tuple[str, bool]]:
    """Return the format code of each cell style, and whether it depends on the locale."""
    styles = parse_xml_tree(open_size_limited_zip_member(package, "xl/styles.xml"))
    format_codes = _BUILT_IN_FORMATS | {
        int(element.get("numFmtId", 0)): element.get("formatCode", "General")
        for element in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    format_ids = (int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return [
        (format_codes.get(i) or _LOCALE_FORMATS.get(i, "General"), i not in format_codes)
        for i in format_ids
    ]


class _WorksheetTextParser(XmlTextParser):
    def __init__(
        self,
        shared_strings: list[str],
        formats: list[tuple[str, bool]],
        extraction: ExtractionContext,
        *,
        is_1904: bool,
    ) -> None:
        super().__init__(())
        self._shared_strings, self._formats = shared_strings, formats
        self._extraction, self._is_1904 = extraction, is_1904
        self._cell_attributes: dict[str, str] = {}
        self._value = ""
        self._is_in_value = self._has_formula = False
        self._displayed_cells: list[str] = []
        self._stored_cells: list[str] = []

    def start_element(self, name: str, attributes: dict[str, str]) -> None:
        if name == "c":
            self._cell_attributes, self._value, self._has_formula = attributes, "", False
        elif name in ("v", "t"):
            self._is_in_value = True
        elif name == "f":
            self._has_formula = True
        elif name in _HEADER_ELEMENTS:
            self._is_in_value, self._value = True, ""
        elif name == "dataValidation":
            super().start_element(name, attributes)

    def add_characters(self, text: str) -> None:
        if self._is_in_value:
            self._value += text

    def end_element(self, name: str) -> None:
        self._is_in_value = False
        if name == "c":
            if self._value:
                displayed, stored = self._format_displayed_and_raw_value(self._value)
                self._displayed_cells.append(displayed)
                self._stored_cells.append(stored)
            elif self._has_formula and self._cell_attributes.get("t") != "str":
                self._extraction.record_skip_reason("unread_part")  # saved without its result
        elif name == "row":
            self.fragments.append("\t".join(self._displayed_cells) + "\n")
            if self._stored_cells != self._displayed_cells:
                self.fragments.append("\t".join(self._stored_cells) + "\n")
            self._displayed_cells, self._stored_cells = [], []
        elif name in _HEADER_ELEMENTS:
            self.fragments.append(strip_page_header_format_codes(self._value) + "\n")

    def _format_displayed_and_raw_value(self, value: str) -> tuple[str, str]:
        """Return the text that the current cell displays, and its value without a format."""
        if (cell_type := self._cell_attributes.get("t", "n")) == "s":
            return (text := self._shared_strings[int(value)]), text
        if cell_type != "n":
            text = str(value == "1") if cell_type == "b" else _unescape_string(value)
            return text, text
        style_index, number = int(self._cell_attributes.get("s", 0)), float(value)
        format_code, is_localized = (
            self._formats[style_index] if style_index < len(self._formats) else ("", False)
        )
        stored = f"{number:.15g}"
        if is_localized:
            self._extraction.record_skip_reason(UNFORMATTED_NUMBERS)
        if format_code in ("", "General"):
            return stored, stored
        from xlfmt import format_value

        try:
            if re.search("(?i)[dy]", re.sub(r'"[^"]*"|\[[^]]*\]|\\.|General', "", format_code)):
                iso_code = "yyyy-mm-dd hh:mm:ss" if number % 1 else "yyyy-mm-dd"
                stored = str(format_value(number, iso_code, date1904=self._is_1904))
            return str(format_value(number, format_code, date1904=self._is_1904)), stored
        except Exception:  # a format code that xlfmt does not support
            self._extraction.record_skip_reason(UNFORMATTED_NUMBERS)
            return stored, stored
