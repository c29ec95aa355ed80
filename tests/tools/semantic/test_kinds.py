"""Filing, grouping and naming by kind. Each document states its kind and fields, as an e-invoice
does, so these tests do not depend on the kind classifier.
"""

import os

import pytest

from tests.support import get_staged_paths, open_workspace, write_tree
from tests.tools.semantic.corpus import call_tool_successfully, generate_text, get_keep_reasons
from tui.analysis.classification.kind_matching import parse_directory_kinds
from tui.content.metadata import NEEDS_OCR, ExtractedContent
from tui.content.reader import FileReader
from tui.messages import set_language
from tui.paperwork import analysis
from tui.paperwork.document import Document, DocumentFields

PHOTO = ExtractedContent()


def build_content(kind, text=None, title="", **fields):
    text = text or generate_text("Bank", f"{kind}{fields}")
    return ExtractedContent(
        title=title, text=text, embedded_fields=(("kind", kind), *fields.items())
    )


@pytest.fixture
def ocr_names():
    return set()


@pytest.fixture
def run_tool(directory, monkeypatch, ocr_names):
    """Return a function that runs a tool on files with the given contents. They are scans: without
    OCR they have no text.
    """

    def analyze_document(path, content, *_, **__):
        fields = dict(content.embedded_fields)
        return Document(fields.pop("kind", ""), fields=DocumentFields(**fields))

    def run_on_contents(tool, contents, **arguments):
        def stream_contents(self, entries, job, max_chars, *, with_ocr=False):
            ocr_names.update(entry.name for entry in entries if with_ocr)
            unread = ExtractedContent(skip_reasons=(NEEDS_OCR,))
            return ((e, contents[e.path] if with_ocr else unread) for e in entries)

        monkeypatch.setattr(FileReader, "stream_contents", stream_contents)
        workspace = open_workspace(write_tree(directory, list(contents)))
        call_tool_successfully(workspace, tool, **arguments)
        return workspace

    monkeypatch.setattr(analysis, "analyze_document", analyze_document)
    return run_on_contents


def get_destinations(workspace):
    return {name: os.path.dirname(path) for name, path in get_staged_paths(workspace).items()}


def is_plan_content_derived(workspace):
    return all(c.reason.is_content_derived for c in workspace.staging.plan.changes.values())


@pytest.mark.parametrize(
    ("path", "kinds"),
    [
        ("Money/Bills/2024", {"invoice"}),
        ("02 发票", {"invoice"}),
        ("Invoices & Receipts", {"invoice", "receipt"}),
        ("My CVs", {"resume"}),
        ("Lab reports", {"lab-report"}),
        ("Gas bills", set()),
        ("Invoices/Acme", set()),
        ("Tax and travel", set()),
        ("2024", set()),
    ],
)
def test_parses_directory_kinds(path, kinds):
    assert parse_directory_kinds(path, ["lab-report"]) == kinds


def test_directory_named_for_kind_attracts_it(run_tool):
    workspace = run_tool(
        "file_by_example",
        {
            "发票/2023/": None,
            "发票/2024/": None,
            "Receipts/": None,
            "Home/Manuals/": None,
            "Work/Manuals/": None,
            "scan1.pdf": build_content("invoice", date="2024-05-16"),
            "scan2.pdf": build_content("invoice", date="2019-01-02"),
            "scan3.pdf": build_content("invoice"),
            "scan4.pdf": build_content("manual"),
            "IMG_5.jpg": build_content("receipt"),
        },
    )
    assert get_destinations(workspace) == {"scan1.pdf": "发票/2024", "IMG_5.jpg": "Receipts"}
    assert is_plan_content_derived(workspace)


