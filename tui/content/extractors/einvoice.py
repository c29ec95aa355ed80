"""XML e-invoices: the fields that they state, and which container may inherit them."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element
from xml.parsers.expat import ExpatError

from tui.content.extractors.context import ExtractionContext, ExtractionError
from tui.content.extractors.plain import read_text
from tui.content.extractors.xml_tree import parse_xml_tree
from tui.content.metadata import MAX_TEXT_CHARS

# The value of `embedded_fields` once a second invoice is found, so that a third is ignored too.
_SEVERAL_INVOICES = {"kind": ""}
_BINARY_ELEMENTS = ("EmbeddedDocumentBinaryObject", "AttachmentBinaryObject", "Attachment")
_SIGNATURE_ELEMENTS = ("Signature", "SignatureValue", "DigestValue", "X509Certificate")


class _Schema(NamedTuple):
    """Each field's paths, separated by spaces, in order of preference. `@` names an attribute."""

    number: str
    date: str
    company: str
    amount: str
    currency: str = ""  # if empty, the format is Chinese and the currency is CNY
    kind: str = "invoice"


_UBL = _Schema(
    number="ID",
    date="IssueDate",
    company="AccountingSupplierParty/Party/PartyLegalEntity/RegistrationName"
    " AccountingSupplierParty/Party/PartyName/Name",
    amount="LegalMonetaryTotal/TaxInclusiveAmount",
    currency="DocumentCurrencyCode LegalMonetaryTotal/TaxInclusiveAmount@currencyID",
)
_CHINESE_VAT = _Schema(
    number=".//InvoiceNumber .//InvoiceNo .//EIid .//Fphm .//FPHM",
    date=".//IssueTime .//IssueDate .//Kprq .//KPRQ",
    company=".//SellerName .//Xfmc .//XFMC .//XSF_MC",
    amount=".//TotalTax-includedAmount .//TaxInclusiveTotalAmount .//Jshj .//JSHJ",
)
_CHINESE_RAILWAY = _Schema(
    number=".//ElectronicInvoiceRailwayETicketNumber",
    date=".//DateOfIssue",
    company="",
    amount=".//Fare",
    kind="",  # it is both a ticket and an invoice, so the classifier decides
)
_SCHEMA_BY_ROOT_TAG = {
    "CrossIndustryInvoice": _Schema(  # CII, ZUGFeRD 2 and Factur-X
        number="ExchangedDocument/ID",
        date="ExchangedDocument/IssueDateTime/DateTimeString",
        company="*/ApplicableHeaderTradeAgreement/SellerTradeParty/Name",
        amount="*/ApplicableHeaderTradeSettlement/*/GrandTotalAmount",
        currency="*/ApplicableHeaderTradeSettlement/InvoiceCurrencyCode",
    ),
    "CrossIndustryDocument": _Schema(  # ZUGFeRD 1
        number="HeaderExchangedDocument/ID",
        date="HeaderExchangedDocument/IssueDateTime/DateTimeString",
        company="*/ApplicableSupplyChainTradeAgreement/SellerTradeParty/Name",
        amount="*/ApplicableSupplyChainTradeSettlement/*/GrandTotalAmount",
        currency="*/ApplicableSupplyChainTradeSettlement/InvoiceCurrencyCode",
    ),
    "Invoice": _UBL,
    "CreditNote": _UBL,
    "FatturaElettronica": _Schema(
        number="*/DatiGenerali/DatiGeneraliDocumento/Numero",
        date="*/DatiGenerali/DatiGeneraliDocumento/Data",
        company="*/CedentePrestatore/DatiAnagrafici/Anagrafica/Denominazione",
        amount="*/DatiGenerali/DatiGeneraliDocumento/ImportoTotaleDocumento",
        currency="*/DatiGenerali/DatiGeneraliDocumento/Divisa",
    ),
    "Comprobante": _Schema(  # CFDI
        number=".@Folio Complemento/TimbreFiscalDigital@UUID",
        date=".@Fecha",
        company="Emisor@Nombre",
        amount=".@Total",
        currency=".@Moneda",
    ),
}
# Payroll is a payslip. Payment and transfer records have a total of 0 and are not invoices.
_KIND_BY_CFDI_TYPE = {"I": "invoice", "E": "invoice", "N": "payslip"}


