"""Coordination: keeps the conjuncts of a list together, so that none is dropped or misparsed."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from tui.parser.directory_index import DirectoryIndex
from tui.parser.lexer.tokens import get_tags
from tui.parser.phrases.kinds import (
    CONNECTIVE_KINDS,
    EXCEPTION_KINDS,
    FILE_PHRASE_KINDS,
    NOUN_KINDS,
    SPECIFIC_NOUN_KINDS,
    Clause,
    has_kind,
)
from tui.parser.result import ParseError, Phrase

_LOCATION_KINDS = ("place", "source")
_DIRECTORY_KINDS = ("dir", "folder_named")
_SUBJECT_KINDS = FILE_PHRASE_KINDS.union(
    "all comma place folder_named duplicates empty_folders here home".split()
)


def retag_causative_verbs_as_polite(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Retag the leading verb of `I need the PDFs and videos deleted` as a politeness marker.

    The sentence is one request, although `I need the PDFs` alone is an exclusion.
    """
    phrases = list(phrases)
    for index, phrase in enumerate(phrases):
        if phrase.kind != "verb" or (
            phrase.value != "want" and "CAUSATIVE" not in get_tags(phrase.text)
        ):
            continue
        subject = list(takewhile(lambda p: p.kind in _SUBJECT_KINDS, phrases[index + 1 :]))
        predicate = phrases[index + 1 + len(subject) :]
        if (
            not predicate
            or "PARTICIPLE" not in get_tags(predicate[0].text)
            or has_kind(subject[-1:], *CONNECTIVE_KINDS)
        ):
            continue
        connector_kinds = [p.kind for p in subject if p.kind in CONNECTIVE_KINDS]
        has_comma_before_and = len(connector_kinds) == 2 and ("comma", "and") in pairwise(
            p.kind for p in subject
        )
        if has_comma_before_and or connector_kinds[-1:] == [
            "comma"
        ]:  # ambiguous: one request or two
            raise ParseError("both_or_last")
        phrases[index] = Phrase("polite")
    return phrases


def merge_location_phrases(clause: Clause, directory_index: DirectoryIndex) -> Clause:
    """Merge adjacent phrases that form one path or one list of source directories."""
    merged_clause: Clause = []
    for phrase in clause:
        if merged_clause and (
            path_phrase := _join_nested_path(merged_clause[-1], phrase, directory_index)
        ):
            merged_clause[-1] = path_phrase
        elif has_kind(merged_clause[-1:], "and", "or") and (
            source_list := _join_source_list(merged_clause[:-1], phrase)
        ):
            merged_clause[-2:] = [source_list]
        else:
            merged_clause.append(phrase)
    return _prefix_new_directories_with_parent(merged_clause, directory_index)


def _join_nested_path(
    first: Phrase, second: Phrase, directory_index: DirectoryIndex
) -> Phrase | None:
    """Join `to Scans inside Work` or Work下的Scans into one path phrase, or return None."""
    if first.kind == "parent":
        return second._replace(values=(f"{first.value}/{second.value}",))
    if second.kind != "place" or len(first.values) != 1:
        return None
    is_subdirectory = first.kind == "to" or (
        first.kind == "place" and not directory_index.find_entry(first.value)
    )
    return (
        first._replace(values=(f"{second.value}/{first.value}",))
        if is_subdirectory and not second.text.lower().startswith("under")
        else None
    )


def _join_source_list(preceding_phrases: Clause, second: Phrase) -> Phrase | None:
    """Join coordinated source directories into one phrase, or return None.

    In `the PDFs in Work and Old`, Old is a source directory, not an object of the verb.
    """
    first = preceding_phrases[-1] if preceding_phrases else Phrase("")
    is_coordinated = (first.kind in _LOCATION_KINDS and second.kind in _DIRECTORY_KINDS) or (
        first.kind in _DIRECTORY_KINDS
        and second.kind == "source"
        and second.text.startswith(second.value)
    )
    kind = first.kind if first.kind in _LOCATION_KINDS else second.kind
    return (
        Phrase(kind, first.values + second.values, f"{first.text}, {second.text}")
        if is_coordinated
        else None
    )


def _prefix_new_directories_with_parent(clause: Clause, directory_index: DirectoryIndex) -> Clause:
    """Prefix new directory names with their parent, so a later `there` gets the full path."""
    parents = [
        phrase for phrase in clause if phrase.kind in _LOCATION_KINDS and len(phrase.values) == 1
    ]
    if len(parents) != 1 or not has_kind(clause, "new_folders") or has_kind(clause, *NOUN_KINDS):
        return clause
    [parent] = parents
    if directory_index.is_open_directory(parent.value) or parent.value.startswith(("/", "~", ".")):
        return clause
    return [
        phrase._replace(values=tuple(f"{parent.value}/{name}" for name in phrase.values))
        if phrase.kind == "new_folders"
        else phrase
        for phrase in clause
        if phrase is not parent
    ]


def split_clause_per_destination(clause: Clause) -> list[Clause]:
    """Expand `photos and videos to A and B respectively` into one clause per destination."""
    destination_phrase = next(
        (phrase for phrase in clause if phrase.kind in ("to", "place") and len(phrase.values) > 1),
        None,
    )
    if not destination_phrase or not has_kind(clause, "respectively"):
        return [[phrase for phrase in clause if phrase.kind != "respectively"]]
    nouns = [phrase for phrase in clause if phrase.kind in SPECIFIC_NOUN_KINDS]
    shared_phrases = [
        phrase
        for phrase in clause
        if phrase not in nouns
        and phrase is not destination_phrase
        and phrase.kind not in ("and", "respectively", "files")
    ]
    if len(nouns) != len(destination_phrase.values) or has_kind(
        shared_phrases, *FILE_PHRASE_KINDS, *EXCEPTION_KINDS
    ):
        raise ParseError("one_destination")
    return [
        [*shared_phrases, noun, destination_phrase._replace(values=(name,))]
        for noun, name in zip(nouns, destination_phrase.values, strict=True)
    ]
