"""Search results, and their text for users."""

import re
from typing import NamedTuple

from tui.filesystem.entry import Entry
from tui.messages import t
from tui.messages.text import escape_control_characters
from tui.rules.taxonomy import get_localized_kind_name
from tui.search.terms import MATCH_END, MATCH_START, TOKEN_SEPARATOR


class SearchMatch(NamedTuple):
    entry: Entry
    kind: str
    marked_snippet: str  # as indexed, with `MATCH_START` and `MATCH_END` around each match

    def split_snippet(self) -> list[str]:
        """Return the snippet as one line, in parts. Those at odd indices matched the query."""
        line = " ".join(self.marked_snippet.replace(TOKEN_SEPARATOR, "").split())
        return re.split(f"[{MATCH_START}{MATCH_END}]", line)

    @property
    def snippet(self) -> str:
        return "".join(self.split_snippet()) if self.marked_snippet else ""

    def format_kind(self) -> str:
        return self.kind and get_localized_kind_name(self.kind)

    def format_line(self) -> str:
        kind = f"[{self.format_kind()}]" if self.kind else ""
        line = "  ".join(filter(None, [self.entry.path, kind, self.snippet]))
        return escape_control_characters(line)


class SearchResults(NamedTuple):
    query: str
    matches: list[SearchMatch]  # best first
    unread_count: int  # files that were searched by name only
    is_partial: bool = False  # no file has every term, and `matches` have the most

    def format_summary(self) -> str:
        key = "found_partial" if self.is_partial else "found" if self.matches else "found_none"
        summary = t(f"search.{key}", n=len(self.matches), query=self.query[:80])
        return (
            f"{summary} {t('search.unread', n=self.unread_count)}" if self.unread_count else summary
        )

    def format_report(self, max_match_count: int) -> str:
        lines = [f"  {match.format_line()}" for match in self.matches[:max_match_count]]
        if (remaining_count := len(self.matches) - max_match_count) > 0:
            lines.append(t("report.more", n=remaining_count))
        return "\n".join([self.format_summary(), *lines])
