"""Duplicate detection: by size, then by a hash of the first block, then by a full hash."""

import os
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from xxhash import xxh3_128, xxh3_128_digest

from tui.content.extractors.pipeline import READ_ONLY_FLAGS
from tui.filesystem.entry import FILE, Entry
from tui.filesystem.snapshot import Snapshot
from tui.job import Job
from tui.messages import t

_HEAD_BYTES = 4096
_CHUNK_BYTES = 1 << 18


class DuplicateScanResult(NamedTuple):
    groups: list[list[Entry]]
    hard_links: dict[Entry, Hashable]  # hard links to one inode map to the same value
    unreadable_entries: list[Entry]


def find_duplicates(snapshot: Snapshot, entries: Iterable[Entry], job: Job) -> DuplicateScanResult:
    """Return the groups of identical files among `entries`.

    Empty files, protected files, and groups that are only hard links to one inode are excluded.
    """
    return _DuplicateScanner(snapshot, job).scan_entries(entries)


def _group_by_key(entries: Iterable[Entry], key: Callable[[Entry], Hashable]) -> list[list[Entry]]:
    """Return the groups of two or more `entries` with an equal `key`, ignoring a key of None."""
    groups: dict[Hashable, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(key(entry), []).append(entry)
    groups.pop(None, None)
    return [group for group in groups.values() if len(group) > 1]


class _DuplicateScanner:
    def __init__(self, snapshot: Snapshot, job: Job) -> None:
        self._snapshot = snapshot
        self._job = job
        self._progress_label = t("insight.comparing")
        self._directory_paths: dict[Entry | None, str] = {}
        self._unreadable_entries: list[Entry] = []
        self._processed_bytes = self._total_bytes = 0

    def scan_entries(self, entries: Iterable[Entry]) -> DuplicateScanResult:
        files = (
            entry
            for entry in entries
            if entry.kind is FILE and entry.size and not entry.protection_reason
        )
        size_groups = _group_by_key(files, lambda entry: entry.size)
        self._total_bytes = sum(map(len, size_groups)) * _HEAD_BYTES
        head_groups = [g for group in size_groups for g in _group_by_key(group, self._hash_head)]
        hard_links = self._find_hard_links(head_groups)
        head_groups = [
            group for group in head_groups if len({hard_links.get(e, e) for e in group}) > 1
        ]
        groups = [group for group in head_groups if group[0].size <= _HEAD_BYTES]
        large_file_groups = [group for group in head_groups if group[0].size > _HEAD_BYTES]
        self._processed_bytes, self._total_bytes = (
            0,
            sum(group[0].size * len(group) for group in large_file_groups),
        )
        groups += [
            g for group in large_file_groups for g in _group_by_key(group, self._hash_contents)
        ]
        groups = [group for group in groups if len({hard_links.get(e, e) for e in group}) > 1]
        return DuplicateScanResult(groups, hard_links, self._unreadable_entries)

    def _find_hard_links(self, groups: list[list[Entry]]) -> dict[Entry, Hashable]:
        inode_groups = (
            g for group in groups for g in _group_by_key(group, lambda e: e.inode or None)
        )
        link_groups = (
            g for group in inode_groups for g in _group_by_key(group, self._read_device_id)
        )
        return {entry: link_group[0] for link_group in link_groups for entry in link_group}

    def _read_device_id(self, entry: Entry) -> int | None:
        try:
            return os.lstat(self._get_absolute_path(entry)).st_dev
        except OSError:
            return None

    def _hash_head(self, entry: Entry) -> bytes | None:
        return self._hash_file(
            entry, lambda descriptor: xxh3_128_digest(self._read_chunk(descriptor, _HEAD_BYTES))
        )

    def _hash_contents(self, entry: Entry) -> bytes | None:
        def compute_digest(descriptor: int) -> bytes:
            hasher = xxh3_128()
            while chunk := self._read_chunk(descriptor, _CHUNK_BYTES):
                hasher.update(chunk)
            return hasher.digest()

        return self._hash_file(entry, compute_digest)

    def _hash_file(self, entry: Entry, compute_digest: Callable[[int], bytes]) -> bytes | None:
        try:
            descriptor = os.open(self._get_absolute_path(entry), READ_ONLY_FLAGS)
            try:
                return compute_digest(descriptor)
            finally:
                os.close(descriptor)
        except OSError:
            self._unreadable_entries.append(entry)
            return None

    def _read_chunk(self, descriptor: int, size: int) -> bytes:
        self._job.raise_if_cancelled()
        self._job.report_progress(
            self._progress_label, self._processed_bytes, self._total_bytes, is_byte_count=True
        )
        chunk = os.read(descriptor, size)
        self._processed_bytes += len(chunk)
        return chunk

    def _get_absolute_path(self, entry: Entry) -> str:
        if (directory := entry.parent) not in self._directory_paths:
            self._directory_paths[directory] = self._snapshot.get_absolute_path(
                directory or self._snapshot.root
            )
        return f"{self._directory_paths[directory]}/{entry.name}"
