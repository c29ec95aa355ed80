"""The cue tables, indexed by phrase key."""

from functools import cache
from typing import NamedTuple

from tui.paperwork.cues import finance, near_misses, personal, prose, sales
from tui.paperwork.phrases import PhraseMatcher, build_phrase_key, split_phrases

STRONG_WEIGHT = 3
WEAK_WEIGHT = 1
# Labels that compete with the kinds, and yield no kind if they win.
NEAR_MISS_TABLES = {
    "offer": near_misses.OFFER,
    "commentary": near_misses.COMMENTARY,
    "application": near_misses.APPLICATION,
    "coursework": near_misses.COURSEWORK,
}
_TABLES = NEAR_MISS_TABLES | {
    "invoice": sales.INVOICE._replace(weak=sales.INVOICE.weak + sales.PRICING),
    "receipt": sales.RECEIPT._replace(
        strong=sales.RECEIPT.strong + sales.POINT_OF_SALE, weak=sales.RECEIPT.weak + sales.PRICING
    ),
    "statement": finance.STATEMENT,
    "tax": finance.TAX,
    "contract": prose.CONTRACT,
    "insurance": finance.INSURANCE,
    "payslip": finance.PAYSLIP,
    "resume": personal.RESUME,
    "paper": prose.PAPER,
    "ticket": personal.TICKET,
    "manual": prose.MANUAL,
    "medical": personal.MEDICAL,
}


class Cue(NamedTuple):
    phrase: str
    weight: int


class Title(NamedTuple):
    label: str  # a kind, or a key of `NEAR_MISS_TABLES`
    phrase: str
    is_ambiguous: bool


class CueIndex(NamedTuple):
    cues: dict[str, dict[str, Cue]]  # by phrase key, then by label
    titles: dict[str, Title]
    point_of_sale_keys: frozenset[str]
    cue_matcher: PhraseMatcher
    title_matcher: PhraseMatcher


@cache
def load_cue_index() -> CueIndex:
    cues: dict[str, dict[str, Cue]] = {}
    titles: dict[str, Title] = {}
    for label, table in _TABLES.items():
        for field, phrase_list in table._asdict().items():
            for phrase in split_phrases(phrase_list):
                key = build_phrase_key(phrase)
                if field.endswith("titles"):
                    titles[key] = Title(label, phrase, field == "ambiguous_titles")
                # Outside a heading, a title is a weak cue.
                if field == "strong":
                    cues.setdefault(key, {})[label] = Cue(phrase, STRONG_WEIGHT)
                elif field != "ambiguous_titles":
                    cues.setdefault(key, {}).setdefault(label, Cue(phrase, WEAK_WEIGHT))
    point_of_sale_keys = frozenset(map(build_phrase_key, split_phrases(sales.POINT_OF_SALE)))
    return CueIndex(cues, titles, point_of_sale_keys, PhraseMatcher(cues), PhraseMatcher(titles))
