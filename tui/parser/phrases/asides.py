"""Skips asides: commentary around a request, such as `I am about to share my screen`.

An unknown word inside a request for a change is not skipped, so the whole message is a parse error,
as with `blurry` in `delete the blurry photos`. Skipped text is quoted in the reply, and the `calls`
stage checks whether it could affect the request.
"""

from collections.abc import Sequence

from tui.parser.lexer.tokens import is_latin
from tui.parser.phrases.kinds import FILE_PHRASE_KINDS
from tui.parser.phrases.risk import (
    RISK_ANY_ACTION,
    RISK_FILTERED_ACTION,
    classify_skipped_text_risk,
)
from tui.parser.phrases.segments import (
    SEPARATOR_KINDS,
    PhraseSpan,
    Segment,
    find_request_keyword_indices,
    is_commentary,
    is_request,
    split_segments,
)
from tui.parser.result import Phrase

_NOUN_PHRASE_KINDS = (FILE_PHRASE_KINDS - {"word", "num"}) | frozenset(
    "filler all this object folder except excepted non place here home name".split()
)
_REFERRING_KINDS = ("files", "those", "all", "this", "here", "home")
_RESTRICTION_TAGS = "EXCEPT ONLY SOME SIZE SPAN ORDER EXCEPTED WARY".split()
_NON_DESTRUCTIVE_VERBS = ("show", "find", "keep", "discard", "undo")


def separate_commentary_phrases(message: str, spans: Sequence[PhraseSpan]) -> list[Phrase]:
    """Return the retained phrases, an `aside` for each skipped text, then each `qualifier`."""
    segments = split_segments(spans)
    request_indices = [index for index, segment in enumerate(segments) if is_request(segment)]
    phrases: list[Phrase] = []
    asides: list[Phrase] = []
    for index, segment in enumerate(segments):
        previous_separator_kind = segments[index - 1][-1].kind if index else "stop"
        is_after_request = bool(request_indices) and index > request_indices[0]
        retained_spans = body = [span for span in segment if span.kind not in SEPARATOR_KINDS]
        if body and (
            index in request_indices or (not request_indices and find_request_keyword_indices(body))
        ):
            retained_spans = _strip_commentary(body)
        elif (
            request_indices
            and is_commentary(body)
            and (is_after_request or not _ends_with_unknown_chinese_word(segment))
        ):
            retained_spans = _select_commentary_spans_to_retain(
                body,
                is_after_request=is_after_request,
                is_after_but=previous_separator_kind == "but",
            )
        skipped_indices = [
            n
            for n, p in enumerate(body)
            if p not in retained_spans and p.kind not in ("filler", "polite")
        ]
        if skipped_indices:
            skipped_spans = [
                p
                for p in body[skipped_indices[0] : skipped_indices[-1] + 1]
                if p not in retained_spans
            ]
            risk = classify_skipped_text_risk(
                skipped_spans,
                body,
                is_after_request=is_after_request,
                is_attached=previous_separator_kind not in SEPARATOR_KINDS,
            )
            if (
                index in request_indices
                and skipped_indices[0] > find_request_keyword_indices(body)[0]
                and risk != RISK_ANY_ACTION
            ):
                risk = RISK_FILTERED_ACTION  # the skipped words were inside the request itself
            aside_text = message[
                skipped_spans[0].tokens[0].start : skipped_spans[-1].tokens[-1].end
            ]
            asides.append(Phrase("aside", (risk,), aside_text))
        separator_spans = [span for span in segment[-1:] if span.kind in SEPARATOR_KINDS]
        phrases += [
            span.phrase for span in retained_spans + separator_spans if span.kind != "filler"
        ]
        if not separator_spans and retained_spans is not body:
            phrases.append(Phrase("comma"))
    qualifiers = [
        Phrase("qualifier", (token.tags["QUALIFIER"],), token.text)
        for span in spans
        for token in span.tokens
        if span.kind == "filler" and token.has_label("QUALIFIER")
    ]
    return phrases + asides + qualifiers


def _ends_with_unknown_chinese_word(segment: Segment) -> bool:
    """Return True if only a space separates a Chinese unknown word from the following text."""
    return segment[-1].is_unknown and not is_latin(segment[-1].phrase.text[-1])


