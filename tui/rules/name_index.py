"""File names joined into one string, which is much faster to search than each name in turn."""

import re
from bisect import bisect
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from unicodedata import normalize

from tui.filesystem.entry import Entry
from tui.filesystem.names import normalize_for_search

NAME_SEPARATOR = "\0"  # precedes every name, and cannot occur in one


class NameIndex:
    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries

    @cached_property
    def nfc_names(self) -> list[str]:
        """The names in NFC, with their letter case preserved."""
        return [normalize("NFC", entry.name) for entry in self.entries]

    def find_names_containing_any(self, substrings: Iterable[str]) -> list[tuple[Entry, str]]:
        """Return each entry whose normalized name contains any of `substrings`, with that name."""
        text, offsets = self._text, self._offsets
        matches = (
            re.finditer(re.escape(substring or NAME_SEPARATOR), text) for substring in substrings
        )
        positions = sorted(
            {bisect(offsets, match.start()) for iterator in matches for match in iterator}
        )
        return [(self.entries[n - 1], text[offsets[n - 1] + 1 : offsets[n]]) for n in positions]

    @cached_property
    def _text(self) -> str:
        return normalize_for_search("".join([NAME_SEPARATOR + entry.key for entry in self.entries]))

    @cached_property
    def _offsets(self) -> list[int]:
        lengths = [len(name) + 1 for name in self._text.split(NAME_SEPARATOR)[1:]]
        return list(accumulate(lengths, initial=0))
