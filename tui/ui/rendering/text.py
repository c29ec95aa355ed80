"""Layout of styled text lines. Markup is never parsed, and all text is sanitized for display."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from rich.cells import cell_len, chop_cells, set_cell_size

from tui.messages.text import escape_controls_except_newlines
from tui.ui.rendering.cell_width import sanitize_for_terminal

type Span = tuple[str, str]  # (text, style name defined in `themes.py`)
Line = list[Span]

_WORD_PATTERN = r"(?:[\u2e80-\u9fff][，。、；：！？）”]*|[^ \u2e80-\u9fff]+)(?: ·)?| +"


def measure_width(line: Sequence[Span]) -> int:
    return sum(cell_len(sanitize_for_terminal(text)) for text, _ in line)


def truncate_middle(text: str, width: int) -> str:
    """Truncate `text` to `width` cells by removing the middle, because both ends distinguish
    similar names and paths.
    """
    text = sanitize_for_terminal(text)
    if cell_len(text) <= width:
        return text
    if width < 1:
        return ""
    tail = text[len(text) - width // 3 :]
    while cell_len(tail) > width // 3:
        tail = tail[1:]
    return set_cell_size(text, width - cell_len(tail) - 1).rstrip() + "…" + tail


def truncate_distinct_from_siblings(text: str, siblings: Sequence[str], width: int) -> str:
    """Truncate `text` to `width` cells. If the result equals that of one of `siblings`, keep the
    part where they first differ.
    """
    truncated = truncate_middle(text, width)
    collisions = [
        sibling
        for sibling in siblings
        if sibling != text and truncate_middle(sibling, width) == truncated
    ]
    if not collisions or width < 12:
        return truncated
    common_prefix = text[
        : min(measure_common_prefix_length(text, sibling) for sibling in collisions)
    ]
    start = len(common_prefix) - min(
        len(common_prefix) - len(common_prefix.rstrip("0123456789")), width // 3
    )
    head = set_cell_size(sanitize_for_terminal(text), width // 4).rstrip()
    return f"{head}…{truncate_middle(text[start:], width - cell_len(head) - 1)}"


def truncate_pair(old: str, new: str, width: int) -> tuple[str, str]:
    """Truncate `old` and `new` to `width` cells in total. `new` has priority, but up to a third of
    `width` is reserved for `old`.
    """
    new = truncate_middle(new, width - min(cell_len(sanitize_for_terminal(old)), width // 3))
    return truncate_middle(old, width - cell_len(new)), new


def truncate_and_pad(text: str, width: int, *, align_right: bool = False) -> str:
    text = truncate_middle(text, width)
    padding = " " * (width - cell_len(text))
    return padding + text if align_right else text + padding


def clip_line(line: Sequence[Span], width: int) -> Line:
    spans = [(sanitize_for_terminal(text), style) for text, style in line if text]
    if sum(cell_len(text) for text, _ in spans) <= width:
        return spans
    clipped: Line = []
    for text, style in spans:
        if cell_len(text) >= width:
            return [*clipped, (set_cell_size(text, width - 1) + "…", style)] if width > 0 else []
        clipped.append((text, style))
        width -= cell_len(text)
    return clipped


def justify_line(left: Sequence[Span], right: Sequence[Span], width: int) -> Line:
    """Align `left` and `right` to opposite edges of `width` cells. `left` is truncated first."""
    right = clip_line(right, width * 2 // 3)
    available_width = width - measure_width(right)
    left = clip_line(left, available_width - bool(right))
    return [*left, (" " * (available_width - measure_width(left)), ""), *right] if right else left


def wrap_text(text: str, width: int, style: str = "") -> list[Line]:
    paragraphs = map(sanitize_for_terminal, escape_controls_except_newlines(text).split("\n"))
    return [[(row, style)] for line in paragraphs for row in _wrap_line(line, max(width, 4))]


def wrap_spans(line: Sequence[Span], width: int) -> list[Line]:
    """Wrap `line` to `width` cells, preserving the style of each span."""
    spans = [(sanitize_for_terminal(text), style) for text, style in line if text]
    if len(spans) == 1:
        return wrap_text(spans[0][0], width, spans[0][1])
    # Wrapping only adds and removes spaces, so other characters map to their styles in order.
    styles = (style for text, style in spans for character in text if character != " ")
    return [
        [
            ("".join(characters), style)
            for style, characters in groupby(
                row, lambda character: "" if character == " " else next(styles)
            )
        ]
        for row in _wrap_line("".join(text for text, _ in spans), max(width, 4))
    ]


@lru_cache(maxsize=512)
def _wrap_line(line: str, width: int) -> list[str]:
    """Wrap `line` to `width` cells. Chinese text may break between any two characters, except
    before punctuation.
    """
    if cell_len(line) <= width:
        return [line]
    indent = " " * min(len(line) - len(line.lstrip(" ")), width // 2)
    rows, used_width = [""], 0
    for word in re.findall(_WORD_PATTERN, line):
        available_width = width - len(indent)
        for fragment in (
            chop_cells(word, available_width) if cell_len(word) > available_width else [word]
        ):
            if used_width + cell_len(fragment) > width:
                if fragment.isspace():
                    used_width = width
                    continue
                rows.append(indent)
                used_width = len(indent)
            rows[-1] += fragment
            used_width += cell_len(fragment)
    return rows


def add_hanging_indent(marker: tuple[str, str], lines: list[Line]) -> list[Line]:
    indent = (" " * measure_width([marker]), "")
    return [[indent if index else marker, *line] for index, line in enumerate(lines)]


def render_bar(fraction: float, width: int) -> str:
    full_cells, half_cells = divmod(max(1, round(min(fraction, 1) * width * 2)), 2)
    return ("━" * full_cells + "╸" * half_cells).ljust(width)


def measure_common_prefix_length(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def highlight_difference(old: str, new: str, style: str) -> Line:
    """Return `new` as spans, with `style` applied to the part that differs from `old`."""
    old, new = sanitize_for_terminal(old), sanitize_for_terminal(new)
    start = measure_common_prefix_length(old, new)
    end = len(new) - measure_common_prefix_length(old[start:][::-1], new[start:][::-1])
    return [(new[:start], ""), (new[start:end], style), (new[end:], "")]


def highlight_path_difference(old: str, new: str, style: str) -> Line:
    """Like `highlight_difference`, but compare directory components as units and only the filename
    by character.
    """
    *old_directories, old_name = old.split("/")
    *directories, name = new.split("/")
    common_count = measure_common_prefix_length(old_directories, directories)
    spans = [
        (f"{part}/", "" if index < common_count else style)
        for index, part in enumerate(directories)
    ]
    return spans + highlight_difference(old_name, name, style)
