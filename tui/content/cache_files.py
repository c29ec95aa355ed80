"""What the content store and the search index share: their files, and finding stale rows.

Each database has a table `files(id, directory, name, stamp, ...)` and a table `directories`.
"""

import os
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from tui.config import locations

PREDICTIONS_SUFFIX = "-guesses"
INDEX_SUFFIX = "-index"
DIRECTORIES_SCHEMA = "CREATE TABLE IF NOT EXISTS directories (path BLOB PRIMARY KEY, stamp TEXT);"
_TIMESTAMP_RESOLUTION_NS = 2 * 10**9  # that of FAT, the coarsest
_MAX_INDEX_DELETIONS = 2000  # deleting more rows would delay a command that does not search


def get_cache_path(suffix: str = "") -> Path:
    return locations.get_cache_directory() / f"contents.sqlite3{suffix}"


def clear_cache() -> int:
    """Delete the cache files and return the number of bytes freed.

    Files are selected by name, because XDG variables may put the history in the same directory.
    """
    freed_bytes, directory = 0, locations.get_cache_directory()
    for file in [
        *directory.glob(f"{get_cache_path().name}*"),
        *directory.glob(locations.FORECAST_CACHE_FILE),
    ]:
        freed_bytes += file.stat().st_size
        file.unlink(missing_ok=True)
    return freed_bytes


def delete_cache_files(suffix_pattern: str) -> None:
    for file in get_cache_path().parent.glob(get_cache_path(suffix_pattern).name):
        with suppress(OSError):
            file.unlink()


def connect_private_database(path: Path, timeout_seconds: float = 1) -> sqlite3.Connection:
    locations.make_private_directory(path.parent)
    if not path.exists():  # closing a descriptor would release this process's locks on the file
        path.touch(mode=0o600)
    db = sqlite3.connect(path, timeout=timeout_seconds, check_same_thread=False)
    db.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;")
    return db


def format_stat_fingerprint(stat: os.stat_result) -> str:
    # Inodes are reused and modification times are copied, but no program can set the ctime.
    return f"{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"


def split_path(path: str) -> tuple[bytes, bytes]:
    """Return the directory, with its final separator, and the name. os.path.split is slower."""
    encoded_path = os.fsencode(path if os.sep == "/" else path.replace(os.sep, "/"))
    index = encoded_path.rfind(b"/") + 1
    return encoded_path[:index], encoded_path[index:]


def _read_file_fingerprint(path: bytes) -> str | None:
    try:
        return format_stat_fingerprint(os.lstat(path))
    except OSError:
        return None


def _read_directory_fingerprint(path: bytes) -> str | None:
    """Return the fingerprint of the directory `path`, or None if it is missing or was modified so
    recently that another change could leave its timestamps equal.
    """
    try:
        stat_result = os.stat(path)
    except OSError:
        return None
    is_recent = time.time_ns() - stat_result.st_mtime_ns < _TIMESTAMP_RESOLUTION_NS
    return None if is_recent else format_stat_fingerprint(stat_result)


class StaleRows:
    """The rows of `db` whose file is missing or changed.

    Unless `is_exhaustive`, a directory whose fingerprint is unchanged is skipped.
    """

    def __init__(self, db: sqlite3.Connection, *, is_exhaustive: bool) -> None:
        self._db = db
        self.fingerprints_by_id: dict[int, str] = {}  # as stored
        self._changed_directories: list[tuple[str | None, bytes]] = []
        self._unused_directories: list[tuple[bytes]] = []
        for directory, stored_fingerprint in db.execute("SELECT * FROM directories").fetchall():
            fingerprint = _read_directory_fingerprint(directory)
            if is_exhaustive or fingerprint is None or fingerprint != stored_fingerprint:
                self._check_directory(directory)
            if fingerprint != stored_fingerprint:
                self._changed_directories.append((fingerprint, directory))

    def _check_directory(self, directory: bytes) -> None:
        query = "SELECT id, name, stamp FROM files WHERE directory = ?"
        rows = self._db.execute(query, [directory]).fetchall()
        stale_rows = {
            row_id: fingerprint
            for row_id, name, fingerprint in rows
            if _read_file_fingerprint(directory + name) != fingerprint
        }
        self.fingerprints_by_id |= stale_rows
        if len(stale_rows) == len(rows):
            self._unused_directories.append((directory,))

    def delete_rows(self) -> bool:
        """Delete the rows that were not updated meanwhile. Return True if there was any."""
        deleted_count = 0
        with self._db as db:
            for statement, parameters in (
                ("DELETE FROM files WHERE id = ? AND stamp = ?", self.fingerprints_by_id.items()),
                (
                    "DELETE FROM directories WHERE path = ? "
                    "AND NOT EXISTS (SELECT 1 FROM files WHERE directory = path)",
                    self._unused_directories,
                ),
            ):
                if parameters:
                    deleted_count += db.executemany(statement, parameters).rowcount
            if self._changed_directories:
                statement = "UPDATE directories SET stamp = ? WHERE path = ?"
                db.executemany(statement, self._changed_directories)
        return deleted_count > 0


def scrub_index(db: sqlite3.Connection) -> None:
    """Remove all traces of deleted rows. FTS5 keeps their terms until its segments are merged."""
    with db:
        db.execute("INSERT INTO texts (texts) VALUES ('optimize')")
    db.execute("VACUUM")


def prune_index(*, is_exhaustive: bool = False, secret_path: str = "") -> None:
    """Erase missing and changed files, and `secret_path`, from the search index.

    If that fails or is too slow, delete the index, which is rebuilt from the content store.
    """
    if not os.path.exists(path := get_cache_path(INDEX_SUFFIX)):
        return
    is_erasure_due = is_exhaustive
    try:
        with closing(connect_private_database(path)) as db:
            stale_rows = StaleRows(db, is_exhaustive=is_exhaustive)
            query = "SELECT id, stamp FROM files WHERE directory = ? AND name = ? AND NOT is_unread"
            stale_rows.fingerprints_by_id.update(db.execute(query, split_path(secret_path)))
            is_erasure_due |= bool(stale_rows.fingerprints_by_id)
            if len(stale_rows.fingerprints_by_id) <= _MAX_INDEX_DELETIONS:
                if stale_rows.delete_rows() or is_exhaustive:
                    scrub_index(db)
                return
    except OSError, sqlite3.Error:
        if not is_erasure_due:
            return
    delete_cache_files(f"{INDEX_SUFFIX}*")
