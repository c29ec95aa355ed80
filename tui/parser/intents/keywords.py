"""Builds filename filters from keywords."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Any

from tui.filesystem.entry import DIRECTORY
from tui.filesystem.names import (
    build_word_pattern,
    normalize_for_search,
    split_extension,
    starts_or_ends_with_digit,
)
from tui.parser.directory_index import DirectoryIndex
from tui.parser.intents.intersection import intersect_filters
from tui.parser.lexer.tokens import get_tags
from tui.parser.result import ParseError, Phrase


def build_keyword_filters(
    keywords: Sequence[Phrase], directory_index: DirectoryIndex, *, is_search: bool
) -> dict[str, Any]:
    """Return name filters for `keywords` that are not file types, such as `invoices`."""
    normalized_keywords = [normalize_for_search(keyword.value) for keyword in keywords]
    is_range = any(len(keyword.values) > 1 for keyword in keywords)
    spellings = [
        separator.join(parts)
        for parts in _expand_keyword_sequences(keywords)
        for separator in (" ", "", "_", "-")
    ]
    for is_recursive in (False, True):
        spelling_stems = (
            _find_word_form_in_filenames(directory_index, spelling, is_recursive)
            for spelling in dict.fromkeys(spellings)
        )
        if matching_stems := list(dict.fromkeys(filter(None, spelling_stems))):
            return _build_name_filter(directory_index, matching_stems, is_recursive)
        stems = [
            _find_word_form_in_filenames(directory_index, keyword, is_recursive)
            for keyword in normalized_keywords
        ]
        if all(stems) and not is_range:
            name_filters = {"name_has_all": stems}
            for number in filter(starts_or_ends_with_digit, stems):
                name_filters = intersect_filters(name_filters, {"name_word": [number]})
            return name_filters
        if len(keywords) == 1 and directory_index.is_directory(normalized_keywords[0]):
            return {"files": [keywords[0].value]}
    if is_range:
        raise ParseError("unknown", words=" ".join(keyword.text for keyword in keywords))
    if is_search or keywords[0].text != keywords[0].value:
        search_text = " ".join(
            normalized_keywords
        )  # "restore the invoices": the trash may hold invoice-1.pdf
        is_plural = keywords[0].text == keywords[0].value and (
            re.search("[a-z]{3}[^isu]s$", search_text)
            or (search_text.endswith("s") and "PAPERWORK" in get_tags(search_text[:-1]))
        )
        return {"name_contains": [search_text[:-1] if is_plural else search_text]}
    unknown_words = [
        keyword.text for keyword, stem in zip(keywords, stems, strict=True) if not stem
    ]
    raise ParseError("unknown", words=" ".join(unknown_words))


def _expand_keyword_sequences(keywords: Sequence[Phrase]) -> list[tuple[str, ...]]:
    """Return every keyword sequence: `invoices 7 to 8` gives `invoice 7` and `invoice 8`."""
    variants = [list(map(normalize_for_search, word.values)) for word in keywords]
    if len(keywords) > 1 and variants[-1][0][:1].isdigit():
        variants[-2] = [
            stem
            for word in variants[-2]
            for stem in _list_singular_and_original_forms(word) or [word]
        ]
    return list(product(*variants))


def narrow_to_exact_filename_stem(
    name_filters: dict[str, Any], directory_index: DirectoryIndex
) -> dict[str, Any]:
    """Replace `name_filters` with the files whose stem equals the keyword, if any.

    `export_1` selects `export_1.csv` but not `export_1_old.csv`.
    """
    [[keyword, *other_keywords], *other_values] = name_filters.values()
    if (
        other_keywords
        or other_values
        or "files" in name_filters
        or not re.search(r"[-_\d]", keyword)
    ):
        return name_filters
    top_level_entries = directory_index.top_level.entries_by_name.items()
    exact_names = [
        entry.name
        for normalized_name, entry in top_level_entries
        if keyword in normalized_name
        and split_extension(normalized_name)[0] == keyword
        and entry.kind is not DIRECTORY
    ]
    return (
        {"files": exact_names}
        if 0 < len(exact_names) < directory_index.top_level.joined_names.count(keyword)
        else name_filters
    )


def _find_word_form_in_filenames(
    directory_index: DirectoryIndex, word: str, is_recursive: bool
) -> str:
    """Return the form of `word` that occurs in a filename, or an empty string."""
    return next(
        (
            stem
            for stem in _list_singular_and_original_forms(word)
            if directory_index.has_name_with_word(stem, in_subdirectories=is_recursive)
        ),
        "",
    )


def _build_name_filter(
    directory_index: DirectoryIndex, matching_stems: list[str], is_recursive: bool
) -> dict[str, Any]:
    """Return a `name_contains` filter, or `name_word` if a stem would match inside another word."""
    names_text = (
        directory_index.nested if is_recursive else directory_index.top_level
    ).joined_names
    is_substring_safe = not any(map(starts_or_ends_with_digit, matching_stems)) and (
        not matching_stems[0].isascii()
        or all(
            len(re.findall(build_word_pattern(word), names_text)) == names_text.count(word)
            for word in matching_stems
        )
    )
    return {"name_contains" if is_substring_safe else "name_word": matching_stems}


def _list_singular_and_original_forms(word: str) -> list[str]:
    if len(word) < 2 and word.isascii():
        return []
    singular_forms = [word[:-1], word[:-2], word[:-3] + "y"] if word.endswith("s") else []
    candidates = zip(
        singular_forms, (True, word.endswith("es"), word.endswith("ies")), strict=False
    )
    return [*(stem for stem, is_applicable in candidates if is_applicable and len(stem) > 2), word]
