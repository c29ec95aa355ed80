"""Measure the token cost of a sort by type: list, sort, reply.

Tokens are estimated by tui.llm.token_count. To have a real server count the same requests, set
TIDY_BENCH_URL and TIDY_BENCH_MODEL.
"""

import asyncio
import os

from tests.fake_model import FakeModel, make_tool_calls
from tests.support import open_workspace
from tui.config.load import load_config
from tui.llm.client import Client
from tui.llm.providers import replace_endpoint
from tui.llm.token_count import estimate_tokens

REPLY = "I have staged a plan that sorts the files by type. Review it to apply it."
SMALL_CONTEXT_TOKENS, RESERVED_OUTPUT_TOKENS = 4096, 512


def capture_requests(bench, file_count):
    directory = bench.create_files(file_count)
    with FakeModel(
        make_tool_calls("list_files", path="."), make_tool_calls("sort_files", by="type"), REPLY
    ) as model:
        workspace = open_workspace(directory, model.build_config())
        asyncio.run(workspace.run_turn("Sort these files by type", lambda _: None))
    assert workspace.staging.plan.counts.moved == file_count
    bench.remove_directory(directory)
    return model.requests


def estimate_prompt_tokens(request):
    return estimate_tokens([request["tools"], request["messages"]])


def fetch_prompt_token_count(request):
    config = replace_endpoint(
        load_config(), os.environ["TIDY_BENCH_URL"], os.environ["TIDY_BENCH_MODEL"]
    )
    client = Client(config.api._replace(body={"max_tokens": 1}))
    reply = asyncio.run(
        client.request_completion(request["messages"], request["tools"], lambda _: None)
    )
    return reply.usage.prompt_tokens


def run_benchmarks(bench):
    counters = {"estimated": estimate_prompt_tokens}
    if "TIDY_BENCH_URL" in os.environ:
        counters["counted"] = fetch_prompt_token_count
    for file_count in (100, bench.scale_size(100_000)):
        requests = capture_requests(bench, file_count)
        tool_calls = [m["tool_calls"] for m in requests[-1]["messages"] if m["role"] == "assistant"]
        for counter_name, count_tokens in counters.items():
            prompt_token_counts = list(map(count_tokens, requests))
            total, label = (
                sum(prompt_token_counts) + estimate_tokens([tool_calls, REPLY]),
                f"{file_count:,} files, {counter_name}",
            )
            bench.print_row(f"{label}: three requests and replies", total, "6,000", total <= 6000)
            max_prompt_tokens = SMALL_CONTEXT_TOKENS - RESERVED_OUTPUT_TOKENS
            bench.print_row(
                f"{label}: each request",
                prompt_token_counts,
                f"{max_prompt_tokens:,}",
                max(prompt_token_counts) <= max_prompt_tokens,
            )
    tools = requests[0]["tools"]
    bench.print_row("of which the tools, estimated", estimate_tokens(tools))
