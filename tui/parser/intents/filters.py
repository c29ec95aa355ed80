"""Splits a list of noun phrases into conjuncts, and combines their filters into alternatives."""

from collections.abc import Sequence
from contextlib import suppress

from tui.filesystem.names import normalize_for_search
from tui.parser.directory_index import DirectoryIndex, has_document_filter
from tui.parser.intents.conditions import has_explicit_bound
from tui.parser.intents.intersection import Filters, intersect_filters
from tui.parser.intents.noun_phrases import (
    NounPhrase,
    NounPhraseParser,
    is_plural,
    parse_file_type_filters,
)
from tui.parser.intents.paperwork import add_synonym_name_alternatives
from tui.parser.lexer.dictation import join_text
from tui.parser.lexer.tokens import get_tags
from tui.parser.phrases.kinds import HEAD_NOUN_KINDS
from tui.parser.result import ParseError, Phrase


class FilterBuilder:
    """Converts selector phrases to filters.

    If `is_search` is True, an unknown word becomes a name filter even if no filename contains it.
    """

    def __init__(self, directory_index: DirectoryIndex, *, is_search: bool = False) -> None:
        self._directory_index = directory_index
        self._noun_phrase_parser = NounPhraseParser(directory_index, is_search=is_search)
        self.appositive_filters: list[Filters] = []  # the appositive parse of a list, if any
        self.counted_filters: list[tuple[int, Filters]] = []  # conjuncts with a stated count

    def build_alternatives(self, phrases: Sequence[Phrase]) -> list[Filters]:
        """Return the filter alternatives for `phrases`; a file is selected if it matches any."""
        noun_phrases: list[NounPhrase] = []
        if (
            sum(phrase.kind in (*HEAD_NOUN_KINDS, "files") for phrase in phrases) < 2
        ):  # "big files, over 1 GB"
            phrases = [
                p for p in phrases if p.kind != "vague" or not has_explicit_bound(p, phrases)
            ]
        conjuncts = self._split_conjuncts(phrases)
        conjuncts[1:] = [
            (connector, self._prepend_shared_modifiers(conjuncts[0][1], g))
            for connector, g in conjuncts[1:]
        ]
        for connector, conjunct in conjuncts:
            _append_or_merge_noun_phrase(
                noun_phrases, self._noun_phrase_parser.parse_phrases(conjunct), connector
            )
        alternatives = []
        for premodifiers, head, postmodifiers, stated_count in noun_phrases:
            modifiers = intersect_filters(premodifiers, postmodifiers)
            if head is not None and "files" not in head:
                shared_modifiers = (noun_phrases[0].premodifiers if not premodifiers else {}) | (
                    noun_phrases[-1].postmodifiers if not postmodifiers else {}
                )
                modifiers = modifiers or shared_modifiers
            alternatives.append(intersect_filters(modifiers, head or {}))
            if stated_count and alternatives[-1].keys().isdisjoint(("files", "order", "first")):
                self.counted_filters.append((stated_count, alternatives[-1]))
        if len(alternatives) > 1 and conjuncts[1][0] == "comma" and all(alternatives):
            self._set_appositive_filters(alternatives, conjuncts[1][1])
        # Drop empty alternatives: a bare `files` conjunct must not select every file.
        alternatives = _merge_alternatives(list(filter(None, alternatives)) or alternatives)
        return add_synonym_name_alternatives(alternatives, phrases, self._directory_index)

    def _prepend_shared_modifiers(
        self, first_conjunct: list[Phrase], conjunct: list[Phrase]
    ) -> list[Phrase]:
        """Return `conjunct` with the modifiers of `first_conjunct`, if they apply to it.

        `holiday photos and videos` selects the holiday videos, if any exist. A modifier is also
        distributed if `first_conjunct` matches nothing, so that it is never dropped.
        """
        modifiers = [phrase for phrase in first_conjunct[:-1] if phrase.kind in ("word", "dir")]
        kinds = [phrase.kind for phrase in conjunct if phrase.kind != "files"]
        if kinds == ["paperwork"] and first_conjunct[-1].kind == "paperwork":  # "PDF invoices and…"
            return [p for p in first_conjunct if p.kind in ("kind", "those")] + conjunct
        if modifiers and kinds in (["word"], ["kind"], ["kind_or_dir"]):
            with suppress(ParseError):
                if self._has_matches(modifiers + conjunct) or not self._has_matches(first_conjunct):
                    return modifiers + conjunct
        return conjunct

    def _has_matches(self, phrases: list[Phrase]) -> bool:
        return bool(
            self._directory_index.find_matching_entries(
                self._noun_phrase_parser.parse_phrases(phrases).head or {}
            )
        )

    def _set_appositive_filters(
        self, alternatives: list[Filters], second_conjunct: Sequence[Phrase]
    ) -> None:
        """Set `appositive_filters` if the text after a comma restricts the first conjunct.

        Example: `my spreadsheet, budget.xlsx`.
        """
        first_filters, *other_alternatives = alternatives
        is_proform = any("PROFORM" in get_tags(phrase.text) for phrase in second_conjunct)
        if is_proform and first_filters.keys().isdisjoint(other_alternatives[0]):
            self.appositive_filters = [
                first_filters | other_alternatives[0],
                *other_alternatives[1:],
            ]
        elif "files" not in first_filters and not any(
            "text_contains" in filters or has_document_filter(filters) for filters in alternatives
        ):
            appositive_entries = {
                entry
                for filters in other_alternatives
                for entry in self._directory_index.find_matching_entries(filters)
            }
            if appositive_entries and appositive_entries < set(
                self._directory_index.find_matching_entries(first_filters)
            ):
                self.appositive_filters = _merge_alternatives(other_alternatives)
        elif has_document_filter(first_filters) and all("files" in f for f in other_alternatives):
            self.appositive_filters = _merge_alternatives(other_alternatives)

    def _split_conjuncts(self, phrases: Sequence[Phrase]) -> list[tuple[str, list[Phrase]]]:
        conjuncts: list[tuple[str, list[Phrase]]] = [("", [])]
        for phrase in phrases:
            current_conjunct = conjuncts[-1][1]
            if phrase.kind in ("and", "or"):
                conjuncts.append(("comma" if phrase.value == "comma" else phrase.kind, []))
            elif current_conjunct[-1:] and current_conjunct[-1].kind == "of_kind":
                current_conjunct.pop()
                is_subtype = phrase.value == "screenshot"
                if (
                    current_conjunct
                    and not is_subtype
                    and self._are_separate_list_items(current_conjunct[-1], phrase)
                ):  # "photos of documents"
                    raise ParseError("unknown", words=phrase.text)
                current_conjunct.append(phrase)
            elif current_conjunct and self._are_separate_list_items(current_conjunct[-1], phrase):
                if self._is_file_type_word_in_filename(current_conjunct[-1], phrase):
                    text = current_conjunct.pop().text
                    current_conjunct += [Phrase("word", (text,), text), phrase]
                    continue
                if _is_compound(current_conjunct[-1], phrase):
                    raise ParseError(
                        "unknown", words=join_text(current_conjunct[-1].text, phrase.text)
                    )
                conjuncts.append(("and", [phrase]))
            else:
                current_conjunct.append(phrase)
        conjuncts = [conjunct for conjunct in conjuncts if conjunct[1]]
        if len(conjuncts) > 1 and [phrase.kind for phrase in conjuncts[-1][1]] == ["those"]:
            conjuncts.pop()  # "the zips, trash them"
        return conjuncts

    def _is_file_type_word_in_filename(self, left: Phrase, right: Phrase) -> bool:
        """Return True if the type `left` occurs in a `right` filename: `python installer`."""
        word = normalize_for_search(left.text)
        if (
            left.kind in ("file", "dir")
            or is_plural(left)
            or not self._directory_index.has_name_with_word(word)
        ):
            return False
        return bool(
            self._directory_index.find_matching_entries(
                parse_file_type_filters(right.value) | {"name_contains": [word]}
            )
        )

    def _are_separate_list_items(self, left: Phrase, right: Phrase) -> bool:
        """Return True if `left` and `right` are conjuncts: `jpg png`, but not `png images`."""
        if {left.kind, right.kind} <= {"file", "dir"}:
            return left.kind == right.kind or left.kind == "file"
        if not {left.kind, right.kind} <= {"kind", "kind_or_dir"}:
            return False
        left_filters, right_filters = (
            parse_file_type_filters(left.value),
            parse_file_type_filters(right.value),
        )
        if "screenshot" in left_filters | right_filters:
            return (
                self._directory_index.get_categories(left_filters)
                != self._directory_index.get_categories(right_filters)
                or "category" in left_filters
            )
        if left_filters.keys() == right_filters.keys():
            [left_values], [right_values] = left_filters.values(), right_filters.values()
            return set(left_values).isdisjoint(right_values)
        return self._directory_index.get_categories(left_filters).isdisjoint(
            self._directory_index.get_categories(right_filters)
        )


