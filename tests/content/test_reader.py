import json
import os
import shutil
import subprocess
import threading
from contextlib import closing
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.content.documents import (
    build_docx,
    build_jpeg,
    build_mp3,
    build_mp4,
    build_mp4_box,
    build_pdf,
    build_tiff,
    build_zip,
)
from tests.support import call_tool, get_staged_paths, open_workspace, write_tree
from tui.content import cache, cache_files, reader, worker_pool
from tui.content.extractors import packages
from tui.content.extractors.pipeline import extract_first_segment
from tui.job import Job, JobCancelledError
from tui.messages import t


def read_directory_contents(directory, max_chars=4000, job=None):
    staging = open_workspace(directory).staging
    contents = staging.reader.read_contents(
        staging.snapshot.get_children(staging.snapshot.root), job or Job(), max_chars
    )
    return {
        entry.name: extracted._replace(error_key=extracted.error_key and t(extracted.error_key))
        for entry, extracted in contents.items()
    }


def write_and_extract(directory, name, content, max_chars=4000):
    """Write `content` to `name` and extract it in process, which is faster than a worker."""
    write_tree(directory, {name: content})
    return extract_first_segment(str(directory / name), name.rpartition(".")[2], max_chars)


def find_files_containing(directory, phrase):
    workspace = open_workspace(directory)
    call_tool(workspace, "move_files", text_contains=phrase, to="Found")
    return sorted(get_staged_paths(workspace))


