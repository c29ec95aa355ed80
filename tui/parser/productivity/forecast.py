"""Parses the city and the day of a weather question."""

from collections.abc import Sequence
from itertools import groupby

from tui.parser.lexer.tokens import Token, is_latin
from tui.parser.productivity.token_analysis import FILLER_LABELS, has_file_reference
from tui.parser.result import ParsedCall

_NON_CITY_LABELS = (
    *FILLER_LABELS,
    *"WEATHER WEATHER_FILLER DAY QUESTION VERB=show VERB=find IN TO IF THIS AND OR".split(),
    *"DESK_FILLER HERE CHAT SOFT NOT NON BUT SUBJECT WHAT_ABOUT".split(),
)
_KEYWORD_TAGS = "OF ASKING WEATHER_FILLER WHAT_ABOUT VERB POLITE TO AND NOT".split()
_FILE_ACTION_LABELS = [f"VERB={verb}" for verb in ("move", "trash", "rename", "sort", "create")]


def parse_weather_question(
    message: str, tokens: Sequence[Token], *, is_follow_up: bool = False
) -> list[ParsedCall]:
    """Parse a weather question. If `is_follow_up`, a city or a day alone is sufficient."""
    if not is_follow_up and not any(token.has_label("WEATHER") for token in tokens):
        return []
    if any(token.has_label("PAPERWORK", "QUESTION=spending") for token in tokens) and (
        is_follow_up or not any(token.has_label("DAY", "weather", "天气") for token in tokens)
    ):  # "find the receipt for the umbrella"
        return []
    content_tokens = [token for token in tokens if not token.has_label(*_NON_CITY_LABELS)]
    if has_file_reference(content_tokens) or any(
        t.has_label(*_FILE_ACTION_LABELS) and len(t.text) > 1 for t in content_tokens[:1]
    ):
        return []
    day = next((token.tags["DAY"] for token in tokens if "DAY" in token.tags), "")
    arguments = {"city": _extract_city(message, tokens), "day": day}
    return [ParsedCall("weather", {key: value for key, value in arguments.items() if value})]


def _extract_city(message: str, tokens: Sequence[Token]) -> str:
    groups = groupby(range(len(tokens)), lambda index: _can_be_in_city_name(tokens[index]))
    spans = [list(group) for is_candidate, group in groups if is_candidate]
    spans = [
        span
        for span in spans
        if any(not tokens[index].has_label(*_NON_CITY_LABELS) for index in span)
    ]

    def score_span(span: list[int]) -> tuple[bool, ...]:
        first_token, previous_token = tokens[span[0]], tokens[span[0] - 1]
        if (
            span[-1] + 1 < len(tokens)
            and tokens[span[-1] + 1].has_label("DAY", "WEATHER", "OF")
            and not is_latin(first_token.text[0])
        ):
            return (True,) * 5
        is_after_preposition = span[0] > 0 and previous_token.has_label(
            "IN", "FOR", "AT", "TOWARDS", "TO"
        )
        is_proper_noun = (
            first_token.text[0].isupper() if is_latin(first_token.text[0]) else 1 < len(span) < 6
        )
        return (
            is_after_preposition and is_proper_noun,
            is_proper_noun and span[0] > 0 if is_latin(first_token.text[0]) else is_proper_noun,
            is_after_preposition,
            not first_token.tags,
        )

    best_span = max(spans, key=score_span, default=None)
    return message[tokens[best_span[0]].start : tokens[best_span[-1]].end] if best_span else ""


def _can_be_in_city_name(token: Token) -> bool:
    """Return True if `token` may be in a city name. Function words can be: 上海, 哈尔滨."""
    is_chinese_character = (
        len(token.text) == 1 and not is_latin(token.text) and token.text.isalpha()
    )
    return not token.has_label(*_NON_CITY_LABELS) or (
        is_chinese_character and not token.has_label(*_KEYWORD_TAGS)
    )
