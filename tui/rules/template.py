"""Templates for directories and names. Fields are substituted, and never evaluated as code."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime
from functools import cache
from string import Formatter

from tui.content.metadata import DOCUMENT_CHARS, UNKNOWN_DATE, ExtractedContent
from tui.content.secrets import contains_secret, is_secret_path
from tui.filesystem import names
from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.protection import BUNDLE_EXTENSIONS
from tui.messages import Message, TidyError, build_message
from tui.messages.text import pick_nearest_candidate
from tui.paperwork.document import Document
from tui.rules.context import EvaluationContext
from tui.rules.fields import FIELDS, Field, FieldInput, FieldSource, find_field
from tui.rules.safe_regex import SafeRegex

_NO_CONTENT, _NO_DOCUMENT = ExtractedContent(), Document()
_CAPTURE_DATE_NOTE, _FILE_DATE_NOTE = Message("rules.capture_date"), Message("rules.file_date")
_SECRET_KEYS = ("meaning.secret", "model.holds_secrets")

type FieldValues = dict[str, str]


class Template:
    def __init__(
        self, text: str, patterns: Sequence[SafeRegex] = (), *, allows_undeclared: bool = False
    ) -> None:
        """The named groups of `patterns` are fields too, and override declared fields.

        With `allows_undeclared`, any other name is a field whose value the caller supplies.
        """
        self.text = text = text.replace("\xa0", " ")  # text pasted from a web page has these
        self._patterns = patterns
        self.group_names = [group for pattern in patterns for group in pattern.group_names]
        self.parts: list[tuple[str, str | None]] = []  # a literal, and the field name after it
        self.spellings: dict[str, str] = {}  # each field name, and how `text` spells it
        self.declared_fields: dict[str, Field] = {}
        try:
            parsed = list(Formatter().parse(text))
        except ValueError:
            raise TidyError("rules.bad_template", value=text) from None
        for literal, spelling, spec, conversion in parsed:
            if spelling is None:
                self.parts.append((literal, None))
                continue
            field = None if spelling in self.group_names else find_field(spelling)
            is_valid = field or spelling in self.group_names or (allows_undeclared and spelling)
            if not is_valid or spec or conversion:
                suffix = (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "")
                closest = pick_nearest_candidate(
                    spelling, [*(field.name for field in FIELDS), *self.group_names]
                )
                raise TidyError("rules.unknown_field", field=spelling + suffix, nearest=closest)
            name = field.name if field else spelling
            self.parts.append((literal, name))
            self.spellings.setdefault(name, spelling)
            if field and name not in self.group_names:
                self.declared_fields[name] = field
        self.fields = list(self.spellings)
        self.sources = {field.source for field in self.declared_fields.values()}

    @property
    def reads_contents(self) -> bool:
        return any(field.reads_contents for field in self.declared_fields.values())

    @property
    def fixed_directory(self) -> str:
        """The leading directories that contain no field."""
        return self.parts[0][0].rpartition("/")[0] if self.fields else self.fill_fields({})

    def fill_fields(self, values: Mapping[str, str]) -> str:
        return "".join(
            [literal + values[field] if field else literal for literal, field in self.parts]
        )

    def extract_values(
        self,
        entries: Sequence[Entry],
        evaluation: EvaluationContext,
        get_name: Callable[[Entry], str],
        get_category_label: Callable[[str], str],
        *,
        is_document: bool,
        contents: Iterable[tuple[Entry, ExtractedContent]] | None = None,
    ) -> dict[Entry, FieldValues]:
        """Return the values of each entry. A value that an entry lacks is empty.

        With `is_document`, the date is the issue date, and a file that holds a secret has no
        content. `contents` is the content of `entries`, if the caller has already read it; the
        capture date in it is the date of a file that has no kind.
        """
        has_date = FieldSource.DATE in self.sources
        has_category = FieldSource.CATEGORY in self.sources
        content_fields = {
            name
            for name, field in self.declared_fields.items()
            if field.reads_contents or (is_document and field.source is FieldSource.DATE)
        }
        uses_capture_date = contents is not None
        documents = evaluation.read_documents(entries) if is_document and content_fields else {}
        if contents is None and content_fields:
            reader, job = evaluation.reader, evaluation.job
            contents = (
                reader.stream_contents(entries, job, DOCUMENT_CHARS, with_ocr=True)
                if is_document
                else reader.read_contents(entries, job, 0).items()
            )
        capture_dates = (
            evaluation.read_capture_dates(entries) if has_date and not is_document else {}
        )
        get_category = evaluation.build_category_getter(entries if has_category else [])
        has_stem = FieldSource.STEM in self.sources
        has_counter = FieldSource.COUNTER in self.sources
        sanitize, width = cache(names.sanitize_name), len(str(len(entries)))
        numbers = {entry: number for number, entry in enumerate(entries, 1) if has_counter}
        named_fields = [(name, self.declared_fields.get(name)) for name in self.fields]
        values_by_entry: dict[Entry, FieldValues] = {entry: {} for entry in entries}
        # A stream is unordered, and holds only a few texts in memory.
        for entry, content in contents or ((entry, _NO_CONTENT) for entry in entries):
            evaluation.job.raise_if_cancelled()
            document = documents.get(entry, _NO_DOCUMENT)
            if is_document:
                if document.unreadable.key in _SECRET_KEYS or is_secret_file(entry, content):
                    content, document = _NO_CONTENT, Document(unreadable=Message("meaning.secret"))
                iso_date = document.fields.date
                if uses_capture_date and content.capture_date and not document.kind:
                    iso_date = content.capture_date.date().isoformat()
            else:
                iso_date = (
                    _get_file_date(entry, capture_dates.get(entry), evaluation) if has_date else ""
                )
            if iso_date and (has_date or "issue_date" in self.declared_fields):
                note = _CAPTURE_DATE_NOTE if entry in capture_dates else _FILE_DATE_NOTE
                if is_document:
                    note = build_message("rules.issue_date", date=iso_date)
                evaluation.row_notes.append((entry, note))
            file = FieldInput(
                entry,
                split_stem_and_suffix(entry, get_name(entry))[0] if has_stem else "",
                str(numbers[entry]).zfill(width) if has_counter else "",
                iso_date,
                get_category_label(get_category(entry)) if has_category else "",
                content,
                document,
            )
            values = values_by_entry[entry]
            for name, field in named_fields:
                if field is None:
                    values[name] = sanitize(self._find_regex_group_value(name, entry))
                elif name in content_fields:
                    values[name] = sanitize(field.extract(file))
                    reason = document.unreadable or Message(content.error_key)
                    if reason and not values[name] and not entry.protection_reason:
                        evaluation.unreadable[entry] = reason
                else:
                    values[name] = field.extract(file)
        return values_by_entry

    def _find_regex_group_value(self, name: str, entry: Entry) -> str:
        matches = (
            p.match_groups(member.name) for member in entry.group_members for p in self._patterns
        )
        return next((groups[name] for groups in matches if groups and groups.get(name)), "")


def is_secret_file(entry: Entry, content: ExtractedContent) -> bool:
    return content.has_secret or is_secret_path(entry.path) or contains_secret(content.text)


def _get_file_date(entry: Entry, timestamp: datetime | None, evaluation: EvaluationContext) -> str:
    """Return the capture date `timestamp`, else the modification date, as YYYY-MM-DD.

    A modification time of zero, or one beyond the range of `datetime`, was never set.
    """
    if timestamp == UNKNOWN_DATE:
        if not entry.protection_reason:
            evaluation.unreadable[entry] = build_message("insight.unknown_date")
            return ""
        timestamp = None
    try:
        if not timestamp and not 0 <= entry.mtime_ns < 2 * 10**9:
            return date.fromtimestamp(entry.mtime_ns // 10**9).isoformat()
    except ValueError, OverflowError, OSError:
        return ""
    return timestamp.date().isoformat() if timestamp else ""


def split_stem_and_suffix(entry: Entry, name: str) -> tuple[str, str]:
    """Split `name` into the stem that renaming may change and a suffix, such as `.7z.001`."""
    if entry.kind is DIRECTORY and entry.ext not in BUNDLE_EXTENSIONS:
        return name, ""
    suffix = entry.name[entry.file_group.stem_length :] if entry.file_group else ""
    return (
        (name.removesuffix(suffix), suffix)
        if suffix and name.endswith(suffix)
        else names.split_extension(name)
    )
