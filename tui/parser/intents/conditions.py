"""Builds the filter for an age, size, location or ordering phrase."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from tui.filesystem.extensions import EXTENSIONS_BY_CATEGORY
from tui.parser.lexer.tokens import tokenize_text
from tui.parser.phrases.kinds import (
    DIRECT_FILTER_KINDS,
    FILE_TYPE_KINDS,
    TIME_FILTER_KINDS,
    has_kind,
)
from tui.parser.result import ParseError, Phrase
from tui.rules import units


def build_condition(phrase: Phrase, noun_phrase: Sequence[Phrase]) -> dict[str, Any]:
    filters = _build_base_condition(phrase, noun_phrase)
    if phrase.kind in TIME_FILTER_KINDS and _is_capture_time(phrase, noun_phrase):
        return {
            _CAPTURE_TIME_KEYS[key]: [_convert_to_iso_date(key, values[0])]
            for key, values in filters.items()
        }
    return filters


def _is_capture_time(time_phrase: Phrase, noun_phrase: Sequence[Phrase]) -> bool:
    """Return True if `time_phrase` refers to the capture time rather than the modification time.

    Photos `from 2008` were captured in that year, regardless of when they were copied.
    """
    if date_type_tokens := [
        token
        for token in tokenize_text(time_phrase.text)
        if token.has_label("DATED", "TAKEN", "UNTOUCHED", "WAY")
    ]:
        return any(token.has_label("TAKEN") for token in date_type_tokens)
    file_types = {
        word for p in noun_phrase if p.kind in FILE_TYPE_KINDS for word in p.value.split()[1:]
    }
    media_types = {
        "Images",
        "Videos",
        *EXTENSIONS_BY_CATEGORY["Images"],
        *EXTENSIONS_BY_CATEGORY["Videos"],
    }
    return not file_types.isdisjoint(media_types) and bool(re.search(r"\d{4}", time_phrase.text))


def _convert_to_iso_date(key: str, value: str) -> str:
    is_age = key in ("older_than", "newer_than")
    return (
        str((datetime.now() - timedelta(seconds=units.parse_duration(value))).date())
        if is_age
        else value
    )


def _build_base_condition(phrase: Phrase, noun_phrase: Sequence[Phrase]) -> dict[str, Any]:
    kind, values = phrase.kind, list(phrase.values)
    if kind in DIRECT_FILTER_KINDS:
        return {kind: values}
    if kind in ("during", "before", "since", "after"):
        start_date, end_date = values[0].split()[0], values[-1].split()[1]
        bounds = {"during": {"since": start_date, "before": end_date}, "after": {"since": end_date}}
        return {key: [day] for key, day in bounds.get(kind, {kind: start_date}).items()}
    if kind == "sized":
        min_size, max_size = values
        return {
            "larger_than": [min_size if " " in min_size else f"{min_size} {max_size.split()[1]}"],
            "smaller_than": [max_size],
        }
    if kind == "vague":
        if not has_explicit_bound(phrase, noun_phrase):
            raise ParseError(f"how_{phrase.value}", queried_phrase=phrase, words=phrase.text)
        return {}
    if kind == "num":
        if any(p.kind in ("order", "first") for p in noun_phrase):
            return {"first": int(float(phrase.value))}
        is_count = phrase.value == "1" or noun_phrase[-1] is not phrase
        if is_count or any(p.kind in ("those", "marked") for p in noun_phrase):
            return {}
        raise ParseError("unknown", words=phrase.text)
    conditions: dict[str, dict[str, Any]] = {
        "source": {"in_folder": values},
        "empty": {"smaller_than": ["1 B"]},
        "order": {"order": phrase.value},
        "first": {"first": int(float(phrase.value)) if kind == "first" else 0},
    }
    if kind not in conditions:
        raise ParseError("unknown", words=phrase.text)
    return conditions[kind]


_CAPTURE_TIME_KEYS = {
    **dict.fromkeys(("before", "older_than"), "taken_before"),
    **dict.fromkeys(("since", "newer_than"), "taken_since"),
}
_BOUND_KINDS_BY_ADJECTIVE = {
    "old": TIME_FILTER_KINDS,
    "new": TIME_FILTER_KINDS,
    "large": ("larger_than", "sized"),
    "small": ("smaller_than", "sized"),
    "judged": (),
}


def has_explicit_bound(vague_phrase: Phrase, phrases: Sequence[Phrase]) -> bool:
    """Return True if `phrases` quantify `vague_phrase`, such as `old` or `large`."""
    return has_kind(phrases, *_BOUND_KINDS_BY_ADJECTIVE[vague_phrase.value])
