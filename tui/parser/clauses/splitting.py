"""Splits a message's phrases into clauses, each with at most one action."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from tui.parser.clauses.coordination import retag_causative_verbs_as_polite
from tui.parser.lexer.tokens import get_tags
from tui.parser.phrases.kinds import (
    CONNECTIVE_KINDS,
    EXCEPTION_KINDS,
    FILE_PHRASE_KINDS,
    NON_CONTENT_KINDS,
    NOUN_KINDS,
    SPECIFIC_NOUN_KINDS,
    TIME_FILTER_KINDS,
    Clause,
    get_verb,
    has_kind,
)
from tui.parser.result import ParseError, Phrase

_TARGET_KINDS = ("to", "new_name", "existing", "together", "out", "there")
_QUALIFIER_KINDS = ("only", "not", "non", "except", "by", "subfolders", "limit", "also", "instead")
_BOUND_KINDS = (*TIME_FILTER_KINDS, "larger_than", "smaller_than")
_DESTINATION_VERBS = ("", "move", "sort", "merge", "rename", "archive", "toss", "want", "flatten")
_QUERY_VERBS = ("show", "find")
_COMPATIBLE_VERB_SETS = (
    {"sort", "clean", "mess"},
    {"sort", "move", "archive"},
    {"clean", "trash", "unwanted"},
    {"show", "find"},
    {"keep", "want"},
    {"toss", "trash"},
    {"undo", "restore"},
    {"prefix", "suffix", "rename"},
)


def split_clauses(phrases: Sequence[Phrase]) -> list[Clause]:
    segments = _split_segments(retag_causative_verbs_as_polite(phrases))
    # Drop medial interjections: "the PDFs, yeah, put them in Work".
    segments[1:-1] = [(j, s) for j, s in segments[1:-1] if [p.value for p in s] != ["yes"]]
    clauses: list[Clause] = []
    for index, (connector, segment) in enumerate(segments):
        if connector.kind == "question_mark" and clauses:
            clauses[-1].append(connector)
        if not segment:
            continue
        if _is_contrastive_except(segment):
            connector, segment = Phrase("but"), segment[1:]
        if clauses and _has_ambiguous_attachment(clauses[-1], connector, segment):
            raise ParseError("both_or_last")
        later_segments = [later_segment for _, later_segment in segments[index + 1 :]]
        if (
            connector.kind == "but"
            and clauses
            and _starts_coordinated_subject(clauses[-1], segments[index:])
        ):
            clauses.append(segment)
        elif not clauses or not _is_continuation(clauses[-1], connector, segment, later_segments):
            is_additive = connector.kind == "and" and (
                not clauses or all(p.kind in SPECIFIC_NOUN_KINDS for p in segment)
            )
            clauses.append([Phrase("also")] * is_additive + segment)
        elif segment[-1].kind == "excepted":
            clauses[-1] += [Phrase("except"), *segment[:-1]]
        elif (
            connector.kind == "but"
            and segment[0].kind in _BOUND_KINDS
            and has_kind(clauses[-1], *_BOUND_KINDS)
        ):
            clauses[-1] += [Phrase("and"), *segment]  # "older than a week but newer than a year"
        elif connector.kind == "but" and segment[0].kind not in _QUALIFIER_KINDS:
            clauses[-1] += [Phrase("except"), *segment]
        elif (
            has_kind(segment, "verb")
            and has_kind(clauses[-1], "except")
            and connector.kind != "and"
        ):
            clauses[-1] += [Phrase("excepted"), *segment]
        else:
            clauses[-1] += [Phrase("and", (connector.kind,)), *segment]
    return clauses


def _starts_coordinated_subject(clause: Clause, segments: list[tuple[Phrase, Clause]]) -> bool:
    """Return True if `segments` start with the subject of a new clause, not an exclusion.

    Example: `tidy up, but the PDFs and videos go in Media`.
    """
    (_, first_segment), *later_segments = segments
    is_noun_phrase = all(phrase.kind in FILE_PHRASE_KINDS for phrase in first_segment) and has_kind(
        first_segment, *NOUN_KINDS
    )
    conjuncts = [segment for _, segment in takewhile(lambda s: s[0].kind == "and", later_segments)]
    return (
        is_noun_phrase
        and clause[-1].kind not in ("all", "files")
        and _has_preverbal_noun(conjuncts)
    )


def _has_ambiguous_attachment(clause: Clause, connector: Phrase, segment: Clause) -> bool:
    """Return True if the noun before `connector` could attach to either verb.

    Examples: 音乐 in 整理音乐和代码留着;
    the PDFs in `I want the PDFs in Work and the videos deleted`.
    """
    if segment[0].kind not in SPECIFIC_NOUN_KINDS or has_kind(clause, "except"):
        return False
    if not get_verb(clause):
        ends_with_destination = clause[-1].kind == "place" and has_kind(
            clause, *SPECIFIC_NOUN_KINDS
        )
        return ends_with_destination and get_verb(segment) in ("trash", "unwanted")
    return (
        "BETWEEN_NOUNS" in get_tags(connector.text)
        and get_verb(clause) not in ("keep", "mention", *_QUERY_VERBS)
        and clause[-1].kind in SPECIFIC_NOUN_KINDS
        and get_verb(segment) == "keep"
    )


def _has_own_object(segment: Clause) -> bool:
    """Return True if `segment` has an action verb followed by a file selector."""
    is_action = get_verb(segment) not in ("", "keep", "mention", "merge", "rename", *_QUERY_VERBS)
    verb_phrases = dropwhile(lambda phrase: phrase.kind != "verb", segment)
    object_phrases = takewhile(lambda phrase: phrase.kind not in EXCEPTION_KINDS, verb_phrases)
    return (
        is_action
        and not has_kind(segment, "those")
        and has_kind(list(object_phrases), *SPECIFIC_NOUN_KINDS - {"rest", "duplicates"})
    )


def _is_contrastive_except(segment: Clause) -> bool:
    """Return True if `except` means `but`, as in `except the PDFs go to Papers`."""
    is_ascii = segment[0].text.isascii()
    return (
        segment[0].kind == "except"
        and is_ascii
        and has_kind(segment, "verb")
        and not has_kind(segment, "all", "rest")
    )


def _split_segments(phrases: Sequence[Phrase]) -> list[tuple[Phrase, Clause]]:
    """Split `phrases` into (connector, segment) pairs, inferring any omitted connectors."""
    segments: list[tuple[Phrase, Clause]] = [(Phrase("stop"), [])]
    for index, phrase in enumerate(phrases):
        is_final = not has_kind(
            phrases[index + 1 : index + 2], *NOUN_KINDS, "all", "source", "place"
        )
        connector, current_segment = segments[-1]
        if phrase.kind in CONNECTIVE_KINDS:
            if current_segment or connector.kind == "question_mark":
                segments.append((phrase, []))
            elif phrase.kind != "comma":
                segments[-1] = (phrase, [])
        elif (boundary := _find_implicit_boundary(current_segment, phrase, is_final)) is not None:
            segments.append((Phrase("then"), [*current_segment[boundary:], phrase]))
            del current_segment[boundary:]
        else:
            current_segment.append(phrase)
    return segments


def _find_implicit_boundary(current_segment: Clause, phrase: Phrase, is_final: bool) -> int | None:
    """Return the index at which to split `current_segment`, or None if `phrase` continues it.

    `is_final` is True if no file selector follows `phrase`.
    """
    verb = get_verb(current_segment)
    anchor_indexes = [
        index
        for index, p in enumerate(current_segment)
        if p.kind == "verb" or p.kind in _TARGET_KINDS
    ]
    if (
        verb == "move"
        and current_segment[-2:-1]
        and current_segment[-2].kind == "place"
        and phrase.kind == "verb"
    ):
        return len(current_segment) - 1  # "PDFs go in Papers photos go in Pictures"
    if not anchor_indexes or has_kind(current_segment, "question", "if"):
        return None
    if phrase.kind == "verb":
        is_compatible = verb == phrase.value or any(
            {verb, phrase.value} <= verb_set for verb_set in _COMPATIBLE_VERB_SETS
        )
        if (
            is_compatible
            and not has_kind(
                current_segment[-1:], "not", "non"
            )  # "tidy up without moving the PDFs"
            and not has_kind(current_segment, *_TARGET_KINDS)
            and not (
                has_kind(current_segment[: anchor_indexes[-1]], *NOUN_KINDS)
                and has_kind(current_segment[anchor_indexes[-1] :], *NOUN_KINDS)
            )
        ):
            return None
        if verb in _QUERY_VERBS or not verb or (verb, phrase.value) == ("rename", "rename"):
            return None
    elif phrase.kind == "object":
        return len(current_segment) - (current_segment[-1].kind == "not")
    elif phrase.kind not in _TARGET_KINDS or not has_kind(current_segment, *_TARGET_KINDS):
        return None
    # A selector that follows a complete request starts the next clause.
    is_verb_final = (
        is_final and phrase.kind == "verb" and phrase.value == "keep" and verb in ("sort", "clean")
    )
    if (
        has_kind(current_segment[: anchor_indexes[-1]], *NOUN_KINDS)
        or verb == "create"
        or is_verb_final
    ):
        return anchor_indexes[-1] + 1
    return len(current_segment) - (current_segment[-1].kind == "not")


def _is_continuation(
    clause: Clause, connector: Phrase, segment: Clause, later_segments: list[Clause]
) -> bool:
    """Return True if `segment` belongs to `clause` rather than starting a new clause."""
    verb, has_target = get_verb(clause), has_kind(clause, *_TARGET_KINDS)
    has_locative_target = (
        verb in ("move", "toss", "want", "") and has_kind(clause, "place") and not has_target
    )
    if verb == "mention":
        return connector.kind == "and" and not has_kind(segment, "verb", "question")
    if (connector.kind == "but" and all(p.kind in NON_CONTENT_KINDS - {"all"} for p in clause)) or (
        has_locative_target and has_kind(segment, "place") and has_kind(segment, *NOUN_KINDS)
    ):
        return False
    if (
        not verb
        and has_kind(clause[1:], "not")
        and has_kind(segment, "those")
        and has_kind(segment, "verb")
    ):
        return False  # "the videos should not be here, move them"
    if has_kind(segment, "chat") or has_kind(clause, "chat"):
        return False
    if (
        not verb
        and has_kind(clause, *SPECIFIC_NOUN_KINDS)
        and not has_kind(clause, *EXCEPTION_KINDS)
        and _has_own_object(segment)
    ):
        return False  # "PDFs in Papers, delete the videos"
    if connector.kind in ("and", "comma") and _is_end_of_export_list(clause, segment):
        return True
    if has_kind(segment, "verb", "question"):
        return (
            get_verb(segment) != "mention"
            and not verb
            and not has_target
            and not has_kind(clause, "question")
            and not (
                has_kind(segment[:1], "only", "not")
                or (has_kind(clause, "by") and has_kind(segment, "by", *NOUN_KINDS))
            )
        )
    if has_kind(segment, *_TARGET_KINDS):
        accepts_destination = verb in _DESTINATION_VERBS
        return (
            not has_target
            and accepts_destination
            and connector.kind != "stop"
            and not _is_standalone_sort_clause(clause, segment)
        )
    if has_kind(segment, "by") and (has_kind(clause, "by") or has_kind(segment, *NOUN_KINDS)):
        return not verb and not has_kind(clause, "by")
    if (
        not has_kind(segment, *NOUN_KINDS)
        or segment[0].kind in _QUALIFIER_KINDS[:4]
        or segment[-1].kind == "excepted"
    ):
        return segment[0].kind != "except" or not _has_preverbal_noun(later_segments)
    if connector.kind == "but" or (not verb and not (has_target and has_kind(clause, *NOUN_KINDS))):
        return True
    is_in_list = clause[-1].kind not in ("verb", *_TARGET_KINDS)
    if (connector.kind == "comma" or not has_kind(clause, *NOUN_KINDS)) and _has_preverbal_noun(
        later_segments
    ):
        return False
    return is_in_list and connector.kind in ("and", "comma")


def _is_end_of_export_list(clause: Clause, segment: Clause) -> bool:
    """Return True for `receipts to CSV` after `export the invoices`."""
    predicates = {(p.kind, p.value) for p in clause + segment if p.kind in ("verb", "question")}
    return predicates == {("question", "csv")} and segment[0].kind != "question"


def _is_standalone_sort_clause(clause: Clause, segment: Clause) -> bool:
    """Return True if `clause` is a complete sort request, so `segment` starts another.

    `tidy up, PDFs to Papers` is two requests; `sort PDFs and photos into Old` is one.
    """
    return (
        get_verb(clause) == "sort"
        and not has_kind(clause, *NOUN_KINDS)
        and has_kind(segment, *NOUN_KINDS)
    )


def _has_preverbal_noun(later_segments: list[Clause]) -> bool:
    """Return True if a noun precedes the first verb in `later_segments`.

    The selector before those segments then belongs to that verb's clause.
    """
    for segment in later_segments:
        for index, phrase in enumerate(segment):
            if phrase.kind == "verb":
                return has_kind(segment[:index], *NOUN_KINDS, "all")
    return False
