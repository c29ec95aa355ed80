"""Keeps the index equal to the directory tree, and answers queries from it."""

import os
import sqlite3
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import TYPE_CHECKING

from tui.content.cache import prune_cache
from tui.content.cache_files import format_stat_fingerprint, split_path
from tui.content.metadata import DOCUMENT_CHARS, ExtractedContent
from tui.filesystem.entry import FILE, Entry
from tui.job import Job
from tui.messages import TidyError, t
from tui.search.database import FileKey, FileRecord, IndexDatabase
from tui.search.records import build_document_columns, build_name_columns, compute_logic_version
from tui.search.results import SearchMatch, SearchResults
from tui.search.terms import Term, parse_query

if TYPE_CHECKING:
    from tui.content.metadata import ContentReader
    from tui.filesystem.snapshot import Snapshot
    from tui.paperwork.analysis import KindKeywords

MAX_INDEXED_CHARS = 200_000  # of one file
MAX_SNIPPET_COUNT = 200
_BATCH_SIZE = 500
_BATCH_SECONDS = 0.5
# Failures that the file did not cause -> the seconds until it is read again.
_RETRY_SECONDS = {
    "insight.denied": 0,
    "insight.failed": 0,
    "insight.ocr_unavailable": 0,
    "insight.too_slow": 86_400,
}

type _StaleFiles = dict[Entry, tuple[FileKey, str]]  # the key and the fingerprint


