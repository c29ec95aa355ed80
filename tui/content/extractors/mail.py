"""Mail and saved web pages: the displayed headers, every alternative, and the attachments."""

import codecs
import mimetypes
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import Message
from io import BytesIO
from typing import IO

from tui.content.extractors.context import ExtractionContext, ExtractionError
from tui.content.extractors.einvoice import buffer_text_after_invoice, create_member_context
from tui.content.extractors.markup import extract_html_text
from tui.content.extractors.plain import decode_blocks
from tui.content.extractors.titles import select_non_placeholder_title
from tui.content.metadata import AMBIGUOUS_ENCODING

MAX_MESSAGE_BYTES = 100_000_000  # bytes of one message
_DISPLAYED_HEADERS = ("subject", "from", "to", "cc", "bcc", "reply-to", "sender", "date")
_UNDISPLAYED_SUBTYPES = ("css", "javascript", "-signature", "woff", "woff2")


def read_message(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    fragments = _extract_message_text(file.read(MAX_MESSAGE_BYTES), extraction)
    yield from buffer_text_after_invoice(fragments, extraction)
    if file.read(1):
        raise ExtractionError("too_big")


def read_mailbox(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    member_context = create_member_context(extraction)
    for source in _split_mailbox(file):
        for text in _extract_message_text(source, member_context):
            extraction.title = member_context.title
            yield text


def _split_mailbox(file: IO[bytes]) -> Iterator[bytes]:
    source = bytearray()
    while line := file.readline(MAX_MESSAGE_BYTES):
        if line.startswith(b"From ") and source.endswith((b"\n\n", b"\n\r\n")):
            yield bytes(source)
            source.clear()
        source += line
        if len(source) > MAX_MESSAGE_BYTES:
            raise ExtractionError("too_big")
    yield bytes(source)


def _extract_message_text(source: bytes, extraction: ExtractionContext) -> Iterator[str]:
    source = source.removeprefix(codecs.BOM_UTF8).lstrip()
    message = message_from_bytes(source, policy=policy.default)
    extraction.title = extraction.title or select_non_placeholder_title(
        str(message.get("subject", ""))
    )
    for part in message.walk():
        values = [str(value) for header in _DISPLAYED_HEADERS for value in part.get_all(header, ())]
        if file_name := part.get_filename(""):
            values.append(file_name)
        if "\ufffd" in (text := "".join(f"{value}\n" for value in values)):
            extraction.record_skip_reason(AMBIGUOUS_ENCODING)
        yield text
        if not part.is_multipart():
            yield from _extract_mime_part_text(part, file_name, extraction)
            yield "\n"
        elif part.get_content_maintype() == "message" and (
            str(part["content-transfer-encoding"]).lower() in ("base64", "quoted-printable")
        ):
            extraction.record_skip_reason("unread_attachment")  # the parser does not decode it


def _extract_mime_part_text(
    part: Message, file_name: str, extraction: ExtractionContext
) -> Iterator[str]:
    content, content_type = part.get_payload(decode=True), part.get_content_type()
    if not isinstance(content, bytes) or not content:
        return
    if content_type.endswith(_UNDISPLAYED_SUBTYPES) and not part.get_content_disposition():
        return
    if content_type.endswith("-signature"):
        return
    charset = _get_charset(part)
    is_text = content_type in ("text/plain", "text/html") and not file_name.lower().endswith(".xml")
    if is_text and (charset or not file_name):
        blocks = decode_blocks(BytesIO(content), extraction, charset)
        try:
            is_html = content_type == "text/html"
            yield from (
                extract_html_text(blocks, extraction, sets_title=False) if is_html else blocks
            )
        except ExtractionError:
            extraction.record_skip_reason("unread_attachment")
    elif part.get_content_maintype() == "multipart":  # its boundary is missing
        extraction.record_skip_reason("damaged")
        yield from extraction.extract_embedded_file_text("", content)
    else:
        name = file_name or f"part{mimetypes.guess_extension(content_type) or ''}"
        yield from extraction.extract_embedded_file_text(name, content)


def _get_charset(part: Message) -> str:
    """Return the declared codec, or "" for ASCII, which mailers declare by default."""
    try:
        name = codecs.lookup(part.get_content_charset("ascii")).name
    except LookupError:
        return ""
    # Mail clients display these two labels as their supersets.
    return {"ascii": "", "gb2312": "gb18030", "iso8859-1": "cp1252"}.get(name, name)
