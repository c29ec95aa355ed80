"""Reads dates in any common notation, with every reading of an ambiguous one."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from tui.paperwork.extraction.labels import fold_text
from tui.paperwork.extraction.regions import DateOrder

# English, German, French, Spanish, Italian, Portuguese, Dutch, Polish, Nordic, Malay and Turkish.
_MONTH_NAMES = (
    "january januar janner janvier enero gennaio janeiro januari stycznia styczen tammikuuta ocak",
    "february februar fevrier febrero febbraio fevereiro februari lutego luty helmikuuta subat",
    "march marz maerz mrz mars marzo marco maart mrt marca marzec marts maaliskuuta mac maret mart",
    "april avril abril aprile kwietnia kwiecien huhtikuuta nisan",
    "may mai mayo maggio maio mei maja maj toukokuuta mayis",
    "june juni juin junio giugno junho czerwca czerwiec kesakuuta haziran",
    "july juli juillet julio luglio julho lipca lipiec heinakuuta julai temmuz",
    "august aout agosto augustus augusti sierpnia sierpien elokuuta ogos agustus agustos",
    "september septembre septiembre setiembre settembre setembro wrzesnia wrzesien syyskuuta eylul",
    "october oktober octobre octubre ottobre outubro pazdziernika pazdziernik lokakuuta ekim",
    "november novembre noviembre novembro listopada listopad marraskuuta kasim",
    "december dezember decembre diciembre dicembre dezembro grudnia grudzien desember disember "
    "joulukuuta aralik",
)
_MONTHS_BY_NAME = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in (3, 4, len(name))
    if name[:length] != "jui"  # June or July
} | {"mar": 3, "marr": 11}
_MIN_YEAR, _MAX_YEAR = 1970, 2069
_MAX_TWO_DIGIT_YEAR = 45
_ROC_YEAR_OFFSET = 1911  # Taiwan counts years from 1912
_REIWA_YEAR_OFFSET = 2018
_BUDDHIST_YEAR_OFFSET = 543
_CHINESE_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_ORDINAL = r"(?:[ ]?(?:st|nd|rd|th|er|o)(?![a-z]))?"
# OCR may drop the space between a date and its time.
_END = r"(?:(?!\d|[.,/]\d{3})|(?=\d\d?:\d\d))"
_DATE = re.compile(
    rf"""(?<!\d)(?:
        (?P<era>令和)?[ ]?(?P<cjk_year>\d{{1,4}})[ ]{{0,2}}[年년][ ]{{0,2}}(?P<cjk_month>\d\d?)
            [ ]{{0,2}}[月월][ ]{{0,2}}(?P<cjk_day>\d\d?)(?:[ ]?[日号號일])?
      | (?P<first>\d{{1,4}})[ ]?(?P<separator>[./-])[ ]?(?P<second>\d\d?)
            [ ]?(?P=separator)[ ]?(?P<third>\d{{4}}(?!:\d\d)|\d\d?){_END}(?!(?P=separator)\d(?!\d:))
      | (?P<day>\d\d?){_ORDINAL}[ ./-]{{0,2}}
            (?:(?:de(?![cz]|s(?!e[pt]))|of|day[ ]of)[ ]?)?(?P<month>[a-z]{{3,12}})
            [ .,/'-]{{0,3}}(?:del?[ ]?)?(?P<year>\d{{4}}|\d\d(?![:.,]\d|,?[ ]\d{{4}})){_END}
      | (?<![a-z])(?P<leading_month>[a-z]{{3,12}})[ ./-]{{0,2}}(?P<middle_day>\d\d?){_ORDINAL}
            (?:[ ]?[,./-][ ]?|[ ](?:\d\d:\d\d:\d\d[ ])?)
            (?P<last_year>\d{{4}}|(?<=[/-])\d\d|'\d\d){_END}
      | (?P<leading_year>\d{{4}})[ ./-](?P<middle_month>[a-z]{{3,9}})[ ./-](?P<last_day>\d\d?)(?!\d)
    )""",
    re.VERBOSE,
)
_COMPACT_DATE = re.compile(r"(?<![\da-z])(20\d\d) {0,2}(\d\d) {0,2}(\d\d)(?![\d:]|[.,]\d)")
_SPELLED_CHINESE_DATE = re.compile(
    r"([〇○零一二三四五六七八九]{4})年([一二三四五六七八九十]{1,2})月([一二三四五六七八九十]{1,3})日"
)
_MISREAD_DIGIT = re.compile(r"(?<=[\d/.-])[ol](?=\d)|(?<=\d)[ol](?=[/.-]\d)|(?<![a-z])o(?=\d[/.-])")
_DATE_CHARACTER = re.compile(r"[\d年]")  # every date has one; most prose has none
_MISREAD_MONTH = re.compile(r"0(?=[ck]t)|(?<=n)0(?=v)")


class DateMatch(NamedTuple):
    readings: dict[DateOrder | None, date]  # the key is None if the notation fixes the order
    separator: str
    start: int
    end: int


def iter_dates(text: str) -> Iterator[DateMatch]:
    if not _DATE_CHARACTER.search(text):
        return
    text = _MISREAD_MONTH.sub("o", fold_text(text))
    text = _MISREAD_DIGIT.sub(lambda match: "0" if match[0] == "o" else "1", text)
    position = 0
    while match := _DATE.search(text, position):
        if readings := _read_date(match):
            yield DateMatch(readings, match["separator"] or "", *match.span())
        position = match.end() if readings else match.start() + 1
    for match in _SPELLED_CHINESE_DATE.finditer(text):
        year, month, day = map(_parse_chinese_number, match.groups())
        if value := _build_date(year, month, day):
            yield DateMatch({None: value}, "", *match.span())


def iter_compact_dates(text: str) -> Iterator[DateMatch]:
    """Yield numbers such as 20240305 or 2024 03 05, which are dates only if a label says so."""
    for match in _COMPACT_DATE.finditer(text):
        if value := _build_date(*map(int, match.groups())):
            yield DateMatch({None: value}, "", *match.span())


def mask_dates(text: str) -> str:
    """Return `text` with its dates replaced by filler of the same length."""
    for match in iter_dates(text):
        text = text[: match.start] + "~" * (match.end - match.start) + text[match.end :]
    return text


def _read_date(match: re.Match[str]) -> dict[DateOrder | None, date]:
    readings: dict[DateOrder | None, date | None]
    if match["cjk_year"]:
        year = int(match["cjk_year"]) + (_REIWA_YEAR_OFFSET if match["era"] else 0)
        readings = {None: _build_date(year, int(match["cjk_month"]), int(match["cjk_day"]))}
    elif match["first"]:
        if re.search(rf"\d[{match['separator']}]$", match.string[: match.start()][-2:]):
            return {}  # the end of a longer code
        readings = _read_numeric_date(*match.group("first", "second", "third", "separator"))
    else:
        name = match["month"] or match["leading_month"] or match["middle_month"]
        day = match["day"] or match["middle_day"] or match["last_day"]
        year = int((match["year"] or match["last_year"] or match["leading_year"]).lstrip("'"))
        month = _MONTHS_BY_NAME.get(name) or _MONTHS_BY_NAME.get(name.removesuffix("de"), 0)
        readings = {None: _build_date(year, month, int(day))}
    return {order: value for order, value in readings.items() if value}


def _read_numeric_date(
    first: str, second: str, third: str, separator: str
) -> dict[DateOrder | None, date | None]:
    a, b, c = int(first), int(second), int(third)
    if len(first) > 2:
        is_year = len(first) == 4 or (100 <= a < 130 and len(second + third) == 4)
        return {None: _build_date(a, b, c)} if is_year else {}
    if len(third) == 1 or (len(third) == 4 and c < _MIN_YEAR):
        return {}
    if separator == "." and len(first + second + third) == 4:
        return {}  # a version or a section, such as 1.2.10
    is_padded = len(first + second + third) == 6 and len(third) == 2
    return {
        DateOrder.DAY_FIRST: _build_date(c, b, a),
        DateOrder.MONTH_FIRST: _build_date(c, a, b),
        DateOrder.YEAR_FIRST: _build_date(a, b, c) if is_padded else None,
    }


def _build_date(year: int, month: int, day: int) -> date | None:
    if year < 100:
        year += 2000 if year <= _MAX_TWO_DIGIT_YEAR else 1900
    elif year < 200:
        year += _ROC_YEAR_OFFSET
    elif year > 2500:
        year -= _BUDDHIST_YEAR_OFFSET
    try:
        return date(year, month, day) if _MIN_YEAR <= year <= _MAX_YEAR else None
    except ValueError:
        return None


def _parse_chinese_number(text: str) -> int:
    tens, ten, units = text.translate(_CHINESE_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(units.replace("十", "") or 0) if ten else int(tens)
