"""Builds categories, rules and the ignore predicate from the config.

An invalid value raises UsageError.
"""

import os
from collections.abc import Callable

from tui.config.settings import Config
from tui.filesystem import names
from tui.filesystem.categories import normalize_extension
from tui.messages import TidyError, UsageError
from tui.rules.rule import Rule
from tui.rules.taxonomy import Taxonomy

MAX_IGNORE_PATTERN_LENGTH = 1000


def load_categories_and_rules(config: Config) -> tuple[Taxonomy, list[Rule]]:
    categories, rules = _load_taxonomy(config), []
    for name, table, file in config.rules:
        try:
            rules.append(Rule(table, categories, name))
        except TidyError as error:
            raise UsageError("config.bad_rule", file=str(file), name=name, why=str(error)) from None
    return categories, rules


def build_ignore_predicate(config: Config) -> Callable[[str], bool] | None:
    if not config.ignore:
        return None
    from gitmatch import InvalidPatternError

    from tui.filesystem.gitignore import compile_gitignore

    file = str(config.files[-1])
    if max(map(len, config.ignore)) > MAX_IGNORE_PATTERN_LENGTH:
        raise UsageError("config.ignore_too_long", file=file, limit=MAX_IGNORE_PATTERN_LENGTH)
    try:
        match = compile_gitignore(map(names.normalize_filename, config.ignore)).match
    except InvalidPatternError as error:
        raise UsageError("config.bad_ignore", file=file, why=str(error)) from None
    return lambda path: not os.path.isabs(path) and bool(match(names.normalize_filename(path)))


def _load_taxonomy(config: Config) -> Taxonomy:
    file, category_by_extension = str(config.files[-1]), dict[str, str]()
    for name, extensions in config.categories.items():
        try:
            names.validate_name(name)
        except TidyError:
            raise UsageError("config.bad_category", file=file, name=name) from None
        for ext in map(normalize_extension, extensions):
            if (first_category := category_by_extension.setdefault(ext, name)) != name:
                raise UsageError(
                    "config.two_categories",
                    file=file,
                    extension=ext,
                    first=first_category,
                    second=name,
                )
    for name in config.kinds:
        try:
            names.validate_name(name)
        except TidyError:
            raise UsageError("config.bad_kind", file=file, name=name) from None
    return Taxonomy(config.categories, config.kinds)
