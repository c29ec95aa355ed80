"""Filters on a document's kind, company and issue date. An unreadable document is unknown."""

import re
from collections.abc import Callable
from datetime import date
from unicodedata import combining, normalize

from tui.filesystem.entry import Entry
from tui.filesystem.names import build_word_pattern, normalize_for_search
from tui.messages import NO_MESSAGE, Message, TidyError, build_message
from tui.paperwork.document import Document
from tui.rules.context import EvaluationContext
from tui.rules.taxonomy import Taxonomy, build_kind_message

NO_ISSUE_DATE = build_message("plan.lacks_field", field=Message("rules.field_issue_date"))
_KINDS_WITHOUT_ISSUER = ("", "resume", "paper", "manual")


def describe_kind_evidence(document: Document) -> Message:
    kind = build_kind_message(document.kind)
    return (
        build_message("rules.kind_evidence", kind=kind, why=document.evidence)
        if document.evidence
        else kind
    )


def _filter_documents(
    entries: list[Entry],
    evaluation: EvaluationContext,
    evaluate: Callable[[Document], bool | Message],
) -> list[Entry]:
    """`evaluate` returns True, False, or the reason why the value is unknown."""
    matches = []
    for entry, document in evaluation.read_documents(entries).items():
        if (result := evaluate(document)) is True:
            matches.append(entry)
        elif reason := document.unreadable or result:
            evaluation.unreadable[entry] = reason
    return matches


class KindQuery:
    """The conditions `kind` and, with `matches_names`, `kind_or_name`."""

    def __init__(self, values: list[str], taxonomy: Taxonomy, *, matches_names: bool) -> None:
        self.kinds = list(dict.fromkeys(map(taxonomy.require_canonical_kind, values)))
        self._word_patterns = {
            word: re.compile(build_word_pattern(word))
            for kind in (self.kinds if matches_names else ())
            for word in taxonomy.list_kind_words(kind)
        }

    def __call__(self, entries: list[Entry], evaluation: EvaluationContext) -> list[Entry]:
        matches = {entry for entry in entries if self._find_word_in_name(entry)}
        other_entries = [entry for entry in entries if entry not in matches]
        matches.update(_filter_documents(other_entries, evaluation, lambda d: d.kind in self.kinds))
        return [entry for entry in entries if entry in matches]

    def explain_match(self, entry: Entry, document: Document) -> Message:
        if document.kind in self.kinds:
            return describe_kind_evidence(document)
        word = self._find_word_in_name(entry)
        return build_message("rules.is_name_word", value=word) if word else NO_MESSAGE

    def _find_word_in_name(self, entry: Entry) -> str:
        """An upper-case letter also starts a word, as in `MyInvoice`."""
        name = normalize_for_search(
            f"{entry.name}/{re.sub('(?<=[a-z])(?=[A-Z])', ' ', entry.name)}"
        )
        return next((word for word, regex in self._word_patterns.items() if regex.search(name)), "")


def _normalize_company(name: str) -> str:
    return "".join(c for c in normalize("NFD", normalize_for_search(name)) if not combining(c))


class CompanyQuery:
    """The condition `company`: whole words of the issuer, ignoring punctuation and accents."""

    def __init__(self, values: list[str]) -> None:
        patterns = []
        for value in values:
            if not (characters := re.findall(r"[^\W_]", _normalize_company(value))):
                raise TidyError("rules.needs_text", key="company")
            start, end = (
                boundary if characters[index].isascii() else ""
                for index, boundary in ((0, "(?<![a-z0-9])"), (-1, "(?![a-z])"))
            )
            patterns.append(start + r"[\W_]*".join(characters) + end)
        self._regex = re.compile("|".join(patterns))

    def __call__(self, entries: list[Entry], evaluation: EvaluationContext) -> list[Entry]:
        return _filter_documents(entries, evaluation, self._evaluate_document)

    def _evaluate_document(self, document: Document) -> bool | Message:
        if not document.fields.company and document.kind not in _KINDS_WITHOUT_ISSUER:
            return build_message("plan.lacks_field", field=Message("rules.field_company"))
        return bool(self._regex.search(_normalize_company(document.fields.company)))


def filter_by_issue_date(
    entries: list[Entry], timestamp: float, evaluation: EvaluationContext, *, is_before: bool
) -> list[Entry]:
    """Compare whole days: a document of the day of `timestamp` is not before it."""
    try:
        limit = date.fromtimestamp(timestamp).isoformat()
    except ValueError, OverflowError, OSError:  # an age that reaches beyond the year 1
        limit = ""
    matches = []
    for entry, document in evaluation.read_documents(entries).items():
        if not document.fields.date:
            evaluation.unreadable[entry] = document.unreadable or NO_ISSUE_DATE
        elif (document.fields.date < limit) is is_before:
            matches.append(entry)
    return matches
