"""The representation of a file that classification and clustering use."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tui.content.metadata import DOCUMENT_CHARS, ExtractedContent
from tui.filesystem import names
from tui.filesystem.entry import Entry
from tui.messages import NO_MESSAGE, Message
from tui.paperwork import document as paperwork
from tui.rules.context import EvaluationContext

EXCERPT_CHARS = 4000
_MIN_TEXT_CHARS = 40  # an image with less is a photo of a sign or a label
PROFILE_EXAMPLE_COUNT = 16  # the examples of each directory whose kind is determined


class Document(NamedTuple):
    stem: str
    ext: str = ""
    category: str = ""
    title: str = ""
    text: str = ""
    capture_date: str = ""  # in ISO format, such as 2024-01-31
    tags: tuple[str, ...] = ()  # camera, artist and album
    kind: str = ""
    company: str = ""  # the issuer, if the document has a kind
    issue_date: str = ""
    unreadable: Message = NO_MESSAGE

    @property
    def has_text(self) -> bool:
        return len(self.text.strip()) >= (_MIN_TEXT_CHARS if self.category == "Images" else 1)

    @property
    def has_content(self) -> bool:
        return bool(self.title or self.text or self.capture_date or self.tags or self.kind)


def find_first_line_with_word(text: str) -> str:
    """Return the first line of `text` that contains a word, truncated to 120 characters."""
    match = re.search(r"(?m)^.*[^\W\d_]{2}.*", text[:1000])
    return match[0].strip()[:120] if match else ""


def read_documents(
    entries: Sequence[Entry],
    evaluation: EvaluationContext,
    *,
    with_ocr: bool = True,
    with_kinds: bool = True,
) -> list[Document]:
    documents = {}
    max_chars = DOCUMENT_CHARS if with_kinds else EXCERPT_CHARS
    for entry, content in evaluation.reader.stream_contents(
        entries, evaluation.job, max_chars, with_ocr=with_ocr
    ):
        analysis = (
            evaluation.document_analyzer.analyze_entry(entry, content)
            if with_kinds
            else paperwork.Document()
        )
        documents[entry] = _build_document(entry, content, analysis, evaluation)
    return [documents[entry] for entry in entries]


def read_example_documents(
    entry_groups: Collection[Sequence[Entry]], evaluation: EvaluationContext
) -> dict[Entry, Document]:
    """Return a document for each entry of each directory in `entry_groups`.

    Only the first `PROFILE_EXAMPLE_COUNT` of a directory get a kind. If those include images and
    none has text, the directory holds photos, and its other images are read without OCR.
    """
    profile_entries = [e for entries in entry_groups for e in entries[:PROFILE_EXAMPLE_COUNT]]
    documents = dict(zip(profile_entries, read_documents(profile_entries, evaluation), strict=True))
    entries_by_ocr_flag: dict[bool, list[Entry]] = {True: [], False: []}
    for entries in entry_groups:
        profile = (documents[entry] for entry in entries[:PROFILE_EXAMPLE_COUNT])
        has_only_photos = {d.has_text for d in profile if d.category == "Images"} == {False}
        for entry in entries[PROFILE_EXAMPLE_COUNT:]:
            is_photo = has_only_photos and evaluation.categories.classify_entry(entry) == "Images"
            entries_by_ocr_flag[not is_photo].append(entry)
    for with_ocr, entries in entries_by_ocr_flag.items():
        others = read_documents(entries, evaluation, with_ocr=with_ocr, with_kinds=False)
        documents.update(zip(entries, others, strict=True))
    return documents


def _build_document(
    entry: Entry,
    content: ExtractedContent,
    analysis: paperwork.Document,
    evaluation: EvaluationContext,
) -> Document:
    fields = analysis.fields if analysis.kind else paperwork.DocumentFields()
    return Document(
        names.split_extension(entry.name)[0],
        entry.ext,
        evaluation.categories.classify_entry(entry),
        content.title[:120] or find_first_line_with_word(content.text),
        content.text[:EXCERPT_CHARS],
        content.capture_date.date().isoformat() if content.capture_date else "",
        tuple(filter(None, (content.camera, content.artist, content.album))),
        analysis.kind,
        fields.company,
        fields.date,
        analysis.unreadable,
    )
