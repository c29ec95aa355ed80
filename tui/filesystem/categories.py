"""File categories: the built-in table, extended and overridden by the user's config."""

from collections.abc import Mapping, Sequence

from tui.filesystem.entry import Entry
from tui.filesystem.extensions import CHINESE_CATEGORY_NAMES, EXTENSIONS_BY_CATEGORY
from tui.filesystem.names import normalize_filename
from tui.messages import TidyError, get_language
from tui.messages.text import pick_nearest_candidate

OTHER_CATEGORY = "Other"


def normalize_extension(extension: str) -> str:
    return normalize_filename(extension.strip().lstrip("*").lstrip("."))


class Categories:
    """Maps entries to categories. A category's canonical name is English or user-defined."""

    def __init__(self, custom_categories: Mapping[str, Sequence[str]]) -> None:
        self._by_alias = {normalize_filename(name): name for name in EXTENSIONS_BY_CATEGORY}
        self._by_alias |= {
            chinese_name: name for name, chinese_name in CHINESE_CATEGORY_NAMES.items()
        }
        self._by_extension = {
            ext: name
            for name, builtin_extensions in EXTENSIONS_BY_CATEGORY.items()
            for ext in builtin_extensions
        }
        self._by_compound_extension: dict[
            str, str
        ] = {}  # extensions with a dot inside, such as tar.gz
        for alias, extensions in custom_categories.items():
            name = self._by_alias.setdefault(normalize_filename(alias), alias)
            for ext in map(normalize_extension, extensions):
                if "." in ext:
                    self._by_compound_extension[f".{ext}"] = name
                else:
                    self._by_extension[ext] = name
        self.names = list(dict.fromkeys(self._by_alias.values()))

    def classify_entry(self, entry: Entry) -> str:
        for suffix in self._by_compound_extension:
            if entry.key.endswith(suffix):
                return self._by_compound_extension[suffix]
        if entry.ext in self._by_extension:
            return self._by_extension[entry.ext]
        # A numbered part or backup, such as x.rar.002, is classified by its inner extension.
        return (
            self.classify_extension(entry.key.split(".")[-2])
            if entry.ext.isdigit()
            else OTHER_CATEGORY
        )

    def classify_extension(self, ext: str) -> str:
        return self._by_extension.get(ext, OTHER_CATEGORY)

    def find_canonical_name(self, name: str) -> str | None:
        """Return the canonical name for `name`, given in either language and any letter case."""
        return self._by_alias.get(normalize_filename(name))

    def require_canonical_name(self, name: str) -> str:
        """Return the canonical name for the singular or plural `name`.

        Raise TidyError, with the closest match, if there is no such category.
        """
        name = name.strip()
        category = (
            self.find_canonical_name(name)
            or self.find_canonical_name(f"{name}s")
            or self.find_canonical_name(name.removesuffix("s"))
        )
        if not category:
            closest_match = self._by_alias[pick_nearest_candidate(name, self._by_alias)]
            raise TidyError(
                "plan.no_category", name=name, nearest=closest_match, all=", ".join(self.names)
            )
        return category

    @staticmethod
    def get_localized_name(name: str, language_code: str = "") -> str:
        return (
            CHINESE_CATEGORY_NAMES.get(name, name)
            if (language_code or get_language()) == "zh"
            else name
        )
