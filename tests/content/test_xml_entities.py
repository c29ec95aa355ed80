"""No part of an office file may declare an entity."""

import pytest

from tests.content.extraction import extract_content
from tests.content.visible_text import build_word, build_workbook


@pytest.mark.parametrize(
    "part_name",
    [
        "word/document.xml",
        "docProps/core.xml",
        "xl/workbook.xml",
        "xl/styles.xml",
        "xl/sharedStrings.xml",
    ],
)
def test_entity_declaration_is_refused(directory, part_name):
    name, build = ("a.xlsx", build_workbook) if "xl/" in part_name else ("a.docx", build_word)
    valid_data = build(parts={part_name: "<a><t>text</t></a>"})
    assert extract_content(directory, name, valid_data).error_key == ""
    data = build(parts={part_name: '<!DOCTYPE a [<!ENTITY e "text">]><a><t>&e;</t></a>'})
    assert extract_content(directory, name, data).error_key == "damaged"
