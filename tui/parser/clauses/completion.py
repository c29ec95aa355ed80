"""Ellipsis resolution: expands fragments such as `the videos too` into complete clauses."""

from itertools import pairwise, takewhile

from tui.parser.clauses.corrections import apply_correction, list_assigned_names
from tui.parser.clauses.disambiguation import disambiguate_clause, rewrite_clause_with_implied_verb
from tui.parser.lexer.tokens import get_tags, tokenize_text
from tui.parser.phrases.kinds import (
    EXCEPTION_KINDS,
    FILE_PHRASE_KINDS,
    FILE_TYPE_KINDS,
    LOCATION_KINDS,
    NAME_EDIT_KINDS,
    NAMED_ENTRY_KINDS,
    NON_CONTENT_KINDS,
    NOUN_KINDS,
    SPECIFIC_NOUN_KINDS,
    TIME_FILTER_KINDS,
    Clause,
    build_verb_phrase,
    get_verb,
    has_kind,
    is_negated,
)
from tui.parser.result import ParseError, Phrase

_DIRECTORY_KINDS = ("to", "place", "new_folders")
_NON_ACTION_VERBS = ("", "keep", "show", "find", "undo", "restore", "mention")
_ACTION_KINDS = (*LOCATION_KINDS, "by", "verb", "new_name", *NAME_EDIT_KINDS)


def complete_clauses(
    clauses: list[Clause], previous_clauses: list[Clause], *, has_draft: bool
) -> tuple[list[Clause], bool]:
    """Give each clause a verb: explicit, implied, or inherited from the preceding clause.

    Return the clauses and whether they amend `previous_clauses`. If they do, the result includes
    the amended `previous_clauses`.
    """
    completed_clauses: list[Clause] = []
    is_amendment = False
    for clause, next_clause in pairwise([*clauses, []]):
        clause = disambiguate_clause(clause, next_clause)
        earlier_clauses = completed_clauses or previous_clauses
        action_index = _find_last_action_index(
            earlier_clauses, {p.value for p in clause if p.kind == "old_name"}
        )
        clause = _strip_old_name(clause)
        action_clause = [] if action_index is None else earlier_clauses[action_index]
        if (
            has_draft
            and not completed_clauses
            and not next_clause
            and _is_unstage_or_trash_ambiguous(clause, action_clause)
        ):
            raise ParseError("out_or_trash")
        is_amendable = bool(completed_clauses) or has_draft
        is_latest = action_index == len(earlier_clauses) - 1
        if (
            action_index is not None
            and is_amendable
            and (
                corrected_clause := apply_correction(
                    action_clause,
                    clause,
                    is_same_message=bool(completed_clauses),
                    is_latest=is_latest,
                )
            )
        ):
            is_amendment = is_amendment or not completed_clauses
            completed_clauses = [
                *earlier_clauses[:action_index],
                corrected_clause,
                *earlier_clauses[action_index + 1 :],
            ]
        elif (
            is_amendable
            and earlier_clauses
            and _does_extend_exclusion(clause, earlier_clauses[-1], action_clause)
        ):
            completed_clauses.append(
                [build_verb_phrase("keep"), *clause[has_kind(clause[:1], "or") :]]
            )
        elif (
            has_kind(clause, "there")
            and not completed_clauses
            and has_kind(action_clause, *_DIRECTORY_KINDS)
        ):
            destinations = [
                p._replace(kind="to") for p in action_clause if p.kind in _DIRECTORY_KINDS
            ][-1:]
            completed_clauses.append(
                [
                    build_verb_phrase("move"),
                    *(p for p in clause if p.kind != "there"),
                    *destinations,
                ]
            )
        elif get_verb(
            clause := rewrite_clause_with_implied_verb(clause, has_draft=has_draft)
        ) or has_kind(clause, "question"):
            completed_clauses.append(clause)
        else:
            completed_clauses.append(
                _complete_clause_with_inferred_verb(clause, action_clause, has_draft=has_draft)
            )
    return completed_clauses, is_amendment


def _find_last_action_index(clauses: list[Clause], names: set[str]) -> int | None:
    """Return the index of the last action clause that assigned all of `names`, or None."""
    matching_indexes = [
        index
        for index, c in enumerate(clauses)
        if _is_action_clause(c) and names <= set(list_assigned_names([c]))
    ]
    return matching_indexes[-1] if matching_indexes else None


def _strip_old_name(clause: Clause) -> Clause:
    """Remove `old_name` phrases; reduce `not in Work, put them in Old` to the replacement name."""
    destinations = [phrase for phrase in clause if phrase.kind in ("to", "place")]
    if (
        has_kind(clause, "old_name")
        and destinations
        and not has_kind(clause, *SPECIFIC_NOUN_KINDS, "by")
    ):
        return [Phrase("instead"), destinations[-1]._replace(kind="named")]
    return [phrase for phrase in clause if phrase.kind != "old_name"]


