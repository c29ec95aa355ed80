"""Chooses a document's total from its labelled amounts, and checks it by arithmetic."""

from collections import Counter, defaultdict
from decimal import Decimal
from typing import NamedTuple

from tui.paperwork.extraction.amount_labels import PAYMENT_ROLES, STATED_TOTAL_ROLES, AmountRole
from tui.paperwork.extraction.amount_lines import AmountLine, read_amount_lines
from tui.paperwork.extraction.currencies import resolve_currency
from tui.paperwork.extraction.implied_totals import find_cash_minus_change, relabel_implied_totals
from tui.paperwork.extraction.money import find_chinese_capital_amounts
from tui.paperwork.extraction.page import Page

_LABEL_SCORES = {
    AmountRole.GRAND_TOTAL: 70,
    AmountRole.TOTAL: 55,
    AmountRole.DUE: 55,
    AmountRole.PAID: 45,
    AmountRole.CARD: 35,
    AmountRole.AMOUNT: 35,
    AmountRole.CASH: 15,
    AmountRole.NET: 5,
    AmountRole.NONE: 5,
}
_RESULT_ROLES = (*STATED_TOTAL_ROLES, AmountRole.PAID, AmountRole.CARD, AmountRole.AMOUNT)
# The factors by which a line between two sums may enter the second. 0 is for a line that is only
# informative, such as a tax that the prices include.
_ADJUSTMENT_SIGNS = {
    AmountRole.TAX: (0, 1),
    AmountRole.SURCHARGE: (0, 1),
    AmountRole.DISCOUNT: (0, -1),
    AmountRole.ROUNDING: (0, 1, -1),
    AmountRole.NONE: (0, 1),
}
_MAX_LINES_BETWEEN_SUMS = 7
_MAX_LINE_COUNT = 150
_UNKNOWN_WORDS_PENALTY = 15
_ARITHMETIC_BONUS = 30
_REPETITION_BONUS = 12
_MIN_SCORE = 35
_MIN_LEAD = 8


class Total(NamedTuple):
    amount: str = ""
    currency: str = ""


def find_labelled_total(page: Page) -> Total:
    """Return the total if the page plainly labels exactly one value as such."""
    if not page.is_complete:  # a total in a long text is that of one of its tables
        return Total()
    lines = [
        line
        for line in read_amount_lines(page)
        if line.is_plain and (line.money.has_fraction or line.money.symbol or len(page.rows) < 10)
    ]
    totals = [line for line in lines if line.role is AmountRole.GRAND_TOTAL] or [
        line for line in lines if line.role is AmountRole.TOTAL
    ]
    return _build_total(totals, page) if len({line.value for line in totals}) == 1 else Total()


