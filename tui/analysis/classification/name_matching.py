"""Matching of files to directories by directory name, for directories with few examples."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tui.analysis.text.document import Document
from tui.analysis.text.word_lists import (
    CATEGORY_ALIASES,
    GENERIC_DIRECTORY_NAMES,
    TOPIC_KEYWORDS,
    is_informative,
)
from tui.analysis.text.words import extract_normalized_terms, extract_years, is_cjk, split_tokens
from tui.filesystem.categories import Categories
from tui.messages import NO_MESSAGE, Message, build_message

BY_TYPE, BY_TOPIC, BY_NAME = range(3)


class KeywordRule(NamedTuple):
    directory: str
    strength: int
    required_terms: tuple[str, ...]  # all must occur


class NameMatch(NamedTuple):
    directory: str
    strength: int
    reason: Message
    is_content_derived: bool = False


class DirectoryNameMatcher:
    def __init__(self, directories: Iterable[str], categories: Categories) -> None:
        self._rules_by_term: dict[str, list[KeywordRule]] = defaultdict(list)
        self._directories_by_category: dict[str, list[str]] = defaultdict(list)
        for path in directories:
            name = " ".join(extract_normalized_terms(path))
            if category := categories.find_canonical_name(path) or CATEGORY_ALIASES.get(name):
                self._directories_by_category[category].append(path)
            elif name in ("photo", "照片"):
                self._directories_by_category["taken"].append(path)
            else:
                for rule in _build_keyword_rules(path):
                    first_term = rule.required_terms[0]
                    self._rules_by_term[
                        first_term[:2] if is_cjk(first_term) else first_term
                    ].append(rule)

    def find_best_directory_match(self, document: Document) -> NameMatch | None:
        """Return the best match for `document`, or None if there is none or it is ambiguous."""
        for text, source in ((document.stem, "name"), (document.title, "title")):
            if rules := self._find_matching_rules(text, document):
                best_rule = _select_unambiguous_best_rule(rules)
                reason = best_rule and build_message(
                    f"meaning.{source}_has",
                    words=_restore_surface_forms(best_rule.required_terms, text),
                )
                return best_rule and NameMatch(
                    best_rule.directory, best_rule.strength, reason or NO_MESSAGE, source == "title"
                )
        photo_directories = (
            document.capture_date
            and document.category == "Images"
            and self._directories_by_category.get("taken")
        )
        directories = photo_directories or self._directories_by_category.get(document.category, [])
        if len(directories) == 1:
            return NameMatch(
                directories[0], BY_TYPE, build_message("plan.by_type"), bool(photo_directories)
            )
        return None

    def _find_matching_rules(self, text: str, document: Document) -> list[KeywordRule]:
        if not self._rules_by_term:
            return []
        text_terms = extract_normalized_terms(text)
        cjk_text = " ".join(filter(is_cjk, text_terms))
        present_terms = {
            *text_terms,
            *(extract_years(f"{document.stem} {document.capture_date}") or extract_years(text)),
        }
        index_keys = present_terms | {cjk_text[index : index + 2] for index in range(len(cjk_text))}
        return [
            rule
            for index_key in sorted(index_keys)
            for rule in self._rules_by_term.get(index_key, ())
            if all(
                term in present_terms or (is_cjk(term) and term in cjk_text)
                for term in rule.required_terms
            )
        ]


def _select_unambiguous_best_rule(rules: list[KeywordRule]) -> KeywordRule | None:
    def get_rank(rule: KeywordRule) -> tuple[int, int]:
        return rule.strength, len(rule.required_terms)

    best_rule = max(rules, key=get_rank)
    competing_rules = (
        s for s in rules if s.directory != best_rule.directory and s.strength == best_rule.strength
    )
    return (
        best_rule
        if all(
            set(competing_rule.required_terms) < set(best_rule.required_terms)
            for competing_rule in competing_rules
        )
        else None
    )


def _build_keyword_rules(path: str) -> list[KeywordRule]:
    """Return the keyword rules for `path`. A generic last component, as in Taxes/2024 or
    Algebra/Notes, also requires the terms of its ancestors.
    """
    path_terms: list[str] = []
    for component in reversed(path.split("/")):
        component_terms = extract_normalized_terms(component)
        if " ".join(component_terms) in GENERIC_DIRECTORY_NAMES:
            return []
        path_terms[:0] = component_terms
        if any(term in TOPIC_KEYWORDS or is_informative(term) for term in component_terms):
            break
    else:
        return []
    if len(path_terms) > 1 and path_terms[0].isdigit() and len(path_terms[0]) <= 2:
        del path_terms[0]  # an ordering prefix, as in "01 Finance"
    numbers = tuple(term for term in path_terms if term.isdigit())
    topic_terms = [term for term in path_terms if not term.isdigit()]
    keywords = TOPIC_KEYWORDS.get(topic_terms[0], []) if len(topic_terms) == 1 else []
    return [
        KeywordRule(path, BY_NAME, (*topic_terms, *numbers)),
        *(KeywordRule(path, BY_TOPIC, (keyword, *numbers)) for keyword in keywords),
    ]


def _restore_surface_forms(normalized_terms: tuple[str, ...], text: str) -> str:
    surface_forms = {
        "".join(extract_normalized_terms(token)): token for token in split_tokens(text)
    }
    return " ".join(surface_forms.get(term, term) for term in normalized_terms)


def matches_topic(topic: str, name: str, text: str) -> bool:
    """Return True if `name` or the start of `text` contains `topic` or one of its keywords, in
    English or Chinese.
    """
    normalized_topic = " ".join(extract_normalized_terms(topic))
    normalized_text = f" {' '.join(extract_normalized_terms(f'{name} {text[:300]}'))} "
    keywords = [normalized_topic, *TOPIC_KEYWORDS.get(normalized_topic, [])]
    return any(
        keyword in normalized_text if is_cjk(keyword) else f" {keyword} " in normalized_text
        for keyword in keywords
    )
