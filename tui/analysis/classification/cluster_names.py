"""Expansion of a cluster's keyword to a directory name: "kitchen" to "Kitchen Remodel"."""

import re
from collections import Counter
from collections.abc import Sequence

from tui.analysis.text.document import Document
from tui.analysis.text.titles import sanitize_and_truncate_filename
from tui.analysis.text.word_lists import FIRST_NAMES, is_informative
from tui.analysis.text.words import is_cjk, strip_plural

_NEXT_WORD_PATTERN = r"{}(?:[ _-]([^\W\d_]{{2,}})|[ _-]?(\d{{3,4}})(?![-._]?\d))"
_PREVIOUS_WORD_PATTERN = r"([^\W\d_]{{2,}})[ _-]{}"


def is_meaningful_keyword(word: str, document: Document) -> bool:
    """Return False for a first name, and for a fragment of a generated name, such as `xkcq`."""
    lowercase_word = word.lower()
    if strip_plural(lowercase_word) in FIRST_NAMES:
        return False
    # An abbreviation has no vowel either, but is short, in capitals or also in the text.
    is_fragment = re.fullmatch(r"[b-df-hj-np-tv-xz]{4,}", lowercase_word) and not word.isupper()
    return not is_fragment or lowercase_word in f"{document.title} {document.text}".lower()


def extend_with_shared_adjacent_words(phrase: str, sources: Sequence[str]) -> str:
    """Return `phrase` extended by the adjacent words that it has in at least 80% of `sources`."""
    for pattern_template in (
        () if is_cjk(phrase) else (_NEXT_WORD_PATTERN, _NEXT_WORD_PATTERN, _PREVIOUS_WORD_PATTERN)
    ):
        phrase_pattern = pattern_template.format("[ _-]".join(map(re.escape, phrase.split())))
        matches = [
            match
            for source in sources
            if (match := re.search(phrase_pattern, source, re.IGNORECASE))
        ]
        adjacent_words = [match[match.lastindex or 0].lower() for match in matches]
        for adjacent_word, occurrence_count in Counter(adjacent_words).most_common(1):
            if occurrence_count >= max(0.8 * len(sources), 2) and (
                adjacent_word.isdigit() or is_informative(strip_plural(adjacent_word))
            ):
                phrase = re.sub("[_-]", " ", matches[adjacent_words.index(adjacent_word)][0])
    return sanitize_and_truncate_filename(phrase.title() if phrase.islower() else phrase)
