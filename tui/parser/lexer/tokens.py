"""Splits a message into tagged tokens. Each keeps its offsets, so names are copied verbatim."""

import re
from collections.abc import Callable, Sequence

from tui.filesystem.names import normalize_for_search
from tui.parser.lexer.vocabulary import Tags, get_vocabulary
from tui.productivity.numerals import CHINESE_NUMERALS

_WORD_CHARACTERS = "0-9a-z_à-öø-ÿ"
_QUOTE_PATTERN = (
    r'"[^"]+"|`[^`]+`|“[^“”]+[”“]|‘[^’]+’|「[^」]+」|『[^』]+』|《[^》]+》'
    r"|(?<![a-z0-9])'[^']+'(?![a-z0-9])"
)
_PATH_PATTERN = r"(?<![^\s:,到至在是把理开为下])(?:~?/|\.\./|[a-z]:[\\/])[^\s,;。!?\d/][^\s,;。!?]*"
_WORD_TAIL_PATTERN = rf"(?:[{_WORD_CHARACTERS}*.'’/{{}}+&-]*[{_WORD_CHARACTERS}*}}/+])?"
_WORD_PATTERN = rf"(?:[*{{#@]|\.(?<!\.\.))*[{_WORD_CHARACTERS}]{_WORD_TAIL_PATTERN}"
_ATOM_PATTERN = re.compile(
    rf"(?P<QUOTE>{_QUOTE_PATTERN})|(?P<PATH>{_PATH_PATTERN})|{_WORD_PATTERN}|[{CHINESE_NUMERALS}]+|-+>|=>|[<>]=|\S|\n"
)
_MAX_PHRASE_ATOMS = 10


class Token:
    __slots__ = ("end", "key", "labels", "start", "tags", "text")

    def __init__(self, message: str, start: int, end: int, key: str, tags: Tags) -> None:
        self.text = message[start:end]
        self.start, self.end, self.key, self.tags = start, end, key, tags
        # Everything that a grammar rule can match: the key, each tag, and each `tag=value`.
        self.labels = {key, *tags, *(f"{tag}={value}" for tag, value in tags.items())}

    def has_label(self, *labels: str) -> bool:
        return not self.labels.isdisjoint(labels)


def is_latin(character: str) -> bool:
    return character < "\u2e80"


def normalize_case_and_width(message: str) -> str:
    """Return `message` in lower case and half width, preserving every character offset."""
    if message.isascii():
        return message.lower()
    return "".join(
        normalized if len(normalized := normalize_for_search(c)) == 1 else c for c in message
    )


def split_atoms(message: str) -> list[Token]:
    """Split `message` into atoms: words, quoted strings, paths and single Chinese characters.

    Only quoted strings and paths are tagged.
    """
    phrases, atom_tokens = get_vocabulary().phrases, []
    for match in _ATOM_PATTERN.finditer(normalize_case_and_width(message)):
        start, end = match.span()
        if match.lastgroup:
            delimiter_length = match.lastgroup == "QUOTE"
            tags = {match.lastgroup: message[start + delimiter_length : end - delimiter_length]}
            atom_tokens.append(Token(message, start, end, f"<{match.lastgroup}>", tags))
            continue
        for part in _split_compound(match[0]) if match[0] not in phrases else [match[0]]:
            key = part.replace("'", "").replace("’", "") or part
            key = phrases.get(key, {}).get("SHORT_FOR") or key.translate(
                get_vocabulary().character_variants
            )
            atom_tokens.append(Token(message, start, start + len(part), key, {}))
            start += len(part)
    return atom_tokens


