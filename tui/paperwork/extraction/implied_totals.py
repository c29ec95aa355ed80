"""Finds the totals that arithmetic identifies although their labels are missing or misleading."""

import re
from collections.abc import Iterator
from decimal import Decimal

from tui.paperwork.extraction.amount_labels import (
    AMOUNT_LABELS,
    PAYMENT_ROLES,
    STATED_TOTAL_ROLES,
    AmountRole,
)
from tui.paperwork.extraction.amount_lines import AmountLine
from tui.paperwork.extraction.page import Page

_TAX_EXEMPTION = re.compile(
    r"(?i)non applicable|exempt|reverse charge|§ ?19|steuerfrei|esente|exent[ao]|isento|verlegd"
)
_MAX_GROSS_TO_NET_RATIO = Decimal("1.3")


def relabel_implied_totals(lines: list[AmountLine], page: Page) -> list[AmountLine]:
    """Return `lines` with a total's role on each line that arithmetic shows to be one."""
    roles = {
        **dict.fromkeys(_iter_cash_payments(lines), AmountRole.AMOUNT),
        **dict.fromkeys(_iter_rounded_or_untaxed_sums(lines, page), AmountRole.TOTAL),
        **dict.fromkeys(_iter_sums_before_deposit(lines), AmountRole.TOTAL),
        **dict.fromkeys(_iter_gross_sums(lines, page), AmountRole.GRAND_TOTAL),
    }
    lines = [x._replace(role=roles[x], is_plain=True) if x in roles else x for x in lines]
    return _move_leading_payment(lines)


def find_cash_minus_change(lines: list[AmountLine]) -> set[tuple[Decimal, Decimal]]:
    """Return each amount tendered, with what remains of it after the change."""
    return {
        (payment.value, payment.value - line.value)
        for index, line in enumerate(lines)
        if line.role is AmountRole.CHANGE
        for payment in lines[max(index - 2, 0) : index]
        if payment.role in PAYMENT_ROLES and payment.value > line.value
    }


def _iter_cash_payments(lines: list[AmountLine]) -> Iterator[AmountLine]:
    """Yield each "Total includes tax" whose value is the cash tendered minus the change."""
    paid_values = {paid for _, paid in find_cash_minus_change(lines)}
    return (line for line in lines if line.role is AmountRole.TAX and line.value in paid_values)


def _iter_rounded_or_untaxed_sums(lines: list[AmountLine], page: Page) -> Iterator[AmountLine]:
    """Yield a rounded sum that is labelled "Rounding", and a net sum that has no tax."""
    has_tax = any(line.role is AmountRole.TAX and line.value for line in lines)
    is_tax_exempt = not has_tax and _TAX_EXEMPTION.search(page.text)
    totals = [line.value for line in lines if line.role in STATED_TOTAL_ROLES and line.value > 1]
    for line in lines:
        is_rounded = line.role is AmountRole.ROUNDING and any(
            10 * abs(line.value - total) < 1 for total in totals
        )
        if is_rounded or (line.role is AmountRole.NET and is_tax_exempt and not totals):
            yield line


def _iter_sums_before_deposit(lines: list[AmountLine]) -> Iterator[AmountLine]:
    """Yield each amount that is followed by a deposit and by their difference as the amount due."""
    for line, deposit, due in zip(lines, lines[1:], lines[2:], strict=False):
        if (
            line.role in (AmountRole.NONE, AmountRole.NET, AmountRole.SURCHARGE)
            and deposit.role in (AmountRole.CARRIED, *PAYMENT_ROLES)
            and due.role is AmountRole.DUE
            and deposit.value
            and line.value == deposit.value + due.value
        ):
            yield line


def _iter_gross_sums(lines: list[AmountLine], page: Page) -> Iterator[AmountLine]:
    """Yield each "Incl. VAT" whose value exceeds the net sum, and so cannot be the tax alone."""
    net = max((line.value for line in lines if line.role is AmountRole.NET), default=0)
    largest_total = max((x.value for x in lines if x.role in STATED_TOTAL_ROLES), default=0)
    for line in lines:
        is_in_range = max(net, largest_total) < line.value <= net * _MAX_GROSS_TO_NET_RATIO
        if line.role is AmountRole.TAX and is_in_range:
            labels = AMOUNT_LABELS.find_matches(page.rows[line.row_index].text)
            if any(label.role is AmountRole.INCLUDING for label in labels):
                yield line


def _move_leading_payment(lines: list[AmountLine]) -> list[AmountLine]:
    """Move the first amount to the end, as a payment, if it is the result of all the others.

    Payment apps show the charge first and without a label, then the price and its adjustments.
    """
    if len(lines) < 3 or lines[0].role is not AmountRole.NONE:
        return lines
    payment, price, *adjustments = lines
    signs = {AmountRole.DISCOUNT: -1, AmountRole.SURCHARGE: 1, AmountRole.TAX: 1}
    is_result = (
        price.role in (AmountRole.AMOUNT, AmountRole.NET, AmountRole.TOTAL)
        and all(line.role in signs for line in adjustments)
        and payment.value == price.value + sum(signs[x.role] * x.value for x in adjustments)
    )
    if not is_result:
        return lines
    return [*lines[1:], payment._replace(role=AmountRole.PAID, is_plain=True)]
