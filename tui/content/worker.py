"""The entry point of a worker process. Imports are minimal, as they delay the first result."""

import faulthandler
import json
import os
import sys
from contextlib import suppress
from functools import partial

from tui.content import metadata
from tui.content.extractors.pipeline import extract_segments

MAX_MEMORY_BYTES = 1024**3
OCR_PAGE_NOTICE = b"\n"  # written to the response stream before each page is recognised


def serve_requests() -> None:
    """Read one JSON request per line of stdin until EOF, and write one line per segment."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    response_stream = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # keep library output out of the response stream
    # There is one worker for each core, and each library thread counts against the memory limit.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

    def write_line(line: bytes, timeout_seconds: float) -> None:
        faulthandler.cancel_dump_traceback_later()  # the write blocks while the app is busy
        response_stream.write(line)
        response_stream.flush()
        faulthandler.dump_traceback_later(timeout_seconds, exit=True)

    for line in sys.stdin.buffer:
        path, file_type, max_chars, with_ocr, timeout_seconds, ocr_timeout_seconds = json.loads(
            line
        )
        # This watchdog also fires inside C code, and after the app itself has died.
        faulthandler.dump_traceback_later(timeout_seconds, exit=True)
        on_ocr_page = partial(write_line, OCR_PAGE_NOTICE, ocr_timeout_seconds)
        for content in extract_segments(path, file_type, max_chars, with_ocr, on_ocr_page):
            write_line(metadata.encode_content(content) + b"\n", timeout_seconds)
        faulthandler.cancel_dump_traceback_later()