def infer_total(page: Page) -> Total:
    """Return the total of an invoice or a receipt, unless no value is clearly ahead."""
    lines = read_amount_lines(page)
    if len(lines) > _MAX_LINE_COUNT:
        del lines[_MAX_LINE_COUNT // 3 : -2 * _MAX_LINE_COUNT // 3]
    lines = relabel_implied_totals(lines, page)
    spelled_values = find_chinese_capital_amounts(page.text) - {0}
    scores = _score_values(lines, spelled_values)
    (value, score), (_, second_score), *_ = [*scores.most_common(2), *[(Decimal(0), 0)] * 2]
    if score < _MIN_SCORE and len(spelled_values) == 1:
        return Total(str(spelled_values.pop()), resolve_currency("元", page.text))
    # If the figures and the words disagree, OCR misread one of them; only arithmetic can tell.
    is_disputed = spelled_values and value not in spelled_values | _find_net_plus_tax(lines)
    if is_disputed or score < _MIN_SCORE or score - second_score < _MIN_LEAD:
        return Total()
    return _build_total([line for line in lines if line.value == value], page)


def _build_total(lines: list[AmountLine], page: Page) -> Total:
    """Return the total that `lines`, which all have the same value, state."""
    lines = sorted(lines, key=lambda line: -_LABEL_SCORES.get(line.role, 0))
    sign = "-" if lines[0].money.is_negative and lines[0].role in STATED_TOTAL_ROLES else ""
    symbols = (line.money.symbol for line in lines if line.role is not AmountRole.NONE)
    symbol = next(filter(None, symbols), "")
    return Total(f"{sign}{lines[0].value}", resolve_currency(symbol, page.text))


def _score_values(lines: list[AmountLine], spelled_values: set[Decimal]) -> Counter[Decimal]:
    confirmed_values, interim_values = _check_running_sums(lines)
    balances = _find_balances(lines)
    cash_values = find_cash_minus_change(lines)
    sum_values = _find_net_plus_tax(lines) | _find_sum_of_items(lines) | _find_sum_of_cards(lines)
    lines_by_value = defaultdict(list)
    for line in lines:
        if line.value and line.role in _LABEL_SCORES:
            lines_by_value[line.value].append(line)
    tendered_values = {tendered for tendered, paid in cash_values if tendered != paid}
    paid_values = {paid for _, paid in cash_values}
    scores: Counter[Decimal] = Counter()
    for value, own_lines in lines_by_value.items():
        roles = {line.role for line in own_lines}
        score = max(map(_score_label, own_lines))
        score += _REPETITION_BONUS * min(len(roles - {AmountRole.NONE, AmountRole.NET}) - 1, 2)
        score = max(score, 5)
        score += _ARITHMETIC_BONUS * (value in confirmed_values or value in sum_values)
        score += _ARITHMETIC_BONUS * (value in paid_values)
        score += 2 * _ARITHMETIC_BONUS * (value in spelled_values)
        is_tendered = value in tendered_values and not roles.intersection(STATED_TOTAL_ROLES)
        if value not in spelled_values and (
            value in interim_values or value in balances or is_tendered
        ):
            score = min(score, _MIN_SCORE - _MIN_LEAD)
        scores[value] = score
    _favor_final_total(lines, scores)
    return scores


def _score_label(line: AmountLine) -> int:
    score = _LABEL_SCORES[line.role]
    if line.role in _RESULT_ROLES and not line.is_plain:
        score -= _UNKNOWN_WORDS_PENALTY
    return score if line.money.has_fraction or line.money.symbol else score - 5


def _favor_final_total(lines: list[AmountLine], scores: Counter[Decimal]) -> None:
    """Raise the score of the largest amount if it has a label or is the only one."""
    amounts = [line.money for line in lines if line.money.has_fraction or line.money.symbol]
    values = {money.value for money in amounts}
    is_money = any(money.symbol or money.start <= 1 for money in amounts)
    if len(values) == 1 and is_money and values <= scores.keys():
        scores[values.pop()] += _ARITHMETIC_BONUS
    elif scores and scores[largest := max(scores)] >= _MIN_SCORE:
        scores[largest] += _MIN_LEAD // 2


def _check_running_sums(lines: list[AmountLine]) -> tuple[set[Decimal], set[Decimal]]:
    """Return the sums that follow from an earlier sum and adjustments, and those earlier sums."""
    confirmed_values, interim_values = set(), set()
    for index, first in enumerate(lines):
        if not first.value or first.role not in (*_RESULT_ROLES, AmountRole.NET):
            continue
        reachable_values = {first.value}
        section_sums, previous_role = {first.value}, first.role
        for line in lines[index + 1 : index + 2 + _MAX_LINES_BETWEEN_SUMS]:
            # OCR may lose the label of a total, or misread the total but not the exact payment.
            is_result = line.role in _RESULT_ROLES or (
                line.role in (AmountRole.NONE, AmountRole.CASH)
                and (first.role is AmountRole.NET or previous_role is AmountRole.ROUNDING)
            )
            previous_role = line.role
            is_new = line.value != first.value
            is_section_sum = line.role in _RESULT_ROLES and line.value in section_sums
            if is_new and (is_section_sum or (is_result and line.value in reachable_values)):
                confirmed_values.add(line.value)
                interim_values.add(first.value)
            if line.role in (AmountRole.CASH, AmountRole.CHANGE, AmountRole.CARRIED) and line.value:
                break
            if line.role in STATED_TOTAL_ROLES and first.role in STATED_TOTAL_ROLES:
                section_sums |= {value + line.value for value in section_sums}
            signs = _ADJUSTMENT_SIGNS.get(line.role, (0,))
            if line.role is AmountRole.NONE and line.money.is_negative:
                signs = (0, -1)
            if line.role is not AmountRole.NONE or is_new:
                reachable_values = {v + s * line.value for v in reachable_values for s in signs}
    return confirmed_values, interim_values


def _find_balances(lines: list[AmountLine]) -> set[Decimal]:
    """Return the amounts that differ from a total by a payment or an earlier balance."""
    offsets = {line.value for line in lines if line.role is AmountRole.CARRIED} - {0}
    payments = {line.value for line in lines if line.role in PAYMENT_ROLES} - {0}
    totals = {line.value for line in lines if line.role in STATED_TOTAL_ROLES[:2]} - {0}
    implied_totals = _find_net_plus_tax(lines)
    balances = set()
    for index, line in enumerate(lines):
        if line.role is AmountRole.DUE:
            if any(abs(line.value - total) in offsets for total in implied_totals):
                balances.add(line.value)
            if not totals and _includes_offset(lines[:index], line):
                balances.add(line.value)
            earlier_totals, changes = totals, offsets | payments
        elif line.role in _RESULT_ROLES:
            earlier_totals, changes = totals & {x.value for x in lines[:index]}, offsets
        else:
            continue
        if any(abs(line.value - total) in changes for total in earlier_totals):
            balances.add(line.value)
    # After a deposit of one half, the total also differs from the balance by that deposit.
    return balances - {max(totals)} if totals and totals <= balances else balances


def _includes_offset(earlier_lines: list[AmountLine], due: AmountLine) -> bool:
    """Return True if `due` includes a deposit or an unpaid balance among `earlier_lines`."""
    if not earlier_lines or any(line.value == due.value for line in earlier_lines):
        return False
    offsets = [line.value for line in earlier_lines if line.role is AmountRole.CARRIED]
    if not offsets or not offsets[-1] or offsets.count(offsets[-1]) > 1:  # none, or settled
        return False
    is_sum = due.value == sum(line.value for line in earlier_lines)
    return is_sum or earlier_lines[-1].role is AmountRole.CARRIED


def _find_sum_of_items(lines: list[AmountLine]) -> set[Decimal]:
    """Return the amount after the unlabelled rows and their taxes, if they add up to it."""
    items: dict[int, Decimal] = {}
    has_tax = False
    for line in lines:
        is_sum = len(items) > 1 and line.value == sum(items.values())
        if is_sum and has_tax and line.role in (AmountRole.NONE, AmountRole.AMOUNT):
            return {line.value}
        if line.role is AmountRole.NONE or (items and line.role is AmountRole.TAX):
            items[line.row_index] = -line.value if line.money.is_negative else line.value
            has_tax = line.role is AmountRole.TAX
        elif items:
            return {line.value} if is_sum and line.role in PAYMENT_ROLES else set()
    return set()


def _find_sum_of_cards(lines: list[AmountLine]) -> set[Decimal]:
    """Return the stated total that was paid in several card charges, such as a fare and a tip."""
    charges = [line.value for line in lines if line.role is AmountRole.CARD and line.value]
    totals = {line.value for line in lines if line.role in STATED_TOTAL_ROLES}
    return totals & {sum(charges)} if len(charges) > 1 else set()


def _find_net_plus_tax(lines: list[AmountLine]) -> set[Decimal]:
    net_values = {line.value for line in lines if line.role is AmountRole.NET} - {0}
    taxes = [line.value for line in lines if line.role is AmountRole.TAX and line.value]
    surcharges = [line.value for line in lines if line.role is AmountRole.SURCHARGE]
    additions = {*taxes, sum(taxes), sum(taxes + surcharges)} - {0}
    return {net + addition for net in net_values for addition in additions}
