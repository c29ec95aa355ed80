"""Detect and sanitize text whose cell width differs between terminals."""

import re
from functools import lru_cache
from unicodedata import category

from rich import cells

from tui.messages.text import escape_control_characters

# Joiners, keycaps, variation selectors, skin tones and tags. An emoji that contains one occupies 1
# to 8 cells, depending on the terminal.
_EMOJI_MODIFIER_PATTERN = re.compile(
    "[\u200d\u20e3\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f\U000e0100-\U000e01ef]"
)
# Latin, Greek, Cyrillic, punctuation, the app's UI symbols, and common CJK characters.
_UNAMBIGUOUS_WIDTH_PATTERN = re.compile(
    "[ -~\xa0-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2039\u203a\u2190-\u2193\u2500-\u25fc✓✗"
    "\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff60]*"
)
_get_rich_cell_width = cells.get_character_cell_size


def sanitize_for_terminal(text: str) -> str:
    """Return `text` with control characters escaped and emoji modifiers removed."""
    text = escape_control_characters(text)
    return text if text.isascii() else _EMOJI_MODIFIER_PATTERN.sub("", text)


def mask_emoji_modifiers(text: str) -> str:
    """Replace each emoji modifier in `text` with a zero-width placeholder.

    Unlike `sanitize_for_terminal`, this preserves character indexes, as editable text requires. The
    placeholder is never written to the terminal.
    """
    return _EMOJI_MODIFIER_PATTERN.sub("\ufe00", text)


def has_unambiguous_width(text: str) -> bool:
    return _UNAMBIGUOUS_WIDTH_PATTERN.fullmatch(text) is not None


@lru_cache(maxsize=4096)
def _get_cell_width(character: str, unicode_version: str = "auto") -> int:
    return _get_rich_cell_width(character, unicode_version) or int(category(character) == "Mc")


# Rich assigns width 0 to spacing vowel signs (Hindi, Tamil), while tmux and libc assign 1. Textual
# measures all text through Rich, which has no setting for this, so the function is patched.
cells.get_character_cell_size = _get_cell_width
