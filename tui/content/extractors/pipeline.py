"""Opens a file, runs its extractor, and splits the extracted text into segments."""

import os
import stat
from collections.abc import Callable, Iterator
from typing import BinaryIO

from tui.content.extractors.context import (
    MAX_STAMP_CHARS,
    MAX_UNPACKED_SIZE,
    ExtractionContext,
    ExtractionError,
)
from tui.content.extractors.registry import (
    EXTRACTORS,
    OCR_EXTENSIONS,
    PHOTO_EXTENSIONS,
    load_extractor,
)
from tui.content.layout import encode_layout
from tui.content.metadata import (
    INEXACT_OCR,
    MAX_TEXT_CHARS,
    NEEDS_OCR,
    OCR_UNAVAILABLE,
    SEGMENT_OVERLAP_CHARS,
    WHOLE_TEXT,
    ExtractedContent,
)
from tui.content.secrets import contains_secret

READ_ONLY_FLAGS = sum(getattr(os, f"O_{flag}", 0) for flag in ("NOFOLLOW", "NONBLOCK", "BINARY"))
_OCR_FAILURE_REASONS = (OCR_UNAVAILABLE, "too_many_pixels")
_MAIL_FILE_TYPES = frozenset(("eml", "mbox", "msg"))


def open_regular_file(path: str) -> BinaryIO:
    """Open `path`, raising OSError for a symlink or a pipe, even one created after the scan."""
    file = open(path, "rb", opener=lambda name, _: os.open(name, READ_ONLY_FLAGS))  # noqa: SIM115
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError(f"{path} is not a regular file")
    return file


def extract_first_segment(path: str, file_type: str, max_chars: int) -> ExtractedContent:
    """Return the first segment of `path`. Never raises.

    A failure sets `error_key` to a message key, as a cached result may be shown in another
    language.
    """
    return next(extract_segments(path, file_type, max_chars))


def extract_segments(
    path: str,
    file_type: str,
    max_chars: int,
    with_ocr: bool = False,
    on_ocr_page: Callable[[], None] | None = None,
) -> Iterator[ExtractedContent]:
    """Yield one result, or overlapping segments if `max_chars` is `WHOLE_TEXT`. Never raises.

    Once OCR has run, the text may exceed `max_chars`, so that no page is recognised twice.
    """
    try:
        file = open_regular_file(path)
    except OSError:
        yield ExtractedContent(error_key="denied")
        return
    extraction = ExtractionContext(os.path.basename(path), max_chars)
    extraction.with_ocr, extraction.on_ocr_page = with_ocr, on_ocr_page
    extraction.reads_attached_images = file_type in _MAIL_FILE_TYPES
    metadata = ExtractedContent()
    fragments: list[str] = []
    length = total_length = 0
    segment_limit = MAX_TEXT_CHARS if max_chars == WHOLE_TEXT else max_chars
    error_key = ""
    try:
        with file:
            extractor = load_extractor(file_type)
            if EXTRACTORS[file_type].startswith("media."):
                metadata = extractor(file, max_chars)._replace(is_ocr_applied=with_ocr)
                if not (with_ocr and file_type in PHOTO_EXTENSIONS):
                    yield metadata
                    return
                extraction.skip_reasons += [r for r in metadata.skip_reasons if r != NEEDS_OCR]
                extractor = _read_photo_text if file_type in OCR_EXTENSIONS else _reject_raw_photo
            has_text = False
            for fragment in extractor(file, extraction):
                fragments.append(fragment)
                length += len(fragment)
                has_text = has_text or bool(fragment.strip())
                if extraction.ocr_page_count:
                    segment_limit = MAX_TEXT_CHARS
                if length <= segment_limit or not (has_text or length > MAX_TEXT_CHARS):
                    continue
                content = _build_content("".join(fragments), extraction)._replace(is_truncated=True)
                yield truncate_content_text(content, max(max_chars, segment_limit))
                if max_chars != WHOLE_TEXT:
                    return
                fragments, total_length = (
                    [content.text[-SEGMENT_OVERLAP_CHARS:]],
                    total_length + length,
                )
                length = SEGMENT_OVERLAP_CHARS
                if total_length > max(MAX_UNPACKED_SIZE, 2 * os.fstat(file.fileno()).st_size):
                    raise ExtractionError("too_big")
            if extraction.requires_text and not has_text:
                error_key = "no_text"
    except ExtractionError as error:
        error_key = str(error)
    except MemoryError:
        error_key = "too_big"
    except ImportError:
        error_key = "failed"
    except Exception:  # a parser may raise any exception on a corrupt file
        error_key = "damaged"
    content = _build_content("".join(fragments), extraction)
    if length <= MAX_STAMP_CHARS:  # what OCR could not read is then the whole file
        error_key = next((r for r in _OCR_FAILURE_REASONS if r in content.skip_reasons), error_key)
    content = content._replace(
        capture_date=metadata.capture_date, camera=metadata.camera, error_key=error_key
    )
    yield truncate_content_text(content, max(max_chars, segment_limit))


def _read_photo_text(file: BinaryIO, extraction: ExtractionContext) -> Iterator[str]:
    from tui.content.extractors.images import read_image

    file.seek(0)
    return read_image(file, extraction)


def _reject_raw_photo(file: BinaryIO, extraction: ExtractionContext) -> Iterator[str]:
    """Treat a camera's RAW file as a photo without text, without decoding it."""
    extraction.record_skip_reason(INEXACT_OCR)
    return iter(())


def _build_content(text: str, extraction: ExtractionContext) -> ExtractedContent:
    has_secret = contains_secret(text) or contains_secret(extraction.title)
    # Callers show the first reason, and that OCR is inexact is the least specific.
    reasons = tuple(sorted(extraction.skip_reasons, key=INEXACT_OCR.__eq__))
    return ExtractedContent(
        title=extraction.title,
        text=text,
        has_secret=has_secret,
        layout=encode_layout(extraction.boxes),
        is_ocr_applied=extraction.with_ocr and OCR_UNAVAILABLE not in reasons,
        embedded_fields=tuple(extraction.embedded_fields.items()),
        skip_reasons=reasons,
    )


def truncate_content_text(content: ExtractedContent, max_chars: int) -> ExtractedContent:
    return (
        content._replace(text=content.text[:max_chars], is_truncated=True)
        if len(content.text) > max_chars
        else content
    )
