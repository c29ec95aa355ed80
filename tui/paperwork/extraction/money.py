"""Reads amounts of money in any common notation."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from tui.paperwork.extraction.currencies import CURRENCY_SYMBOL, THREE_DECIMAL_CURRENCIES

_NUMBER = re.compile(
    r"""(?<!\d)(?<!\d[.,:/'-])(?:
        (?P<whole>
            [1-9]\d{0,2}(?P<separator>[ .,'])\d{3}(?:(?P=separator)\d{3}){0,3}
          | [1-9]\d?(?:,\d\d){1,3},\d{3}  # Indian grouping
          | \d{1,10}
          | (?<![\w.])(?=\.\d\d)  # ".05"
        )
        (?:(?:[.,]|[.,][ ](?=\d\d(?:$|[ ]))|[ ][.,](?=\d\d)|[ ](?=\d\d(?:$|[ ]{2})))
           (?P<fraction>\d\d?)
         | (?P<dash>[.,:]-{1,2}|/-))?
    )(?!\d|[.,:/'-]\d|[ ]?%)""",
    re.VERBOSE,
)
_THREE_DECIMALS = re.compile(r"[\d,]*\d\.\d{3}")
# A number with two decimals in which OCR read a digit as a letter.
_DAMAGED_NUMBER = re.compile(r"(?<![A-Za-z])[\dOoIl]{1,6}[.,][\dOoIlCc]{2}(?![A-Za-z\d])")
_DIGITS_BY_LETTER = str.maketrans("OoCcIl", "000011")
_CAPITAL_DIGITS = dict(zip("零壹贰叁肆伍陆柒捌玖貳參叄陸", (*range(10), 2, 3, 3, 6), strict=True))
_CAPITAL_UNITS = {"拾": 10, "佰": 100, "仟": 1000}
_CAPITAL_GROUPS = {"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_CAPITAL_FRACTIONS = {"角": Decimal("0.1"), "分": Decimal("0.01")}
_DIGIT_CLASS = f"[{''.join(_CAPITAL_DIGITS)}]"
_CAPITAL_AMOUNT = re.compile(
    rf"(?:{_DIGIT_CLASS}|拾)(?:{_DIGIT_CLASS}|[拾佰仟万萬亿億]){{0,24}}[圆圓元]"
    rf"(?:零?{_DIGIT_CLASS}[角分]){{0,2}}"
)


class Money(NamedTuple):
    value: Decimal  # never negative
    is_negative: bool
    has_fraction: bool
    symbol: str  # the adjacent currency symbol or code
    # If a space separates its first digits, they may be a quantity: the value without them.
    value_without_quantity: Decimal | None
    start: int  # the span includes `symbol`
    end: int


def iter_money(text: str) -> Iterator[Money]:
    """Yield each number in `text` that is not part of a date, a time, a code or a percentage."""
    text = _DAMAGED_NUMBER.sub(_repair_digits, text)
    symbols = list(CURRENCY_SYMBOL.finditer(text))
    previous_end = 0
    for match in _NUMBER.finditer(text):
        start, end = match.span()
        whole, fraction = re.sub(r"\D", "", match["whole"]), match["fraction"] or ""
        has_fraction = bool(fraction or match["dash"])
        prefix = next(
            (s for s in symbols if previous_end <= s.start() and _is_gap(text, s.end(), start)),
            None,
        )
        suffix = next((s for s in symbols if _is_gap(text, end, s.start())), None)
        symbol = prefix or suffix
        is_in_word = _is_latin_letter(text[start - 1 : start]) or _is_latin_letter(text[end:][:1])
        if not has_fraction and ((is_in_word and not symbol) or re.match(r"0\d", whole)):
            continue
        symbol_text = symbol[0] if symbol else ""
        if symbol_text in THREE_DECIMAL_CURRENCIES and _THREE_DECIMALS.fullmatch(match[0]):
            whole, fraction, has_fraction = whole[:-3], whole[-3:], True
        span_start = prefix.start() if prefix else start
        is_negative = "-" in text[span_start:start] or bool(
            re.search(r"(?:^|[\s:(])-$", text[max(span_start - 2, 0) : span_start])
        )
        value = Decimal(f"{whole or 0}.{fraction:0<2}" if has_fraction else whole)
        previous_end = suffix.end() if suffix and not prefix else end
        tail = value % 1000 if match["separator"] == " " and not prefix else None
        yield Money(value, is_negative, has_fraction, symbol_text, tail, span_start, previous_end)


def find_chinese_capital_amounts(text: str) -> set[Decimal]:
    """Return the amounts that `text` spells out, such as 壹佰贰拾圆整."""
    return set(map(_parse_chinese_capitals, _CAPITAL_AMOUNT.findall(text.replace(" ", ""))))


def _parse_chinese_capitals(text: str) -> Decimal:
    total = Decimal("0.00")
    group = digit = 0
    for character in text:
        if character in _CAPITAL_DIGITS:
            digit = _CAPITAL_DIGITS[character]
            continue
        if character in _CAPITAL_UNITS:
            group += (digit or 1) * _CAPITAL_UNITS[character]
        elif character in _CAPITAL_FRACTIONS:
            total += digit * _CAPITAL_FRACTIONS[character]
        else:
            total += (group + digit) * _CAPITAL_GROUPS.get(character, 1)
            group = 0
        digit = 0
    return total


def _repair_digits(match: re.Match[str]) -> str:
    has_digits = sum(map(str.isdigit, match[0])) >= 2
    return match[0].translate(_DIGITS_BY_LETTER) if has_digits else match[0]


def _is_gap(text: str, start: int, end: int) -> bool:
    return 0 <= end - start <= 3 and not text[start:end].strip(" -")


def _is_latin_letter(character: str) -> bool:
    return character.isascii() and character.isalpha()
