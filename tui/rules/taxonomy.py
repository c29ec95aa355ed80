"""The names that a selector accepts for file categories and document kinds."""

import re
from collections.abc import Mapping, Sequence

from tui.filesystem.categories import Categories
from tui.filesystem.names import normalize_for_search
from tui.messages import LANGUAGES, Message, TidyError, build_message
from tui.messages.text import pick_nearest_candidate
from tui.paperwork.document import KIND_DIRECTORY_NAMES

# Accepted as kind names, and searched for in file names, but never reused as directory names.
_KIND_SYNONYMS = {
    "invoice": ("發票",),
    "receipt": ("小票", "收據"),
    "statement": ("账单",),
    "payslip": ("pay slip", "paystub", "工资条"),
    "resume": ("résumé", "cv", "簡歷"),
    "ticket": ("车票", "机票", "门票"),
}


def get_kind_directory_name(kind: str, language_code: str) -> str:
    names = KIND_DIRECTORY_NAMES.get(kind)
    return names[LANGUAGES.index(language_code)] if names else kind


def build_kind_message(kind: str) -> Message:
    if kind in KIND_DIRECTORY_NAMES:
        return build_message(f"rules.kind_{kind}")
    return build_message("rules.custom_kind", name=kind)


def get_localized_kind_name(kind: str) -> str:
    return str(build_kind_message(kind))


def _normalize_kind_name(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", normalize_for_search(name)).strip()


class Taxonomy(Categories):
    """The file categories, and the built-in and user-defined document kinds."""

    def __init__(
        self,
        custom_categories: Mapping[str, Sequence[str]],
        custom_kinds: Mapping[str, Sequence[str]],
    ) -> None:
        super().__init__(custom_categories)
        self._kind_by_name = {
            _normalize_kind_name(name): kind
            for kind, names in KIND_DIRECTORY_NAMES.items()
            for name in (kind, *names)
        }
        self.kind_keywords: dict[str, list[str]] = {}  # `custom_kinds`, by canonical name
        for name, keywords in custom_kinds.items():
            kind = self._kind_by_name.setdefault(_normalize_kind_name(name), name)
            self.kind_keywords.setdefault(kind, []).extend(keywords)
        self.kinds = list(dict.fromkeys(self._kind_by_name.values()))
        self._kind_by_alias = {
            synonym: kind for kind, synonyms in _KIND_SYNONYMS.items() for synonym in synonyms
        } | self._kind_by_name

    def find_kind_of_directory(self, directory_name: str) -> str | None:
        return self._kind_by_name.get(_normalize_kind_name(directory_name))

    def require_canonical_kind(self, name: str) -> str:
        """Return the kind for a singular or plural `name` in either language, or raise."""
        key, aliases = _normalize_kind_name(name), self._kind_by_alias
        for spelling in (key, key.removesuffix("s"), key.removesuffix("es")):
            if spelling in aliases:
                return aliases[spelling]
        raise TidyError(
            "rules.unknown_kind",
            name=name,
            nearest=aliases[pick_nearest_candidate(key, aliases)],
            all=", ".join(self.kinds),
        )

    def list_kind_words(self, kind: str) -> list[str]:
        """Return the words that denote `kind` in a file name, in both languages."""
        aliases = [alias for alias, value in self._kind_by_alias.items() if value == kind]
        spellings = (alias.replace(" ", separator) for alias in aliases for separator in " -_")
        return list(filter(None, dict.fromkeys(spellings)))
