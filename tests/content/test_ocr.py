"""OCR of images and scanned pages: orientation, formats, limits, workers and storage."""

import subprocess
import sys
from contextlib import closing
from importlib.util import find_spec

import pytest
from PIL import Image

from tests.content.scans import (
    build_png_header,
    build_scanned_pdf,
    encode_image,
    render_lines,
    render_photo,
)
from tests.content.test_visible_text import evaluate_phrase
from tests.content.visible_text import build_mail
from tests.support import open_workspace, write_tree
from tui.content import reader, worker_pool
from tui.content.cache import ContentCache
from tui.content.extractors import context, pdf_scans
from tui.content.extractors.pipeline import extract_segments
from tui.content.layout import decode_layout
from tui.content.metadata import INEXACT_OCR, NEEDS_OCR, OCR_UNAVAILABLE
from tui.job import Job, JobCancelledError, Progress
from tui.messages import t
from tui.paperwork.analysis import analyze_document
from tui.ui.widgets.progress import ProgressIndicator

requires_ocr = pytest.mark.skipif(not find_spec("rapidocr"), reason="rapidocr is not installed")
RECEIPT = render_lines(["Hardware shop", "Total\t12.50"], (320, 100))
RECEIPT_TEXT = "Hardware shop\nTotal  12.50\n"


@pytest.fixture(autouse=True)
def reduce_pdf_resolution(monkeypatch):
    monkeypatch.setattr(pdf_scans, "OCR_SHORT_SIDE", 320)


def extract_file(directory, name, content, max_chars=4000):
    path = write_tree(directory, {name: content}) / name
    return next(extract_segments(str(path), name.rpartition(".")[2], max_chars, with_ocr=True))


def stream_directory(directory, job=None, *, with_ocr=True):
    staging = open_workspace(directory).staging
    entries = staging.snapshot.get_children(staging.snapshot.root)
    return staging.reader.stream_contents(entries, job or Job(), 4000, with_ocr=with_ocr)


@requires_ocr
@pytest.mark.parametrize("degrees", [6, 90, 180, 270])
def test_rotated_page_has_upright_deskewed_boxes(directory, degrees):
    image = RECEIPT.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    content = extract_file(directory, "a.png", encode_image(image))
    assert content.text == RECEIPT_TEXT
    heading, label, amount = decode_layout(content.layout)
    assert heading.top < label.top == pytest.approx(amount.top, abs=25)
    assert label.left < 100 < 700 < amount.left


def build_mirrored_jpeg():
    exif = Image.Exif()
    exif[0x0112] = 5
    return encode_image(RECEIPT.transpose(Image.Transpose.TRANSPOSE), "JPEG", exif=exif)


def build_transparent_png(color):
    image = Image.new("RGBA", RECEIPT.size, color)
    image.putalpha(RECEIPT.convert("L").point(lambda level: 255 - level))
    return encode_image(image)


def build_16_bit_png():
    return encode_image(RECEIPT.convert("I").point(lambda v: v * 200 + 999).convert("I;16"))


SCAN_BUILDERS = {
    "mirrored.jpg": build_mirrored_jpeg,
    "black.png": lambda: build_transparent_png("black"),
    "white.png": lambda: build_transparent_png("white"),
    "16-bit.png": build_16_bit_png,
    "palette.gif": lambda: encode_image(RECEIPT, "GIF"),
    "attached.eml": lambda: build_mail({"a.png": encode_image(RECEIPT.resize((400, 125)))}),
    "stamp.pdf": lambda: build_scanned_pdf(RECEIPT, page_entries="/Rotate 90"),
    "garbage.pdf": lambda: build_scanned_pdf(RECEIPT, hidden_text="xK~q zzTr^w " * 50),
}


@requires_ocr
@pytest.mark.parametrize("name", SCAN_BUILDERS)
def test_scan_is_recognized(directory, name):
    content = extract_file(directory, name, SCAN_BUILDERS[name]())
    assert RECEIPT_TEXT in content.text
    assert "zzTr" not in content.text
    assert (content.error_key, content.skip_reasons) == ("", (INEXACT_OCR,))


def test_scan_with_a_legible_text_layer_is_not_recognized(directory):
    pdf = build_scanned_pdf(RECEIPT, hidden_text="Terms of sale " * 40)
    assert extract_file(directory, "a.pdf", pdf).skip_reasons == (NEEDS_OCR,)


@requires_ocr
def test_line_on_a_tile_boundary_of_a_tall_screenshot_is_read_once(directory):
    image = render_lines(["First line", *[""] * 20, "Middle line", *[""] * 5, "End"], (160, 1000))
    text = extract_file(directory, "a.png", encode_image(image)).text
    assert text == "First line\nMiddle line\nEnd\n"


@requires_ocr
def test_photo_is_readable_and_has_no_text(directory):
    content = extract_file(directory, "a.jpg", encode_image(render_photo((320, 240)), "JPEG"))
    assert (content.text, content.skip_reasons) == ("", (INEXACT_OCR,))
    document = analyze_document("a.jpg", content, {})
    assert (document.kind, str(document.unreadable)) == ("", "")


