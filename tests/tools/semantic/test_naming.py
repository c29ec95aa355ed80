from datetime import datetime

import pytest

from tests.fake_model import FakeModel
from tests.support import call_tool, get_staged_paths, open_workspace, write_tree
from tests.tools.semantic.corpus import (
    build_batch_responder,
    call_tool_as_model,
    call_tool_successfully,
    get_keep_reasons,
)
from tui.analysis.text.fields import NameTemplate, is_value_in_content
from tui.analysis.text.titles import infer_title_and_source_key, is_generic_stem
from tui.content.metadata import ExtractedContent

INVOICE = (
    "电子发票（普通发票）\n发票号码：24110000000012345678\n开票日期：2024年3月5日\n"
    "购买方名称：甲方科技有限公司\n销售方名称：青山文具有限公司\n"
    "价税合计（大写）壹佰贰拾圆整 （小写）¥120.00\n"
)
UNLABELLED = "发票\n2024-04-01 在远海书店购书，书款 88.50 元，袋子 1.00 元，2024-04-03 取到\n"


def test_detects_generic_names():
    generic_names = (
        "scan0001,document(3),微信图片_20240101123456,IMG_0412,Untitled 2,新建 Microsoft Word 文档"
    )
    generic_names += (
        ",Copy of Book1,2301.04567v2,3f2a9c1e-7b4d-4e1a-9c3b-5d6e7f8a9b0c,扫描全能王 2024-01-02"
    )
    generic_names += ",a41b72ef,015aad,dzfp_24110000000012345678"
    descriptive_names = (
        "scan of lease,Tax 2023,合同扫描件,2024-01-05,cv,facade,IMG_0412 Rome,May rent,cafe2024"
    )
    assert [name for name in generic_names.split(",") if not is_generic_stem(name)] == []
    assert [name for name in descriptive_names.split(",") if is_generic_stem(name)] == []


@pytest.mark.parametrize(
    ("content", "title"),
    [
        (ExtractedContent(title="Lease", text="Other\n"), "Lease"),
        (
            ExtractedContent(title="Untitled", text="\r\nLease agreement\r\nThe tenant"),
            "Lease agreement",
        ),
        (ExtractedContent(title="Song", artist="Band"), "Band - Song"),
        (ExtractedContent(capture_date=datetime(2024, 5, 3, 14, 22, 10)), "2024-05-03 14.22.10"),
        (ExtractedContent(text="Dear Sir\nI write"), ""),
        (ExtractedContent(text="We went to the\nmarket today"), ""),
        (ExtractedContent(text="id,name,total\n1,a,3"), ""),
        (ExtractedContent(text="No. 17, page 1 of 3"), ""),
        (ExtractedContent(text="未命名-1\n正文"), ""),
        (ExtractedContent(text="about:blank\nText"), ""),
        (ExtractedContent(text="file____C__Users_me_Desktop_a\nText"), ""),
        (ExtractedContent(text="CO.  FILE  DEPT\n12  34  56"), ""),
        (ExtractedContent(text="SPPP4321\nText"), ""),
        (ExtractedContent(title="Definitions", text="1\nDefinitions"), ""),
        (ExtractedContent(text="1 Introduction\nLarge"), ""),
    ],
)
def test_infers_title_from_content(content, title):
    assert infer_title_and_source_key(content)[0] == title


def test_proposes_descriptive_names_without_model(directory):
    files = {
        "scan0001.md": "# Lease: AC/DC\ntext",
        "document(3).TXT": "会议纪要\n今天讨论了预算。",
        "my notes.md": "# Something else",
        "doc2.md": "# Lease: AC/DC\nother",
        "temp.py": "# Helper",
        "scan0002.pdf": b"%PDF-1.4 broken",
        "doc5.txt": "Login\npassword: hunter22",
        "IMG_1.png": b"\x89PNG",
    }
    workspace = open_workspace(write_tree(directory, files))
    call_tool_successfully(workspace, "name_files")
    assert get_staged_paths(workspace) == {
        "doc2.md": "Lease - AC_DC.md",
        "scan0001.md": "Lease - AC_DC (2).md",
        "document(3).TXT": "会议纪要.TXT",
    }
    assert set(get_keep_reasons(workspace)) == {"scan0002.pdf", "doc5.txt", "IMG_1.png"}
    assert all(
        change.reason.is_content_derived for change in workspace.staging.plan.changes.values()
    )


def test_prefers_title_over_repeated_model_name(directory):
    files = {"scan1.txt": "a, b, c.", "scan2.txt": "d, e, f.", "scan3.md": "# Lease\nText."}
    with FakeModel(fallback=build_batch_responder(lambda _: "screenshot")) as model:
        workspace = open_workspace(
            write_tree(directory, files), model.build_config(send_contents="always")
        )
        call_tool_as_model(workspace, "name_files")
    assert set(get_staged_paths(workspace).values()) == {
        "screenshot.txt",
        "screenshot (2).txt",
        "Lease.md",
    }


