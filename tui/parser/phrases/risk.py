"""Estimates, from its words alone, which requests a skipped aside could affect."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from tui.parser.lexer.tokens import Token
from tui.parser.phrases.segments import Segment

# The requests that an aside could affect: any request, one that selects files by description, or a
# deletion that does so. With RISK_ANAPHORA, a `them` in the request may refer to the aside.
RISK_ANY_ACTION, RISK_FILTERED_ACTION, RISK_DELETION, RISK_ANAPHORA = (
    "any",
    "wide",
    "trash",
    "pointed",
)
RISK_UNKNOWN_OBJECT = (
    "named"  # the aside calls an unknown word clutter, so that word may be the request's object
)
_LOCATION_KINDS = ("to", "place", "source", "folder_named", "new_name", "existing")
_CONDITION_KINDS = (
    "older_than",
    "newer_than",
    "starts_with",
    "ends_with",
    "name_contains",
    "named",
)
_RESTRICTION_TAGS = ("SIZE", "EXCEPT", "EXCEPTED", "ORDER")


def classify_skipped_text_risk(
    skipped_spans: Segment, segment: Segment, *, is_after_request: bool, is_attached: bool
) -> str:
    """Return the `RISK_*` level of the `skipped_spans` of `segment`, or "" for no risk.

    `is_after_request` is True if the request precedes `segment`, and `is_attached` is True if no
    separator precedes `segment`.
    """
    tokens = [token for span in skipped_spans for token in span.tokens]
    first_token = segment[0].tokens[0]
    is_reason = first_token.has_label("REASON")

    def has_label(*labels: str) -> bool:
        return any(token.has_label(*labels) for token in tokens)

    is_negative = has_label("NOT", "NON", "WARY", "UNTOUCHED")
    has_named_location = any(
        p.kind in _LOCATION_KINDS and p.has_label("DIR", "QUOTE", "PATH") for p in skipped_spans
    )
    if has_label("RETRACTION", "ONTO", "NEW=note") or all(
        token.has_label("DAY", "WEEKDAY") for token in tokens
    ):
        return RISK_ANY_ACTION
    if is_after_request and (
        has_named_location or has_label("IF") or any(span.kind == "by" for span in skipped_spans)
    ):
        return RISK_ANY_ACTION
    if (
        is_after_request and is_attached and first_token.has_label("RELATIVE")
    ):  # "the PDFs which I printed"
        return RISK_FILTERED_ACTION
    has_unknown_modifier = any(p.is_unknown and q.kind == "files" for p, q in pairwise(segment))
    if any(span.kind in _CONDITION_KINDS for span in skipped_spans):
        return RISK_FILTERED_ACTION
    if any(span.has_label("CLUTTER", "VERB=mess") for span in segment) and not has_label(
        "EXCEPT", "ONLY"
    ):
        subject_spans = list(takewhile(lambda p: not p.has_label("CLUTTER", "VERB=mess"), segment))
        if any(p.kind == "word" for p in subject_spans[-2:]) and not any(
            p.is_file_reference or p.kind in ("here", "home") for p in segment
        ):
            return RISK_UNKNOWN_OBJECT
        return (
            RISK_ANAPHORA
            if has_unknown_modifier
            else RISK_DELETION
            if has_label("SOME", "PERIOD")
            else ""
        )
    if has_unknown_modifier:
        return RISK_FILTERED_ACTION
    is_location = (
        first_token.has_label("IN", "FROM", "AT") and not is_reason and not has_label("DAY")
    )
    if (
        has_named_location
        or is_location
        or _has_count_or_date_filter(tokens)
        or has_label(*_RESTRICTION_TAGS)
    ):
        return RISK_FILTERED_ACTION
    if any(
        t.has_label("SOME", "ONLY") and not t.has_label("THOSE", "FILLER", "DET") for t in tokens
    ):
        return RISK_FILTERED_ACTION
    if is_after_request and not is_reason and is_negative:
        return RISK_FILTERED_ACTION
    is_hesitant = (
        is_after_request and not is_reason and any(span.has_label("STILL") for span in segment)
    )
    return RISK_DELETION if is_hesitant or has_label("PERIOD", "NUM", "SOME") else ""


def _has_count_or_date_filter(tokens: Sequence[Token]) -> bool:
    """Return True if `tokens` have a date, duration or count that could select files.

    `before 2020` could. `at 3`, `in ten minutes` and `on Monday` are appointment times.
    """
    for previous_token, token in pairwise([tokens[0], *tokens]):
        is_appointment_time = previous_token.has_label("APPOINTMENT") or token.has_label(
            "WEEKDAY", "DAY"
        )
        if token.has_label("PERIOD") and not token.has_label("WEEKDAY", "DAY", "WHEN=week 0"):
            return True
        if (
            token.has_label("SPAN")
            and not is_appointment_time
            and not any(t.has_label("LATER") for t in tokens)
        ):
            return True
        if previous_token.has_label("RANKING") and token.has_label("NUM"):
            return True
    return False
