"""Derives a `Document` from a file's name and extracted content, and the user's corrections."""

from collections.abc import Mapping, Sequence

from tui.content.metadata import NEEDS_OCR, ExtractedContent
from tui.content.secrets import is_secret_path
from tui.filesystem.entry import Entry
from tui.filesystem.extensions import EXTENSIONS_BY_CATEGORY
from tui.messages import NO_MESSAGE, Message
from tui.paperwork.corrections import CorrectionIndex, KindCorrection, load_kind_corrections
from tui.paperwork.document import KIND_DIRECTORY_NAMES, Document, KindDecision
from tui.paperwork.fields import extract_fields
from tui.paperwork.kinds import classify_kind
from tui.paperwork.signature import compute_identity, compute_signature

type KindKeywords = Mapping[str, Sequence[str]]  # the user's `[kinds]`

_NON_DOCUMENT_EXTENSIONS = frozenset(
    extension
    for category in ("Videos", "Audio", "Archives", "Installers")
    for extension in EXTENSIONS_BY_CATEGORY[category]
)
_MAX_FRAGMENT_CHARS = 200  # less text beside an unread part is a stamp or a caption


def analyze_document(
    path: str,
    content: ExtractedContent,
    keywords: KindKeywords,
    decision: KindDecision | None = None,
) -> Document:
    """Return what is known about the file at `path`. `decision` replaces the classifier's."""
    if _is_non_document(path):
        return Document(*(decision or KindDecision())[:2])
    if _is_secret(path, content):
        return Document(*(decision or KindDecision())[:2], unreadable=Message("meaning.secret"))
    kind, evidence, _ = decision or classify_kind(path.rpartition("/")[2], content, keywords)
    fields = extract_fields(content, kind)
    return Document(kind, evidence, fields, content.title, _find_unreadable_reason(content, kind))


class DocumentAnalyzer:
    """Analyses files with the user's keywords and with the corrections stored at its creation."""

    def __init__(self, keywords: KindKeywords) -> None:
        self._keywords = keywords
        known_kinds = {"", *KIND_DIRECTORY_NAMES, *keywords}
        self._corrections = [c for c in load_kind_corrections() if c.kind in known_kinds]
        self._index = CorrectionIndex(self._corrections)

    def analyze_entry(self, entry: Entry, content: ExtractedContent) -> Document:
        path = entry.path
        if not self._index:
            return analyze_document(path, content, self._keywords)
        text = _get_analyzable_text(path, content)
        decision = self._index.find_for_file(compute_identity(entry, text))
        if not decision and text:
            decision = classify_kind(entry.name, content, self._keywords)
            if self._index.has_label(label := decision.kind or decision.near_miss):
                signature = compute_signature(entry, text, _extract_issuer(content, decision))
                corrected = self._index.find_for_similar(signature, label)
                decision = corrected if corrected and corrected.kind != decision.kind else decision
        return analyze_document(path, content, self._keywords, decision)

    def build_correction(
        self, entry: Entry, content: ExtractedContent, kind: str
    ) -> KindCorrection:
        """Return the record that gives `kind` to `entry` and to the documents like it."""
        if not (text := _get_analyzable_text(entry.path, content)):
            return KindCorrection(kind, "", compute_identity(entry, ""))
        decision = classify_kind(entry.name, content, self._keywords)
        signature = compute_signature(entry, text, _extract_issuer(content, decision))
        return KindCorrection(kind, decision.kind or decision.near_miss, signature)


def _extract_issuer(content: ExtractedContent, decision: KindDecision) -> str:
    return extract_fields(content, decision.kind).company


def _is_non_document(path: str) -> bool:
    _, dot, extension = path.rpartition(".")
    return bool(dot) and extension.lower() in _NON_DOCUMENT_EXTENSIONS


def _is_secret(path: str, content: ExtractedContent) -> bool:
    return content.has_secret or is_secret_path(path)


def _get_analyzable_text(path: str, content: ExtractedContent) -> str:
    return "" if _is_non_document(path) or _is_secret(path, content) else content.text


def _find_unreadable_reason(content: ExtractedContent, kind: str) -> Message:
    """Return why an empty kind or field may be unknown, as opposed to absent."""
    if content.error_key:
        return Message(content.error_key)
    # A logo is also an unread image, so those reasons count only if there is little other text.
    is_fragment = len(content.text.strip()) < _MAX_FRAGMENT_CHARS
    decisive_reasons = ("unread_attachment", *((NEEDS_OCR, "unread_part") if is_fragment else ()))
    reason = next((r for r in content.skip_reasons if r in decisive_reasons), "")
    return Message(f"insight.{reason}") if reason and not kind else NO_MESSAGE
