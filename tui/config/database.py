"""Access to the app's private, versioned SQLite stores. An unrecognized file is not modified."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from tui.config import locations
from tui.messages import TidyError


@contextmanager
def open_connection(file: Path, migrations: Sequence[str]) -> Iterator[sqlite3.Connection]:
    """Open `file` and upgrade its schema. `migrations[i]` upgrades version `i` to `i + 1`.

    SQLite's default rollback journal is used: WAL does not work in a home directory on NFS.
    """
    try:
        locations.make_private_directory(file.parent)
        if not file.exists():
            file.touch(mode=0o600)
        with closing(sqlite3.connect(file, timeout=30, isolation_level=None)) as db:
            if _read_schema_version(db) < len(migrations):
                _upgrade_schema(db, migrations)
            if _read_schema_version(db) > len(migrations):
                raise TidyError("disk.newer_store", file=str(file))
            yield db
    except (OSError, sqlite3.OperationalError) as error:
        raise TidyError("disk.store_failed", file=str(file), why=str(error)) from None
    except sqlite3.DatabaseError:
        raise TidyError("disk.damaged_store", file=str(file)) from None


@contextmanager
def open_transaction(file: Path, migrations: Sequence[str]) -> Iterator[sqlite3.Connection]:
    """Acquire the write lock immediately, so that concurrent instances wait instead of failing."""
    with open_connection(file, migrations) as db, db:
        db.execute("BEGIN IMMEDIATE")
        yield db


def _read_schema_version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _upgrade_schema(db: sqlite3.Connection, migrations: Sequence[str]) -> None:
    """Apply the pending `migrations` atomically, and only once if instances start concurrently."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        for version, script in list(enumerate(migrations, 1))[_read_schema_version(db) :]:
            for statement in script.split(";"):
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {version}")
