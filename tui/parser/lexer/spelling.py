"""Typo correction. Only common typing errors are corrected, so other words stay unknown."""

from collections.abc import Iterator
from string import ascii_lowercase

from tui.parser.lexer.vocabulary import get_vocabulary

_KEYBOARD_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_VOWELS = "aeiou"
_ACTION_TAGS = frozenset(("VERB", "MAKE", "REPLACE", "STRIP", "EMPTY"))


def correct_typo(word: str) -> str:
    """Return a vocabulary word that is one typo away from `word`, or else `word`."""
    known_words = get_vocabulary().words
    if word in known_words:
        return word
    return next(
        (candidate for candidate in iter_typo_candidates(word) if candidate in known_words), word
    )


def lemmatize_gerund(word: str) -> str:
    """Return the base form of an action verb's gerund (`move` for `moving`), or else `word`."""
    phrases, stem = get_vocabulary().phrases, word.removesuffix("ing")
    forms = (f"{stem}e", stem, stem[:-1]) if stem != word and len(stem) > 2 else ()
    return next(
        (form for form in forms if not _ACTION_TAGS.isdisjoint(phrases.get(form, ()))), word
    )


def iter_typo_candidates(word: str) -> Iterator[str]:
    """Return an iterator over every string that `word` could be a typo of."""
    return (
        _generate_edits(word) if word.isascii() and word.isalpha() and len(word) <= 16 else iter(())
    )


def _generate_edits(word: str) -> Iterator[str]:
    splits = [(word[:index], word[index:]) for index in range(1, len(word))]
    yield from (head + tail[1] + tail[0] + tail[2:] for head, tail in splits[:-1])
    if len(word) >= 4:
        yield from (head + tail[1:] for head, tail in splits if head[-1] == tail[0])
    if len(word) >= 5:
        yield from (
            head + c + tail for head, tail in [*splits, (word, "")] for c in ascii_lowercase
        )
    if len(word) >= 6:
        yield from (head + tail[2::-1] + tail[3:] for head, tail in splits[:-2])
        yield from (head + tail[1:] for head, tail in splits)
        yield from (
            head + c + tail[1:] for head, tail in splits for c in _get_confusable_letters(tail[0])
        )


def _get_confusable_letters(letter: str) -> str:
    """Return the keyboard neighbours of `letter` and, if it is a vowel, the other vowels."""
    row = next(row for row in _KEYBOARD_ROWS if letter in row)
    index = row.index(letter)
    return row[max(index - 1, 0) : index + 2] + (_VOWELS if letter in _VOWELS else "")
