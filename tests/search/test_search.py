"""--find, search_files and search_history, on model-written documents."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.content.documents import build_docx
from tests.content.test_cache_privacy import is_cached
from tests.support import (
    apply_plan,
    call_tool,
    open_workspace,
    run_cli,
    write_config,
    write_tree,
)
from tui.content import cache_files
from tui.job import Job, JobCancelledError
from tui.paperwork import analysis
from tui.paperwork.corrections import add_kind_corrections
from tui.search import database, index, records, terms

MARKER = "zqmarker"
FILES = {
    "a.txt": "RECEIPT\nMiller Hardware\nDate: 2024-05-16\nHammer 12.50\nTotal 12.50\nCash 20.00",
    "b.txt": "RECEIPT\nCorner Coffee Shop\nDate: 2024-05-17\nCafé crème 3.20\nTotal 3.20",
    "Car/c.txt": "Motor insurance policy\nPolicy number: MP-4471\nThe insurance premium is due.",
    "d.txt": "Minutes. " + "We talked at length. " * 30 + "Leave policy, then insurance.",
    "e.txt": "五金店收据\n锤子一把，目的地是北京。",
    "f.txt": "房屋租赁合同\n北京的押金与租金",
    "HolidayPlan2025.txt": "carpet boxes, Straße",
}


def find_paths(directory, query):
    result = run_cli(directory, "--find", query, "--json")
    assert result.exit_status == 0
    return [match["path"] for match in result.json["matches"]]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("insurance policy", ["Car/c.txt", "d.txt"]),
        ("where are my insurance policies?", ["Car/c.txt", "d.txt"]),
        ("receipt from the hardware shop", ["a.txt"]),
        ("Miller's hammers", ["a.txt"]),
        ("CAFE creme", ["b.txt"]),
        ("hardw", ["a.txt"]),
        ("car", ["Car/c.txt"]),
        ("box strasse", ["HolidayPlan2025.txt"]),
        ("plan 2025", ["HolidayPlan2025.txt"]),
        ("12.50", ["a.txt"]),
        ("ｍｐ-4471", ["Car/c.txt"]),
        ("押金", ["f.txt"]),
        ("锤", ["e.txt"]),
        ("目的地", ["e.txt"]),
        ("我的房屋合同在哪里", ["f.txt"]),
        ("收据 hardware", ["a.txt"]),
        ("金押", []),
        ("hammer zebra giraffe", []),
        ('name:a* NOT "( ^zebra', []),
        ("*", []),
    ],
)
def test_query_returns_files_in_order(directory, query, expected):
    assert find_paths(write_tree(directory, FILES), query) == expected


def test_report_has_snippet_partial_match_and_unreadable_count(directory):
    write_tree(directory, FILES | {"broken.docx": b"PK\x03\x04", "g.docx": build_docx(["A tuba"])})
    result = run_cli(directory, "--find", "tuba zebra", "--json").json
    assert result["matches"] == [{"path": "g.docx", "snippet": "A tuba", "kind": None}]
    assert (result["partial"], result["unreadable"]) == (True, 1)
    assert "No file has every word" in result["reply"] and "1 file could not" in result["reply"]
    assert "北京的押金与租金" in run_cli(directory, "--find", "押金").stdout
    assert run_cli(directory, "--find", " ").exit_status == 2


def test_any_query_is_valid_fts_syntax():
    @settings(derandomize=True, max_examples=200, deadline=None)
    @given(st.text(st.sampled_from('ab1 "*()^:-+,.{}\0\udc80\u0301的发票½_') | st.characters()))
    def check_query(query):
        for term in terms.parse_query(query, has_match):
            assert not has_match(term.expression)

    def has_match(expression):
        return db.execute("SELECT * FROM texts(?)", [expression]).fetchall()

    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE texts USING fts5 (body)")
        check_query()


def test_edit_that_keeps_size_and_mtime_is_noticed(directory):
    file = write_tree(directory, {"a.txt": "apple"}) / "a.txt"
    assert find_paths(directory, "apple") == ["a.txt"]
    original_stat = file.stat()
    file.write_text("mango")
    os.utime(file, ns=(original_stat.st_atime_ns, original_stat.st_mtime_ns))
    assert (find_paths(directory, "apple"), find_paths(directory, "mango")) == ([], ["a.txt"])


def test_files_are_analyzed_again_only_if_kinds_or_logic_change(directory, monkeypatch):
    def record_analysis(path, *arguments):
        analyzed_paths.append(path)
        return analyze_document(path, *arguments)

    analyzed_paths, analyze_document = [], analysis.analyze_document
    monkeypatch.setattr(analysis, "analyze_document", record_analysis)
    write_tree(directory, {"a.txt": "Titration results\nSample 4"})
    assert find_paths(directory, "chemistry") == find_paths(directory, "chemistry") == []
    assert analyzed_paths == ["a.txt"]
    write_config('[kinds.chemistry]\nkeywords = ["titration results"]')
    assert find_paths(directory, "chemistry") == ["a.txt"]
    read_bytes = Path.read_bytes  # an edit of the source code is simulated
    monkeypatch.setattr(Path, "read_bytes", lambda path: read_bytes(path) + b"\n")
    find_paths(directory, "chemistry")
    assert analyzed_paths == ["a.txt"] * 3


def test_logic_version_is_equal_in_another_process():
    code = "from tui.search import records; print(records.compute_logic_version({}))"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    output = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert output.strip() == records.compute_logic_version({})


def test_corrected_kind_is_searched(directory):
    staging = open_workspace(write_tree(directory, {"a.txt": "Tuba lessons"})).staging
    assert find_paths(directory, "contract") == []
    kinds = dict.fromkeys(staging.snapshot.get_children(staging.snapshot.root), "contract")
    add_kind_corrections(staging.create_evaluation_context(Job()).build_kind_corrections(kinds))
    assert find_paths(directory, "contract") == ["a.txt"]


def test_hidden_and_ignored_files_are_not_searched_and_secrets_only_by_name(directory):
    names = [".a.txt", ".b/a.txt", "private/a.txt", "passwords.txt"]
    write_tree(directory, dict.fromkeys(names, MARKER) | {"n.txt": f"api_key = {MARKER}"})
    assert find_paths(directory, MARKER) == ["private/a.txt"]
    write_config('ignore = ["private/"]')
    assert find_paths(directory, MARKER) == []
    assert sorted(find_paths(directory, "txt")) == ["n.txt", "passwords.txt"]
    assert MARKER.encode() not in cache_files.get_cache_path("-index").read_bytes()


def test_other_root_is_not_searched(directory, tmp_path):
    assert find_paths(write_tree(tmp_path / "other", {"a.txt": "red apple"}), "red apple")
    assert find_paths(write_tree(directory, {"a.txt": "red"}), "apple") == []


@pytest.mark.parametrize("max_deletions", [0, 10])
def test_deleted_file_is_erased_by_run_in_other_directory(
    directory, tmp_path, monkeypatch, max_deletions
):
    monkeypatch.setattr(cache_files, "_MAX_INDEX_DELETIONS", max_deletions)
    assert find_paths(write_tree(directory, FILES | {"diary.txt": MARKER}), MARKER)
    (directory / "diary.txt").unlink()
    open_workspace(write_tree(tmp_path / "other", ["a.pdf"])).staging.stage_tidy(Job())
    assert not is_cached(MARKER[2:]) and not is_cached("iary")
    assert find_paths(directory, "hammer") == ["a.txt"]


def test_emptying_the_trash_erases_indexed_text(directory):
    workspace = open_workspace(write_tree(directory, FILES | {"diary.txt": MARKER}))
    call_tool(workspace, "search_files", query=MARKER)
    assert is_cached(MARKER)
    call_tool(workspace, "delete_files", files="diary.txt")
    apply_plan(workspace)
    workspace.empty_trash()
    assert not is_cached(MARKER[2:])


def test_index_is_private_and_recovers_from_corruption(directory):
    assert find_paths(write_tree(directory, FILES), "hammer") == ["a.txt"]
    file = cache_files.get_cache_path(cache_files.INDEX_SUFFIX)
    assert file.stat().st_mode & 0o777 == 0o600
    file.write_bytes(b"damaged" * 999)
    assert find_paths(directory, "hammer") == ["a.txt"]
    run_cli("--clear-cache")
    assert not file.exists()
    file.mkdir()  # cannot be opened, like a file on a read-only disk
    assert find_paths(directory, "hammer") == ["a.txt"]


def test_full_index_searches_names_and_reports_the_rest(directory, monkeypatch):
    monkeypatch.setattr(database, "MAX_INDEX_BYTES", 0)
    result = run_cli(write_tree(directory, FILES), "--find", "carpet", "--json").json
    assert (result["matches"], result["unreadable"]) == ([], len(FILES))
    assert find_paths(directory, "holiday") == ["HolidayPlan2025.txt"]


def test_cancelled_indexing_keeps_names_and_resumes(directory):
    def cancel_and_get_reader():
        job.cancel()
        return staging.reader

    staging, job = open_workspace(write_tree(directory, FILES)).staging, Job()
    with closing(
        index.SearchIndex(staging.snapshot, staging.categories.kind_keywords)
    ) as search_index:
        with pytest.raises(JobCancelledError):
            search_index.refresh_records(cancel_and_get_reader, job)
        results = search_index.find_matches("holiday", Job())
    assert (len(results.matches), results.unread_count) == (1, len(FILES))
    assert find_paths(directory, "hammer") == ["a.txt"]


@pytest.mark.parametrize("request_text", ["where is my motor insurance?", "保单在哪里？"])
def test_location_question_finds_contents_and_selects_them(directory, request_text):
    write_tree(directory, {"c.txt": FILES["Car/c.txt"], "a.txt": FILES["a.txt"]})
    result = run_cli(directory, "--say", request_text, "--say", "move those to Car", "--json").json
    assert [change["to"] for change in result["changes"] if change["from"]] == ["Car/c.txt"]
