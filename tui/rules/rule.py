"""A selector and an action, built from a TOML rule, a tool call or a parsed request."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from tui.filesystem.entry import Entry
from tui.filesystem.extensions import RAW_EXTENSIONS
from tui.messages import TidyError
from tui.messages.text import pick_nearest_candidate
from tui.rules.conditions import CONDITIONS
from tui.rules.fields import FieldSource
from tui.rules.safe_regex import SafeRegex
from tui.rules.selector import SELECTOR_KEYS, Selector, parse_strings, prefix_errors_with_key
from tui.rules.taxonomy import Taxonomy
from tui.rules.template import Template

ACTION_TYPES = {"to": str, "rename": str, "trash": bool, "keep": bool}
# Members of a file group that are standalone images, unlike a sidecar or a subtitle.
_STILL_IMAGE_EXTENSIONS = frozenset((*RAW_EXTENSIONS, "jpg", "jpeg", "heic", "heif"))


class Rule:
    def __init__(self, table: Mapping[str, Any], categories: Taxonomy, name: str = "") -> None:
        """`name` is set only for a rule from the user's config."""
        for key, value in table.items():
            if key not in SELECTOR_KEYS and key not in ACTION_TYPES:
                raise TidyError(
                    "rules.unknown_key",
                    key=key,
                    nearest=pick_nearest_candidate(key, (*SELECTOR_KEYS, *ACTION_TYPES)),
                )
            if key in ACTION_TYPES and (
                type(value) is not ACTION_TYPES[key] or not str(value).strip()
            ):
                raise TidyError(
                    f"rules.needs_{'true' if ACTION_TYPES[key] is bool else 'text'}", key=key
                )
        content_keys = {key for key, condition in CONDITIONS.items() if condition.reads_contents}
        try:
            os.fsencode(str([value for key, value in table.items() if key not in content_keys]))
        except UnicodeEncodeError as error:
            raise TidyError("rules.bad_locale", encoding=error.encoding) from None
        self.name = name
        self.table = dict(table)
        selector_table = {key: value for key, value in table.items() if key in SELECTOR_KEYS}
        self.selector = Selector(selector_table, categories)
        patterns = (
            list(map(SafeRegex, parse_strings("regex", table["regex"]))) if "regex" in table else []
        )
        with prefix_errors_with_key("to"):
            self.to = Template(table["to"].strip(), patterns) if "to" in table else None
            if name and self.to:
                _reject_parent_refs_and_env_vars(self.to.text)
                if "\\" in self.to.text and os.sep == "/":
                    raise TidyError("rules.backslash")
        with prefix_errors_with_key("rename"):
            self.rename = Template(table["rename"], patterns) if "rename" in table else None
            if "/" in table.get("rename", ""):
                raise TidyError("rules.rename_path")
        if self._uses_field_source(FieldSource.DOCUMENT):
            self.selector = Selector(selector_table, categories, uses_issue_date=True)
        with prefix_errors_with_key("in_folder"):
            for directory in self.selector.directories if name else ():
                _reject_parent_refs_and_env_vars(directory)
        self.trash = bool(table.get("trash"))
        self.keep = bool(table.get("keep"))
        if bool(self.to or self.rename) + self.trash + self.keep != 1:
            raise TidyError("rules.one_action")
        if name and self.trash and not self.selector.has_condition:
            raise TidyError("rules.trash_everything")

    @property
    def is_content_derived(self) -> bool:
        """True if a destination or a reason of this rule reveals file contents."""
        return self.selector.uses_issue_date or self._uses_field_source(FieldSource.TAGS)

    def _uses_field_source(self, source: FieldSource) -> bool:
        return any(template and source in template.sources for template in (self.to, self.rename))

    def exclude_sidecar_matches(self, matches: Sequence[Entry]) -> list[Entry]:
        """Return the `matches` that may move their file group. A sidecar never moves its photo."""
        if self.keep or not self.selector.has_condition:
            return list(matches)
        return [
            e
            for e in matches
            if not e.file_group
            or e.protection_reason
            or e is e.primary_entry
            or e.ext in _STILL_IMAGE_EXTENSIONS
        ]


def _reject_parent_refs_and_env_vars(path: str) -> None:
    if ".." in path.split("/"):
        raise TidyError("rules.climbs")
    if re.match(r"(\$[A-Z_]+|%\w+%)(/|$)", path):
        raise TidyError("rules.variable")
