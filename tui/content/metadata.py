"""`ExtractedContent`, its serialization for worker pipes and the cache, and the reader protocol."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:  # these imports would slow the start of every worker process
    from tui.filesystem.entry import Entry
    from tui.job import Job

EXCERPT_CHARS = 4000
DOCUMENT_CHARS = 12_000  # the total of an invoice may be several pages in
MAX_TEXT_CHARS = 1_000_000  # characters of one file that are in memory at a time
WHOLE_TEXT = 2**62  # as `max_chars`: the entire text, in consecutive segments
SEGMENT_OVERLAP_CHARS = 8192  # characters that a segment repeats from the previous one
# Values of `ExtractedContent.skip_reasons` that callers test for. Each is a key of the `insight`
# messages.
NEEDS_OCR = "needs_ocr"  # an image, or text that is drawn as shapes
INEXACT_OCR = "inexact_ocr"  # an image was recognised, or rejected as a photo; words may be missing
OCR_UNAVAILABLE = "ocr_unavailable"  # also an error key, if the file has no other text
AMBIGUOUS_ENCODING = "encoding_guessed"  # affects only characters beyond ASCII
UNFORMATTED_NUMBERS = "unformatted_numbers"  # affects only numbers and dates
UNREADABLE_DATE = "unknown_date"  # damaged metadata; affects only the capture date
# What `read_capture_dates` and `detect_file_types` return for an unreadable file.
UNKNOWN_DATE = datetime.min
UNKNOWN_FILE_TYPE = "?"


def encode_content(content: ExtractedContent) -> bytes:
    fields = [content.capture_date and content.capture_date.isoformat(), *content[1:]]
    return json.dumps(fields, ensure_ascii=False).encode(errors="replace")


def decode_content(line: bytes) -> ExtractedContent:
    # Without bytes, json.loads skips its detection of the encoding.
    capture_date, *other_fields, skip_reasons = json.loads(line.decode())
    other_fields[-1] = tuple(map(tuple, other_fields[-1]))  # `embedded_fields`
    return ExtractedContent._make(
        (capture_date and datetime.fromisoformat(capture_date), *other_fields, tuple(skip_reasons))
    )


class ExtractedContent(NamedTuple):
    capture_date: datetime | None = None  # in the camera's local time
    camera: str = ""
    title: str = ""
    artist: str = ""
    album: str = ""
    text: str = ""
    is_truncated: bool = False  # the file has more text than `text`
    error_key: str = ""  # the message key of the reason why extraction failed
    has_secret: bool = False  # the text that was read contains a credential
    layout: str = ""  # the encoded text boxes of the first pages and the last; see `layout`
    is_ocr_applied: bool = False  # OCR was allowed, whether or not any page needed it
    # What an e-invoice states in XML, by the names of `DocumentFields`, and "kind".
    embedded_fields: tuple[tuple[str, str], ...] = ()
    skip_reasons: tuple[str, ...] = ()  # why visible parts of the file are missing from `text`


class ContentReader(Protocol):
    def read_capture_dates(self, entries: Sequence[Entry], job: Job) -> dict[Entry, datetime]:
        """Return the capture date of each entry that has one."""

    def detect_file_types(self, entries: Sequence[Entry], job: Job) -> dict[Entry, str]:
        """Return the extension that each file's signature indicates, if any."""

    def read_contents(
        self, entries: Sequence[Entry], job: Job, max_chars: int = EXCERPT_CHARS
    ) -> dict[Entry, ExtractedContent]:
        """Return each entry's content or error key, with at most `max_chars` of text."""

    def stream_contents(
        self, entries: Sequence[Entry], job: Job, max_chars: int, *, with_ocr: bool = False
    ) -> Iterator[tuple[Entry, ExtractedContent]]:
        """Yield the results of `read_contents` in any order, with few texts in memory at a time.

        With `WHOLE_TEXT`, an entry is yielded once per segment, and all but its last segment have
        `is_truncated` set. `with_ocr` also reads images and scanned pages.
        """

    def stream_texts(
        self, entries: Sequence[Entry], job: Job, *, with_ocr: bool = False
    ) -> Iterator[tuple[Entry, ExtractedContent]]:
        """Stream up to `MAX_TEXT_CHARS` per entry, skipping file types that never have text."""
