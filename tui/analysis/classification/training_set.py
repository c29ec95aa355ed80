"""Selection of candidate directories and their training examples, without reading contents."""

import re

from tui.filesystem.categories import OTHER_CATEGORY, Categories
from tui.filesystem.entry import DIRECTORY, FILE, Entry
from tui.filesystem.snapshot import Snapshot
from tui.job import Job

_MAX_SCANNED_DIRECTORIES = 40
# Directories that cameras create: numbered ones (100CANON, 101CANON) and vendor-specific ones.
_CAMERA_DIRECTORY_PATTERN = re.compile(r"[1-9]\d\d[A-Z_][A-Z\d_]{4}|AVCHD|M4ROOT|MP_ROOT|CANONMSC")


def list_example_files(snapshot: Snapshot, directory: Entry) -> list[Entry]:
    """Return the unprotected files in `directory`, with only the primary entry of a file group."""
    children = snapshot.get_children(directory)
    return [
        e for e in children if e.kind is FILE and not e.protection_reason and e is e.primary_entry
    ]


def _is_camera_directory(directory: Entry) -> bool:
    """Return True if a camera created `directory`, so that it implies no topic."""
    parent = directory.parent
    if not parent:
        return False
    if parent.name == "DCIM" and directory.name[:3].isdigit() and len(directory.name) == 8:
        return True
    is_on_memory_card = directory.name in ("MISC", "PRIVATE") and any(
        sibling.name == "DCIM" for sibling in parent.children or ()
    )
    return is_on_memory_card or bool(_CAMERA_DIRECTORY_PATTERN.fullmatch(directory.name))


def has_multiple_custom_directories(snapshot: Snapshot, categories: Categories) -> bool:
    """Return True if at least two directories that are not named after a category contain files.
    Return False once `_MAX_SCANNED_DIRECTORIES` is exceeded.
    """
    queue, user_directory_count = [snapshot.root], 0
    for directory in queue:
        for child in snapshot.get_children(directory):
            if (
                child.kind is not DIRECTORY
                or child.protection_reason
                or _is_camera_directory(child)
            ):
                continue
            if len(queue) > _MAX_SCANNED_DIRECTORIES:
                return False
            if snapshot.is_traversable(child):
                queue.append(child)
                user_directory_count += not categories.find_canonical_name(child.name) and bool(
                    list_example_files(snapshot, child)
                )
                if user_directory_count == 2:
                    return True
    return False


def list_candidate_directories(
    snapshot: Snapshot, categories: Categories, base_directory: Entry, job: Job
) -> list[Entry]:
    """Return the traversable directories at and below `base_directory`, except the root, camera
    directories, and the top-level directory of the Other category.
    """
    directories = [
        e for e in (base_directory, *snapshot.walk(base_directory, job)) if e.kind is DIRECTORY
    ]
    return [
        directory
        for directory in directories
        if directory is not snapshot.root
        and snapshot.is_traversable(directory)
        and not any(map(_is_camera_directory, (directory, *directory.get_ancestors())))
        and not (
            directory.parent is snapshot.root
            and categories.find_canonical_name(directory.name) == OTHER_CATEGORY
        )
    ]
