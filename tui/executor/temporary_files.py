"""Temporary names for cross-device moves, and cleanup after an interrupted move."""

import os
from collections.abc import Iterable, Iterator
from itertools import count

from tui.executor.deletion import delete_tree
from tui.executor.rename import remove_if_empty, rename_no_replace
from tui.filesystem.inspection import is_directory, is_identical_tree, try_lstat
from tui.filesystem.names import add_number_suffix
from tui.history.recovery import TemporaryItem


def get_sibling_path(path: bytes, name: str) -> bytes:
    return os.path.join(os.path.dirname(path), os.fsencode(name))


def clean_up_temporary_items(directory: str, temporary_items: Iterable[TemporaryItem]) -> None:
    """Clean up `temporary_items`, deleting only data that also exists elsewhere.

    It is safe to interrupt this function at any point.
    """
    for kind, *step_paths, new_name in temporary_items:
        path, counterpart_path = (
            os.fsencode(os.path.join(directory, step_path)) for step_path in step_paths
        )
        if not try_lstat(path):
            continue
        if kind == "copy":
            delete_tree(path)
        elif kind == "reservation":
            remove_if_empty(path)
        elif kind == "renamed_source":
            delete_tree(path, copied_to=counterpart_path)
            if try_lstat(path):
                rename_to_free_name(path, new_name, is_name_taken=True)
        elif try_lstat(counterpart_path) and is_identical_tree(path, counterpart_path):
            delete_copy(path, get_sibling_path(path, new_name))


def delete_copy(path: bytes, temporary_path: bytes) -> None:
    """Delete the copy at `path`. A directory is first renamed to `temporary_path`, so that a partly
    deleted one never has the target's name.
    """
    if is_directory(os.lstat(path)):
        rename_no_replace(path, temporary_path)
        path = temporary_path
    delete_tree(path)


def rename_to_free_name(path: bytes, name: str, *, is_name_taken: bool = False) -> str:
    """Rename `path` to `name` or its first free numbered variant, and return the new name."""
    free_names = iter_free_names(path, name, is_directory=is_directory(os.lstat(path)))
    allowed_names = (
        candidate for candidate in free_names if not is_name_taken or candidate != name
    )
    rename_no_replace(path, get_sibling_path(path, new_name := next(allowed_names)))
    return new_name


def iter_free_names(sibling_path: bytes, name: str, *, is_directory: bool) -> Iterator[str]:
    """Yield the variants of `name` that are unused in the directory of `sibling_path`."""
    candidates = (
        add_number_suffix(name, n, is_directory=is_directory) if n > 1 else name for n in count(1)
    )
    return (
        candidate
        for candidate in candidates
        if not os.path.lexists(get_sibling_path(sibling_path, candidate))
    )
