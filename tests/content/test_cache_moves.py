"""Stored content follows its file, and is never served for another file."""

import os
import shutil
import time

import pytest

import tui
from tests.support import apply_plan, call_tool, open_workspace, write_tree
from tui.config import locations
from tui.content import cache, extractor_versions
from tui.content.metadata import NEEDS_OCR, ExtractedContent

SCAN = ExtractedContent(text="recognized9931", is_ocr_applied=True)


def store_content(root, path, content=SCAN):
    content_cache = cache.ContentCache(str(root))
    content_cache.get(str(path), path.stat())
    content_cache.put(str(path), path.stat(), content)
    content_cache.close()


def load_content(root, path):
    content_cache = cache.ContentCache(str(root))
    content = content_cache.get(str(path), path.stat())
    content_cache.close()
    return content


def is_scan_stored():
    files = locations.get_cache_directory().iterdir()
    return any(SCAN.text.encode() in file.read_bytes() for file in files)


@pytest.fixture
def scan(directory):
    write_tree(directory, {"In/scan.jpg": "pixels", "Out/": ""})
    store_content(directory, directory / "In/scan.jpg")
    return directory / "In/scan.jpg"


@pytest.fixture
def raise_version(monkeypatch):
    def raise_module_version(module):
        monkeypatch.setitem(extractor_versions.EXTRACTOR_VERSIONS, module, 99)
        extractor_versions.get_format_version.cache_clear()

    yield raise_module_version
    extractor_versions.get_format_version.cache_clear()


def test_content_follows_external_move_noticed_from_another_root(directory, scan, tmp_path):
    target = scan.rename(directory / "Out/receipt.jpeg")
    cache.prune_cache(str(write_tree(tmp_path / "other", ["a.txt"])))
    assert load_content(directory, target) == SCAN


def test_content_follows_renamed_root(directory, scan):
    root = directory.rename(directory.with_name("renamed"))
    assert load_content(root, root / "In/scan.jpg") == SCAN


def test_content_follows_move_by_the_app_out_of_the_root(directory, scan, tmp_path):
    destination = write_tree(tmp_path / "disk", ["other.txt"])
    workspace = open_workspace(directory)
    workspace.reconfigure(workspace.config._replace(places={"backup": str(destination)}))
    call_tool(workspace, "move_files", files="In/scan.jpg", to="backup/2024")
    apply_plan(workspace)
    cache.prune_cache(str(directory))
    assert load_content(destination, destination / "2024/scan.jpg") == SCAN


def test_swapped_files_keep_their_own_content(directory, scan):
    other, other_content = scan.with_name("other.jpg"), SCAN._replace(text="other")
    other.write_text("PIXELS")
    store_content(directory, other, other_content)
    temporary = scan.rename(scan.with_name("temporary"))
    other.rename(scan)
    temporary.rename(other)
    assert (load_content(directory, scan), load_content(directory, other)) == (other_content, SCAN)


def test_copy_shares_content_that_outlives_the_original(directory, scan):
    copy = shutil.copyfile(scan, directory / "Out/copy.jpg")
    assert load_content(directory, copy) == SCAN
    scan.unlink()
    assert load_content(directory, copy) == SCAN


def test_same_inode_size_and_mtime_with_other_bytes_is_a_miss(directory, scan):
    original_stat = scan.stat()
    scan.write_text("PIXELS")
    os.utime(scan, ns=(original_stat.st_atime_ns, original_stat.st_mtime_ns))
    assert load_content(directory, scan.rename(directory / "Out/scan.jpg")) is None
    assert not is_scan_stored()


@pytest.mark.parametrize("target", ["passwords.jpg", ".Trash/scan.jpg", "../outside.jpg"])
def test_content_is_erased_after_move_to_secret_hidden_or_unknown_path(directory, scan, target):
    (directory / ".Trash").mkdir()
    assert is_scan_stored()
    scan.rename(directory / target)
    cache.prune_cache(str(directory))
    assert not is_scan_stored()


def test_only_inexpensive_content_expires(directory, scan, monkeypatch):
    note = write_tree(directory, {"a.txt": "note"}) / "a.txt"
    store_content(directory, note, ExtractedContent(text="note"))
    future_time = time.time() + 400 * 86_400
    monkeypatch.setattr(time, "time", lambda: future_time)
    monkeypatch.setattr(tui, "__version__", "99.0")
    assert (load_content(directory, scan), load_content(directory, note)) == (SCAN, None)


@pytest.mark.parametrize(("module", "expected"), [("pdf", SCAN), ("ocr", None), ("media", None)])
def test_version_invalidates_only_its_extractor(directory, scan, raise_version, module, expected):
    raise_version(module)
    assert load_content(directory, scan) == expected


def test_read_without_ocr_does_not_replace_recognized_text(directory, scan):
    store_content(directory, scan, ExtractedContent(skip_reasons=(NEEDS_OCR,)))
    assert load_content(directory, scan) == SCAN


def test_eviction_spares_recognized_text(directory, scan, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 100_000)
    for index in range(8):
        note = write_tree(directory, {f"{index}.txt": "note"}) / f"{index}.txt"
        store_content(directory, note, ExtractedContent(text="word " * 5000))
    assert load_content(directory, directory / "0.txt") is None
    assert load_content(directory, scan) == SCAN
