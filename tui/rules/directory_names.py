"""Chooses the directory name of a category or a kind, reusing one that exists in any language."""

from collections.abc import Callable
from functools import cache

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.extensions import CHINESE_CATEGORY_NAMES
from tui.filesystem.names import normalize_filename
from tui.messages import get_language
from tui.paperwork.document import KIND_DIRECTORY_NAMES
from tui.plan.change import Action
from tui.plan.draft import Draft
from tui.rules.taxonomy import Taxonomy, get_kind_directory_name


def list_planned_subdirectories(draft: Draft, parent: Entry) -> list[Entry]:
    """Return the existing and staged directories in `parent` that can receive files."""
    changes = draft.requested_changes
    remaining = [
        child
        for child in draft.snapshot.get_children(parent)
        if child.kind is DIRECTORY
        and (child not in changes or changes[child].action is Action.RMDIR)
    ]
    incoming = [
        e for e, change in changes.items() if change.parent is parent and e.kind is DIRECTORY
    ]
    return list(filter(draft.snapshot.is_traversable, remaining + incoming))


class DirectoryNamer:
    """Names directories in `parent`. A new name uses the language of the existing category
    directories and, with `includes_kinds`, of the existing kind directories.
    """

    def __init__(
        self,
        draft: Draft,
        parent: Entry | None,
        taxonomy: Taxonomy,
        *,
        includes_kinds: bool = False,
    ) -> None:
        directories = list_planned_subdirectories(draft, parent) if parent else []
        self._existing_names = list(map(draft.get_staged_name, directories))
        language_codes = {
            "en" if name.isascii() else "zh"
            for name in self._existing_names
            if taxonomy.find_canonical_name(name) in CHINESE_CATEGORY_NAMES
            or (includes_kinds and taxonomy.find_kind_of_directory(name) in KIND_DIRECTORY_NAMES)
        }
        self._language_code = language_codes.pop() if len(language_codes) == 1 else get_language()
        self.get_category_name = self._build_name_getter(
            taxonomy.find_canonical_name, taxonomy.get_localized_name
        )
        self.get_kind_name = self._build_name_getter(
            taxonomy.find_kind_of_directory, get_kind_directory_name
        )

    def _build_name_getter(
        self, find_key: Callable[[str], str | None], localize_key: Callable[[str, str], str]
    ) -> Callable[[str], str]:
        @cache
        def get_name(key: str) -> str:
            default_name = localize_key(key, self._language_code)
            return min(
                (name for name in self._existing_names if find_key(name) == key),
                key=lambda name: normalize_filename(name) != normalize_filename(default_name),
                default=default_name,
            )

        return get_name