@requires_ocr
def test_small_receipt_in_a_photo_is_recognized(directory):
    photo = render_photo((3000, 2250)).point(lambda level: level // 2)
    photo.paste(render_lines(["Hardware shop", "Total\t12.50"], (400, 420)), (900, 700))
    assert extract_file(directory, "a.jpg", encode_image(photo, "JPEG")).text == RECEIPT_TEXT


@requires_ocr
def test_pages_past_the_limit_keep_their_skip_reason(directory, monkeypatch):
    monkeypatch.setattr(context, "MAX_OCR_PAGES", 2)
    first, *others = (render_lines([f"Sheet {n}"], (160, 60)) for n in (1, 2, 3))
    tiff = encode_image(first, "TIFF", save_all=True, append_images=others)
    content = extract_file(directory, "a.tif", tiff, max_chars=3)
    assert content.text == "Sheet 1\nSheet 2\n"  # past max_chars, so that it is stored whole
    assert content.skip_reasons == ("too_many_pages", NEEDS_OCR, INEXACT_OCR)


@requires_ocr
def test_bad_image_is_reported(directory):
    files = {
        "truncated.png": (encode_image(RECEIPT)[:900], "damaged"),
        "text.jpg": (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 99 99\n", "damaged"),
        "huge.png": (build_png_header(7000, 7000), "too_many_pixels"),
        "bomb.png": (build_png_header(10**6, 10**6), "too_many_pixels"),
        "bomb.pdf": (build_scanned_pdf(RECEIPT, declared_size=(60_000, 60_000)), "too_many_pixels"),
    }
    for name, (content, expected) in files.items():
        assert extract_file(directory, name, content).error_key == expected, name


@requires_ocr
def test_engine_failure_is_not_reported_as_damage(directory, monkeypatch):
    monkeypatch.setattr(
        "tui.content.extractors.ocr._load_models", (directory / "a.onnx").read_bytes
    )
    assert extract_file(directory, "a.png", encode_image(RECEIPT)).error_key == "failed"


def test_scan_without_the_ocr_libraries_is_reported_and_not_stored(directory, monkeypatch):
    monkeypatch.setattr(context, "find_spec", lambda name: None)
    assert "--python 3.14" in t(f"insight.{OCR_UNAVAILABLE}")
    for name, data in {"a.png": encode_image(RECEIPT), "a.pdf": build_scanned_pdf(RECEIPT)}.items():
        content, path = extract_file(directory, name, data), directory / name
        assert (content.error_key, content.is_ocr_applied) == (OCR_UNAVAILABLE, False)
        with closing(ContentCache()) as cache:
            writer = reader._CacheWriter(cache, str(path), path.stat(), is_segmented=False)
            writer.add_segment(content)
        with closing(ContentCache()) as cache:
            assert cache.get(str(path), path.stat()) is None


@requires_ocr
def test_text_contains_is_true_or_unknown_and_a_preview_starts_no_ocr(directory):
    write_tree(directory, {"a.png": encode_image(RECEIPT)})
    assert [c.text for _, c in stream_directory(directory, with_ocr=False)] == [""]
    assert evaluate_phrase(directory, "hardware shop") == {"a.png": True}
    assert evaluate_phrase(directory, "parking") == {"a.png": t(f"insight.{INEXACT_OCR}")}
    assert [c.text for _, c in stream_directory(directory, with_ocr=False)] == [RECEIPT_TEXT]


@requires_ocr
def test_undecodable_pixels_do_not_make_the_capture_date_unknown(directory):
    write_tree(directory, {"a.png": build_png_header(7000, 7000)})
    assert [c.error_key for _, c in stream_directory(directory)] == ["insight.too_many_pixels"]
    staging = open_workspace(directory).staging
    entries = staging.snapshot.get_children(staging.snapshot.root)
    assert staging.reader.read_capture_dates(entries, Job()) == {}


@requires_ocr
def test_worker_is_reused_and_each_file_is_stored_at_once(directory, monkeypatch):
    monkeypatch.setattr(worker_pool, "MAX_WORKER_COUNT", 1)
    write_tree(directory, {"a.png": encode_image(RECEIPT)})
    list(stream_directory(directory))
    monkeypatch.delattr(subprocess, "Popen")  # no other worker can start
    write_tree(directory, {f"{n}.png": encode_image(RECEIPT.rotate(n)) for n in range(1, 4)})
    job, estimates = Job(), []
    job.report_progress = lambda *_, remaining_seconds=0: estimates.append(remaining_seconds)
    with pytest.raises(JobCancelledError):
        for entry, _ in stream_directory(directory, job):
            path = directory / entry.name
            with closing(ContentCache()) as cache:
                assert "Hardware" in cache.get(str(path), path.stat()).text
            if any(estimates):
                job.cancel()


def test_idle_worker_is_killed_after_the_timeout(monkeypatch):
    monkeypatch.setattr(worker_pool, "IDLE_TIMEOUT_SECONDS", 0)
    process = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    worker_pool.idle_workers.add_process(process)
    assert process.wait(30) != 0


_AUDITED_OCR_SCRIPT = """
import os, sys
from tui.content.extractors.pipeline import extract_segments
def audit(event, arguments):
    if event.startswith("socket."):
        print(event)
    elif event == "import" and arguments[0].startswith("onnxruntime") and not has_imported:
        has_imported.append(True)
        print("telemetry off:", os.environ.get("ORT_DISABLE_TELEMETRY"))
has_imported = []
sys.addaudithook(audit)
print(next(extract_segments(sys.argv[1], "png", 99, with_ocr=True)).text, end="")
"""


@requires_ocr
def test_ocr_opens_no_socket_and_disables_telemetry_before_the_import(directory, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    write_tree(directory, {"a.png": encode_image(RECEIPT)})
    command = [sys.executable, "-c", _AUDITED_OCR_SCRIPT, directory / "a.png"]
    assert subprocess.check_output(command, text=True) == "telemetry off: 1\n" + RECEIPT_TEXT


@pytest.mark.parametrize(("seconds", "expected"), [(12, "about 15 s"), (200, "about 3 min")])
def test_progress_line_shows_the_estimate(seconds, expected):
    indicator = ProgressIndicator("")
    indicator.set_progress(Progress("Reading", 1, 9, remaining_seconds=seconds))
    assert f"1 / 9 · {expected} left" in "".join(text for text, _ in indicator.format_line(80))
