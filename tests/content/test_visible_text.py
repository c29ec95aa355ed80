"""`text_contains` is true for displayed text, and false only if nothing visible was skipped."""

import bz2
import gzip
import json
import lzma
import struct
import tracemalloc
from compression import zstd
from datetime import datetime

import pytest

from tests.content import visible_text as samples
from tests.content.documents import (
    build_docx,
    build_jpeg,
    build_mp3,
    build_pdf,
    build_tiff,
    build_zip,
)
from tests.support import open_workspace, write_tree
from tui.content.extractors.pipeline import extract_first_segment
from tui.content.metadata import MAX_TEXT_CHARS, NEEDS_OCR
from tui.job import Job
from tui.rules.text_search import TextQuery

PHRASE = "rent receipt"
PARAGRAPH = f"<x><p><t>{PHRASE}</t></p></x>"
RTF = r"{\rtf1\ansi %s Cover\par}"
LOG_LINE = "12:00:00 GET /index 200\n"
APPEARANCE = samples.build_pdf_stream(
    f"BT /F 12 Tf 2 9 Td ({PHRASE}) Tj ET",
    "/Subtype/Form/BBox[0 0 300 30]/Resources<</Font<</F 5 0 R>>>>",
)
BIFF_STRING = b"\0" + PHRASE.encode()
BIFF_LENGTH = struct.pack("<H", len(PHRASE))

