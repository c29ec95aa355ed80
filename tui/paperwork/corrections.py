"""Stores the kinds that the user has set, and finds the one that applies to a document."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tui.config import locations
from tui.messages import Message, TidyError
from tui.paperwork.document import KindDecision
from tui.paperwork.signature import Signature, estimate_similarity

FORMAT_VERSION = 1
_MAX_CORRECTION_COUNT = 500
_MIN_LAYOUT_SIMILARITY = 0.55
_MIN_ISSUER_SIMILARITY = 0.2  # an issuer also sends letters and leaflets


class KindCorrection(NamedTuple):
    kind: str  # empty for no kind
    # The classifier's result: a kind, a near miss, or "". A correction spreads only to documents
    # with the same one, so that an issuer's quotes do not follow its invoices.
    predicted_label: str
    signature: Signature


class CorrectionIndex:
    def __init__(self, corrections: Iterable[KindCorrection]) -> None:
        """`corrections` are oldest first. A later one for the same file replaces an earlier one."""
        self._by_hash: dict[str, KindCorrection] = {}
        self._by_label: dict[str, list[KindCorrection]] = {}  # newest first
        for correction in reversed(list(corrections)):
            hashes = list(filter(None, correction.signature[:2]))
            if not any(value in self._by_hash for value in hashes):
                self._by_label.setdefault(correction.predicted_label, []).append(correction)
            for value in hashes:
                self._by_hash.setdefault(value, correction)

    def __bool__(self) -> bool:
        return bool(self._by_hash)

    def has_label(self, predicted_label: str) -> bool:
        return predicted_label in self._by_label

    def find_for_file(self, identity: Signature) -> KindDecision | None:
        correction = self._by_hash.get(identity.text_hash) or self._by_hash.get(identity.file_hash)
        if correction is None:
            return None
        message_key = "kinds.corrected" if correction.kind else "kinds.corrected_to_none"
        return KindDecision(correction.kind, Message(message_key))

    def find_for_similar(self, signature: Signature, predicted_label: str) -> KindDecision | None:
        """Return the kind of the most similar corrected document, if one is similar enough."""
        best_similarity, decision = 0.0, None
        for kind, _, other in self._by_label.get(predicted_label, ()):
            similarity = estimate_similarity(signature.sketch, other.sketch)
            if signature.issuer_hash and signature.issuer_hash == other.issuer_hash:
                min_similarity, message_key = _MIN_ISSUER_SIMILARITY, "kinds.corrected_issuer"
            elif signature.issuer_hash and other.issuer_hash:
                continue  # many issuers use the same template
            else:
                min_similarity, message_key = _MIN_LAYOUT_SIMILARITY, "kinds.corrected_layout"
            if similarity >= min_similarity and similarity > best_similarity:
                best_similarity, decision = similarity, KindDecision(kind, Message(message_key))
        return decision


def load_kind_corrections() -> list[KindCorrection]:
    """Return the stored corrections, oldest first. Raise TidyError for a damaged or newer file."""
    store_path = locations.get_kind_corrections_path()
    try:
        record = json.loads(store_path.read_bytes())
        if record["format"] > FORMAT_VERSION:
            raise TidyError("disk.newer_store", file=str(store_path))
        return list(map(_parse_correction, record["corrections"]))
    except FileNotFoundError, NotADirectoryError:
        return []
    except OSError, ValueError, TypeError, KeyError, RecursionError:
        raise TidyError("disk.damaged_store", file=str(store_path)) from None


def add_kind_corrections(corrections: Sequence[KindCorrection]) -> None:
    _save_corrections([*load_kind_corrections(), *corrections][-_MAX_CORRECTION_COUNT:])


def remove_kind_corrections(corrections: Sequence[KindCorrection]) -> None:
    """Revert `add_kind_corrections`, so that any earlier correction applies again."""
    newest_first = load_kind_corrections()[::-1]
    for correction in corrections:
        if correction in newest_first:
            newest_first.remove(correction)
    _save_corrections(newest_first[::-1])


def _parse_correction(row: list[str]) -> KindCorrection:
    if not isinstance(row, list) or not all(isinstance(value, str) for value in row):
        raise TypeError("a correction must be a list of strings")
    kind, predicted_label, *hashes = row
    for value in hashes:
        bytes.fromhex(value)  # raises ValueError here, and not during a comparison
    return KindCorrection(kind, predicted_label, Signature._make(hashes))


def _save_corrections(corrections: Sequence[KindCorrection]) -> None:
    rows = [(kind, label, *signature) for kind, label, signature in corrections]
    locations.make_private_directory(locations.get_state_directory())
    locations.write_private_file(
        locations.get_kind_corrections_path(),
        json.dumps({"format": FORMAT_VERSION, "corrections": rows}).encode(),
    )
