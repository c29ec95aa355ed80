"""Scores any endpoint on a request set, by the tree that results.

python -m tests.benchmarks.evaluate http://127.0.0.1:11434/v1 MODEL [--key-env NAME] [--count 30]
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

import tomli_w

from tests.benchmarks import scoring
from tui.llm.request_log import REQUEST_LOG
from tui.messages import detect_request_language


def detect_language(case):
    request_text = case["say"]
    return (
        detect_request_language(request_text if isinstance(request_text, str) else request_text[0])
        or "en"
    )


def sample_cases(cases, count, seed):
    """Return `count` random `cases`, half in English and half in Chinese."""
    shuffled = random.Random(seed).sample(cases, len(cases))
    english, chinese = (
        [c for c in shuffled if detect_language(c) == language_code]
        for language_code in ("en", "zh")
    )
    return [case for pair in zip(english, chinese, strict=False) for case in pair][:count]


def evaluate_cases(cases, api):
    """Score `cases` against `api`. Raise if a file is lost or is changed before approval."""
    verdict_counts = Counter()
    for case in cases:
        start_time, initial_request_count = time.monotonic(), len(REQUEST_LOG.requests)
        verdict, detail = scoring.score_case(case, tomli_w.dumps({"api": api}))
        verdict_counts[detect_language(case), verdict] += 1
        request_count = len(REQUEST_LOG.requests) - initial_request_count
        cost = f"{request_count} requests, {time.monotonic() - start_time:.0f} s"
        print(f"{verdict:<7}{case['say']}  ({cost})", flush=True)
        if verdict != "right":
            lines = (
                line
                for request in REQUEST_LOG.requests[initial_request_count:]
                for line in request.new_content.split("\n")
            )
            for line in [*(line for line in lines if line.startswith("[assistant]")), detail]:
                print(f"         {line[:400]}", flush=True)
    return verdict_counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base_url")
    parser.add_argument("model")
    parser.add_argument("--key-env", default="", help="the variable that holds the key")
    parser.add_argument("--requests", default=Path(__file__).with_name("requests") / "set-1.jsonl")
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1, help="picks the requests")
    parser.add_argument("--max-steps", type=int, default=15)
    parser.add_argument("--tools", choices=("all", "few"), default="all")
    arguments = parser.parse_args()
    api = {
        "base_url": arguments.base_url,
        "model": arguments.model,
        "api_key_env": arguments.key_env,
    }
    cases = sample_cases(scoring.load_cases(arguments.requests), arguments.count, arguments.seed)
    verdict_counts = evaluate_cases(
        cases, api | {"max_steps": arguments.max_steps, "tools": arguments.tools}
    )
    for language_code in ("en", "zh"):
        print(
            language_code,
            *(f"{v} {verdict_counts[language_code, v]}" for v in ("right", "missed", "wrong")),
        )
    print("No file was lost, or changed without approval.")


if __name__ == "__main__":
    main()