def read_einvoice(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    """Record the fields if `file` is a valid e-invoice. Any other XML is read as plain text."""
    try:
        root = parse_xml_tree(file)
    except ExtractionError, ExpatError, LookupError, ValueError:
        root = Element("")
    if fields := extract_invoice_fields(root):
        record_invoice_fields(fields, extraction)
    if fields and extraction.depth:  # the markup would displace the text of the container
        yield "".join(_iter_value_lines(root, extraction))
    else:
        file.seek(0)
        yield from read_text(file, extraction)


def extract_invoice_fields(root: Element) -> dict[str, str]:
    """Return the valid fields of the one invoice in `root`, or {} if there is not exactly one."""
    if root.tag == "StandardBusinessDocument" and len(root):  # a Peppol envelope
        root = root[-1]
    schemas = [_CHINESE_VAT, _CHINESE_RAILWAY]
    if root_schema := _SCHEMA_BY_ROOT_TAG.get(root.tag):
        schemas.insert(0, root_schema)
    for schema in schemas:
        currency = _find_unique_value(root, schema.currency) if schema.currency else "CNY"
        fields = {
            "kind": schema.kind,
            "date": _parse_date(_find_unique_value(root, schema.date)),
            "company": _find_unique_value(root, schema.company)[:200],
            "amount": _parse_amount(_find_unique_value(root, schema.amount)),
            "currency": currency if re.fullmatch("(?!XXX)[A-Z]{3}", currency) else "",
            "number": _find_unique_value(root, schema.number)[:100],
        }
        if root.tag == "Comprobante":
            fields["kind"] = _KIND_BY_CFDI_TYPE.get(root.get("TipoDeComprobante", ""), "")
            if not fields["kind"]:
                return {}
        # Other XML has numbers and dates too. Only a specific root or total shows the format.
        has_seller = schema is root_schema and fields["company"]
        if fields["number"] and (fields["amount"] or has_seller):
            return {name: value for name, value in fields.items() if value}
    return {}


def record_invoice_fields(fields: dict[str, str], extraction: ExtractionContext) -> None:
    """Add `fields` to `extraction.embedded_fields`, or void those if they are another invoice's."""
    recorded_fields = extraction.embedded_fields
    identifying_names = {"number", "date", "amount"} & fields.keys() & recorded_fields.keys()
    if recorded_fields == _SEVERAL_INVOICES or any(
        fields[name] != recorded_fields[name] for name in identifying_names
    ):
        _void_invoice_fields(extraction)
    else:
        recorded_fields.update(fields | recorded_fields)


def buffer_text_after_invoice(
    fragments: Iterable[str], extraction: ExtractionContext
) -> Iterator[str]:
    """Yield `fragments`, but once an invoice is recorded, first read on to look for a second.

    A consumer that stops at its character limit would otherwise take the first for the only one.
    """
    buffered_fragments: list[str] = []
    length = 0
    for fragment in fragments:
        buffered_fragments.append(fragment)
        if (length := length + len(fragment)) > MAX_TEXT_CHARS and extraction.embedded_fields:
            _void_invoice_fields(extraction)
        if extraction.embedded_fields in ({}, _SEVERAL_INVOICES):
            yield from buffered_fragments
            buffered_fragments, length = [], 0
    yield from buffered_fragments


def create_member_context(extraction: ExtractionContext) -> ExtractionContext:
    """Return a context for a member of a collection, whose fields `extraction` never inherits."""
    member_context = ExtractionContext(extraction.file_name, extraction.max_chars, extraction)
    member_context.embedded_fields, member_context.depth = {}, extraction.depth
    member_context.reads_attached_images = extraction.reads_attached_images
    return member_context


def _void_invoice_fields(extraction: ExtractionContext) -> None:
    extraction.embedded_fields.clear()
    extraction.embedded_fields.update(_SEVERAL_INVOICES)


def _find_unique_value(root: Element, paths: str) -> str:
    """Return the value at the first of `paths` that has any, or "" if it has several."""
    for path in paths.split():
        element_path, _, attribute = path.partition("@")
        texts = (e.get(attribute) if attribute else e.text for e in root.iterfind(element_path))
        if values := {" ".join(text.split()) for text in texts if text and text.strip()}:
            return values.pop() if len(values) == 1 else ""
    return ""


def _parse_date(text: str) -> str:
    match = re.match(r"(\d{4})[-/年](\d\d?)[-/月](\d\d?)|(\d{4})(\d\d)(\d\d)", text)
    try:
        return date(*map(int, filter(None, match.groups()))).isoformat() if match else ""
    except ValueError:
        return ""


def _parse_amount(text: str) -> str:
    """Return the decimal `text` with at least two fraction digits, or "" if it is invalid."""
    match = re.fullmatch(r"(?:\+|(-))?0*([0-9]{1,18})(?:\.([0-9]{0,12}))?", text.lstrip("¥￥ "))
    return f"{match[1] or ''}{match[2]}.{(match[3] or '').rstrip('0'):0<2}" if match else ""


def _iter_value_lines(root: Element, extraction: ExtractionContext) -> Iterator[str]:
    for element in root.iter():
        if element.tag in _BINARY_ELEMENTS:
            extraction.record_skip_reason("unread_attachment")
        elif element.tag not in _SIGNATURE_ELEMENTS and (text := (element.text or "").strip()):
            yield text + "\n"
        if root.tag == "Comprobante":  # CFDI has its values in attributes
            yield from (f"{v}\n" for k, v in element.items() if ":" not in k and len(v) < 300)
