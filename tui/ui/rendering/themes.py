"""Colour themes, named styles, and fallbacks for terminals with limited capabilities."""

import os
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import BUILTIN_THEMES, Theme

from tui.config import locations


class Palette(NamedTuple):
    background: str
    text: str
    dim: str
    edge: str
    cursor: str
    accent: str
    good: str
    warn: str
    bad: str


_PALETTES = {
    "dark": Palette(
        *"#16181d #d7dae0 #8a919e #3d434f #2e3542 #7db4f5 #8fcf8b #e8c070 #f08a8a".split()
    ),
    "light": Palette(
        *"#fbfaf7 #24292f #656d76 #c4c8cc #dfe8f5 #0b5cc4 #1a7332 #8a5a00 #c0232d".split()
    ),
    # Uses the terminal's 16 ANSI colours and default background.
    "terminal": Palette(*("default " * 5 + "cyan green yellow red").split()),
}
THEME_NAMES = tuple(_PALETTES)
_ASCII_FALLBACKS = str.maketrans("╭╮╰╯─│┃▌›→←↑↓✓✗▸▾·…•━╸◐◓◑◒", "++++-|#>>><^v+x>v-~*=--\\|/")


def build_textual_theme(name: str) -> Theme:
    palette = _PALETTES[name]
    if name == "terminal":
        variables = BUILTIN_THEMES["ansi-dark"].variables | {"edge": "ansi_bright_black"}
        default_colour = "ansi_default"
        return Theme(
            name,
            "ansi_cyan",
            foreground=default_colour,
            background=default_colour,
            ansi=True,
            variables=variables,
        )
    return Theme(
        name,
        palette.accent,
        foreground=palette.text,
        background=palette.background,
        dark=name == "dark",
        variables={"edge": palette.edge, "text-muted": palette.dim},
    )


@cache
def resolve_style(theme: str, style_name: str, selected: bool) -> Style:
    """Return the Rich style for `style_name`: a space-separated list of a Palette field name,
    `bold` and `struck`, each optional.
    """
    palette, tokens = _PALETTES[theme], style_name.split()
    colour = next((token for token in tokens if token in Palette._fields), "text")
    is_terminal_theme = theme == "terminal"
    return Style(
        color="default" if is_terminal_theme and selected else getattr(palette, colour),
        bgcolor=palette.cursor if selected else palette.background,
        bold="bold" in tokens or None,
        strike="struck" in tokens or None,
        dim=(is_terminal_theme and not selected and colour in ("dim", "edge")) or None,
        reverse=(is_terminal_theme and selected) or None,
    )


def load_preferred_theme(colour_system: str | None) -> str:
    if "NO_COLOR" in os.environ or colour_system not in ("truecolor", "256"):
        return "terminal"
    with suppress(OSError, ValueError):
        if (name := (locations.get_state_directory() / "theme").read_text("ascii")) in THEME_NAMES:
            return name
    return "dark"


def save_preferred_theme(name: str) -> None:
    (locations.make_private_directory(locations.get_state_directory()) / "theme").write_text(
        name, "ascii"
    )


def is_non_utf8_locale() -> bool:
    """Return True if the POSIX locale is not UTF-8.

    LC_CTYPE=C.UTF-8 is ignored, because Python sets it when no locale is configured.
    """
    ctype = os.environ.get("LC_CTYPE", "").removesuffix("C.UTF-8")
    locale = os.environ.get("LC_ALL") or ctype or os.environ.get("LANG", "")
    return os.name == "posix" and "utf" not in locale.lower()


class AsciiFallbackFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text.translate(_ASCII_FALLBACKS), style) for text, style, _ in segments]
