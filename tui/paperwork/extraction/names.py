"""Separates the name of a company or a person from the text around it."""

import re

from tui.paperwork.cues.index import load_cue_index
from tui.paperwork.extraction.amount_labels import AMOUNT_LABELS
from tui.paperwork.extraction.dates import iter_dates
from tui.paperwork.extraction.labels import count_letters, count_unmatched_letters, fold_text
from tui.paperwork.extraction.party_labels import (
    ADDRESS,
    CONTACT,
    HEADING_WORDS,
    HONORIFIC,
    LEGAL_FORM,
)
from tui.paperwork.phrases import build_phrase_key

_MAX_NAME_CHARS = 70
_MAX_WORD_COUNT = 8
_GREETING = re.compile(
    r"(?i)^(?:welcome to|.{0,10}for (?:shopping|dining|choosing|visiting)(?: at| with)?"
    r"|(?:herzlich )?willkommen (?:bei|im)|bienvenue chez|bienvenidos? a|own(?:ed|er) by"
    r"|(?:please )?(?:make )?(?:all )?che(?:ck|que)s? payable to"
    r"|欢迎光临|歡迎光臨|©(?: ?\d{4})?) *"
)
_TRADING_NAME = re.compile(r" (?:is )?a (?:trading name|brand|division) of ")
_MISREAD_LETTER_O = re.compile(
    r"\b0(?=[A-Za-z]{3})|(?<=[A-Z])0(?=[A-Z]{2})|(?<=[A-Z]{2})0(?=[A-Z])"
)
_SEPARATOR = re.compile(r" [-/] | ?[|·•<] ?|, (?=.*\d)| ?\((?=[^)]*\d{4})")
_TITLE_SUFFIX = re.compile(
    r"(?i) (?:tax invoice|invoice|receipt)$"
    r"|(?:购物|销售|收银|消费)?(?:小票|收据|收據|结账单|对账单|账单|帳單|工资[单条])$"
)
_TEXT_AFTER_NAME = re.compile(r"[\d:]|^,| (?:is|are) |^ [\u4e00-\u9fff]|^(?:感谢|感謝|欢迎|歡迎)")
_NORWEGIAN_COMPANY = re.compile(r"[a-zæøå] AS$")
_CODE_OR_AMOUNT = re.compile(r"\d{4}|\d[.,:]\d\d|[:=?#%$€£¥]")
_CHINESE_TITLE = re.compile("发票|發票|[,。!]")


def parse_name(text: str) -> str:
    """Return the name that `text` starts with, or an empty string if it is not one."""
    if text.endswith(":") or any(date.start == 0 for date in iter_dates(text)):
        return ""
    name = _GREETING.sub("", _MISREAD_LETTER_O.sub("O", text.strip(" *#=~_-:")))
    name = _TRADING_NAME.split(name)[-1]
    name = _SEPARATOR.split(name, maxsplit=1)[0]
    legal_forms = list(LEGAL_FORM.finditer(fold_text(name)))
    if legal_forms and _TEXT_AFTER_NAME.search(name[legal_forms[-1].end() :]):
        name = name[: legal_forms[-1].end()]
    if build_phrase_key(name) in load_cue_index().titles:
        return ""
    name = _TITLE_SUFFIX.sub("", name).strip(" *#=~_-,;!\"'")
    return name if _is_name(name, has_legal_form=bool(legal_forms)) else ""


def _is_name(text: str, has_legal_form: bool) -> bool:
    words, folded = text.split(), fold_text(text)
    letter_count = count_letters(text)
    if not 3 <= letter_count <= _MAX_NAME_CHARS or len(words) > _MAX_WORD_COUNT:
        return False
    if 2 * letter_count < len(text) or _CODE_OR_AMOUNT.search(text) or CONTACT.search(folded):
        return False
    if (
        words[-1].lower() in ("us", "you", "as", "is") and not _NORWEGIAN_COMPANY.search(text)
    ) or sum(word.islower() and len(word) > 3 for word in words[1:]) > 2:
        return False  # a sentence
    if HONORIFIC.match(folded) and not has_legal_form:
        return False
    amount_labels = AMOUNT_LABELS.find_matches(text)
    if len(amount_labels) > 1 and not count_unmatched_letters(text, amount_labels):
        return False  # "Total inc GST"
    if has_legal_form:
        return count_letters(LEGAL_FORM.sub("", f" {folded}")) >= 2
    if ADDRESS.search(folded) or any(iter_dates(text)):
        return False
    if not text.isascii() and " " not in text and _CHINESE_TITLE.search(text):
        return False
    headings = HEADING_WORDS.find_matches(text)
    return not headings or count_unmatched_letters(text, headings) > 2
