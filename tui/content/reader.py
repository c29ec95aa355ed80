"""Content reading: from the cache, in process for a few plain text files, or else in workers."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import datetime
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from tui.content.cache import ContentCache, prune_cache
from tui.content.extractors.file_types import (
    HEAD_BYTES,
    NON_TEXT_EXTENSIONS,
    TEXTLESS_EXTENSIONS,
    detect_file_type,
    get_skip_reason,
    sniff_file_type,
)
from tui.content.extractors.pipeline import (
    extract_segments,
    open_regular_file,
    truncate_content_text,
)
from tui.content.extractors.registry import (
    EXTRACTORS,
    OCR_EXTENSIONS,
    PHOTO_EXTENSIONS,
    VIDEO_EXTENSIONS,
)
from tui.content.metadata import (
    EXCERPT_CHARS,
    INEXACT_OCR,
    MAX_TEXT_CHARS,
    OCR_UNAVAILABLE,
    SEGMENT_OVERLAP_CHARS,
    UNKNOWN_DATE,
    UNKNOWN_FILE_TYPE,
    UNREADABLE_DATE,
    WHOLE_TEXT,
    ExtractedContent,
)
from tui.filesystem.entry import DIRECTORY, FILE, Entry
from tui.filesystem.extensions import EXTENSIONS_BY_CATEGORY
from tui.filesystem.snapshot import Snapshot
from tui.job import Job
from tui.messages import t

if TYPE_CHECKING:
    from tui.content.worker_pool import WorkerPool

_DOCUMENT_EXTENSIONS = frozenset(EXTENSIONS_BY_CATEGORY["Documents"])
_MAX_IN_PROCESS_FILES = 500  # plain text files; above this, worker processes are faster
# Not caused by the file's contents, so not cached.
_TRANSIENT_ERROR_KEYS = frozenset(("denied", "failed", "too_slow"))
_MAX_CACHED_CHARS = 10_000_000  # per file; a longer text is extracted again for each search


class FileReader:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._timed_out_entries: set[Entry] = (
            set()
        )  # so that later rules do not wait for the timeout again
        prune_cache(snapshot.path)

    def read_capture_dates(self, entries: Sequence[Entry], job: Job) -> dict[Entry, datetime]:
        media_entries = [
            e
            for e in entries
            if e.ext in PHOTO_EXTENSIONS or e.ext in VIDEO_EXTENSIONS or not e.ext
        ]
        dates, denied_key = {}, "insight.denied"
        for entry, content in self.stream_contents(media_entries, job, 0):
            if content.capture_date:
                dates[entry] = content.capture_date
            elif UNREADABLE_DATE in content.skip_reasons or (
                content.error_key
                and not content.is_ocr_applied  # undecodable pixels do not affect the metadata
                and (entry.ext or content.error_key == denied_key)
            ):
                dates[entry] = UNKNOWN_DATE
        return dates

    def detect_file_types(self, entries: Sequence[Entry], job: Job) -> dict[Entry, str]:
        file_types, progress_label = {}, t("insight.reading")
        for completed_count, entry in enumerate(entries):
            job.raise_if_cancelled()
            job.report_progress(progress_label, completed_count, len(entries))
            try:
                if (
                    _is_unprotected_file(entry)
                    and entry.size
                    and (file_type := self._sniff_entry_file_type(entry))
                ):
                    file_types[entry] = file_type
            except OSError:
                file_types[entry] = UNKNOWN_FILE_TYPE
        return file_types

    def read_contents(
        self, entries: Sequence[Entry], job: Job, max_chars: int = EXCERPT_CHARS
    ) -> dict[Entry, ExtractedContent]:
        contents = dict(self.stream_contents(entries, job, max_chars))
        return {entry: contents[entry] for entry in entries}

    def stream_texts(
        self, entries: Sequence[Entry], job: Job, *, with_ocr: bool = False
    ) -> Iterator[tuple[Entry, ExtractedContent]]:
        readable_entries = []
        for entry in entries:
            if entry.ext not in NON_TEXT_EXTENSIONS or (with_ocr and entry.ext in OCR_EXTENSIONS):
                readable_entries.append(entry)
            elif entry.kind is FILE and entry.size and (reason := get_skip_reason(entry.key)):
                yield entry, ExtractedContent(skip_reasons=(reason,))
            elif entry.kind is not FILE or entry.ext not in TEXTLESS_EXTENSIONS:
                readable_entries.append(entry)
        yield from self.stream_contents(readable_entries, job, MAX_TEXT_CHARS, with_ocr=with_ocr)

    def stream_contents(
        self, entries: Sequence[Entry], job: Job, max_chars: int, *, with_ocr: bool = False
    ) -> Iterator[tuple[Entry, ExtractedContent]]:
        readable_entries = []
        for entry in entries:
            if entry.protection_reason:
                yield entry, ExtractedContent(error_key=f"holds.{entry.protection_reason}")
            elif entry.kind is DIRECTORY:
                yield entry, ExtractedContent(skip_reasons=("directory",))
            elif entry.kind is not FILE or not entry.size or _has_no_extractor(entry):
                yield entry, ExtractedContent()
            else:
                readable_entries.append(entry)
        if not readable_entries:
            return
        with closing(ContentCache(self._snapshot.path)) as cache:
            progress = _ReadProgress(job, len(readable_entries))
            for entry, content in self._stream_cached_or_extracted_content(
                readable_entries, job, max_chars, cache, with_ocr, progress
            ):
                progress.report_progress()
                progress.completed_count += max_chars != WHOLE_TEXT or not content.is_truncated
                if content.error_key:
                    content = content._replace(error_key=f"insight.{content.error_key}")
                yield entry, truncate_content_text(content, max_chars)

    def _stream_cached_or_extracted_content(
        self,
        entries: list[Entry],
        job: Job,
        max_chars: int,
        cache: ContentCache,
        with_ocr: bool,
        progress: _ReadProgress,
    ) -> Iterator[tuple[Entry, ExtractedContent]]:
        worker_entries: list[tuple[Entry, _CacheWriter]] = []
        tasks: list[tuple[str, str]] = []
        in_process_count = 0
        for entry in entries:
            job.raise_if_cancelled()
            path = self._snapshot.get_absolute_path(entry)
            try:
                stat_result = os.lstat(path)
                content = cache.get(path, stat_result)
                if content and _is_sufficient(content, max_chars, with_ocr):
                    yield entry, content
                    continue
                cache.end_read_transaction()
                file_type = detect_file_type(entry.ext, partial(_read_head, path))
            except OSError:
                yield entry, ExtractedContent(error_key="denied")
                continue
            writer = _CacheWriter(cache, path, stat_result, is_segmented=max_chars == WHOLE_TEXT)
            if entry in self._timed_out_entries:
                yield entry, ExtractedContent(error_key="too_slow")
            elif file_type not in EXTRACTORS:
                error_key = "format" if entry.ext in _DOCUMENT_EXTENSIONS else ""
                yield entry, ExtractedContent(error_key=error_key, skip_reasons=("format",))
            elif (
                file_type == "txt"
                and (in_process_count := in_process_count + 1) <= _MAX_IN_PROCESS_FILES
            ):
                for content in extract_segments(path, file_type, max_chars, with_ocr):
                    job.raise_if_cancelled()
                    writer.add_segment(content)
                    yield entry, content
            else:
                worker_entries.append((entry, writer))
                tasks.append((path, file_type))
        if tasks:
            from tui.content.worker_pool import WorkerPool

            cache.end_read_transaction()
            progress.start_estimate(pool := WorkerPool(tasks, max_chars, with_ocr))
            for task_index, content in pool.run_tasks(job, progress.report_progress):
                entry, writer = worker_entries[task_index]
                if content.error_key == "too_slow":
                    self._timed_out_entries.add(entry)
                writer.add_segment(content)
                yield entry, content

    def _sniff_entry_file_type(self, entry: Entry) -> str:
        return sniff_file_type(_read_head(self._snapshot.get_absolute_path(entry)))


class _ReadProgress:
    """Reports the files read and, once OCR has started, an estimate of the remaining time."""

    def __init__(self, job: Job, total_count: int) -> None:
        self.completed_count = 0
        self._job = job
        self._total_count = total_count
        self._label = t("insight.reading")
        self._pool: WorkerPool | None = None
        self._start_time, self._start_count = 0.0, 0

    def start_estimate(self, pool: WorkerPool) -> None:
        """Measure the rate from now, because the cached files took no time."""
        self._pool, self._start_time, self._start_count = pool, monotonic(), self.completed_count

    def report_progress(self) -> None:
        completed_count, total_count = self.completed_count, self._total_count
        if not (self._pool and self._pool.has_started_ocr):
            self._job.report_progress(self._label, completed_count, total_count)
            return
        sample_count = completed_count - self._start_count
        seconds_per_file = sample_count and (monotonic() - self._start_time) / sample_count
        self._job.report_progress(
            t("insight.recognizing"),
            completed_count,
            total_count,
            remaining_seconds=seconds_per_file * (total_count - completed_count),
        )


class _CacheWriter:
    """Caches the content of one file, joining its segments if there are several."""

    def __init__(
        self, cache: ContentCache, path: str, stat_result: os.stat_result, *, is_segmented: bool
    ) -> None:
        self._cache, self._path, self._stat_result = cache, path, stat_result
        self._is_segmented = is_segmented
        self._text: str | None = ""  # None once the joined text must not be cached

    def add_segment(self, content: ExtractedContent) -> None:
        if content.error_key == OCR_UNAVAILABLE:
            return  # another version of Python may share the cache
        if content.has_secret or (
            not self._is_segmented and content.error_key not in _TRANSIENT_ERROR_KEYS
        ):
            self._put_content(content)
            self._text = None
        elif self._text is not None and content.error_key not in _TRANSIENT_ERROR_KEYS:
            text = self._text + content.text[SEGMENT_OVERLAP_CHARS if self._text else 0 :]
            self._text = text if content.is_truncated and len(text) <= _MAX_CACHED_CHARS else None
            if not content.is_truncated:
                self._put_content(content._replace(text=text))

    def _put_content(self, content: ExtractedContent) -> None:
        if INEXACT_OCR in content.skip_reasons:
            # Closing commits the row, so that a kill loses no finished OCR.
            with closing(ContentCache()) as cache:
                cache.put(self._path, self._stat_result, content)
        else:
            self._cache.put(self._path, self._stat_result, content)


def _is_sufficient(content: ExtractedContent, max_chars: int, with_ocr: bool) -> bool:
    has_enough_text = not content.is_truncated or len(content.text) >= max_chars
    return has_enough_text and (content.is_ocr_applied or not with_ocr)


def _read_head(path: str) -> bytes:
    with open_regular_file(path) as file:
        return file.read(HEAD_BYTES)


def _has_no_extractor(entry: Entry) -> bool:
    """Return whether the name alone shows that neither text nor metadata can be extracted."""
    if entry.ext not in NON_TEXT_EXTENSIONS:
        return False
    return entry.ext not in EXTRACTORS or get_skip_reason(entry.key) == "archive"


def _is_unprotected_file(entry: Entry) -> bool:
    return entry.kind is FILE and not entry.protection_reason
