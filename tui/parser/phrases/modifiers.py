"""Detects fillers that act as restrictive modifiers, such as `saved` in `the saved photos`."""

from collections.abc import Iterable, Sequence
from itertools import dropwhile, takewhile

from tui.parser.lexer.tokens import is_latin
from tui.parser.phrases.kinds import CONNECTIVE_KINDS, FILE_PHRASE_KINDS
from tui.parser.phrases.segments import PhraseSpan
from tui.parser.result import Phrase

_NOUN_KINDS = ("kind", "kind_or_dir", "category", "glob", "files", "word")
_SKIPPABLE_KINDS = "filler chat polite instead also always then verb name folder".split()
_EXEMPT_VERBS = ("show", "find", "undo", "redo", "restore")
_SELECTIVE_VERBS = ("move", "archive", "trash", "unwanted", "rename")
_CONDITION_KINDS = FILE_PHRASE_KINDS - {*_NOUN_KINDS, "and", "or"}


def retag_modifiers(spans: Sequence[PhraseSpan]) -> list[PhraseSpan]:
    """Retag each restrictive modifier in `spans`, so that it matches names or is a parse error."""
    predicates = [p.phrase for p in spans if p.kind in ("verb", "question")]
    if predicates and all(p.kind == "question" or p.value in _EXEMPT_VERBS for p in predicates):
        return list(spans)
    retagged_spans = [_retag_if_noun_modifier(spans, index) for index in range(len(spans))]
    if any(phrase.value in _SELECTIVE_VERBS for phrase in predicates):
        return [
            _retag_if_file_selector(retagged_spans, index) for index in range(len(retagged_spans))
        ]
    return retagged_spans


def _retag_if_file_selector(spans: Sequence[PhraseSpan], index: int) -> PhraseSpan:
    """Return `spans[index]`, retagged if it is a function word in the position of a selector."""
    span = spans[index]
    text, following = span.phrase.text, spans[index + 1 :]
    is_before_all = [p.kind for p in following[:2]] == ["all", "verb"]
    if (
        span.phrase.value == "show"
        and is_before_all
        and not any(p.kind == "question" for p in following)
    ):
        return span._replace(phrase=Phrase("unknown", (), text))  # a topic: 看看都删了
    is_interrogative = _get_first_non_filler_kind(following) == "question"  # 装了些啥
    if span.is_rule_match or span.kind not in ("filler", "files", "chat") or is_interrogative:
        return span
    previous_values = [p.phrase.value for p in spans[:index] if p.kind != "filler"][-1:]
    if span.has_label("QUANTIFIER") and any(value in _SELECTIVE_VERBS for value in previous_values):
        return span._replace(phrase=Phrase("vague", ("judged",), text))
    if span.kind != "files" and _is_in_file_selector_position(spans, index):
        return span._replace(phrase=Phrase("unknown", (), text))
    return span


def _is_in_file_selector_position(spans: Sequence[PhraseSpan], index: int) -> bool:
    """Return True if `spans[index]` restricts an adjacent noun or `all`: 点点都删了, `all of mine`.

    The Chinese topic position uses an allowlist, since any function word can be a nickname.
    """
    span = spans[index]
    preceding, following = spans[:index][::-1], spans[index + 1 :]
    head_kind = _get_first_non_filler_kind(p for p in following if p.kind != "all")
    is_headless = head_kind in ("", "verb", "to", "polite", "except", *CONNECTIVE_KINDS)
    if (
        span.has_label("POSSESSIVE")
        and is_headless
        and _get_first_non_filler_kind(preceding) in ("all", "verb")
    ):
        return True
    is_topic = _get_first_non_filler_kind(preceding) in ("", "object", "polite", *CONNECTIVE_KINDS)
    if (
        not is_topic
        or not following
        or span.has_label("ADVERBIAL")
        or is_latin(span.phrase.text[0])
    ):
        return False
    # A reply such as 好的 before a comma is not a topic.
    predicate = [p for p in following if p.kind != "comma" or span.kind != "filler"]
    if _get_first_non_filler_kind(predicate) == "all":
        return (
            _get_first_non_filler_kind(p for p in predicate if p.kind != "all")
            not in FILE_PHRASE_KINDS
        )
    is_attached = span.tokens[-1].end == following[0].tokens[0].start
    is_determiner = span.has_label("NEUTRAL", "DET", "OF", "PIECE", "INSIDE", "BRACKET", "COLON")
    return is_attached and following[0].kind in _NOUN_KINDS and not is_determiner


