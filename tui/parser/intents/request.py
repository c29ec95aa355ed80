"""The semantic frame of one clause: verb, inclusions, exclusions and remaining phrases."""

import re
from collections.abc import Iterable
from contextlib import suppress

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.names import normalize_for_search
from tui.messages import TidyError
from tui.parser.directory_index import DirectoryIndex, has_document_filter
from tui.parser.intents.exclusions import partition_included_and_excluded
from tui.parser.intents.filters import FilterBuilder
from tui.parser.intents.intersection import Filters
from tui.parser.intents.locations import retag_location_phrase
from tui.parser.intents.paperwork import PaperworkTagger
from tui.parser.lexer.tokens import get_tags
from tui.parser.phrases.kinds import NOUN_KINDS, Clause, get_verb, has_kind, is_negated
from tui.parser.result import ParseError, Phrase
from tui.tools.selection import LAST_SELECTION_REFERENCE

_IGNORABLE_KINDS = frozenset(
    "verb question all here this object polite asking question_mark also instead only name "
    "told if emptied together excepted always folder subfolders not clutter "
    "qualified shallow".split()
)
_ORDER_BY_ADJECTIVE = {"large": "largest", "small": "smallest", "new": "newest", "old": "oldest"}
_CANDIDATE_KEYS = frozenset(("files", "in_folder", "subfolders", "extension", "category"))
_INHERITED_KINDS = ("all", "subfolders", "duplicates", "empty_folders")


