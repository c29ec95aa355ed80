import pytest

from tests.support import run_cli, write_tree
from tui.config.database import open_connection
from tui.messages import TidyError

MIGRATION_1 = "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept');"
MIGRATION_2 = "ALTER TABLE notes ADD COLUMN colour TEXT DEFAULT 'red';"


def read_notes(file, *migrations):
    with open_connection(file, migrations) as db:
        return db.execute("SELECT * FROM notes").fetchall()


def test_older_store_is_upgraded_once(tmp_path):
    file = tmp_path / "store"
    assert read_notes(file, MIGRATION_1) == [("kept",)]
    assert (
        read_notes(file, MIGRATION_1, MIGRATION_2)
        == read_notes(file, MIGRATION_1, MIGRATION_2)
        == [("kept", "red")]
    )
    with pytest.raises(TidyError, match="newer"):
        read_notes(file, MIGRATION_1)


def test_failed_upgrade_is_rolled_back(tmp_path):
    file = tmp_path / "store"
    read_notes(file, MIGRATION_1)
    with pytest.raises(TidyError):
        read_notes(file, MIGRATION_1, "DELETE FROM notes;", "ALTER TABLE absent ADD COLUMN x;")
    assert read_notes(file, MIGRATION_1) == [("kept",)]


def test_clear_cache_preserves_stores_in_the_same_directory(directory, tmp_path, monkeypatch):
    for kind in ("CACHE", "STATE", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / "all"))
    run_cli(write_tree(directory, ["a.txt"]), "--tidy", "--yes")
    run_cli(directory, "--say", "note: buy milk")
    app_directory = write_tree(tmp_path / "all/tidy-tui", ["weather.json", "contents.sqlite3"])
    run_cli("--clear-cache")
    assert sorted(path.name for path in app_directory.glob("*.*")) == [
        "desk.sqlite3",
        "history.sqlite3",
    ]
