import pytest

from tui.messages import TidyError
from tui.productivity.calculator import evaluate_expression, format_result


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("(12 + 8) * 3 / 2", "= 30"),
        ("0.1 + 0.2", "= 0.3"),
        ("（１２＋８）×３÷２＝", "= 30"),
        ("−3 − -4", "= 1"),
        ("1,200 * 15%", "= 180"),
        ("1 / 3 * 3", "= 1"),
        ("1/3", "≈ 0.3333333333333333 (1/3)"),
        ("-2^2 + 007", "= 3"),
        ("3²", "= 9"),
        ("2(3+4)", "= 14"),
        ("6/2(1+2)", "= 9"),
        ("2^100", "= 1267650600228229401496703205376"),
        ("1/0", "desk.divide_by_zero"),
        ("9^9^9", "desk.sum_too_big"),
        ("(" * 60 + "1" + ")" * 60, "desk.sum_too_deep"),
        ("1+" * 50_000 + "1", "desk.sum_too_long"),
        ("-" * 498 + "1", "= 1"),
        ("__import__('os')", "desk.not_a_sum"),
        ("1,5 + 1", "desk.not_a_sum"),
        ("1 2", "desk.not_a_sum"),
        ("1.2.3", "desk.not_a_sum"),
        ("7 // 2", "desk.not_a_sum"),
        ("10 % 3", "desk.not_a_sum"),
        ("()", "desk.not_a_sum"),
        ("...", "desk.not_a_sum"),
    ],
    ids=lambda text: text[:20],
)
def test_expression_yields_exact_result_or_error_key(expression, expected):
    try:
        assert format_result(evaluate_expression(expression)) == expected
    except TidyError as error:
        assert error.key == expected
