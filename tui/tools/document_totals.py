"""Sums the amounts of documents by currency, and records why a file is not counted."""

import re
from collections.abc import Collection, Hashable, Mapping
from decimal import Decimal, localcontext
from typing import NamedTuple

from tui.analysis.duplicates import find_duplicates
from tui.content.metadata import DOCUMENT_CHARS
from tui.filesystem.entry import Entry
from tui.filesystem.names import normalize_for_search
from tui.filesystem.snapshot import Snapshot
from tui.messages import Message, build_message
from tui.paperwork.document import Document
from tui.rules.context import EvaluationContext
from tui.rules.taxonomy import build_kind_message
from tui.tools.document_table import AMOUNT_PATTERN

# Their amounts are balances, income or sums agreed, and would distort a total of spending.
NON_PURCHASE_KINDS = frozenset("statement tax contract payslip resume paper manual".split())
_HEADING_CHARS = 800
# A title starts a line or a column, and only its number may follow. A sentence does not match.
_CREDIT_NOTE_TITLE_PATTERN = (
    r"(?m)(?:^|\t|  )(?:tax )?(?:credit ?(?:note|memo|invoice)|creditnota|refund receipt"
    r"|gutschrift|stornorechnung|rechnungskorrektur|(?:facture d.)?avoir|nota d[ei] cr[eé]dito"
    r"|红字发票)(?: ?(?:no|nr|number|n°)\b)?[ .:#]*(?:[a-z/-]*\d|\t|  |\r?$)"
    r"(?!.*[.,]\d\d(?![\d./-]))"  # with an amount, it is a line item
)
_CREDIT_NOTE_XML_PATTERN = (
    r"<(?:\w+:)?CreditNote[\s>]|TypeCode[^<>]{0,200}>381<|TipoDocumento>TD04<"
    r'|TipoDeComprobante="E"'
)


class Totals(NamedTuple):
    amounts_by_currency: dict[str, list[Decimal]]  # the key is empty for an unknown currency
    omitted: dict[Entry, Message]


def sum_amounts_exactly(amounts: list[Decimal]) -> Decimal:
    with localcontext(prec=60):
        return sum(amounts, Decimal())


def _find_credit_notes(entries: list[Entry], evaluation: EvaluationContext) -> set[Entry]:
    """Return the documents titled as a credit note, which often prints its total unsigned."""
    contents = evaluation.reader.stream_contents(
        entries, evaluation.job, DOCUMENT_CHARS, with_ocr=True
    )
    return {
        entry
        for entry, content in contents
        if re.search(
            _CREDIT_NOTE_TITLE_PATTERN, normalize_for_search(content.text[:_HEADING_CHARS])
        )
        or re.search(_CREDIT_NOTE_XML_PATTERN, content.text)
    }


def collect_amounts(
    documents: Mapping[Entry, Document],
    excluded_kinds: Collection[str],
    snapshot: Snapshot,
    evaluation: EvaluationContext,
) -> Totals:
    totals, countable = Totals({}, {}), []
    for entry, document in documents.items():
        if document.kind in excluded_kinds:
            kind = build_kind_message(document.kind)
            message_key = "agent.not_a_purchase" if document.kind else "agent.not_recognised"
            totals.omitted[entry] = document.unreadable or build_message(message_key, kind=kind)
        elif re.fullmatch(AMOUNT_PATTERN, document.fields.amount):
            countable.append(entry)
        else:
            totals.omitted[entry] = document.unreadable or build_message(
                "plan.lacks_field", field=Message("rules.field_amount")
            )
    duplicate_groups = find_duplicates(snapshot, countable, evaluation.job).groups
    credit_notes = _find_credit_notes(countable, evaluation)
    group_by_entry = {entry: group[0] for group in duplicate_groups for entry in group}
    counted_by_key: dict[Hashable, Entry] = {}
    for entry in sorted(countable, key=lambda entry: (len(entry.name), entry.path)):
        fields = documents[entry].fields
        # One e-invoice often arrives as PDF, OFD and XML, which differ as files.
        has_identity = fields.number and fields.date and fields.company
        key = fields if has_identity else group_by_entry.get(entry, entry)
        if (counted := counted_by_key.setdefault(key, entry)) is entry:
            amounts = totals.amounts_by_currency.setdefault(fields.currency, [])
            amount = Decimal(fields.amount)
            amounts.append(amount.copy_abs().copy_negate() if entry in credit_notes else amount)
        else:
            totals.omitted[entry] = build_message("agent.counted_as", path=counted.path)
    return totals
