"""The template of `name_files`, and verification of the field values that a model supplies."""

import re
from unicodedata import normalize

from tui.analysis.text.words import extract_normalized_terms
from tui.content.metadata import ExtractedContent
from tui.messages import TidyError
from tui.rules.fields import FieldSource, FieldType, find_field
from tui.rules.template import Template

_NUMBER_PATTERN = r"\d(?:[\d,.]*\d)?"


class NameTemplate(Template):
    """A template that may omit its braces (`date_company`) and hold fields for a model to fill."""

    def __init__(self, text: str) -> None:
        text = re.sub(r"\.(pdf|docx?|txt|jpe?g|png)$", "", text.strip(), flags=re.IGNORECASE)
        # A space separates fields only if no other character does.
        word_pattern = r"[^\W_]+(?: [^\W_]+)*" if re.search(r"[^\w ]|_", text) else r"\w+"
        braced_text = text if "{" in text else re.sub(word_pattern, r"{\g<0>}", text)
        error = TidyError("meaning.bad_pattern", value=text)
        try:
            super().__init__(braced_text, allows_undeclared=True)
        except TidyError:
            raise error from None
        if not self.fields or any(re.search(r"[/\\]", literal) for literal, _ in self.parts):
            raise error

    @property
    def needs_text(self) -> bool:
        """Whether a field may come from the text, so that a scan needs OCR."""
        has_model_field = len(self.declared_fields) < len(self.fields)
        has_document_field = bool(self.sources & {FieldSource.DOCUMENT, FieldSource.DATE})
        return has_model_field or has_document_field or "title" in self.fields


def is_value_in_content(field_name: str, value: str, content: ExtractedContent) -> bool:
    """Return True if `content` contains `value`, or the field's type cannot be verified."""
    field, text = find_field(field_name), normalize("NFKC", f"{content.title}\n{content.text}")
    match field.type if field else FieldType.TEXT:
        case FieldType.DATE:
            # Month names vary by language, so only the year and the day are compared.
            numbers = {int(number) for number in re.findall(r"\d{1,4}", text)}
            day = re.fullmatch(r"(\d\d(\d\d))-\d\d-(\d\d)", value)
            return bool(day and int(day[3]) in numbers and {int(day[1]), int(day[2])} & numbers)
        case FieldType.AMOUNT:
            amounts = set(map(_normalize_amount, re.findall(_NUMBER_PATTERN, text)))
            return _normalize_amount(value) in amounts - {""}
        case FieldType.VERBATIM:
            return "".join(extract_normalized_terms(value)) in "".join(
                extract_normalized_terms(text)
            )
        case FieldType.TEXT:
            return True


def _normalize_amount(amount: str) -> str:
    """Return one string for 1,200.50, 1.200,50 and 1200.5."""
    parts = re.fullmatch(r"(.*?)(?:[.,](\d\d?))?", re.sub(r"[^\d.,]", "", amount))
    integer, fraction = (re.sub(r"\D", "", parts[1]), parts[2] or "") if parts else ("", "")
    return f"{integer}.{fraction}".rstrip("0").rstrip(".")
