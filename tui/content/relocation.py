"""Identifies a file by its bytes, to find it after a move or rename."""

import os
import stat
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from io import BufferedReader
from typing import NamedTuple, cast

from tui.content.cache_files import format_stat_fingerprint
from tui.content.extractor_versions import get_format_name
from tui.content.secrets import is_secret_path
from tui.filesystem.scanner import is_placeholder

MAX_SCANNED_ENTRIES = 200_000


class ContentKey(NamedTuple):
    format_name: str
    size: int
    digest: bytes


def compute_file_digest(path: str, stat_result: os.stat_result) -> bytes | None:
    """Return the SHA-256 of `path`, or None if it is unreadable or differs from `stat_result`."""
    from hashlib import file_digest

    from tui.content.extractors.pipeline import open_regular_file

    with suppress(OSError):
        with open_regular_file(path) as file:
            digest = file_digest(cast("BufferedReader", file), "sha256").digest()
        if format_stat_fingerprint(os.lstat(path)) == format_stat_fingerprint(stat_result):
            return digest
    return None


def find_files_by_content(
    keys: Collection[ContentKey], roots: Iterable[str]
) -> Iterator[tuple[ContentKey, str, os.stat_result]]:
    """Yield at most one file under `roots` for each of `keys`."""
    remaining_keys, format_names = set(keys), {key.format_name for key in keys}
    sizes = {key.size for key in keys}
    for dir_entry in _walk_visible_files(roots):
        if (format_name := get_format_name(dir_entry.name)) not in format_names:
            continue
        try:
            stat_result = os.lstat(path := dir_entry.path)
        except OSError:
            continue
        if (
            stat_result.st_size in sizes
            and stat.S_ISREG(stat_result.st_mode)
            and not (is_placeholder(stat_result) or is_secret_path(path))
            and (digest := compute_file_digest(path, stat_result))
            and (key := ContentKey(format_name, stat_result.st_size, digest)) in remaining_keys
        ):
            yield key, path, stat_result
            remaining_keys.remove(key)
            if not remaining_keys:
                return


def _walk_visible_files(roots: Iterable[str]) -> Iterator[os.DirEntry[str]]:
    """Walk breadth first, so that one large root does not use up `MAX_SCANNED_ENTRIES`."""
    pending, visited, entry_count = deque(roots), set[str](), 0
    while pending:
        if (directory := pending.popleft()) in visited:
            continue
        visited.add(directory)
        with suppress(OSError), os.scandir(directory) as dir_entries:
            for dir_entry in dir_entries:
                if (entry_count := entry_count + 1) > MAX_SCANNED_ENTRIES:
                    return
                if dir_entry.name.startswith((".", "$")):  # includes every trash directory
                    continue
                if dir_entry.is_dir(follow_symlinks=False):
                    pending.append(dir_entry.path)
                else:
                    yield dir_entry
