"""The parser's read-only index of the entry names in the open directory."""

import os
import re
from functools import cached_property
from typing import Any, NamedTuple

from tui.filesystem.entry import DIRECTORY, FILE, Entry
from tui.filesystem.names import build_word_pattern, normalize_for_search, starts_or_ends_with_digit
from tui.messages import TidyError
from tui.paperwork.document import KIND_DIRECTORY_NAMES
from tui.parser.lexer.spelling import correct_typo
from tui.parser.lexer.tokens import get_tags, tokenize_text
from tui.parser.result import ParseError
from tui.plan.change import Action
from tui.tools.context import ToolContext
from tui.tools.selection import parse_selection

_LETTER_RUN_PATTERN = r"[^\W\d_]+"
_DOCUMENT_FILTER_KEYS = frozenset(("kind", "kind_or_name", "company"))


class KindTerm(NamedTuple):
    """The document kinds that a word denotes."""

    kinds: tuple[str, ...]
    is_approximate: bool  # the word may mean fewer or other files: `bills`, `papers`


def has_document_filter(filters: dict[str, Any]) -> bool:
    """Return True if `filters` or their exceptions depend on a document's kind or company."""
    return not _DOCUMENT_FILTER_KEYS.isdisjoint(filters) or any(
        map(has_document_filter, filters.get("unless", ()))
    )