def test_conflicting_kind_cancels_similarity(run_tool):
    text = generate_text("Uni/Algebra", 0)
    contents = {f"Reading/scan{n}.pdf": build_content("paper", text) for n in range(3)}
    contents |= {
        f"Garden/scan1{n}.pdf": build_content("", generate_text("Garden", n)) for n in "12"
    }
    contents["scan7.pdf"] = build_content("paper", text)
    contents["scan8.pdf"] = build_content("resume", text)
    workspace = run_tool("file_by_example", contents)
    assert get_destinations(workspace) == {"scan7.pdf": "Reading"}
    assert get_keep_reasons(workspace) == {
        "scan8.pdf": "its kind is resume, and Reading holds another kind"
    }


def test_directory_of_one_kind_is_only_suggested(run_tool):
    contents = {
        f"{name}/scan{kind}{n}.pdf": build_content(kind, generate_text(subject, n))
        for name, kind, subject in (("Car", "invoice", "Garden"), ("Uni", "paper", "Uni/Algebra"))
        for n in range(3)
    }
    contents["scan9.pdf"] = build_content("invoice", generate_text("体检", 0))
    workspace = run_tool("file_by_example", contents)
    (keep_reason,) = workspace.staging.plan.keep_reasons.values()
    assert not get_destinations(workspace) and keep_reason.suggested_directories[0] == "Car"


def test_tree_sorted_by_kind_attracts_under_any_name(run_tool):
    subjects = {"invoice": "Garden", "paper": "Uni/Algebra", "contract": "Uni/Biology"}
    contents = {
        f"Box {letter}/scan{n}.pdf": build_content(kind, generate_text(subject, n))
        for letter, (kind, subject) in zip("ABC", subjects.items(), strict=True)
        for n in range(2)
    }
    contents["scan8.pdf"] = build_content("invoice", generate_text("体检", 0))
    contents["scan9.pdf"] = build_content("resume", generate_text("体检", 1))
    assert get_destinations(run_tool("file_by_example", contents)) == {"scan8.pdf": "Box A"}


def test_mixed_directory_accepts_any_kind(run_tool):
    contents = {
        f"{subject}/scan{subject[0] == 'B':d}{n}.pdf": build_content(
            kind, generate_text(subject, n)
        )
        for subject in ("Garden", "Bank")
        for n, kind in enumerate(["invoice", "contract", "", ""])
    }
    contents["scan99.pdf"] = build_content("receipt", generate_text("Garden", 9))
    assert get_destinations(run_tool("file_by_example", contents)) == {"scan99.pdf": "Garden"}


def test_shared_issuer_takes_priority_over_directory_name(run_tool):
    contents = {
        f"Car/scan{n}.pdf": build_content("invoice", generate_text("Garden", n), company="Acme Ltd")
        for n in range(2)
    }
    contents["Invoices/"] = None
    contents["scan7.pdf"] = build_content("invoice", company="ACME LTD")
    contents["scan8.pdf"] = build_content("invoice", company="Globex")
    assert get_destinations(run_tool("file_by_example", contents)) == {
        "scan7.pdf": "Car",
        "scan8.pdf": "Invoices",
    }


@pytest.mark.parametrize("example", [build_content("receipt"), PHOTO], ids=["read", "unread"])
def test_photos_are_not_filed_with_receipts(run_tool, example):
    contents = {f"Receipts/IMG_100{n}.jpg": example for n in range(3)}
    contents |= {f"Papers/scan{n}.pdf": build_content("paper") for n in range(3)}
    contents |= {f"IMG_200{n}.jpg": PHOTO for n in range(5)}
    assert get_destinations(run_tool("file_by_example", contents)) == {}


def test_photo_directory_is_only_sampled_by_ocr(run_tool, ocr_names):
    contents = {f"Holiday/IMG_{n}.jpg": PHOTO for n in range(30)}
    contents |= {f"Receipts/scan{n}.jpg": build_content("receipt") for n in range(20)}
    run_tool("file_by_example", contents | {"DSC1.jpg": PHOTO})
    counts = [sum(name.startswith(p) for name in ocr_names) for p in ("IMG", "scan", "DSC")]
    assert counts == [16, 20, 1]