READABLE_FILES = {
    "note.pdf": samples.build_annotated_pdf(f"/Subtype/Text/Contents({PHRASE})"),
    "field.pdf": samples.build_annotated_pdf(f"/Subtype/Widget/FT/Tx/T(a)/V({PHRASE})"),
    "inherited-field.pdf": samples.build_annotated_pdf(
        "/Subtype/Widget/Parent 7 0 R",
        f"<</FT/Tx/T(a)/V({PHRASE})/Kids[6 0 R]>>",
        catalog_entries="/AcroForm<</Fields[7 0 R]>>",
    ),
    "stamp.pdf": samples.build_annotated_pdf("/Subtype/Stamp/AP<</N 7 0 R>>", APPEARANCE),
    "bookmark.pdf": samples.build_cover_pdf(
        "<</First 7 0 R/Last 7 0 R>>", f"<</Title({PHRASE})>>", catalog_entries="/Outlines 6 0 R"
    ),
    "attachment.pdf": samples.build_cover_pdf(
        "<</Type/Filespec/F(a.txt)/EF<</F 7 0 R>>>>",
        samples.build_pdf_stream(PHRASE),
        catalog_entries="/Names<</EmbeddedFiles<</Names[(a.txt) 6 0 R]>>>>",
    ),
    "comment.docx": samples.build_word(parts={"word/comments.xml": PARAGRAPH}),
    "chart.docx": samples.build_word(parts={"word/charts/chart1.xml": f"<c><v>{PHRASE}</v></c>"}),
    "embedded.docx": samples.build_word(parts={"word/embeddings/a.docx": build_docx([PHRASE])}),
    "html-chunk.docx": samples.build_word(parts={"word/chunk.html": f"<p>{PHRASE}</p>"}),
    "watermark.docx": samples.build_word(f"<t>Cover</t><textpath string='{PHRASE}'/>"),
    "deletion.docx": samples.build_word(f"<t>Cover</t><del><delText>{PHRASE}</delText></del>"),
    "text-box.docx": samples.build_word(
        "<t>rent </t><txbxContent><p><t>Box</t></p></txbxContent><t>receipt</t>"
    ),
    "comment.pptx": samples.build_slides({"ppt/comments/c1.xml": f"<c><text>{PHRASE}</text></c>"}),
    "master.pptx": samples.build_slides({"ppt/slideMasters/m1.xml": f"<sp>{PARAGRAPH}</sp>"}),
    "note.odt": build_zip(
        {"content.xml": "<p>rent <annotation><p>Why?</p></annotation>receipt</p>"}
    ),
    "cell.ods": build_zip({"content.xml": f"<table><p>{PHRASE}</p></table>"}),
    "comment.xlsx": samples.build_workbook(parts={"xl/comments1.xml": PARAGRAPH}),
    "drawing.xlsx": samples.build_workbook(parts={"xl/drawings/drawing1.xml": PARAGRAPH}),
    "footer.xlsx": samples.build_workbook(trailer="<oddFooter>rent &amp;Breceipt</oddFooter>"),
    "shared.xlsx": samples.build_workbook(
        "<c t='s'><v>0</v></c>",
        parts={"xl/sharedStrings.xml": "<s><si><r><t>rent r</t></r><r><t>eceipt</t></r></si></s>"},
    ),
    "header.xls": samples.build_binary_workbook(
        samples.build_biff_record(0x14, BIFF_LENGTH + BIFF_STRING)
    ),
    "comment.xls": samples.build_binary_workbook(
        samples.build_biff_record(0x1B6, bytes(10) + BIFF_LENGTH + bytes(6)),
        samples.build_biff_record(0x3C, BIFF_STRING),
    ),
    "html.xls": "<table><tr><td>rent&nbsp;receipt</td></tr></table>",
    "tabs.xls": f"a\t{PHRASE}\r\n".encode("utf-16"),
    "xml.xls": "<?xml version='1.0'?><Workbook><Data>rent&#32;receipt</Data></Workbook>",
    "footer.rtf": RTF % rf"{{\footerf {PHRASE}}}",
    "comment.rtf": RTF % r"{\*\annotation rent {\b receipt}}",
    "rtf.doc": RTF % r"rent {\b receipt}",
    "cc.eml": samples.build_mail(cc=f"{PHRASE} <a@example.com>"),
    "alternative.eml": samples.build_mail(html=f"<p>{PHRASE}</p>"),
    "attachment.eml": samples.build_mail({"a.pdf": build_pdf([[PHRASE]])}),
    "forwarded.eml": samples.build_mail({"a.eml": samples.build_mail({"b": build_docx([PHRASE])})}),
    "bom.eml": b"\xef\xbb\xbf" + samples.build_mail({"a.txt": PHRASE.encode()}),
    "second.mbox": b"From a\nTo: b\n\nHi\n\nFrom b\n" + samples.build_mail({"a": PHRASE.encode()}),
    "input.html": f"<p>Cover</p><input value='{PHRASE}'>",
    "escapes.json": json.dumps(["rent\nreceipt"]),
    "spans.svg": "<svg><text>rent <tspan>receipt</tspan></text></svg>",
    "emphasis.md": "**rent** [receipt](a.html)",
    "folded.ics": "BEGIN:VEVENT\r\nSUMMARY:rent rec\r\n eipt\r\n",
    "colours.log": LOG_LINE * 9 + "\x1b[1;32mrent\x1b[0m receipt\n",
    "a.log.gz": gzip.compress(PHRASE.encode()),
    "a.log.bz2": bz2.compress(PHRASE.encode()),
    "a.log.xz": lzma.compress(PHRASE.encode()),
    "a.log.zst": zstd.compress(PHRASE.encode()),
}
NEEDS_OCR_FILES = {
    "image.pdf": samples.build_cover_pdf(graphics=samples.PDF_IMAGE),
    "outlines.pdf": samples.build_cover_pdf(
        graphics="0 0 m " + " ".join(f"{x} 1 {x} 9 {x} 5 c" for x in range(50)) + " f"
    ),
    "ink.pdf": samples.build_annotated_pdf("/Subtype/Ink/InkList[[9 9 20 20]]"),
    "image.docx": samples.build_word(parts={"word/media/image1.jpeg": build_jpeg()}),
    "image.xlsx": samples.build_workbook(parts={"xl/media/image1.png": "png"}),
    "image.xls": samples.build_binary_workbook(
        samples.build_biff_record(0x5D, struct.pack("<HHH16x", 0x15, 0x12, 8))
    ),
    "image.epub": build_zip({"a.xhtml": "<p>Cover</p>", "page1.jpg": build_jpeg()}),
    "image.rtf": RTF % r"{\pict\pngblip 89504e47}",
    "image.html": f"<p>Cover</p><img src='{samples.build_data_url()}'>",
    "drawing.psd": b"8BPS",
}
UNREAD_FILES = {
    "attachment.eml": samples.build_mail({"a.bin": bytes(range(256))}),
    "damaged-attachment.eml": samples.build_mail({"a.pdf": b"%PDF-1.4"}),
    "object.docx": samples.build_word(parts={"word/embeddings/oleObject1.bin": bytes(99)}),
    "truncated.docx": build_zip({"word/document.xml": "<d><p><t>Cover</t></p><p><t>"}),
    "formula.xlsx": samples.build_workbook("<c><f>A1</f></c>"),
    "script.html": "<p>Hi</p><script>document.write(atob('cmVudCByZWNlaXB0'))</script>",
    "truncated.log.gz": gzip.compress(LOG_LINE.encode() * 99)[:-12],
    "archive.zip": build_zip({"a.txt": PHRASE}),
    "archive.tar.gz": gzip.compress(bytes(1024)),
    "database.db": bytes(range(256)),
    "photo": build_jpeg(),
    "photo.jpg": build_jpeg(),
    "image.eml": samples.build_mail({"a.jpg": build_jpeg()}),
    "directory/": "",
}


