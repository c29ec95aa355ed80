import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.e2e.app_driver import open_app
from tests.fake_model import FakeModel
from tests.support import write_tree
from tui.ui.rendering.markdown import render_markdown
from tui.ui.rendering.text import measure_width


def render_plain_lines(text, width=40):
    return ["".join(text for text, _ in line).rstrip() for line in render_markdown(text, width)]


def get_styled_texts(text, style):
    return [
        text
        for line in render_markdown(text, 40)
        for text, span_style in line
        if style in span_style
    ]


@pytest.mark.parametrize(
    "name",
    [
        *("a_b_c.txt", "__init__.py", "_draft_.md", "*.pdf,*.jpg", "IMG_*.jpg or DSC_*.jpg"),
        *("*report*", "**/*.pdf", "**/old/**", "2**3**4", "a&amp;b.txt", r"C:\Users\_me\*"),
        *("[a](http://localhost)", "<b>x</b>.html", "~~old~~.txt", "#1.txt", "it`s.txt"),
    ],
)
def test_filename_is_rendered_literally(name):
    assert render_plain_lines(f"Moved {name} today") == [f"Moved {name} today"]
    assert render_plain_lines(f"- {name}") == [f"• {name}"]


def test_renders_bold_and_code():
    assert render_plain_lines("# Hi\n**12** in `**a**`, **`b`**") == ["Hi", "12 in **a**, b"]
    assert get_styled_texts("**12** in `a`, **`b`**。**注意：**这里", "bold") == [
        "12",
        "b",
        "注意：",
    ]
    assert get_styled_texts("**12** in `a`, **`b`**", "accent") == ["a", "b"]


def test_lists_use_hanging_indent_and_preserve_numbers():
    assert render_plain_lines("3. one two three\n   * four\n\n7) five", 12) == (
        ["3. one two", "   three", "   • four", "", "7) five"]
    )


def test_code_fence_is_literal_across_blank_lines():
    assert render_plain_lines("```\n**a**\n\n# b\n```\n\n**c**") == [
        "  **a**",
        "",
        "  # b",
        "",
        "c",
    ]


def test_table_is_aligned_or_falls_back_to_list():
    table = "| File | Size |\n|---|--:|\n| 发票.pdf | 1 MB |\n| a.txt | 12 KB |"
    assert render_plain_lines(table) == [
        "File       Size",
        "─" * 15,
        "发票.pdf   1 MB",
        "a.txt     12 KB",
    ]
    assert render_plain_lines(table.replace("File", "F"), 14)[:2] == [
        "• F: 发票.pdf",
        "  Size: 1 MB",
    ]
    assert render_plain_lines("| File |\n|---|\n| a|b.txt |")[-1] == "| a|b.txt |"


MARKDOWN_FRAGMENTS = [*"*`|#>-\n\n  \x1b\x9b\u202e文文", "**", "```\n", "1. ", "|-|-|\n", "&#27;"]


@given(st.lists(st.sampled_from(MARKDOWN_FRAGMENTS), max_size=16).map("".join))
def test_output_is_printable_and_within_width(text):
    for line in render_markdown(text, 60):
        assert all(text.isprintable() for text, _ in line)
        assert measure_width(line) <= 60


async def test_only_llm_replies_are_rendered_as_markdown(directory):
    write_tree(directory, ["**a** `b`.txt"])
    async with open_app(directory) as driver:
        await driver.submit_text("list the files")
        assert "**a** `b`.txt" in driver.log_text
    with FakeModel("- **One** file") as model:
        async with open_app(directory, model.build_config()) as driver:
            await driver.submit_text("what is here?")
            assert "• One file" in driver.screen_text