@pytest.fixture
def started_processes(monkeypatch):
    """The list of subprocesses that the test starts."""
    processes, popen = [], subprocess.Popen

    def start_process(*arguments, **options):
        processes.append(popen(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", start_process)
    return processes


ODT_CONTENT = "<d xmlns:t='t'><t:h>Lease</t:h><t:p>due<t:s/>in <t:span>May</t:span></t:p></d>"
HTML_DOCUMENT = "<title>Lease</title><script>hidden()</script><p>due <b>i</b>n&#32;May</p>"


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [
        ("a.pdf", build_pdf([["x"], ["due in", "May"]], "Lease"), "Lease"),
        ("b.pdf", build_pdf([["due in May"]], "Microsoft Word - b.doc"), ""),
        ("a.docx", build_docx(["Lease"], ["du", "e in M", "ay"]), "Lease"),
        ("a.pptx", build_zip({"ppt/slides/slide1.xml": "<s><p><t>due in May.</t></p></s>"}), ""),
        ("a.odt", build_zip({"content.xml": ODT_CONTENT}), "Lease"),
        (
            "a.epub",
            build_zip({"c.xhtml": HTML_DOCUMENT, "c.opf": "<p><title>Emma</title></p>"}),
            "Emma",
        ),
        ("a.html", HTML_DOCUMENT, "Lease"),
        ("a.rtf", r"{\rtf1\ansi due {\b in} May}", ""),
        ("a.eml", "Subject: Lease\nContent-Transfer-Encoding: base64\n\nZHVlIGluIE1heQ==", "Lease"),
        ("a.txt", "# Lease\r\n\r\ndue in May", "Lease"),
        ("b.txt", "---\ntags: x\ntitle: 'Lease'\n---\ndue in May", "Lease"),
        ("c.txt", "---\ntags: x\n---\n\n## Lease\ndue in May", "Lease"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 8 else "",
)
def test_extracts_text_and_title(directory, name, content, title):
    extracted = write_and_extract(directory, name, content)
    assert "due in May" in " ".join(extracted.text.split())
    assert "hidden" not in extracted.text
    assert extracted.title == title


def test_extracts_capture_dates_and_tags(directory):
    capture_date = datetime(2021, 4, 11, 15, 47, 53)
    tiff_block = build_tiff("2021:04:11 15:47:53", "Pixel 8")
    assert write_and_extract(directory, "a.jpg", build_jpeg())[:2] == (capture_date, "Pixel 8")
    assert write_and_extract(directory, "a.nef", tiff_block)[:2] == (capture_date, "Pixel 8")
    assert (
        write_and_extract(
            directory, "a.cr3", build_mp4_box(b"ftyp", b"crx ") + build_mp4_box(b"CMT1", tiff_block)
        ).capture_date
        == capture_date
    )
    assert (
        write_and_extract(
            directory, "a.raf", b"FUJIFILMCCD-RAW " + bytes(99) + build_jpeg()
        ).capture_date
        == capture_date
    )
    assert (
        write_and_extract(directory, "b.jpg", build_jpeg("0000:00:00 00:00:00")).capture_date
        is None
    )
    assert (
        write_and_extract(directory, "a.mp4", build_mp4(int(capture_date.timestamp()))).capture_date
        == capture_date
    )
    assert write_and_extract(directory, "b.mp4", build_mp4(-2_082_844_800)).capture_date is None
    quicktime_items = {"creationdate": "2021-04-11T15:47:53+0800", "model": "iPhone"}
    movie = build_mp4(
        10**9, {f"com.apple.quicktime.{key}": value for key, value in quicktime_items.items()}
    )
    assert write_and_extract(directory, "a.mov", movie)[:2] == (capture_date, "iPhone")
    assert write_and_extract(directory, "a.mp3", build_mp3("晴天", "AC/DC", "Live"))[2:5] == (
        "晴天",
        "AC/DC",
        "Live",
    )


@pytest.mark.parametrize(
    ("tags", "encoding"), [(("晴天", "周杰伦", "Live"), "gbk"), (("Größe", "Björk", ""), "latin-1")]
)
def test_decodes_audio_tags_in_legacy_encodings(directory, tags, encoding):
    content = build_mp3(*(tag.encode(encoding).decode("latin-1") for tag in tags))
    assert write_and_extract(directory, "a.mp3", content)[2:5] == tags


def test_search_matches_text_in_any_encoding(directory, started_processes):
    text = "会议纪要\r\n增值税发\r\n票号码：12345\r\n"
    files = {
        f"{encoding}.txt": text.encode(encoding)
        for encoding in ("gbk", "utf-16", "utf-8", "utf-8-sig")
    }
    files["big-endian.txt"] = ("\ufeff" + text).encode("utf-16-be")
    files["mostly-english.csv"] = ("id,name\n" + "1,abc\n" * 50_000 + "2,发票\n").encode()
    files["short.txt"] = "invoice 发票".encode("gbk")
    files["no-extension"] = text.encode("gbk")
    files["coloured.log"] = "\x1b[31merror\x1b[0m 发票\n".encode()
    write_tree(directory, files | {"other.txt": "合同"})
    assert find_files_containing(directory, "发票") == sorted(files)
    assert not started_processes


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n" + "1,abc\n" * 500 + "2,发票\n",
        "The total of this order is due within thirty days. " * 40 + "发票编号 12",
        "发票号码,客户\n" + "".join(f"INV-{n},ACME Ltd,2026-01-02\n" for n in range(2000)),
    ],
    ids=["one cell", "prose", "a heading"],
)
def test_ambiguous_encoding_is_matched_or_reported(directory, text):
    write_tree(directory, {"a.txt": text.encode("gbk"), "clean.txt": text.replace("发票", "合同")})
    workspace = open_workspace(directory)
    call_tool(workspace, "move_files", text_contains="发票", to="Found")
    reasons = {
        entry.name: reason
        for entry, reason in workspace.staging.plan.iter_kept_and_blocked_entries()
    }
    assert "a.txt" in get_staged_paths(workspace) or "UTF-8" in reasons["a.txt"]
    assert "clean.txt" not in {*reasons, *get_staged_paths(workspace)}


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-16"])
@pytest.mark.parametrize("offset", range(3))
def test_decodes_text_truncated_inside_a_character(directory, encoding, offset):
    text = "a" * offset + "本周的会议纪要和发票已经整理完毕，请大家查看。" * 2000
    assert (
        write_and_extract(directory, "long.txt", text.encode(encoding)).text[:1000] == text[:1000]
    )


def test_search_normalizes_typographic_characters(directory):
    write_tree(directory, {"a.txt": "The CLIENT’S o\ufb03ce in\u00a0Ko\u0308ln, in\u00advoice"})
    assert find_files_containing(directory, "client's office in köln, invoice") == ["a.txt"]


def test_unreadable_files_report_error_key(directory, monkeypatch):
    monkeypatch.setattr(packages, "MAX_UNPACKED_SIZE", 1_000_000)
    nested_entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    entity_bomb_xml = f'<!DOCTYPE d [<!ENTITY e0 "ha">{nested_entities}]><d>&e9;</d>'
    files = {
        "cut.pdf": (build_pdf([["x"]])[:60], "damaged"),
        "scan.pdf": (build_pdf([[]]), "no_text"),
        "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(99), "password"),
        "junk.xlsx": (b"junk", "damaged"),
        "bomb.docx": (build_zip({"word/document.xml": "<d>" + " " * 2_000_000}), "too_big"),
        "laughs.docx": (
            build_zip({"word/document.xml": entity_bomb_xml}),
            "damaged",
        ),
    }
    for name, (content, reason) in files.items():
        assert write_and_extract(directory, name, content).error_key == reason, name


def test_protected_files_symlinks_and_pipes_are_never_opened(directory, tmp_path):
    write_tree(tmp_path, {"outside.txt": "secret"})
    write_tree(
        directory,
        {".hidden.txt": "secret", "a.txt": "secret", "a.txt.part": "secret", "b.txt": "b"},
    )
    os.symlink(tmp_path / "outside.txt", directory / "link.txt")
    os.mkfifo(directory / "pipe.txt")
    assert {
        name: extracted.text
        for name, extracted in read_directory_contents(directory).items()
        if extracted.text
    } == {"b.txt": "b"}
    for special_file_name in ("link.txt", "pipe.txt"):
        assert (
            extract_first_segment(str(directory / special_file_name), "txt", 9).error_key
            == "denied"
        )


def test_timeout_kills_worker_and_other_files_are_read(directory, monkeypatch):
    monkeypatch.setattr(worker_pool, "TIMEOUT_SECONDS", 1.0)
    slow_document = build_zip({"word/document.xml": b"<d>" + b"<a/>" * 10_000_000})
    write_tree(directory, {"a.docx": slow_document, "b.docx": build_docx(["fine"])})
    contents = read_directory_contents(directory)
    assert "too long" in contents["a.docx"].error_key
    assert contents["b.docx"].text == "fine\n"


def test_cancellation_kills_workers(directory, started_processes):
    write_tree(
        directory, {"a.docx": build_zip({"word/document.xml": b"<d>" + b"<a/>" * 10_000_000})}
    )
    job = Job()
    threading.Timer(0.3, job.cancel).start()
    with pytest.raises(JobCancelledError):
        read_directory_contents(directory, job=job)
    assert [process.wait(5) for process in started_processes] in ([-9], [])


def test_worker_does_not_import_from_working_directory(directory, monkeypatch):
    write_tree(directory, {"json.py": "open('ran', 'w')", "a.docx": build_docx(["fine"])})
    monkeypatch.chdir(directory)
    assert read_directory_contents(directory)["a.docx"].text == "fine\n"
    assert not (directory / "ran").exists()


def test_second_run_reads_only_changed_files(directory, started_processes):
    write_tree(directory, {"a.docx": build_docx(["one two"])})
    assert read_directory_contents(directory, 3)["a.docx"].text == "one"
    assert read_directory_contents(directory)["a.docx"].text == "one two\n"
    assert read_directory_contents(directory, 5)["a.docx"].text == "one t"
    assert len(started_processes) == 2
    original_stat = os.stat(directory / "a.docx")
    write_tree(directory, {"a.docx": build_docx(["two one"])})
    os.utime(directory / "a.docx", ns=(original_stat.st_atime_ns, original_stat.st_mtime_ns))
    assert read_directory_contents(directory)["a.docx"].text == "two one\n"


def test_cache_is_private_bounded_and_recovers_from_corruption(directory, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 100_000)
    write_tree(directory, {f"{n}.txt": f"{n} " * 1500 for n in range(80)})
    expected, file = read_directory_contents(directory), cache.get_cache_path()
    assert 20_000 < file.stat().st_size <= 100_000
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    file.write_bytes(b"damaged" * 999)
    assert read_directory_contents(directory) == read_directory_contents(directory) == expected
    assert cache_files.clear_cache() > 20_000
    assert not list(file.parent.iterdir())


def test_text_files_above_in_process_limit_are_read_by_workers(
    directory, started_processes, monkeypatch
):
    monkeypatch.setattr(reader, "_MAX_IN_PROCESS_FILES", 2)
    write_tree(
        directory, {f"{n}.txt": ("发票" if n % 2 else "合同").encode("utf-16") for n in range(6)}
    )
    assert find_files_containing(directory, "发票") == ["1.txt", "3.txt", "5.txt"]
    assert started_processes


def test_oversized_batch_keeps_first_rows_cached(directory, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 200_000)
    write_tree(directory, {f"{n:03}.txt": "word " * 600 for n in range(200)})
    for _ in range(2):
        read_directory_contents(directory)
        with closing(cache.ContentCache()) as content_cache:
            assert content_cache.get(str(directory / "000.txt"), (directory / "000.txt").stat())
            assert not content_cache.get(str(directory / "199.txt"), (directory / "199.txt").stat())


def test_file_without_extension_is_categorized_by_signature(directory):
    write_tree(
        directory,
        {
            "paper": build_pdf([["x"]]),
            "photo": build_jpeg(),
            "notes": "BMW service",
            "blob": b"\0\1",
        },
    )
    workspace = open_workspace(directory)
    workspace.staging.stage_tidy(Job())
    directories = {
        name: path.partition("/")[0] for name, path in get_staged_paths(workspace).items()
    }
    assert directories == {
        "paper": "Documents",
        "photo": "Images",
        "notes": "Other",
        "blob": "Other",
    }


@pytest.fixture
def samples_directory():
    if "TIDY_DATA" not in os.environ:
        pytest.skip("TIDY_DATA is not set")
    return Path(os.environ["TIDY_DATA"], "samples")


def test_sample_media_metadata_matches_exiftool(samples_directory):
    photos, audio = (
        read_directory_contents(samples_directory / "photos"),
        read_directory_contents(samples_directory / "audio"),
    )
    for name, tags in json.loads((samples_directory / "photos.expected.json").read_text()).items():
        date = tags.get("DateTimeOriginal", tags.get("CreateDate"))
        capture_date = date and datetime.strptime(date[:19], "%Y:%m:%d %H:%M:%S")
        assert photos[name][:2] == (capture_date, tags.get("Model", "")), name
    for name, tags in json.loads((samples_directory / "audio.expected.json").read_text()).items():
        assert audio[name][2:5] == tuple(tags.get(k, "") for k in ("Title", "Artist", "Album"))


def test_sample_documents_match_expected_phrases(samples_directory, directory):
    shutil.copytree(samples_directory / "documents", directory, dirs_exist_ok=True)
    for invoice in (samples_directory / "invoices").glob("*.pdf"):
        shutil.copy(invoice, directory)
    phrases = {
        "RECEIPT-2024-TXN-98765_retail_purchase.pdf": "TechMart Electronics",
        "google-doc-document.pdf": "better than ugly. Explicit is better",
        "habibi.pdf": "حَبيبي",
        "imagemagick-images.pdf": "Background",
        "multicolumn.pdf": "Two-Column Document",
        "test.docx": "314b0a30-5b04-470b-b9f7-eed2c2bec74a",
        "test.epub": "This is a test paragraph",
        "test.pdf": "crucial building block",
        "test.pptx": "2cdda5c8-e50e-4db4-b5f0-9722a649f455",
        "test.xls": "6ff4173b-42a5-4784-9b19-f49caff4d93d",
        "test.xlsx": "6ff4173b-42a5-4784-9b19-f49caff4d93d",
        "test_blog.html": "Large language models (LLMs) are powerful tools",
        "test_mskanji.csv": "髙橋淳",
        "AmazonWebServices.pdf": "Amazon Web Services",
        "FlipkartInvoice.pdf": "WS Retail Services",
        "NetpresseInvoice.pdf": "rue Henri Rolland",
        "QualityHosting.pdf": "QualityHosting AG",
        "coolblue1.pdf": "Dat betaal ik zelf wel",
    }
    for name, phrase in phrases.items():
        assert name in find_files_containing(directory, phrase)
    contents = read_directory_contents(directory)
    assert len(contents.keys() - phrases.keys()) == 2
    assert "password" in contents["libreoffice-writer-password.pdf"].error_key
    scan = contents["MEDRPT-2024-PAT-3847_medical_report_scan.pdf"]
    if find_spec("rapidocr"):  # the searches above recognised it
        assert "patient" in scan.text.lower()
    else:
        assert "no text" in scan.error_key
