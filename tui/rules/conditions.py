"""The conditions of rules, tool calls and parsed requests. To add one, add it to CONDITIONS.

A filter takes a whole list, which keeps 100,000 files fast and lets contents be read in one batch.
It returns the entries for which the condition is true, and records those for which it is unknown in
`EvaluationContext.unreadable`, with the reason. For the rest it is false.
"""

import fnmatch
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from tui.filesystem.categories import Categories, normalize_extension
from tui.filesystem.entry import Entry
from tui.filesystem.names import build_word_pattern, normalize_for_search, split_extension
from tui.messages import Message, TidyError, build_message, join_messages
from tui.rules import bound_filters, units
from tui.rules.context import EvaluationContext
from tui.rules.document_filters import CompanyQuery, KindQuery, filter_by_issue_date
from tui.rules.name_index import NAME_SEPARATOR
from tui.rules.safe_regex import SafeRegex
from tui.rules.taxonomy import Taxonomy, build_kind_message
from tui.rules.text_search import TextQuery

type Filter = Callable[[list[Entry], EvaluationContext], list[Entry]]

_MAX_GLOB_LENGTH = 1000
_SCREENSHOT_PATTERN = (
    r"screen[ _-]?(shot|cap)|cleanshot|snipaste|scr-\d{8}|bildschirmfoto|capture d.écran"
    r"|截图|截屏|截圖|屏幕快照|螢幕快照|螢幕擷取"
)


class Condition(NamedTuple):
    """A condition. Its description is the message `rules.is_<key>`."""

    build_filter: Callable[[list[str], Taxonomy], Filter]
    cost: int = 1  # conditions run in ascending order of cost
    reads_contents: bool = False
    is_switch: bool = False  # written as `= true`, with no value
    compares_time: bool = False  # `--watch` omits trash rules with such a condition
    selects_member: bool = False  # can select a sidecar for the trash without its primary file
    selects_type: bool = False  # as an exception, covers a file and not its whole file group
    selects_documents: bool = False  # makes the selector's periods mean the issue date
    matches_bundles: bool = False  # makes bundles count as files
    format_values: Callable[[list[str]], str | Message] = ", ".join
    prompt_rank: int | None = 100  # the sort key in the system prompt; None omits the condition
    prompt_hint: str = ""


def _format_quoted_alternatives(values: list[str]) -> Message:
    return join_messages(values, "rules.quoted_or")


def _format_durations(values: list[str]) -> Message:
    return join_messages(map(units.format_duration, values), "rules.value_separator")


def _build_extension_filter(values: list[str], _: Categories) -> Filter:
    extensions = set(map(normalize_extension, _split_comma_separated_values(values)))
    if any(not ext or "*" in ext for ext in extensions):
        raise TidyError("rules.bad_extension", value=", ".join(values))
    if compound_suffixes := tuple(f".{ext}" for ext in extensions if "." in ext):
        return lambda entries, _: [
            e for e in entries if e.ext in extensions or e.key.endswith(compound_suffixes)
        ]
    return lambda entries, _: [entry for entry in entries if entry.ext in extensions]


def _split_comma_separated_values(values: list[str]) -> list[str]:
    return [part for value in values for part in re.split("[,，、;]", value.strip(",; "))]


def _build_category_filter(values: list[str], categories: Categories) -> Filter:
    category_names = set(map(categories.require_canonical_name, values))

    def filter_by_category(entries: list[Entry], evaluation: EvaluationContext) -> list[Entry]:
        get_category = evaluation.build_category_getter(entries)
        if unknown := dict.fromkeys(
            evaluation.list_entries_with_unreadable_type(entries), build_message("insight.denied")
        ):
            evaluation.unreadable |= unknown
            entries = [entry for entry in entries if entry not in unknown]
        return [entry for entry in entries if get_category(entry) in category_names]

    return filter_by_category


def _build_prefix_filter(values: list[str], _: Categories) -> Filter:
    return _build_substring_filter([NAME_SEPARATOR + value for value in values], _)


def _build_substring_filter(values: list[str], _: Categories) -> Filter:
    substrings = list(map(normalize_for_search, values))
    return lambda entries, evaluation: [
        entry
        for entry, _ in evaluation.get_name_index(entries).find_names_containing_any(substrings)
    ]


def _build_all_substrings_filter(values: list[str], _: Categories) -> Filter:
    substrings = list(map(normalize_for_search, values))
    return lambda entries, evaluation: [
        entry
        for entry, name in evaluation.get_name_index(entries).find_names_containing_any(
            substrings[:1]
        )
        if all(substring in name for substring in substrings)
    ]


