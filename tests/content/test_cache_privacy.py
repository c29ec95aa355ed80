"""The cache directory contains no text of secrets, or of files that no longer exist."""

import os
import re
import sqlite3
from contextlib import closing

import pytest

from tests.content.documents import build_docx
from tests.support import apply_plan, call_tool, open_workspace, write_tree
from tui.config import locations
from tui.content import cache, secrets
from tui.content.metadata import MAX_TEXT_CHARS
from tui.job import Job

MARKER = "marker7719"


def read_cache_bytes():
    return b"".join(file.read_bytes() for file in locations.get_cache_directory().iterdir())


def is_cached(text):
    return text.encode() in read_cache_bytes()


def search_directory(directory):
    workspace = open_workspace(directory)
    call_tool(workspace, "list_files", text_contains="absent")
    return workspace


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("passwords.txt", MARKER),
        ("银行密码.docx", build_docx([MARKER])),
        ("notes.txt", f"api_key = {MARKER}"),
        ("notes.docx", build_docx([f"password: {MARKER}"])),
        ("long.log", "line\n" * (MAX_TEXT_CHARS // 2) + f"password={MARKER}"),
    ],
    ids=["name", "chinese name", "text", "worker", "late segment"],
)
def test_sensitive_file_is_not_cached(directory, name, content):
    search_directory(write_tree(directory, {name: content, "menu.txt": "lentil soup"}))
    assert is_cached("lentil soup")
    assert not is_cached(MARKER)


def test_cached_excerpt_is_deleted_when_search_finds_later_secret(directory):
    staging = open_workspace(
        write_tree(directory, {"a.txt": f"{MARKER}\n" * 9999 + "secret: abcd"})
    ).staging
    staging.reader.read_contents(staging.snapshot.get_children(staging.snapshot.root), Job())
    assert is_cached(MARKER)
    search_directory(directory)
    assert not is_cached(MARKER)


@pytest.mark.parametrize(
    "secret",
    [
        *(prefix + "A1" * 20 for prefix in "sk- rk_live_ AKIA ASIA ghp_ gho_ ghu_ ghs_".split()),
        *(prefix + "A1" * 20 for prefix in "ghr_ github_pat_ glpat- xoxb- AIza hf_".split()),
        *(
            f"{name}: abcd"
            for name in "Passwd SECRET api-key a_token 密碼 口令 私钥 助记词".split()
        ),
        "eyJ" + "a" * 200 + ".eyJ",
        "Bearer " + "a" * 20,
        "PRIVATE KEY-----",
        "db://user:word@host",
    ],
)
def test_keyword_filter_passes_every_kind_of_secret_at_any_offset(secret):
    assert re.search(secrets.SECRET_TEXT_PATTERN, secret)
    assert all(secrets.contains_secret(" " * offset + secret) for offset in range(3800, 4200, 7))


def test_emptying_the_trash_erases_cached_text(directory):
    workspace = search_directory(
        write_tree(directory, {"a.txt": MARKER * 999, "b.txt": "lentil soup"})
    )
    assert is_cached(MARKER)
    call_tool(workspace, "delete_files", files="a.txt")
    apply_plan(workspace)
    workspace.empty_trash()
    assert is_cached("lentil soup")
    assert not is_cached(MARKER) and not is_cached("a.txt")


def test_locked_cache_is_deleted_when_the_trash_is_emptied(directory):
    workspace = search_directory(write_tree(directory, {"a.txt": MARKER}))
    with closing(sqlite3.connect(cache.get_cache_path())) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        workspace.empty_trash()
    assert not is_cached(MARKER)


def test_externally_deleted_files_are_pruned_by_run_in_other_directory(directory, tmp_path):
    files = {f"{index}.txt": f"<{index}>" * (index * 7 % 400 + 1) for index in range(200)}
    search_directory(write_tree(directory, files))
    os.utime(directory, (1e9, 1e9))  # old enough for its fingerprint to be stored
    search_directory(directory)
    for index in range(0, 200, 2):
        (directory / f"{index}.txt").unlink()
    open_workspace(write_tree(tmp_path / "other", ["a.pdf"])).staging.stage_tidy(Job())
    content = read_cache_bytes()
    assert [i for i in range(200) if f"<{i}>".encode() in content] == list(range(1, 200, 2))


def test_cache_of_the_released_version_is_deleted(directory):
    file = locations.make_private_directory(locations.get_cache_directory()) / "contents.sqlite3"
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("CREATE TABLE facts (file TEXT UNIQUE, stamp, stored, facts)")
        connection.execute("INSERT INTO facts VALUES ('1:2', '', 9e9, ?)", [MARKER])
    file.with_name("contents.sqlite3-journal").write_bytes(bytes(512) + MARKER.encode())
    open_workspace(write_tree(directory, {"a.txt": "lentil soup"})).staging.stage_tidy(Job())
    assert not is_cached(MARKER)
    search_directory(directory)
    assert is_cached("lentil soup")
