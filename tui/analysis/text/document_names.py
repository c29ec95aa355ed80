"""Builds a file name from a document's kind, fields and title."""

from tui.analysis.text.titles import infer_document_title, sanitize_and_truncate_filename
from tui.analysis.text.word_lists import KIND_BY_DIRECTORY_NAME
from tui.analysis.text.words import extract_normalized_terms, is_cjk
from tui.content.metadata import ExtractedContent
from tui.paperwork.document import Document
from tui.rules.taxonomy import get_localized_kind_name

_PURCHASE_KINDS = ("invoice", "receipt")
# The title distinguishes these better than their date and issuer do.
_TITLED_KINDS = ("paper", "manual", "contract", "resume", "tax")
_MAX_COMPANY_CHARS = 45  # so that truncating the name never cuts the amount


def infer_document_name_and_source_key(
    document: Document, content: ExtractedContent
) -> tuple[str, str]:
    """Return a name for a `document` that has a kind, and the message key of its source. Return two
    empty strings if nothing reliable identifies it.
    """
    kind, fields = document.kind, document.fields
    kind_noun, is_purchase = get_localized_kind_name(kind), kind in _PURCHASE_KINDS
    # The first line of a purchase is as often the buyer or a slogan as the seller.
    title, source_key = (
        ("", "") if is_purchase else infer_document_title(content, is_paper=kind == "paper")
    )
    if kind == "paper" or (title and (kind in _TITLED_KINDS or not fields.company)):
        if kind == "resume" and not _mentions_kind(title, kind):
            title = f"{title} {kind_noun}"
        # An unknown date has an empty year, which is in every title.
        needs_date = kind not in _TITLED_KINDS and fields.date[:4] not in title
        return (f"{fields.date} {title}" if needs_date else title), source_key
    if not (fields.date or fields.company):
        return "", ""
    company = sanitize_and_truncate_filename(fields.company, _MAX_COMPANY_CHARS)
    parts = (fields.date, company, kind_noun, fields.amount if is_purchase else "")
    return " ".join(filter(None, parts)), "meaning.from_fields"


def _mentions_kind(title: str, kind: str) -> bool:
    terms = extract_normalized_terms(title)
    return any(
        name in title if is_cjk(name) else name in terms
        for name, named_kind in KIND_BY_DIRECTORY_NAME.items()
        if named_kind == kind
    )
