"""Plain text: decoding and title detection."""

import codecs
import re
from collections.abc import Iterator
from typing import IO

from tui.content.extractors.context import ExtractionContext, ExtractionError
from tui.content.extractors.titles import select_non_placeholder_title
from tui.content.metadata import AMBIGUOUS_ENCODING, NEEDS_OCR

_MAX_CARRYOVER_CHARS = 8192  # of an incomplete line that is prepended to the next block
_ANSI_SEQUENCE_PATTERN = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)|\([0B])"
# The signatures of PNG, JPEG, GIF and PDF in base64, as in a notebook or a data URL.
_BASE64_SIGNATURES = ("iVBORw0KGgo", "/9j/4", "R0lGOD", "JVBERi0")
_HEADING_PATTERN = (
    r"\A---\n(?:.+\n){0,30}?title: *(.+)"  # front matter
    r"|\A(?:---\n(?:.*\n){0,30}?---\n)?\s*(?:#{1,6} +(.+)|(.+)\n={3,}$)"
    r"|\A(?:(?!```).*\n){1,10}?# +(.+)"
)


def decode_blocks(
    file: IO[bytes], extraction: ExtractionContext, encoding: str = ""
) -> Iterator[str]:
    """Decode `file` with the declared `encoding`, or else with the one that chardet detects."""
    decoder = codecs.getincrementaldecoder(encoding)("replace") if encoding else None
    while block := file.read(extraction.block_size):
        if not decoder:
            import chardet

            detection = chardet.detect(
                block, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(block) + 1
            )
            if not detection["encoding"]:
                raise ExtractionError("not_text")
            if detection["encoding"] == "ascii":  # a later block may still be in any encoding
                yield block.decode("ascii", "replace")
                continue
            decoder = codecs.getincrementaldecoder(detection["encoding"])("replace")
            text = decoder.decode(block)
            if _is_encoding_ambiguous(text, detection["confidence"]):
                extraction.record_skip_reason(AMBIGUOUS_ENCODING)
        else:
            text = decoder.decode(block)
        if "\ufffd" in text:
            extraction.record_skip_reason(AMBIGUOUS_ENCODING)
        yield text


def _is_encoding_ambiguous(text: str, confidence: float) -> bool:
    """Return True if `confidence` is too low to trust the detected encoding.

    In mostly ASCII text, a few accented letters and a few Chinese words get similar scores.
    """
    if confidence >= 0.75:
        return False
    return confidence < 0.3 or len(text.encode("ascii", "ignore")) > 0.9 * len(text)


def read_text(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    for index, block in enumerate(_decode_line_aligned_blocks(file, extraction)):
        text = block.replace("\r\n", "\n").replace("\r", "\n")
        if "\x1b" in text:
            text = re.sub(_ANSI_SEQUENCE_PATTERN, "", text)
        if any(signature in text for signature in _BASE64_SIGNATURES):
            extraction.record_skip_reason(NEEDS_OCR)
        if index == 0:
            extraction.title = _find_heading(text[:2000])
        yield text


def _decode_line_aligned_blocks(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    """Yield blocks that end at a line break, so that none ends inside CRLF or an ANSI sequence."""
    pending = ""
    for block in decode_blocks(file, extraction):
        if pending:
            end_index = pending.rfind("\n", -_MAX_CARRYOVER_CHARS) + 1 or len(pending)
            yield pending[:end_index]
            block = pending[end_index:] + block
        pending = block
    yield pending


def _find_heading(text: str) -> str:
    # A fast prefilter for the pattern.
    has_marker = any(marker in text for marker in ("#", "===", "---"))
    match = re.match(_HEADING_PATTERN, text, re.MULTILINE) if has_marker else None
    return select_non_placeholder_title(match[match.lastindex or 0].strip("#\"' ")) if match else ""
