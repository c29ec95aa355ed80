"""Currency symbols and codes, and their ISO 4217 values."""

import re
from collections import Counter

from tui.paperwork.extraction.regions import find_regions

THREE_DECIMAL_CURRENCIES = frozenset("KWD BHD OMR JOD TND".split())
_CODES = (
    "USD EUR GBP CHF CNY JPY HKD TWD SGD MYR INR IDR THB VND KRW PHP AUD NZD CAD MXN BRL ARS CLP "
    "COP PEN SEK NOK DKK ISK PLN CZK HUF RON BGN TRY UAH RUB ILS AED SAR QAR EGP ZAR NGN KES PKR "
    "LKR MOP MAD KWD OMR JOD TND"
).split()
_CODES_BY_SYMBOL = {code: code for code in _CODES} | {
    symbol: code
    for code, symbols in {
        "USD": "US$ U$S 美元",
        "EUR": "€ Euro Euros EURO euro euros Eur 欧元",
        "GBP": "£",
        "CHF": "Fr. SFr.",
        "CNY": "RMB 人民币",
        "JPY": "円 日元",
        "HKD": "HK$ 港幣 港币 港元",
        "TWD": "NT$ NTD 新台幣 新臺幣",
        "SGD": "S$ SG$",
        "MYR": "RM",
        "INR": "₹",
        "IDR": "Rp Rp.",
        "THB": "฿",
        "VND": "₫",
        "KRW": "₩ 원",
        "PHP": "₱",
        "AUD": "A$ AU$",
        "NZD": "NZ$",
        "CAD": "C$ CA$",
        "MXN": "MX$",
        "BRL": "R$",
        "PLN": "zł zl ZŁ",
        "CZK": "Kč",
        "HUF": "Ft",
        "RON": "lei",
        "TRY": "₺ TL",
        "ILS": "₪",
        "NGN": "₦",
    }.items()
    for symbol in symbols.split()
}
# The currencies that share a symbol. The first applies if the document indicates none of them;
# an empty first entry means that there is no default.
_CODES_BY_SHARED_SYMBOL = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP"),
    "¥": ("CNY", "JPY"),
    "元": ("CNY", "TWD", "HKD"),
    **dict.fromkeys(("kr", "kr.", "Kr", "Kr.", "KR"), ("", "SEK", "NOK", "DKK", "ISK")),
    **dict.fromkeys(("Rs", "Rs.", "RS."), ("INR", "PKR", "LKR")),
}
_SYMBOLS = sorted([*_CODES_BY_SYMBOL, *_CODES_BY_SHARED_SYMBOL], key=len, reverse=True)
CURRENCY_SYMBOL = re.compile(
    rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, _SYMBOLS))})(?![A-Za-z])|[$€£¥]"
    r"|(?<=TOTAL)(?:RM|[A-Z]{3}(?<=EUR|USD|GBP|CHF))(?![A-Za-z])"
)
_SYMBOL_BESIDE_NUMBER = re.compile(r"\d {0,2}$|^[ :)-]{0,3}\d")


def resolve_currency(symbol: str, text: str) -> str:
    """Return the code for `symbol`, or if that is empty, for the only currency in `text`."""
    if symbol in _CODES_BY_SYMBOL:
        return _CODES_BY_SYMBOL[symbol]
    symbol_counts = Counter(
        match[0] for match in CURRENCY_SYMBOL.finditer(text) if _is_used_as_currency(match)
    )
    stated_codes = {_CODES_BY_SYMBOL[s] for s in symbol_counts if s in _CODES_BY_SYMBOL}
    if not symbol and len(stated_codes) > 1:
        return ""
    if not symbol and symbol_counts:
        return resolve_currency(symbol_counts.most_common(1)[0][0], text)
    regional_codes = [region.currency for region in find_regions(text) if region.currency]
    if not symbol:
        return regional_codes[0] if len(regional_codes) == 1 else ""
    options = _CODES_BY_SHARED_SYMBOL[symbol]
    if len(stated_options := stated_codes.intersection(options)) == 1:
        return stated_options.pop()
    # Elsewhere, `$` may be a foreign currency or a till's default symbol for the local one.
    default = "" if symbol == "$" and regional_codes else options[0]
    return next((code for code in regional_codes if code in options), default)


def _is_used_as_currency(match: re.Match[str]) -> bool:
    """Return False for a symbol that may be a word, such as PEN, or a speck that OCR read as ¥."""
    if match[0] in ("€", "£", "USD", "EUR", "GBP", "CHF", "CAD", "AUD", "NZD"):
        return True
    before = match.string[max(match.start() - 3, 0) : match.start()]
    after = match.string[match.end() : match.end() + 4]
    is_word = match[0] in ("PEN", "TRY", "MOP", "MAD", "RUB", "RON", "Ft", "TL", "lei")
    return before.endswith(("(", ": ", "in ")) or (
        not is_word and any(map(_SYMBOL_BESIDE_NUMBER.search, (before, after)))
    )