def _is_compound(left: Phrase, right: Phrase) -> bool:
    """Return True for a compound (`music videos`, 代码截图), but not a list (`jpgs videos`)."""
    if left.kind in ("file", "dir"):
        return False
    if right.value == "screenshot" and left.value != "category Images":
        return not is_plural(left)
    is_category = right.value.startswith("category") and "SINGULAR" in get_tags(right.text)
    return (is_plural(right) or is_category) and not is_plural(left)


def _append_or_merge_noun_phrase(
    noun_phrases: list[NounPhrase], noun_phrase: NounPhrase, connector: str
) -> None:
    """Append `noun_phrase` to `noun_phrases`, or merge it into the last element.

    A headless conjunct, as in `older than a year or over 1 GB`, shares its neighbour's head.
    """
    previous = noun_phrases[-1] if noun_phrases else None
    if not previous or (previous.head is not None and noun_phrase.head is not None):
        noun_phrases.append(noun_phrase)
        return
    previous_modifiers, new_modifiers = (
        previous.premodifiers | previous.postmodifiers,
        noun_phrase.premodifiers | noun_phrase.postmodifiers,
    )
    head = noun_phrase.head if previous.head is None else previous.head
    if (
        connector != "or"
        and "name_contains" in previous_modifiers.keys() & new_modifiers.keys()
        and noun_phrase.head is None
    ):
        # "with a in the name and with b in the name" could be an intersection or a union.
        raise ParseError("two_conditions")
    if connector == "or" or previous_modifiers.keys() & new_modifiers.keys():
        noun_phrases[-1] = previous._replace(head=head)
        noun_phrases.append(
            NounPhrase(
                {} if connector == "or" else previous_modifiers | new_modifiers, head, new_modifiers
            )
        )
    else:
        noun_phrases[-1] = NounPhrase(
            previous.premodifiers,
            head,
            previous.postmodifiers | new_modifiers,
            previous.stated_count or noun_phrase.stated_count,
        )


def _merge_alternatives(alternatives: list[Filters]) -> list[Filters]:
    """Merge alternatives that differ in only one list-valued filter."""
    merged: list[Filters] = []
    for filters in alternatives:
        for candidate in merged:
            differing_keys = [key for key in filters if filters[key] != candidate.get(key)]
            if (
                candidate.keys() == filters.keys()
                and len(differing_keys) <= 1
                and all(isinstance(candidate[key], list) for key in differing_keys)
            ):
                candidate |= {
                    key: list(dict.fromkeys(candidate[key] + filters[key]))
                    for key in differing_keys
                }
                break
        else:
            merged.append(dict(filters))
    return merged
