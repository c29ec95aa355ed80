"""The index's SQLite database. `content/cache_files.py` erases deleted files from it."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import RLock
from typing import NamedTuple

from tui.content.cache_files import (
    DIRECTORIES_SCHEMA,
    INDEX_SUFFIX,
    connect_private_database,
    delete_cache_files,
    get_cache_path,
    scrub_index,
)
from tui.search.records import COLUMN_WEIGHTS, TextColumns
from tui.search.terms import MATCH_END, MATCH_START

MAX_INDEX_BYTES = 500_000_000
_LOCK_TIMEOUT_SECONDS = 10
_FULL_RETRY_SECONDS = 7 * 86_400  # until text that did not fit is tried again
_SNIPPET_TOKENS = 28
_SCHEMA_VERSION = 1  # an index of any other version is deleted
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, root BLOB, directory BLOB, name BLOB, stamp TEXT,
    version TEXT, expires REAL, is_unread INTEGER, kind TEXT, UNIQUE (directory, name, root)
);
CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5 (
    {", ".join(TextColumns._fields)}, tokenize = 'unicode61 remove_diacritics 2'
);
CREATE TRIGGER IF NOT EXISTS delete_text AFTER DELETE ON files
    BEGIN DELETE FROM texts WHERE rowid = old.id; END;
{DIRECTORIES_SCHEMA}
PRAGMA user_version = {_SCHEMA_VERSION};
COMMIT;
"""
_MATCHES_SQL = "FROM texts CROSS JOIN files ON id = texts.rowid WHERE texts MATCH ? AND root = ?"
_DELETE_FILE_SQL = "DELETE FROM files WHERE directory = ? AND name = ? AND root = ?"

type FileKey = tuple[bytes, bytes]  # the absolute directory, with its final slash, and the name


class FileRecord(NamedTuple):
    key: FileKey
    fingerprint: str
    columns: TextColumns
    version: str = ""  # empty until the file has been read
    expiry_time: float = float("inf")
    is_unread: bool = True
    kind: str = ""


