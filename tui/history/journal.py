"""The write-ahead journal, which is also the history: one SQLite file for all directories.

An operation has one run of steps, and one more for each repair or recovery. A run's steps are
synced to disk before the first is executed. The indices of the incomplete steps are written when
the run ends; after a crash, `infer_recovery_state` derives them from the file system.
"""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from tui.config import database, locations
from tui.history.directory_key import find_or_generate_history_key, register_directory
from tui.messages import TidyError
from tui.plan.change import Counts, OperationSpec
from tui.plan.schedule import Step, parse_steps

_STEPS_PER_LINE = 1000
_VERSION_1_SQL = """
CREATE TABLE IF NOT EXISTS folders (folder BLOB PRIMARY KEY, inode TEXT);
CREATE TABLE IF NOT EXISTS mounts (path BLOB PRIMARY KEY);
CREATE TABLE IF NOT EXISTS operations (
    folder BLOB, number INTEGER, time REAL, request TEXT, kind TEXT, target INTEGER,
    whole INTEGER, state TEXT, counts TEXT, PRIMARY KEY (folder, number));
CREATE TABLE IF NOT EXISTS runs (
    token TEXT PRIMARY KEY, folder BLOB, number INTEGER, not_parked TEXT, not_done TEXT);
CREATE INDEX IF NOT EXISTS runs_by_operation ON runs (folder, number);
CREATE TABLE IF NOT EXISTS steps (token TEXT PRIMARY KEY, steps TEXT);
"""
# The `folder` column becomes an opaque key. A step may have two more fields, for attributes.
_VERSION_2_SQL = """
ALTER TABLE folders ADD COLUMN path BLOB;
ALTER TABLE folders ADD COLUMN identity TEXT;
UPDATE folders SET path = folder;
CREATE TABLE folder_mounts (folder BLOB, path BLOB, PRIMARY KEY (folder, path));
"""
FORMATS = (_VERSION_1_SQL, _VERSION_2_SQL)


class Operation(NamedTuple):
    number: int
    time: float
    request: str
    operation_spec: OperationSpec
    state: str  # "open" (running or interrupted), "done", "rolled back" or "emptied"
    counts: Counts  # the planned counts while `state` is "open"


class Run(NamedTuple):
    token: str  # unique; part of the run's temporary names, and the name of its trash directory
    steps: list[Step]
    unparked_indices: set[int] | None = None  # failed PARK steps; None until all were attempted
    incomplete_indices: set[int] | None = None  # indices in `steps`; None if the run never ended

    def get_completed_steps(self) -> list[Step]:
        incomplete_indices = self.incomplete_indices
        return (
            [step for index, step in enumerate(self.steps) if index not in incomplete_indices]
            if incomplete_indices
            else self.steps
        )


