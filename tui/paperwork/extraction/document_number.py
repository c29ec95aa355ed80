"""Finds the number that the issuer gave a document."""

import re
from collections.abc import Iterator

from tui.paperwork.extraction.dates import iter_dates
from tui.paperwork.extraction.labels import LabelTable, count_letters
from tui.paperwork.extraction.page import MAX_NEIGHBOR_DISTANCE, Page

_TITLE_RANK = 2  # a title is a label only if the number is beside it
# The key is the rank: a lower one is preferred, and 0 marks another document's number.
_NUMBER_LABELS = LabelTable(
    {
        0: """original invoice, previous invoice, invoice date, invoice total, invoice amount,
            发票代码""",
        1: """invoice number, invoice no, invoice nr, invoice num, invoice id, invoice ref, inv no,
            rechnungsnummer, rechnungsnr, rechnung nr, numero de facture, no de facture,
            n de facture, facture no, facture n, numero de factura, no de factura, n de factura,
            no factura, n factura, factura no, factura n, numero fattura, fattura nr, fattura n,
            fatura no, fatura n, factuurnummer, factuurnr, numer faktury, nr faktury, faktura nr,
            faktura vat nr, fakturanummer, laskun numero, no invois, 发票号码, 发票号, 發票號碼,
            发票编号, 發票編號, 請求書番号""",
        _TITLE_RANK: """invoice, inv, receipt, rechnung, facture, factura, fattura, fatura,
            factuur, faktura, faktura vat""",
        3: """receipt number, receipt no, bill number, bill no, document number, document no,
            doc no, credit note no, credit note number, belegnummer, beleg nr, bon nr, bonnummer,
            quittung nr, ticket no, ticket n, recibo no, recibo n, documento n, kvitto nr,
            no resit, 收据号, 收据编号, 收據編號, 收據號碼, 票据号码, 单据号, 小票号""",
    }
)
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(
    r"[ .:#°]{0,6}(?:(?i:n[or]?|num|number)\b[ .:#°]{1,4})?"
    r"((?:[A-Z]{1,4} (?=\d{3}))?[A-Za-z/\\_-]{0,12}\d(?:[A-Za-z\d/\\_.-]{0,30}[A-Za-z\d])?)"
    r"(?![\d,%])"
)


def find_document_number(page: Page, *, allows_title: bool) -> str:
    """Return the number with the most specific label, unless another number ties with it.

    With `allows_title`, "Invoice 12" counts; in a statement or a letter it is only a reference.
    """
    candidates = [
        (rank, number)
        for rank, number in _iter_ranked_numbers(page)
        if allows_title or rank != _TITLE_RANK
    ]
    best_rank = min((rank for rank, _ in candidates), default=0)
    numbers = {number for rank, number in candidates if rank == best_rank}
    return numbers.pop() if len(numbers) == 1 else ""


def _iter_ranked_numbers(page: Page) -> Iterator[tuple[int, str]]:
    has_digit = [bool(_DIGIT.search(row.text)) for row in page.rows]
    for index, row in enumerate(page.rows):
        if not any(has_digit[index : index + MAX_NEIGHBOR_DISTANCE + 1]):
            continue  # matching labels is slow, and this row has no number beside or below it
        for rank, start, end in _NUMBER_LABELS.find_matches(row.text):
            cell = row.get_cell_at(start)
            is_title = rank == _TITLE_RANK and "#" not in row.text[end : end + 2]
            if not rank or (is_title and count_letters(row.text[cell.start : start]) > 12):
                continue
            if is_title and (cell.end <= end or row.text[end] in "-/"):
                continue  # the next cell may be an address, and "INV-" is part of a number
            texts = [
                row.text[end : cell.end] if is_title and cell.end > end + 1 else row.text[end:]
            ]
            if not is_title and not count_letters(row.text[end : cell.end]):
                texts += [below.text for below in page.iter_cells_below(cell, max_count=1)]
            if number := next(filter(None, map(_parse_number, texts)), ""):
                yield rank, number


def _parse_number(text: str) -> str:
    match = _NUMBER.match(text)
    if not match or re.fullmatch(r"\d+\.\d\d", match[1]):
        return ""
    is_date = any(date.start <= match.start(1) < date.end for date in iter_dates(text[:60]))
    return "" if is_date else match[1]
