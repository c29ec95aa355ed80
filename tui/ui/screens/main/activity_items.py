"""The items of the activity log: requests, tool calls, replies and notes."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from tui.conversation import ToolCall, ToolResult
from tui.messages import t
from tui.ui.rendering.text import (
    Line,
    add_hanging_indent,
    justify_line,
    measure_width,
    render_bar,
    truncate_middle,
    wrap_text,
)

_MAX_DETAIL_CHARACTERS = 20_000


class LogItem:
    """A log item. `cached_rows` is valid until the item or the width changes."""

    def __init__(self, text: str = "", style: str = "") -> None:
        self.text = text
        self.style = style
        self.is_expanded = False
        self.cached_rows: list[LogRow] | None = None

    def format_lines(self, width: int) -> list[Line]:
        return wrap_text(self.text.strip("\n"), width, self.style) if self.text.strip() else []


class LogRow(NamedTuple):
    item: LogItem
    line: Line


class CallbackItem(LogItem):
    def __init__(self, format_lines: Callable[[int], list[Line]]) -> None:
        super().__init__()
        self._format_lines = format_lines

    def format_lines(self, width: int) -> list[Line]:
        return self._format_lines(width)


class RequestItem(LogItem):
    def format_lines(self, width: int) -> list[Line]:
        return [
            [],
            *add_hanging_indent(("› ", "accent bold"), wrap_text(self.text, width - 2, "bold")),
        ]


class SuggestionHeadingItem(LogItem):
    def format_lines(self, width: int) -> list[Line]:
        return [[], *wrap_text(t("screen.try"), width, "dim")]


class SuggestionItem(LogItem):
    def format_lines(self, width: int) -> list[Line]:
        return add_hanging_indent(("  › ", "dim"), wrap_text(self.text, width - 4, "accent"))


class ReasoningItem(LogItem):
    def format_lines(self, width: int) -> list[Line]:
        heading = f"{'▾' if self.is_expanded else '▸'} {t('screen.reasoning', n=len(self.text))}"
        return [
            [(heading, "dim")],
            *(_format_expanded_text(self.text, width) if self.is_expanded else []),
        ]


class ToolCallItem(LogItem):
    def __init__(self, call: ToolCall) -> None:
        super().__init__()
        self.call = call
        self.result: ToolResult | None = None
        self.seconds = 0.0

    def format_lines(self, width: int) -> list[Line]:
        result, arguments = self.result, self.call.arguments
        arguments_text = (
            arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        )
        status_icon = (
            ("… ", "accent")
            if not result
            else ("✓ ", "good")
            if result.is_success
            else ("✗ ", "bad")
        )
        pending_text = truncate_middle(arguments_text, width - 4) if arguments else ""
        summary, count = _split_trailing_count(result.summary) if result else (pending_text, "")
        heading = [status_icon, (f"{self.call.name[:40]}  ", "dim")]
        summary_lines = wrap_text(summary, width - len(count) - 3, "" if result else "dim")
        fits_one_line = (
            len(summary_lines) == 1
            and measure_width(heading + summary_lines[0]) + len(count) < width
        )
        lines = (
            [heading + summary_lines[0]]
            if fits_one_line
            else [heading, *add_hanging_indent(("  ", ""), summary_lines)]
        )
        lines[-1] = justify_line(lines[-1], [(count, "bold")], width)
        if self.is_expanded:
            result_text = (result.model_text or result.text or result.summary) if result else ""
            lines += _format_expanded_text(
                f"{arguments_text}\n→ {result_text}\n{self.seconds:.2f} s", width
            )
        return lines


class ReplyItem(LogItem):
    """A reply, without the lines that repeat the summary of a tool call in `results`."""

    def __init__(self, results: list[ToolResult], text: str = "", style: str = "") -> None:
        super().__init__(text, style)
        self._duplicate_lines = set[str]()
        for result in results:
            description, count = _split_trailing_count(result.summary)
            self._duplicate_lines.add(result.summary)
            if count:
                self._duplicate_lines.add(
                    t("agent.staged", what=description, n=int(count.replace(",", "")))
                )

    def format_lines(self, width: int) -> list[Line]:
        new_lines = [
            line for line in self.text.split("\n") if not line or line not in self._duplicate_lines
        ]
        return self._format_text("\n".join(new_lines).strip("\n"), width)

    def _format_text(self, text: str, width: int) -> list[Line]:
        return [
            line
            for row in (text.split("\n") if text.strip() else ())
            for line in _fit_bar_chart_row(row, width) or wrap_text(row, width, self.style)
        ]


class MarkdownReplyItem(ReplyItem):
    def _format_text(self, text: str, width: int) -> list[Line]:
        from tui.ui.rendering.markdown import render_markdown

        return render_markdown(text, width)


def _fit_bar_chart_row(row: str, width: int) -> list[Line]:
    """Return a bar chart `row` with its bar shortened to fit `width`, or [] for any other row."""
    if not (match := re.fullmatch(r"([^━╸]+ )([━╸]+ *)( [^━╸]{7} +[\d,]+)", row)):
        return []
    label, bar_text, figures = match.groups()
    bar_width = max(1, len(bar_text) - max(0, measure_width([(row, "")]) - width))
    return [
        [
            (label, ""),
            (render_bar(bar_text.count("━") / len(bar_text), bar_width), "accent"),
            (figures, ""),
        ]
    ]


def _split_trailing_count(summary: str) -> tuple[str, str]:
    """Split `summary` into its text and the optional count that follows two spaces."""
    description, _, count = summary.rpartition("  ")
    return (
        (description, count)
        if description and count.replace(",", "").isdecimal()
        else (summary, "")
    )


def _format_expanded_text(text: str, width: int) -> list[Line]:
    lines = wrap_text(text[:_MAX_DETAIL_CHARACTERS].strip(), width - 2, "dim")
    return [[("│ ", "edge"), *line] for line in lines]
