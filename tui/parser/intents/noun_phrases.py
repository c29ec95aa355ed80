"""Parses one noun phrase into the filters of its head and its modifiers."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tui.filesystem.entry import DIRECTORY
from tui.filesystem.names import normalize_for_search, split_extension
from tui.parser.directory_index import DirectoryIndex, has_document_filter
from tui.parser.intents.conditions import build_condition
from tui.parser.intents.intersection import Filters, intersect_filters
from tui.parser.intents.keywords import build_keyword_filters, narrow_to_exact_filename_stem
from tui.parser.phrases.kinds import GENERIC_NOUN_KINDS, HEAD_NOUN_KINDS, has_kind
from tui.parser.result import ParseError, Phrase
from tui.tools.selection import LAST_SELECTION_REFERENCE, MARKED_REFERENCE


class NounPhrase(NamedTuple):
    """One conjunct of a list, such as `old PDFs from Work`."""

    premodifiers: Filters
    head: Filters | None
    postmodifiers: Filters
    stated_count: int = 0  # 2 in `the two videos`; 0 if unstated


class NounPhraseParser:
    """If `is_search` is True, an unknown word is a name filter even if no filename contains it."""

    def __init__(self, directory_index: DirectoryIndex, *, is_search: bool) -> None:
        self._directory_index = directory_index
        self._is_search = is_search

    def parse_phrases(self, phrases: list[Phrase]) -> NounPhrase:
        premodifiers: Filters = {}
        postmodifiers: Filters = {}
        head: Filters | None = None
        phrases = _retag_name_numbers(phrases)
        keywords = [
            phrase
            for phrase in phrases
            if phrase.kind == "word"
            or (phrase.kind == "dir" and self._is_directory_name_used_as_keyword(phrase, phrases))
        ]
        if period := next(
            (
                phrase
                for phrase in phrases
                if keywords and self._has_filename_with_date_and_keyword(phrase, keywords[0])
            ),
            None,
        ):
            phrases = [phrase for phrase in phrases if phrase is not period]
            keywords.append(Phrase("word", (period.text,), period.text))
        for phrase in phrases:
            if phrase in keywords:
                head = head or {}
            elif phrase.kind == "dir" and phrase is not phrases[-1] and phrases[-1].kind == "file":
                premodifiers["in_folder"] = [phrase.value]
            elif phrase.kind in HEAD_NOUN_KINDS or phrase.kind in GENERIC_NOUN_KINDS:
                head = _narrow_filters(
                    head or {}, self._build_head_filters(phrase, phrases), phrase
                )
            else:
                modifiers = premodifiers if head is None else postmodifiers
                modifiers |= _narrow_filters(modifiers, build_condition(phrase, phrases), phrase)
        if keywords:
            if (
                phrases[0].kind == "kind"
                and keywords[-1].text.islower()
                and keywords[-1].text.endswith("ed")
            ):
                raise ParseError("unknown", words=keywords[-1].text)  # "the zips I unpacked"
            name_filters = build_keyword_filters(
                keywords, self._directory_index, is_search=self._is_search
            )
            if keywords == phrases and not self._is_search:
                name_filters = narrow_to_exact_filename_stem(name_filters, self._directory_index)
            head = _narrow_filters(head or {}, name_filters, keywords[0])
        if (
            head
            and LAST_SELECTION_REFERENCE in head.get("files", ())
            and (len(head) > 1 or premodifiers or (postmodifiers and phrases[-1].kind == "those"))
        ):
            # "Those PDFs" refers to the antecedent if there is one, and otherwise to all PDFs.
            is_determiner = (
                next(phrase for phrase in phrases if phrase.kind not in ("num", "files")).kind
                == "those"
            )
            has_antecedent = any(
                entry.is_on_disk for entry in self._directory_index.state.last_selection
            )
            if (
                is_determiner
                and not has_antecedent
                and self._directory_index.staging.marked_entries
            ):
                head["files"] = [MARKED_REFERENCE]
            elif not (
                is_determiner
                and has_antecedent
                and (has_document_filter(head) or self._directory_index.find_matching_entries(head))
            ):
                del head["files"]
        all_modifiers = premodifiers | postmodifiers
        if (
            "order" in all_modifiers
            and "first" not in all_modifiers
            and not any(map(is_plural, phrases))
        ):
            (premodifiers if "order" in premodifiers else postmodifiers)["first"] = 1
        return NounPhrase(
            premodifiers,
            head,
            postmodifiers,
            sum(int(float(phrase.value)) for phrase in phrases if phrase.kind == "num"),
        )

    def _has_filename_with_date_and_keyword(self, period: Phrase, keyword: Phrase) -> bool:
        """Return True if a filename contains both `period` and `keyword`: `the April invoice`."""
        if period.kind != "during" or not (period.text.isascii() and period.text.isalnum()):
            return False
        substrings = (
            normalize_for_search(period.text),
            normalize_for_search(keyword.value).removesuffix("s"),
        )
        return any(
            all(substring in name for substring in substrings)
            for name in self._directory_index.top_level.entries_by_name
        )

    def _is_directory_name_used_as_keyword(
        self, directory_phrase: Phrase, phrases: Sequence[Phrase]
    ) -> bool:
        """Return True if `directory_phrase` is a filename keyword rather than a directory.

        `work PDFs` filters by name even if a directory named Work exists.
        """
        name = normalize_for_search(directory_phrase.value)
        if directory_phrase.text != directory_phrase.value:
            return False
        if any(p.kind in ("kind", "word", "files", "kind_or_dir") for p in phrases):
            return True
        entry, get_category = (
            self._directory_index.find_entry(name),
            self._directory_index.staging.categories.classify_entry,
        )
        is_exact_name = (
            entry
            and entry.name == directory_phrase.value
            and not directory_phrase.value.islower()
            and name.isascii()
        )
        if entry and name.isascii() and re.search(r"[-_.\d]", name):
            return False  # a name such as `client-assets` is not a dictionary word
        top_level = self._directory_index.top_level
        return (
            not is_exact_name
            and top_level.joined_names.count(name.removesuffix("s")) > 1
            and any(
                name.removesuffix("s") in normalized_name
                and sibling.kind is not DIRECTORY
                and (split_extension(normalized_name)[0], get_category(sibling))
                != (name, "Archives")
                for normalized_name, sibling in top_level.entries_by_name.items()
            )
        )

    def _build_head_filters(self, phrase: Phrase, phrases: Sequence[Phrase]) -> Filters:
        kind, values = phrase.kind, list(phrase.values)
        if kind == "kind_or_dir" and len(phrases) == 1 and self._is_directory_reference(phrase):
            return {"files": [phrase.text]}
        if kind in ("kind", "kind_or_dir"):
            return parse_file_type_filters(phrase.value)
        if kind == "named":
            are_exact_filenames = all(
                (entry := self._directory_index.find_entry(v)) and entry.ext for v in values
            )
            return {
                "files"
                if are_exact_filenames
                else "glob"
                if "*" in phrase.value
                else "name_contains": values
            }
        if kind == "paperwork":
            return {"kind" if len(values) > 2 else "kind_or_name": values}
        if kind in ("category", "glob"):
            return {kind: values}
        if kind in ("file", "dir"):
            return {"files": values}
        generic_filters: dict[str, Filters] = {
            "those": {"files": [LAST_SELECTION_REFERENCE]},
            "marked": {"files": [MARKED_REFERENCE]},
            "rest": {"rest": True},
        }
        return generic_filters.get(kind, {})

    def _is_directory_reference(self, phrase: Phrase) -> bool:
        """Return True if `phrase` names a directory rather than a file type.

        `Images` is the directory if the case matches and there are no top-level images.
        """
        entry, type_filters = (
            self._directory_index.find_entry(phrase.text),
            parse_file_type_filters(phrase.value),
        )
        if not entry or entry.name != phrase.text or not phrase.text.istitle():
            return False
        if not entry.is_on_disk:
            return normalize_for_search(phrase.text) in self._directory_index.previous_request_names
        top_level_categories = self._directory_index.get_categories(
            {"extension": self._directory_index.top_level.extensions}
        )
        return top_level_categories.isdisjoint(self._directory_index.get_categories(type_filters))


def _retag_name_numbers(phrases: list[Phrase]) -> list[Phrase]:
    """Retag a number that follows a word as part of a name, not a count: `Docker 4.26`."""
    if has_kind(phrases, "order", "first"):
        return phrases
    return phrases[:1] + [
        Phrase("word", (phrase.text,), phrase.text)
        if (previous.kind, phrase.kind) == ("word", "num") and re.fullmatch(r"[\d.]+", phrase.text)
        else phrase
        for previous, phrase in pairwise(phrases)
    ]


def is_plural(noun: Phrase) -> bool:
    is_countable = noun.kind in ("files", "kind", "kind_or_dir", "word", "paperwork")
    return is_countable and noun.text.endswith("s")


def parse_file_type_filters(file_type: str) -> Filters:
    key, *values = file_type.split()
    return {key: values or True}


def _narrow_filters(filters: Filters, other_filters: Filters, phrase: Phrase) -> Filters:
    """Intersect the filters of one noun phrase. An extension replaces a category: `png images`."""
    intersection = intersect_filters(filters, other_filters, phrase.text)
    if "extension" in intersection or "screenshot" in intersection:
        intersection.pop("category", None)
    return intersection
