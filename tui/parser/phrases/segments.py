"""Splits a message into segments, and classifies each as a request or as commentary."""

from collections.abc import Sequence
from typing import NamedTuple

from tui.parser.lexer.tokens import Token, is_latin
from tui.parser.phrases.kinds import CONNECTIVE_KINDS, LOCATION_KINDS
from tui.parser.result import Phrase

_FILE_REFERENCE_KINDS = frozenset(
    "kind kind_or_dir category file dir glob folder_named duplicates empty_folders".split()
)
SEPARATOR_KINDS = ("comma", "stop", "question_mark", "but")
_REQUEST_MARKER_TAGS = "POLITE REQUEST OBJECT MODAL ALL".split()
_REQUEST_CUE_KINDS = ("verb", "question", "by", "new_name", "always")


class PhraseSpan(NamedTuple):
    """A phrase and the tokens that it was parsed from."""

    phrase: Phrase
    tokens: Sequence[Token]
    is_rule_match: bool = False  # a grammar rule matched every token

    @property
    def kind(self) -> str:
        return self.phrase.kind

    def has_label(self, *labels: str) -> bool:
        return any(token.has_label(*labels) for token in self.tokens)

    @property
    def is_unknown(self) -> bool:
        is_unmatched_word = self.kind == "word" and not self.has_label("SEEN", "QUOTE")
        return is_unmatched_word or self.kind in ("unknown", "span", "size")

    @property
    def is_file_reference(self) -> bool:
        return self.kind in _FILE_REFERENCE_KINDS or (self.kind == "word" and not self.is_unknown)


type Segment = list[PhraseSpan]


def split_segments(spans: Sequence[PhraseSpan]) -> list[Segment]:
    segments: list[Segment] = [[]]
    for index, span in enumerate(spans):
        current_segment, first_token = segments[-1], span.tokens[0]
        previous_token = spans[index - 1].tokens[-1]
        # In Chinese, a space often replaces a comma.
        is_space_boundary = previous_token.end < first_token.start and not is_latin(
            max(previous_token.text[-1], first_token.text[0])
        )
        is_after_commentary = any(p.is_unknown for p in current_segment) and not any(
            p.is_file_reference or p.kind == "verb" for p in current_segment
        )
        starts_reason = first_token.has_label("REASON") and span.kind in (
            "unknown",
            "filler",
            "question",
        )
        starts_request = first_token.has_label("THEREFORE", "REQUEST") and is_after_commentary
        starts_trailing_commentary = (
            is_space_boundary
            and find_request_keyword_indices(current_segment)
            and not any(p.is_file_reference or p.kind in _REQUEST_CUE_KINDS for p in spans[index:])
        )
        if current_segment and (
            starts_reason
            or starts_request
            or starts_trailing_commentary
            or (is_space_boundary and is_after_commentary and len(segments) == 1)
        ):
            segments.append([])
        segments[-1].append(span)
        if span.kind in SEPARATOR_KINDS:
            segments.append([])
    return [segment for segment in segments if segment]


def find_request_keyword_indices(segment: Segment) -> list[int]:
    """Return the indices of the spans that signal a request, such as a verb or a question word.

    A single-character verb next to unknown characters is ignored: it is probably part of an unknown
    word.
    """

    def is_spurious_cue(index: int) -> bool:
        neighbors = segment[max(index - 1, 0) : index + 2]
        is_single_character = len(segment[index].phrase.text) == 1 and not (
            index and segment[index - 1].is_file_reference
        )
        return (
            is_single_character
            and any(p.is_unknown for p in neighbors)
            and neighbors[-1].kind not in LOCATION_KINDS
        )

    has_noun = any(span.is_file_reference or span.kind in ("those", "files") for span in segment)
    return [
        index
        for index, span in enumerate(segment)
        if (
            span.kind in _REQUEST_CUE_KINDS
            and not is_spurious_cue(index)
            and span.phrase.value not in ("mess", "cannot")
        )
        or (span.kind == "to" and has_noun and not any(p.is_unknown for p in segment))
    ]


def is_request(segment: Segment) -> bool:
    cue_indices = find_request_keyword_indices(segment)
    if not cue_indices or (
        segment[0].tokens[0].has_label("REASON") and not any(p.is_file_reference for p in segment)
    ):
        return False
    if (
        segment[0].has_label("SUBJECT")
        and all(len(segment[index].phrase.text) == 1 for index in cue_indices)
        and not any(p.is_file_reference for p in segment)
    ):
        return False
    if not any(span.is_unknown for span in segment):
        return True
    if segment[0].has_label("SUBJECT") and {
        segment[index].phrase.value for index in cue_indices
    } <= {"keep"}:
        return False  # "I keep taking screenshots"
    preceding_spans = segment[: cue_indices[0]]
    starts_with_cue = all(
        span.kind in ("filler", "instead", "chat", *CONNECTIVE_KINDS)
        and not span.has_label("SUBJECT")
        for span in preceding_spans
    )
    is_keep_request = (
        any(segment[index].phrase.value == "keep" for index in cue_indices)
        and any(p.is_file_reference for p in segment)
        and not any(p.has_label("SUBJECT") for p in preceding_spans)
    )
    has_request_marker = (
        any(span.has_label(*_REQUEST_MARKER_TAGS) for span in preceding_spans)
        and segment[cue_indices[0]].phrase.value != "show"
    )
    has_request_marker = has_request_marker or any(
        span.has_label("POLITE", "REQUEST") for span in preceding_spans
    )
    return (
        starts_with_cue
        or is_keep_request
        or has_request_marker
        or (
            segment[cue_indices[0]].kind == "question"
            and any(p.is_file_reference or p.kind in ("files", "order") for p in segment)
        )
    )


def is_commentary(segment: Segment) -> bool:
    if (
        not segment
        or any(span.is_unknown for span in segment)
        or segment[0].tokens[0].has_label("REASON")
    ):
        return bool(segment)
    if any(span.is_file_reference for span in segment):
        return segment[0].has_label("SUBJECT") and not any(p.kind == "asking" for p in segment)
    is_condition_or_complaint = any(
        span.kind == "if" or span.phrase.value in ("mess", "cannot") for span in segment
    )
    return is_condition_or_complaint or (
        any(p.has_label("SUBJECT") for p in segment)
        and not any(p.kind in ("instead", "only") for p in segment)
    )
