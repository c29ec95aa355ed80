"""Render a model's Markdown as styled lines: bold, code, lists, headings, quotes and tables.

Replies contain many filenames and globs, so syntax that could be part of one is kept literal:
single asterisks, underscores, backslashes, brackets and entities. Links are not rendered.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from tui.messages.text import escape_controls_except_newlines
from tui.ui.rendering.text import Line, add_hanging_indent, measure_width, wrap_spans, wrap_text

_BLOCK_PARSER = MarkdownIt("zero").enable(["blockquote", "fence", "heading", "hr", "list", "table"])
# Inline syntax is parsed here, not by markdown-it: CommonMark strips the underscores from
# __init__.py and the asterisks from *.pdf,*.jpg, but keeps the asterisks in **注意：**这里.
_BLOCK_PARSER.disable("inline")
_CODE_PATTERN = r"(?<!`)(?P<ticks>`+)(?P<code>[^`].*?)(?P=ticks)(?!`)"
_BOLD_PATTERN = r"(?<![A-Za-z0-9/*])\*\*(?P<bold>[^\s/].{0,400}?)(?<![\s/])\*\*(?![A-Za-z0-9*])"
_INLINE_PATTERN = re.compile(f"{_CODE_PATTERN}|{_BOLD_PATTERN}")
_MAX_SECTION_CHARS = 8000  # longer sections are not parsed, to avoid input latency
_COLUMN_SEPARATOR = "  "


def render_markdown(text: str, width: int) -> list[Line]:
    """Render `text` as lines of at most `width` cells.

    A streaming reply is rendered repeatedly, so `text` is split into sections that are cached.
    """
    sections: list[str] = []
    is_in_fence = False
    for chunk in re.split(r"\n\n(?=\S)", escape_controls_except_newlines(text)):
        sections.append(f"{sections.pop()}\n\n{chunk}" if is_in_fence else chunk)
        is_in_fence ^= len(re.findall(r"^ *(?:```|~~~)[^`\n]*$", chunk, re.MULTILINE)) % 2 == 1
    return [line for section in sections for line in [[], *_render_section(section, width)]][1:]


@lru_cache(maxsize=256)
def _render_section(text: str, width: int) -> list[Line]:
    if len(text) > _MAX_SECTION_CHARS:
        return wrap_text(text, width)
    return _render_blocks(
        SyntaxTreeNode(_BLOCK_PARSER.parse(text)).children, text.split("\n"), width
    )


def _render_blocks(
    nodes: Sequence[SyntaxTreeNode], source_lines: list[str], width: int
) -> list[Line]:
    """Render `nodes`, separated by a blank line wherever `source_lines` has one."""
    lines: list[Line] = []
    for node in nodes:
        if lines and node.map and not source_lines[node.map[0] - 1].strip("> "):
            lines.append([])
        lines += _render_block(node, source_lines, width)
    return lines


def _render_block(node: SyntaxTreeNode, source_lines: list[str], width: int) -> list[Line]:
    match node.type:
        case "paragraph" | "heading":
            style = "bold" if node.type == "heading" else ""
            rows = node.children[0].content.split("\n")
            return [
                line
                for row in rows
                for line in wrap_spans(_parse_inline_markdown(row, style), width)
            ]
        case "list_item":
            marker = f"{node.info}{node.markup} " if node.info else "• "
            return add_hanging_indent(
                (marker, "dim"),
                _render_blocks(node.children, source_lines, width - len(marker)) or [[]],
            )
        case "blockquote":
            return [
                [("│ ", "edge"), *line]
                for line in _render_blocks(node.children, source_lines, width - 2)
            ]
        case "fence":
            return add_hanging_indent(
                ("  ", ""), wrap_text(node.content.rstrip("\n"), width - 2, "accent")
            )
        case "hr":
            return [[("─" * width, "edge")]]
        case "table":
            return _render_table(node, source_lines, width)
        case _:
            return _render_blocks(node.children, source_lines, width)


def _parse_inline_markdown(text: str, style: str = "") -> Line:
    spans, end = [], 0
    for match in _INLINE_PATTERN.finditer(text):
        spans.append((text[end : match.start()], style))
        code, end = match["code"], match.end()
        spans += (
            [(code, f"accent {style}")] if code else _parse_inline_markdown(match["bold"], "bold")
        )
    return [*spans, (text[end:], style)]


def _render_table(node: SyntaxTreeNode, source_lines: list[str], width: int) -> list[Line]:
    rows = [row for part in node.children for row in part.children]
    texts = [[cell.children[0].content for cell in row.children] for row in rows]
    source_rows = [source_lines[row.map[0]] for row in rows if row.map]
    # Markdown drops cells beyond the last column, for example when a filename contains "|".
    if _extract_alphanumerics("".join(map("".join, texts))) != _extract_alphanumerics(
        "".join(source_rows)
    ):
        return wrap_text("\n".join(source_rows), width)
    header = [_parse_inline_markdown(text, "bold") for text in texts[0]]
    body = [list(map(_parse_inline_markdown, row)) for row in texts[1:]]
    widths = [max(map(measure_width, column)) for column in zip(header, *body, strict=True)]
    table_width = sum(widths) + len(_COLUMN_SEPARATOR) * (len(widths) - 1)
    if table_width > width and body:
        return [line for row in body for line in _render_row_as_list_item(texts[0], row, width)]
    right_aligned_flags = [
        cell.attrs.get("style") == "text-align:right" for cell in rows[0].children
    ]

    def pad_row(row: list[Line]) -> Line:
        line: Line = []
        for cell, column_width, is_right_aligned in zip(
            row, widths, right_aligned_flags, strict=True
        ):
            padding = (" " * (column_width - measure_width(cell)), "")
            line += [
                *([padding, *cell] if is_right_aligned else [*cell, padding]),
                (_COLUMN_SEPARATOR, ""),
            ]
        return line[:-1]

    separator = [("─" * min(table_width, width), "edge")]
    return [*wrap_spans(pad_row(header), width), separator, *map(pad_row, body)]


def _render_row_as_list_item(titles: list[str], row: list[Line], width: int) -> list[Line]:
    """Render `row` of a table that is too wide with one cell per line, so that no filename is
    truncated.
    """
    titled_cells = zip(titles, row, strict=True)
    cells = [
        [*_parse_inline_markdown(f"{title}: " if title else "", "dim"), *cell]
        for title, cell in titled_cells
    ]
    return add_hanging_indent(
        ("• ", "dim"), [line for cell in cells for line in wrap_spans(cell, width - 2)]
    )


def _extract_alphanumerics(text: str) -> str:
    return "".join(filter(str.isalnum, text))
