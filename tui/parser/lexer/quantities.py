"""Merges tokens into numbers, sizes, durations and calendar periods."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from tui.messages import t
from tui.parser.lexer.tokens import Token
from tui.parser.lexer.vocabulary import Tags
from tui.productivity.numerals import parse_chinese_number

_HALF_UNITS = {
    "year": (6, "month"),
    "month": (15, "day"),
    "day": (12, "hour"),
    "hour": (30, "minute"),
}
_COMPOUND_UNITS = {"fortnight": (2, "week"), "quarter": (3, "month")}
_MONTHS_PER_UNIT = {"month": 1, "quarter": 3, "year": 12}
_YEAR_RANGE = range(1970, 2100)


def parse_number(token: Token) -> float | None:
    if "NUM" in token.tags:
        return float(token.tags["NUM"])
    key = token.key.removeprefix("#")
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,6})?", key):
        return float(key)
    return parse_chinese_number(key)


def _format_number(number: float) -> str:
    return f"{number:f}".rstrip("0").rstrip(".")


def merge_quantities(message: str, tokens: Sequence[Token], today: date) -> list[Token]:
    """Return `tokens` with quantities merged and tagged NUM, SIZE, SPAN (a duration) or PERIOD.

    The value of PERIOD is the start date and the exclusive end date.
    """
    merged_tokens, index = [], 0
    while index < len(tokens):
        token, lookahead = tokens[index], tokens[index : index + 5]
        token_count, tags = (
            _parse_size_or_duration(lookahead) or _parse_period(lookahead, today) or (1, {})
        )
        if token_count == 1 and (number := parse_number(token)) is not None:
            tags = tags | {"NUM": _format_number(number)}
        if token_count > 1:
            token = Token(message, token.start, tokens[index + token_count - 1].end, "", tags)
        elif tags:
            token = Token(message, token.start, token.end, token.key, token.tags | tags)
        merged_tokens.append(token)
        index += token_count
    return merged_tokens


def _parse_size_or_duration(tokens: Sequence[Token]) -> tuple[int, Tags] | None:
    """Return the token count and tags of a size or duration at the start of `tokens`, or None."""
    first_token = tokens[0]
    number = 1 if first_token.has_label("ONE") else parse_number(first_token)
    if number is None or len(tokens) < 2:
        return None
    unit_index = 2 if tokens[1].has_label("PIECE", "ONE") and len(tokens) > 2 else 1
    unit_tags = tokens[unit_index].tags
    if "BYTES" in unit_tags:
        return unit_index + 1, {"SIZE": f"{_format_number(number)} {unit_tags['BYTES']}"}
    unit = unit_tags.get("UNIT")
    if not unit or (unit == "year" and number in _YEAR_RANGE):
        return None
    if unit in _COMPOUND_UNITS or (number == 0.5 and unit in _HALF_UNITS):
        multiplier, unit = _COMPOUND_UNITS.get(unit) or _HALF_UNITS[unit]
        number = multiplier if number == 0.5 else number * multiplier
    return unit_index + 1, {"SPAN": format_duration(number, unit)} | (
        {"PER": unit} if number == 1 else {}
    )


def format_duration(number: float, unit: str) -> str:
    """Return the duration in the user's language, since it appears in the reply."""
    return t(f"builtin.{unit}", n=int(number) if number == int(number) else number)


def _parse_period(tokens: Sequence[Token], today: date) -> tuple[int, Tags] | None:
    """Return the token count and tags of a period at the start of `tokens`, or None."""
    try:
        period = _parse_calendar_period(tokens, today) or _parse_relative_period(tokens[0], today)
    except ValueError:
        return None
    return period and (period[0], {"PERIOD": f"{period[1]} {period[2]}"})


def _get_month_start(year: int, month: int) -> date:
    """Return the first day of `month`. A `month` outside 1 to 12 carries into `year`."""
    return date(year + (month - 1) // 12, (month - 1) % 12 + 1, 1)


def _parse_relative_period(token: Token, today: date) -> tuple[int, date, date] | None:
    """Return the token count, start and exclusive end of a period such as `last week`."""
    if "WEEKDAY" in token.tags:
        start = today - timedelta((today.weekday() - int(token.tags["WEEKDAY"])) % 7)
        return 1, start, start + timedelta(1)
    if "WHEN" not in token.tags:
        return None
    unit, periods_ago = token.tags["WHEN"].split()
    if unit in _MONTHS_PER_UNIT:
        period_length = _MONTHS_PER_UNIT[unit]
        start_month = (
            today.month - (today.month - 1) % period_length - int(periods_ago) * period_length
        )
        return (
            1,
            _get_month_start(today.year, start_month),
            _get_month_start(today.year, start_month + period_length),
        )
    period_length = 7 if unit == "week" else 1
    start = today - timedelta(today.weekday() % period_length + int(periods_ago) * period_length)
    return 1, start, start + timedelta(period_length)


def _parse_calendar_period(tokens: Sequence[Token], today: date) -> tuple[int, date, date] | None:
    """Return the token count, start and exclusive end of a date at the start of `tokens`.

    A date without a year resolves to its most recent occurrence.
    """
    fields: dict[str, int] = {}
    index = 0
    if iso_match := re.fullmatch(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?", tokens[0].key):
        values = zip(("year", "month", "day"), iso_match.groups(), strict=True)
        fields, index = {name: int(value) for name, value in values if value}, 1
    while index < len(tokens) and not iso_match:
        token_count, name, value = _parse_date_field(tokens[index:], fields, today)
        if not token_count or name in fields:
            break
        fields[name], index = value, index + token_count
    month, day = fields.get("month"), fields.get("day")
    if month is None:
        year = fields.get("year")
        return (index, date(year, 1, 1), date(year + 1, 1, 1)) if year and not day else None
    year = fields.get("year", today.year - ((month, day or 1) > (today.month, today.day)))
    start = date(year, month, day or 1)
    return index, start, start + timedelta(1) if day else _get_month_start(year, month + 1)


def _parse_date_field(
    tokens: Sequence[Token], fields: dict[str, int], today: date
) -> tuple[int, str, int]:
    """Return the token count, name and value of the next date field. The count is 0 if none."""
    first_token, next_token = tokens[0], tokens[1] if len(tokens) > 1 else tokens[0]
    if "MONTH" in first_token.tags:
        return 1, "month", int(first_token.tags["MONTH"])
    if first_token.tags.get("WHEN", "").startswith("year"):
        return 1, "year", today.year - int(first_token.tags["WHEN"].split()[1])
    number = int(parse_number(first_token) or 0)
    if number and "DATE_FIELD" in next_token.tags:
        field_name = next_token.tags["DATE_FIELD"]
        return 2 * (field_name != "year" or number in _YEAR_RANGE), field_name, number
    if number in _YEAR_RANGE:
        return 1, "year", number
    if number and ("month" in fields or next_token.has_label("MONTH", "NTH")):
        return 1 + next_token.has_label("NTH"), "day", number
    return 0, "", 0
