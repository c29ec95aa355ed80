from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from tui.ui.rendering.text import (
    clip_line,
    highlight_path_difference,
    justify_line,
    measure_width,
    truncate_distinct_from_siblings,
    truncate_middle,
    truncate_pair,
    wrap_text,
)

TEXTS = st.text("ab 文件，é\x1b\n🙂", max_size=40)


@given(TEXTS, TEXTS, st.integers(-5, 30))
def test_output_does_not_exceed_width(left, right, width):
    max_width = max(width, 0)
    assert cell_len(truncate_middle(left, width)) <= max_width
    assert (
        cell_len(truncate_distinct_from_siblings(left + right + left, [left + "b" + left], width))
        <= max_width
    )
    assert cell_len("".join(truncate_pair(left, right, max_width))) <= max_width
    assert measure_width(clip_line([(left, ""), (right, "")], width)) <= max_width
    assert measure_width(justify_line([(left, "")], [(right, "")], width)) <= max_width


@given(st.text("ab 文件，", max_size=80), st.integers(8, 30))
def test_wrapping_preserves_non_space_characters(text, width):
    lines = wrap_text(text, width)
    assert all(measure_width(line) <= width for line in lines)
    assert "".join(line[0][0] for line in lines).replace(" ", "") == text.replace(" ", "")


def test_truncated_names_keep_distinguishing_part():
    names = [f"Screenshot 2026-11-{day} at 10.04.22.png" for day in (10, 11, 12)]
    for day, name in zip((10, 11, 12), names, strict=True):
        assert f"…{day} at" in truncate_distinct_from_siblings(name, names, 18)


def test_highlights_only_changed_path_parts():
    spans = highlight_path_difference("Work/Docs/cat.png", "Work/Dogs/cat (2).png", "new")
    assert [text for text, style in spans if style] == ["Dogs/", " (2)"]
