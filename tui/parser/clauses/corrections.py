"""Corrections: clauses that replace part of an earlier request, such as `no wait, Letters`."""

from collections.abc import Sequence

from tui.filesystem.names import normalize_for_search, split_extension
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
    get_verb,
    has_kind,
)
from tui.parser.result import Phrase

_BOUND_KINDS_BY_QUANTITY = {
    "span": ("older_than", "newer_than"),
    "size": ("larger_than", "smaller_than"),
}


def _apply_file_selector_correction(original: Clause, correction: Clause) -> Clause | None:
    """Apply `I meant X, not Y` by replacing Y with X in `original`; return None if inapplicable."""
    content_phrases = [
        phrase
        for phrase in correction
        if phrase.kind not in (*NON_CONTENT_KINDS, "files", "folder")
    ]
    if (
        len(content_phrases) != 3
        or content_phrases[1].kind != "non"
        or has_kind(correction, "also")
    ):
        return None
    new_phrase, _, old_phrase = content_phrases
    matches = [
        phrase
        for phrase in original
        if len(phrase.values) == 1
        and old_phrase.value.lower()
        in (
            phrase.value.lower(),
            phrase.kind == "file" and split_extension(phrase.value)[0].lower(),
        )
    ]
    if len(matches) != 1 or not {new_phrase.kind, matches[0].kind} <= {
        *FILE_TYPE_KINDS,
        *NAMED_ENTRY_KINDS,
        "word",
    }:
        return None
    return [new_phrase if phrase is matches[0] else phrase for phrase in original]


def _amend_clause(original: Clause, correction: Clause, *, is_same_message: bool) -> Clause | None:
    """Return `original` with one part replaced, or None if `correction` is not an amendment."""
    verb, correction_phrases = (
        get_verb(correction),
        [p for p in correction if p.kind not in ("those", "verb", "files", "and")],
    )
    name_phrase = _find_replacement_name(original, correction)
    targets_existing_directories = (
        has_kind(correction, "existing")
        and has_kind(correction, "instead")
        and has_kind(original, *LOCATION_KINDS)
    )
    if targets_existing_directories and not has_kind(correction, *SPECIFIC_NOUN_KINDS, "all"):
        return [p for p in original if p.kind not in (*LOCATION_KINDS, "by")] + [Phrase("existing")]
    if not name_phrase and has_kind(correction, "question", "limit", "existing", *EXCEPTION_KINDS):
        return None
    if not name_phrase and has_kind(correction, "also") and not has_kind(correction, "by"):
        return None

    def replace_phrases(*kinds: str, replacements: Sequence[Phrase] = correction_phrases) -> Clause:
        retained_phrases = [phrase for phrase in original if phrase.kind not in kinds]
        exclusion_index = next(
            (index for index, p in enumerate(retained_phrases) if p.kind in ("except", "non")),
            len(retained_phrases),
        )
        return [
            *retained_phrases[:exclusion_index],
            *replacements,
            *retained_phrases[exclusion_index:],
        ]

    if (
        get_verb(original) == "flatten"
        and has_kind(correction, "to", "place")
        and not has_kind(correction, *SPECIFIC_NOUN_KINDS)
    ):
        return replace_phrases(
            replacements=[p._replace(kind="to") for p in correction if p.kind in LOCATION_KINDS]
        )
    if name_phrase:
        for kind in ("new_name", "new_folders"):
            if has_kind(original, kind):
                return replace_phrases(kind, replacements=[name_phrase._replace(kind=kind)])
        if has_kind(original, *LOCATION_KINDS) and not _is_file_rename(
            original, correction, name_phrase
        ):
            *leading_tokens, last_token = tokenize_text(name_phrase.value)  # 换成文献文件夹
            directory = (
                name_phrase.value[: leading_tokens[-1].end]
                if leading_tokens and last_token.has_label("FOLDER")
                else name_phrase.value
            )
            return replace_phrases(
                *LOCATION_KINDS, replacements=[name_phrase._replace(kind="to", values=(directory,))]
            )
    if (
        has_kind(correction, "by")
        and verb in ("", "sort", "create")
        and not has_kind(correction, *SPECIFIC_NOUN_KINDS)
    ):
        is_by_topic = any(p.kind == "by" and p.value == "topic" for p in (*correction, *original))
        if get_verb(original) in ("sort", "clean", "move", "archive") and (
            is_same_message or not is_by_topic
        ):
            if has_kind(correction, "also") and not has_kind(
                original, *LOCATION_KINDS
            ):  # "then by year inside each"
                return replace_phrases(
                    replacements=[Phrase("by", ("type",))] * (not has_kind(original, "by"))
                    + correction_phrases
                )
            return replace_phrases(
                "by", *(LOCATION_KINDS if has_kind(correction, *LOCATION_KINDS) else ())
            )
    if has_kind(correction, *LOCATION_KINDS, *NAME_EDIT_KINDS, "new_name") or verb not in (
        "",
        get_verb(original),
    ):
        return None
    if quantity := next(
        (phrase for phrase in correction if phrase.kind in _BOUND_KINDS_BY_QUANTITY), None
    ):
        bounds = [
            phrase for phrase in original if phrase.kind in _BOUND_KINDS_BY_QUANTITY[quantity.kind]
        ]
        if len(bounds) == 1 and all(
            p is quantity or p.kind in NON_CONTENT_KINDS for p in correction_phrases
        ):
            return replace_phrases(
                bounds[0].kind, replacements=[bounds[0]._replace(values=quantity.values)]
            )
    if has_kind(correction, "subfolders") and not has_kind(correction, *SPECIFIC_NOUN_KINDS):
        return replace_phrases()
    if (
        not has_kind(correction, "only", "instead")
        or not has_kind(correction_phrases, *FILE_PHRASE_KINDS)
        or (is_same_message and verb and not has_kind(correction[:1], "only"))
    ):
        return None
    replaced_kinds = {phrase.kind for phrase in correction_phrases} | set(
        TIME_FILTER_KINDS if has_kind(correction_phrases, *TIME_FILTER_KINDS) else ()
    )
    if has_kind(correction_phrases, *NAMED_ENTRY_KINDS) or (
        has_kind(correction_phrases, *SPECIFIC_NOUN_KINDS) and not has_kind(correction, "only")
    ):
        replaced_kinds |= {*NOUN_KINDS, *NAMED_ENTRY_KINDS, "all", "and"}
    elif has_kind(correction_phrases, *FILE_TYPE_KINDS):
        replaced_kinds |= {*FILE_TYPE_KINDS, "and"}
    return replace_phrases(
        *replaced_kinds,
        replacements=[p for p in correction if p.kind not in ("those", "verb", "files")],
    )


