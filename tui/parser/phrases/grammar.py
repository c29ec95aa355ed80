"""Matches grammar rules, such as `older_than: OLDER $SPAN ago?`, against tokens."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from tui.parser.lexer.tokens import Token
from tui.parser.lexer.vocabulary import get_vocabulary
from tui.parser.phrases.free_text import FREE_TEXT_SCANNERS, find_next_list_item


class RuleElement(NamedTuple):
    labels: frozenset[str]  # alternatives: a token needs any one of them
    operator: str  # see docs/requests.md; `<` matches free text
    quantifier: str  # `?` or `*`; for free text, `+` matches a list
    scanner_name: str


class GrammarRule(NamedTuple):
    kind: str
    fixed_values: tuple[str, ...]  # constants that precede the captured values
    verbs: frozenset[str]  # if not empty, the rule applies only after one of these verbs
    elements: tuple[RuleElement, ...]
    required_labels: tuple[frozenset[str], ...]


class RuleMatch(NamedTuple):
    rule: GrammarRule
    values: tuple[str, ...]
    end: int


def _parse_element(source: str) -> RuleElement:
    if source[0] == "<" and source[1].isalpha():
        scanner_name, _, quantifier = source[1:].partition(">")
        return RuleElement(frozenset(), "<", quantifier, scanner_name)
    operator = source[0] if source[0] in "$>!^~" else ""
    quantifier = source[-1] if source[-1] in "?*" else ""
    labels = source[len(operator) : len(source) - len(quantifier)].split("|")
    return RuleElement(
        frozenset(m.replace("_", " ") if m.islower() else m for m in labels),
        operator,
        quantifier,
        "",
    )


@cache
def _load_grammar_rules() -> list[GrammarRule]:
    rules = []
    for head, body in get_vocabulary().grammar_rules:
        kind, *fixed_values = head.split()
        element_sources = body.split()
        verbs = element_sources.pop(0)[1:].split("|") if element_sources[0][0] == "@" else []
        elements = tuple(map(_parse_element, element_sources))
        required_labels = tuple(
            e.labels for e in elements if e.labels and not e.quantifier and e.operator != "!"
        )
        rules.append(
            GrammarRule(kind, tuple(fixed_values), frozenset(verbs), elements, required_labels)
        )
    return rules


def _get_match_sort_key(match: RuleMatch) -> tuple[bool, bool, int, int, bool]:
    """Return the sort key of `match`; the highest wins.

    A `template` rule ranks first, then a verb-specific `new_name` rule, since `to` after `rename`
    introduces a name. Otherwise the longest match wins, then the one with the least free text.
    """
    free_text_length = (
        sum(map(len, match.values)) if any(e.scanner_name for e in match.rule.elements) else 0
    )
    return (
        match.rule.kind.endswith("template"),
        match.rule.kind == "new_name" and bool(match.rule.verbs),
        match.end,
        -free_text_length,
        bool(match.rule.verbs),
    )


class RuleMatcher:
    """Matches grammar rules in one message. The last of `tokens` must be tagged END."""

    def __init__(self, message: str, tokens: Sequence[Token]) -> None:
        self._message, self._tokens = message, tokens
        present_labels = {"START"}.union(*(token.labels for token in tokens))
        self._candidate_rules = [
            s
            for s in _load_grammar_rules()
            if not any(map(present_labels.isdisjoint, s.required_labels))
        ]

    def find_best_match(self, index: int, verb: str) -> RuleMatch | None:
        """Return the best match at `index`. On a tie, the rule that is defined first wins."""
        matches = []
        for rule in self._candidate_rules:
            if rule.verbs and verb not in rule.verbs:
                continue
            result = self._match_elements(rule.elements, index)
            if result and result[1] > index:
                matches.append(RuleMatch(rule, rule.fixed_values + result[0], result[1]))
        return max(matches, key=_get_match_sort_key, default=None)

    def _match_elements(
        self, elements: Sequence[RuleElement], index: int
    ) -> tuple[tuple[str, ...], int] | None:
        """Return the captured values and the end index if `elements` match at `index`."""
        if not elements:
            return (), index
        element, remaining_elements, token = elements[0], elements[1:], self._tokens[index]
        if element.operator == "<":
            return self._match_free_text(element, remaining_elements, index)
        if element.operator == "~":
            return self._match_elements(remaining_elements, index)
        if element.operator == "^":
            previous_labels = self._tokens[index - 1].labels if index else {"START"}
            return (
                self._match_elements(remaining_elements, index)
                if previous_labels & element.labels
                else None
            )
        is_match = not element.labels.isdisjoint(token.labels)
        if element.operator in (">", "!"):
            return (
                self._match_elements(remaining_elements, index)
                if is_match == (element.operator == ">")
                else None
            )
        if is_match and not token.has_label("END"):
            result = self._match_elements(
                elements if element.quantifier == "*" else remaining_elements, index + 1
            )
            if result and element.operator == "$":
                tag = min(element.labels & token.labels).partition("=")[0]
                return (token.tags.get(tag, token.text), *result[0]), result[1]
            if result:
                return result
        return self._match_elements(remaining_elements, index) if element.quantifier else None

    def _match_free_text(
        self, element: RuleElement, remaining_elements: Sequence[RuleElement], start: int
    ) -> tuple[tuple[str, ...], int] | None:
        """Match free text: lazily if a required element follows it, and otherwise greedily."""
        tokens, items = self._tokens, list[str]()
        has_required_suffix = any(
            not e.quantifier and e.operator != "!" for e in remaining_elements
        )
        item_range: tuple[int, int] | None = (
            start,
            FREE_TEXT_SCANNERS[element.scanner_name](tokens, start),
        )
        while item_range and item_range[1] > item_range[0]:
            start, end = item_range
            item_range = (
                find_next_list_item(tokens, end, element.scanner_name)
                if element.quantifier
                else None
            )
            for candidate_end in (
                range(start + 1, end + 1) if has_required_suffix else [] if item_range else [end]
            ):
                is_inside_path = candidate_end < end and "/" in (
                    tokens[candidate_end - 1].text,
                    tokens[candidate_end].text,
                )
                if not is_inside_path and (
                    result := self._match_elements(remaining_elements, candidate_end)
                ):
                    return (
                        *items,
                        self._get_captured_text(start, candidate_end),
                        *result[0],
                    ), result[1]
            items.append(self._get_captured_text(start, end))
        return None

    def _get_captured_text(self, start: int, end: int) -> str:
        first_token = self._tokens[start]
        if end == start + 1 and (name := first_token.tags.get("QUOTE")):
            return name
        if end == start + 1 and first_token.has_label("DIR") and first_token.text[-1] in ")）":
            return first_token.tags["DIR"]  # the spelling on disk
        return self._message[first_token.start : self._tokens[end - 1].end]
