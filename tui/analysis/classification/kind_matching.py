"""Matching of files to directories by document kind, from a directory's name and examples."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from tui.analysis.text.document import PROFILE_EXAMPLE_COUNT, Document
from tui.analysis.text.titles import is_generic_stem
from tui.analysis.text.word_lists import KIND_BY_DIRECTORY_NAME
from tui.analysis.text.words import extract_normalized_terms, extract_years
from tui.messages import Message, build_message
from tui.rules.taxonomy import build_kind_message

_MIN_DOMINANT_SHARE = 2 / 3
_MIN_CONTRADICTING_EXAMPLE_COUNT = 5  # this many examples, none of the named kind, void the name
_MIN_ORGANIZING_KIND_COUNT = 3
_CONJUNCTION_PATTERN = r"(?i)[&+,、和与及]|\band\b"


class KindMatch(NamedTuple):
    directory: str
    reason: Message


class DirectoryProfile(NamedTuple):
    named_kinds: frozenset[str]
    kind_counts: Counter[str]  # of the examples that have a kind
    dominant_kind: str  # empty if the examples are mixed
    issuers: frozenset[tuple[str, str]]  # (kind, company) of at least two examples
    sole_company: str  # normalized; empty unless two or more examples all have it
    has_textless_example: bool
    has_kindless_text_example: bool

    @property
    def is_kind_specific(self) -> bool:
        return bool(self.named_kinds or self.dominant_kind)


def parse_directory_kinds(path: str, custom_kinds: Iterable[str] = ()) -> frozenset[str]:
    """Return the kinds that `path` is named for: `Bills/2024` gives invoice, `Gas bills` none."""
    components = [c for c in path.split("/") if _normalize_directory_name(c)]
    kind_by_name = KIND_BY_DIRECTORY_NAME | {_normalize_directory_name(k): k for k in custom_kinds}
    parts = re.split(_CONJUNCTION_PATTERN, components[-1]) if components else []
    kinds = frozenset(kind_by_name.get(_normalize_directory_name(part), "") for part in parts)
    return frozenset() if "" in kinds else kinds


@lru_cache(maxsize=4096)
def _normalize_directory_name(name: str) -> str:
    terms = extract_normalized_terms(name)
    return " ".join(t for t in terms if not t.isdigit() and t not in ("my", "年", "月"))


class DirectoryKindMatcher:
    def __init__(
        self, examples_by_directory: Mapping[str, Sequence[Document]], custom_kinds: Iterable[str]
    ) -> None:
        self._profiles = {
            path: _build_profile(parse_directory_kinds(path, custom_kinds), examples)
            for path, examples in examples_by_directory.items()
        }
        # Invoices in one directory may share a topic, such as a car. If most directories each hold
        # another kind, the user sorts by kind, whatever the directories are called.
        dominant_kinds = [p.dominant_kind for p in self._profiles.values() if p.dominant_kind]
        non_empty_count = sum(map(bool, examples_by_directory.values()))
        self._is_sorted_by_kind = len(set(dominant_kinds)) >= max(
            _MIN_ORGANIZING_KIND_COUNT, non_empty_count / 2
        )

    def has_kind_conflict(self, document: Document, directory: str) -> bool:
        """Return True if `directory` is specific to other kinds than that of `document`."""
        profile, kind = self._profiles[directory], document.kind
        is_accepted = kind in profile.named_kinds or kind in profile.kind_counts
        return bool(kind) and profile.is_kind_specific and not is_accepted

    def has_issuer_conflict(self, document: Document, directory: str) -> bool:
        """Return True if `directory` is specific to another issuer than that of `document`."""
        sole_company = self._profiles[directory].sole_company
        return bool(document.company) and sole_company not in ("", _get_issuer_key(document)[1])

    def list_directories_dominated_by(self, kind: str) -> list[str]:
        return [path for path, p in self._profiles.items() if kind and p.dominant_kind == kind]

    def is_similarity_superficial(self, document: Document, directory: str) -> bool:
        """Return True if `document` can resemble `directory` only by file type or default name."""
        profile = self._profiles[directory]
        if document.kind or not is_generic_stem(document.stem):
            return False
        if document.has_text:
            # Two PDFs or two scans share their line endings and spacing, whatever they say.
            return profile.is_kind_specific and not profile.has_kindless_text_example
        return profile.is_kind_specific or not profile.has_textless_example

    def find_directory_match(self, document: Document) -> KindMatch | None:
        """Return the only directory that has the kind and issuer of `document`, or else the only
        one that is named for its kind, or else, in a tree sorted by kind, the only one of its kind.
        """
        if not (document.kind and document.has_text):  # a name alone is for the name matcher
            return None
        kind, issuer = build_kind_message(document.kind), _get_issuer_key(document)
        years = extract_years(document.stem) or extract_years(document.issue_date)
        profiles = {
            path: profile
            for path, profile in self._profiles.items()
            if issuer in profile.issuers or document.kind in profile.named_kinds
            if _matches_directory_date(path, years)
        }
        issuer_paths = [path for path, profile in profiles.items() if issuer in profile.issuers]
        if len(issuer_paths) == 1:
            reason = build_message("meaning.same_issuer", kind=kind, company=document.company)
            return KindMatch(issuer_paths[0], reason)
        # Invoices/2024 takes priority over Invoices.
        paths = [path for path in profiles if extract_years(path)] or list(profiles)
        if self._is_sorted_by_kind and not any(
            document.kind in profile.named_kinds for profile in self._profiles.values()
        ):
            paths = self.list_directories_dominated_by(document.kind)
            if not all(
                _matches_directory_date(path, years) and not self._profiles[path].sole_company
                for path in paths
            ):
                return None
        if len(paths) == 1:
            return KindMatch(paths[0], build_message("meaning.by_kind", kind=kind))
        return None


def _matches_directory_date(path: str, years: set[str]) -> bool:
    """Return False if `path` has a year that is not in `years`, or ends in a month or a number."""
    directory_years, name = extract_years(path), path.rpartition("/")[2]
    has_other_number = not _normalize_directory_name(name) and any(
        number not in directory_years for number in re.findall(r"\d+", name)
    )
    return not has_other_number and (not directory_years or bool(directory_years & years))


def _get_issuer_key(document: Document) -> tuple[str, str]:
    return document.kind, "".join(extract_normalized_terms(document.company))


def _build_profile(named_kinds: frozenset[str], documents: Sequence[Document]) -> DirectoryProfile:
    examples = documents[:PROFILE_EXAMPLE_COUNT]
    kind_counts = Counter(example.kind for example in examples if example.kind)
    if len(examples) >= _MIN_CONTRADICTING_EXAMPLE_COUNT and named_kinds.isdisjoint(kind_counts):
        named_kinds = frozenset()
    min_count = max(2, _MIN_DOMINANT_SHARE * len(examples))
    issuer_counts = Counter(_get_issuer_key(e) for e in examples if e.kind and e.company)
    return DirectoryProfile(
        named_kinds,
        kind_counts,
        next((kind for kind, count in kind_counts.items() if count >= min_count), ""),
        frozenset(issuer for issuer, count in issuer_counts.items() if count > 1),
        next((c for (_, c), count in issuer_counts.items() if count == len(examples) > 1), ""),
        any(not document.has_text for document in documents),
        any(example.has_text and not example.kind for example in examples),
    )
