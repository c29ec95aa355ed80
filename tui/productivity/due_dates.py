"""Locates and parses natural-language due dates in English and Chinese."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from unicodedata import normalize

from tui.productivity.numerals import parse_chinese_number

_NUMBER_WORDS = "a one two three four five six seven eight nine ten".split()
_NUMBER_PATTERN = r"(?:(?<!\d)\d{1,3}|[零一二两三四五六七八九十]{1,3})"
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH_PATTERN = (
    r"\b(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_ORDINAL_DAY_PATTERN = r"\b(?P<day>\d\d?)(?:st|nd|rd|th)?\b(?!:)"
_YEAR_PATTERN = r"(?:,? (?P<year>20\d\d)\b)?"
_DAY_OFFSETS = {
    **dict.fromkeys(("today", "tonight", "今天", "今日", "今晚", "今早"), 0),
    **dict.fromkeys(("tomorrow", "tmrw", "tmr", "明天", "明日", "明晚", "明早"), 1),
    **{"day after tomorrow": 2, "后天": 2, "大后天": 3, "yesterday": -1, "昨天": -1},
}
# The hour at which each period of the day ends.
_DAY_PERIOD_END_HOURS = {
    **{"凌晨": 6, "早上": 9, "早晨": 9, "上午": 12, "中午": 13, "下午": 18, "傍晚": 19, "晚上": 24},
    **{"morning": 12, "noon": 12, "afternoon": 18, "evening": 24, "night": 24, "midnight": 24},
    **{"今晚": 24, "明晚": 24, "今早": 9, "明早": 9},
}
_CLOCK_PATTERNS = (
    r"(?<![\d:])(?P<hour>\d\d?)(?::(?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b\.?",
    r"(?<![\d:])(?P<hour>\d\d?):(?P<minute>\d\d)(?!\d)",
    rf"(?P<hour>{_NUMBER_PATTERN})点(?:钟|整|(?P<past>半|一刻|三刻)|(?P<minute>{_NUMBER_PATTERN})分|(?P<tens>\d\d))?",
    r"(?:(?<=\bat )|(?<=\bby ))(?P<hour>\d\d?)(?: o'clock)?\b(?![./-]\d| (?:%|st|rd))",
)
_DAY_PERIOD_PATTERN = (
    r"凌晨|早上|早晨|上午|中午|下午|傍晚|晚上"
    r"|\b(?:this |in the )?(?:morning|afternoon|evening)\b|\b(?:noon|night|midnight)\b"
)
_DURATION_PATTERNS = (
    rf"(?P<n>{_NUMBER_PATTERN}|半)个?(?P<unit>分钟|小时|天|周|星期|月)[之以]?[后内]",
    rf"\b(?:with)?in (?P<n>\d{{1,3}}|an|half an|{'|'.join(_NUMBER_WORDS)}) "
    r"(?P<unit>min|hour|day|week|month)(?:ute)?s?\b",
)
_MINUTES_PER_UNIT = {"分钟": 1, "min": 1, "小时": 60, "hour": 60, "天": 1440, "day": 1440}
_MINUTES_PER_UNIT |= {"周": 10080, "星期": 10080, "week": 10080, "月": 43200, "month": 43200}


def _parse_number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    if text.isascii():
        return 1 if text == "an" else max(_NUMBER_WORDS.index(text), 1)
    return parse_chinese_number(text) or 0


def _parse_weekday(match: re.Match[str], today: date) -> date:
    weekday_name, week_modifier = match["day"], match["which"] or ""
    if weekday_name.isascii() and not weekday_name.isdecimal():
        weekday_index = (
            6 if weekday_name in ("week", "weekend") else _WEEKDAYS.index(weekday_name[:3])
        )
    else:
        weekday_index = (
            6 if weekday_name in ("", "日", "天", "末") else _parse_number(weekday_name) - 1
        )
    day_offset = weekday_index - today.weekday()
    if not week_modifier:
        return today + timedelta(days=day_offset % 7)
    return today + timedelta(
        days=day_offset + 7 * (week_modifier.count("下") + ("next" in week_modifier))
    )


def _parse_calendar_date(match: re.Match[str], today: date) -> date:
    """Return the date in `match`, or its next occurrence if the year or month is omitted."""
    groups = match.groupdict()
    day, month = _parse_number(groups["day"]), groups.get("month")
    if not month:
        is_past = day < today.day or bool(groups.get("next"))
        return (_compute_month_end(today) + timedelta(days=1) if is_past else today).replace(
            day=day
        )
    month_number = _MONTHS.index(month[:3]) + 1 if month[:3] in _MONTHS else _parse_number(month)
    is_past = (month_number, day) < (today.month, today.day)
    return date(int(groups.get("year") or today.year + is_past), month_number, day)


def _compute_month_end(day: date) -> date:
    return (day.replace(day=28) + timedelta(days=4)).replace(day=1) - timedelta(days=1)


def _parse_end_of_month(match: re.Match[str], today: date) -> date:
    is_next_month = "下" in match[0] or "next" in match[0]
    return _compute_month_end(
        _compute_month_end(today) + timedelta(days=1) if is_next_month else today
    )


def _parse_slash_date(match: re.Match[str], today: date) -> date:
    """Parse a date such as 20/3. Raise ValueError if day and month are ambiguous, as in 3/4."""
    first, second = int(match[1]), int(match[2])
    if first != second and max(first, second) <= 12:
        raise ValueError(match[0])
    month, day = sorted((first, second))
    return date(int(match[3] or today.year + ((month, day) < (today.month, today.day))), month, day)


_DATE_PARSERS: tuple[tuple[str, Callable[[re.Match[str], date], date]], ...] = (
    (r"(?P<year>20\d\d)[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)[日号]?", _parse_calendar_date),
    (rf"(?P<month>{_NUMBER_PATTERN})月(?P<day>{_NUMBER_PATTERN})[日号]?", _parse_calendar_date),
    (rf"{_MONTH_PATTERN} (?:the )?{_ORDINAL_DAY_PATTERN}{_YEAR_PATTERN}", _parse_calendar_date),
    (
        rf"(?:\bthe )?{_ORDINAL_DAY_PATTERN} (?:of )?{_MONTH_PATTERN}{_YEAR_PATTERN}",
        _parse_calendar_date,
    ),
    (
        rf"(?:(?P<next>下个?月)|这个?月|本月)?(?P<day>{_NUMBER_PATTERN})号(?![楼线馆门房位])",
        _parse_calendar_date,
    ),
    (r"\bthe (?P<day>\d\d?)(?:st|nd|rd|th)\b(?! (?!at\b|by\b|to\b)[a-z])", _parse_calendar_date),
    (r"(?<![\d/])(\d\d?)/(\d\d?)(?:/(20\d\d))?(?![\d/])", _parse_slash_date),
    (
        r"大后天|[今明后昨]天|[今明][日晚早]|\b(?:the )?day after tomorrow\b"
        r"|\b(?:today|tonight|tomorrow|tmrw?|yesterday)\b(?!'s)",
        lambda match, today: today + timedelta(days=_DAY_OFFSETS[match[0].removeprefix("the ")]),
    ),
    (
        r"(?P<which>下下?个?|这个?|本)?(?:周|星期|礼拜)(?P<day>[一二三四五六日天末1-7])",
        _parse_weekday,
    ),
    (r"(?P<which>下下?个?|这个?|本)(?:周|星期|礼拜)(?P<day>)", _parse_weekday),
    (
        r"\b(?P<which>next |this |(?:the )?end of (?:the |this |next )?)?(?:the )?"
        r"(?P<day>(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri"
        r"|weekend|(?(which)week|(?!)))\b(?!'s)",
        _parse_weekday,
    ),
    (
        r"(?:下个?|这个?|本)?月[底末]|下个?月|\b(?:the )?end of (?:the |this |next )?month\b"
        r"|\b(?:this|next) month\b",
        _parse_end_of_month,
    ),
    (r"年底|\b(?:the )?end of (?:the )?year\b", lambda _, today: date(today.year, 12, 31)),
)


def _normalize_case_and_width(text: str) -> str:
    """Return `text` in lower case and half width, preserving character offsets."""
    forms = (normalize("NFKC", character).lower() for character in text)
    return "".join(form if len(form) == 1 else "?" for form in forms)


def _find_matches(patterns: tuple[str, ...], text: str) -> list[re.Match[str]]:
    # Without re.ASCII, \b would not match between a Chinese character and an English word.
    matches = [match for pattern in patterns for match in re.finditer(pattern, text, re.ASCII)]
    return sorted(matches, key=lambda match: (match.start(), -match.end()))


def find_due_phrase_offsets(text: str) -> tuple[int, int] | None:
    """Return the offsets of the first due phrase, excluding an adjacent `by`, `at` or `前`."""
    normalized = _normalize_case_and_width(text)
    patterns = (
        *(pattern for pattern, _ in _DATE_PARSERS),
        *_DURATION_PATTERNS,
        _DAY_PERIOD_PATTERN,
        *_CLOCK_PATTERNS,
    )
    span = None
    for match in _find_matches(patterns, normalized):
        start, end = match.span()
        if (
            span
            and start > span[1]
            and normalized[span[1] : start].strip(" ,的") not in _CONNECTORS
        ):
            break
        # A bare 一点 nearly always means "a little".
        if span or match[0] != "一点":
            span = (span[0], max(span[1], end)) if span else (start, end)
    return span


_CONNECTORS = ("", "at", "by", "on", "before", "around", "@")


def parse_due_time(due_text: str, now: datetime) -> datetime | None:
    """Return the deadline that `due_text` specifies, or None if it is invalid or ambiguous."""
    normalized = _normalize_case_and_width(due_text)
    try:
        date_matches = [
            (match, parse_date)
            for pattern, parse_date in _DATE_PARSERS
            if (match := re.search(pattern, normalized, re.ASCII))
        ]
        date_matches.sort(key=lambda pair: (pair[0].start(), -pair[0].end()))
        due_date = date_matches[0][1](date_matches[0][0], now.date()) if date_matches else None
        if duration_matches := _find_matches(_DURATION_PATTERNS, normalized):
            unit_count = (
                0.5
                if duration_matches[0]["n"] in ("半", "half an")
                else _parse_number(duration_matches[0]["n"])
            )
            deadline = now + timedelta(
                minutes=unit_count * _MINUTES_PER_UNIT[duration_matches[0]["unit"]]
            )
            if _MINUTES_PER_UNIT[duration_matches[0]["unit"]] < 1440:
                return deadline.replace(microsecond=0)
            due_date = deadline.date()
        time_of_day = _parse_time_of_day(normalized)
    except ValueError:
        return None
    if due_date is None and time_of_day is None:
        return None
    end_of_day = timedelta(hours=23, minutes=59)
    due_at = datetime.combine(due_date or now.date(), time()) + (
        end_of_day if time_of_day is None else time_of_day
    )
    return due_at + timedelta(days=1) if due_date is None and due_at < now else due_at


def _parse_time_of_day(text: str) -> timedelta | None:
    day_period = max((word for word in _DAY_PERIOD_END_HOURS if word in text), key=len, default="")
    if not (clock_matches := _find_matches(_CLOCK_PATTERNS, text)):
        return (
            timedelta(
                hours=_DAY_PERIOD_END_HOURS[day_period],
                minutes=-(_DAY_PERIOD_END_HOURS[day_period] == 24),
            )
            if day_period
            else None
        )
    groups = clock_matches[0].groupdict()
    hour, minute = (
        _parse_number(groups["hour"]),
        _parse_number(groups.get("minute") or groups.get("tens") or "0"),
    )
    minute += {"半": 30, "一刻": 15, "三刻": 45}.get(groups.get("past") or "", 0)
    if hour > 24 or minute > 59:
        raise ValueError(text)
    if meridiem := groups.get("half"):
        hour = hour % 12 + 12 * (meridiem == "p")
    elif day_period:
        is_after_noon = _DAY_PERIOD_END_HOURS[day_period] > 13 or (
            day_period == "中午" and hour < 3
        )
        hour += 12 * (
            is_after_noon
            and (hour < 12 or (hour == 12 and _DAY_PERIOD_END_HOURS[day_period] == 24))
        )
    elif hour < 7 and not groups["hour"].startswith("0"):
        hour += 12  # "at 3" usually means 15:00
    return timedelta(hours=hour, minutes=minute)
