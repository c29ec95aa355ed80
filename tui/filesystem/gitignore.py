"""Compiles gitignore patterns to regexes whose run time is not exponential in the wildcards.

gitmatch translates each wildcard to a greedy repeat. As in `fnmatch.translate`, text between two
wildcards can always take its leftmost match, so that match is made atomic.
"""

from collections.abc import Iterable
from dataclasses import replace

from gitmatch import Gitignore, pattern2regex

# What gitmatch emits for `*` and `**/`. It escapes literals, so these cannot occur otherwise.
_STAR = r"[^/\0]*"
_GLOBSTAR = r"(?:[^/\0]+/)*"


def compile_gitignore(patterns: Iterable[str]) -> Gitignore[str]:
    """Compile `patterns`. Raise InvalidPatternError, where `gitmatch.compile` drops a pattern."""
    translations = filter(None, map(pattern2regex, patterns))
    return Gitignore(
        [
            replace(translation, regex=_limit_backtracking(translation.regex)).compile()
            for translation in translations
        ]
    )


def _limit_backtracking(regex: str) -> str:
    parts = [
        _join_with_atomic_regex_groups(_STAR, part.split(_STAR)) for part in regex.split(_GLOBSTAR)
    ]
    return _join_with_atomic_regex_groups(_GLOBSTAR, parts)


def _join_with_atomic_regex_groups(wildcard: str, parts: list[str]) -> str:
    """Join `parts` with `wildcard`, so that only the last wildcard can backtrack."""
    if len(parts) == 1:
        return parts[0]
    first, *middle, last = parts
    return first + "".join(f"(?>{wildcard}?{part})" for part in middle) + wildcard + last
