"""Capture dates and cameras of photos and videos, and the tags of audio."""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, BinaryIO

from tui.content.metadata import NEEDS_OCR, UNREADABLE_DATE, ExtractedContent

_HEAD_BYTES = 262_144
_SECONDS_1904_TO_1970 = 2_082_844_800
_XMP_DATE_PATTERN = rb"""(?:exif:DateTimeOriginal|xmp:CreateDate)(?:=["']|>)([^"'<]{10,40})"""
# Canon's CR3 and Fujifilm's RAF contain standard TIFF blocks after these markers.
_TIFF_MARKER_PATTERN = rb"(?:CMT[12]|Exif\0\0)(?=II\*\0|MM\0\*)"
# Chinese players wrote GBK into tags that are declared as Latin-1. Four consecutive accented
# letters do not occur in real Latin-1 words.
_GBK_AS_LATIN1_PATTERN = r"(?s)(?=.*[\xa1-\xfe]{4})(?:[\0-\x7f]|[\x81-\xfe][\x40-\xfe])*"


def read_photo_metadata(file: BinaryIO, max_chars: int) -> ExtractedContent:
    head = file.read(_HEAD_BYTES)
    is_webp = head[:4] == b"RIFF" and head[8:12] == b"WEBP"
    exif_tags = _read_exif_tags(_read_webp_exif(file) if is_webp else file)
    is_damaged = exif_tags is None and b"Exif\0\0" in head[:4096]
    tags = exif_tags or dict(_iter_ciff_tags(head))
    if not tags:
        for marker in re.finditer(_TIFF_MARKER_PATTERN, head):
            tags |= _read_exif_tags(io.BytesIO(head[marker.end() :])) or {}
    date_texts = [tags.get("DateTimeOriginal", ""), tags.get("DateTimeDigitized", "")]
    date_texts += [xmp_date.decode("latin-1") for xmp_date in re.findall(_XMP_DATE_PATTERN, head)]
    capture_date = next(filter(None, map(_parse_local_time, date_texts)), None)
    skip_reasons = (NEEDS_OCR, UNREADABLE_DATE) if is_damaged else (NEEDS_OCR,)
    return ExtractedContent(
        capture_date=capture_date,
        camera=tags.get("Model", "").strip("\0 "),
        skip_reasons=skip_reasons,
    )


def _read_webp_exif(file: BinaryIO) -> BinaryIO:
    """Return the TIFF block of the EXIF chunk. Only some writers put JPEG's prefix before it."""
    file.seek(12)
    while len(header := file.read(8)) == 8:
        chunk_name, size = struct.unpack("<4sI", header)
        if chunk_name == b"EXIF":
            return io.BytesIO(file.read(min(size, _HEAD_BYTES)).removeprefix(b"Exif\0\0"))
        file.seek(size + size % 2, io.SEEK_CUR)
    return io.BytesIO()


def _read_exif_tags(file: BinaryIO) -> dict[str, str] | None:
    """Return the text tags, or None if no tag of any type could be parsed."""
    import exifread

    tags: dict[str, Any] = {}
    # A photo with broken or missing EXIF may have its date in XMP.
    with suppress(Exception):
        tags = exifread.process_file(file, details=False, extract_thumbnail=False)
    if not tags:
        return None
    return {
        name.partition(" ")[2]: tag.values
        for name, tag in tags.items()
        if isinstance(tag.values, str) and not name.startswith("Thumbnail")
    }


