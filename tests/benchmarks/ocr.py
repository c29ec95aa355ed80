"""Time OCR on generated receipts and photos, and compare it with ocrmypdf."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

from PIL import Image, ImageFilter

from tests.content.scans import render_lines, render_photo

_ITEMS = "Wood screws,Masking tape,Paint brush,Light bulb,Garden hose,Door hinge".split(",")
_RULE = '[rules.found]\ntext_contains = "hardware"\nto = "Found"\n'
# Runs what a worker runs. The first file loads the models, so it is not timed.
_WORKER_SCRIPT = """
import sys, time
from tui.content.extractors.pipeline import extract_segments
def read_text(path):
    content = next(extract_segments(path, "jpg", 4000, with_ocr=True))
    assert not content.error_key, content.error_key
    return content.text
read_text(sys.argv[1])
start_time = time.perf_counter()
text_count = sum(bool(read_text(path)) for path in sys.argv[2:])
print((time.perf_counter() - start_time) / len(sys.argv[2:]), text_count)
"""


def run_benchmarks(bench):
    if not find_spec("rapidocr"):
        bench.print_row("rapidocr", "not installed: OCR needs Python 3.14")
        return
    directory, receipt_count = bench.create_directory(), bench.scale_size(30)
    for index in range(receipt_count):
        render_receipt(bench.random).save(directory / f"scan{index}.jpg", dpi=(200, 200))
    receipt_paths, config = sorted(directory.iterdir()), bench.write_config(_RULE)

    first_run = time_search(bench, directory, config, receipt_count)
    bench.print_row(f"{receipt_count} receipts, on every core", f"{first_run.seconds:.1f} s")
    if ocrmypdf := bench.find_executable("ocrmypdf"):
        seconds = time_ocrmypdf(bench, ocrmypdf, receipt_paths)
        ratio = seconds / first_run.seconds
        result_text = f"{seconds:.1f} s, {ratio:.1f} times as long"
        bench.print_row(
            "ocrmypdf, one process per file, on every core", result_text, "3", ratio >= 3
        )
    megabytes = bench.time_command(sys.executable, "-c", _WORKER_SCRIPT, *receipt_paths).megabytes
    bench.print_row("peak memory of a worker", f"{megabytes:.0f} MB", "500 MB", megabytes <= 500)

    bench.time_tidy(directory, "--tidy", "--yes", "--config", config)
    second_run = time_search(bench, directory / "Found", config, receipt_count)
    # The peak includes the workers, and the models take most of their memory.
    has_no_ocr = second_run.megabytes < first_run.megabytes / 3
    bench.print_row("a second run, after a move", second_run, "no OCR", has_no_ocr)

    photo_directory = bench.create_directory()
    for index in range(1 + bench.scale_size(10)):
        render_photo((4000, 3000), index).save(photo_directory / f"{index}.jpg", quality=90)
    timing = bench.time_command(sys.executable, "-c", _WORKER_SCRIPT, *photo_directory.iterdir())
    seconds, text_count = map(float, timing.output.split()[-2:])
    is_met = seconds <= 0.2 and not text_count
    bench.print_row("reject a 12-megapixel JPEG photo", f"{seconds:.3f} s", "0.2 s", is_met)


def render_receipt(generator):
    prices = [generator.randrange(100, 5000) / 100 for _ in range(generator.randrange(8, 16))]
    lines = [
        "CORNER HARDWARE LTD",
        f"{generator.randrange(1, 200)} Station Road",
        f"Receipt {generator.randrange(10**6)}\t2024-05-{generator.randrange(10, 29)}",
        *(f"{generator.choice(_ITEMS)}\t{price:.2f}" for price in prices),
        f"TOTAL\t{sum(prices):.2f}",
        "Thank you for shopping with us",
    ]
    image = render_lines(lines, (560, 34 * len(lines) + 120), top=60)
    image = image.rotate(
        generator.uniform(-2, 2), Image.Resampling.BICUBIC, expand=True, fillcolor="white"
    )
    return image.filter(ImageFilter.GaussianBlur(0.6))


def time_search(bench, directory, config, expected_count):
    timing = bench.time_tidy(directory, "--tidy", "--json", "--config", config)
    found_count = timing.output.count('"Found/scan')
    assert found_count == expected_count, timing.output
    return timing


def time_ocrmypdf(bench, executable, paths):
    options = ("--skip-text", "--deskew", "--rotate-pages", "--output-type", "pdf", "--quiet")
    options += ("--jobs", "1")  # otherwise the processes' OpenMP threads compete for the cores
    output_directory = bench.create_directory()

    def convert_file(path):
        bench.time_command(executable, *options, path, output_directory / f"{path.stem}.pdf")

    with ThreadPoolExecutor(os.process_cpu_count()) as executor:
        return bench.time_call(lambda: list(executor.map(convert_file, paths)))
