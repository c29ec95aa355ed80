"""Pairs each amount on a page with the role of its label."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from tui.paperwork.extraction.amount_labels import (
    AMOUNT_LABELS,
    ITEM_HEADINGS,
    AmountRole,
    classify_amount_label,
)
from tui.paperwork.extraction.currencies import CURRENCY_SYMBOL
from tui.paperwork.extraction.dates import mask_dates
from tui.paperwork.extraction.labels import count_letters, count_unmatched_letters
from tui.paperwork.extraction.money import Money, iter_money
from tui.paperwork.extraction.page import Cell, Page, Row

_MAX_AMOUNTS_PER_ROW = 10
_MAX_HEADING_LETTERS = 30
_CELL_BOUNDARY = re.compile(r" {2}(?=\S)")
_UNIT_OR_CODE = re.compile(
    r" ?(?:x\b|items?\b|pcs|kg\b|kwh|days?\b|[件个份项張张笔杯点點天])", re.I
)


class AmountLine(NamedTuple):
    role: AmountRole
    money: Money
    row_index: int
    is_plain: bool  # the label has no unknown words

    @property
    def value(self) -> Decimal:
        return self.money.value


def read_amount_lines(page: Page) -> list[AmountLine]:
    """Return the amounts of `page` in reading order."""
    money_by_row = [_find_row_money(row) for row in page.rows]
    fraction_count = sum(m.has_fraction for amounts in money_by_row for m in amounts)
    lines: list[AmountLine] = []
    for row_index, amounts in enumerate(money_by_row):
        row = page.rows[row_index]
        # Among amounts with decimals or a symbol, a bare integer is a count or a code.
        marked = [m for m in amounts if m.has_fraction or m.symbol]
        if not marked and fraction_count < 3:
            marked = [m for m in amounts if row.get_cell_at(m.start).end <= m.end + 1]
        for label, group in _group_by_label(row, marked):
            lines += _read_group(page, row_index, label, group)
    return _unlabel_rate_rows(_split_quantities(lines), page)


def _split_quantities(lines: list[AmountLine]) -> list[AmountLine]:
    """Read "Total 2 150.00" as 2 items and 150.00 if that is the largest other amount."""
    largest = max((x.value for x in lines if x.money.value_without_quantity is None), default=None)
    return [
        line._replace(money=line.money._replace(value=largest))
        if largest and line.money.value_without_quantity == largest
        else line
        for line in lines
    ]


def _unlabel_rate_rows(lines: list[AmountLine], page: Page) -> list[AmountLine]:
    """Remove the labels of totals that are listed by percentage: tax rates and suggested tips."""
    rate_lines = {
        line
        for line in lines
        if line.role in (AmountRole.TOTAL, AmountRole.GRAND_TOTAL)
        and _has_rate(page, line.row_index)
        and (_has_rate(page, line.row_index - 1) or _has_rate(page, line.row_index + 1))
    }
    return [line._replace(role=AmountRole.NONE) if line in rate_lines else line for line in lines]


def _has_rate(page: Page, row_index: int) -> bool:
    """Return True if the row has a percentage and several amounts."""
    text = page.rows[row_index].text if 0 <= row_index < len(page.rows) else ""
    return "%" in text and sum(money.has_fraction for money in iter_money(text)) > 1


def _find_row_money(row: Row) -> list[Money]:
    if not re.search(r"\d", row.text):
        return []
    amounts = [
        money
        for money in iter_money(mask_dates(row.text))
        if money.symbol or not _UNIT_OR_CODE.match(row.text, money.end)
    ]
    return amounts[-_MAX_AMOUNTS_PER_ROW:]


def _group_by_label(row: Row, amounts: list[Money]) -> list[tuple[str, list[Money]]]:
    """Return each run of amounts with no words between them, and the text before the run."""
    groups: list[tuple[str, list[Money]]] = []
    label_start = 0
    for money in amounts:
        label = row.text[label_start : money.start]
        if groups and count_letters(label) < 2:
            groups[-1][1].append(money)
        else:
            groups.append((label, [money]))
        label_start = money.end
    return groups


def _read_group(page: Page, row_index: int, label: str, group: list[Money]) -> Iterator[AmountLine]:
    role, label = _classify_nearest_label(label)
    if role is AmountRole.NONE and count_letters(mask_dates(label)) < 4:
        for money in group:
            cell = page.rows[row_index].get_cell_at(money.start)
            heading = _find_heading(page, cell)
            if sum(cell.start <= other.start < cell.end for other in group) > 1:
                # OCR merged these columns, so only arithmetic shows which one is the total.
                heading = "total" if heading and _is_sum_of_two(money, group) else ""
            yield _build_line(classify_amount_label(heading), money, row_index, heading)
        return
    *others, money = group
    if others and role in (AmountRole.TOTAL, AmountRole.GRAND_TOTAL, AmountRole.DUE):
        largest = max(group, key=lambda other: other.value)
        if len({other.symbol for other in group} - {""}) > 1:
            money = group[0]  # the others are conversions
        elif _is_sum_of_two(largest, group):
            money = largest
        elif money.value < largest.value:
            # The last row of a tax table: the net amount, then the tax.
            yield _build_line(AmountRole.NET, largest, row_index, label)
            yield _build_line(AmountRole.TAX, money, row_index, label)
            return
    elif others and role is AmountRole.TAX:
        money = min(group, key=lambda other: other.value)
    yield _build_line(role, money, row_index, label)


def _is_sum_of_two(money: Money, group: list[Money]) -> bool:
    values = [other.value for other in group if other.value]
    return any(a + b == money.value for a, b in combinations(values, 2))


def _classify_nearest_label(text: str) -> tuple[AmountRole, str]:
    """Classify the cells before an amount, leaving out those of an unrelated column."""
    label = ""
    for cell_text in reversed(_CELL_BOUNDARY.split(text)[-4:]):
        label = f"{cell_text} {label}"
        if (role := classify_amount_label(label)) is not AmountRole.NONE:
            return role, label
    return AmountRole.NONE, text


def _find_heading(page: Page, cell: Cell) -> str:
    """Return the label above `cell`, unless that is the heading of a table of items."""
    above = page.find_cell_above(cell)
    if not above or count_letters(above.text) > _MAX_HEADING_LETTERS:
        return ""
    if ITEM_HEADINGS.find_matches(page.rows[above.row_index].text):
        return ""
    for below in page.iter_cells_below(cell, max_count=1):
        is_unlabelled = count_letters(page.rows[below.row_index].text) < 4
        if is_unlabelled and len(page.rows[below.row_index].cells) > 1 and below.text != cell.text:
            return ""  # the first row of a table holds only a part of the total
    next_cell = page.get_next_cell(above)
    has_own_value = any(
        money.has_fraction
        for money in iter_money(mask_dates(f"{above.text}  {next_cell.text if next_cell else ''}"))
    )
    return "" if has_own_value else above.text


def _build_line(role: AmountRole, money: Money, row_index: int, label: str) -> AmountLine:
    if role is AmountRole.NONE:
        return AmountLine(role, money, row_index, is_plain=False)
    if not money.symbol and (symbol := CURRENCY_SYMBOL.search(label)):
        money = money._replace(symbol=symbol[0])
    words = CURRENCY_SYMBOL.sub("", label)
    is_plain = count_unmatched_letters(words, AMOUNT_LABELS.find_matches(words)) <= 4
    return AmountLine(role, money, row_index, is_plain)
