"""An archive yields its member names and its readme, within limits."""

import gzip
import io
import tarfile

import pytest

from tests.content.documents import build_zip
from tests.content.extraction import extract_content
from tui.content.extractors import archives

MEMBERS = {"app/lib/README": "Nested", "app/README.md": "# Garden planner", "app/a.txt": "Unread"}
EXPECTED_TEXT = "# Garden planner\napp/lib/README\napp/README.md\napp/a.txt\n"


def build_tar(members, compression=""):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


@pytest.mark.parametrize("extension", "zip tar tar.gz tar.bz2 tar.xz tar.zst tgz".split())
def test_archive_lists_its_members_and_readme(directory, extension):
    compression = {"tar": "", "tgz": "gz"}.get(extension, extension[4:])
    data = build_zip(MEMBERS) if extension == "zip" else build_tar(MEMBERS, compression)
    content = extract_content(directory, f"a.{extension}", data)
    assert (content.text, content.title, content.skip_reasons) == (EXPECTED_TEXT, "", ("archive",))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("发票.pdf", "gbk"),
        ("项目资料/会议纪要.docx", "gbk"),
        ("請求書.pdf", "cp932"),
        ("見積もり/資料一覧表.txt", "cp932"),
        ("发票.pdf", "utf-8"),
        ("März.txt", "cp437"),
        ("résumé.txt", "cp437"),
    ],
)
def test_undeclared_name_encoding_is_detected(directory, name, encoding):
    placeholder = "x" * len(raw_name := name.encode(encoding))
    data = build_zip({placeholder: ""}).replace(placeholder.encode(), raw_name)
    assert extract_content(directory, "a.zip", data).text == f"{name}\n"


def test_member_count_and_readme_size_are_limited(directory, monkeypatch):
    monkeypatch.setattr(archives, "MAX_LISTED_MEMBERS", 2)
    monkeypatch.setattr(archives, "MAX_README_BYTES", 11)
    members = {"README": "hello world" * 1000, "b": "", "c": ""}
    for name, data in {"a.zip": build_zip(members), "a.tar": build_tar(members)}.items():
        assert extract_content(directory, name, data).text == "hello world\nREADME\nb\n"


def test_oversized_headers_are_not_loaded(directory, monkeypatch):
    monkeypatch.setattr(archives, "MAX_READ_BYTES", 4000)
    data = build_zip({str(index): "" for index in range(200)})
    assert extract_content(directory, "a.zip", data).error_key == "too_big"
    assert extract_content(directory, "a.tar", build_tar({"x" * 5000: ""})).error_key == "too_big"


def test_huge_member_of_compressed_tar_is_not_decompressed(directory):
    member = tarfile.TarInfo("huge.bin")
    member.size = 2**40
    content = extract_content(directory, "a.tgz", gzip.compress(member.tobuf()))
    assert (content.text, content.skip_reasons) == ("huge.bin\n", ("archive",))
