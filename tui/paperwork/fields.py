"""Extracts the issue date, issuer, total, currency and number of a document."""

from decimal import Decimal, InvalidOperation

from tui.content.metadata import ExtractedContent
from tui.paperwork.document import DocumentFields
from tui.paperwork.extraction import issue_date, issuer
from tui.paperwork.extraction.dates import iter_dates
from tui.paperwork.extraction.document_number import find_document_number
from tui.paperwork.extraction.labels import build_name_key
from tui.paperwork.extraction.money import iter_money
from tui.paperwork.extraction.page import Page
from tui.paperwork.extraction.totals import find_labelled_total, infer_total

_SALES_KINDS = ("invoice", "receipt")
_PRICED_KINDS = (*_SALES_KINDS, "ticket")
_KINDS_WITHOUT_ISSUER = ("", "paper", "manual", "resume")
_MAX_NOTE_ROW_COUNT = 10  # in a note this short, the only date needs no label
_MAX_PROSE_ROW_COUNT = 100


def extract_fields(content: ExtractedContent, kind: str) -> DocumentFields:
    """Return the fields of a document of `kind`, which is empty if it is not known."""
    page = Page(content) if kind in _PRICED_KINDS else Page(content, _MAX_PROSE_ROW_COUNT)
    total = infer_total(page) if kind in _PRICED_KINDS else find_labelled_total(page)
    visible_fields = DocumentFields(
        date=_find_date(page, kind),
        company=_find_company(page, kind),
        amount=total.amount,
        currency=total.currency,
        number=find_document_number(page, allows_title=kind in _SALES_KINDS),
    )
    return _merge_embedded_fields(visible_fields, dict(content.embedded_fields), page)


def _find_date(page: Page, kind: str) -> str:
    if kind in _SALES_KINDS or (not kind and len(page.rows) <= _MAX_NOTE_ROW_COUNT):
        min_score = issue_date.PROSE_SCORE
    elif kind in _KINDS_WITHOUT_ISSUER:
        min_score = issue_date.DATE_LABEL_SCORE
    else:
        min_score = issue_date.DATELINE_SCORE
    return issue_date.find_issue_date(page, min_score, is_payment_date_valid=kind == "receipt")


def _find_company(page: Page, kind: str) -> str:
    if kind in (*_KINDS_WITHOUT_ISSUER, "contract"):  # a contract names both of its parties alike
        return issuer.find_labelled_issuer(page)
    return issuer.infer_issuer(page, needs_organization=kind not in _SALES_KINDS)


def _merge_embedded_fields(
    visible_fields: DocumentFields, embedded_fields: dict[str, str], page: Page
) -> DocumentFields:
    """Prefer each embedded value, unless the page omits it and states another."""
    visible_values = visible_fields._asdict()
    values = {name: value for name in visible_values if (value := embedded_fields.get(name))}
    conflicts = {
        name
        for name, value in values.items()
        if visible_values[name] not in ("", value) and not _is_value_on_page(name, value, page)
    }
    if conflicts & {"date", "amount"}:
        # The XML describes another document, so only what the page confirms is kept.
        conflicts = {name for name in values if not _is_value_on_page(name, values[name], page)}
    else:
        conflicts.discard("currency")  # a code is more specific than a symbol
        if "company" in conflicts and not issuer.find_labelled_issuer(page):
            conflicts.remove("company")  # the name may be in a logo, which has no text
    return visible_fields._replace(**{name: values[name] for name in values.keys() - conflicts})


def _is_value_on_page(field_name: str, value: str, page: Page) -> bool:
    if field_name == "date":
        dates = (day for match in iter_dates(page.text) for day in match.readings.values())
        return any(day.isoformat() == value for day in dates)
    if field_name == "amount":
        try:
            amount = abs(Decimal(value))
        except InvalidOperation:
            return False
        return any(money.value == amount for row in page.rows for money in iter_money(row.text))
    return build_name_key(value) in build_name_key(page.text)
