"""Regression tests on every fourth case of each request set. The parsing benchmark runs all."""

import json
from pathlib import Path

import pytest

from tests.benchmarks.scoring import load_cases, score_case

REQUEST_SET_DIRECTORY = Path(__file__).parents[1] / "benchmarks" / "requests"
KNOWN_FAILURES = json.loads(Path(__file__).with_name("known_failures.json").read_text("utf-8"))


@pytest.mark.parametrize("filename", KNOWN_FAILURES)
def test_request_set_has_no_regressions(filename):
    cases = [
        case
        for case in load_cases(REQUEST_SET_DIRECTORY / filename)[::4]
        if case["say"] not in KNOWN_FAILURES[filename]
    ]
    scores = [(case["say"], score_case(case)) for case in cases]
    assert [(message, result) for message, result in scores if result.verdict != "right"] == []
