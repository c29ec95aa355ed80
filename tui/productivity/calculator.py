"""Exact rational arithmetic. Expressions are parsed with `ast` and never passed to `eval`."""

import ast
import operator
import re
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from unicodedata import normalize

from tui.messages import TidyError

MAX_EXPRESSION_CHARACTERS = 500
MAX_NESTING_DEPTH = 50
MAX_RESULT_DIGITS = 1000
_DISPLAY_PRECISION_DIGITS = 16
_OPERATOR_TRANSLATION = str.maketrans({"×": "*", "x": "*", "X": "*", "÷": "/", "−": "-", "^": "**"})
_BRACKET_TRANSLATION = str.maketrans("[{【]}】", "((()))")
_OPERATORS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def evaluate_expression(expression: str) -> Fraction:
    if len(expression) > MAX_EXPRESSION_CHARACTERS:
        raise TidyError("desk.sum_too_long", limit=MAX_EXPRESSION_CHARACTERS)
    caret_expression = re.sub("[²³]", lambda match: f"^{match[0]}", expression)
    normalized = (
        normalize("NFKC", caret_expression)
        .translate(_OPERATOR_TRANSLATION)
        .translate(_BRACKET_TRANSLATION)
        .strip(" =?")
    )
    normalized = re.sub(
        r"(?<![\d.,])\d{1,3}(,\d{3})+(?!\d)", lambda match: match[0].replace(",", ""), normalized
    )
    if not re.fullmatch(r"[0-9.+\-*/()%\s]+", normalized):
        raise TidyError("desk.not_a_sum", text=expression[:60])
    depth = 0
    for character in normalized:
        depth += (character == "(") - (character == ")")
        if depth > MAX_NESTING_DEPTH:
            raise TidyError("desk.sum_too_deep", limit=MAX_NESTING_DEPTH)
    normalized = re.sub(r"(?<=[\d)])\s*\(", "*(", normalized)
    # Replace literals with variables: `ast` would round 0.1 to a float and reject 007.
    variables: dict[str, Fraction] = {}

    def bind_number(match: re.Match[str]) -> str:
        name = f"n{len(variables)}"
        variables[name] = Fraction(match[1]) / (100 if match[2] else 1)
        return f" {name} "

    normalized = " ".join(re.sub(r"(\d+\.?\d*|\.\d+)( ?%)?", bind_number, normalized).split())
    try:
        return _evaluate_node(ast.parse(normalized, mode="eval").body, variables)
    except SyntaxError, ValueError:
        raise TidyError("desk.not_a_sum", text=expression[:60]) from None
    except ZeroDivisionError:
        raise TidyError("desk.divide_by_zero") from None


def _evaluate_node(node: ast.expr, variables: dict[str, Fraction]) -> Fraction:
    match node:
        case ast.Name(name):
            return variables[name]
        case ast.UnaryOp(ast.USub() | ast.UAdd() as operator_node, operand):
            return _evaluate_node(operand, variables) * (
                -1 if isinstance(operator_node, ast.USub) else 1
            )
        case ast.BinOp(left, ast.Pow(), right):
            base, exponent = _evaluate_node(left, variables), _evaluate_node(right, variables)
            if exponent.denominator != 1:
                raise TidyError("desk.whole_power")
            _require_power_within_digit_limit(base, abs(exponent.numerator))
            return base**exponent.numerator
        case ast.BinOp(left, operator_node, right) if type(operator_node) in _OPERATORS:
            result = _OPERATORS[type(operator_node)](
                _evaluate_node(left, variables), _evaluate_node(right, variables)
            )
            _require_power_within_digit_limit(result, 1)
            return result
    raise ValueError(node)


def _require_power_within_digit_limit(value: Fraction, exponent: int) -> None:
    bit_count = max(abs(value.numerator), value.denominator).bit_length() - 1
    if bit_count * exponent * 3 > MAX_RESULT_DIGITS * 10:
        raise TidyError("desk.sum_too_big", limit=MAX_RESULT_DIGITS)


def format_result(value: Fraction) -> str:
    """Return `= 0.3` for a terminating decimal, otherwise `≈ 0.3333333333333333 (1/3)`."""
    numerator, denominator = Decimal(value.numerator), Decimal(value.denominator)
    if pow(10, value.denominator.bit_length(), value.denominator) == 0:
        return f"= {Context(prec=10 * MAX_RESULT_DIGITS).divide(numerator, denominator):f}"
    precision = _DISPLAY_PRECISION_DIGITS + max(numerator.adjusted() - denominator.adjusted(), 0)
    fraction_suffix = f" ({value})" if value.denominator < 10**6 else ""
    return f"≈ {Context(prec=precision).divide(numerator, denominator):f}{fraction_suffix}"
