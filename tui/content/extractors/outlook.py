"""Outlook messages ([MS-OXMSG]): the displayed headers, the body and the attachments."""

import codecs
import struct
from collections.abc import Iterator
from datetime import datetime, timedelta
from io import BytesIO
from typing import IO

from olefile import OleFileIO

from tui.content.extractors.context import MAX_NESTING_DEPTH, ExtractionContext, ExtractionError
from tui.content.extractors.einvoice import buffer_text_after_invoice
from tui.content.extractors.mail import MAX_MESSAGE_BYTES
from tui.content.extractors.markup import extract_html_text
from tui.content.extractors.packages import OLE_SIGNATURE
from tui.content.extractors.plain import decode_blocks
from tui.content.extractors.titles import select_non_placeholder_title
from tui.content.metadata import AMBIGUOUS_ENCODING

# Property identifiers, from [MS-OXPROPS].
_SUBJECT, _MESSAGE_CLASS, _SUBMIT_TIME, _CODE_PAGE = 0x0037, 0x001A, 0x0039, 0x3FFD
_BODY, _RTF_BODY, _HTML_BODY, _HTML_CODE_PAGE = 0x1000, 0x1009, 0x1013, 0x3FDE
_ATTACHMENT_DATA, _SHORT_FILE_NAME, _FILE_NAME = 0x3701, 0x3704, 0x3707
_SENDER_PROPERTIES = (0x0C1A, 0x0C1F, 0x5D01, 0x0042, 0x5D02)  # names and addresses
_RECIPIENT_PROPERTIES = (0x3001, 0x3003, 0x39FE)
_DISPLAYED_RECIPIENT_PROPERTIES = (0x0E04, 0x0E03, 0x0E02)  # To, Cc and Bcc
_UNICODE_TYPE, _ANSI_TYPE, _BINARY_TYPE, _OBJECT_TYPE = 0x001F, 0x001E, 0x0102, 0x000D


def read_outlook_message(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    is_compound_file = file.read(4) == OLE_SIGNATURE
    file.seek(0)
    if is_compound_file:
        fragments = _MessageReader(OleFileIO(file), "", extraction).extract_text()
    else:  # a MIME message or a text file with this extension
        fragments = extraction.extract_embedded_file_text("", file)
    return buffer_text_after_invoice(fragments, extraction)


class _MessageReader:
    """Reads the message whose streams have the path `prefix`, which is empty at the top level."""

    def __init__(self, container: OleFileIO, prefix: str, extraction: ExtractionContext) -> None:
        self._container, self._prefix, self._extraction = container, prefix, extraction
        table = self._read_stream(f"{prefix}__properties_version1.0")[24 if prefix else 32 :]
        rows = struct.iter_unpack("<2xH4xQ", table[: len(table) // 16 * 16])
        self._numbers: dict[int, int] = dict(rows)

    def extract_text(self) -> Iterator[str]:
        prefix, extraction = self._prefix, self._extraction
        subject = self._read_string(prefix, _SUBJECT)
        extraction.title = select_non_placeholder_title(subject)
        properties = (*_SENDER_PROPERTIES, *_DISPLAYED_RECIPIENT_PROPERTIES)
        headers = [subject, *(self._read_string(prefix, id_) for id_ in properties)]
        for storage in self._list_storages("__recip_"):
            headers += (self._read_string(storage, id_) for id_ in _RECIPIENT_PROPERTIES)
        if 0 < (ticks := self._numbers.get(_SUBMIT_TIME, 0)) < 2**61:
            submit_time = datetime(1601, 1, 1) + timedelta(microseconds=ticks // 10)
            headers.append(f"{submit_time:%Y-%m-%d %H:%M} UTC")
        yield "".join(f"{header}\n" for header in dict.fromkeys(headers) if header)
        # A contact or an appointment displays other properties, and S/MIME wraps the body.
        if self._read_string(prefix, _MESSAGE_CLASS).lower() != "ipm.note":
            extraction.record_skip_reason("unread_part")
        yield from self._extract_body_text()
        for storage in self._list_storages("__attach_"):
            yield from self._extract_attachment_text(storage)

    def _extract_body_text(self) -> Iterator[str]:
        prefix, extraction = self._prefix, self._extraction
        yield self._read_string(prefix, _BODY).replace("\r\n", "\n") + "\n"
        if html := self._read_stream(_build_stream_path(prefix, _HTML_BODY, _BINARY_TYPE)):
            blocks = decode_blocks(BytesIO(html), extraction, self._get_encoding(_HTML_CODE_PAGE))
            yield from extract_html_text(blocks, extraction, sets_title=False)
        elif html_text := self._read_string(prefix, _HTML_BODY):
            yield from extract_html_text([html_text], extraction, sets_title=False)
        elif self._container.exists(_build_stream_path(prefix, _RTF_BODY, _BINARY_TYPE)):
            extraction.record_skip_reason("unread_part")
        yield "\n"

    def _extract_attachment_text(self, storage: str) -> Iterator[str]:
        extraction = self._extraction
        name = self._read_string(storage, _FILE_NAME) or self._read_string(
            storage, _SHORT_FILE_NAME
        )
        yield f"{name}\n"
        prefix = _build_stream_path(storage, _ATTACHMENT_DATA, _OBJECT_TYPE) + "/"
        is_message = self._container.exists(f"{prefix}__properties_version1.0")
        if data := self._read_stream(_build_stream_path(storage, _ATTACHMENT_DATA, _BINARY_TYPE)):
            yield from extraction.extract_embedded_file_text(name, data)
        elif is_message and extraction.depth < MAX_NESTING_DEPTH:
            child = ExtractionContext(name, extraction.max_chars, extraction)
            child.reads_attached_images = extraction.reads_attached_images
            yield from _MessageReader(self._container, prefix, child).extract_text()
        else:  # a link or an OLE object
            extraction.record_skip_reason("unread_attachment")

    def _list_storages(self, name_prefix: str) -> list[str]:
        paths = ("/".join(path) for path in self._container.listdir(streams=False, storages=True))
        prefix = self._prefix + name_prefix
        return [f"{p}/" for p in paths if p.startswith(prefix) and "/" not in p[len(prefix) :]]

    def _read_stream(self, path: str) -> bytes:
        if not self._container.exists(path):
            return b""
        if self._container.get_size(path) > MAX_MESSAGE_BYTES:
            raise ExtractionError("too_big")
        return bytes(self._container.openstream(path).read())

    def _read_string(self, prefix: str, property_id: int) -> str:
        if data := self._read_stream(_build_stream_path(prefix, property_id, _UNICODE_TYPE)):
            return data.decode("utf-16-le", "replace").rstrip("\0")
        data = self._read_stream(_build_stream_path(prefix, property_id, _ANSI_TYPE)).rstrip(b"\0")
        if data.isascii():
            return data.decode()
        if not (encoding := self._get_encoding(_CODE_PAGE)):
            self._extraction.record_skip_reason(AMBIGUOUS_ENCODING)
        try:
            return "".join(decode_blocks(BytesIO(data), self._extraction, encoding))
        except ExtractionError:
            return data.decode("cp1252", "replace")

    def _get_encoding(self, property_id: int) -> str:
        """Return the codec of the code page in `property_id`, or "" if Python has none."""
        try:
            return codecs.lookup(f"cp{self._numbers.get(property_id, 0) & 0xFFFF}").name
        except LookupError:
            return ""


def _build_stream_path(prefix: str, property_id: int, property_type: int) -> str:
    return f"{prefix}__substg1.0_{property_id:04X}{property_type:04X}"
