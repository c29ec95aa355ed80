"""Runs each recipe in docs/cookbook.md, and compares the result with its table."""

import os
import re
from pathlib import Path

import pytest

from tests.content.documents import build_docx, build_jpeg, build_mp3, build_pdf
from tests.rules.invoices import build_invoice_text
from tests.support import run_cli, write_config, write_tree

DOCS = Path(__file__).parents[2] / "docs"
RECIPES = (DOCS / "cookbook.md").read_text(encoding="utf-8").split("\n## ")[1:]
MARCH_2024_TIMESTAMP = 1_709_640_000  # noon on 2024-03-05
CONTENTS = {
    "IMG_0412.jpg": build_jpeg("2021:04:11 15:47:53"),
    "scan0001.pdf": build_pdf([["Invoice"]]),
    "scan0031.pdf": build_pdf([build_invoice_text().splitlines()]),
    "scan0032.pdf": build_pdf([build_invoice_text(date="").splitlines()]),
    "附件.docx": build_docx(["增值税发票"]),
    "manual.pdf": build_pdf([["Press the button"]]),
    "menu.pdf": build_pdf([["Soup"]]),
    "letter.docx": build_docx(["Tax return"]),
    "receipt.pdf": build_pdf([[]]),
    "track01.mp3": build_mp3("Thunderstruck", "AC/DC", "Live"),
    "memo.mp3": build_mp3(),
    "2403.01234v2.pdf": build_pdf([["Abstract"]], "Sorting Files Quickly"),
}


def test_cookbook_has_at_least_twelve_recipes():
    assert len(RECIPES) >= 12


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.partition("\n")[0])
def test_recipe_matches_its_table(recipe, directory, home):
    write_config(re.search(r"```toml\n(.*?)```", recipe, re.DOTALL)[1])
    rows = re.findall(r"^\| `(.+?)`(.*?) \| `?(.+?)`? \|$", recipe, re.MULTILINE)
    for path, note, _ in rows:
        write_tree(directory, {path: CONTENTS.get(path, path)})
        if size := re.search(r"(\d+) MB", note):
            os.truncate(directory / path, int(size[1]) * 10**6)
        if "today" not in note:
            os.utime(directory / path, (MARCH_2024_TIMESTAMP, MARCH_2024_TIMESTAMP))
    result = run_cli(directory, "--tidy", "--yes", "--json")
    destinations = {change["from"]: change["to"] or "trash" for change in result.json["changes"]}
    assert rows and result.exit_status == 0
    for path, _, expected in rows:
        assert destinations.get(path, "stays") == expected.replace("~", str(home.resolve()))
    assert run_cli(directory, "--tidy", "--json").json["changes"] == []
