"""Detects file requests that contain a task or note keyword, but are not about tasks or notes."""

from collections.abc import Sequence
from itertools import pairwise

from tui.filesystem.names import normalize_for_search
from tui.parser.lexer.tokens import Token
from tui.parser.productivity.token_analysis import (
    FILE_ACTION_LABELS,
    QUERY_LABELS,
    get_content_tokens,
    has_file_reference,
)
from tui.parser.result import ParsedCall
from tui.tools.context import ToolContext

_PRODUCTIVITY_TAGS = ("NEW", "ONTO", "TASK", "NOTE")
_SENTENCE_BREAK_LABELS = ("STOP", "COMMA", "#")


def is_task_or_note_word_in_filename(
    message: str, tokens: Sequence[Token], context: ToolContext
) -> bool:
    """Return True if the first task or note keyword is part of a filename, as in 备忘.txt."""
    index = next(
        (i for i, token in enumerate(tokens) if token.has_label(*_PRODUCTIVITY_TAGS)), None
    )
    if index is None or index + 1 == len(tokens):
        return False
    keyword, next_token = tokens[index : index + 2]
    if keyword.end == next_token.start and next_token.key[:1] == "." != next_token.key:
        return True
    has_action = any(token.has_label(*FILE_ACTION_LABELS) for token in tokens)
    if (
        " " in keyword.text
        or not has_action
        or not context.has_directory
        or not has_file_reference(tokens)
    ):
        return False
    snapshot, normalized_message, normalized_keyword = (
        context.staging.snapshot,
        normalize_for_search(message),
        normalize_for_search(keyword.text),
    )
    names = (
        normalize_for_search(entry.name)
        for entry in snapshot.get_children(snapshot.root, context.job)
    )
    keyword_offset = len(normalize_for_search(message[: keyword.start]))
    return any(
        normalized_keyword in name
        and normalized_message.startswith(name, keyword_offset - name.index(normalized_keyword))
        for name in names
        if name != normalized_keyword or next_token.has_label("FOLDER")
    )


def find_file_request_heading(message: str, tokens: Sequence[Token]) -> tuple[Token, Token] | None:
    """Return the keyword and colon of a file request's heading: `Tasks: move *.csv to Data`."""
    for index, (keyword, colon) in enumerate(pairwise(tokens)):
        is_noun = keyword.has_label("TASK", "NOTE")
        if not is_noun or not colon.has_label("COLON"):
            continue
        is_note_command = not index and keyword.has_label("NEW=bare", "NEW=note")  # "note: …"
        if is_note_command or (index and not tokens[index - 1].has_label(*_SENTENCE_BREAK_LABELS)):
            return None
        from tui.productivity.due_dates import find_due_phrase_offsets

        body = tokens[index + 2 :]
        is_file_request = any(
            token.has_label(*FILE_ACTION_LABELS) for token in body
        ) and has_file_reference(body)
        return (
            (keyword, colon)
            if is_file_request and not find_due_phrase_offsets(message[colon.end :])
            else None
        )
    return None


def is_note_search_about_files(
    calls: Sequence[ParsedCall], tokens: Sequence[Token], context: ToolContext
) -> bool:
    """Return True if the note search in `calls` describes files by size, directory or filename."""
    is_search = any(tool == "notes" and "text" in arguments for tool, arguments in calls)
    if (
        not is_search
        or not context.has_directory
        or any(token.has_label("ABOUT") for token in tokens)
    ):
        return False
    if any(token.has_label("ORDER=largest", "ORDER=smallest", "SIZE") for token in tokens):
        return True
    from tui.parser.directory_index import DirectoryIndex

    directory_index = DirectoryIndex(context)
    terms = [token.key.removesuffix("s") for token in get_content_tokens(tokens, *QUERY_LABELS)]
    if any(
        directory_index.is_directory(token.text)
        for token in get_content_tokens(tokens, "NOTE", *QUERY_LABELS)
    ):
        return True
    names = (*directory_index.top_level.entries_by_name, *directory_index.nested.entries_by_name)
    return any(all(term in name for term in terms) for name in names)
