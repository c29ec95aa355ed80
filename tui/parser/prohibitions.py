"""Extracts the prohibitions in a message, so that they can be enforced on a model's plan."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby

from tui.messages import TidyError
from tui.parser.calls.builder import build_calls
from tui.parser.clauses.completion import complete_clauses
from tui.parser.clauses.splitting import split_clauses
from tui.parser.directory_index import DirectoryIndex
from tui.parser.intents.intersection import Filters
from tui.parser.intents.request import Request
from tui.parser.lexer.tokens import Token, tokenize_text
from tui.parser.phrases.kinds import LOCATION_KINDS, has_kind
from tui.parser.phrases.phrase_parser import parse_phrases
from tui.parser.result import ParseError
from tui.tools.context import ToolContext

_SEPARATOR_TAGS = ("COMMA", "STOP", "QUESTION_MARK", "BUT", "THEN", "AND")
_RESTRICTION_TAGS = ("EXCEPT", "ONLY", "IF", "WARY", "SOME")
_MAX_SEGMENTS_PER_PROHIBITION = 6
_MAX_MESSAGE_CHARACTERS = 4000


def extract_prohibitions(message: str, context: ToolContext) -> list[Filters]:
    """Return the `keep_files` arguments for each explicit prohibition in `message`.

    A segment that does not parse completely is skipped; the other segments still apply.
    """
    message = message[:_MAX_MESSAGE_CHARACTERS]
    segments, directory_index = _split_segments(tokenize_text(message)), DirectoryIndex(context)
    keep_filters: list[Filters] = []
    start = 0
    while start < len(segments):
        next_start = start + 1
        for end in range(min(start + _MAX_SEGMENTS_PER_PROHIBITION, len(segments)), start, -1):
            if not any(
                t.has_label("NOT", "VERB=keep") for segment in segments[start:end] for t in segment
            ):
                break
            if parsed_filters := _parse_prohibitions(
                message[segments[start][0].start : segments[end - 1][-1].end], directory_index
            ):
                keep_filters, next_start = keep_filters + parsed_filters, end
                break
        start = next_start
    return keep_filters


def _split_segments(tokens: Sequence[Token]) -> list[list[Token]]:
    """Split `tokens` at separators. A restriction (`, except the zips`) stays with its clause."""
    segments = [
        list(group)
        for is_separator, group in groupby(tokens, lambda t: t.has_label(*_SEPARATOR_TAGS))
        if not is_separator
    ]
    for index in range(len(segments) - 1, 0, -1):
        if (
            segments[index][0].has_label(*_RESTRICTION_TAGS)
            or segments[index][-1].has_label("EXCEPTED")
            or segments[index - 1][0].has_label("EXCEPT", "IF")
        ):
            segments[index - 1] += segments.pop(index)
    return segments


def _parse_prohibitions(text: str, directory_index: DirectoryIndex) -> list[Filters]:
    """Return the `keep_files` arguments for `text`, or [] unless it has only prohibitions."""
    try:
        phrases = parse_phrases(text, directory_index, date.today())
        if has_kind(phrases, "unknown", "aside", "if", "question", "by", "only", *LOCATION_KINDS):
            return []
        clauses, _ = complete_clauses(split_clauses(phrases), [], has_draft=False)
        requests = [Request(clause, directory_index) for clause in clauses]
        if not all(map(_is_prohibition, requests)):
            return []
        calls = build_calls(requests)
    except ParseError, TidyError:
        return []
    return [
        {
            key: value
            for key, value in arguments.items()
            if key != "all" or arguments.keys() <= {"all", "only"}
        }
        for _, arguments in calls
    ]


def _is_prohibition(request: Request) -> bool:
    if request.exclusions or request.has_phrase(
        "those", "this", "rest", "duplicates", "empty_folders"
    ):
        return False
    if request.is_negated and request.verb == "trash":
        return True
    return request.has_filters and request.verb in (
        ("move", "sort") if request.is_negated else ("keep",)
    )
