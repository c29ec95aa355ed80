"""The message catalogue. The key `area.name` is `MESSAGES["name"]` in this package's `area.py`.

Each message is an (English, Chinese) pair of format strings. `{n:file|files}` picks a plural.
"""

import os
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import import_module
from string import Formatter
from typing import NamedTuple

from tui.messages.text import escape_control_characters

LANGUAGES = ("en", "zh")
_language = "en"


class _MessageFormatter(Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        if "|" in format_spec:
            return format_spec.split("|")[value != 1]
        if type(value) is int and not format_spec:
            return f"{value:,}"
        return escape_control_characters(format(value, format_spec))


_formatter = _MessageFormatter()


@cache
def _load_messages(module_name: str) -> dict[str, tuple[str, str]]:
    messages: dict[str, tuple[str, str]] = import_module(f"{__name__}.{module_name}").MESSAGES
    return messages


def t(key: str, /, **values: object) -> str:
    """Format the message `key` in the current language. `values` are escaped to a single line."""
    module_name, _, name = key.partition(".")
    return _formatter.format(
        _load_messages(module_name)[name][LANGUAGES.index(_language)], **values
    )


type _MessageValue = str | int | float | Message


class Message(NamedTuple):
    """A catalogue key with its values. It is translated on display, so it can be stored."""

    key: str = ""
    values: tuple[tuple[str, _MessageValue], ...] = ()
    items: tuple[str | Message, ...] = ()  # if not empty, `key` is their separator

    def __bool__(self) -> bool:
        return bool(self.key)

    def __str__(self) -> str:
        return _render_message(self, _language) if self.key else ""


NO_MESSAGE = Message()


def build_message(key: str, /, **values: _MessageValue) -> Message:
    return Message(key, tuple(values.items()))


def join_messages(items: Iterable[str | Message], separator_key: str = "plan.comma") -> Message:
    """Join `items`, omitting empty ones. A `str` is literal text, such as a file name."""
    present_items = tuple(filter(None, items))
    return Message(separator_key, items=present_items) if present_items else NO_MESSAGE


@lru_cache(maxsize=1024)  # one reason is shared by up to a million rows
def _render_message(message: Message, _language_code: str) -> str:
    text = t(message.key, **dict(message.values))
    return text.join(map(str, message.items)) if message.items else text


def get_language() -> str:
    return _language


def set_language(language_code: str) -> None:
    global _language
    _language = language_code


def detect_locale_language() -> str:
    locale_values = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return "zh" if next(filter(None, locale_values), "").lower().startswith("zh") else "en"


def detect_request_language(request: str) -> str | None:
    """Return the language code of `request`, ignoring file names in it, or None if ambiguous."""
    unquoted_text = re.sub(r'"[^"]*"|“[^”]*”|「[^」]*」', " ", request)
    english_match = re.search(
        r"(?i)(?<![\w./-])(the|to|my|me|into|in|is|are|this|these|all|by|and|of|what|how|where"
        r"|move|put|rename|delete|trash|remove|sort|tidy|create|make|merge|flatten|leave|keep"
        r"|undo|redo|please|weather|note|add|list|show|find|remind|calculate)(?![\w./-])",
        unquoted_text,
    )
    if re.search("[一-鿿]", unquoted_text):
        chinese_match = re.search(
            "[把放移挪删]|整理|改[名成为]|重命名|什么|在哪|多少|怎么", unquoted_text
        )
        return (
            "en"
            if english_match and unquoted_text.lstrip()[0].isascii() and not chinese_match
            else "zh"
        )
    # Several consecutive ASCII words also indicate English; a single name is ambiguous.
    is_prose = re.search(r"(?<![\w./-])[a-z]{2,}(?: [A-Za-z]{2,})+(?![\w./-])", unquoted_text)
    is_english_command = re.fullmatch(
        r"(?i)\W*(help|hello|hi|thanks|cancel|history|tasks|notes)\W*", unquoted_text
    )
    return "en" if english_match or is_prose or is_english_command else None


class TidyError(Exception):
    """An error that the user can act on, with a one-sentence message."""

    exit_status = 1

    def __init__(self, key: str, /, **values: _MessageValue) -> None:
        super().__init__(t(key, **values))
        self.key = key
        self.message = build_message(key, **values)


class UsageError(TidyError):
    """Invalid arguments or an invalid config."""

    exit_status = 2


class BusyError(TidyError):
    """Another process holds the directory lock, or an interrupted operation needs recovery."""

    exit_status = 3
