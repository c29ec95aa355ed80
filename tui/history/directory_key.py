"""Lookup of the key under which the journal stores the history of a directory."""

import os
import sqlite3
import stat
from contextlib import suppress
from itertools import count

from tui.filesystem.identity import (
    assign_directory_identity,
    get_birth_time_ns,
    read_directory_identity,
)
from tui.filesystem.inspection import is_same_time_within_fat_rounding, try_lstat
from tui.plan.change import Action
from tui.plan.schedule import Step, parse_steps

_SAMPLED_RUN_COUNT = 20
_SAMPLED_STEP_COUNT = 25


def find_or_generate_history_key(database: sqlite3.Connection, directory: str) -> bytes:
    """Return the key of the history of `directory`, or an unused key if it has none."""
    path, identity = os.fsencode(directory), read_directory_identity(directory)
    key = _find_recorded_key(database, directory, identity)
    candidate_keys = (path + b"\0%d" % number if number else path for number in count())
    query = "SELECT 1 FROM folders WHERE folder = ?"
    return key or next(k for k in candidate_keys if not database.execute(query, [k]).fetchone())


def register_directory(database: sqlite3.Connection, directory: str, key: bytes) -> None:
    """Record the current path and identity of `directory` under `key`."""
    identity = read_directory_identity(directory)
    query = "SELECT 1 FROM folders WHERE identity = ? AND folder != ?"
    if identity is None or database.execute(query, [identity, key]).fetchone():
        identity = assign_directory_identity(directory)
    row = [key, str(os.stat(directory).st_ino), os.fsencode(directory), identity]
    database.execute("INSERT OR REPLACE INTO folders VALUES (?, ?, ?, ?)", row)


def _find_recorded_key(
    database: sqlite3.Connection, directory: str, identity: str | None
) -> bytes | None:
    path, inode = os.fsencode(directory), ""
    with suppress(OSError):
        inode = str(os.stat(directory).st_ino)
    rows: list[tuple[bytes, str, bytes, str | None]] = database.execute(
        "SELECT folder, inode, path, identity FROM folders"
        " WHERE identity = :identity OR path = :path OR (inode = :inode AND identity IS NULL)"
        " ORDER BY path != :path, rowid DESC",
        {"identity": identity, "path": path, "inode": inode},
    ).fetchall()
    for key, _, recorded_path, recorded_identity in rows:
        is_match = identity and recorded_identity == identity
        if is_match and not _is_copy_of_recorded_directory(
            directory, os.fsdecode(recorded_path), identity
        ):
            return key
    for key, recorded_inode, recorded_path, recorded_identity in rows:
        # Format 1 recorded no identity. A directory that reuses an inode was created after the last
        # operation, so the birth time distinguishes it.
        if recorded_identity is None and recorded_inode == inode:
            query = "SELECT coalesce(max(time), 0) FROM operations WHERE folder = ?"
            [last_operation_time] = database.execute(query, [key]).fetchone()
            predates_last_operation = get_birth_time_ns(directory) / 1e9 <= last_operation_time
            if predates_last_operation and _is_same_directory(
                directory, os.fsdecode(recorded_path)
            ):
                return key
        elif recorded_identity is None and identity is None:
            return key  # only the path is available for comparison
        elif recorded_path != path:
            continue
        # A directory that was restored from a backup is recognised by its files.
        if _contains_recently_moved_items(
            database, directory, key, compare_times=recorded_identity is not None
        ):
            return key
    return None


def _is_same_directory(directory: str, other_path: str) -> bool:
    with suppress(OSError):
        return os.path.samefile(directory, other_path)
    return False


def _is_copy_of_recorded_directory(
    directory: str, recorded_path: str, identity: str | None
) -> bool:
    """Return True if `directory` is a copy or snapshot of the one still at `recorded_path`."""
    return (
        not _is_same_directory(directory, recorded_path)
        and read_directory_identity(recorded_path) == identity
    )


def _contains_recently_moved_items(
    database: sqlite3.Connection, directory: str, key: bytes, *, compare_times: bool
) -> bool:
    """Return True if `directory` contains at least half of a sample of the items that the latest
    run with moves inside the directory moved.
    """
    query = (
        "SELECT substr(steps, 1, instr(steps || char(10), char(10))), not_done"
        " FROM runs JOIN steps USING (token) WHERE folder = ? ORDER BY runs.rowid DESC LIMIT ?"
    )
    for first_batch, incomplete_steps_json in database.execute(query, [key, _SAMPLED_RUN_COUNT]):
        is_complete = incomplete_steps_json == "[]"
        # A parked item has left its temporary name by the end of a complete run.
        actions = (Action.MOVE,) if is_complete else (Action.MOVE, Action.PARK)
        steps = [
            s
            for s in parse_steps(first_batch)
            if s.action in actions and not os.path.isabs(s.target)
        ]
        if sampled_steps := steps[:_SAMPLED_STEP_COUNT]:
            match_count = sum(
                _matches_step_source(step, os.path.join(directory, path), compare_times)
                for step in sampled_steps
                for path in ((step.target,) if is_complete else (step.source, step.target))
            )
            return 2 * match_count >= len(sampled_steps)
    return False


def _matches_step_source(step: Step, path: str, compare_times: bool) -> bool:
    try:
        stat_result = try_lstat(path)
    except OSError:
        return False
    if not stat_result or stat.S_IFMT(stat_result.st_mode ^ step.mode):
        return False
    is_same_mtime = not compare_times or is_same_time_within_fat_rounding(
        stat_result.st_mtime_ns, step.mtime_ns
    )
    return is_same_mtime and (stat.S_ISDIR(step.mode) or stat_result.st_size == step.size)
