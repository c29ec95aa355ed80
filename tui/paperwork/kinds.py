"""Decides the kind of a document, by scoring the evidence for each kind and each near miss."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from tui.content.layout import TextBox, decode_layout
from tui.content.metadata import ExtractedContent
from tui.filesystem.names import split_extension
from tui.messages import Message, build_message, join_messages
from tui.paperwork import structure
from tui.paperwork.cues.index import NEAR_MISS_TABLES, STRONG_WEIGHT, Cue, load_cue_index
from tui.paperwork.document import KIND_DIRECTORY_NAMES, KindDecision
from tui.paperwork.headings import find_headings
from tui.paperwork.phrases import PhraseMatcher, build_phrase_key, simplify_chinese, tokenize_text

_MAX_TEXT_CHARS = 6000
_OPENING_CHARS = 1500
_MIN_SCORE = 9
_MIN_MARGIN = 2
_HEADING_WEIGHT = 8
_MIN_CLEAR_STRENGTH = 0.7
_MIN_OFFER_STRENGTH = 0.55  # its title often follows the addresses
_NEAR_MISS_TITLE_FACTOR = 2.6  # a quote has all the cues of an invoice, except its heading
_NAME_WEIGHT = 3
_SLIP_WEIGHT = 3
_MAX_WEAK_SCORE = 5
_MIN_DECISIVE_CUE_COUNT = 4  # strong cues that identify a record despite its small print
_SHORT_TEXT_CHARS = 900  # in a shorter text, cues are fewer and less often coincidental
_SHORT_TEXT_FACTOR = 1.35
_MIN_SHORT_TEXT_SCORE = 8
_MAX_SHORT_TEXT_WEAK_SCORE = 7
_SATURATION_SCORE = 10  # further cues count a third, so that length does not outweigh a heading
_MAX_EVIDENCE_LENGTH = 62  # with the kind, it fits on one line of Review at 80 columns
_MAX_EVIDENCE_PHRASES = 3
_MAX_EVIDENCE_HEADING_LENGTH = 32
_SALES_KINDS = ("invoice", "receipt")
_KINDS_WITH_AMOUNTS = frozenset((*_SALES_KINDS, "statement", "payslip"))
_PROSE_LABELS = frozenset(("contract", "paper", "manual", "resume", *NEAR_MISS_TABLES))
_CODE_EXTENSIONS = frozenset(
    "py pyi ipynb js mjs jsx ts tsx java kt c h cc cpp hpp cs go rs rb php swift sh bash ps1 bat "
    "sql css scss vue lua pl r json jsonl yaml yml toml ini cfg conf log srt vtt".split()
)


@dataclass(slots=True)
class _Candidate:
    """The evidence for one kind or near miss."""

    score: float = 0
    heading: str = ""
    name_phrase: str = ""
    cues: list[Cue] = field(default_factory=list)
    feature_names: list[str] = field(default_factory=list)


def classify_kind(
    file_name: str, content: ExtractedContent, keywords: Mapping[str, Sequence[str]]
) -> KindDecision:
    """Return the kind of a document with its evidence, or no kind if that is uncertain."""
    stem, extension = split_extension(file_name)
    text = content.text[:_MAX_TEXT_CHARS]
    tokens = tokenize_text(text)
    keyword_decision, is_keyword_prominent = _match_keywords(stem, text, tokens, keywords)
    if is_keyword_prominent:
        return keyword_decision
    if (kind := dict(content.embedded_fields).get("kind")) in KIND_DIRECTORY_NAMES:
        return KindDecision(kind, Message("kinds.embedded"))
    if extension[1:].lower() in _CODE_EXTENSIONS:
        return KindDecision()
    candidates = _score_candidates(stem, text, tokens, content)
    ranking = sorted(candidates, key=lambda label: -candidates[label].score)
    min_score = _MIN_SHORT_TEXT_SCORE if len(text) < _SHORT_TEXT_CHARS else _MIN_SCORE
    if not ranking or (best := candidates[ranking[0]]).score < min_score:
        return keyword_decision
    if ranking[0] in NEAR_MISS_TABLES:
        return KindDecision(near_miss=ranking[0])
    if structure.is_code_or_log(text[:_OPENING_CHARS]):
        return KindDecision()
    if not (best.cues or best.feature_names):  # a heading or a name alone
        return keyword_decision
    # A ticket or a policy also states a price and its payment.
    rivals = [
        label
        for label in ranking[1:]
        if label not in _SALES_KINDS or ranking[0] in _SALES_KINDS or candidates[label].heading
    ]
    if rivals and best.score - candidates[rivals[0]].score < _MIN_MARGIN:
        return keyword_decision
    return KindDecision(ranking[0], _describe_evidence(best, text))


def _score_candidates(
    stem: str, text: str, tokens: list[str], content: ExtractedContent
) -> dict[str, _Candidate]:
    index = load_cue_index()
    keys = dict.fromkeys(key for key, _, _ in index.cue_matcher.iter_matches(tokens))
    candidates: dict[str, _Candidate] = defaultdict(_Candidate)
    for key in keys:
        for label, cue in index.cues[key].items():
            candidates[label].cues.append(cue)
    # Most notes end here. A title alone gives no kind, except beside an amount.
    if not any(
        len(c.cues) > 1 or c.cues[0].weight == STRONG_WEIGHT or label in _KINDS_WITH_AMOUNTS
        for label, c in candidates.items()
    ):
        return {}
    boxes = [box for box in decode_layout(content.layout) if box.page_index == 0]
    _add_heading_scores(candidates, text, boxes)
    _add_name_score(candidates, stem)
    for label, candidate in candidates.items():
        if candidate.score or len(candidate.cues) > 1:
            candidate.score += _score_body(label, candidate, text)
    if "receipt" in candidates:
        point_of_sale_count = len(index.point_of_sale_keys & keys.keys())
        point_of_sale_count += 2 * ("cash" in keys and "change" in keys)
        _resolve_invoice_or_receipt(candidates, point_of_sale_count, boxes)
    return candidates


def _add_heading_scores(
    candidates: dict[str, _Candidate], text: str, boxes: Sequence[TextBox]
) -> None:
    headings = find_headings(text, boxes, is_ocr_text=bool(boxes))
    # A document has one title. Weaker headings are sections or references.
    min_title_strength = 0.9 * max((heading.strength for heading in headings), default=0)
    has_kind_title = any(
        heading.label not in NEAR_MISS_TABLES and heading.strength >= min_title_strength
        for heading in headings
    )
    for heading in headings:
        if not (candidate := candidates[heading.label]).heading:
            weight: float = _HEADING_WEIGHT
            if heading.strength < min_title_strength:
                weight *= 0.4
            elif heading.label in NEAR_MISS_TABLES and heading.strength >= (
                _MIN_OFFER_STRENGTH if heading.label == "offer" else _MIN_CLEAR_STRENGTH
            ):
                weight *= 1.4 if has_kind_title else _NEAR_MISS_TITLE_FACTOR
            candidate.heading = heading.text
            candidate.score += weight * heading.strength
            # The title itself is not also support for it.
            heading_key = build_phrase_key(heading.text)
            candidate.cues = [
                cue
                for cue in candidate.cues
                if cue.weight == STRONG_WEIGHT or build_phrase_key(cue.phrase) not in heading_key
            ]


def _add_name_score(candidates: dict[str, _Candidate], stem: str) -> None:
    index, words = load_cue_index(), re.sub(r"(?<=[a-z])(?=[A-Z])", " ", stem)
    if matches := list(index.title_matcher.iter_matches(tokenize_text(words))):
        key, _, _ = max(matches, key=lambda match: (match[2], -match[1]))
        title = index.titles[key]
        candidates[title.label].score += _NAME_WEIGHT
        candidates[title.label].name_phrase = title.phrase


def _score_body(label: str, candidate: _Candidate, text: str) -> float:
    strong_count = sum(cue.weight == STRONG_WEIGHT for cue in candidate.cues)
    score: float = STRONG_WEIGHT * strong_count
    is_short = len(text) < _SHORT_TEXT_CHARS
    max_weak_score = _MAX_SHORT_TEXT_WEAK_SCORE if is_short else _MAX_WEAK_SCORE
    score += min(len(candidate.cues) - strong_count, max_weak_score)
    if score + candidate.score < _MIN_SCORE / 3 and label != "receipt":
        return score
    for feature in structure.list_features(label, text):
        score += feature.weight
        candidate.feature_names.append(feature.name)
    is_prose = label not in _PROSE_LABELS and structure.is_prose(text[:_OPENING_CHARS])
    if is_short and not is_prose:
        score *= _SHORT_TEXT_FACTOR
    # Prices and totals alone also describe a budget or a quote.
    if label in _SALES_KINDS and not (
        candidate.score or strong_count or "tender" in candidate.feature_names
    ):
        score = min(score, _MAX_WEAK_SCORE + 1)
    # A list of publications has the cues of a paper, but not its sections.
    if label == "paper" and {"abstract", "introduction"}.isdisjoint(candidate.feature_names):
        score = min(score, _MIN_SCORE)
    score = min(score, _SATURATION_SCORE) + max(score - _SATURATION_SCORE, 0) / 3
    if label in _KINDS_WITH_AMOUNTS and not structure.has_amount(text):
        score *= 0.6
    if is_prose:
        # An article has the vocabulary of a record, but no reference number.
        if not structure.has_reference_number(text):
            score *= 0.4
        elif label in _KINDS_WITH_AMOUNTS and strong_count < _MIN_DECISIVE_CUE_COUNT:
            score *= 0.7
    return score


def _resolve_invoice_or_receipt(
    candidates: dict[str, _Candidate], point_of_sale_count: int, boxes: Sequence[TextBox]
) -> None:
    """Keep one of the two kinds. They share most cues, so the margin does not apply to them."""
    invoice, receipt = candidates["invoice"], candidates["receipt"]
    is_slip = "amounts" in receipt.feature_names and structure.is_narrow_slip(boxes)
    if is_slip:
        receipt.score += _SLIP_WEIGHT + point_of_sale_count
        receipt.feature_names.insert(0, "slip")
    invoice_cue_count = sum(cue.weight == STRONG_WEIGHT for cue in invoice.cues)
    # A slip from a till is a receipt, even if it is headed "Tax Invoice".
    if point_of_sale_count + 1.5 * is_slip >= max(1.5, invoice_cue_count):
        receipt.score = max(receipt.score, invoice.score)
        del candidates["invoice"]
    elif receipt.score == invoice.score:
        return
    else:
        del candidates["invoice" if receipt.score > invoice.score else "receipt"]


def _match_keywords(
    stem: str, text: str, tokens: list[str], keywords: Mapping[str, Sequence[str]]
) -> tuple[KindDecision, bool]:
    """Return the kind that the user's `keywords` give, and whether they are in a heading."""
    if not keywords:
        return KindDecision(), False
    matcher, owners = _index_keywords(tuple((k, tuple(words)) for k, words in keywords.items()))
    headings = [line for line in text[:_OPENING_CHARS].split("\n") if line.strip()][:5]
    heading_tokens = tokenize_text("\n".join(h for h in headings if not structure.is_sentence(h)))
    for message_key, searched_tokens in (
        ("kinds.keyword_in_heading", heading_tokens),
        ("kinds.keyword_in_text", tokens),
        ("kinds.keyword_in_name", tokenize_text(stem)),
    ):
        matches: dict[str, list[str]] = defaultdict(list)
        for key in dict.fromkeys(key for key, _, _ in matcher.iter_matches(searched_tokens)):
            for kind, keyword in owners[key]:
                matches[kind].append(keyword)
        ranking = sorted(matches.values(), key=len, reverse=True)
        if ranking and not (ranking[1:] and len(ranking[0]) == len(ranking[1])):
            kind = max(matches, key=lambda kind: len(matches[kind]))
            evidence = build_message(message_key, words=_quote_phrases(matches[kind]))
            is_prominent = searched_tokens is heading_tokens or len(matches[kind]) > 1
            return KindDecision(kind, evidence), is_prominent
    return KindDecision(), False


