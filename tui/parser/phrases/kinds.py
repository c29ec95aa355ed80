"""Groups of phrase kinds, and predicates on clauses, for the later parser stages."""

from collections.abc import Sequence
from itertools import pairwise

from tui.parser.result import Phrase

DIRECT_FILTER_KINDS = (
    *("starts_with", "ends_with", "name_contains", "text_contains", "regex", "company"),
    *("older_than", "newer_than", "larger_than", "smaller_than"),
)
HEAD_NOUN_KINDS = tuple("kind category file dir kind_or_dir glob word named paperwork".split())
GENERIC_NOUN_KINDS = ("files", "those", "marked", "rest")
_ATTRIBUTE_KINDS = "during before since after sized source order first empty vague modifier".split()
FILE_PHRASE_KINDS = frozenset(
    (
        *DIRECT_FILTER_KINDS,
        *HEAD_NOUN_KINDS,
        *GENERIC_NOUN_KINDS,
        *_ATTRIBUTE_KINDS,
        "and",
        "or",
        "num",
        "of_kind",
    )
)
type Clause = list[Phrase]
NOUN_KINDS = frozenset(
    "kind category file dir folder_named kind_or_dir glob word files those marked rest named "
    "duplicates starts_with ends_with name_contains".split()
)
CONNECTIVE_KINDS = ("comma", "stop", "question_mark", "then", "but", "and")
REVERSAL_VERBS = ("undo", "redo", "restore", "discard")
TRASH_VERBS = ("trash", "unwanted", "clean")  # `clean` trashes a selection by age
LOCATION_KINDS = ("to", "place", "together", "existing", "out", "there")
NON_CONTENT_KINDS = frozenset(
    "polite also instead told question_mark asking here this object and home always name "
    "all".split()
)
NAME_EDIT_KINDS = (
    "replace erase prefix suffix case clean_names numbered proper sought template".split()
)


def has_kind(clause: Sequence[Phrase], *kinds: str) -> bool:
    return any(phrase.kind in kinds for phrase in clause)


def get_verb(clause: Sequence[Phrase]) -> str:
    return next((phrase.value for phrase in reversed(clause) if phrase.kind == "verb"), "")


def is_negated(phrases: Sequence[Phrase]) -> bool:
    kinds = [phrase.kind for phrase in phrases]
    if "not" in kinds and "verb" in kinds[kinds.index("not") :]:
        return True
    return ("non", "verb") in pairwise(kinds)


EXCEPTION_KINDS = ("except", "not", "non", "excepted")
FILE_TYPE_KINDS = ("kind", "kind_or_dir", "category", "glob")
NAMED_ENTRY_KINDS = ("file", "dir", "folder_named")
SPECIFIC_NOUN_KINDS = NOUN_KINDS - {"those", "files"}
TIME_FILTER_KINDS = ("older_than", "newer_than", "during", "before", "since", "after")


def build_verb_phrase(verb: str) -> Phrase:
    return Phrase("verb", (verb,))
