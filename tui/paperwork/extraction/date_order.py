"""Settles a date such as 03/04/2024 from the rest of its document."""

import re
from datetime import date

from tui.paperwork.extraction.dates import DateMatch
from tui.paperwork.extraction.regions import DateOrder, find_regions

_FORMAT_HINT = re.compile(r"(?i)\b(?:(dd|tt|jj)[./-]mm|mm[./-]dd)[./-](?:yy|jj|aa)")
_PAYMENT_TERM = re.compile(r"(?i)\bnet ?(\d\d?)\b|\b(\d\d?) ?(?:days|tage|jours|d[ií]as|dagen)")
_US_CONVENTION = re.compile(
    r"(?i)sales tax|checks? payable|zip code|\(\d{3}\) ?\d{3}-\d{4}|\b\d{3}-\d{3}-\d{4}\b|\bLLC\b"
)


def resolve_date(match: DateMatch, all_matches: list[DateMatch], text: str) -> date | None:
    """Return the reading of `match` that the document supports, or None if it stays ambiguous."""
    readings = match.readings
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    fixed_dates = {other.readings[None] for other in all_matches if None in other.readings}
    if len(repeated_dates := fixed_dates.intersection(readings.values())) == 1:
        return repeated_dates.pop()
    regions = find_regions(text)
    regional_orders = {region.date_order for region in regions}
    is_swedish = match.separator == "-" and any(region.currency == "SEK" for region in regions)
    if DateOrder.YEAR_FIRST in readings and (
        is_swedish or regional_orders == {DateOrder.YEAR_FIRST}
    ):
        return readings[DateOrder.YEAR_FIRST]
    readings = {o: value for o, value in readings.items() if o is not DateOrder.YEAR_FIRST}
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    siblings = [other for other in all_matches if other.separator == match.separator]
    for orders in (
        _find_stated_orders(text),
        _find_forced_orders(siblings),
        _find_orders_matching_term(match, siblings, text),
        _find_conventional_orders(match, regional_orders, text),
    ):
        if len(orders) == 1:
            return readings.get(orders.pop())
    return None


def _find_stated_orders(text: str) -> set[DateOrder | None]:
    return {
        DateOrder.DAY_FIRST if hint[1] else DateOrder.MONTH_FIRST
        for hint in _FORMAT_HINT.finditer(text)
    }


def _find_forced_orders(matches: list[DateMatch]) -> set[DateOrder | None]:
    """Return the orders of the dates that have a day above 12."""
    possible_orders = (match.readings.keys() - {DateOrder.YEAR_FIRST} for match in matches)
    return {order for orders in possible_orders if len(orders) == 1 for order in orders}


def _find_orders_matching_term(
    match: DateMatch, siblings: list[DateMatch], text: str
) -> set[DateOrder | None]:
    """Return the orders in which another date follows `match` by the stated payment term."""
    term_days = {int(net or days) for net, days in _PAYMENT_TERM.findall(text)} - {0}
    return {
        order
        for order, value in match.readings.items()
        for other in siblings
        if order in other.readings and (other.readings[order] - value).days in term_days
    }


def _find_conventional_orders(
    match: DateMatch, regional_orders: set[DateOrder | None], text: str
) -> set[DateOrder | None]:
    if match.separator == "." and DateOrder.MONTH_FIRST not in regional_orders:
        return {DateOrder.DAY_FIRST}
    if not regional_orders and "$" in text and _US_CONVENTION.search(text):
        return {DateOrder.MONTH_FIRST}
    return regional_orders - {DateOrder.YEAR_FIRST}