def _build_word_filter(values: list[str], _: Categories) -> Filter:
    """Build a whole-word filter. An upper-case letter also starts a word, as in `MyTax`."""
    words = list(map(normalize_for_search, values))
    search = re.compile("|".join(map(build_word_pattern, words))).search
    return lambda entries, evaluation: [
        entry
        for entry, name in evaluation.get_name_index(entries).find_names_containing_any(words)
        if search(name)
        or search(normalize_for_search(re.sub("(?<=[a-z])(?=[A-Z])", " ", entry.name)))
    ]


def _build_suffix_filter(values: list[str], _: Categories) -> Filter:
    suffixes = tuple(map(normalize_for_search, values))
    return lambda entries, evaluation: [
        entry
        for entry, name in evaluation.get_name_index(entries).find_names_containing_any(suffixes)
        if name.endswith(suffixes) or split_extension(name)[0].endswith(suffixes)
    ]


def _build_glob_filter(values: list[str], _: Categories) -> Filter:
    if path := next((value for value in values if "/" in value), None):
        raise TidyError("rules.glob_path", value=path)
    if any(len(value) > _MAX_GLOB_LENGTH for value in values):
        raise TidyError("rules.glob_too_long", limit=_MAX_GLOB_LENGTH)
    globs = list(map(normalize_for_search, values))
    match = re.compile("|".join(map(fnmatch.translate, globs))).match
    literals = [max(re.split(r"(?s)[*?]|\[.*\]", glob), key=len) for glob in globs]
    return lambda entries, evaluation: [
        e
        for e, name in evaluation.get_name_index(entries).find_names_containing_any(literals)
        if match(name)
    ]


def _build_regex_filter(values: list[str], _: Categories) -> Filter:
    patterns = list(map(SafeRegex, values))

    def filter_by_regex(entries: list[Entry], evaluation: EvaluationContext) -> list[Entry]:
        names = evaluation.get_name_index(entries).nfc_names
        indexes = {
            index
            for pattern in patterns
            for index in pattern.find_matching_indexes(names, evaluation.job)
        }
        return [entries[index] for index in sorted(indexes)]

    return filter_by_regex


def _build_screenshot_filter(values: list[str], categories: Categories) -> Filter:
    search, filter_images = (
        re.compile(_SCREENSHOT_PATTERN).search,
        _build_category_filter(["Images"], categories),
    )

    def filter_screenshots(entries: list[Entry], evaluation: EvaluationContext) -> list[Entry]:
        # Test the name first if the category needs the file signature, which may be unreadable.
        candidates = [
            entry for entry in entries if entry.ext or search(normalize_for_search(entry.key))
        ]
        return [
            entry
            for entry in filter_images(candidates, evaluation)
            if search(normalize_for_search(entry.key))
        ]

    return filter_screenshots


def _build_text_filter(values: list[str], _: Categories) -> Filter:
    return TextQuery(values).filter_entries


def _create_bound_filter_builder(
    parse_bound: Callable[[str], Any],
    select_widest: Callable[[Any], Any],
    filter_by_bound: Callable[[list[Entry], Any, EvaluationContext], list[Entry]],
) -> Callable[[list[str], Categories], Filter]:
    """Return a filter builder. A list of bounds is a disjunction, so only the widest applies."""

    def build_filter(values: list[str], _: Categories) -> Filter:
        bound = select_widest(map(parse_bound, values))
        return lambda entries, evaluation: filter_by_bound(entries, bound, evaluation)

    return build_filter


def _build_kind_condition(*, matches_names: bool, prompt_rank: int | None) -> Condition:
    return Condition(
        lambda values, taxonomy: KindQuery(
            _split_comma_separated_values(values), taxonomy, matches_names=matches_names
        ),
        cost=10,
        reads_contents=True,
        selects_documents=True,
        format_values=lambda values: join_messages(map(build_kind_message, values), "rules.or"),
        prompt_rank=prompt_rank,
    )


def _build_issue_date_condition(key: str, *, is_before: bool, is_age: bool) -> Condition:
    def filter_by_bound(
        entries: list[Entry], bound: float, evaluation: EvaluationContext
    ) -> list[Entry]:
        timestamp = evaluation.now - bound if is_age else bound
        return filter_by_issue_date(entries, timestamp, evaluation, is_before=is_before)

    build_filter = _create_bound_filter_builder(
        units.parse_duration if is_age else units.parse_timestamp,
        min if is_before is is_age else max,
        filter_by_bound,
    )
    return CONDITIONS[key]._replace(build_filter=build_filter, cost=12, reads_contents=True)


