"""The state, limits and error type that the text extractors share."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from io import BytesIO
from typing import IO

from tui.content.extractors.registry import OCR_EXTENSIONS, load_extractor
from tui.content.layout import TextBox
from tui.content.metadata import INEXACT_OCR, NEEDS_OCR, OCR_UNAVAILABLE

MAX_NESTING_DEPTH = 5  # of attachments within attachments
MAX_UNPACKED_SIZE = 1_000_000_000  # of a compressed part in bytes, and of its text in characters
MAX_OCR_PAGES = 10  # of one file, with its attachments
MAX_STAMP_CHARS = 400  # a text layer this short may be only a stamp or a footer on a scan


class ExtractionError(Exception):
    """An extraction failure. Its argument is a key of the `insight` messages."""


class ExtractionContext:
    """Per-file state. A text extractor yields text, and records the title and skips here."""

    def __init__(
        self, file_name: str, max_chars: int, parent: ExtractionContext | None = None
    ) -> None:
        self.file_name = file_name
        self.max_chars = max_chars
        # A character takes at most four bytes. Below 8192 characters, chardet is unreliable.
        self.block_size = min(max(max_chars, 8192) * 4, 2**20)
        self.title = ""
        self.requires_text = False  # if True, a file without text is reported as a possible scan
        self.depth: int = parent.depth + 1 if parent else 0
        self.skip_reasons: list[str] = parent.skip_reasons if parent else []
        self.with_ocr: bool = bool(parent and parent.with_ocr)
        self.boxes: list[TextBox] = []  # not those of an attachment
        self.embedded_fields: dict[str, str] = parent.embedded_fields if parent else {}
        self.reads_attached_images = False  # those of an office document are mostly logos
        self.root: ExtractionContext = parent.root if parent else self
        self.ocr_page_count = 0  # counted in `root`
        self.on_ocr_page: Callable[[], None] | None = None  # called in `root`, before each page

    def check_ocr_available(self) -> bool:
        """Return whether OCR is both allowed and installed. If not, record the skip reason."""
        is_available = self.with_ocr and all(map(find_spec, ("rapidocr", "onnxruntime")))
        if self.with_ocr and not is_available:
            self.record_skip_reason(OCR_UNAVAILABLE)
        if not is_available:
            self.record_skip_reason(NEEDS_OCR)
        return is_available

    def begin_ocr_page(self) -> bool:
        """Count a page against `MAX_OCR_PAGES`. Return False if it is past that limit."""
        if self.root.ocr_page_count >= MAX_OCR_PAGES:
            self.record_skip_reason("too_many_pages")
            self.record_skip_reason(NEEDS_OCR)
            return False
        self.root.ocr_page_count += 1
        if self.root.on_ocr_page:
            self.root.on_ocr_page()
        self.record_skip_reason(INEXACT_OCR)
        return True

    def record_skip_reason(self, reason: str) -> None:
        """Record that a visible part is not read. `reason` is a key of the `insight` messages."""
        if reason not in self.skip_reasons:
            self.skip_reasons.append(reason)

    def extract_embedded_file_text(
        self, file_name: str, content: bytes | IO[bytes]
    ) -> Iterator[str]:
        """Yield the text of an attachment or an embedded file, or record why it is skipped."""
        from tui.content.extractors import file_types

        extension = file_types.get_extension(file_name)
        if self.reads_attached_images and extension in OCR_EXTENSIONS:
            yield from self._extract_attached_image_text(file_name, content)
        elif reason := file_types.get_skip_reason(file_name.lower()):
            self.record_skip_reason("unread_attachment" if reason == "archive" else reason)
        elif extension not in file_types.TEXTLESS_EXTENSIONS:
            try:
                file = BytesIO(content) if isinstance(content, bytes) else content
                file_type = file_types.detect_file_type(
                    extension, lambda: file.read(file_types.HEAD_BYTES)
                )
                file.seek(0)
                if reason := file_types.get_skip_reason(f"file.{file_type}"):
                    self.record_skip_reason("unread_attachment" if reason == "archive" else reason)
                elif file_type not in file_types.TEXTLESS_EXTENSIONS:
                    if self.depth >= MAX_NESTING_DEPTH:
                        raise ExtractionError("too_big")
                    yield "\n"
                    yield from load_extractor(file_type)(
                        file, ExtractionContext(file_name, self.max_chars, self)
                    )
                    yield "\n"
            except Exception:  # an unsupported or damaged attachment must not hide the other parts
                self.record_skip_reason("unread_attachment")

    def _extract_attached_image_text(
        self, file_name: str, content: bytes | IO[bytes]
    ) -> Iterator[str]:
        read_image = load_extractor("bmp")  # that of a photo's own extension reads only metadata
        file = BytesIO(content) if isinstance(content, bytes) else content
        try:
            yield from read_image(file, ExtractionContext(file_name, self.max_chars, self))
        except Exception:  # a damaged or huge image must not hide the other parts
            self.record_skip_reason("unread_attachment")
