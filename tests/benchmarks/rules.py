"""Compare duplicate detection with jdupes, content rules with organize, and 50 rules with none."""

import json
import os

from tests.benchmarks.inputs import BILLS_RULE, WORDS, build_fifty_rules
from tests.content.documents import build_pdf


def run_benchmarks(bench):
    measure_duplicate_detection(bench)
    measure_content_rules(bench)
    measure_rule_scaling(bench)


def measure_duplicate_detection(bench):
    """Use about 2 GB in 100 directories. One file in 10 is a duplicate, and one in 50 a
    near-duplicate.
    """
    directory, random, file_count = bench.create_directory(), bench.random, bench.scale_size(20_000)
    duplicate_count, content = 0, b""
    for i in range(file_count):
        if i % 10 == 9:
            duplicate_count += 1
        elif i % 50 == 1:
            content = content[:-8] + random.randbytes(8)
        else:
            content = random.randbytes(random.randrange(1000, 200_000))
        path = directory / f"folder{i * 100 // file_count}" / f"file{i}.dat"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    os.sync()
    tidy_timing = bench.measure_median(
        lambda: bench.time_tidy(directory, "--say", "find duplicates")
    )
    assert f"{duplicate_count:,} extra" in tidy_timing.output, tidy_timing.output
    bench.print_row(f"duplicates among {file_count:,} files", tidy_timing)
    if jdupes := bench.find_executable("jdupes"):
        reference_timing = bench.measure_median(
            lambda: bench.time_command(jdupes, "-rq", directory)
        )
        ratio = tidy_timing.seconds / reference_timing.seconds
        bench.print_row("  jdupes", reference_timing)
        bench.print_row("  time against jdupes", f"{ratio:.2f}×", "2× at most", ratio <= 2)
    bench.remove_directory(directory)


def measure_content_rules(bench):
    """Use PDFs of 1 to 5 pages of 40 lines. One in five has the search term on its last page."""
    directory, random, file_count = bench.create_directory(), bench.random, bench.scale_size(500)
    for i in range(file_count):
        pages = [
            [" ".join(random.choices(WORDS, k=12)) for _ in range(40)]
            for _ in range(random.randint(1, 5))
        ]
        pages[-1].append("invoice number 7" if i % 5 == 0 else "thank you")
        (directory / f"scan{i}.pdf").write_bytes(build_pdf(pages))
    config = bench.write_config(BILLS_RULE)

    def time_planning(*, cached):
        if not cached:
            bench.reset_home()
        timing = bench.time_tidy(directory, "--tidy", "--config", config)
        assert timing.output.count("(rule bills)") == file_count // 5
        return timing

    cold_timing = bench.measure_median(lambda: time_planning(cached=False), 3)
    cached_timing = bench.measure_median(lambda: time_planning(cached=True), 3)
    bench.print_row(f"text_contains over {file_count:,} PDFs", cold_timing)
    bench.print_row("  a second run", cached_timing)
    if organize := bench.find_executable("organize"):
        rule = {
            "locations": str(directory),
            "filters": [{"extension": "pdf"}, {"filecontent": "invoice"}],
            "actions": [{"move": f"{directory}/Bills/"}],
        }
        file = bench.create_directory() / "organize.yaml"
        file.write_text(json.dumps({"rules": [rule]}))
        reference_timing = bench.measure_median(
            lambda: bench.time_command(organize, "sim", file, "-F", "jsonl"), 1
        )
        assert reference_timing.output.count("Move to") == file_count // 5, reference_timing.output[
            -500:
        ]
        bench.print_row("  organize's filecontent", reference_timing)
        for label, tidy_timing, target in (
            ("first", cold_timing, 3),
            ("second", cached_timing, 10),
        ):
            ratio = reference_timing.seconds / tidy_timing.seconds
            bench.print_row(
                f"  speed against it, {label} run", f"{ratio:.1f}×", f"{target}×", ratio >= target
            )


def measure_rule_scaling(bench):
    config, file_count = bench.write_config(build_fifty_rules()), bench.scale_size(100_000)
    for language in ("en", "zh"):
        directory = bench.create_files(bench.generate_filenames(file_count, language))
        no_rules_timing = bench.measure_median(lambda f=directory: bench.time_tidy(f, "--tidy"), 3)
        fifty_rules_timing = bench.measure_median(
            lambda f=directory: bench.time_tidy(f, "--tidy", "--config", config), 3
        )
        ratio = fifty_rules_timing.seconds / no_rules_timing.seconds
        bench.print_row(f"planning {file_count:,} files ({language}), no rules", no_rules_timing)
        bench.print_row("  50 rules", fifty_rules_timing)
        bench.print_row("  time against none", f"{ratio:.2f}×", "2× at most", ratio <= 2)
        bench.remove_directory(directory)
