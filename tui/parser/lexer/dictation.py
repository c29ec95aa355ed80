"""Normalizes dictated text: hesitations (`um`), spoken forms (`dot pdf`) and false starts."""

import re
from collections.abc import Sequence

from tui.parser.lexer.quantities import parse_number
from tui.parser.lexer.tokens import Token, is_latin, tokenize_text
from tui.parser.lexer.vocabulary import get_vocabulary
from tui.productivity.numerals import CHINESE_NUMERALS

_MAX_REPAIR_DISTANCE_TOKENS = 9
_MAX_REPAIR_COUNT = 3
_INTERCHANGEABLE_TAG_GROUPS = (("KIND",), ("WHEN", "DAY"), ("ORDINAL",), ("WAY",))
_NAME_INTRODUCER_TAGS = ("TO", "IN", "CALLED", "BECOME", "FOR")
_NUMBER_WORD_PATTERN = (
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]{3,5}teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand)\b"
)


def normalize_dictation(message: str, tokens: Sequence[Token]) -> str:
    if re.match(r"1[.)、] ?[^\d]", message):  # a numbered list of requests
        message = re.sub(r"(?:^|(?<=[\s，；。]))\d[.)、](?!\d) ?", "; ", message)
        tokens = tokenize_text(message)
    if any(token.has_label("HESITATION") for token in tokens):
        for token in reversed([token for token in tokens if token.has_label("HESITATION")]):
            message = join_text(message[: token.start], message[token.end :].lstrip(",，"))
    if not any(token.has_label("QUOTE") for token in tokens):
        message = _normalize_spoken_forms(message, tokens)
    for _ in range(
        _MAX_REPAIR_COUNT if any(token.has_label("REPAIR", "DENIAL") for token in tokens) else 0
    ):
        message = _remove_false_start(message, tokenize_text(message))
    return message


def join_text(head: str, tail: str) -> str:
    """Concatenate `head` and `tail`, with a space only between two Latin characters."""
    head, tail = head.rstrip(), tail.lstrip()
    return head + " " * bool(head and tail and is_latin(head[-1]) and is_latin(tail[0])) + tail


def _normalize_spoken_forms(message: str, tokens: Sequence[Token]) -> str:
    """Convert spelled-out letters, multi-word numbers and a spoken `dot` to their written forms."""
    if (
        sum(len(token.key) == 1 and token.key.isalpha() and is_latin(token.key) for token in tokens)
        > 1
    ):
        message = re.sub(
            r"(?a)(?<![\w'’.-])[a-z](?: [b-hj-tv-z](?![\w'’.:/-]))+",
            lambda m: m[0].replace(" ", ""),
            message,
        )
    if any(token.key == "mp" for token in tokens) or "mp " in message:
        message = re.sub(
            r"mp ?(three|four|三|四)", lambda m: f"mp{3 + (m[1] in 'four四')}", message
        )
    if any("NUM" in token.tags and is_latin(token.key[0]) for token in tokens):
        suffix_pattern = rf"(?:(?<=d) and)?[ -]{_NUMBER_WORD_PATTERN}"
        number_pattern = rf"(?i)\b(?:an? (?=hun|thou))?{_NUMBER_WORD_PATTERN}(?:{suffix_pattern})+"
        message = re.sub(number_pattern, _replace_number_words, message)
    if any(token.has_label("dot", "点") for token in tokens):
        message = re.sub(
            r"(?i)(?: dot |(?<=\S)点 ?)([a-z][a-z0-9]{1,4})(?![a-z0-9])",
            _replace_spoken_extension,
            message,
        )
    return message


def _replace_spoken_extension(match: re.Match[str]) -> str:
    """Return `.ext` for a spoken extension, or the matched text if it is a quantity or a word."""
    is_quantity = (
        match.string[match.start() - 1] in CHINESE_NUMERALS + "快早晚有" and "点" in match[0]
    )
    is_vocabulary_word = (
        match[1].lower() in get_vocabulary().phrases
        and "KIND" not in get_vocabulary().phrases[match[1].lower()]
    )
    return match[0] if is_quantity or (is_vocabulary_word and len(match[1]) > 3) else f".{match[1]}"


def _replace_number_words(match: re.Match[str]) -> str:
    """Return the matched number words as digits, or unchanged if they are not one number."""
    total = subtotal = 0
    for word in re.split("[ -]", match[0].lower()):
        value = int(get_vocabulary().phrases.get(word, {}).get("NUM", 0))
        if value == 1000:
            total, subtotal = total + (subtotal or 1) * value, 0
        elif value == 100:
            subtotal = (subtotal or 1) * value
        elif value and subtotal % (10 if value < 10 else 100):
            return match[0]  # "one two" is a list
        else:
            subtotal += value
    return str(total + subtotal)


def _remove_false_start(message: str, tokens: Sequence[Token]) -> str:
    """Remove the first false start, as in `to Work, no sorry, to Home`, unless it is ambiguous."""
    for index, token in enumerate(tokens):
        if (
            not index
            or not token.has_label("REPAIR", "DENIAL")
            or tokens[index - 1].has_label("REPAIR", "DENIAL")
        ):
            continue
        end = index + 1
        while end < len(tokens) and tokens[end].has_label(
            "REPAIR", "DENIAL", "INSTEAD", "COMMA", "COPULA"
        ):
            end += 1
        is_explicit_repair = token.has_label("REPAIR") or any(
            not t.has_label("COMMA") for t in tokens[index + 1 : end]
        )
        start = _find_false_start(
            tokens[:index], tokens[end:], is_explicit_repair=is_explicit_repair
        )
        if start is not None:
            return join_text(message[: tokens[start].start], message[tokens[end].start :])
    return message


def _find_false_start(
    preceding: Sequence[Token], correction: Sequence[Token], *, is_explicit_repair: bool
) -> int | None:
    """Return the index in `preceding` of the first token that `correction` replaces, or None."""
    replacement = next((token for token in correction if not token.has_label("DET")), None)
    if not replacement or any(token.has_label("THOSE", "THIS") for token in correction[:3]):
        return None
    candidate_indices = range(
        len(preceding) - 1, max(len(preceding) - _MAX_REPAIR_DISTANCE_TOKENS, 0) - 1, -1
    )
    for index in candidate_indices:
        token = preceding[index]
        is_pause_before_filename = (
            is_explicit_repair
            and all(t.has_label("STOP", "COMMA", "INSTEAD") for t in preceding[index:])
            and "." in replacement.key[1:]
        )
        if token.has_label("STOP", "QUESTION_MARK", "THEN") and not is_pause_before_filename:
            return None
        are_numbers = parse_number(token) is not None and parse_number(replacement) is not None
        are_filenames = all("." in t.key[1:] for t in (token, replacement))
        are_interchangeable = is_explicit_repair and (
            are_filenames
            or any(
                token.has_label(*tags) and replacement.has_label(*tags)
                for tags in _INTERCHANGEABLE_TAG_GROUPS
            )
        )
        is_repetition = (
            replacement.key == token.key
            and bool(replacement.tags)
            and not replacement.has_label("KIND")
        )
        if are_numbers or are_interchangeable or is_repetition:
            return index
        if (
            is_explicit_repair
            and token.has_label(*_NAME_INTRODUCER_TAGS)
            and index + 1 < len(preceding)
            and (not replacement.tags or replacement.has_label("NOUN"))
        ):
            return index + 1
    return None