def test_validates_model_names_and_omits_unreadable_files(directory):
    answers = {"good": "Gas bill.txt", "talk": "I cannot tell", "up": "../../x", "shrug": "?"}
    files = {f"scan{n}.txt": f"{word}." for n, word in enumerate(answers)} | {"scan9.pdf": "%PDF-"}
    with FakeModel(
        fallback=build_batch_responder(lambda item: answers[item.split()[-1][:-1]])
    ) as model:
        workspace = open_workspace(
            write_tree(directory, files), model.build_config(send_contents="always")
        )
        call_tool_as_model(workspace, "name_files")
    assert get_staged_paths(workspace) == {"scan0.txt": "Gas bill.txt"}
    assert len(get_keep_reasons(workspace)) == 4 and "scan9" not in model.received_text


def test_names_are_local_and_withheld_without_consent(directory):
    with FakeModel() as model:
        workspace = open_workspace(
            write_tree(directory, {"scan1.md": "# Zebra"}), model.build_config()
        )
        result = call_tool_as_model(workspace, "name_files")
    assert get_staged_paths(workspace) == {"scan1.md": "Zebra.md"}
    assert not model.requests and "Zebra" not in result.model_text


def test_names_invoices_without_model(directory):
    files = {"a.txt": INVOICE, "b.txt": UNLABELLED, "c.txt": "菜谱\n2024-01-01"}
    workspace = open_workspace(write_tree(directory, files))
    result = call_tool_successfully(
        workspace, "name_files", template="日期_公司_金额", about="发票"
    )
    assert get_staged_paths(workspace) == {"a.txt": "2024-03-05_青山文具有限公司_120.00.txt"}
    assert get_keep_reasons(workspace) == {"b.txt": "not plainly labelled: 日期, 公司, 金额"}
    assert "nothing is guessed" in result.text


@pytest.mark.parametrize(
    ("answer", "name"),
    [
        ("2024-04-01 | 远海书店 | 88.5", "2024-04-01_远海书店_88.5.txt"),
        ("2024-04-01 | 远海书店 | 99.00", None),
        ("2024-04-01 | 别家公司 | 88.50", None),
        ("2023-04-09 | 远海书店 | 88.50", None),
        ("2024-04-01 | ? | 88.50", None),
    ],
)
def test_verifies_model_values_against_text(directory, answer, name):
    with FakeModel(fallback=f"1: {answer}") as model:
        workspace = open_workspace(
            write_tree(directory, {"b.txt": UNLABELLED}), model.build_config(send_contents="always")
        )
        call_tool_as_model(workspace, "name_files", template="{日期}_{公司}_{金额}")
    assert get_staged_paths(workspace).get("b.txt") == name


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("date", "Invoice date: March 5, 2024\nDue date: April 5, 2024", "2024-03-05"),
        ("date", "paid 25/03/2024", "2024-03-25"),
        ("date", "paid 5th Mar 2024", "2024-03-05"),
        ("date", "paid 03/04/2024", ""),
        ("date", "Due date: 2024-04-05", ""),
        ("Amount", "Subtotal 9.00\r\nTotal: $1,200.50\r\n", "1200.50"),
        ("amount", "Total 10.00\nTotal 12.00", ""),
        ("company", "Vendor: Acme Tools Ltd\nBill to: Globex", "Acme Tools Ltd"),
        ("公司", "购买方信息 销售方信息\n名称：甲公司 名称：乙公司", ""),
        ("colour", "colour: red", ""),
    ],
)
def test_extracts_only_unambiguous_values(directory, field, text, value):
    workspace = open_workspace(write_tree(directory, {"a.txt": text}))
    call_tool_successfully(workspace, "name_files", template=f"{{{field}}}")
    assert get_staged_paths(workspace).get("a.txt", "").removesuffix(".txt") == value


def test_amounts_are_compared_as_numbers():
    content = ExtractedContent(text="Summe 1.200,50 EUR")
    assert is_value_in_content("amount", "1200.50", content) and not is_value_in_content(
        "amount", "120050", content
    )


def test_parses_name_templates(directory):
    assert list(NameTemplate("invoice date - vendor.pdf").spellings.values()) == [
        "invoice date",
        "vendor",
    ]
    assert NameTemplate("date company").fields == ["date", "company"]
    assert NameTemplate("发票 {date}").fill_fields({"date": "x"}) == "发票 x"
    for invalid_template in ("{date", "../{date}", "___"):
        assert not call_tool(
            open_workspace(directory), "name_files", template=invalid_template
        ).is_success


def test_complete_invoice_is_not_sent_to_model(directory):
    with FakeModel(fallback=build_batch_responder(lambda _: "Other name")) as model:
        workspace = open_workspace(
            write_tree(directory, {"scan1.txt": INVOICE}),
            model.build_config(send_contents="always"),
        )
        call_tool_as_model(workspace, "name_files")
    assert get_staged_paths(workspace) == {
        "scan1.txt": "2024-03-05 青山文具有限公司 invoice 120.00.txt"
    }
    assert not model.requests
