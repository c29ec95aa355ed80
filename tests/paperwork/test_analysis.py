import json
import shutil

import pytest

from tests.paperwork.kind_samples import build_invoice
from tests.support import open_workspace, write_tree
from tui.config import locations
from tui.content.metadata import NEEDS_OCR, ExtractedContent
from tui.job import Job
from tui.messages import TidyError
from tui.paperwork.analysis import analyze_document
from tui.paperwork.corrections import add_kind_corrections, load_kind_corrections

NEWSLETTER = (
    "Allotment bulletin {0}\nPlots for rent this month\nWater rota and gate code changes\n"
    "Compost delivery on Saturday\nSeed swap at the shed\nContact the secretary with questions\n"
)


def open_files(directory):
    staging = open_workspace(directory).staging
    entries = {e.name: e for e in staging.snapshot.get_children(staging.snapshot.root)}
    return staging.create_evaluation_context(Job()), entries


def correct_kind(directory, name, kind):
    evaluation, entries = open_files(directory)
    add_kind_corrections(evaluation.build_kind_corrections({entries[name]: kind}))


def read_decisions(directory):
    evaluation, entries = open_files(directory)
    documents = evaluation.read_documents(list(entries.values()))
    return {entry.name: (d.kind, d.evidence.key) for entry, d in documents.items()}


@pytest.mark.parametrize(
    ("name", "fields", "expected_key"),
    [
        ("a.pdf", {"error_key": "insight.password"}, "insight.password"),
        ("a.ppt", {"error_key": "insight.format"}, "insight.format"),
        ("a.jpg", {"skip_reasons": (NEEDS_OCR,)}, "insight.needs_ocr"),
        (
            "a.pdf",
            {"text": "Scanned by Example", "skip_reasons": (NEEDS_OCR,)},
            "insight.needs_ocr",
        ),
        (
            "a.eml",
            {"text": "Hi", "skip_reasons": ("unread_attachment",)},
            "insight.unread_attachment",
        ),
        ("a.txt", {"text": build_invoice(1), "has_secret": True}, "meaning.secret"),
        ("passwords.txt", {"text": build_invoice(1)}, "meaning.secret"),
        ("logo.pdf", {"text": "Water the ferns. " * 20, "skip_reasons": (NEEDS_OCR,)}, ""),
        ("beach.jpg", {"skip_reasons": ("inexact_ocr",)}, ""),
        ("a.mp3", {"error_key": "insight.damaged"}, ""),
        ("secret.mp4", {}, ""),
        ("a.zip", {"text": build_invoice(1), "skip_reasons": ("archive",)}, ""),
    ],
)
def test_unreadable_is_set_only_if_kind_is_unknown(name, fields, expected_key):
    document = analyze_document(name, ExtractedContent(**fields), {})
    assert document.unreadable.key == expected_key
    assert not document.kind
    assert not any(document.fields)


def test_correction_follows_renamed_and_copied_files(directory):
    write_tree(directory, {"a.txt": "Parking 4.00", "b.bin": b"\0\1", "c.bin": b"\0\2"})
    correct_kind(directory, "a.txt", "receipt")
    correct_kind(directory, "b.bin", "tax")
    shutil.copyfile(directory / "a.txt", directory / "copy.txt")
    (directory / "a.txt").unlink()
    (directory / "b.bin").rename(directory / "moved.bin")
    assert read_decisions(directory) == {
        "copy.txt": ("receipt", "kinds.corrected"),
        "moved.bin": ("tax", "kinds.corrected"),
        "c.bin": ("", ""),
    }


def test_correction_spreads_only_to_same_issuer_and_predicted_kind(directory):
    files = {
        "a.txt": build_invoice(1),
        "same.txt": build_invoice(2),
        "other.txt": build_invoice(2, issuer="Another Vendor Inc"),
        "quote.txt": build_invoice(2, heading="QUOTE"),
    }
    correct_kind(write_tree(directory, files), "a.txt", "receipt")
    decisions = read_decisions(directory)
    assert decisions["same.txt"] == ("receipt", "kinds.corrected_issuer")
    assert (decisions["other.txt"][0], decisions["quote.txt"][0]) == ("invoice", "")


def test_correction_spreads_by_layout_until_it_is_replaced(directory):
    files = {
        "1.txt": NEWSLETTER.format(1),
        "2.txt": NEWSLETTER.format("2 (spring)"),
        "note.txt": "On Saturday we walk to the shed by the gate, and then water all of the ferns",
    }
    correct_kind(write_tree(directory, files), "1.txt", "manual")
    assert read_decisions(directory)["2.txt"] == ("manual", "kinds.corrected_layout")
    assert read_decisions(directory)["note.txt"] == ("", "")
    correct_kind(directory, "1.txt", "")
    assert {kind for kind, _ in read_decisions(directory).values()} == {""}


def test_store_is_private_and_has_no_text(directory):
    files = {"a.txt": build_invoice(1), "b.txt": build_invoice(2) + "password: hunter2222"}
    write_tree(directory, files)
    correct_kind(directory, "a.txt", "receipt")
    correct_kind(directory, "b.txt", "tax")
    assert locations.get_kind_corrections_path().stat().st_mode & 0o077 == 0
    assert not any(
        word in locations.get_kind_corrections_path().read_text()
        for word in ("Hosting", "a.txt", "Mill")
    )
    assert not any(load_kind_corrections()[1].signature[1:])
    assert read_decisions(directory)["b.txt"][0] == "tax"


@pytest.mark.parametrize(
    ("record", "expected_key"),
    [
        ({"format": 2}, "disk.newer_store"),
        ({"format": 1, "corrections": [["tax", "", "", "", "", "zz"]]}, "disk.damaged_store"),
        ({"format": 1, "corrections": [["tax"]]}, "disk.damaged_store"),
        ([], "disk.damaged_store"),
    ],
)
def test_unusable_store_is_reported_and_preserved(record, expected_key):
    locations.make_private_directory(locations.get_state_directory())
    locations.get_kind_corrections_path().write_text(json.dumps(record))
    with pytest.raises(TidyError) as error:
        add_kind_corrections([])
    assert error.value.key == expected_key
    assert json.loads(locations.get_kind_corrections_path().read_text()) == record