class NameIndex:
    """Directory entries indexed by normalized name, for matching against user input."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.entries_by_name = {
            normalize_for_search(entry.key): entry
            for entry in entries
            if entry.protection_reason != "ignored"
        }
        self.joined_names = "\n".join(["", *self.entries_by_name, ""])
        self.directories = [entry for entry in entries if entry.kind is DIRECTORY]
        self.extensions = {entry.ext for entry in entries if entry.kind is not DIRECTORY}

    @cached_property
    def _joined_words(self) -> str:
        return "\n".join(set(re.findall(_LETTER_RUN_PATTERN, self.joined_names)))

    def has_word(self, word: str) -> bool:
        """Return True if `word` is a complete run of letters in some entry name."""
        return word in self._joined_words and f"\n{word}\n" in f"\n{self._joined_words}\n"

    def get_names_text_to_search(self, query: str) -> str:
        """Return the text to search for `query`, or "" if `query` cannot occur in any name.

        An alphabetic `query` needs only the distinct words, which are much shorter than all names.
        """
        if not all(word in self._joined_words for word in re.findall(_LETTER_RUN_PATTERN, query)):
            return ""
        return self._joined_words if query.isalpha() else self.joined_names


class DirectoryIndex:
    """Lazy name lookup. Subdirectories are listed only if the top level has no match."""

    def __init__(self, context: ToolContext, previous_index: DirectoryIndex | None = None) -> None:
        self.staging = context.staging
        self.state = context.state
        self.context = context
        # Names in the previous request, which a correction may refer to.
        self.previous_request_names: list[str] = []
        self.is_trash_requested = True  # by this message; True is the safe default
        self._cached_top_level: NameIndex | None = None
        self._previous_top_level: NameIndex | None = (
            previous_index._cached_top_level if previous_index else None
        )

    @property
    def top_level(self) -> NameIndex:
        """The top-level names. The previous index is reused if the entries are unchanged."""
        if self._cached_top_level is None:
            entries = self.staging.snapshot.get_children(
                self.staging.snapshot.root, self.context.job
            )
            previous = self._previous_top_level
            self._cached_top_level = (
                previous if previous and previous.entries is entries else NameIndex(entries)
            )
        return self._cached_top_level

    @cached_property
    def nested(self) -> NameIndex:
        snapshot = self.staging.snapshot
        traversable_directories = filter(snapshot.is_traversable, self.top_level.directories)
        return NameIndex(
            [
                entry
                for directory in traversable_directories
                for entry in snapshot.walk(directory, self.context.job)
            ]
        )

    @cached_property
    def staged_directories(self) -> dict[str, str]:
        """The paths of the directories that the plan creates or renames, by normalized name."""
        plan = self.staging.plan
        new_directories = (
            directory
            for directory in plan.incoming_entries
            if directory.parent and not directory.is_on_disk
        )
        top_level_arrivals = (
            e for e in plan.incoming_entries.get(plan.snapshot.root, ()) if e.kind is DIRECTORY
        )
        return {
            normalize_for_search(plan.get_planned_name(directory)): plan.get_planned_path(directory)
            for directory in (*new_directories, *top_level_arrivals)
        }

    @property
    def has_draft(self) -> bool:
        return bool(self.staging.plan)

    @cached_property
    def custom_kind_terms(self) -> dict[str, KindTerm]:
        """The user-defined kinds, by their normalized names and keywords, singular and plural."""
        terms = {}
        for kind, keywords in self.staging.categories.kind_keywords.items():
            names = (kind, re.sub("[-_]", " ", kind))
            for word in () if kind in KIND_DIRECTORY_NAMES else (*keywords, *names):
                for suffix in ("", "s"):
                    terms[normalize_for_search(word) + suffix] = KindTerm(
                        (kind,), word not in names
                    )
        return terms

    def find_kind_term(self, text: str) -> KindTerm | None:
        word = normalize_for_search(text)
        if term := self.custom_kind_terms.get(word):
            return term
        tokens = tokenize_text(word if self.has_name_with_word(word) else correct_typo(word))
        if len(tokens) != 1 or not tokens[0].has_label("PAPERWORK"):
            return None
        kinds = tokens[0].tags["PAPERWORK"].split() or self.staging.categories.kinds
        return KindTerm(tuple(kinds), tokens[0].has_label("APPROXIMATE"))

    def has_filename_stem(self, stem: str) -> bool:
        return f"\n{normalize_for_search(stem)}." in self.top_level.joined_names

    def has_filename_with_all(self, substrings: list[str]) -> bool:
        """Return True if one file's normalized name contains all of `substrings`, at any depth."""
        return any(
            entry.kind is not DIRECTORY and all(substring in name for substring in substrings)
            for index in (self.top_level, self.nested)
            if substrings[0] in index.joined_names
            for name, entry in index.entries_by_name.items()
        )

    def list_last_moved_paths(self) -> list[str]:
        """Return the current paths of the files that the latest operation moved or renamed."""
        journal = self.staging.journal
        numbers = [operation.number for operation in journal.list_operations()[-1:]]
        runs = journal.read_runs(numbers[0]).get(numbers[0], []) if numbers else []
        steps = (step for run in runs for step in run.get_completed_steps())
        targets = (step.target for step in steps if step.action is Action.MOVE)
        return [
            path for path in targets if (e := self.find_entry(path)) and e.kind is not DIRECTORY
        ]

    def find_matching_entries(self, filters: dict[str, Any]) -> list[Entry]:
        """Raise ParseError for a document filter, since parsing must not wait for OCR."""
        if has_document_filter(filters):
            raise ParseError("needs_contents")
        return parse_selection(self.context, filters).find_matches(
            self.context, self.staging.create_evaluation_context(self.context.job)
        )

    def get_categories(self, type_filter: dict[str, Any]) -> set[str]:
        """Return the categories of `type_filter`: extensions, categories or screenshots."""
        get_category = self.staging.categories.classify_entry
        categories = {
            get_category(Entry(None, f"x.{extension}", FILE))
            for extension in type_filter.get("extension", ())
        }
        return categories or set(type_filter.get("category", ["Images"]))

    def find_entry(self, raw_path: str) -> Entry | None:
        # A failed path lookup scans the whole directory, so check the first component first.
        first_component = normalize_for_search(raw_path.removeprefix("./").partition("/")[0])
        if (
            first_component not in self.top_level.entries_by_name
            and first_component not in self.staged_directories
        ):
            return None
        try:
            return (
                self.staging.path_resolver.find_entry(self.staging.plan, raw_path)
                if "/" in raw_path
                else self._find_top_level_entry(raw_path)
            )
        except TidyError:
            return None

    def _find_top_level_entry(self, name: str) -> Entry | None:
        if path := self.staged_directories.get(normalize_for_search(name)):
            return self.staging.path_resolver.find_entry(self.staging.plan, path)
        return self.top_level.entries_by_name.get(normalize_for_search(name))

    def is_directory(self, raw_path: str) -> bool:
        entry = self.find_entry(raw_path) or self.nested.entries_by_name.get(
            normalize_for_search(raw_path)
        )
        return entry is not None and entry.kind is DIRECTORY

    def is_open_directory(self, name: str) -> bool:
        """Return True if `name` refers to the open directory itself.

        A standard name such as `my desktop` may mean the open directory, whatever its real name.
        """
        normalized_name = normalize_for_search(name)
        is_standard_name = "HOME" in get_tags(normalized_name)
        return (
            is_standard_name
            or normalized_name == normalize_for_search(os.path.basename(self.staging.path))
        ) and not self.find_entry(name)

    def has_name_with_word(self, word: str, *, in_subdirectories: bool = False) -> bool:
        """Return True if an entry name contains `word`. `in_subdirectories` skips the top level."""
        search_text = (
            self.nested if in_subdirectories else self.top_level
        ).get_names_text_to_search(word)
        if word not in search_text:
            return False
        is_substring_sufficient = not word.isascii() and not starts_or_ends_with_digit(word)
        return is_substring_sufficient or bool(re.search(build_word_pattern(word), search_text))

    def get_relative_path(self, raw_path: str) -> str | None:
        """Return `raw_path` relative to the open directory, or None if it is outside it."""
        path = os.path.realpath(os.path.expanduser(raw_path.replace("\0", "")))
        if "\\" in raw_path and os.sep == "/":
            return None
        if path == self.staging.path or path.startswith(self.staging.path + os.sep):
            return os.path.relpath(path, self.staging.path)
        return None
