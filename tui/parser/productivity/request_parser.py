"""Finds a productivity request (a task, a note or a calculation) in a message."""

from tui.parser.lexer.spelling import iter_typo_candidates
from tui.parser.lexer.tokens import Token, merge_and_tag_atomic_tokens, split_atoms
from tui.parser.lexer.vocabulary import get_vocabulary
from tui.parser.productivity.arithmetic import parse_calculation
from tui.parser.productivity.new_items import parse_new_task_or_note
from tui.parser.productivity.notes import parse_note_request
from tui.parser.productivity.tasks import parse_task_request
from tui.parser.productivity.token_analysis import has_file_reference
from tui.parser.result import ParsedCall

_PRODUCTIVITY_TAGS = frozenset(("TASK", "NOTE", "NEW", "WEATHER", "CALCULATE", "TASK_VERB", "DAY"))
MAX_TOKEN_COUNT = 120
_MAX_TYPO_OFFSET_CHARACTERS = 80  # typo correction is too slow for all of a long note


def parse_productivity_request(message: str, tokens: list[Token]) -> list[ParsedCall]:
    """Parse a task, note or calculation in `message`, skipping any commentary around it."""
    for start, end in [(0, len(tokens)), *_find_candidate_ranges(tokens)] if tokens else ():
        if _has_specific_file_reference([*tokens[:start], *tokens[end:]]):
            continue
        segment_text = message[tokens[start].start : tokens[end - 1].end]
        segment_tokens = (
            tokens if segment_text == message else tokenize_productivity_request(segment_text)
        )
        if (
            calls := parse_new_task_or_note(segment_text, segment_tokens)
            or parse_task_request(segment_text, segment_tokens)
            or parse_note_request(segment_text, segment_tokens)
            or parse_calculation(segment_tokens)
        ):
            return calls
    return []


def _find_candidate_ranges(tokens: list[Token]) -> list[tuple[int, int]]:
    """Return the punctuation-delimited token ranges that could hold the request, longest first."""
    separator_indices = [
        index
        for index, token in enumerate(tokens[:MAX_TOKEN_COUNT])
        if token.has_label("COMMA", "STOP", "QUESTION_MARK")
    ][:4]
    spans = [
        (start + 1, end)
        for start in (-1, *separator_indices)
        for end in (*separator_indices, len(tokens))
        if start + 1 < end
    ]
    has_productivity_cue = any(
        not _PRODUCTIVITY_TAGS.isdisjoint(token.tags)
        or (token.has_label("OPERATOR", "ONTO") and len(token.text) > 1 and token.key != "of")
        or token.has_label("NUM")
        or token.key.isdigit()
        for token in tokens
    )
    return (
        sorted(spans, key=lambda span: span[0] - span[1])[1:]
        if has_productivity_cue and len(tokens) < MAX_TOKEN_COUNT
        else []
    )


def _has_specific_file_reference(tokens: list[Token]) -> bool:
    return has_file_reference([token for token in tokens if not token.has_label("FILES", "HERE")])


def tokenize_productivity_request(message: str) -> list[Token]:
    return merge_and_tag_atomic_tokens(
        message, [_correct_keyword_typo(atom) for atom in split_atoms(message)]
    )


def _correct_keyword_typo(atom: Token) -> Token:
    """Correct typos of productivity keywords only, since other words may be a title or a city."""
    phrases = get_vocabulary().phrases
    is_correctable = len(atom.key) > 3 and atom.start < _MAX_TYPO_OFFSET_CHARACTERS
    if is_correctable and atom.key not in phrases and atom.text[1:].islower():
        candidates = (
            candidate
            for candidate in iter_typo_candidates(atom.key)
            if candidate == "remind"
            or (candidate in phrases and not _PRODUCTIVITY_TAGS.isdisjoint(phrases[candidate]))
        )
        candidate = next(candidates, None)
        atom.key = candidate if candidate and atom.key not in get_vocabulary().words else atom.key
    return atom