class IndexDatabase:
    """The records of the files under `root`. Any thread may call any method."""

    def __init__(self, root: bytes) -> None:
        self._root = root
        self._lock = RLock()
        self._db: sqlite3.Connection | None = None
        self._is_in_memory = False

    @contextmanager
    def _use_connection(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._db is None:
                self._db = self._connect()
            with self._db:
                yield self._db

    def _connect(self) -> sqlite3.Connection:
        if self._is_in_memory:
            db = sqlite3.connect(":memory:", check_same_thread=False)
        else:
            db = connect_private_database(get_cache_path(INDEX_SUFFIX), _LOCK_TIMEOUT_SECONDS)
        try:
            if (version := db.execute("PRAGMA user_version").fetchone()[0]) == 0:
                db.executescript(_SCHEMA)
            elif version != _SCHEMA_VERSION:
                raise sqlite3.DatabaseError(f"the index has schema version {version}")
        except sqlite3.Error:
            db.close()
            raise
        return db

    def reset_after_error(self, error: Exception, *, use_memory: bool) -> None:
        """Reconnect on next use. Delete the file if `error` shows that it is corrupt."""
        with self._lock:
            self.close()
            self._is_in_memory = use_memory
            if not isinstance(error, OSError | sqlite3.OperationalError):
                delete_cache_files(f"{INDEX_SUFFIX}*")

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def read_file_states(self, now: float) -> dict[bytes, dict[bytes, str]]:
        """Return "FINGERPRINT VERSION" by directory and name. An expired record has no version."""
        states: dict[bytes, dict[bytes, str]] = {}
        query = (
            "SELECT directory, name, stamp || ' ' || iif(expires > ?, version, '') "
            "FROM files WHERE root = ?"
        )
        with self._use_connection() as db:
            for directory, name, state in db.execute(query, [now, self._root]):
                states.setdefault(directory, {})[name] = state
        return states

    def erase_files(self, keys: Sequence[FileKey]) -> None:
        if keys:
            with self._use_connection() as db:
                db.executemany(_DELETE_FILE_SQL, [(*key, self._root) for key in keys])
                scrub_index(db)

    def write_records(self, records: Sequence[FileRecord]) -> None:
        """Insert or replace `records`. If the index is full, store only their names."""
        with self._use_connection() as db:
            if _measure_used_bytes(db) > MAX_INDEX_BYTES and (
                db.execute("DELETE FROM files WHERE root != ?", [self._root]).rowcount
            ):
                scrub_index(db)
            is_full = _measure_used_bytes(db) > MAX_INDEX_BYTES
            # FTS5 flushes its buffer at each deletion of an older row, so deletions come first.
            db.executemany(_DELETE_FILE_SQL, [(*record.key, self._root) for record in records])
            texts = []
            for record in records:
                is_unread = record.is_unread or is_full
                expiry_time = time.time() + _FULL_RETRY_SECONDS if is_full else record.expiry_time
                row_id = db.execute(
                    "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                    (
                        *(self._root, *record.key, record.fingerprint, record.version),
                        *(expiry_time, is_unread, record.kind),
                    ),
                ).lastrowid
                columns = record.columns._replace(body="") if is_full else record.columns
                texts.append((row_id, *columns))
            names = ", ".join(TextColumns._fields)
            db.executemany(f"INSERT INTO texts (rowid, {names}) VALUES (?, ?, ?, ?, ?, ?)", texts)
            directories = {record.key[:1] for record in records}
            db.executemany("INSERT OR IGNORE INTO directories VALUES (?, NULL)", directories)

    def count_unread_files(self) -> int:
        with self._use_connection() as db:
            query = "SELECT count(*) FROM files WHERE is_unread AND root = ?"
            return int(db.execute(query, [self._root]).fetchone()[0])

    def has_match(self, expression: str) -> bool:
        with self._use_connection() as db:
            query = f"SELECT 1 {_MATCHES_SQL} LIMIT 1"
            return bool(db.execute(query, [expression, self._root]).fetchall())

    def find_matching_ids(self, expression: str) -> list[int]:
        with self._use_connection() as db:
            rows = db.execute(f"SELECT id {_MATCHES_SQL}", [expression, self._root])
            return [row_id for (row_id,) in rows]

    def rank_matches(self, expression: str) -> list[tuple[int, bytes, bytes, str]]:
        """Return the id, directory, name and kind of each match, best first."""
        query = (
            f"SELECT id, files.directory, files.name, files.kind {_MATCHES_SQL} "
            f"ORDER BY bm25(texts, {COLUMN_WEIGHTS}), 2, 3"
        )
        with self._use_connection() as db:
            return db.execute(query, [expression, self._root]).fetchall()

    def read_snippets(self, expression: str, row_ids: Iterable[int]) -> dict[int, str]:
        """Return the text around the best match in each body, with the matches marked.

        If only the fields match, or there is no body, return the fields.
        """
        body, fields = (
            f"snippet(texts, {TextColumns._fields.index(name)}, ?1, ?2, '…', {_SNIPPET_TOKENS})"
            for name in ("body", "fields")
        )
        # The plus makes FTS5 expand each prefix once, instead of once for each row.
        query = (
            f"SELECT rowid, {body}, {fields} FROM texts WHERE texts MATCH ?3 "
            f"AND +rowid IN ({', '.join(map(str, row_ids))})"
        )
        with self._use_connection() as db:
            rows = db.execute(query, [MATCH_START, MATCH_END, expression]).fetchall()
        return {
            row_id: next((text for text in texts if MATCH_START in text), texts[0] or texts[1])
            for row_id, *texts in rows
        }


def _measure_used_bytes(db: sqlite3.Connection) -> int:
    query = (
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    return int(db.execute(query).fetchone()[0])
