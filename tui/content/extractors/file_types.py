"""File type detection, from the name or the first bytes of a file."""

import re
from collections.abc import Callable

from tui.content.extractors.registry import EXTRACTORS
from tui.content.metadata import NEEDS_OCR
from tui.filesystem.extensions import EXTENSIONS_BY_CATEGORY

HEAD_BYTES = 8192
_TEXT_MEDIA_EXTENSIONS = frozenset("svg xmp aae srt ass ssa vtt smi lrc cue m3u m3u8 pls".split())
_IMAGE_EXTENSIONS = frozenset(EXTENSIONS_BY_CATEGORY["Images"]) - _TEXT_MEDIA_EXTENSIONS
_ARCHIVE_EXTENSIONS = frozenset(EXTENSIONS_BY_CATEGORY["Archives"]).difference(EXTRACTORS) | {
    "iso",
    "img",
}
_PLAIN_TEXT_EXTENSIONS = frozenset(
    [*"md markdown rst org tex csv tsv log".split(), *EXTENSIONS_BY_CATEGORY["Code"]]
)
TEXTLESS_EXTENSIONS = frozenset(
    EXTENSIONS_BY_CATEGORY["Videos"]
    + EXTENSIONS_BY_CATEGORY["Audio"]
    + EXTENSIONS_BY_CATEGORY["Installers"]
).difference(_TEXT_MEDIA_EXTENSIONS, _ARCHIVE_EXTENSIONS, ("sub", "prproj", "aep", "veg"))
NON_TEXT_EXTENSIONS = TEXTLESS_EXTENSIONS.union(
    _IMAGE_EXTENSIONS, _ARCHIVE_EXTENSIONS, EXTENSIONS_BY_CATEGORY["Archives"]
)
# Formats that chardet reports as text, but whose bytes are not the text that they display.
_TEXT_SIGNATURES = {
    "rtf": rb"\{\\rtf",
    "ps": rb"%!",
    "mbox": rb"From \S+ .*\n[\w-]+:",
    "eml": rb"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:mime-version|content-type):",
    "emlx": rb"\d+ *\n[\w-]+: ",
    "html": rb"(?is)\s*(?:<\?xml.{0,400}?)?<(?:!doctype html|html|table|body|meta|div|workbook)\b",
    "fodt": rb"(?s)\s*<\?xml.{0,200}?<office:document\b",
}
_EINVOICE_ROOT_PATTERN = (
    rb"(?i)<(?:[\w.-]+:)?(?:e?invoice|creditnote|crossindustry(?:invoice|document)|comprobante"
    rb"|fatturaelettronica|standardbusinessdocument|xbrl)[\s>]"
)
# Extensions of the MIME types whose last component is not the extension.
_EXTENSION_BY_MIME_TYPE = {
    "audio/mpeg": "mp3",
    "audio/mp4": "m4a",
    "quicktime": "mov",
    "msvideo": "avi",
    "epub+zip": "epub",
    "gzip": "gz",
    "bzip2": "bz2",
    "zstd": "zst",
    "7z-compressed": "7z",
    "java-archive": "jar",
    "package-archive": "apk",
    "portable-executable": "exe",
    "photoshop": "psd",
    "document": "docx",
    "sheet": "xlsx",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation": "pptx",
    "text": "odt",
    "spreadsheet": "ods",
    "presentation": "odp",
    "octet-stream": "",
}


def get_extension(name: str) -> str:
    stem, _, extension = name.rpartition(".")
    return extension.lower() if stem else ""


def get_skip_reason(lowercase_name: str) -> str:
    """Return the skip reason if the name denotes an image or an unlisted archive, or ""."""
    extension = get_extension(lowercase_name)
    if extension in _IMAGE_EXTENSIONS:
        return NEEDS_OCR
    return "archive" if extension in _ARCHIVE_EXTENSIONS else ""


def sniff_file_type(head: bytes) -> str:
    """Return the extension for a file that starts with `head`, or "" if it is unknown."""
    import chardet

    detection = chardet.detect(head, include_encodings=["utf-8", "utf-16", "cp1252"])
    media_type = detection["mime_type"] or ""
    if detection["encoding"]:
        return "html" if media_type == "text/html" else "txt"
    subtype = re.split(r"[/.]", media_type)[-1].removeprefix("x-")
    return _EXTENSION_BY_MIME_TYPE.get(media_type, _EXTENSION_BY_MIME_TYPE.get(subtype, subtype))


def detect_file_type(extension: str, read_head: Callable[[], bytes]) -> str:
    """Return the extension to read a file as. An unsupported one is not in `EXTRACTORS`."""
    if extension in EXTRACTORS:
        return extension
    if extension in ("xml", "xbrl"):
        return "einvoice" if _may_be_einvoice(read_head()) else "txt"
    if extension in _PLAIN_TEXT_EXTENSIONS:
        return "txt"
    head = read_head()
    file_type = sniff_file_type(head)
    if file_type == "zip" and extension in EXTENSIONS_BY_CATEGORY["Documents"]:
        return extension  # the names of its parts say nothing about a Pages or XMind document
    if file_type != "txt" or extension in _TEXT_MEDIA_EXTENSIONS:
        return file_type
    if _may_be_einvoice(head):
        return "einvoice"
    head = head.removeprefix(b"\xef\xbb\xbf")
    return next((k for k, pattern in _TEXT_SIGNATURES.items() if re.match(pattern, head)), "txt")


def _may_be_einvoice(head: bytes) -> bool:
    """Return whether the XML that starts with `head` is worth parsing for invoice fields."""
    head = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")  # UTF-16, and any BOM
    body = re.sub(rb"(?s)\A(?:\s|<\?.*?\?>|<!--.*?-->)*+", b"", head)
    # A licence comment may be longer than `head`. Chinese VAT exports have no fixed root.
    return body.startswith(b"<!--") or bool(
        re.match(_EINVOICE_ROOT_PATTERN, body) or re.match(rb"(?is)<.*<fphm>", body)
    )