class Request:
    """A parsed clause.

    A call builder must consume every significant phrase, or `check_all_consumed` raises ParseError.
    """

    def __init__(self, clause: Clause, directory_index: DirectoryIndex) -> None:
        self.clause = clause
        self.directory_index = directory_index
        self.verb = get_verb(clause)
        self.question_types = {phrase.value for phrase in clause if phrase.kind == "question"}
        self.is_query = bool(self.question_types) or self.verb in ("show", "find")
        phrases = [retag_location_phrase(phrase, clause, directory_index) for phrase in clause]
        if self.is_query:
            phrases = list(map(_convert_adjective_to_order, phrases))
        self.is_negated = is_negated(phrases)
        if has_kind(phrases, "duplicates", "empty_folders"):  # "the extra ones", "the useless ones"
            phrases = [
                phrase
                for phrase in phrases
                if phrase.kind != "rest" and phrase.values != ("judged",)
            ]
        included_phrases, exclusion_groups, self._unconsumed_phrases = (
            partition_included_and_excluded(phrases, is_negated=self.is_negated)
        )
        self._phrase_kinds = {phrase.kind for phrase in phrases}
        tagger = PaperworkTagger(phrases, directory_index)
        included_phrases = tagger.retag_selector(included_phrases)
        exclusion_groups = [tagger.retag_selector(g, is_exclusion=True) for g in exclusion_groups]
        is_search = self.verb in ("find", "restore", "undo") or "where" in self.question_types
        builder = FilterBuilder(directory_index, is_search=is_search or self.has_phrase("proper"))
        self.inclusions = builder.build_alternatives(included_phrases)
        if builder.appositive_filters and not self.has_phrase("also"):
            is_restrictive = self.has_phrase("only", "instead") or any(
                "PROFORM" in get_tags(phrase.text) for phrase in included_phrases
            )
            if is_restrictive or all("files" in filters for filters in builder.appositive_filters):
                self.inclusions, builder.counted_filters = builder.appositive_filters, []
            elif self.verb == "trash":
                raise ParseError("which")
        self.exclusions = [
            exclusion
            for group in exclusion_groups
            for exclusion in FilterBuilder(directory_index).build_alternatives(group)
        ]
        self.has_inherited_selection = False
        if self.has_phrase("dir") and self.has_phrase("all", "empty") and len(self.inclusions) == 1:
            self._include_numbered_directories()
        if not (self.is_query or self.is_negated or self.verb in ("mention", "keep")):
            for stated_count, filters in builder.counted_filters:
                self._require_stated_match_count(stated_count, filters)

    def _include_numbered_directories(self) -> None:
        """Expand `New folder` to include `New folder (2)` when the clause has `all` or `empty`."""
        [filters] = self.inclusions
        if "files" not in filters or not all(
            map(self.directory_index.find_entry, filters["files"])
        ):
            return
        names = set(map(normalize_for_search, filters["files"]))
        top_level_entries = self.directory_index.top_level.entries_by_name
        directories = [
            entry
            for normalized_name, entry in top_level_entries.items()
            if names & {normalized_name, re.sub(r" ?\(\d+\)$", "", normalized_name)}
            and entry.kind is DIRECTORY
        ]
        if self.has_phrase("empty"):
            directories = [
                entry
                for entry in directories
                if not self.directory_index.staging.plan.get_planned_children(entry)
            ]
            if not directories:
                raise ParseError("which")
            self.inclusions = [{"files": [entry.name for entry in directories]}]
        elif len(names) == 1 and len(directories) > 1:
            filters["files"] = [entry.name for entry in directories]

    def _require_stated_match_count(self, stated_count: int, filters: Filters) -> None:
        """Raise ParseError if the match count contradicts `stated_count`: `the two videos`."""
        if stated_count == 1 and self.has_phrase("all", "duplicates", "by"):
            return
        if stated_count == 1 and "company" in filters:  # "the receipt from Acme"
            return
        match_count = len(
            self.directory_index.find_matching_entries(filters | self._build_shared_filters())
        )
        if match_count and match_count != stated_count:
            raise ParseError("miscount", said=stated_count, n=match_count)

    def has_phrase(self, *kinds: str) -> bool:
        return not self._phrase_kinds.isdisjoint(kinds)

    def consume_phrases(self, kind: str) -> list[Phrase]:
        consumed_phrases = [phrase for phrase in self._unconsumed_phrases if phrase.kind == kind]
        self._unconsumed_phrases = [
            phrase for phrase in self._unconsumed_phrases if phrase.kind != kind
        ]
        return consumed_phrases

    def consume_values(self, kind: str) -> tuple[str, ...] | None:
        """Consume the `kind` phrases and return their values; raise ParseError if they differ."""
        consumed_phrases = self.consume_phrases(kind)
        if len({phrase.values for phrase in consumed_phrases}) > 1:
            raise ParseError("unknown", words=consumed_phrases[-1].text)
        return consumed_phrases[0].values if consumed_phrases else None

    def set_destination(self, directory: str) -> None:
        self.consume_phrases("there")
        self._unconsumed_phrases.append(Phrase("to", (directory,), directory))
        self._phrase_kinds.add("to")

    def select_whole_directory(self) -> None:
        self._phrase_kinds.add("emptied")

    def inherit_selection(self, antecedent: Request) -> None:
        """Copy the selection of `antecedent` into this request."""
        if antecedent.has_phrase("qualified") and not all(
            "files" in f for f in antecedent.inclusions
        ):
            raise ParseError("which")
        if antecedent.inclusions or not self.has_phrase("all"):
            self.inclusions = [dict(filters) for filters in antecedent.inclusions]
        self.exclusions = antecedent.exclusions + self.exclusions
        self.has_inherited_selection = True
        inherited_phrases = [
            p
            for p in antecedent.clause
            if p.kind in _INHERITED_KINDS and p.kind not in self._phrase_kinds
        ]
        self._unconsumed_phrases += inherited_phrases
        self._phrase_kinds |= {phrase.kind for phrase in inherited_phrases}
        self.clause = [
            p for p in antecedent.clause if p.kind in (*NOUN_KINDS, "source")
        ] + self.clause

    def find_entries(self, alternatives: Iterable[Filters]) -> set[Entry]:
        """Return the entries that match any of `alternatives`.

        A missing filename is ignored here, because the tool reports it.
        """
        entries: set[Entry] = set()
        for filters in alternatives:
            with suppress(TidyError):
                entries.update(self.directory_index.find_matching_entries(filters))
        return entries

    def find_candidate_entries(self, alternatives: Iterable[Filters]) -> set[Entry]:
        """Return a superset of the matches of `alternatives`, without reading any document."""
        return self.find_entries(
            {key: filters[key] for key in filters.keys() & _CANDIDATE_KEYS}
            if has_document_filter(filters)
            else filters
            for filters in alternatives
        )

    def check_all_consumed(self) -> None:
        if unconsumed_texts := [
            phrase.text
            for phrase in self._unconsumed_phrases
            if phrase.kind not in _IGNORABLE_KINDS
        ]:
            raise ParseError("unknown", words=" ".join(dict.fromkeys(unconsumed_texts)))

    @property
    def is_anaphoric(self) -> bool:
        return self.inclusions == [{"files": [LAST_SELECTION_REFERENCE]}]

    @property
    def has_filters(self) -> bool:
        """True if the request selects specific files, rather than all files or none."""
        return any(self.inclusions)

    @property
    def selects_documents(self) -> bool:
        """True if the selection depends on a kind or a company, and so is unknown to the parser."""
        return any(map(has_document_filter, self.inclusions + self.exclusions))

    def build_filters(self) -> list[Filters]:
        """Return one dict of tool arguments per alternative."""
        self._resolve_ranked_exclusions()
        shared_filters = self._build_shared_filters()
        return [filters | shared_filters for filters in self.inclusions or [{}]]

    def _resolve_ranked_exclusions(self) -> None:
        """Replace each ranked exclusion with the paths that it matches.

        `delete all but the newest screenshot` also restricts the inclusions to screenshots.
        """
        for index, exclusion in enumerate(self.exclusions):
            if "order" not in exclusion:
                continue
            exclusion_filters = {
                key: value for key, value in exclusion.items() if key not in ("order", "first")
            }
            if len(self.inclusions) > 1 or "first" not in exclusion:
                raise ParseError("bad_exception")
            [inclusion] = self.inclusions or [{}]
            if self.verb == "trash" and exclusion_filters and inclusion.keys() <= {"rest"}:
                if any("EVERYTHING" in get_tags(p.text) for p in self.clause):
                    raise ParseError("bad_exception")
                self.inclusions = [inclusion | exclusion_filters]
            scope_filters = {key: value for key, value in inclusion.items() if key != "rest"}
            ranked_entries = self.directory_index.find_matching_entries(
                exclusion if exclusion_filters else scope_filters | exclusion
            )
            self.exclusions[index] = {"files": [entry.path for entry in ranked_entries]}

    def _build_shared_filters(self) -> Filters:
        shared_filters: Filters = {"subfolders": True} if self.has_phrase("subfolders") else {}
        if self.is_query and self.has_phrase("shallow"):
            shared_filters = {"subfolders": False}
        for exclusion in self.exclusions:
            # In "my spreadsheet budget.xlsx", the file type is descriptive, not a filter.
            if "files" in exclusion and exclusion.keys() <= {"files", "extension", "category"}:
                shared_filters["except_files"] = (
                    shared_filters.get("except_files", []) + exclusion["files"]
                )
            elif exclusion.keys() == {"in_folder"}:
                shared_filters["unless"] = [
                    *shared_filters.get("unless", []),
                    exclusion | {"subfolders": True},
                ]
            elif exclusion and exclusion.keys().isdisjoint(("files", "rest", "order", "first")):
                shared_filters["unless"] = [*shared_filters.get("unless", []), exclusion]
            else:
                raise ParseError("bad_exception")
        return shared_filters


def _convert_adjective_to_order(phrase: Phrase) -> Phrase:
    """Convert a vague adjective to a sort order: `show the big files` lists the largest first."""
    order = _ORDER_BY_ADJECTIVE.get(phrase.value) if phrase.kind == "vague" else None
    return phrase._replace(kind="order", values=(order,)) if order else phrase