def _split_compound(word: str) -> list[str]:
    """Split a compound such as `100MB` or `jpg/png`. `2024Q1` and `Work/Old` are not split."""
    if len(word) < 2 or word.isalpha():
        return [word]
    if affix_match := re.fullmatch(r"(non)(-)(.+)|(.+\.\w+)(['’]s)", word):
        return list(filter(None, affix_match.groups()))
    phrases = get_vocabulary().phrases
    measurement_match = re.fullmatch(r"([\d.]+)-?([a-z]+)(\+?)", word)
    if measurement_match and not phrases.get(measurement_match[2], {}).keys().isdisjoint(
        ("UNIT", "BYTES", "NTH")
    ):
        return [
            word[: measurement_match.start(2)].replace("-", ""),
            *filter(None, measurement_match.groups()[1:]),
        ]
    parts = re.split("([/+&])", word)
    is_file_type_list = all("KIND" in phrases.get(part.lstrip("*."), ()) for part in parts[::2])
    return parts if is_file_type_list else [word]


def merge_and_tag_atomic_tokens(
    message: str,
    atom_tokens: Sequence[Token],
    get_extra_matches: Callable[[int], dict[int, Tags]] | None = None,
    ignored_tags: frozenset[str] = frozenset(),
) -> list[Token]:
    """Merge `atom_tokens` into tagged tokens, minimizing the token count and the unknown atoms.

    `get_extra_matches` takes a start index and returns additional tags by exclusive end index. A
    multi-word phrase is not merged if all of its tags are in `ignored_tags`.
    """
    phrases, atom_count = get_vocabulary().phrases, len(atom_tokens)
    costs = [0] * (atom_count + 1)
    best_matches: list[tuple[int, str, Tags]] = [(0, "", {})] * atom_count
    for start in reversed(range(atom_count)):
        tags_by_end = get_extra_matches(start) if get_extra_matches else {}
        keys_by_end, key = {}, ""
        for end in range(start + 1, min(start + _MAX_PHRASE_ATOMS, atom_count) + 1):
            word = atom_tokens[end - 1].key
            key += f" {word}" if key and is_latin(key[-1]) and is_latin(word[0]) else word
            keys_by_end[end] = key
            if key in phrases and not (phrases[key].keys() <= ignored_tags and _is_multiword(key)):
                if end < atom_count and _overlaps_directory_keyword(key, atom_tokens[end].key):
                    continue
                tags_by_end[end] = tags_by_end.get(end, {}) | phrases[key]
        atom = atom_tokens[start]
        costs[start], best_matches[start] = costs[start + 1] + 3, (start + 1, atom.key, atom.tags)
        for end in sorted(tags_by_end):
            if costs[end] + 1 <= costs[start]:
                tags = atom.tags | tags_by_end[end] if end == start + 1 else tags_by_end[end]
                costs[start], best_matches[start] = (
                    costs[end] + 1,
                    (end, keys_by_end.get(end, ""), tags),
                )
    tokens, start = [], 0
    while start < atom_count:
        end, key, tags = best_matches[start]
        tokens.append(Token(message, atom_tokens[start].start, atom_tokens[end - 1].end, key, tags))
        start = end
    return tokens


def _is_multiword(phrase: str) -> bool:
    """Return True if `phrase` has several words. 放到待办 is also a move to the directory 待办."""
    return " " in phrase or get_vocabulary().phrases.get(phrase[0], {}).get("VERB") == "move"


def _overlaps_directory_keyword(phrase: str, next_key: str) -> bool:
    """Return True if the end of `phrase` and `next_key` form a word for `directory`.

    临时文件夹 is a directory named 临时, although 临时文件 is also a vocabulary phrase.
    """
    phrases = get_vocabulary().phrases
    return "FOLDER" in phrases.get(next_key, ()) and any(
        "FOLDER" in phrases.get(phrase[offset:] + next_key, ()) for offset in range(1, len(phrase))
    )


def tokenize_text(text: str) -> list[Token]:
    return merge_and_tag_atomic_tokens(text, split_atoms(text))


def get_tags(text: str) -> Tags:
    """Return the vocabulary's tags for `text` as a single phrase."""
    return get_vocabulary().phrases.get(normalize_for_search(text), {})
