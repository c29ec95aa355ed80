"""Word 97 documents and Outlook messages."""

import pytest

from tests.content.compound_files import build_compound_file, build_doc, build_message_storage
from tests.content.documents import build_docx
from tests.content.extraction import extract_content


@pytest.mark.parametrize("name", ["a.doc", "a.wps"])
def test_doc_text_is_read_and_a_miss_is_unknown(directory, name):
    content = extract_content(directory, name, build_doc("租赁合同\rRent is due\r"))
    assert content.text.split() == ["租赁合同", "Rent", "is", "due"]
    assert (content.error_key, content.skip_reasons) == ("", ("unread_part",))


def test_docx_with_the_extension_doc_is_read(directory):
    assert extract_content(directory, "a.doc", build_docx(["Rent"])).text.strip() == "Rent"


def test_unreadable_doc_reports_the_reason(directory):
    files = {
        "password": build_doc("Rent\r", is_encrypted=True),
        "format": build_compound_file({"CONTENTS": b"Works"}),
        "damaged": build_doc("Rent\r")[:600],
    }
    for error_key, data in files.items():
        assert extract_content(directory, "a.doc", data).error_key == error_key


def test_message_yields_headers_bodies_and_attachments(directory):
    attachments = {"a.docx": build_docx(["Lease"]), "b": build_message_storage("Inner", "Deposit")}
    properties = {0x0C1A: "Landlord", 0x1013: b"<p>Formatted</p>"}
    storage = build_message_storage("房租", "Plain", attachments, properties)
    content = extract_content(directory, "a.msg", build_compound_file(storage))
    assert (
        content.text.split() == "房租 Landlord Plain Formatted a.docx Lease b Inner Deposit".split()
    )
    assert (content.title, content.skip_reasons) == ("房租", ())


@pytest.mark.parametrize(
    ("attachments", "properties", "expected_reason"),
    [
        ({}, {0x1009: b"compressed RTF"}, "unread_part"),
        ({}, {0x001A: "IPM.Contact"}, "unread_part"),
        ({"object": {"CONTENTS": b"data"}}, {}, "unread_attachment"),
    ],
)
def test_unread_part_of_message_is_recorded(directory, attachments, properties, expected_reason):
    data = build_compound_file(build_message_storage("Rent", "", attachments, properties))
    assert extract_content(directory, "a.msg", data).skip_reasons == (expected_reason,)
