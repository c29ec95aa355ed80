"""Placeholder titles, and the normalization of CJK code points. Model-written data."""

from tui.content.extractors.titles import select_non_placeholder_title
from tui.filesystem.names import normalize_for_search

PLACEHOLDER_TITLES = (
    r"file____C__Users_me_tmp|file:///C:/Temp/tmp1.ht|about:blank|未命名-1|Microsoft Word - x.doc"
    r"|C:\Users\me\report|/home/me/report|\\server\share|https://example.com/a?b=1|www.example.com"
    "|{{ title }}|${name}|[Document title]|Click to add title|单击此处添加标题|Untitled-2|Document1"
    "|新建 Microsoft Word 文档|Sans titre|無題|data.xml|IMG_0042|Your Title Here|(anonymous)|---"
    "|3f2504e0-4f89-11d3-9a0c-0305e82c3301|Untitled spreadsheet|PowerPoint Presentation"
).split("|")
REAL_TITLES = (
    "Garden plan|Untitled Goose Game review|Document retention policy|1984|Node.js|TCP/IP basics"
    "|Data: a primer|About us|[Draft] Budget|文档管理制度|新建厂房合同|Title insurance"
    "|Income 2024/25|New York|Tempo|Welcome to example.org"
).split("|")


def test_placeholder_titles_are_rejected():
    assert list(filter(select_non_placeholder_title, PLACEHOLDER_TITLES)) == []


def test_real_titles_are_kept():
    assert [select_non_placeholder_title("Untitled", title) for title in REAL_TITLES] == REAL_TITLES


def test_radicals_and_compatibility_ideographs_match_unified_ideographs():
    assert normalize_for_search("居\u2ea0 \u2ed3\u2f24 \uf90a\u2ee9") == "居民 长大 金黄"