def _find_noun_phrase(segment: Segment, index: int) -> range:
    """Return the index range of the noun phrase that contains `segment[index]`."""
    start = end = index
    while start and (
        segment[start - 1].kind in _NOUN_PHRASE_KINDS or segment[start - 1].is_file_reference
    ):
        start -= 1
    while end + 1 < len(segment) and (
        segment[end + 1].kind in _NOUN_PHRASE_KINDS or segment[end + 1].is_file_reference
    ):
        end += 1
    return range(start, end + 1)


def _is_possible_modifier(segment: Segment, index: int) -> bool:
    """Return True if the unknown word `segment[index]` may restrict which files are selected."""

    def is_noun(span: PhraseSpan) -> bool:
        return (span.is_file_reference and span.kind != "file") or span.kind in (
            "files",
            "those",
            "all",
        )

    if segment[index].has_label("WARY", "SOME", "SIZE", "SPAN", "PERIOD", "TRASH"):
        return True
    preceding = [span for span in segment[:index] if not span.is_unknown]
    has_containment_word = any(
        span.has_label("CONTAINING", "HOLDING", "without")
        for span in segment[index - 1 : index + 1]
    )
    if has_containment_word and any(map(is_noun, preceding[-2:])):
        return True  # "which photos have GPS?"
    following = [
        p
        for p in segment[index + 1 :]
        if not p.is_unknown and (p.is_rule_match or not p.has_label("ASPECT"))
    ]
    if any(span.kind == "object" for span in preceding) and any(map(is_noun, following)):
        return True  # everything between 把 and the noun modifies that noun
    if following and (
        following[0].kind in FILE_PHRASE_KINDS - {"file", "those"}
        or (following[0].is_file_reference and following[0].kind != "file")
        or following[0].has_label("ATTRIBUTIVE")
    ):
        return not following[0].tokens[0].has_label("DET")
    if not is_latin(segment[index].phrase.text[0]):
        return False
    anchor_spans = [
        span for span in preceding if span.kind != "filler" or span.has_label("COMMENT", "MODAL")
    ]
    is_attached = bool(preceding) and (
        preceding[-1].has_label("TIE") or segment[index].phrase.text.endswith(("ing", "ed"))
    )
    return bool(anchor_spans) and is_noun(anchor_spans[-1]) and is_attached


def _strip_commentary(segment: Segment) -> Segment:
    """Return `segment` without its leading commentary and unknown words, if they are safe to skip.

    This applies to queries and reversals. A request for a change never skips an unknown word.
    """
    unknown_indices = [index for index, span in enumerate(segment) if span.is_unknown]
    if not unknown_indices or any(
        _is_possible_modifier(segment, index) for index in unknown_indices
    ):
        return segment
    cue_indices = find_request_keyword_indices(segment)
    verbs = [segment[index].phrase for index in cue_indices if segment[index].kind == "verb"]
    is_question = any(p.kind == "question" for p in segment)
    is_change_request = not is_question and not (
        verbs and all(v.value in _NON_DESTRUCTIVE_VERBS for v in verbs)
    )
    is_ambiguous_verb = bool(verbs) and (is_latin(verbs[0].text[0]) or verbs[0].value == "trash")
    if is_change_request or (is_ambiguous_verb and not is_request(segment)):
        return segment
    noun_indices = [
        index
        for index, p in enumerate(segment)
        if p.is_file_reference or p.kind in _REFERRING_KINDS
    ]
    if any(_is_possible_file_reference(segment, index, noun_indices) for index in unknown_indices):
        return segment
    request_start = min(
        [cue_indices[0], *(_find_noun_phrase(segment, index)[0] for index in noun_indices)]
    )
    last_commentary_index = max(
        (index for index in unknown_indices if index < request_start), default=-1
    )
    if verbs and any(
        p.kind in ("not", "non", "told", "except") for p in segment[: last_commentary_index + 1]
    ):
        return segment
    spurious_verb_indices = [
        index for index, p in enumerate(segment) if p.kind == "verb" and index not in cue_indices
    ]
    return [
        p
        for index, p in enumerate(segment)
        if index > last_commentary_index and index not in (*unknown_indices, *spurious_verb_indices)
    ]


