"""Chinese numeral parsing."""

CHINESE_NUMERALS = "零〇一二两三四五六七八九十百千万"
_DIGIT_VALUES = dict(zip(CHINESE_NUMERALS, (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=False))
_MULTIPLIERS = {"十": 10, "百": 100, "千": 1000, "万": 10_000}


def parse_chinese_number(text: str) -> int | None:
    """Parse a numeral such as 一百零五 or 二〇二四. Return None for a range such as 两三."""
    if not text or text.strip(CHINESE_NUMERALS) or len(text) > 16:
        return None
    if _MULTIPLIERS.keys().isdisjoint(text):
        digits = "".join(str(_DIGIT_VALUES[character]) for character in text)
        return int(digits) if len(text) in (1, 4) or digits[0] == "0" else None
    total = digit = 0
    for character in text:
        if character == "万":
            total, digit = (total + digit) * _MULTIPLIERS[character], 0
        elif character in _MULTIPLIERS:
            total, digit = total + (digit or 1) * _MULTIPLIERS[character], 0
        else:
            digit = _DIGIT_VALUES[character]
    # 两百五 is 250: a final digit not preceded by 零 takes the next lower power of ten.
    return total + digit * _MULTIPLIERS.get(text[-2:-1], 10) // 10