@lru_cache(maxsize=1)
def _index_keywords(
    keywords: tuple[tuple[str, tuple[str, ...]], ...],
) -> tuple[PhraseMatcher, dict[str, list[tuple[str, str]]]]:
    """Return a matcher, and the (kind, keyword) pairs of each phrase key."""
    owners = defaultdict(list)
    for kind, words in keywords:
        for key, word in {build_phrase_key(word): word for word in words}.items():
            owners[key].append((kind, word))
    return PhraseMatcher(owners), owners


def _describe_evidence(candidate: _Candidate, text: str) -> Message:
    parts = []
    if heading := " ".join(candidate.heading.split()):
        if len(heading) > _MAX_EVIDENCE_HEADING_LENGTH:
            heading = heading[: _MAX_EVIDENCE_HEADING_LENGTH - 1] + "…"
        parts.append(build_message("kinds.heading", text=heading))
    parts += [Message(f"kinds.{name}") for name in candidate.feature_names[:1] if name != "amounts"]
    name_parts = [build_message("kinds.name", text=p) for p in [candidate.name_phrase] if p]
    spare_length = _MAX_EVIDENCE_LENGTH - sum(len(str(part)) + 2 for part in parts + name_parts)
    phrases: list[str] = []
    for cue in sorted(candidate.cues, key=lambda cue: (-cue.weight, -len(cue.phrase))):
        length = len(cue.phrase) + len('"", ')
        is_shown = any(cue.phrase.lower() in shown.lower() for shown in (heading, *phrases))
        if not is_shown and length <= spare_length and len(phrases) < _MAX_EVIDENCE_PHRASES:
            phrases.append(cue.phrase)
            spare_length -= length
    parts += [_quote_phrases([_find_spelling(phrase, text) for phrase in phrases]), *name_parts]
    return join_messages(parts, "kinds.separator")


def _find_spelling(phrase: str, text: str) -> str:
    """Return `phrase` in the Chinese script in which `text` has it."""
    start = -1 if phrase.isascii() else simplify_chinese(text).find(phrase)
    return phrase if start < 0 else text[start : start + len(phrase)]


def _quote_phrases(phrases: Sequence[str]) -> Message:
    return join_messages(
        build_message("kinds.quoted", text=phrase) for phrase in phrases[:_MAX_EVIDENCE_PHRASES]
    )
