"""Per-request access to the file data that conditions and templates need."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from tui.content.metadata import (
    DOCUMENT_CHARS,
    UNKNOWN_DATE,
    UNKNOWN_FILE_TYPE,
    ContentReader,
)
from tui.messages import Message

if TYPE_CHECKING:  # small commands must not pay for these imports
    from tui.filesystem.entry import Entry
    from tui.job import Job
    from tui.paperwork.analysis import DocumentAnalyzer, KindKeywords
    from tui.paperwork.corrections import KindCorrection
    from tui.paperwork.document import Document
    from tui.rules.name_index import NameIndex
    from tui.rules.taxonomy import Taxonomy


class EvaluationContext:
    """The caches and unknown results of one request."""

    def __init__(
        self, categories: Taxonomy, reader: ContentReader, job: Job, kind_keywords: KindKeywords
    ) -> None:
        self.categories = categories
        self.reader = reader
        self.job = job
        self.kind_keywords = kind_keywords
        self._documents: dict[Entry, Document] = {}
        self.now = time.time()
        self.unreadable: dict[Entry, Message] = {}  # entries with an unknown value, and the reason
        self.row_notes: list[tuple[Entry, Message]] = []  # added to the reasons of new changes
        self._indexes: list[NameIndex] = []
        self._detected_extensions: dict[Entry, str] = {}

    def get_name_index(self, entries: list[Entry]) -> NameIndex:
        """Return the index of `entries`. Rules with one scope pass the same list, and share it."""
        from tui.rules.name_index import NameIndex

        index = next((i for i in self._indexes if i.entries is entries), None) or NameIndex(entries)
        others = [other for other in self._indexes if other is not index]
        self._indexes = [index, *sorted(others, key=lambda other: -len(other.entries))[:3]]
        return index

    @contextmanager
    def collect_and_report_unreadable(self) -> Iterator[dict[Entry, Message]]:
        """Collect the entries recorded as unreadable within the block, and also report them."""
        previous_reasons, self.unreadable = self.unreadable, {}
        try:
            yield self.unreadable
        finally:
            self.unreadable = (
                previous_reasons | self.unreadable if self.unreadable else previous_reasons
            )

    @contextmanager
    def collect_unreadable_unreported(self) -> Iterator[dict[Entry, Message]]:
        """Collect the entries for which a condition is unknown, without reporting them."""
        reported, self.unreadable = self.unreadable, {}
        try:
            yield self.unreadable
        finally:
            self.unreadable = reported

    @cached_property
    def document_analyzer(self) -> DocumentAnalyzer:
        from tui.paperwork.analysis import DocumentAnalyzer

        return DocumentAnalyzer(self.kind_keywords)

    def build_kind_corrections(self, kinds: Mapping[Entry, str]) -> list[KindCorrection]:
        """Return the corrections that give each entry its value in `kinds`. This may run OCR."""
        contents = self.reader.stream_contents(list(kinds), self.job, DOCUMENT_CHARS, with_ocr=True)
        return [self.document_analyzer.build_correction(e, c, kinds[e]) for e, c in contents]

    def read_documents(self, entries: Sequence[Entry]) -> dict[Entry, Document]:
        """Return the kind and fields of each of `entries`. This may run OCR."""
        documents = self._documents
        unread_entries = [entry for entry in entries if entry not in documents]
        contents = self.reader.stream_contents(
            unread_entries, self.job, DOCUMENT_CHARS, with_ocr=True
        )
        for entry, content in contents:
            documents[entry] = self.document_analyzer.analyze_entry(entry, content)
        return {entry: documents[entry] for entry in entries}

    def read_capture_dates(self, entries: Sequence[Entry]) -> dict[Entry, datetime]:
        """Return the capture dates that exist. A file group uses that of its first dated member.

        The date is UNKNOWN_DATE if no member has one and some member could not be read.
        """
        member_dates = self.reader.read_capture_dates(
            [member for e in entries for member in e.group_members], self.job
        )
        group_dates = {}
        for entry in entries if member_dates else ():
            if dates := [
                member_dates[member] for member in entry.group_members if member in member_dates
            ]:
                group_dates[entry] = next(
                    (date for date in dates if date != UNKNOWN_DATE), UNKNOWN_DATE
                )
        return group_dates

    def build_category_getter(self, entries: Sequence[Entry]) -> Callable[[Entry], str]:
        """Return a function from any of `entries` to its category.

        A file with no extension is classified by its signature. Plain text has none, and may be a
        key or a script, so its category is Other.
        """
        categories, detected_extensions = self.categories, self._detected_extensions
        if extensionless_entries := [
            e for e in entries if not e.ext and e not in detected_extensions
        ]:
            detected_extensions |= dict.fromkeys(
                extensionless_entries, "txt"
            ) | self.reader.detect_file_types(extensionless_entries, self.job)
        if not detected_extensions:
            return categories.classify_entry
        return lambda entry: (
            categories.classify_entry(entry)
            if entry.ext or detected_extensions[entry] in ("txt", UNKNOWN_FILE_TYPE)
            else categories.classify_extension(detected_extensions[entry])
        )

    def list_entries_with_unreadable_type(self, entries: Sequence[Entry]) -> list[Entry]:
        """Return the `entries` whose signature `build_category_getter` could not read."""
        if UNKNOWN_FILE_TYPE not in self._detected_extensions.values():
            return []
        return [
            entry for entry in entries if self._detected_extensions.get(entry) == UNKNOWN_FILE_TYPE
        ]
