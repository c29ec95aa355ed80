"""Finds the headings that name a document's kind."""

import re
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from tui.content.layout import TextBox, group_into_rows
from tui.paperwork.cues.index import load_cue_index
from tui.paperwork.phrases import tokenize_text

_TOP_LINE_COUNT = 6
_MAX_LINE_COUNT = 30  # a letterhead and two addresses may precede the heading
_MAX_HEADING_LENGTH = 90
_MAX_HEADING_WORD_COUNT = 11
_MAX_MODIFIER_COUNT = 5  # words; a Chinese character counts as a third
_MIN_TABLE_COLUMN_COUNT = 4
_LARGE_FONT_RATIO = 1.35  # to the median height
_SEPARATOR_PATTERN = re.compile(
    r"\s{2,}|\t|\s[-–—/]\s|[|·•:：()（）\[\]【】，—]|,(?! [a-z])|(?<=\D)/(?=\D)"
)
_LIST_ITEM_PATTERN = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)、])\s")
_NUMBER_LABELS = frozenset(tokenize_text("no nr n number num numero nummer id"))
# Tokens that may follow a title without changing its meaning.
_TRAILING_TOKENS = _NUMBER_LABELS | frozenset(
    tokenize_text(
        "copy original duplicate form template draft page v january february march april may june "
        "july august september october november december 单 表 书 年 月 联 版"
    )
)
# After a title, these introduce its subject: "Contract of Employment".
_PREPOSITIONS = frozenset(
    tokenize_text("of for from de d du di del da do per para zur zum für über vom van voor o nr")
)
# Before a title, these indicate a sentence about it: "How to read a payslip".
_SENTENCE_TOKENS = frozenset(
    tokenize_text(
        "a an the this my our about on to with per is are how why what when send sent pay see "
        "keep find check ask need understanding reading writing attached please re "
        "whether any if that "
        "eine einer die der wie une la le un una el como come uma een"
    )
)
_VERBS = frozenset(tokenize_text("is are was were has have will ist sind wurde est"))
_CHINESE_SENTENCE_PATTERN = re.compile("如何|怎[么样]|关于|什么|记得|[的了把]")


class Heading(NamedTuple):
    label: str
    text: str
    strength: float  # 1 for an unambiguous title in a prominent position


def find_headings(text: str, boxes: Sequence[TextBox], *, is_ocr_text: bool) -> list[Heading]:
    """Return the headings that contain a title, strongest first."""
    headings = []
    for line, prominence in _iter_candidate_lines(text, boxes):
        if _LIST_ITEM_PATTERN.match(line) or _is_running_text(line):
            continue
        for index, segment in enumerate(_SEPARATOR_PATTERN.split(line[:300])):
            segment = segment.strip(" #*=_-")
            if 1 < len(segment) <= _MAX_HEADING_LENGTH and (
                heading := _match_title(segment, is_ocr_text=is_ocr_text)
            ):
                # "Contract: 4711" is a field, and so is "Type: invoice".
                is_field = re.search("[:：]" if index else f"{re.escape(segment)} ?[:：]", line)
                factor = prominence * (0.45 if _is_table_header(line) else 0.68 if is_field else 1)
                headings.append(heading._replace(strength=heading.strength * factor))
    return sorted(headings, key=lambda heading: -heading.strength)


def _iter_candidate_lines(text: str, boxes: Sequence[TextBox]) -> Iterator[tuple[str, float]]:
    """Yield each line that may be a heading, with its prominence."""
    lines = [line for line in text[:3000].splitlines() if line.strip()]
    for index, line in enumerate(lines[:_MAX_LINE_COUNT]):
        yield line, 1 if index < _TOP_LINE_COUNT else 0.85 if line.isupper() else 0.68
    if boxes:
        # The order of a PDF's text need not be the order on its page.
        min_height = _LARGE_FONT_RATIO * median(box.height for box in boxes)
        for index, row in enumerate(group_into_rows(boxes)[:_MAX_LINE_COUNT]):
            if large_texts := [box.text for box in row if box.height >= min_height]:
                yield "  ".join(large_texts), 1.1
            if index < _TOP_LINE_COUNT:
                yield "  ".join(box.text for box in row), 0.85


def _is_table_header(line: str) -> bool:
    """Return whether `line` is a row of column headings, where "Purchase Order" labels a field."""
    column_count = len(re.split(r"\s{2,}|\t", line[:300].strip()))
    return column_count >= _MIN_TABLE_COLUMN_COUNT and not re.search(r"\d", line)


def _is_running_text(line: str) -> bool:
    """Return whether `line` is part of a paragraph, as opposed to a heading or a row of columns."""
    word_count = len(re.findall(r"[^\W\d]{2,}", line)) + 2 * line.count(", ")
    return "  " not in line.strip() and word_count > _MAX_HEADING_WORD_COUNT


def _match_title(segment: str, *, is_ocr_text: bool) -> Heading | None:
    index, tokens = load_cue_index(), tokenize_text(segment)
    # The last title is the head of the phrase, and the longest is the most specific.
    matches = sorted(index.title_matcher.iter_matches(tokens), key=lambda m: (-m[2], m[1]))
    if (
        not matches
        and is_ocr_text
        and (key := index.title_matcher.find_misread_key("".join(tokens)))
    ):
        return Heading(index.titles[key].label, segment, 0.6)
    for key, start, end in matches:
        label, _, is_ambiguous = index.titles[key]
        if strength := _rate_title_context(tokens[:start], tokens[end:], is_ambiguous=is_ambiguous):
            return Heading(label, segment, strength * (0.4 if segment.endswith((".", "。")) else 1))
    return None


def _rate_title_context(before: list[str], after: list[str], *, is_ambiguous: bool) -> float:
    """Return how surely a title between the tokens `before` and `after` names the document."""
    modifiers = [token for token in before if not token.isdigit()]
    complements = [t for t in after if not t.isdigit() and t not in _TRAILING_TOKENS]
    if is_ambiguous:
        return 0 if modifiers or complements or not _NUMBER_LABELS.isdisjoint(after) else 0.65
    if (
        _count_words(modifiers) > _MAX_MODIFIER_COUNT
        or not _SENTENCE_TOKENS.isdisjoint(modifiers)
        or not _PREPOSITIONS.isdisjoint(modifiers[:1])
        or _CHINESE_SENTENCE_PATTERN.search("".join(modifiers))
    ):
        return 0
    if _count_words(complements) > _MAX_MODIFIER_COUNT + 2 or not _VERBS.isdisjoint(complements):
        return 0
    if after and after[0] in _NUMBER_LABELS:  # also a reference to another document
        return 0.8
    if not complements:
        return 1
    if after[0].isdigit() or (len(after) > 1 and after[1].isdigit()):  # "Invoice INV-7"
        return 0.85
    if not _PREPOSITIONS.isdisjoint(after[:2]):
        return 0.9
    return 0 if modifiers else 0.5


def _count_words(tokens: Sequence[str]) -> float:
    return sum(1 if token.isascii() else 1 / 3 for token in tokens)