# Descriptions list conditions in this order.
CONDITIONS = {
    "extension": Condition(
        _build_extension_filter,
        selects_member=True,
        selects_type=True,
        matches_bundles=True,
        prompt_rank=1,
        prompt_hint='one or more: "jpg,png"',
    ),
    "category": Condition(
        _build_category_filter,
        cost=2,
        selects_type=True,
        format_values=lambda values: ", ".join(map(Categories.get_localized_name, values)),
        prompt_rank=2,
    ),
    "kind": _build_kind_condition(matches_names=False, prompt_rank=13),
    "kind_or_name": _build_kind_condition(matches_names=True, prompt_rank=None),
    "company": Condition(
        lambda values, _: CompanyQuery(values),
        cost=11,
        reads_contents=True,
        selects_documents=True,
        format_values=_format_quoted_alternatives,
        prompt_rank=14,
    ),
    "screenshot": Condition(_build_screenshot_filter, cost=2, is_switch=True, prompt_rank=6),
    "starts_with": Condition(
        _build_prefix_filter, cost=0, format_values=_format_quoted_alternatives, prompt_rank=4
    ),
    "ends_with": Condition(
        _build_suffix_filter,
        cost=0,
        selects_member=True,
        selects_type=True,
        format_values=_format_quoted_alternatives,
        prompt_rank=None,
    ),
    "name_contains": Condition(
        _build_substring_filter,
        cost=0,
        selects_member=True,
        format_values=_format_quoted_alternatives,
        prompt_rank=3,
    ),
    "name_has_all": Condition(
        _build_all_substrings_filter,
        cost=0,
        format_values=lambda values: join_messages(values, "rules.quoted_and"),
        prompt_rank=None,
    ),
    "name_word": Condition(
        _build_word_filter,
        cost=0,
        selects_member=True,
        format_values=_format_quoted_alternatives,
        prompt_rank=None,
    ),
    "glob": Condition(
        _build_glob_filter, cost=0, selects_member=True, selects_type=True, prompt_rank=None
    ),
    "regex": Condition(_build_regex_filter, cost=3, selects_member=True, prompt_rank=None),
    "text_contains": Condition(
        _build_text_filter,
        cost=9,
        reads_contents=True,
        format_values=_format_quoted_alternatives,
        prompt_rank=5,
    ),
    "older_than": Condition(
        _create_bound_filter_builder(
            units.parse_duration,
            min,
            lambda entries, age, evaluation: bound_filters.filter_modified_before(
                entries, evaluation.now - age
            ),
        ),
        compares_time=True,
        format_values=_format_durations,
        prompt_rank=7,
    ),
    "newer_than": Condition(
        _create_bound_filter_builder(
            units.parse_duration,
            max,
            lambda entries, age, evaluation: bound_filters.filter_modified_since(
                entries, evaluation.now - age
            ),
        ),
        compares_time=True,
        format_values=_format_durations,
        prompt_rank=8,
    ),
    "before": Condition(
        _create_bound_filter_builder(
            units.parse_timestamp,
            max,
            lambda entries, timestamp, _: bound_filters.filter_modified_before(entries, timestamp),
        ),
        compares_time=True,
        prompt_rank=12,
        prompt_hint="ISO dates",
    ),
    "since": Condition(
        _create_bound_filter_builder(
            units.parse_timestamp,
            min,
            lambda entries, timestamp, _: bound_filters.filter_modified_since(entries, timestamp),
        ),
        compares_time=True,
        prompt_rank=11,
    ),
    "taken_before": Condition(
        _create_bound_filter_builder(
            units.parse_timestamp, max, bound_filters.build_capture_date_filter(is_before=True)
        ),
        cost=8,
        compares_time=True,
        prompt_rank=None,
    ),
    "taken_since": Condition(
        _create_bound_filter_builder(
            units.parse_timestamp, min, bound_filters.build_capture_date_filter(is_before=False)
        ),
        cost=8,
        compares_time=True,
        prompt_rank=None,
    ),
    "larger_than": Condition(
        _create_bound_filter_builder(units.parse_size, min, bound_filters.filter_larger),
        prompt_rank=9,
    ),
    "smaller_than": Condition(
        _create_bound_filter_builder(units.parse_size, max, bound_filters.filter_smaller),
        prompt_rank=10,
    ),
}
# These replace the conditions of the same key in a selector with `uses_issue_date`. Each
# description is the message `rules.issued_<key>`.
ISSUE_DATE_CONDITIONS = {
    key: _build_issue_date_condition(key, is_before=is_before, is_age=key.endswith("_than"))
    for is_before, keys in (
        (True, ("older_than", "before", "taken_before")),
        (False, ("newer_than", "since", "taken_since")),
    )
    for key in keys
}
