"""Formatting of names and numbers as text that is safe to display."""

import re
from collections.abc import Iterable

# Controls, bidi overrides, line separators, and the surrogates that encode undecodable bytes.
_UNSAFE_CHARACTER_PATTERN = (
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def _escape_character(match: re.Match[str]) -> str:
    code_point = ord(match[0])
    return (
        f"\\x{code_point - 0xDC00:02x}" if 0xDC80 <= code_point <= 0xDCFF else ascii(match[0])[1:-1]
    )


def escape_control_characters(text: str) -> str:
    """Return `text` as a single line, with terminal control characters escaped."""
    return (
        text if text.isprintable() else re.sub(_UNSAFE_CHARACTER_PATTERN, _escape_character, text)
    )


def escape_controls_except_newlines(text: str) -> str:
    lines = text.replace("\r\n", "\n").expandtabs(4).split("\n")
    return "\n".join(map(escape_control_characters, lines))


def format_size(size: float) -> str:
    for unit in ("B", "KB", "MB", "GB"):
        if size < 999.5:
            return f"{size:.1f} {unit}" if unit != "B" and size < 9.95 else f"{size:.0f} {unit}"
        size /= 1000
    return f"{size:.1f} TB"


def pick_nearest_candidate(word: str, candidates: Iterable[str]) -> str:
    from difflib import get_close_matches

    return get_close_matches(word.lower(), list(candidates), n=1, cutoff=0)[0]
