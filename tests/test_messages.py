"""The catalogue is complete in both languages, and has no unused messages."""

import ast
import re
from importlib import import_module
from pathlib import Path
from string import Formatter

import pytest

import tui
from tui.messages import detect_request_language, t

PACKAGE_ROOT = Path(tui.__file__).parent
CATALOGUE = {
    f"{file.stem}.{name}": pair
    for file in (PACKAGE_ROOT / "messages").glob("*.py")
    for name, pair in getattr(import_module(f"tui.messages.{file.stem}"), "MESSAGES", {}).items()
}
AST_NODES = [
    node for file in PACKAGE_ROOT.rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))
]


def parse_placeholders(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field}


def test_both_languages_have_the_same_placeholders():
    assert [
        key
        for key, (en, zh) in CATALOGUE.items()
        if parse_placeholders(en) != parse_placeholders(zh)
    ] == []


def test_every_referenced_message_exists_and_receives_its_placeholders():
    invalid_keys = []
    for call in (node for node in AST_NODES if isinstance(node, ast.Call) and node.args):
        if getattr(call.func, "id", "") in (
            "t",
            "build_message",
            "TidyError",
            "UsageError",
            "BusyError",
        ):
            key, keywords = getattr(call.args[0], "value", None), {k.arg for k in call.keywords}
            if not isinstance(key, str):
                continue
            if key not in CATALOGUE or (
                None not in keywords and parse_placeholders(CATALOGUE[key][0]) - keywords
            ):
                invalid_keys.append(key)
    assert invalid_keys == []


def test_every_message_is_referenced():
    literals = {node.value for node in AST_NODES if isinstance(node, ast.Constant)}
    key_patterns = [
        "".join(re.escape(p.value) if isinstance(p, ast.Constant) else ".+" for p in node.values)
        for node in AST_NODES
        if isinstance(node, ast.JoinedStr) and node.values
        if re.match(r"\w+\.", str(getattr(node.values[0], "value", "")))
    ]
    dynamic_key_regex = re.compile("|".join(key_patterns))
    assert [
        key for key in CATALOGUE if key not in literals and not dynamic_key_regex.fullmatch(key)
    ] == []


def test_placeholder_values_are_escaped():
    assert t("plan.name_taken", name="{x}\n\x1b\u202e\udcff") == r"{x}\n\x1b\u202e\xff is taken"


@pytest.mark.parametrize(
    ("request_text", "expected_language"),
    [
        ("tidy this", "en"),
        ("帮我整理一下", "zh"),
        ("move 合同.docx to 工作", "en"),
        ("report.pdf 放到 Work", "zh"),
        ("my essay final.docx 移到学习", "zh"),
        ("1 + 1", None),
    ],
)
def test_language_detection_ignores_file_names(request_text, expected_language):
    assert detect_request_language(request_text) == expected_language
