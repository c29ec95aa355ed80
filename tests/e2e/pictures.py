"""Generator of the screenshots in docs/pictures: python -m tests.e2e.pictures"""

import asyncio
import os
import re
import sys
import tempfile
from datetime import datetime
from html import escape, unescape
from pathlib import Path

from rich.cells import cell_len

from tests.e2e.app_driver import open_app
from tests.isolation import isolate_home
from tui.messages import set_language

OUTPUT_DIRECTORY = Path(__file__).parents[2] / "docs" / "pictures"
# Fictional file names, with sizes in kilobytes.
COMMON_FILES = {
    "IMG_0412.heic": 2900,
    "IMG_0412.xmp": 4,
    "IMG_0413.heic": 3100,
    "cat.png": 840,
    "Main.java": 3,
    "setup-2.4.dmg": 148_000,
    "ubuntu.iso.part": 920_000,
}
FILES_BY_LANGUAGE = {
    "en": {
        "invoice-03.pdf": 96,
        "invoice-04.pdf": 101,
        "budget.xlsx": 38,
        "lease.pdf": 1200,
        "Screenshot 14.02.png": 610,
        "holiday.mp4": 412_000,
        "Images/cat.png": 520,
    },
    "zh": {
        "发票-03.pdf": 96,
        "发票-04.pdf": 101,
        "预算.xlsx": 38,
        "租房合同.pdf": 1200,
        "截图 14.02.png": 610,
        "旅行.mp4": 412_000,
        "图片/cat.png": 520,
    },
}
REQUESTS = {
    "en": ["move the invoices to Invoices/{year}", "tidy the rest"],
    "zh": ["把发票放到 发票/{year}", "其余的整理一下"],
}
_TEXT_ELEMENT_PATTERN = re.compile(
    r'<text (class="[^"]*-r\d+" )x="([\d.]+)" (y="[\d.]+")[^>]*>([^<]*)</text>'
)
_CELL_WIDTH_PIXELS = 12.2


def create_downloads_directory(home, language_code):
    directory = Path(home, "Downloads")
    for day, (name, size_kilobytes) in enumerate(
        (COMMON_FILES | FILES_BY_LANGUAGE[language_code]).items(), 1
    ):
        file = directory / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        os.truncate(file, size_kilobytes * 1000)
        os.utime(file, (datetime(2026, 3, day, 12).timestamp(),) * 2)
    for subdirectory in directory.glob("*/"):
        os.utime(subdirectory, (datetime(2026, 1, 5, 12).timestamp(),) * 2)
    return directory


def _position_glyphs(match):
    """Position each glyph of `match` on its cell, because SVG viewers differ in font metrics."""
    text, x, glyphs = unescape(match[4]), float(match[2]), []
    for glyph in text:
        if glyph.strip():
            glyphs.append(f'<tspan x="{x:.1f}">{escape(glyph)}</tspan>')
        x += _CELL_WIDTH_PIXELS * cell_len(glyph)
    return f"<text {match[1]}{match[3]}>{''.join(glyphs)}</text>" if glyphs else ""


def save_screenshot(driver, file):
    svg = _TEXT_ELEMENT_PATTERN.sub(_position_glyphs, driver.app.export_screenshot(simplify=True))
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)  # a remote font
    file.write_text(re.sub(r"terminal-\d+", "terminal", svg), encoding="utf-8")


async def take_screenshots(language_code, output_directory):
    suffix = "" if language_code == "en" else f"-{language_code}"
    with tempfile.TemporaryDirectory() as home:
        isolate_home(home)
        os.environ["LANG"] = "C.UTF-8"
        set_language(language_code)
        async with open_app(
            create_downloads_directory(home, language_code), size=(100, 28)
        ) as driver:
            driver.app.theme = "dark"
            await driver.wait_until_idle()
            save_screenshot(driver, output_directory / f"start{suffix}.svg")
            for request in REQUESTS[language_code]:
                await driver.submit_text(request)
                if not driver.main_screen.turns.has_new_plan:
                    sys.exit(f"The request staged no plan: {request}")
            save_screenshot(driver, output_directory / f"main{suffix}.svg")
            await driver.press_keys("ctrl+r")
            await driver.move_cursor_to("Main.java")
            await driver.press_keys("space", "!")
            save_screenshot(driver, output_directory / f"review{suffix}.svg")


if __name__ == "__main__":
    for name in [n for n in os.environ if n.startswith(("LC_", "NO_COLOR"))]:
        del os.environ[name]
    OUTPUT_DIRECTORY.mkdir(exist_ok=True)
    for code in FILES_BY_LANGUAGE:
        asyncio.run(take_screenshots(code, OUTPUT_DIRECTORY))