def _is_file_rename(move_clause: Clause, correction: Clause, name_phrase: Phrase) -> bool:
    """Return True if `name_phrase` renames the moved file rather than the destination.

    Example: `move a.txt to Work and rename it b`.
    """
    is_directory_name = has_kind(correction, "instead", "folder") or any(
        token.has_label("FOLDER") for token in tokenize_text(name_phrase.text)
    )
    return (
        get_verb(correction) == "rename"
        and has_kind(move_clause, "file")
        and (bool(split_extension(name_phrase.value)[1]) or not is_directory_name)
    )


def _replace_destination(original: Clause, correction: Clause) -> Clause | None:
    """Return `original` with the destination from `correction`, or None if inapplicable.

    After an exclusion, `to Work instead` applies to the action, not to the excluded files.
    """
    is_singular = has_kind(correction, "this") or any(
        "IT" in get_tags(phrase.text) for phrase in correction
    )
    if (
        is_singular
        or has_kind(correction, *SPECIFIC_NOUN_KINDS)
        or get_verb(correction) not in ("", "move")
    ):
        return None
    destinations = [
        phrase._replace(kind="to") for phrase in correction if phrase.kind in ("to", "place")
    ]
    if (
        not destinations
        or not has_kind(correction, "instead")
        or not has_kind(original, *LOCATION_KINDS)
    ):
        return None
    return [*destinations, *(phrase for phrase in original if phrase.kind not in LOCATION_KINDS)]


def _find_replacement_name(original: Clause, correction: Clause) -> Phrase | None:
    """Return the new name in `call the folder Footage` or `no wait, Footage`, or None."""
    content_phrases = [
        phrase
        for phrase in correction
        if phrase.kind not in NON_CONTENT_KINDS and phrase.kind not in ("verb", "folder")
    ]
    if not content_phrases or get_verb(correction) not in ("", "rename"):
        return None
    if len(content_phrases) == 1 and content_phrases[0].kind in ("new_name", "named"):
        return content_phrases[0]
    name_text = " ".join(phrase.text for phrase in content_phrases)
    name_kinds = ("word", "dir", "file") if has_kind(original, "new_name") else ("word", "dir")
    is_name = all(
        phrase.kind in name_kinds
        or (
            phrase.kind in FILE_TYPE_KINDS
            and (
                phrase.text.istitle()
                or (len(content_phrases) > 1 and content_phrases[-1].kind != "kind")
            )
        )
        for phrase in content_phrases
    )
    old_words = " ".join(list_assigned_names([original])).split()
    is_name |= (
        len(content_phrases) > 1 and content_phrases[0].text.lower() in old_words
    )  # "film club", "film class"
    is_possible_selector = (
        has_kind(original, "word")
        and not name_text[0].isupper()
        and not has_kind(original, "new_name")
    )
    if (
        has_kind(correction, "instead")
        and is_name
        and len(content_phrases) < 4
        and not is_possible_selector
    ):
        return Phrase(
            "named",
            (
                content_phrases[0].value
                if len(content_phrases) == 1 and content_phrases[0].kind in name_kinds
                else name_text,
            ),
            name_text,
        )
    return None


def apply_correction(
    original: Clause, correction: Clause, *, is_same_message: bool, is_latest: bool
) -> Clause | None:
    """Return `original` with `correction` applied, or None if that clause is not a correction."""
    return (
        _apply_file_selector_correction(original, correction)
        or _amend_clause(original, correction, is_same_message=is_same_message)
        or (None if is_latest else _replace_destination(original, correction))
    )


def list_assigned_names(clauses: Sequence[Clause]) -> list[str]:
    """Return the destinations and new names in `clauses`, except those also used as selectors."""
    phrases = [phrase for request_clause in clauses for phrase in request_clause]
    names = [
        normalize_for_search(phrase.value)
        for phrase in phrases
        if phrase.kind in ("to", "place", "new_name", "new_folders")
    ]
    nouns = {normalize_for_search(phrase.text) for phrase in phrases if phrase.kind in NOUN_KINDS}
    return [name for name in names if name not in nouns]
