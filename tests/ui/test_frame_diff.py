import re
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.text import Text

from tests.e2e.app_driver import open_app
from tests.support import write_tree
from tui.ui.rendering.frame_diff import TerminalBuffer
from tui.ui.rendering.text import truncate_and_pad

FOREGROUNDS = ["38;2;1;22;3", "38;5;22", "36"]
BACKGROUNDS = ["48;2;1;22;3", "49"]
STYLES = [
    f"{effect}{foreground};{background}"
    for effect in ("", "1;", "7;")
    for foreground in FOREGROUNDS
    for background in BACKGROUNDS
]
WORDS = st.lists(st.sampled_from([*"ab  文字", "e\u0301"]), min_size=1, max_size=4).map("".join)
RUNS = st.builds("\x1b[{}m{}\x1b[0m".format, st.sampled_from(STYLES), WORDS)
LINES = st.tuples(st.integers(1, 4), st.lists(RUNS, max_size=3).map("".join))
FRAMES = st.dictionaries(st.integers(1, 2), LINES).map(
    lambda lines: "".join(f"\x1b[{y};{x}H{runs}\n" for y, (x, runs) in lines.items()) + "\x1b[3;2H"
)


def make_diffing_buffer():
    terminal_buffer = TerminalBuffer()
    terminal_buffer.is_diff_enabled = True
    return terminal_buffer


def emulate_terminal(data):
    """Return the cells and cursor position after writing `data`. Rich decodes the colours."""
    text = Text.from_ansi(re.sub(r"\x1b\[([\d;]+[HCJ])", r"<\1>", data.replace("\n", "")))
    styles = {index: span.style for span in text.spans for index in range(span.start, span.end)}
    cells, y, x = {}, 1, 1
    for part in re.finditer(r"<(\d+);(\d+)H>|<(\d+)C>|(<2J>)|.\u0301?", text.plain):
        if part[1]:
            y, x = int(part[1]), int(part[2])
        elif part[3]:
            x += int(part[3])
        elif part[4]:
            cells.clear()
        else:
            style, end = styles[part.start()], x + cell_len(part[0])
            has_visible_foreground = part[0] != " " or style.reverse
            foreground = (
                (style.color, bool(style.bold), bool(style.reverse))
                if has_visible_foreground
                else None
            )
            background = style.bgcolor if style.bgcolor and not style.bgcolor.is_default else None
            for index in range(x - 1, end):  # overwriting half of a wide character erases it
                if index >= x or cell_len(cells.get((y, index), " ")[0]) == 2:
                    cells.pop((y, index), None)
            cells[y, x], x = (normalize("NFC", part[0]), background, foreground), end
    return cells, (y, x)


@given(st.lists(FRAMES | st.just("\x1b[2J"), max_size=6))
def test_minimized_output_renders_identically(writes):
    writes += writes
    assert emulate_terminal(
        "".join(map(make_diffing_buffer().update_and_diff_frame, writes))
    ) == emulate_terminal("".join(writes))


def test_sends_only_changed_cells_except_on_full_redraw():
    terminal_buffer, frame = (
        make_diffing_buffer(),
        "\x1b[{};1H\x1b[36mreport-{}.pdf\x1b[0m\x1b[3;2H".format,
    )
    for y in (1, 2):
        terminal_buffer.update_and_diff_frame(frame(y, 1))
    assert (
        terminal_buffer.update_and_diff_frame(frame(2, 7)) == "\x1b[36m\x1b[2;8H7\x1b[0m\x1b[3;2H"
    )
    assert "report-1.pdf" in terminal_buffer.update_and_diff_frame(frame(1, 1))


NAMES = [
    *(
        "❤️",
        "1️⃣",
        "👍🏽",
        "👨‍👩‍👧‍👦",
        "🇯🇵",
        "🚀",
        "☰",
        "a\u200d",
        "cafe\u0301",
        "\u1112\u1161\u11ab",
    ),
    *("مُحَمَّد", "שָׁלוֹם", "น้ำที่", "किताबें", "ශ්‍රී", "文件", "plain"),
]


def emulate_terminal_with_widths(widths, data):
    """Return the cells of a terminal that uses `widths` for ambiguous-width characters."""
    cells, y, x = {}, 1, 1
    for line, target_column, column_offset, character in re.findall(
        r"\x1b\[(\d+);(\d+)H|\x1b\[(\d+)C|\x1b\[[\d;]*m|(.)", data
    ):
        if line:
            y, x = int(line), int(target_column)
        elif column_offset:
            x += int(column_offset)
        elif character:
            is_unambiguous = character.isascii() or character in "é한文件"
            width = cell_len(character) if is_unambiguous else widths[ord(character) % len(widths)]
            cells |= {(y, index): character for index in range(x, x + width)}
            x += width
    return cells


@given(
    st.lists(st.sampled_from(NAMES), min_size=2, max_size=5),
    st.lists(st.integers(0, 2), min_size=1, max_size=3),
)
def test_ambiguous_widths_do_not_shift_columns_or_leave_stale_cells(names, widths):
    terminal_buffer, output = make_diffing_buffer(), ""
    for size, name in enumerate(names):
        row = f"\x1b[1m{truncate_and_pad(name + '.txt', 20)}\x1b[0m\x1b[36m4.{size} KB|\x1b[0m"
        frame = f"\x1b[2;1H{row}\x1b[3;2H"
        output += terminal_buffer.update_and_diff_frame(frame)
        cells = emulate_terminal_with_widths(widths, output)
        assert cells == emulate_terminal_with_widths(
            widths, make_diffing_buffer().update_and_diff_frame(frame)
        )
        assert "".join(cells[2, x] for x in range(21, 28)) == f"4.{size} KB|"
        assert ".txt" in "".join(cells[2, x] for x in range(1, 21))


@pytest.mark.parametrize("word", ["مُحَمَّد", "שָׁלוֹם", "น้ำที่", "किताबें"])
def test_partly_changed_ambiguous_width_word_is_sent_contiguously(word):
    terminal_buffer = make_diffing_buffer()
    terminal_buffer.update_and_diff_frame(f"\x1b[2;1H{word[:-2]}  \x1b[3;2H")
    assert normalize("NFC", word) in terminal_buffer.update_and_diff_frame(
        f"\x1b[2;1H{word}\x1b[3;2H"
    )


def test_combining_mark_in_different_style_joins_base_character():
    assert "café" in TerminalBuffer().update_and_diff_frame(
        "\x1b[2;1Hcafe\x1b[1m\u0301\x1b[0m\x1b[3;2H"
    )


def test_output_is_clipped_after_terminal_shrinks():
    terminal_buffer = make_diffing_buffer()
    terminal_buffer.update_and_diff_frame("\x1b[2;1Habcdefgh\x1b[3;2H")
    terminal_buffer.column_count = 4
    assert "efgh" not in terminal_buffer.update_and_diff_frame("\x1b[2;1H🚀cd\x1b[3;2H")


async def test_emoji_modifiers_are_hidden_on_screen_but_preserved_in_input(directory):
    name = "❤️ 1️⃣ 👍🏽 👩‍👧 किताब.txt"
    async with open_app(write_tree(directory, [name]), size=(140, 40)) as driver:
        row = next(line for line in driver.screen_lines if "❤ 1 👍 👩👧 किताब.txt" in line)
        assert len(row) == 140 - 3  # each vowel sign is 1 cell wide; three emoji are 2 cells wide
        await driver.paste_text(name)
        assert driver.active_screen.active_input.value == name
        assert "\u200d" not in driver.screen_text
