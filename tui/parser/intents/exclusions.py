"""Separates the files that a clause includes from those that it excludes."""

from collections.abc import Sequence

from tui.parser.phrases.kinds import FILE_PHRASE_KINDS, has_kind
from tui.parser.result import ParseError, Phrase


def partition_included_and_excluded(
    phrases: Sequence[Phrase], *, is_negated: bool
) -> tuple[list[Phrase], list[list[Phrase]], list[Phrase]]:
    """Return the inclusion phrases, one phrase list per exclusion, and all other phrases."""
    included_phrases: list[Phrase] = []
    exclusion_groups: list[list[Phrase]] = []
    other_phrases: list[Phrase] = []
    exclusion_marker = None
    for index, phrase in enumerate(phrases):
        kind = phrase.kind
        if kind in ("not", "non") and is_negated:
            is_negated = False
        elif kind in ("except", "not", "non"):
            exclusion_marker = phrase
            exclusion_groups.append([])
        elif kind == "excepted" and not exclusion_marker and not exclusion_groups:
            action_indexes = [n for n, p in enumerate(phrases[:index]) if p.kind in ("verb", "to")]
            excluded_count = sum(
                p.kind in FILE_PHRASE_KINDS
                for p in phrases[action_indexes[-1] if action_indexes else 0 : index]
            )
            exclusion_groups.append(included_phrases[len(included_phrases) - excluded_count :])
            del included_phrases[len(included_phrases) - excluded_count :]
        elif exclusion_marker and kind in FILE_PHRASE_KINDS and kind != "rest":
            exclusion_groups[-1].append(phrase)
            is_coordinated = has_kind(phrases[index + 1 : index + 2], "and", "or", "files")
            if exclusion_marker.kind == "non" and not is_coordinated and kind not in ("and", "or"):
                exclusion_marker = None
        else:
            if (
                exclusion_marker
                and kind not in ("name", "folder", "here")
                and (exclusion_groups[-1] or kind != "all")
            ):
                exclusion_marker = None
            if kind == "rest" and exclusion_groups:
                included_phrases.append(Phrase("files"))
            else:
                (included_phrases if kind in FILE_PHRASE_KINDS else other_phrases).append(phrase)
    if not all(exclusion_groups):
        raise ParseError("bad_exception")
    return included_phrases, exclusion_groups, other_phrases
