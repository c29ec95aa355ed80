"""Evidence from the form of a document: amounts, dated rows, prose, code and page width."""

import re
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from tui.content.layout import TextBox

_AMOUNT_PATTERN = (
    r"\d[.,]\d\d(?![\d/]|\.\d)|[$€£¥￥₹₩₫] ?\d|\d ?(?:[€元円₫]|kr\b|zł|Kč|Ft\b)|\d[,.]\d{3}\b"
    r"|\b(?:Rp|Rs|RM|USD|EUR|GBP|CHF|RMB)\.? ?\d"
)
_YEAR_PATTERN = r"(?:19|20)\d\d"
_SECTION_START = r"(?im)^[ #*]{0,6}(?:[1IⅠ一][.、]? ?)?"
_MAX_SLIP_COLUMN_COUNT = 58  # till printers have 32 to 48 columns; a page has over 80
_MIN_PROSE_LINE_LENGTH = 60
_NARRATIVE_WORDS = frozenset("the a an is are was will i we and that it to for about".split())
_MAX_NARRATIVE_SHARE = 0.18  # of the words of a form


class Feature(NamedTuple):
    name: str  # a key of the `kinds` messages
    pattern: str
    min_count: int
    weight: int


_AMOUNTS = Feature("amounts", _AMOUNT_PATTERN, 1, 1)
FEATURES = {
    "invoice": [_AMOUNTS],
    "receipt": [
        Feature(
            "tender",
            r"(?im)^[ *]{0,20}(?:paid (?:by |with )?|geg\.? )?(?:cash|visa|master ?card|amex"
            r"|debit|credit|card|eftpos|paypal|apple pay|upi|bar|ec[- ]|girocard|karte|twint|cb"
            r"|carte|espèces|efectivo|tarjeta|contant|bancomat|pin|dinheiro|cartão|pix|karta"
            r"|gotówka|kort|kontant|tunai|nets|nakit|[现現]金|微信|支付[宝寶]|信用卡)"
            r"(?![a-z]{3}).{0,30}\d[ €元]{0,3}$",
            1,
            3,
        ),
        _AMOUNTS,
    ],
    "payslip": [_AMOUNTS],
    "statement": [
        Feature(
            "dated_rows",
            r"(?m)^[ \"]{0,9}(?:\d{1,4}[-./ ](?:\d\d?|[A-Za-z]{3})|[A-Z][a-z]{2} \d\d?)\b"
            r".{4,120}\d[.,]\d\d",
            4,
            4,
        )
    ],
    "contract": [
        Feature(
            "clauses",
            r"(?mi)^[ #*]{0,6}(?:\d\d?\.\d?\d? |§ ?\d|art\w{0,6}\.? \d|cl[aá]us|第.{1,3}[条條])",
            4,
            2,
        )
    ],
    "resume": [
        Feature(
            "periods",
            rf"(?i){_YEAR_PATTERN}(?:[./年]\d\d?月?)? ?(?:[-–—~至]{{1,2}}|to|bis) ?"
            rf"(?:(?:\w{{2,9}}[./ ] ?)?{_YEAR_PATTERN}\b|present|current|now|heute|actual|至?今)",
            2,
            3,
        ),
        Feature(
            "sections",
            _SECTION_START + r"(?:education|experience|employment|skills|ausbildung|formation"
            r"|compétences|educación|experiencia|formación|istruzione|formação|opleiding"
            r"|expérience|langues|kenntnisse|idiomas|habilidades|competenze|vaardigheden)[ :*]*$",
            2,
            6,
        ),
    ],
    "paper": [
        Feature(
            "abstract",
            _SECTION_START
            + r"(?:a ?bstract|resumen|résumé|resumo|zusammenfassung|riassunto|samenvatting"
            r"|\[?摘 *要\]?)(?: *$|[.:：—\]]| -)",
            1,
            4,
        ),
        Feature("introduction", _SECTION_START + r"(?:i ?ntrodu\w+|einleitung|引 *言) *$", 1, 2),
        Feature(
            "citations",
            rf"\[\d\d?(?:[,–-] ?\d\d?)*\]"
            rf"|(?:[a-z.], |al\. |[a-z.] [(\[]){_YEAR_PATTERN}[a-z]?[);\]]",
            3,
            3,
        ),
    ],
    "ticket": [
        Feature(
            "seat",
            r"(?i)\b(?:seat|sitz|platz|place|siège|asiento|posto|stoel) ?:? ?\d{1,3}[a-k]?\b"
            r"|\d ?[排车車] ?\d{1,3}[A-F]? ?[座号號]",
            1,
            3,
        )
    ],
    "medical": [
        Feature("measurements", r"(?i)\d ?(?:[mµμu]mol/l|[mn]?g/[dm]?l|m?i?u/l|mm ?hg)\b", 2, 3)
    ],
    "manual": [Feature("command_options", r"(?m)^ {0,12}--?[a-zA-Z][\w-]+", 5, 3)],
}


def list_features(label: str, text: str) -> list[Feature]:
    """Return the features of `label` that `text` has."""
    return [f for f in FEATURES.get(label, ()) if len(re.findall(f.pattern, text)) >= f.min_count]


def has_amount(text: str) -> bool:
    return bool(re.search(_AMOUNT_PATTERN, text))


def has_reference_number(text: str) -> bool:
    """Return whether `text` has a number such as that of an account, a policy or a patient."""
    return bool(re.search(r"\d{5}|[A-Z]-?\d{4}|\d{2,3}[ /-]\d{3}[ /-]\d{3}", text))


def is_prose(text: str) -> bool:
    """Return whether `text` consists mostly of sentences, as opposed to fields and tables."""
    words = text.lower().split()
    if sum(word in _NARRATIVE_WORDS for word in words) > _MAX_NARRATIVE_SHARE * len(words):
        return True
    prose_length = sum(
        len(line)
        for line in text.splitlines()
        if len(line.encode(errors="replace")) >= _MIN_PROSE_LINE_LENGTH
        and "  " not in line.strip()
        and 12 * sum(map(str.isdigit, line)) < len(line)
    )
    return prose_length > 0.65 * len(text)


def is_code_or_log(text: str) -> bool:
    lines = re.findall(
        r"(?m)^[ \t]{0,40}(?:(?:def|class|import|from|function|const|let|var|return|public) [\w{*]"
        r".{0,200}[:;{)]$|import \w|#include|#!/|[\w.\[\]]{1,60} [-+]?= \S|.{0,200}(?:[{}]|\);)$"
        r'|"\w{1,60}": '
        r"|.{0,40}\d\d:\d\d:\d\d.{0,40}\b(?:INFO|DEBUG|WARN|WARNING|ERROR|GET|POST)\b)",
        text,
    )
    return len(lines) >= max(3, len(re.findall(r"\S\n", text)) / 4)


def is_narrow_slip(boxes: Sequence[TextBox]) -> bool:
    """Return whether the text in `boxes` forms an upright strip with few characters per line."""
    boxes = [box for box in boxes if len(box.text) >= 4]
    if len(boxes) < 6:
        return False
    # A character from U+2E80 up is twice as wide.
    character_width = median(
        (box.right - box.left) / sum(1 + (c >= "\u2e80") for c in box.text) for box in boxes
    )
    width = max(box.right for box in boxes) - min(box.left for box in boxes)
    height = max(box.bottom for box in boxes) - min(box.top for box in boxes)
    return width <= _MAX_SLIP_COLUMN_COUNT * character_width and height > 0.9 * width


def is_sentence(line: str) -> bool:
    return len(line.split()) > 10 or line.rstrip().endswith((".", "。"))
