"""Recognizes a free-text search, such as `find the receipt from the hardware shop`."""

from collections.abc import Sequence
from itertools import dropwhile

from tui.parser.lexer.tokens import Token, is_latin
from tui.parser.phrases.free_text import PAUSE_TAGS
from tui.parser.result import Phrase

_LEADING_LABELS = ("POLITE", "FILLER", "CHAT", "COMMA", "OBJECT")
_TRAILING_LABELS = (*PAUSE_TAGS, "TRAILING", "ASKING", "PARTICLE")
# A message with one of these has a filter or a second clause, which the grammar must parse.
_STRUCTURE_LABELS = (
    *PAUSE_TAGS,
    *"FILE GLOB PATH KIND CATEGORY FOLDER SUBFOLDERS HOME HERE SIZE SPAN PERIOD RANGE".split(),
    *"ORDER DUPLICATES EMPTY STARTING ENDING STARTS ENDS NAME CALLED MENTIONING HOLDING".split(),
    *"CONTAINING EXCEPT NOT NON THEN BUT AND OR THOSE MARKED REST IF QUESTION VERB TRASH".split(),
    "VAGUE",
    "regex",
    "regexp",
)
_TERM_LABELS = ("WORD", "NOUN", "WEATHER", "FIELD")
_STOP_WORD_LABELS = (
    *"DET OF FROM IN FOR ABOUT FILLER SOFT FILES ALL POLITE COLON".split(),
    "KIND=category Documents",
)


def parse_search_phrases(message: str, tokens: Sequence[Token]) -> list[Phrase]:
    """Return the phrases of a search, or [] unless `message` is only a search verb and terms."""
    tokens = list(dropwhile(lambda t: t.has_label(*_LEADING_LABELS) and not _is_cue(t), tokens))
    while tokens and tokens[-1].has_label(*_TRAILING_LABELS):
        tokens.pop()
    if len(tokens) < 2:
        return []
    is_cue_last = not _is_cue(tokens[0]) and not is_latin(tokens[-1].text[0])
    cue = tokens.pop(-1 if is_cue_last else 0)
    if not _is_cue(cue):
        return []
    term_tokens = [token for index, token in enumerate(tokens) if not _is_stop_word(tokens, index)]
    free_words = [t for t in term_tokens if t.has_label(*_TERM_LABELS) and not _is_kind_word(t)]
    if not free_words or any(map(_is_structural, term_tokens)):
        return []
    if cue.has_label("QUESTION") and not any(map(_is_kind_word, term_tokens)):
        return []
    # `those` binds a follow-up such as `delete the PDF ones` to the results.
    return [
        Phrase("question", ("where",)) if cue.has_label("QUESTION") else Phrase("verb", ("find",)),
        Phrase("search", (_join_terms(term_tokens),), message),
        Phrase("those"),
    ]


def _is_cue(token: Token) -> bool:
    return token.has_label("SEARCH", "QUESTION=where")


def _is_kind_word(token: Token) -> bool:
    return token.has_label("PAPERWORK")


def _is_structural(token: Token) -> bool:
    if token.has_label("DIR"):
        return not _is_kind_word(token)
    return token.has_label(*_STRUCTURE_LABELS) and not token.has_label("NOUN", "PAPERWORK")


def _is_stop_word(tokens: Sequence[Token], index: int) -> bool:
    """A single Chinese character inside the terms is kept, since it may be part of a word."""
    token = tokens[index]
    if token.has_label("PURCHASE"):
        return True
    if token.has_label("NOUN", "PAPERWORK", "HERE", "MENTIONING", "THOSE", "SUBFOLDERS"):
        return False
    if len(token.text) == 1 and not is_latin(token.text) and not token.has_label("OF", "COLON"):
        is_edge = index in (0, len(tokens) - 1)
        return token.has_label("SUBJECT") or (is_edge and token.has_label("FILLER", "PIECE"))
    return token.has_label(*_STOP_WORD_LABELS, "PIECE") and (
        token.has_label("ABOUT") or not token.has_label("CONTAINING")
    )


def _join_terms(tokens: Sequence[Token]) -> str:
    query, previous_token = "", tokens[0]
    for token in tokens:
        is_same_term = previous_token.end == token.start and not any(
            map(_is_kind_word, (previous_token, token))
        )
        query += " " * (not is_same_term) + token.tags.get("QUOTE", token.text)
        previous_token = token
    return query.strip()
