import gitmatch
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tui.filesystem.gitignore import compile_gitignore

TOKENS = ["a", "b", "*", "*", "**", "/", "/**/", "?", "[ab]", "[!a]", r"\*", "!"]
PATTERNS = st.lists(st.sampled_from(TOKENS), min_size=1, max_size=8).map("".join)
PATHS = st.lists(st.text("ab*", min_size=1, max_size=4), min_size=1, max_size=5).map("/".join)


@settings(max_examples=300)
@given(st.lists(PATTERNS, min_size=1, max_size=2), st.lists(PATHS, min_size=10, max_size=10))
def test_match_results_equal_gitmatch(patterns, paths):
    actual, expected = compile_gitignore(patterns), gitmatch.compile(patterns)
    for path in [*paths, *(f"{path}/" for path in paths)]:
        assert bool(actual.match(path)) == bool(expected.match(path))


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("*_" * 30 + "*.bak", "_" * 200),
        ("*?" * 30 + "[.]bak", "_" * 200),
        ("*" * 60 + ".bak", "_" * 200),
        ("**/a/" * 20 + "**/*.bak", "a/" * 90 + "x"),
        ("**/*a*a*/" * 20 + "*.bak", "aaaaaa/" * 90 + "x"),
    ],
    ids=["star", "question_mark", "repeated_star", "globstar", "mixed"],
)
def test_many_wildcards_terminate_with_the_correct_result(pattern, path):
    match = compile_gitignore([pattern]).match
    assert not match(f"{path}.txt") and match(f"{path}.bak")