def _is_possible_file_reference(segment: Segment, index: int, noun_indices: Sequence[int]) -> bool:
    """Return True if the unknown word `segment[index]` may name files.

    It may if it is in the object position, follows the object, or is an item of a list.
    """
    cue_index = find_request_keyword_indices(segment)[0]
    if segment[index - 1].kind in ("except", "non", "and", "only") or any(
        span.kind in ("and", "excepted") for span in segment[index + 1 : index + 2]
    ):
        return True
    if noun_indices:
        return segment[cue_index].kind == "verb" and any(
            cue_index < noun_index < index for noun_index in noun_indices
        )
    is_object = index > cue_index or any(span.kind == "object" for span in segment[:index])
    return is_object or not is_latin(segment[index].phrase.text[0])


def _select_commentary_spans_to_retain(
    segment: Segment, *, is_after_request: bool, is_after_but: bool
) -> Segment:
    """Return the spans to retain from the commentary `segment`.

    These are none, the files that it mentions (as an antecedent for `them`), or all of `segment` if
    skipping it is unsafe.
    """
    reference_indices = [index for index, span in enumerate(segment) if span.is_file_reference]
    has_subject = any(span.has_label("SUBJECT", "REASON") for span in segment)
    is_command = not reference_indices and any(
        segment[index].phrase.value == "trash" for index in find_request_keyword_indices(segment)
    )
    if not has_subject and (is_command or any(p.kind in ("except", "excepted") for p in segment)):
        return segment  # a request or an exception is not commentary
    if not reference_indices:
        is_statement = any(span.has_label("REMARK", "SUBJECT", "REASON", "IF") for span in segment)
        has_restriction = any(
            span.has_label(*_RESTRICTION_TAGS) or span.phrase.value == "keep" for span in segment
        )
        is_fragment = segment[-1].has_label("ATTRIBUTIVE") or segment[-1].kind in (
            "files",
            "excepted",
        )
        # A bare noun phrase is the topic or the subject of what follows: 壁纸，图片都删了.
        is_topic = any(p.kind == "word" for p in segment) and all(
            p.kind in ("word", "those")
            or (p.kind == "filler" and p.has_label("DET", "OF", "PARTICLE"))
            for p in segment
        )
        if is_topic and not is_after_request:
            return [
                p._replace(phrase=Phrase("unknown", (), p.phrase.text))
                for p in segment
                if p.is_unknown
            ]
        has_restriction = has_restriction and not segment[0].tokens[0].has_label("REASON")
        is_risky = (
            (is_after_but or has_restriction or not is_statement or is_fragment)
            if is_after_request
            else segment[0].kind in ("except", "source") or (is_fragment and not is_statement)
        )
        return segment if is_risky else []
    if any(
        _is_possible_modifier(segment, index) and not p.has_label("PERIOD", "SPAN", "SIZE")
        for index, p in enumerate(segment)
        if p.is_unknown
    ) or any(p.has_label("SOME") and p.kind != "those" for p in segment):
        return segment
    noun_phrase_indices = {
        index
        for noun_index in reference_indices
        for index in _find_noun_phrase(segment, noun_index)
    }
    noun_phrase_spans = [
        p
        for index, p in enumerate(segment)
        if index in noun_phrase_indices and p.kind not in ("object", "non", "vague", "num")
    ]
    is_keep_request = is_after_but or (
        any(p.phrase.value in ("keep", "want") and len(p.phrase.text) > 1 for p in segment)
        and is_after_request
    )
    marker_phrases = [Phrase("verb", ("keep" if is_keep_request else "mention",))]
    if not is_keep_request and any(span.has_label("CLUTTER", "VERB=mess") for span in segment):
        marker_phrases.append(Phrase("clutter"))
    if any(
        p.kind in ("non", "vague", "num")
        for index, p in enumerate(segment)
        if index in noun_phrase_indices
    ):
        # The retained spans are too broad to be the antecedent of `them`.
        marker_phrases.append(Phrase("qualified"))
    return [
        *(PhraseSpan(marker, segment[0].tokens) for marker in marker_phrases),
        *noun_phrase_spans,
    ]
