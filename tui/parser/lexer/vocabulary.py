"""Loads the language files. docs/requests.md describes their format."""

import os
from functools import cache, cached_property
from itertools import product

type Tags = dict[str, str]
_LANGUAGES_DIRECTORY = os.path.join(os.path.dirname(os.path.dirname(__file__)), "languages")
_PUNCTUATION_TAGS = {
    ",": "COMMA",
    **dict.fromkeys(".;!。\n…—–", "STOP"),
    "?": "QUESTION_MARK",
    **dict.fromkeys("、&+/", "AND"),
    ":": "COLON",
    **dict.fromkeys("()[]【】~-\"'“”‘’", "BRACKET"),
}


class Vocabulary:
    """The phrases and grammar rules of all languages, merged because users mix languages.

    Phrases share their tag dictionaries, so callers must not mutate them.
    """

    def __init__(self) -> None:
        self.phrases: dict[str, Tags] = {
            character: {tag: ""} for character, tag in _PUNCTUATION_TAGS.items()
        }
        self.character_variants: dict[int, str] = {}  # e.g. traditional to simplified characters
        self.grammar_rules: list[tuple[str, str]] = []
        for filename in sorted(os.listdir(_LANGUAGES_DIRECTORY)):
            with open(os.path.join(_LANGUAGES_DIRECTORY, filename), encoding="utf-8") as file:
                self._load_language_definitions(file.read())
        # Register the literals of the grammar rules, so that they are not unknown words.
        elements = " ".join(body for _, body in self.grammar_rules).split()
        labels = "|".join(e.strip("$>!^~?*") for e in set(elements) if e[0] not in "@<").split("|")
        self._add_phrases(
            [m.replace("_", " ") for m in labels if m and not m[0].isupper()], {"LITERAL": ""}
        )

    def _load_language_definitions(self, text: str) -> None:
        for line in text.replace("\n  ", " ").splitlines():
            if not line or line[0] == "#":
                continue
            head, _, body = line.partition(": ")
            if head[0].islower():
                self.grammar_rules.append((head, body))
            elif head == "VARIANTS":
                self.character_variants |= {ord(pair[0]): pair[1] for pair in body.split()}
            else:
                tag, _, value = head.partition(" ")
                self._add_phrases(_expand_alternatives(body), {tag: value})

    def _add_phrases(self, phrases: list[str], tags: Tags) -> None:
        tags_by_phrase = self.phrases
        for phrase in phrases:
            tags_by_phrase[phrase] = (
                tags_by_phrase[phrase] | tags if phrase in tags_by_phrase else tags
            )

    @cached_property
    def words(self) -> frozenset[str]:
        """The set of words in all ASCII phrases."""
        return frozenset(" ".join(filter(str.isascii, self.phrases)).split())


def _expand_alternatives(entries: str) -> list[str]:
    """Expand the alternatives in `entries`: `tidy {up|}` yields `tidy up` and `tidy`."""
    phrases: list[str] = []
    for entry in entries.split(", "):
        if "{" in entry:
            choices = [part.split("|") for part in entry.replace("}", "{").split("{") if part]
            phrases += map(str.strip, map("".join, product(*choices)))
        else:
            phrases.append(entry)
    return phrases


@cache
def get_vocabulary() -> Vocabulary:
    return Vocabulary()
