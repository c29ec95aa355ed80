"""The SQLite database of tasks and notes. Rows are soft-deleted, so they can be restored."""

import sqlite3
import time
from contextlib import AbstractContextManager
from typing import Any

from tui.config import database, locations
from tui.messages import TidyError

_SCHEMA_V1 = """
CREATE TABLE IF NOT EXISTS tasks (
    number INTEGER PRIMARY KEY, title TEXT, due TEXT, due_at TEXT, priority TEXT,
    done INTEGER DEFAULT 0, removed REAL);
CREATE TABLE IF NOT EXISTS notes (number INTEGER PRIMARY KEY, text TEXT, time REAL, removed REAL);
"""
MIGRATIONS = (_SCHEMA_V1,)
MAX_TEXT_CHARACTERS = 4000


def validate_and_sanitize_text(text: str) -> str:
    if not text.strip():
        raise TidyError("desk.empty")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise TidyError("desk.too_long", limit=MAX_TEXT_CHARACTERS)
    return text.strip().encode(errors="backslashreplace").decode()


class SoftDeleteTable:
    """A table with soft deletion. Row numbers are stable and never reused."""

    def __init__(self, table_name: str, columns: str) -> None:
        self._table_name = table_name
        self._columns = columns
        self._database_path = locations.get_data_directory() / "desk.sqlite3"

    def list_rows(self) -> list[Any]:
        if not self._database_path.exists():
            return []
        with database.open_connection(self._database_path, MIGRATIONS) as connection:
            query = f"SELECT {self._columns} FROM {self._table_name} WHERE removed IS NULL"
            return connection.execute(f"{query} ORDER BY number").fetchall()

    def insert(self, **values: object) -> Any:
        with self._begin_transaction() as connection:
            placeholders = ", ".join("?" * len(values))
            query = f"INSERT INTO {self._table_name} ({', '.join(values)}) VALUES ({placeholders})"
            return self._fetch_row(
                connection, connection.execute(query, [*values.values()]).lastrowid
            )

    def update(self, number: int, **values: object) -> Any:
        with self._begin_transaction() as connection:
            assignments = ", ".join(f"{column} = ?" for column in values)
            query = (
                f"UPDATE {self._table_name} SET {assignments} WHERE number = ? AND removed IS NULL"
            )
            if not connection.execute(query, [*values.values(), number]).rowcount:
                raise TidyError(f"desk.no_such_{self._table_name}", n=number)
            return self._fetch_row(connection, number)

    def remove(self, number: int) -> Any:
        return self.update(number, removed=time.time())

    def restore(self, number: int | None) -> Any:
        """Restore row `number`, or the most recently removed row if `number` is None."""
        with self._begin_transaction() as connection:
            row = connection.execute(
                f"SELECT number FROM {self._table_name} WHERE removed IS NOT NULL"
                " AND number = coalesce(?, number) ORDER BY removed DESC",
                [number],
            ).fetchone()
            if not row:
                raise TidyError("desk.nothing_removed")
            connection.execute(
                f"UPDATE {self._table_name} SET removed = NULL WHERE number = ?", row
            )
            return self._fetch_row(connection, row[0])

    def _fetch_row(self, connection: sqlite3.Connection, number: int | None) -> Any:
        query = f"SELECT {self._columns} FROM {self._table_name} WHERE number = ?"
        return connection.execute(query, [number]).fetchone()

    def _begin_transaction(self) -> AbstractContextManager[sqlite3.Connection]:
        return database.open_transaction(self._database_path, MIGRATIONS)
