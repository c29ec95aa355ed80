"""The fields that a template may hold. To add one, add it to FIELDS.

Rules, tool calls, `name_files`, the guardrails and the system prompt all read this table.
"""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from tui.content.metadata import ExtractedContent
from tui.filesystem import names
from tui.filesystem.entry import Entry
from tui.messages import NO_MESSAGE, Message, build_message
from tui.paperwork.document import Document
from tui.rules.taxonomy import get_localized_kind_name


class FieldType(Enum):
    """The type of a value, which determines how a model's value is verified against the file."""

    TEXT = auto()  # not verified
    VERBATIM = auto()  # must occur in the text
    AMOUNT = auto()
    DATE = auto()


class FieldSource(Enum):
    """The data that an extractor reads. Only the sources that a template uses are loaded."""

    ENTRY = auto()
    STEM = auto()
    COUNTER = auto()
    DATE = auto()
    CATEGORY = auto()
    TAGS = auto()  # `content`, without its text
    DOCUMENT = auto()  # `document`; makes `date` the issue date


class FieldInput(NamedTuple):
    """The data of one file, as passed to an extractor."""

    entry: Entry
    stem: str  # with any staged rename applied
    counter: str
    date: str  # YYYY-MM-DD, or empty
    category: str
    content: ExtractedContent
    document: Document = Document()


class Field(NamedTuple):
    name: str
    source: FieldSource
    extract: Callable[[FieldInput], str]  # returns an empty string if the file has no value
    type: FieldType = FieldType.TEXT
    label: Message = NO_MESSAGE  # shown instead of `name` when a file has no value
    aliases: str = ""  # comma-separated, in lower case
    is_in_prompt: bool = True

    @property
    def reads_contents(self) -> bool:
        return self.source in (FieldSource.TAGS, FieldSource.DOCUMENT)


ISSUE_DATE = Field(
    "issue_date",
    FieldSource.DOCUMENT,
    lambda file: file.date,
    FieldType.DATE,
    build_message("rules.field_issue_date"),
    aliases="invoice date,开票日期",
    is_in_prompt=False,
)
FIELDS = [
    Field("year", FieldSource.DATE, lambda file: file.date[:4], FieldType.DATE),
    Field("month", FieldSource.DATE, lambda file: file.date[5:7], FieldType.DATE),
    Field("day", FieldSource.DATE, lambda file: file.date[8:], FieldType.DATE, is_in_prompt=False),
    Field("date", FieldSource.DATE, lambda file: file.date, FieldType.DATE, aliases="日期,时间"),
    Field("stem", FieldSource.STEM, lambda file: file.stem),
    Field(
        "ext",
        FieldSource.ENTRY,
        lambda file: file.entry.ext if names.split_extension(file.entry.name)[1] else "",
        is_in_prompt=False,
    ),
    Field("category", FieldSource.CATEGORY, lambda file: file.category, is_in_prompt=False),
    Field("counter", FieldSource.COUNTER, lambda file: file.counter),
    Field("title", FieldSource.TAGS, lambda file: file.content.title, aliases="标题"),
    Field("artist", FieldSource.TAGS, lambda file: file.content.artist, is_in_prompt=False),
    Field("album", FieldSource.TAGS, lambda file: file.content.album, is_in_prompt=False),
    Field("camera", FieldSource.TAGS, lambda file: file.content.camera, is_in_prompt=False),
    ISSUE_DATE,
    Field(
        "kind",
        FieldSource.DOCUMENT,
        lambda file: get_localized_kind_name(file.document.kind),
        label=build_message("rules.field_kind"),
        aliases="种类",
    ),
    Field(
        "company",
        FieldSource.DOCUMENT,
        lambda file: file.document.fields.company,
        FieldType.VERBATIM,
        build_message("rules.field_company"),
        aliases="vendor,seller,issuer,supplier,公司,公司名,公司名称,销售方,商家,开票方",
    ),
    Field(
        "amount",
        FieldSource.DOCUMENT,
        lambda file: file.document.fields.amount,
        FieldType.AMOUNT,
        build_message("rules.field_amount"),
        aliases="total,金额,总额,总金额,价税合计",
    ),
    Field(
        "currency",
        FieldSource.DOCUMENT,
        lambda file: file.document.fields.currency,
        FieldType.VERBATIM,
        build_message("rules.field_currency"),
        aliases="币种,货币",
        is_in_prompt=False,
    ),
    Field(
        "number",
        FieldSource.DOCUMENT,
        lambda file: file.document.fields.number,
        FieldType.VERBATIM,
        build_message("rules.field_number"),
        aliases="invoice number,号码,发票号,发票号码",
        is_in_prompt=False,
    ),
]


def find_field(spelling: str) -> Field | None:
    """Return the field whose name or alias is `spelling`, ignoring case and character width."""
    key = names.normalize_for_search(spelling)
    matches = (field for field in FIELDS if key in (field.name, *field.aliases.split(",")))
    return next(matches, None) if key else None


def uses_content_field(text: str) -> bool:
    """Return True if `text` holds a `{field}` whose value derives from file contents."""
    fields = map(find_field, re.findall(r"\{([^{}:!]+)", text))
    return any(field and field.reads_contents for field in fields)