def _iter_ciff_tags(head: bytes) -> Iterator[tuple[str, str]]:
    """Yield (tag name, value) pairs from the nested CIFF heaps of early Canon JPEGs."""
    header_offset = head.find(b"II\x1a\0\0\0HEAPJPGM", 0, 1024)
    heaps = (
        [
            head[
                header_offset + 26 : header_offset
                - 2
                + int.from_bytes(head[header_offset - 2 : header_offset])
            ]
        ]
        if header_offset > 0
        else []
    )
    for heap in heaps:
        record_table = heap[int.from_bytes(heap[-4:], "little") + 2 : -4]
        for tag, size, offset in struct.iter_unpack(
            "<HII", record_table[: len(record_table) // 10 * 10]
        ):
            record = heap[offset : offset + size]
            if tag & 0xF800 in (0x2800, 0x3000) and len(heaps) < 100:
                heaps.append(record)
            elif tag == 0x180E:
                seconds = int.from_bytes(record[:4], "little")
                yield "DateTimeOriginal", str(datetime.fromtimestamp(seconds, UTC))
            elif tag == 0x080A:
                yield "Model", record.partition(b"\0")[2].partition(b"\0")[0].decode("latin-1")


def _parse_local_time(text: str) -> datetime | None:
    """Parse `text` as a naive local time. Return None if it is invalid, such as the zeros that a
    camera writes when its clock is unset.
    """
    with suppress(ValueError):
        if len(numbers := re.findall(r"\d+", text[:19])) >= 3:
            year, month, day, hour, minute, second = map(int, [*numbers, 0, 0, 0][:6])
            return datetime(year, month, day, hour, minute, second) if year > 1825 else None
    return None


def read_video_metadata(file: BinaryIO, max_chars: int) -> ExtractedContent:
    capture_date, items = None, {}
    has_signature = file.read(8)[4:] == b"ftyp"
    file.seek(0)
    moov_end_offset = next(
        (end_offset for box_type, end_offset in _iter_boxes(file, 2**62) if box_type == b"moov"), 0
    )
    for box_type, end_offset in _iter_boxes(file, moov_end_offset):
        if box_type == b"mvhd":
            header = file.read(12)
            seconds = int.from_bytes(header[4 : 12 if header[0] else 8]) - _SECONDS_1904_TO_1970
            capture_date = datetime.fromtimestamp(seconds) if 0 < seconds < 2**32 else None
        elif box_type == b"meta":
            items = _read_quicktime_items(file, end_offset)
    # The mvhd timestamp is in UTC. Apple also records the local time, which takes priority.
    return ExtractedContent(
        capture_date=_parse_local_time(items.get(b"com.apple.quicktime.creationdate", ""))
        or capture_date,
        camera=items.get(b"com.apple.quicktime.model") or items.get(b"com.android.model", ""),
        skip_reasons=(UNREADABLE_DATE,)
        if has_signature and not moov_end_offset
        else (),  # truncated
    )


def _iter_boxes(file: BinaryIO, limit_offset: int) -> Iterator[tuple[bytes, int]]:
    """Yield the type and end offset of each MP4 box, with `file` positioned at its payload."""
    while (start_offset := file.tell()) + 8 <= limit_offset and len(header := file.read(8)) == 8:
        size, box_type = struct.unpack(">I4s", header)
        size = int.from_bytes(file.read(8)) if size == 1 else size or limit_offset - start_offset
        if size < 8:
            return
        yield box_type, start_offset + size
        if start_offset + size >= limit_offset:
            return
        file.seek(start_offset + size)


def _read_quicktime_items(file: BinaryIO, limit_offset: int) -> dict[bytes, str]:
    keys: list[bytes] = []
    values: dict[int, str] = {}
    for box_type, end_offset in _iter_boxes(file, limit_offset):
        if box_type == b"keys":
            file.read(8)
            keys = [
                file.read(min(child_end_offset - file.tell(), 200))
                for _, child_end_offset in _iter_boxes(file, end_offset)
            ]
        elif box_type == b"ilst":
            for key_index, child_end_offset in _iter_boxes(file, end_offset):
                value = file.read(min(child_end_offset - file.tell(), 200))[16:]
                values[int.from_bytes(key_index)] = value.decode(errors="replace")
    return {key: values.get(key_index, "") for key_index, key in enumerate(keys, 1)}


def read_audio_metadata(file: BinaryIO, max_chars: int) -> ExtractedContent:
    from tinytag import TinyTag

    tag = TinyTag.get(file.name, file, duration=False)
    tag_values = [tag.title or "", tag.artist or tag.albumartist or "", tag.album or ""]
    if re.fullmatch(_GBK_AS_LATIN1_PATTERN, "\n".join(tag_values)):
        tag_values = [text.encode("latin-1").decode("gbk", "replace") for text in tag_values]
    return ExtractedContent(title=tag_values[0], artist=tag_values[1], album=tag_values[2])