class Journal:
    def __init__(self, directory: str) -> None:
        self.directory = directory
        self.database_path = locations.get_state_directory() / "history.sqlite3"
        self._pinned_key: bytes | None = None

    def get_history_key(self) -> bytes:
        """Return the key of the directory's history, which is stable across renames."""
        keys = self._read_records(bytes, "SELECT :folder")
        return keys[0] if keys else os.fsencode(self.directory)

    @contextmanager
    def pin_key(self) -> Iterator[None]:
        """Fix the history key for the block, even if the directory is renamed or unmounted."""
        with self._open_connection() as connection:
            self._pinned_key = self._resolve_history_key(connection)
        try:
            yield
        finally:
            self._pinned_key = None

    def list_operations(self) -> list[Operation]:
        """Return the directory's operations, oldest first."""
        return self._read_records(
            _parse_operation_row,
            "SELECT number, time, request, kind, target, whole, state, counts FROM operations"
            " WHERE folder = :folder ORDER BY number",
        )

    def read_runs(self, first_number: int, last_number: int = 2**62) -> dict[int, list[Run]]:
        """Return the runs of operations `first_number` to `last_number`, by operation number."""
        runs_by_number: dict[int, list[Run]] = {}
        for number, run in self._read_records(
            _parse_run_row,
            "SELECT number, token, steps, not_parked, not_done FROM runs JOIN steps USING (token)"
            " WHERE folder = :folder AND number BETWEEN :first AND :last"
            " ORDER BY number, runs.rowid",
            first=first_number,
            last=last_number,
        ):
            runs_by_number.setdefault(number, []).append(run)
        return runs_by_number

    def read_operation_numbers_by_run_token(self) -> dict[str, int]:
        """Return a mapping from each run's token to its operation number."""
        query = "SELECT token, number FROM runs WHERE folder = :folder"
        return dict(self._read_records(lambda token, number: (token, number), query))

    def list_all_recorded_mount_points(self) -> list[str]:
        """Return the mount points that operations on any directory have used."""
        return self._read_records(os.fsdecode, "SELECT path FROM mounts")

    def list_directory_mount_points(self) -> list[str]:
        """Return the mount points that this directory's operations used, as step paths."""
        return self._read_records(
            os.fsdecode, "SELECT path FROM folder_mounts WHERE folder = :folder"
        )

    def begin_operation(
        self,
        operation_spec: OperationSpec,
        request: str,
        counts: Counts,
        run: Run,
        mount_points: Iterable[str],
    ) -> int:
        """Record a new open operation with `run` as its first run, and return its number."""
        with self._begin_transaction() as connection:
            key = self._resolve_history_key(connection)
            register_directory(connection, self.directory, key)
            for mount_point in mount_points:
                step_path = os.fsencode(mount_point.removeprefix(self.directory + "/"))
                connection.execute(
                    "INSERT OR IGNORE INTO mounts VALUES (?)", [os.fsencode(mount_point)]
                )
                connection.execute(
                    "INSERT OR IGNORE INTO folder_mounts VALUES (?, ?)", [key, step_path]
                )
            query = "SELECT coalesce(max(number), 0) + 1 FROM operations WHERE folder = ?"
            number: int = connection.execute(query, [key]).fetchone()[0]
            connection.execute(
                "INSERT INTO operations VALUES (?, ?, ?, ?, ?, ?, ?, 'open', ?)",
                [
                    key,
                    number,
                    time.time(),
                    json.dumps(request),
                    *operation_spec,
                    json.dumps(counts),
                ],
            )
            self._insert_run(connection, number, run)
        return number

    def end_open_run_and_add_run(
        self, number: int, run: Run, previous_incomplete_indices: Iterable[int]
    ) -> None:
        """End the open run of operation `number`, if any, and append `run` to the operation."""
        with self._begin_transaction() as connection:
            self._end_run(connection, number, previous_incomplete_indices)
            self._insert_run(connection, number, run)

    def record_parking_result(self, run: Run, failed_indices: Iterable[int]) -> None:
        with self._begin_transaction() as connection:
            query = "UPDATE runs SET not_parked = ? WHERE token = ?"
            connection.execute(query, [json.dumps(sorted(failed_indices)), run.token])

    def update_steps(self, run: Run) -> None:
        with self._begin_transaction() as connection:
            query = "UPDATE steps SET steps = ? WHERE token = ?"
            connection.execute(query, [_serialize_steps(run.steps), run.token])

    def end_operation(
        self,
        number: int,
        incomplete_indices: Iterable[int],
        state: str,
        counts: Counts | None,
        is_complete: bool,
    ) -> None:
        with self._begin_transaction() as connection:
            self._end_run(connection, number, incomplete_indices)
            connection.execute(
                "UPDATE operations SET state = ?, counts = coalesce(?, counts), whole = whole AND ?"
                " WHERE folder = ? AND number = ?",
                [
                    state,
                    counts and json.dumps(counts),
                    is_complete,
                    self._resolve_history_key(connection),
                    number,
                ],
            )

    def mark_operations_trash_emptied(self, numbers: Sequence[int]) -> None:
        with self._begin_transaction() as connection:
            query = "UPDATE operations SET state = 'emptied' WHERE folder = ? AND number = ?"
            key = self._resolve_history_key(connection)
            connection.executemany(query, ([key, number] for number in numbers))

    def _resolve_history_key(self, connection: sqlite3.Connection) -> bytes:
        with self._translate_parse_errors():
            return self._pinned_key or find_or_generate_history_key(connection, self.directory)

    def _insert_run(self, connection: sqlite3.Connection, number: int, run: Run) -> None:
        query = "INSERT INTO runs (token, folder, number) VALUES (?, ?, ?)"
        connection.execute(query, [run.token, self._resolve_history_key(connection), number])
        connection.execute(
            "INSERT INTO steps VALUES (?, ?)", [run.token, _serialize_steps(run.steps)]
        )

    def _end_run(
        self, connection: sqlite3.Connection, number: int, incomplete_indices: Iterable[int]
    ) -> None:
        connection.execute(
            "UPDATE runs SET not_done = ? WHERE folder = ? AND number = ? AND not_done IS NULL",
            [json.dumps(sorted(incomplete_indices)), self._resolve_history_key(connection), number],
        )

    def _read_records[Record](
        self, parse_row: Callable[..., Record], query: str, **parameters: int
    ) -> list[Record]:
        if not os.path.exists(self.database_path):
            return []
        with self._open_connection() as connection:
            rows = connection.execute(
                query, {"folder": self._resolve_history_key(connection), **parameters}
            )
            with self._translate_parse_errors():
                return [parse_row(*row) for row in rows]

    @contextmanager
    def _translate_parse_errors(self) -> Iterator[None]:
        try:
            yield
        except ValueError, TypeError:
            raise TidyError("disk.damaged_store", file=str(self.database_path)) from None

    @contextmanager
    def _begin_transaction(self) -> Iterator[sqlite3.Connection]:
        with self._open_connection() as connection, connection:
            # A commit must survive a power failure, or files could move without a record.
            connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def _open_connection(self) -> Iterator[sqlite3.Connection]:
        with database.open_connection(self.database_path, FORMATS) as connection:
            try:
                yield connection
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:  # a missing table or column
                    raise TidyError("disk.damaged_store", file=str(self.database_path)) from None
                raise


def _serialize_steps(steps: list[Step]) -> str:
    # JSON escapes the surrogates of undecodable names, which SQLite text cannot store. One line per
    # batch: a single `json.dumps` call for all steps would block the UI thread.
    return "\n".join(
        json.dumps(
            steps[start : start + _STEPS_PER_LINE], separators=(",", ":"), check_circular=False
        )
        for start in range(0, len(steps) or 1, _STEPS_PER_LINE)
    )


def _parse_operation_row(*row: Any) -> Operation:
    number, timestamp, request, kind, target, is_complete, state, counts = row
    operation_spec = OperationSpec(kind, target, bool(is_complete))
    return Operation(
        number, timestamp, json.loads(request), operation_spec, state, Counts(*json.loads(counts))
    )


def _parse_run_row(
    number: int, token: str, steps_text: str, *index_lists: str | None
) -> tuple[int, Run]:
    steps = [step for line in steps_text.split("\n") for step in parse_steps(line)]
    unparked_indices, incomplete_indices = (
        None if json_text is None else set(json.loads(json_text)) for json_text in index_lists
    )
    return number, Run(token, steps, unparked_indices, incomplete_indices)