def test_group_of_one_kind_is_named_for_it(run_tool):
    contents = {f"qorx_{n}.pdf": build_content("invoice") for n in range(4)}
    contents |= {f"scan{n}.pdf": build_content("resume", title="Doe - CV") for n in range(3)}
    contents |= {
        f"Kitchen {n}.pdf": build_content(kind)
        for n, kind in enumerate(["invoice", "invoice", "contract", ""])
    }
    workspace = run_tool("group_files", contents | {"简历/": None})
    destinations = get_destinations(workspace)
    assert {(name[:4], label) for name, label in destinations.items()} == {
        ("qorx", "Invoices"),
        ("scan", "简历"),
        ("Kitc", "Kitchen"),
    }
    assert len(destinations) == len(contents)
    changes = workspace.staging.plan.changes
    assert all(c.reason.is_content_derived for e, c in changes.items() if "qorx" in e.name)


def test_kind_groups_count_towards_limit(run_tool):
    kinds = ["invoice"] * 5 + ["paper"] * 4 + ["ticket"] * 3
    contents = {f"scan{n}.pdf": build_content(kind) for n, kind in enumerate(kinds)}
    destinations = get_destinations(run_tool("group_files", contents, limit=2))
    assert sorted(destinations.values()) == ["Invoices"] * 5 + ["Papers"] * 4


def test_group_is_not_named_for_first_name_or_fragment(run_tool):
    names = [f"{word}_{n}.bin" for word in ("John", "dzfp", "xkcq", "HMRC") for n in range(3)]
    workspace = run_tool("group_files", dict.fromkeys(names, ExtractedContent()))
    assert set(get_destinations(workspace).values()) == {"HMRC"}


INVOICE_FIELDS = {"date": "2024-05-16", "company": "Acme", "amount": "293.52"}


@pytest.mark.parametrize(
    ("content", "stem"),
    [
        (
            build_content("invoice", title="Bill", **INVOICE_FIELDS),
            "2024-05-16 Acme invoice 293.52",
        ),
        (build_content("receipt", company="A/B"), "A_B receipt"),
        (build_content("payslip", **INVOICE_FIELDS), "2024-05-16 Acme payslip"),
        (build_content("lab-report", date="2024-05-16"), "2024-05-16 lab-report"),
        (
            build_content("contract", "Lease agreement\nMade on", **INVOICE_FIELDS),
            "Lease agreement",
        ),
        (build_content("resume", "A Candidate\nSkills"), "A Candidate resume"),
        (build_content("resume", title="A Candidate - CV"), "A Candidate - CV"),
        (
            build_content("paper", "Ecology, vol. 19\nEffects of\nNight Lighting\nAbstract"),
            "Effects of Night Lighting",
        ),
    ],
)
def test_names_document_from_kind_and_fields(run_tool, content, stem):
    workspace = run_tool("name_files", {"a41b72ef.pdf": content})
    assert get_staged_paths(workspace) == {"a41b72ef.pdf": f"{stem}.pdf"}
    assert is_plan_content_derived(workspace)


def test_kind_is_named_in_language_of_request(run_tool):
    set_language("zh")
    workspace = run_tool("name_files", {"IMG_1.jpg": build_content("invoice", **INVOICE_FIELDS)})
    assert get_staged_paths(workspace) == {"IMG_1.jpg": "2024-05-16 Acme 发票 293.52.jpg"}


def test_file_with_nothing_reliable_keeps_its_name(run_tool):
    contents = {
        "scan1.pdf": build_content("invoice", "The Buyer\nTotal", amount="5.00"),
        "scan2.pdf": build_content("paper", "Abstract\nWe show", **INVOICE_FIELDS),
        "Screenshot 3.png": ExtractedContent(text="File Edit View\nInbox"),
    }
    assert get_keep_reasons(run_tool("name_files", contents)) == {
        "scan1.pdf": "its kind is invoice, but it states no clear date or issuer",
        "scan2.pdf": "has no title or heading",
        "Screenshot 3.png": "has no title or heading",
    }