class SearchIndex:
    """The index of one directory tree. `find_matches` may run during a `refresh_records`."""

    def __init__(self, snapshot: Snapshot, kind_keywords: KindKeywords) -> None:
        self._snapshot = snapshot
        self._kind_keywords = kind_keywords
        self._database = IndexDatabase(os.fsencode(snapshot.path))
        self._entries: dict[bytes, dict[bytes, Entry]] = {}  # by directory and name

    def close(self) -> None:
        self._database.close()

    def refresh_records(self, get_reader: Callable[[], ContentReader], job: Job) -> None:
        """Index new and changed files: all names first, then contents. This may run OCR.

        Cancelling `job` keeps the finished records. If the index cannot be written, it is kept in
        memory.
        """
        prune_cache(self._snapshot.path)
        for attempt_index in range(3):
            try:
                return self._update_database(get_reader, job)
            except (OSError, sqlite3.Error) as error:
                if attempt_index == 2:
                    raise TidyError("search.index_failed", why=str(error)) from None
                self._database.reset_after_error(error, use_memory=attempt_index > 0)
        return None

    def _update_database(self, get_reader: Callable[[], ContentReader], job: Job) -> None:
        version = compute_logic_version(self._kind_keywords)
        states = self._database.read_file_states(time.time())
        stale_files: _StaleFiles = {}
        name_records = []
        self._entries = self._list_searchable_files(job)
        for directory, entries_by_name in self._entries.items():
            job.raise_if_cancelled()
            states_by_name = states.get(directory, {})
            for name, entry in entries_by_name.items():
                try:
                    # The snapshot has no ctime, and may be out of date.
                    fingerprint = format_stat_fingerprint(os.lstat(directory + name))
                except OSError:
                    continue
                state = states_by_name.pop(name, "")
                if state != f"{fingerprint} {version}{entry.protection_reason}":
                    stale_files[entry] = (key := (directory, name)), fingerprint
                    if not state.startswith(f"{fingerprint} "):
                        columns = build_name_columns(entry.path)
                        name_records.append(FileRecord(key, fingerprint, columns))
        self._database.erase_files([(d, name) for d, names in states.items() for name in names])
        if stale_files:
            for start in range(0, len(name_records), _BATCH_SIZE):
                job.raise_if_cancelled()
                job.report_progress(t("search.indexing"), start, len(name_records))
                self._database.write_records(name_records[start : start + _BATCH_SIZE])
            with closing(self._read_records(stale_files, version, get_reader(), job)) as records:
                self._write_in_batches(records, job)
            if len(stale_files) > _BATCH_SIZE:
                prune_cache()  # the first check of a directory is slow; spare the next query

    def _list_searchable_files(self, job: Job) -> dict[bytes, dict[bytes, Entry]]:
        snapshot, files_by_parent = self._snapshot, dict[Entry, dict[bytes, Entry]]()
        for entry in snapshot.walk(snapshot.root, job):
            if entry.kind is FILE and entry.parent and not _is_excluded(entry):
                files_by_parent.setdefault(entry.parent, {})[os.fsencode(entry.name)] = entry
        return {
            split_path(os.path.join(snapshot.get_absolute_path(parent), ""))[0]: files
            for parent, files in files_by_parent.items()
        }

    def _read_records(
        self, files: _StaleFiles, version: str, reader: ContentReader, job: Job
    ) -> Generator[FileRecord]:
        from tui.content.extractors.pipeline import truncate_content_text
        from tui.content.secrets import is_secret_path
        from tui.paperwork.analysis import DocumentAnalyzer

        analyzer = DocumentAnalyzer(self._kind_keywords)
        contents = reader.stream_contents(list(files), job, MAX_INDEXED_CHARS, with_ocr=True)
        for entry, content in contents:
            if content.has_secret or is_secret_path(self._snapshot.get_absolute_path(entry)):
                content = ExtractedContent(has_secret=True)
            excerpt = truncate_content_text(content, DOCUMENT_CHARS)
            document = analyzer.analyze_entry(entry, excerpt)
            tags = (content.artist, content.album, content.camera)
            yield FileRecord(
                *files[entry],
                build_document_columns(entry.path, document, " ".join([content.text, *tags])),
                version + entry.protection_reason,
                time.time() + _RETRY_SECONDS.get(content.error_key, float("inf")),
                bool(document.unreadable or content.error_key or content.has_secret),
                document.kind,
            )

    def _write_in_batches(self, records: Iterable[FileRecord], job: Job) -> None:
        batch: list[FileRecord] = []
        written_at = time.monotonic()
        try:
            for record in records:
                batch.append(record)
                job.raise_if_cancelled()
                if len(batch) >= _BATCH_SIZE or time.monotonic() - written_at > _BATCH_SECONDS:
                    full_batch, batch = batch, []
                    self._database.write_records(full_batch)
                    written_at = time.monotonic()
        finally:
            if batch:
                self._database.write_records(batch)

    def find_matches(self, query: str, job: Job) -> SearchResults:
        """Return the files that have all terms of `query`, or else the most, best first.

        The first `MAX_SNIPPET_COUNT` have snippets.
        """
        try:
            return self._run_query(query, job)
        except (OSError, sqlite3.Error) as error:
            self._database.reset_after_error(error, use_memory=False)
            raise TidyError("search.index_failed", why=str(error)) from None

    def _run_query(self, query: str, job: Job) -> SearchResults:
        def has_match(expression: str) -> bool:
            job.raise_if_cancelled()
            return database.has_match(expression)

        database = self._database
        terms = parse_query(query, has_match)
        results = SearchResults(query, [], database.count_unread_files())
        if not terms:
            return results
        job.raise_if_cancelled()
        expression = " AND ".join(f"({term.expression})" for term in terms)
        rows = database.rank_matches(expression)
        if is_partial := not rows and len(terms) > 1:
            best_ids = self._find_ids_with_most_terms(terms, job)
            expression = " OR ".join(term.expression for term in terms)
            rows = [row for row in database.rank_matches(expression) if row[0] in best_ids]
        job.raise_if_cancelled()
        snippets = database.read_snippets(expression, [row[0] for row in rows[:MAX_SNIPPET_COUNT]])
        matches = [
            SearchMatch(entry, kind, snippets.get(row_id, ""))
            for row_id, directory, name, kind in rows
            if (entry := self._entries.get(directory, {}).get(name))
        ]
        return results._replace(matches=matches, is_partial=is_partial and bool(matches))

    def _find_ids_with_most_terms(self, terms: list[Term], job: Job) -> set[int]:
        """Return the ids with the greatest weight of `terms`, if that is at least half of all."""
        weights: dict[int, float] = {}
        for term in terms:
            job.raise_if_cancelled()
            for row_id in self._database.find_matching_ids(term.expression):
                weights[row_id] = weights.get(row_id, 0) + term.weight
        min_weight = max([sum(term.weight for term in terms) / 2, *weights.values()])
        return {row_id for row_id, weight in weights.items() if weight >= min_weight}


def _is_excluded(entry: Entry) -> bool:
    """Return whether `entry` is hidden or ignored. Other protected files are searched by name."""
    return bool(entry.protection_reason) and (
        entry.protection_reason in ("ignored", "hidden", "system")
        or entry.name.startswith((".", "~$"))
    )
