"""The content store: a persistent cache of extracted content, so that a file is read once.

It is optional: if it is locked, corrupt or on a full disk, files are read again. It never stores
the text of a secret. Content that is expensive to extract also has the digest of its file, by which
it follows a move. A row is erased once its file is neither at its path nor under a recorded root.
"""

import os
import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing, suppress

from tui.content import metadata
from tui.content.cache_files import (
    DIRECTORIES_SCHEMA,
    PREDICTIONS_SUFFIX,
    StaleRows,
    connect_private_database,
    delete_cache_files,
    format_stat_fingerprint,
    get_cache_path,
    prune_index,
    split_path,
)
from tui.content.extractor_versions import get_format_name, get_format_version
from tui.content.metadata import NEEDS_OCR, ExtractedContent
from tui.content.relocation import ContentKey, compute_file_digest, find_files_by_content
from tui.content.secrets import is_secret_path

MAX_CACHE_BYTES = 200_000_000
MAX_AGE_DAYS = 30  # of a row without a digest
_MAX_HASHED_BYTES = 500_000_000
_MAX_ROOT_COUNT = 50
_BATCH_BYTES = 4_000_000
_BATCH_SECONDS = 2  # bounds the OCR results that a killed process loses
_READS_PER_TRANSACTION = 100  # locking the database costs more than reading a row
_ROW_OVERHEAD_BYTES = 200  # in addition to the encoded content
_SCHEMA_VERSION = 4  # a cache of any other version is deleted; version 0 stored secrets
_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, directory BLOB, name BLOB, stamp TEXT, stored REAL,
    format BLOB, size INTEGER, digest BLOB, version TEXT, content BLOB, UNIQUE (directory, name)
);
CREATE INDEX IF NOT EXISTS by_age ON files (stored) WHERE digest IS NULL;
CREATE INDEX IF NOT EXISTS by_size ON files (size, format, digest) WHERE digest IS NOT NULL;
CREATE TABLE IF NOT EXISTS roots (path BLOB UNIQUE);
{DIRECTORIES_SCHEMA}
PRAGMA user_version = {_SCHEMA_VERSION};
COMMIT;
"""
_INSERT_DIRECTORY_SQL = "INSERT OR REPLACE INTO directories VALUES (?, NULL)"

type _Row = tuple[bytes, bytes, str, float, bytes, int, bytes | None, str, bytes]


def prune_cache(root: str = "") -> None:
    """Erase the content of missing files, after looking for them in `root` and the recorded roots.

    Never create a cache.
    """
    if os.path.exists(get_cache_path()):
        ContentCache(root).close()
    else:
        prune_index()


def prune_cache_fully_or_delete() -> None:
    """Check every row and rewrite the databases, or delete them if that fails."""
    is_scrubbed = False
    if os.path.exists(get_cache_path()):
        with closing(ContentCache()) as cache:
            is_scrubbed = cache.prune_rows(is_exhaustive=True)
    delete_cache_files(PREDICTIONS_SUFFIX if is_scrubbed else "*")
    prune_index(is_exhaustive=True)


def record_move_destinations(directories: Iterable[str]) -> None:
    """Record `directories` as roots, so that content follows the files that were moved there."""
    if os.path.exists(get_cache_path()):
        with (
            suppress(OSError, sqlite3.Error),
            closing(connect_private_database(get_cache_path())) as db,
            db,
        ):
            _insert_roots(db, directories)


def _insert_roots(db: sqlite3.Connection, roots: Iterable[str]) -> None:
    db.executemany("INSERT OR REPLACE INTO roots VALUES (?)", [[os.fsencode(r)] for r in roots])
    db.execute(
        "DELETE FROM roots WHERE rowid NOT IN (SELECT rowid FROM roots ORDER BY 1 DESC LIMIT ?)",
        [_MAX_ROOT_COUNT],
    )


def _is_expensive(format_name: str, size: int, content: ExtractedContent) -> bool:
    """Return whether extracting `content` again would cost more than hashing the file."""
    if size > _MAX_HASHED_BYTES:
        return False
    if format_name.startswith("media."):
        return content.is_ocr_applied and "photo" in format_name
    return bool(content.layout) or ("." in format_name and not format_name.startswith("plain."))


class ContentCache:
    """A cache connection for one batch of reads under the directory `root`, on one thread."""

    def __init__(self, root: str = "") -> None:
        self._root = root
        self._pending_rows: list[_Row] = []
        self._pending_bytes = self._read_count = 0
        self._flushed_at = time.monotonic()
        self._paths_with_ocr: set[str] = set()  # for which `get` returned recognized text
        # A batch that exceeds this budget keeps its first rows, instead of evicting them for later
        # ones. Rows may fill as little as half of their pages.
        self._remaining_bytes = MAX_CACHE_BYTES // 2
        self._db: sqlite3.Connection | None = None
        try:
            self._db = db = connect_private_database(get_cache_path())
            if db.execute("PRAGMA user_version").fetchone()[0] != _SCHEMA_VERSION:
                if get_cache_path().stat().st_size:
                    db.close()
                    delete_cache_files("*")
                    self._db = db = connect_private_database(get_cache_path())
                db.executescript(_SCHEMA)
            query = "SELECT 1 FROM roots WHERE path = ?"
            if root and not db.execute(query, [os.fsencode(root)]).fetchall():
                with suppress(sqlite3.OperationalError), db:
                    _insert_roots(db, [root])
        except (OSError, sqlite3.Error) as error:
            self._disable_after_error(error)
        self.prune_rows()
        prune_index()

    def prune_rows(self, *, is_exhaustive: bool = False) -> bool:
        """Delete expired rows and those of missing or changed files. Return True on success.

        Unless `is_exhaustive`, skip each directory whose fingerprint is unchanged.
        """
        if not (db := self._db):
            return False
        try:
            stale_rows = StaleRows(db, is_exhaustive=is_exhaustive)
            for row_id in self._relocate_rows(db, stale_rows.fingerprints_by_id):
                del stale_rows.fingerprints_by_id[row_id]
            query = "SELECT id, stamp FROM files WHERE digest IS NULL AND stored < ?"
            expiry = time.time() - MAX_AGE_DAYS * 86_400
            stale_rows.fingerprints_by_id.update(db.execute(query, [expiry]))
            if stale_rows.delete_rows() or is_exhaustive:
                # secure_delete misses the copies that moving a row between pages leaves behind.
                db.execute("VACUUM")
        except sqlite3.Error as error:
            self._disable_after_error(error)
        return self._db is not None

    def _relocate_rows(self, db: sqlite3.Connection, row_ids: Iterable[int]) -> list[int]:
        """Assign each of `row_ids` to a file with the same bytes. Return the ids that have one."""
        query = "SELECT format, size, digest FROM files WHERE id = ? AND digest IS NOT NULL"
        ids_by_key = {
            ContentKey(os.fsdecode(format_name), size, digest): row_id
            for row_id in row_ids
            for format_name, size, digest in db.execute(query, [row_id])
        }
        if not ids_by_key:
            return []
        roots = [os.fsdecode(path) for (path,) in db.execute("SELECT path FROM roots")]
        moves = [
            (*split_path(path), format_stat_fingerprint(stat_result), ids_by_key[key], key.digest)
            for key, path, stat_result in find_files_by_content(
                ids_by_key, filter(None, [self._root, *reversed(roots)])
            )
        ]
        with db:
            # Without a name first, so that a row that moves to another's path does not replace it.
            db.executemany(
                "UPDATE files SET name = NULL WHERE id = ? AND digest = ?", [m[3:] for m in moves]
            )
            db.executemany(
                "UPDATE OR REPLACE files SET directory = ?, name = ?, stamp = ? "
                "WHERE id = ? AND digest = ?",
                moves,
            )
            db.executemany(_INSERT_DIRECTORY_SQL, {move[:1] for move in moves})
        return [move[3] for move in moves]

    def get(self, path: str, stat_result: os.stat_result) -> ExtractedContent | None:
        if not (db := self._db):
            return None
        directory, name = split_path(path)
        format_name = get_format_name(os.fsdecode(name))
        try:
            self._read_count += 1
            if self._read_count % _READS_PER_TRANSACTION == 0:
                self.end_read_transaction()
            if not db.in_transaction:
                db.execute("BEGIN")
            rows = db.execute(
                "SELECT version, content FROM files WHERE directory = ? AND name = ? AND stamp = ?",
                (directory, name, format_stat_fingerprint(stat_result)),
            ).fetchall()
            self._remaining_bytes -= sum(len(row[1]) + _ROW_OVERHEAD_BYTES for row in rows)
            content = _decode_best_content(rows, format_name) or self._find_content_by_digest(
                db, path, stat_result, format_name
            )
        except (sqlite3.Error, ValueError) as error:
            self._disable_after_error(error)
            return None
        if content and content.is_ocr_applied:
            self._paths_with_ocr.add(path)
        return content

    def _find_content_by_digest(
        self, db: sqlite3.Connection, path: str, stat_result: os.stat_result, format_name: str
    ) -> ExtractedContent | None:
        """Return the content of a file with the same bytes, and store it for `path` too."""
        source = "FROM files WHERE size = ? AND format = ? AND digest"
        key = stat_result.st_size, os.fsencode(format_name)
        if not db.execute(f"SELECT 1 {source} IS NOT NULL LIMIT 1", key).fetchall():
            return None
        self.end_read_transaction()
        if not (digest := compute_file_digest(path, stat_result)):
            return None
        rows = db.execute(f"SELECT version, content {source} = ? LIMIT 20", (*key, digest))
        content = _decode_best_content(rows.fetchall(), format_name)
        if content and not is_secret_path(path):
            self._queue_row(path, stat_result, format_name, digest, content)
        return content

    def end_read_transaction(self) -> None:
        """End the transaction that `get` began, so that other processes can write meanwhile."""
        if self._db:
            self._db.commit()

    def put(self, path: str, stat_result: os.stat_result, content: ExtractedContent) -> None:
        if content.has_secret:
            self._erase_secret(path)
        if content.has_secret or not self._db or is_secret_path(path):
            return
        lacks_ocr = not content.is_ocr_applied and NEEDS_OCR in content.skip_reasons
        if lacks_ocr and path in self._paths_with_ocr:
            return  # a longer read without OCR must not replace recognized text
        format_name, digest = get_format_name(os.path.basename(path)), None
        if _is_expensive(format_name, stat_result.st_size, content):
            digest = compute_file_digest(path, stat_result)
        if self._remaining_bytes > 0 or (digest and content.is_ocr_applied):
            self._queue_row(path, stat_result, format_name, digest, content)

    def _queue_row(
        self,
        path: str,
        stat_result: os.stat_result,
        format_name: str,
        digest: bytes | None,
        content: ExtractedContent,
    ) -> None:
        encoded_content = metadata.encode_content(content)
        self._pending_rows.append(
            (
                *split_path(path),
                format_stat_fingerprint(stat_result),
                time.time(),
                os.fsencode(format_name),
                stat_result.st_size,
                digest,
                get_format_version(format_name, content.is_ocr_applied),
                encoded_content,
            )
        )
        self._pending_bytes += len(encoded_content) + _ROW_OVERHEAD_BYTES
        self._remaining_bytes -= len(encoded_content) + _ROW_OVERHEAD_BYTES
        is_overdue = time.monotonic() - self._flushed_at > _BATCH_SECONDS
        if is_overdue or self._pending_bytes > _BATCH_BYTES:
            self._flush_rows()

    def _erase_secret(self, path: str) -> None:
        """Erase the rows of `path`, because an excerpt that ends before a secret may be stored."""
        prune_index(secret_path=path)
        key = split_path(path)
        self._pending_rows = [row for row in self._pending_rows if row[:2] != key]
        if not self._db:
            return
        try:
            with self._db as db:
                db.execute("DELETE FROM files WHERE directory = ? AND name = ?", key)
        except sqlite3.Error as error:
            self._disable_after_error(error)

    def close(self) -> None:
        self._flush_rows()
        if self._db:
            self._db.close()

    def _flush_rows(self) -> None:
        self.end_read_transaction()
        rows, self._pending_rows, self._pending_bytes = self._pending_rows, [], 0
        self._flushed_at = time.monotonic()
        if not self._db or not rows:
            return
        try:
            with self._db as db:
                db.executemany(f"INSERT OR REPLACE INTO files VALUES (NULL{', ?' * 9})", rows)
                directories = {row[:1] for row in rows}
                db.executemany("INSERT OR IGNORE INTO directories VALUES (?, NULL)", directories)
            while get_cache_path().stat().st_size > MAX_CACHE_BYTES and _evict_rows(self._db):
                pass
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                self._pending_rows = [row for row in rows if row[6]]  # retried by the next flush
            else:
                self._disable_after_error(error)

    def _disable_after_error(self, error: Exception) -> None:
        if self._db:
            self._db.close()
        self._db = None
        if not isinstance(error, OSError | sqlite3.OperationalError):
            delete_cache_files("*")  # the database is corrupt; the next run creates a new one


def _decode_best_content(
    rows: list[tuple[str, bytes]], format_name: str
) -> ExtractedContent | None:
    """Return the content of one of `rows` whose version is current, preferring one with OCR."""
    for is_ocr_applied in (True, False):
        for version, encoded_content in rows:
            if version == get_format_version(format_name, is_ocr_applied):
                return metadata.decode_content(encoded_content)
    return None


def _evict_rows(db: sqlite3.Connection) -> bool:
    """Delete the oldest tenth of the rows without a digest, or of all rows if there is none."""
    with db:
        return any(
            db.execute(
                f"DELETE FROM files WHERE id IN (SELECT id FROM {source} ORDER BY stored "
                f"LIMIT (SELECT count(*) / 10 + 1 FROM {source}))"
            ).rowcount
            for source in ("files WHERE digest IS NULL", "files")
        )
