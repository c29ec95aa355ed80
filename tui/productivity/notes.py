"""Note storage and formatting."""

import time
from datetime import date
from typing import NamedTuple

from tui.filesystem.names import normalize_for_search
from tui.messages import t
from tui.productivity.store import SoftDeleteTable, validate_and_sanitize_text


class Note(NamedTuple):
    number: int
    text: str
    time: float


class NoteStore:
    def __init__(self) -> None:
        self._table = SoftDeleteTable("notes", ", ".join(Note._fields))

    def list_all(self) -> list[Note]:
        return list(map(Note._make, self._table.list_rows()))

    def search(self, query: str) -> list[Note]:
        """Return the notes that contain every word of `query`."""
        words = normalize_for_search(query).split()
        return [
            note
            for note in self.list_all()
            if all(word in normalize_for_search(note.text) for word in words)
        ]

    def save(self, text: str) -> Note:
        return Note._make(
            self._table.insert(text=validate_and_sanitize_text(text), time=time.time())
        )

    def remove(self, number: int) -> Note:
        return Note._make(self._table.remove(number))

    def restore(self, number: int | None = None) -> Note:
        return Note._make(self._table.restore(number))


def format_note(note: Note) -> str:
    text = " ".join(note.text.split())
    return t(
        "desk.note", number=str(note.number), text=text, day=str(date.fromtimestamp(note.time))
    )