def evaluate_phrase(directory, phrase):
    """Map each name to True, False, or the reason why the condition is unknown."""
    staging = open_workspace(directory).staging
    entries, evaluation = (
        list(staging.snapshot.get_children(staging.snapshot.root)),
        staging.create_evaluation_context(Job()),
    )
    matches = TextQuery([phrase]).filter_entries(entries, evaluation)
    reasons = {entry: str(reason) for entry, reason in evaluation.unreadable.items()}
    return {entry.name: reasons.get(entry, entry in matches) for entry in entries}


def test_displayed_text_is_found_and_other_text_is_absent(directory):
    write_tree(directory, READABLE_FILES)
    assert evaluate_phrase(directory, PHRASE) == dict.fromkeys(READABLE_FILES, True)
    assert evaluate_phrase(directory, "parking fine") == dict.fromkeys(READABLE_FILES, False)


def test_image_makes_result_unknown_unless_text_matches(directory):
    write_tree(directory, NEEDS_OCR_FILES)
    reason = "not fully searched: text in an image was not read"
    assert evaluate_phrase(directory, PHRASE) == dict.fromkeys(NEEDS_OCR_FILES, reason)
    expected = dict.fromkeys(NEEDS_OCR_FILES, True) | {"drawing.psd": reason}
    assert evaluate_phrase(directory, "cover") == expected
    assert extract_first_segment(str(directory / "image.pdf"), "pdf", 99).skip_reasons == (
        NEEDS_OCR,
    )


def test_skipped_part_makes_non_match_unknown(directory):
    results = evaluate_phrase(write_tree(directory, UNREAD_FILES), PHRASE)
    assert len(results) == len(UNREAD_FILES)
    assert [name for name, value in results.items() if isinstance(value, bool)] == []


def test_attachment_past_the_nesting_limit_is_unknown(directory):
    content = samples.build_mail(html=PHRASE)
    for depth in range(1, 7):
        content = samples.build_mail({"a.eml": content})
        write_tree(directory, {f"{depth}.eml": content})
    results = evaluate_phrase(directory, PHRASE)
    assert results["5.eml"] is True
    assert "attachment" in results["6.eml"]


def test_files_without_displayed_phrase_evaluate_to_false(directory):
    layout = f"<l><sp><ph/>{PARAGRAPH}</sp></l>"
    files = {
        "empty.png": "",
        "song.mp3": build_mp3("Song"),
        "setup.exe": b"MZ\0\0",
        "thumbnail.docx": samples.build_word(parts={"docProps/thumbnail.jpeg": build_jpeg()}),
        "prompt.pptx": samples.build_slides({"ppt/slideLayouts/slideLayout1.xml": layout}),
        "table.pdf": samples.build_cover_pdf(graphics="0 0 9 9 re S " * 99),
    }
    assert evaluate_phrase(write_tree(directory, files), PHRASE) == dict.fromkeys(files, False)


@pytest.mark.parametrize(
    ("value", "format_code", "phrases"),
    [
        (98765.4, '#,##0.00 "EUR"', ["98,765.40 EUR", "98765.4"]),
        (0.125, "0.0%", ["12.5%"]),
        (45352, "d mmmm yyyy", ["1 March 2024", "2024-03-01"]),
    ],
)
def test_number_is_found_as_displayed_and_as_stored(directory, value, format_code, phrases):
    write_tree(directory, {"a.xlsx": samples.build_number_workbook(value, format_code)})
    assert all(evaluate_phrase(directory, phrase) == {"a.xlsx": True} for phrase in phrases)
    assert evaluate_phrase(directory, "55") == {"a.xlsx": False}


def test_unapplied_number_format_is_unknown_only_for_numbers(directory):
    localized = samples.build_number_workbook(45352, format_id=14)
    write_tree(directory, {"a.xlsx": localized, "a.xls": samples.build_binary_workbook()})
    assert all("numbers" in reason for reason in evaluate_phrase(directory, "01.03.2024").values())
    assert evaluate_phrase(directory, PHRASE) == {"a.xlsx": False, "a.xls": False}