def _does_extend_exclusion(clause: Clause, latest_clause: Clause, action_clause: Clause) -> bool:
    """Return True if `clause` adds to the exclusion in `latest_clause`.

    `same for the videos` extends `leave the pictures`. A bare `the videos too` extends
    `action_clause` instead, if that clause selects specific files.
    """
    if has_kind(clause, *_ACTION_KINDS, *EXCEPTION_KINDS, "question") or not has_kind(
        clause, *FILE_PHRASE_KINDS
    ):
        return False
    additive_tokens = [token for p in clause if p.kind == "also" for token in tokenize_text(p.text)]
    is_parallel = any(token.has_label("LIKEWISE") for token in additive_tokens) or not has_kind(
        action_clause, *SPECIFIC_NOUN_KINDS
    )
    exclusion_index = next(
        (index for index, p in enumerate(latest_clause) if p.kind == "except"), None
    )
    if (
        exclusion_index is not None and get_verb(latest_clause) != "keep"
    ):  # "tidy everything except the pictures"
        return bool(additive_tokens) and not has_kind(
            latest_clause[:exclusion_index], *SPECIFIC_NOUN_KINDS, "source", "place"
        )
    is_additive = (has_kind(clause, "also") and is_parallel) or has_kind(clause[:1], "or")
    return is_additive and (get_verb(latest_clause) == "keep" or is_negated(latest_clause))


def _is_unstage_or_trash_ambiguous(clause: Clause, action_clause: Clause) -> bool:
    """Return True if `clause` could mean either "remove from the plan" or "trash".

    Example: `remove the videos` after a move or a sort.
    """
    return (
        get_verb(action_clause) in ("sort", "clean", "mess", "move")
        and any(token.has_label("REMOVAL") for p in clause for token in tokenize_text(p.text))
        and get_verb(clause) in ("trash", "unwanted")
        and all(
            p.kind in ("verb", "those", *FILE_TYPE_KINDS, *NAMED_ENTRY_KINDS, *NON_CONTENT_KINDS)
            for p in clause
        )
    )


def _is_action_clause(clause: Clause) -> bool:
    is_idle = is_negated(clause) or has_kind(clause, "question", "told")
    return not is_idle and get_verb(clause) not in _NON_ACTION_VERBS


def _complete_clause_with_inferred_verb(
    clause: Clause, action_clause: Clause, *, has_draft: bool
) -> Clause:
    first_kind = next(
        (phrase.kind for phrase in clause if phrase.kind not in NON_CONTENT_KINDS), ""
    )
    if has_kind(clause, "by", "existing", "limit", "folder_list"):
        return [build_verb_phrase("sort"), *clause]
    if has_kind(clause, "new_name") or (
        has_kind(clause, "to") and get_verb(action_clause) == "rename"
    ):
        rename_phrases = [p._replace(kind="new_name") if p.kind == "to" else p for p in clause]
        return [
            build_verb_phrase("rename"),
            *rename_phrases,
            *[Phrase("those")] * (not has_kind(clause, *NOUN_KINDS)),
        ]
    if (
        has_kind(clause, "also")
        and action_clause
        and has_kind(clause, *FILE_PHRASE_KINDS)
        and not has_kind(clause, "to", "place", *EXCEPTION_KINDS)
    ):
        # "from Work too" inherits the file type of `action_clause`.
        included_phrases = takewhile(lambda p: p.kind not in EXCEPTION_KINDS, action_clause)
        file_type_phrases = (
            []
            if has_kind(clause, *SPECIFIC_NOUN_KINDS, "rest")
            else [p for p in included_phrases if p.kind in FILE_TYPE_KINDS]
        )
        return (
            [p for p in clause if p.kind != "together"]
            + file_type_phrases
            + [p for p in action_clause if p.kind in _ACTION_KINDS]
        )
    has_destination = has_kind(clause, "place") and (
        has_kind(clause, *NOUN_KINDS, "instead") or get_verb(action_clause) == "move"
    )
    has_destination = has_destination and not has_kind(
        clause, "question_mark", "order", "duplicates", *EXCEPTION_KINDS, "only"
    )
    if (
        has_kind(clause, *TIME_FILTER_KINDS)
        and not has_kind(clause, *NOUN_KINDS, "all")
        and not action_clause
    ):
        raise ParseError("not_understood")  # 今天就到这儿 is a sign-off, not a date filter
    if has_destination or has_kind(clause, "to", "together", "out", "there"):
        return [build_verb_phrase("move"), *clause]
    if first_kind in EXCEPTION_KINDS or has_kind(clause[-1:], *EXCEPTION_KINDS):
        return [
            build_verb_phrase("keep"),
            *(phrase for phrase in clause if phrase.kind not in EXCEPTION_KINDS),
        ]
    if first_kind == "only" and has_draft:
        return [build_verb_phrase("keep"), Phrase("all"), Phrase("except"), *clause]
    if has_kind(clause, "order", "duplicates", "empty_folders", "question_mark", "asking", "if"):
        return [build_verb_phrase("show"), *clause]
    if has_kind(clause, "source", "company", "modifier", *TIME_FILTER_KINDS) and any(
        phrase.kind in ("word", "dir") and "PAPERWORK" in get_tags(phrase.text) for phrase in clause
    ):  # "invoices from Acme"
        return [build_verb_phrase("show"), *clause]
    if not has_kind(clause, *NOUN_KINDS - {"word"}):
        raise ParseError("not_understood")
    raise ParseError("what_to_do", queried_phrase=Phrase("verb"))
