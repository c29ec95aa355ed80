"""Word-sense disambiguation for words such as `toss`, `want` and `aside`."""

from tui.parser.phrases.kinds import (
    LOCATION_KINDS,
    NAME_EDIT_KINDS,
    SPECIFIC_NOUN_KINDS,
    Clause,
    build_verb_phrase,
    get_verb,
    has_kind,
    is_negated,
)
from tui.parser.result import ParseError


def disambiguate_clause(clause: Clause, next_clause: Clause) -> Clause:
    """Rewrite the phrases whose sense depends on the rest of `clause` or on `next_clause`."""
    is_last_clause = not next_clause
    is_destination_next = has_kind(next_clause, "to", "place") and not has_kind(
        next_clause, *SPECIFIC_NOUN_KINDS, "instead"
    )
    if is_destination_next and not has_kind(
        clause, "to"
    ):  # "take the PDF in Work and put it in Old"
        clause = [
            phrase._replace(kind="source") if phrase.kind == "place" else phrase
            for phrase in clause
        ]
    if has_kind(clause, "unplanned"):  # "remove the videos from the plan"
        return [
            build_verb_phrase("keep"),
            *(phrase for phrase in clause if phrase.kind not in ("verb", "unplanned", "out")),
        ]
    is_non_final_keep = get_verb(clause) == "keep" and not is_last_clause
    if (
        has_kind(clause[:1], "except")
        and not has_kind(clause, "all", "rest")
        and (is_non_final_keep or has_kind(clause, "also"))
    ):
        # 除了PDF不动 excludes the PDFs, whereas 除了PDF，Word也… selects both types.
        clause = [phrase for phrase in clause[1:] if phrase.kind not in ("excepted", "also")]
    # "put the PDFs aside" is a move in the last clause, otherwise an exclusion.
    if has_kind(clause, "apart"):
        clause = [phrase for phrase in clause if phrase.kind != "apart"]
        return (
            clause
            if is_last_clause or has_kind(clause, *LOCATION_KINDS)
            else [*clause, build_verb_phrase("keep")]
        )
    has_negated_location = (
        not get_verb(clause)
        and has_kind(clause, "not")
        and has_kind(clause, "here", "home", "place", "source")
        and not is_last_clause
    )
    if has_negated_location or (
        get_verb(clause) == "want"
        and is_negated(clause)
        and not has_kind(clause, *LOCATION_KINDS, "by")
    ):
        if is_last_clause:
            raise ParseError("out_or_trash")
        return [
            build_verb_phrase("mention"),
            *(
                phrase
                for phrase in clause
                if phrase.kind not in ("not", "verb", "here", "home", "place", "source")
            ),
        ]
    if get_verb(clause) == "keep" and _is_keep_with_destination(clause):
        return [*clause, build_verb_phrase("move")]
    if get_verb(clause) == "toss":  # "toss the zips" trashes; "toss the zips in Old" moves
        return [
            *clause,
            build_verb_phrase("move" if has_kind(clause, *LOCATION_KINDS) else "trash"),
        ]
    return clause


def _is_keep_with_destination(clause: Clause) -> bool:
    """Return True if `keep` means "move", as in `keep the code in a folder called Dev`."""
    return (
        has_kind(clause, "to", "together")
        and has_kind(clause, *SPECIFIC_NOUN_KINDS)
        and not is_negated(clause)
    )


def rewrite_clause_with_implied_verb(clause: Clause, *, has_draft: bool) -> Clause:
    """Return `clause` with the verb that its other phrases imply."""
    verb = get_verb(clause)
    if has_kind(clause, *NAME_EDIT_KINDS) and verb in (
        "",
        "trash",
        "move",
        "sort",
        "clean",
        "create",
    ):
        return [*clause, build_verb_phrase("rename")]
    if verb == "want" or (verb == "create" and has_kind(clause, "by")):
        resolved_verb = (
            "sort"
            if has_kind(clause, "by")
            else "move"
            if has_kind(clause, *LOCATION_KINDS)
            else "keep"
        )
        return [build_verb_phrase(resolved_verb) if p.kind == "verb" else p for p in clause]
    references_operation = has_kind(clause, "operation", "operation_day")
    if (
        has_draft
        and verb in ("undo", "restore")
        and has_kind(clause, *SPECIFIC_NOUN_KINDS)
        and not references_operation
    ):
        return [*clause, build_verb_phrase("keep")]  # applies to the pending draft, not the history
    if verb in ("prefix", "suffix"):
        raise ParseError("new_name")
    return clause
