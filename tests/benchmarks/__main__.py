"""python -m tests.benchmarks [AREA ...]: times every feature. Run it on an idle machine."""

import argparse
import random
import tempfile
from importlib import import_module

from tests.benchmarks.harness import BenchmarkHarness

AREAS = (
    "tidy",
    "startup",
    "features",
    "safety",
    "rules",
    "search",
    "watch",
    "meaning",
    "ocr",
    "parsing",
    "tokens",
    "screen",
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(AREAS))
parser.add_argument("--quick", action="store_true", help="a tenth of the sizes, run once")
parser.add_argument("--seed", type=int, default=random.randrange(10_000), help="new by default")
arguments = parser.parse_args()
print(f"seed {arguments.seed}")
for area in arguments.areas or AREAS:
    print(area, flush=True)
    with tempfile.TemporaryDirectory(prefix="tidy-bench-") as root:
        bench = BenchmarkHarness(root, quick=arguments.quick, seed=arguments.seed)
        import_module(f"tests.benchmarks.{area}").run_benchmarks(bench)
