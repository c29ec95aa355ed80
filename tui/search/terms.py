"""Converts text to the form that is indexed, and a query to FTS5 expressions.

FTS5 does not segment Chinese, so each character is indexed as a token, and a word is a phrase.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from unicodedata import normalize

MAX_QUERY_CHARS = 500
MAX_TERM_COUNT = 24
# Control characters, which the tokenizer treats as separators and indexed text does not contain.
TOKEN_SEPARATOR, MATCH_START, MATCH_END = "\x01", "\x02", "\x03"
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
_MIN_PREFIX_CHARS = 4  # a shorter word is a prefix only if no file has the whole word
_MAX_CHINESE_WORD_CHARS = 8

# Model-written word lists.
_STOP_WORDS = frozenset(
    "a an the and or of for to in on at by from with about as is are was were be it its this that "
    "these those my our your me i we you where what which who when find search show look please "
    "any some all one do did does have has had got put file files document documents mention "
    "mentions mentioning containing contains says".split()
)
_CHINESE_STOP_PATTERN = (
    "在哪[里儿]?|哪[里儿个]|[帮给]我|[查寻]?找(一下|到|出)?|搜索?(一下)?|[那这][个张份家些]|关于"
    "|有关|提到|包含|文件|文档|我们?|[的了吗呢请是和与在]"
)
# They describe an issuer, but are seldom printed by it.
_GENERIC_WORDS = frozenset("shop store company place 店 商店 公司".split())


class Term(NamedTuple):
    text: str  # as the user typed it
    expression: str  # an FTS5 query that has the user's text only inside quotes
    weight: float = 1.0


def prepare_text(text: str) -> str:
    """Return `text` as it is indexed. Without `TOKEN_SEPARATOR`, it is fit for display."""
    text = re.sub("[\0-\x08\ud800-\udfff]", " ", text)
    if text.isascii():
        return text
    return re.sub(
        f"[{_UNSPACED}]+",
        lambda match: TOKEN_SEPARATOR.join(["", *match[0], ""]),
        normalize("NFKC", text),
    )


def prepare_name(name: str) -> str:
    """Like `prepare_text`, and also split `CarPolicy2024` into its words."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_])(?=\d)|(?<=\d)(?=[^\W\d_])", " ", name)
    return prepare_text(name if words == name else f"{name} {words}")


def parse_query(query: str, has_match: Callable[[str], bool]) -> list[Term]:
    """Return the terms of `query`. Stop words are omitted, unless it has no other words.

    `has_match` tells whether any file matches an FTS5 expression.
    """
    text = normalize("NFKC", re.sub("[\0-\x1f\ud800-\udfff]", " ", query[:MAX_QUERY_CHARS])).lower()
    # Inner punctuation keeps `293.52` and `INV-7` together as phrases.
    letters = f"[^\\W_{_UNSPACED}]+"
    pattern = rf"[{_UNSPACED}]+|{letters}(?:(?:[-_./:@'’]|(?<=\d),(?=\d)){letters})*"
    words = list(dict.fromkeys(re.findall(pattern, re.sub(r"(?<=\w)['’]s\b", "", text))))
    terms: list[Term] = []
    for word in words:
        if re.match(f"[{_UNSPACED}]", word):
            terms += _segment_chinese_text(word, has_match)
        elif word not in _STOP_WORDS:
            terms.append(_build_word_term(word, has_match))
    terms = terms or [_build_word_term(word, has_match) for word in words]
    return [
        term._replace(weight=0.5) if term.text in _GENERIC_WORDS else term
        for term in dict.fromkeys(terms)
    ][:MAX_TERM_COUNT]


def _quote_phrase(text: str) -> str:
    return '"' + prepare_text(text).replace('"', '""') + '"'


def _build_word_term(word: str, has_match: Callable[[str], bool]) -> Term:
    expression = " OR ".join(map(_quote_phrase, dict.fromkeys([word, *_list_other_forms(word)])))
    is_long_word = len(word) >= _MIN_PREFIX_CHARS and word.isalpha()
    if is_long_word or (len(word) > 1 and not has_match(expression)):
        expression += f" OR {_quote_phrase(word)}*"  # a whole word matches twice, and ranks higher
    return Term(word, expression)


def _list_other_forms(word: str) -> list[str]:
    """Return the English singular or plural of `word`, and its spelling with or without `ß`."""
    if len(word) < 3 or not word.isalpha():
        return []
    forms = [word.replace("ß", "ss"), word.replace("ss", "ß")]
    if word.endswith("ies"):
        return [*forms, word[:-3] + "y", word[:-1]]
    if word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
        return [*forms, word[:-2], word[:-1]]
    if word.endswith("s") and not word.endswith("ss") and len(word) > 3:
        return [*forms, word[:-1]]
    if word.endswith("y") and word[-2] not in "aeiou":
        return [*forms, word[:-1] + "ies"]
    return [*forms, word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")]


def _segment_chinese_text(text: str, has_match: Callable[[str], bool]) -> Iterator[Term]:
    """Split `text` into the longest words that occur in some file, and the parts between them."""
    parts = re.sub(_CHINESE_STOP_PATTERN, " ", text).split()
    is_whole_word = len("".join(parts)) == 1 or (len(text) <= 4 and parts and text[0] != "我")
    if is_whole_word and has_match(_quote_phrase(text)):
        parts = [text]  # 的 is no stop word in 目的地
    for part in parts:
        start = unmatched_start = 0
        while start < len(part):
            ends = range(min(len(part), start + _MAX_CHINESE_WORD_CHARS), start + 1, -1)
            is_word_start = ends and has_match(_quote_phrase(part[start : start + 2]))
            if not is_word_start:
                start += 1
                continue
            end = next((e for e in ends if has_match(_quote_phrase(part[start:e]))), start + 2)
            yield from _build_chinese_terms(part[unmatched_start:start], part)
            yield from _build_chinese_terms(part[start:end], part)
            start = unmatched_start = end
        yield from _build_chinese_terms(part[unmatched_start:], part)


def _build_chinese_terms(word: str, whole_text: str) -> list[Term]:
    """Weigh `word` by its length, so that one known word in a long unknown text is no match."""
    weight = 1.0 if word == whole_text else len(word) / 2
    return [Term(word, _quote_phrase(word), weight)] if word else []
