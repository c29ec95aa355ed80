"""Parsers for sizes, durations and dates in user input."""

import re
from datetime import datetime

from tui.filesystem.names import normalize_for_search
from tui.messages import Message, TidyError, UsageError, build_message

MAX_INTEGER_DIGITS = 15
_SECONDS_PER_DAY = 86_400
_TIME_UNITS = {
    "second": (1, "s sec 秒"),
    "minute": (60, "min 分钟"),
    "hour": (3600, "h hr 小时"),
    "day": (_SECONDS_PER_DAY, "d 天 日"),
    "week": (7 * _SECONDS_PER_DAY, "w wk 周 星期 个星期"),
    "month": (2_629_746, "mo 月 个月"),
    "year": (31_556_952, "y yr 年"),
}
_UNIT_BY_SPELLING = {
    word: name for name, (_, words) in _TIME_UNITS.items() for word in [name, *words.split()]
}
_QUANTITY_PATTERN = r"(\d{1,3}(?:,\d{3}){1,4}|\d{1,15}(?:\.\d+)?) *(\D*)"


def parse_integer(text: str) -> int | None:
    """Return None unless `text` is all digits. Raise UsageError past MAX_INTEGER_DIGITS."""
    if not text.isdecimal():
        return None
    if len(text) > MAX_INTEGER_DIGITS:
        raise UsageError("app.too_many_digits", limit=MAX_INTEGER_DIGITS)
    return int(text)


def parse_size(value: object) -> int:
    """Return the size in `value`, in bytes. KB is 1,000 bytes and KiB is 1,024."""
    match = re.fullmatch(
        _QUANTITY_PATTERN, normalize_for_search(str(value)).strip().replace("兆", "m")
    )
    unit = re.fullmatch(r"(?:([kmgt])(i?))?(?:b|bytes?|字节)?", match[2]) if match else None
    if not match or not unit:
        raise TidyError("rules.bad_size", value=str(value))
    power = "kmgt".index(unit[1]) + 1 if unit[1] else 0
    return int(float(match[1].replace(",", "")) * (1024 if unit[2] else 1000) ** power)


def parse_duration(value: object) -> float:
    """Return the duration in `value`, in seconds."""
    number, unit = _split_duration(value)
    return number * _TIME_UNITS[unit][0]


def format_duration(value: object) -> Message:
    number, unit = _split_duration(value)
    return build_message(f"rules.period_{unit}", n=int(number) if number.is_integer() else number)


def _split_duration(value: object) -> tuple[float, str]:
    """Return a count and a unit. Reject a bare number, and `m` (minutes or months)."""
    match = re.fullmatch(_QUANTITY_PATTERN, normalize_for_search(str(value)).strip())
    unit = match and (
        _UNIT_BY_SPELLING.get(match[2]) or _UNIT_BY_SPELLING.get(match[2].removesuffix("s"))
    )
    if not match or not unit:
        raise TidyError("rules.bad_age", value=str(value))
    return float(match[1].replace(",", "")), unit


def parse_timestamp(value: object) -> float:
    """Return the local date or time in `value` as a timestamp. Reject 01/02/2026 as ambiguous."""
    text = str(value).strip()
    try:
        if day := re.fullmatch(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?", text):
            return datetime(int(day[1]), int(day[2]), int(day[3])).timestamp()
        return datetime.fromisoformat(text).timestamp()
    except ValueError, OverflowError:
        raise TidyError("rules.bad_date", value=str(value)) from None
