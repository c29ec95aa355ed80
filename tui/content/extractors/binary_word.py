"""Word 97-2003 documents. The signature decides the format, as many programs misuse `.doc`."""

from collections.abc import Iterator
from typing import IO

from olefile import OleFileIO

from tui.content.extractors.context import ExtractionContext, ExtractionError
from tui.content.extractors.packages import OLE_SIGNATURE, read_word
from tui.content.extractors.titles import select_non_placeholder_title

MAX_DOCUMENT_BYTES = 100_000_000
_ENCRYPTED_FLAG = 0x01  # in byte 11 of the file information block, from [MS-DOC]
_CODE_PAGE_PROPERTY, _TITLE_PROPERTY = 1, 2


def read_binary_word(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    signature = file.read(4)
    file.seek(0)
    if signature == OLE_SIGNATURE:
        yield _extract_compound_file_text(file, extraction)
    elif signature.startswith(b"PK"):
        yield from read_word(file, extraction)
    else:  # RTF, HTML, MHTML or plain text
        yield from extraction.extract_embedded_file_text("", file)


def _extract_compound_file_text(file: IO[bytes], extraction: ExtractionContext) -> str:
    from office_oxide import Document

    data = file.read(MAX_DOCUMENT_BYTES + 1)
    if len(data) > MAX_DOCUMENT_BYTES:
        raise ExtractionError("too_big")
    container = OleFileIO(file)
    if not container.exists("WordDocument"):  # Microsoft Works also uses `.wps`
        raise ExtractionError("password" if container.exists("EncryptedPackage") else "format")
    if container.openstream("WordDocument").read(12)[11] & _ENCRYPTED_FLAG:
        raise ExtractionError("password")
    extraction.title, extraction.requires_text = _read_title(container), True
    # office-oxide does not report the pictures, objects and form values that it omits.
    extraction.record_skip_reason("unread_part")
    return Document.from_bytes(data, "doc").plain_text()


def _read_title(container: OleFileIO) -> str:
    try:
        properties = container.getproperties("\x05SummaryInformation")
        title = properties.get(_TITLE_PROPERTY) or ""
        if isinstance(title, bytes):
            title = title.decode(f"cp{properties[_CODE_PAGE_PROPERTY] & 0xFFFF}")
    except OSError, LookupError, TypeError, ValueError:
        return ""
    return select_non_placeholder_title(str(title))
