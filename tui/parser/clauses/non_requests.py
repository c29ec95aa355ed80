"""Detects messages that stage nothing: cancellations, hypotheticals and unsupported requests."""

from collections.abc import Sequence

from tui.parser.lexer.tokens import get_tags
from tui.parser.phrases.kinds import (
    FILE_PHRASE_KINDS,
    LOCATION_KINDS,
    NOUN_KINDS,
    REVERSAL_VERBS,
    Clause,
    get_verb,
    has_kind,
    is_negated,
)
from tui.parser.result import ParseError, Phrase


def reject_unsupported_phrases(phrases: Sequence[Phrase]) -> None:
    for phrase in phrases:
        if phrase.kind == "elsewhere":
            raise ParseError("elsewhere", path=phrase.value)
        if phrase.kind == "verb" and phrase.value in ("cannot", "purge", "versions", "sets"):
            raise ParseError(phrase.value)
    if unknown_words := [phrase.text for phrase in phrases if phrase.kind == "unknown"]:
        raise ParseError("unknown", words=" ".join(unknown_words))


def is_cancellation(phrases: Sequence[Phrase]) -> bool:
    """Return True if `phrases` cancel the draft.

    Unknown words are tolerated, because discarding a draft changes no files.
    """
    verbs = {phrase.value for phrase in phrases if phrase.kind == "verb"}
    is_unqualified = not has_kind(
        phrases, *NOUN_KINDS - {"those", "word"}, "if", "except", "by", *LOCATION_KINDS
    )
    return verbs == {"discard"} and is_unqualified and not is_negated(phrases)


def is_hypothetical(clause: Clause) -> bool:
    question_types = {phrase.value for phrase in clause if phrase.kind == "question"}
    verb = get_verb(clause)
    if has_kind(clause, "if"):
        return verb not in ("show", "find") and (
            bool(verb) or not (question_types or has_kind(clause, *FILE_PHRASE_KINDS))
        )
    if verb in ("", "show", "find", "keep", "mention") or question_types & {
        "where",
        "history",
        "plan",
    }:
        return False
    if verb in REVERSAL_VERBS and not question_types:
        return False
    if verb == "move" and question_types and not has_kind(clause, *LOCATION_KINDS[:1]):
        return False  # "what did I put in Work?"
    return bool(question_types) or (
        has_kind(clause, "asking") and not has_kind(clause, "polite", "object")
    )


def tag_past_event_report(clause: Clause) -> Clause:
    """Prepend a `told` phrase if `clause` has a subject or an active past-tense verb.

    Example: `they deleted the photos`.
    """
    index = next((i for i, p in enumerate(clause) if p.kind in ("verb", "object")), None)
    if (
        index is None
        or has_kind(clause, "question")
        or get_verb(clause) in ("show", "find", "keep")
    ):
        return clause
    head, marker, tail = clause[:index], clause[index], clause[index + 1 :]
    if marker.kind == "object":
        is_report = has_kind(head[-1:], "those", "word", "kind") and has_kind(
            tail, *NOUN_KINDS - {"those"}
        )
    else:
        has_subject = "PAST" in get_tags(marker.text) or has_kind(head[-1:], "those")
        is_report = (
            has_subject and has_kind(tail[:1], *NOUN_KINDS, "all") and not has_kind(head, "polite")
        )
    return [Phrase("told"), *clause] if is_report else clause