def test_chinese_is_found_without_a_declared_charset(directory):
    text = "附件是三月份的房租收据，请查收。"
    files = {
        "utf-8.eml": f"Subject: a\n\n{text}".encode(),
        "gbk.eml": f"Subject: a\n\n{text}".encode("gbk"),
        "page.mhtml": f"Content-Type: text/html\n\n<meta charset=utf-8>{text}".encode(),
        "escapes.json": json.dumps(text),
        "late.log": (LOG_LINE * 60_000 + text).encode(),
    }
    assert evaluate_phrase(write_tree(directory, files), "收据") == dict.fromkeys(files, True)


def test_ambiguous_encoding_is_unknown_only_for_non_ascii_phrase(directory):
    files = {
        "invalid.txt": "三月份的房租收据。".encode() * 9 + b"\xff end",
        "mislabelled.eml": "Content-Type: text/plain; charset=utf-8\n\n房租收据".encode("gbk"),
    }
    assert all(
        "encoding" in reason
        for reason in evaluate_phrase(write_tree(directory, files), "收据").values()
    )
    assert evaluate_phrase(directory, PHRASE) == dict.fromkeys(files, False)


def test_search_covers_all_segments_of_long_text(directory):
    padding = LOG_LINE * (3 * MAX_TEXT_CHARS // len(LOG_LINE))
    row = f"<row><c t='inlineStr'><is><t>{'x' * 999}</t></is></c></row>"
    last_row = f"<row><c t='str'><v>{PHRASE}</v></c></row>"
    files = {
        "end.log": padding + PHRASE,
        "end.log.gz": gzip.compress((padding + PHRASE).encode()),
        "end.html": f"<pre>{padding}</pre>{PHRASE}",
        "end.xlsx": samples.build_workbook(trailer=row * 2500 + last_row),
        "boundary.txt": "x" * (2**20 - 6) + PHRASE + "x" * 2**21,
    }
    write_tree(directory, files)
    assert evaluate_phrase(directory, PHRASE) == dict.fromkeys(files, True)
    assert evaluate_phrase(directory, "parking fine") == dict.fromkeys(files, False)
    assert evaluate_phrase(directory, PHRASE) == dict.fromkeys(files, True)  # from the cache


def test_memory_does_not_grow_with_the_text(directory, monkeypatch):
    monkeypatch.setattr("tui.content.reader._MAX_CACHED_CHARS", MAX_TEXT_CHARS)
    write_tree(directory, {"a.log": LOG_LINE * 9})
    evaluate_phrase(directory, PHRASE)  # imports the modules
    write_tree(directory, {"a.log": LOG_LINE * (30_000_000 // len(LOG_LINE))})
    tracemalloc.start()
    try:
        assert evaluate_phrase(directory, PHRASE) == {"a.log": False}
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


def extract_file(directory, name, content):
    return extract_first_segment(
        str(write_tree(directory, {name: content}) / name), name.rpartition(".")[2], 4000
    )


@pytest.mark.parametrize("prefix", [b"", b"Exif\0\0"])
def test_webp_capture_date(directory, prefix):
    chunks = {b"VP8X": b"\x08" + bytes(9), b"VP8 ": bytes(300_001)}
    chunks[b"EXIF"] = prefix + build_tiff("2021:04:11 15:47:53", "Pixel 8")
    body = b"WEBP" + b"".join(
        name + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)
        for name, data in chunks.items()
    )
    extracted = extract_file(directory, "a.webp", b"RIFF" + struct.pack("<I", len(body)) + body)
    assert extracted[:2] == (datetime(2021, 4, 11, 15, 47, 53), "Pixel 8")


def test_word_non_breaking_hyphen_is_kept(directory):
    content = samples.build_word("<t>I</t><noBreakHyphen/><t>94</t>")
    assert extract_file(directory, "a.docx", content).text == "I-94\n"


def test_title_is_neither_a_tracked_deletion_nor_a_subtitle(directory):
    body = "<d><tracked-changes><p>Draft</p></tracked-changes><h>Flat<s/>lease</h></d>"
    assert extract_file(directory, "a.odt", build_zip({"content.xml": body})).title == "Flat lease"
    metadata = "<p xmlns:dc='dc'><dc:title>Emma</dc:title><dc:title>A Novel</dc:title></p>"
    assert extract_file(directory, "a.epub", build_zip({"a.opf": metadata})).title == "Emma"
