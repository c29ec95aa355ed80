"""Converts arithmetic in digits or words into an expression for the calculator."""

import re
from collections.abc import Sequence

from tui.parser.lexer.quantities import parse_number
from tui.parser.lexer.tokens import Token, normalize_case_and_width
from tui.parser.productivity.token_analysis import FILLER_LABELS, has_file_reference
from tui.parser.result import ParsedCall

_MATH_SYMBOLS_PATTERN = r"[0-9.,+\-*/×÷x^%()\[\]{}²³−]+"
_FILLER_LABELS = (*FILLER_LABELS, "CALCULATE", "EQUALS", "QUESTION", "VERB=show")


def parse_calculation(tokens: Sequence[Token]) -> list[ParsedCall]:
    colon_index = next((index for index, token in enumerate(tokens) if token.has_label("COLON")), 0)
    if colon_index and not any(
        t.key.isdigit() or t.has_label("VERB", "TO") for t in tokens[:colon_index]
    ):
        tokens = tokens[colon_index + 1 :]  # "quick one: 9 times 8"
    expression_tokens = _get_expression_tokens(tokens)
    expression = (
        (
            _build_average_expression(expression_tokens)
            or _build_expression(expression_tokens)
            or _build_per_person_division(tokens)
        )
        if expression_tokens
        else None
    )
    if not expression or re.fullmatch(r"\d{4}-\d\d(-\d\d)?", expression):
        return []
    has_operator = re.search(r"[\d)%] ?[-+*/×÷x^−(²³]", expression)
    return [ParsedCall("calculate", {"expression": expression})] if has_operator else []


def build_verbatim_calculation_calls(message: str, tokens: Sequence[Token]) -> list[ParsedCall]:
    """Pass an explicit but unparsed calculation to the calculator, which reports the error."""
    if any(token.has_label("PAPERWORK", "QUESTION=spending") for token in tokens):
        return []
    expression_tokens = _get_expression_tokens(tokens)
    if not expression_tokens or not any(
        t.has_label("CALCULATE") and t.start < expression_tokens[0].start for t in tokens
    ):
        return []
    return [
        ParsedCall(
            "calculate",
            {"expression": message[expression_tokens[0].start : expression_tokens[-1].end]},
        )
    ]


def _build_average_expression(tokens: Sequence[Token]) -> str | None:
    numbers = [f"{n:.15g}" for token in tokens if (n := parse_number(token)) is not None]
    content_tokens = [
        t for t in tokens if parse_number(t) is None and not t.has_label("AND", *FILLER_LABELS)
    ]
    is_average_request = (
        len(numbers) > 1 and len(content_tokens) == 1 and content_tokens[0].has_label("AVERAGE")
    )
    return f"({' + '.join(numbers)}) / {len(numbers)}" if is_average_request else None


def _build_per_person_division(tokens: Sequence[Token]) -> str | None:
    """Return the division for one amount and one head count: `564, split between 6 people`."""
    numbers_by_index = {
        index: n for index, token in enumerate(tokens) if (n := parse_number(token)) is not None
    }
    head_count_indices = [
        index
        for index in numbers_by_index
        if any(t.has_label("PEOPLE") for t in tokens[index + 1 : index + 2])
    ]
    has_split_keyword = any(token.has_label("SHARING") for token in tokens)
    has_other_operator = any(
        t.has_label("OPERATOR", "TRAILER", "%") and not t.has_label("SHARING", "OF") for t in tokens
    )
    if (
        len(numbers_by_index) != 2
        or len(head_count_indices) != 1
        or not has_split_keyword
        or has_other_operator
    ):
        return None
    head_count = numbers_by_index.pop(head_count_indices[0])
    return f"{numbers_by_index.popitem()[1]:.15g} / {head_count:.15g}"


def _get_expression_tokens(tokens: Sequence[Token]) -> Sequence[Token]:
    content_indices = [
        index
        for index, t in enumerate(tokens)
        if not t.has_label(*_FILLER_LABELS) or t.has_label("TRAILER")
    ]
    return (
        tokens[content_indices[0] : content_indices[-1] + 1]
        if content_indices and not has_file_reference(tokens)
        else ()
    )


def _build_expression(tokens: Sequence[Token]) -> str | None:
    """Return `tokens` as an expression, or None if a token is not arithmetic.

    In an OPERATOR value, `#` is a placeholder for the next number: 百分之 is `#%`.
    """
    prefix_operator = tokens[0].tags.get("OPERATION_FIRST")  # "divide 10 by 4"
    parts, pending_suffix = [], ""
    for index in range(bool(prefix_operator), len(tokens)):
        token = tokens[index]
        text, number = normalize_case_and_width(token.text), parse_number(token)
        is_symbolic = re.fullmatch(_MATH_SYMBOLS_PATTERN, text) and not (
            prefix_operator and text == ","
        )
        if (
            prefix_operator
            and not is_symbolic
            and token.has_label("AND", "TO", "COMMA", "BY", "FROM")
        ):
            parts.append(f" {prefix_operator} ")
        elif "OPERATOR" in token.tags:
            operator_prefix, _, pending_suffix = token.tags["OPERATOR"].partition("#")
            parts.append(f" {operator_prefix} " if operator_prefix else "")
        elif is_symbolic or number is not None:
            separator = " " * (index > 0 and tokens[index - 1].end < token.start)
            parts.append(separator + (text if is_symbolic else f"{number:.15g}") + pending_suffix)
            pending_suffix = ""
        elif not token.has_label("DET", "EQUALS", "THEN", "TRAILER"):
            return None
    expression = " ".join("".join(parts).split())
    return " - ".join(reversed(expression.split(" - "))) if prefix_operator == "-" else expression
