"""RTF, including the destinations that striprtf omits."""

import re
from collections.abc import Iterator
from typing import IO

from striprtf.striprtf import rtf_to_text

from tui.content.extractors.context import ExtractionContext, ExtractionError
from tui.content.metadata import AMBIGUOUS_ENCODING, NEEDS_OCR

MAX_SOURCE_BYTES = 100_000_000
_VISIBLE_DESTINATION_PATTERN = (
    r"\{\s*(?:\\\*\s*)?"
    r"\\(?:(?:header|footer)[lrf]?|footnote|annotation|atnauthor|ffl)(?![a-z]) ?"
)


def read_rtf(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    source = file.read(MAX_SOURCE_BYTES).removeprefix(b"\xef\xbb\xbf").decode("latin-1")
    if not source.lstrip().startswith("{\\rtf"):
        yield from extraction.extract_embedded_file_text("", source.encode("latin-1"))
        return
    if re.search(r"\\(?:pict|object|NeXTGraphic)\b|gtextUNICODE", source):
        extraction.record_skip_reason(NEEDS_OCR)
    if "\\pict" in source and "\\bin" not in source:
        # striprtf would visit each hexadecimal digit of a picture.
        source = re.sub(r"(?<=\s)(?:[0-9a-fA-F]{64,}\s*){4,}", "", source)
    if "\\moMath" in source:
        extraction.record_skip_reason("unread_part")
    source = re.sub(r"(?<!\\)\\(?:nest)?cell(?![a-z])", r"\\tab", source)
    text: str = rtf_to_text(_copy_headers_and_notes_to_body(source), errors="replace")
    if not source.isascii() or "\ufffd" in text:
        extraction.record_skip_reason(AMBIGUOUS_ENCODING)
    yield text
    if file.read(1):
        raise ExtractionError("too_big")


def _copy_headers_and_notes_to_body(source: str) -> str:
    """Copy headers, footers, notes and comments to the end of the body, as ordinary groups."""
    start_indexes: list[int | None] = []  # of each open group's contents, if it is to be copied
    groups = []
    for token in re.finditer(rf"\\[\\{{}}]|({_VISIBLE_DESTINATION_PATTERN})|[{{}}]", source):
        if token[0][0] == "{":
            start_indexes.append(token.end() if token[1] else None)
        elif token[0] == "}" and start_indexes:
            if (start_index := start_indexes.pop()) is not None:
                groups.append(f"{{\\par {source[start_index : token.start()]}}}")
            if not start_indexes:
                return source[: token.start()] + "".join(groups) + "}"
    return source + "".join(groups)