def _retag_if_noun_modifier(spans: Sequence[PhraseSpan], index: int) -> PhraseSpan:
    """Return `spans[index]`, retagged as `word` or `unknown` if it modifies a noun."""
    span = spans[index]
    is_standalone_token = len(span.tokens) == 1 and not span.is_rule_match
    if (
        not is_standalone_token
        or span.kind not in _SKIPPABLE_KINDS
        or span.has_label("NEUTRAL", "DET", "OF", "PIECE", "INSIDE", "BRACKET", "COLON")
    ):
        return span
    text = span.phrase.text
    if _is_premodifier(spans, index):
        return span._replace(phrase=Phrase("word" if len(text) > 2 else "unknown", (text,), text))
    if _is_attributive(spans, index) or _is_postmodifier(spans, index):
        return span._replace(phrase=Phrase("unknown", (), text))
    return span


def _get_first_non_filler_kind(spans: Iterable[PhraseSpan]) -> str:
    return next((span.kind for span in spans if span.kind != "filler"), "")


def _is_premodifier(spans: Sequence[PhraseSpan], index: int) -> bool:
    """Return True if `spans[index]` modifies the next noun: `the nice photos`, `saved photos`."""
    span, following = spans[index], spans[index + 1 :]
    is_head = (
        not is_latin(span.phrase.text[0]) and _get_first_non_filler_kind(following) == "all"
    )  # 那种都删了
    if not (is_head or _get_first_non_filler_kind(following) in _NOUN_KINDS) or any(
        p.has_label("DET", "OF") for p in _take_leading_fillers(following)
    ):
        return False
    if span.has_label("ADJECTIVE") and span.kind != "verb":
        # In Chinese, a space marks a phrase boundary, as in 好的 PDF放到…
        return is_latin(span.phrase.text[0]) or span.tokens[0].end == following[0].tokens[0].start
    preceding = _take_leading_fillers(reversed(spans[:index]))
    return is_latin(span.phrase.text[0]) and any(p.has_label("DET") for p in preceding)


def _is_attributive(spans: Sequence[PhraseSpan], index: int) -> bool:
    """Return True if 的 attaches `spans[index]` to a noun, as in 我拍的照片.

    After a condition, as in 去年拍的, the word is part of the condition instead.
    """
    following = list(
        dropwhile(lambda p: p.has_label("ASPECT") and not p.is_rule_match, spans[index + 1 :])
    )
    if not following or following[0].is_rule_match or not following[0].has_label("ATTRIBUTIVE"):
        return False
    if _get_first_non_filler_kind(following) in ("here", "home", "question"):
        return False
    is_subject = any(p.has_label("COPULA") for p in following[1:2])  # 要删的是…
    return (
        not is_subject
        and _get_first_non_filler_kind(reversed(spans[:index])) not in _CONDITION_KINDS
    )


def _take_leading_fillers(spans: Iterable[PhraseSpan]) -> Iterable[PhraseSpan]:
    return takewhile(lambda span: span.kind == "filler", spans)


def _is_postmodifier(spans: Sequence[PhraseSpan], index: int) -> bool:
    """Return True for `like` in `the photos I like`, but not for `photos stored in Work`."""
    return (
        spans[index].has_label("DESCRIBING")
        and spans[index].kind != "verb"
        and _get_first_non_filler_kind(reversed(spans[:index])) in (*_NOUN_KINDS, "all")
        and _get_first_non_filler_kind(spans[index + 1 :])
        not in (*_CONDITION_KINDS, "place", "to", "by", "here", "home", "subfolders", "together")
    )
