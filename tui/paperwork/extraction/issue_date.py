"""Chooses the issue date among the dates of a document."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tui.paperwork.extraction.date_labels import DATE_LABELS, DateRole
from tui.paperwork.extraction.date_order import resolve_date
from tui.paperwork.extraction.dates import DateMatch, iter_compact_dates, iter_dates
from tui.paperwork.extraction.labels import count_letters, count_unmatched_letters, fold_text
from tui.paperwork.extraction.page import Cell, Page

# How strongly its context marks a date as the issue date.
ISSUE_LABEL_SCORE = 100
DATE_LABEL_SCORE = 80
PAYMENT_SCORE = 75  # "Payment date" on a receipt
DATELINE_SCORE = 70  # "Berlin, 5 March 2024", or "Invoice 12 of 5 March 2024"
TRANSACTION_SCORE = 60
HEADING_SCORE = 58  # alone in the first rows
TIMESTAMP_SCORE = 55
STANDALONE_SCORE = 50
QUALIFIED_LABEL_SCORE = 40  # "Job card date"
ORDER_SCORE = 30
PROSE_SCORE = 20
_HEADER_ROW_COUNT = 10
_HEADING_ROW_COUNT = 3
_MAX_DATE_COUNT = 80
_MAX_LABEL_CHARS = 60
_TIME = re.compile(r"(?<![\d:])[0-2]?\d[:h][0-5]\d(?!\d)")
_RANGE_SEPARATOR = re.compile(
    r" {0,2}(?:-|~|to|bis|au|al?|t/m|tot|do|till?|through|至|到|起至) {0,2}", re.IGNORECASE
)
# The start of a range that omits its year or month: "1.-", "01/03 - ", "1 March to ".
_RANGE_START = re.compile(
    r"(?:^|[ (:])(?:\d\d?\.|\d\d?[./]\d\d?\.?|\d\d? [a-z]{3,9}|[a-z]{3,9} \d\d?(?= to)|\d\d?(?= a))"
    r" ?(?:-|~| to| bis| au| al|至) ?$"
)
_DATELINE = re.compile(r"(?:fait a |[a-z])[a-z .'/-]{2,30}(?:,(?: den| le| a| il| li)?| le| den) ?")
_SENTENCE_END = re.compile(r"(?:\d|[a-z]{8})[.!] (?=[a-z]+ [a-z]+ )")
_DATE_HEADING = re.compile(r".*?(?:date|datum|日期)")
_CODE = re.compile(r"(?<![a-z])[a-z/-]{0,8}\d[a-z\d/-]*")
_WEEKDAY = re.compile(r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b[.,]?")


class _Candidate(NamedTuple):
    match: DateMatch
    score: int
    row_index: int


def find_issue_date(page: Page, min_score: int, *, is_payment_date_valid: bool = False) -> str:
    """Return the date with the highest score as YYYY-MM-DD, unless another date ties with it."""
    candidates = list(_iter_candidates(page, is_payment_date_valid))
    best_score = max((candidate.score for candidate in candidates), default=0)
    if best_score < min_score:
        return ""
    best = [candidate for candidate in candidates if candidate.score == best_score]
    if best_score < STANDALONE_SCORE:  # such weak evidence counts only if nothing competes
        best = [candidate for candidate in candidates if candidate.score]
    if best_score in (DATE_LABEL_SCORE, DATELINE_SCORE):
        # A plain "Date" far below the first belongs to a signature or a payment slip.
        best = [other for other in best if other.row_index <= best[0].row_index + _HEADER_ROW_COUNT]
    best_matches = [candidate.match for candidate in best]
    counts = Counter(frozenset(match.readings.values()) for match in best_matches)
    (readings, count), *others = counts.most_common()
    all_matches = [candidate.match for candidate in candidates]
    if others and 2 * count <= len(best_matches):
        # One date in two notations has different sets of readings.
        values = {resolve_date(match, all_matches, page.text) for match in best_matches[:3]}
        value = values.pop() if len(values) == 1 and len(best_matches) <= 3 else None
    else:
        match = next(m for m in best_matches if frozenset(m.readings.values()) == readings)
        value = resolve_date(match, all_matches, page.text)
    return value.isoformat() if value else ""


def _iter_candidates(page: Page, is_payment_date_valid: bool) -> Iterator[_Candidate]:
    date_count = 0
    for row_index, row in enumerate(page.rows):
        matches = sorted(iter_dates(row.text), key=lambda match: match.start)
        for index, match in enumerate(matches):
            label_start = matches[index - 1].end if index else 0
            following = matches[index + 1] if index + 1 < len(matches) else None
            is_in_range = _RANGE_START.search(fold_text(row.text[: match.start][-20:])) or (
                (index and _RANGE_SEPARATOR.fullmatch(row.text, label_start, match.start))
                or (following and _RANGE_SEPARATOR.fullmatch(row.text, match.end, following.start))
            )
            score = _score_date(page, row_index, label_start, match)
            if score in (PAYMENT_SCORE, TRANSACTION_SCORE) and not is_payment_date_valid:
                score = ORDER_SCORE
            is_labelled = score >= DATE_LABEL_SCORE and not following
            yield _Candidate(match, 0 if is_in_range and not is_labelled else score, row_index)
        for match in iter_compact_dates(row.text):
            if (score := _score_date(page, row_index, 0, match)) >= DATE_LABEL_SCORE:
                yield _Candidate(match, score, row_index)
        if (date_count := date_count + len(matches)) > _MAX_DATE_COUNT:
            return


def _score_date(page: Page, row_index: int, label_start: int, match: DateMatch) -> int:
    row = page.rows[row_index]
    cell = row.get_cell_at(match.start)
    before = _WEEKDAY.sub("", fold_text(row.text[label_start : match.start]))
    # The label is in the date's own cell, else in the nearest cell with words, else above.
    labels = [text for text in before.split("  ") if count_letters(text) >= 2]
    own_label = _WEEKDAY.sub("", fold_text(row.text[max(cell.start, label_start) : match.start]))
    has_own_label = count_letters(own_label) >= 2
    label = labels[-1][-_MAX_LABEL_CHARS:] if labels else ""
    if count_letters(label) <= 3 and len(labels) > 1 and not DATE_LABELS.find_matches(label):
        label = " ".join(labels[-3:])[-_MAX_LABEL_CHARS:]  # "Rechnung  Nr. 12  vom"
    label = _SENTENCE_END.split(label)[-1]
    score = _score_label(label)
    is_apart = not has_own_label or _TIME.search(row.text)
    if score in (0, ORDER_SCORE) and is_apart and _has_own_value(label):
        score = None
    above = None if has_own_label else page.find_cell_above(cell)
    if above and not any(iter_dates(above.text)):
        above_score = _score_label(_select_heading(above.text, cell, match)[-_MAX_LABEL_CHARS:])
        unknown_count = count_unmatched_letters(above.text, DATE_LABELS.find_matches(above.text))
        is_heading = not re.search(r"\d", above.text) and unknown_count <= 12
        if is_heading and above_score is not None and (score is None or score == DATELINE_SCORE):
            is_column = _has_dates_below(page, row_index, match)
            return min(above_score, PROSE_SCORE) if is_column else above_score
    if score is not None:
        return score
    after = row.text[match.end : cell.end]
    if re.match(r" ?(?:之?前|到期|止|起)", after):
        return 0
    if has_own_label and _DATELINE.fullmatch(own_label) and count_letters(after) < 3:
        return DATELINE_SCORE
    if cell.box.page_index:  # more often a stamp or an attachment than the issue date
        return PROSE_SCORE
    if _TIME.search(row.text):
        return TIMESTAMP_SCORE
    is_alone = count_letters(own_label) + count_letters(after) <= 4
    if not is_alone:
        return PROSE_SCORE
    return HEADING_SCORE if row_index < _HEADING_ROW_COUNT else STANDALONE_SCORE


def _select_heading(text: str, cell: Cell, match: DateMatch) -> str:
    """Return the part of the heading `text` that is above `match`, if OCR merged columns."""
    ends = [cell.start + other.end for other in iter_dates(cell.text)]
    headings = _DATE_HEADING.findall(fold_text(text))
    if len(ends) > 1 and len(headings) == len(ends) and match.end in ends:
        return str(headings[ends.index(match.end)])
    return text


def _has_own_value(label: str) -> bool:
    """Return True for a field that only shares a row with the date: "Served by Ann"."""
    rest = label[DATE_LABELS.find_matches(label)[-1].end :].rstrip()
    return not rest.endswith(":") and bool(re.search(r"\d\d|[a-z]{3}", rest))


def _has_dates_below(page: Page, row_index: int, match: DateMatch) -> bool:
    """Return True if `match` starts a table column, such as the dates of transactions."""
    cell = page.rows[row_index].get_cell_at(match.start)
    return any(
        other.start == 0
        for below in page.iter_cells_below(cell, max_count=1)
        for other in iter_dates(below.text)
    )


def _score_label(label: str) -> int | None:
    """Return the score that `label` gives its date, or None if it has no known phrase."""
    matches = DATE_LABELS.find_matches(label)
    if not matches:
        return None
    if re.search(r"\d ?[(,] ?$", label[: matches[-1].start]) and matches[-1].role is DateRole.ISSUE:
        return TRANSACTION_SCORE  # of a document that this one cites: "INV-7 (issued …"
    # Words before a number or a sentence end belong to another field: "Order 12 Date: …".
    if len(matches) > 1 and matches[-1].role in (DateRole.DATE, DateRole.ISSUE):
        between = label[matches[-2].end : matches[-1].start]
        is_reference = fold_text(label[matches[-1].start :]).startswith(("dated", "dt"))
        if re.search(r"\d", between) and not is_reference:
            label = label[matches[-1].start :]
            matches = DATE_LABELS.find_matches(label)
    roles = [match.role for match in matches]
    words = _CODE.sub(lambda code: " " * len(code[0]), label)
    unknown_count = count_unmatched_letters(words, matches)
    is_shared = roles[0] is DateRole.ISSUE and label[matches[0].end :].lstrip().startswith("/")
    if is_shared or (DateRole.ISSUE in roles and DateRole.UNRELATED not in roles[-2:]):
        return ISSUE_LABEL_SCORE if unknown_count <= 20 else STANDALONE_SCORE
    if DateRole.UNRELATED in roles:
        return 0
    if DateRole.TRANSACTION in roles:
        return PAYMENT_SCORE if unknown_count <= 4 else TRANSACTION_SCORE
    if DateRole.ORDER in roles:
        return ORDER_SCORE if unknown_count <= 12 else None
    if DateRole.TITLE in roles and unknown_count <= 14:
        return DATE_LABEL_SCORE if DateRole.DATE in roles else DATELINE_SCORE
    if DateRole.DATE not in roles:
        return None
    qualifier = re.split(r"[\d:]", label[: matches[-1].start])[-1] + label[matches[-1].end :]
    return DATE_LABEL_SCORE if count_letters(qualifier) <= 4 else QUALIFIED_LABEL_SCORE
