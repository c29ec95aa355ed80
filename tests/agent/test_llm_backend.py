import asyncio
import json
import re
from datetime import date
from itertools import pairwise

import pytest

from tests.fake_model import (
    RawResponse,
    encode_events,
    make_delta,
    make_error_response,
    make_hanging_response,
    make_tool_calls,
)
from tests.support import (
    SAMPLE_FILE_NAMES,
    apply_plan,
    get_staged_paths,
    read_tree,
    run_cli,
    write_config,
    write_tree,
)
from tui.agent.tool_schemas import build_tool_schemas
from tui.events import TextDelta, ToolStarted
from tui.job import Job, JobCancelledError
from tui.llm.token_count import estimate_tokens
from tui.messages import TidyError
from tui.tools.context import ConversationState, ToolContext
from tui.tools.registry import load_tools
from tui.tools.semantic.completions import complete_prompts

SORT_CALL = make_tool_calls("sort_files", by="type")


def estimate_request_tokens(request):
    return estimate_tokens([request["tools"], request["messages"]])


def build_reply_with_usage(text, prompt_tokens):
    usage = {"choices": [], "usage": {"prompt_tokens": prompt_tokens}}
    return RawResponse(encode_events(make_delta("stop", content=text), usage))


def test_request_is_staged_applied_and_undone(model, directory):
    original_tree = read_tree(write_tree(directory, SAMPLE_FILE_NAMES))
    write_config(model.build_config())
    model.script[:] = [make_tool_calls("list_files"), SORT_CALL, "Staged."] * 2
    assert len(run_cli(directory, "--say", "tidy this", "--json").json["changes"]) == 14
    assert read_tree(directory) == original_tree
    assert run_cli(directory, "--say", "tidy this", "--yes").exit_status == 0
    assert "Documents/report.pdf" in read_tree(directory)
    assert run_cli(directory, "--undo", "--yes").exit_status == 0
    assert read_tree(directory) == original_tree


def test_api_error_applies_nothing_and_does_not_switch_backend(model, directory):
    original_tree = read_tree(write_tree(directory, SAMPLE_FILE_NAMES))
    write_config(model.build_config())
    model.script[:] = [SORT_CALL, make_error_response(401, "No")]
    cli_result = run_cli(directory, "--say", "tidy this", "--yes")
    assert (cli_result.exit_status, read_tree(directory)) == (1, original_tree)
    assert "did not accept the key" in cli_result.stdout


def test_every_tool_is_advertised():
    other, *own_schemas = (tool["function"] for tool in build_tool_schemas(True))
    listed = re.findall(r"(\w+)\(", other["description"])
    assert sorted(listed + [tool["name"] for tool in own_schemas]) == sorted(load_tools())
    assert len(build_tool_schemas(False)) == 4


@pytest.mark.parametrize(
    "arguments",
    [
        {"json_arguments": '{"extension": "pdf,mp4"}'},
        {"json_arguments": {"extension": ["pdf", "mp4"]}},
        {"extension": "pdf, mp4"},
    ],
)
async def test_a_listed_tool_is_called_through_the_other_tool(chat, arguments):
    chat = chat(SAMPLE_FILE_NAMES)
    await chat.run_turn("do it", make_tool_calls("other_tool", name="delete_files", **arguments))
    assert get_staged_paths(chat.workspace) == {"report.pdf": "trash", "demo.mp4": "trash"}
    assert [e.call.name for e in chat.events if isinstance(e, ToolStarted)] == ["delete_files"]
    replayed = chat.messages[-2]["tool_calls"][0]["function"]
    assert replayed["name"] == "other_tool"
    assert json.loads(replayed["arguments"]) == {"name": "delete_files", **arguments}


async def test_a_listed_tool_does_not_run_on_broken_arguments(chat):
    chat = chat(SAMPLE_FILE_NAMES)
    await chat.run_turn(
        "do it", make_tool_calls("other_tool", name="sort_files", json_arguments='{"by": "si')
    )
    assert (get_staged_paths(chat.workspace), chat.results[0][:6]) == ({}, "Error:")


async def test_token_count_is_independent_of_directory_size(chat, model, tmp_path):
    totals = []
    for n in (100, 3000):
        model.bodies.clear()
        files = [f"report_{i}.{('pdf', 'jpg', 'mp3')[i % 3]}" for i in range(n)]
        await chat(files, root=tmp_path / str(n)).run_turn(
            "sort by type", make_tool_calls("list_files"), SORT_CALL
        )
        assert max(map(estimate_request_tokens, model.requests)) < 4096 * 5 / 6
        totals.append(sum(map(estimate_request_tokens, model.requests)))
    assert totals[1] < min(totals[0] * 1.03, 10_000)


async def test_each_request_extends_the_previous_prefix(chat, model):
    chat = chat(SAMPLE_FILE_NAMES)
    await chat.run_turn("tidy", SORT_CALL)
    apply_plan(chat.workspace)
    await chat.run_turn("undo", make_tool_calls("undo"))
    chat.workspace.staging.discard_plan()
    await chat.run_turn("thanks")
    for earlier, later in pairwise(model.bodies):
        assert later.startswith(earlier.removesuffix("]}"))


async def test_model_receives_config_and_external_plan_changes(chat, tmp_path):
    config = f'[places]\nnas = "{tmp_path}/nas"\n[categories]\nEbooks = ["epub"]'
    chat = chat(SAMPLE_FILE_NAMES, config, instructions="周报 are work files.")
    await chat.run_turn("tidy", SORT_CALL)
    assert all(word in chat.messages[0]["content"] for word in ("nas", "Ebooks", "周报"))
    assert str(date.today()) in chat.messages[0]["content"]
    await chat.run_turn("why?")
    assert chat.messages[-1]["content"] == "why?"
    staging = chat.workspace.staging
    videos = [entry for entry in staging.plan.changes if entry.name == "demo.mp4"]
    staging.edit_plan(lambda planner: planner.draft.set_skipped(videos), Job())
    await chat.run_turn("and now?")
    assert "Documents/ 3" in chat.messages[-1]["content"]
    assert "Videos" not in chat.messages[-1]["content"]
    staging.discard_plan()
    await chat.run_turn(f"tidy {tmp_path}/other, not {staging.path}")
    for words in ("Nothing is staged", f"/open {tmp_path}/other", "is the open folder"):
        assert words in chat.messages[-1]["content"]


async def test_apply_failures_are_reported_to_the_model(chat, directory):
    chat = chat(SAMPLE_FILE_NAMES)
    await chat.run_turn("tidy", SORT_CALL)
    (directory / "demo.mp4").unlink()
    apply_plan(chat.workspace)
    await chat.run_turn("did it work?")
    assert "8 moved" in chat.messages[-1]["content"]
    assert "demo.mp4" in chat.messages[-1]["content"]


async def test_closing_text_reports_the_actual_plan_status(chat):
    chat = chat(SAMPLE_FILE_NAMES)
    assert "No file was changed" in (await chat.run_turn("tidy", "I moved them.")).status_text
    assert (
        "Nothing has moved" in (await chat.run_turn("tidy", SORT_CALL, "I moved them.")).status_text
    )
    assert "Nothing has moved" in (await chat.run_turn("apply it", "Applied!")).status_text
    end_event = await chat.run_turn("bin x", make_tool_calls("delete_file", path="x"), "Deleted.")
    assert end_event.status == "failed"
    assert "no x" in end_event.status_text


async def test_a_bad_call_is_corrected_and_a_repeated_one_ends_the_turn(chat, model):
    chat, invalid_call = (
        chat(SAMPLE_FILE_NAMES),
        make_tool_calls("move_files", to="A", extention="pdf"),
    )
    end_event = await chat.run_turn(
        "pdfs to A", invalid_call, make_tool_calls("move_files", to="A", extension=".PDF")
    )
    assert "extension" in chat.results[0]
    assert (end_event.status, get_staged_paths(chat.workspace)) == (
        "done",
        {"report.pdf": "A/report.pdf"},
    )
    assert (
        await chat.run_turn("again", invalid_call, invalid_call, "unreached")
    ).status == "failed"
    assert model.script == ["unreached"]


async def test_accepts_parameter_synonyms(chat):
    chat = chat(SAMPLE_FILE_NAMES)
    await chat.run_turn(
        "go", make_tool_calls("rename_file", filename="demo.mp4", new_name="a", source=False)
    )
    await chat.run_turn(
        "go", make_tool_calls("move_files", destination="A", extension="pdf", category=None)
    )
    assert get_staged_paths(chat.workspace) == {"demo.mp4": "a.mp4", "report.pdf": "A/report.pdf"}
    await chat.run_turn("go", make_tool_calls("delete_files", path="Old", extension="txt"))
    assert "no argument path" in chat.results[-1]


async def test_a_staged_undo_survives_calls_that_stage_nothing(chat):
    chat = chat(SAMPLE_FILE_NAMES)
    await chat.run_turn("tidy", SORT_CALL)
    apply_plan(chat.workspace)
    await chat.run_turn(
        "undo",
        make_tool_calls("undo"),
        make_tool_calls("find_duplicates") + make_tool_calls("delete_file", path="x"),
    )
    assert (
        chat.workspace.staging.plan.operation_spec.kind,
        len(get_staged_paths(chat.workspace)),
    ) == ("undo", 9)


async def test_turn_ends_at_max_steps(chat, model):
    end_event = await chat(SAMPLE_FILE_NAMES, max_steps=2).run_turn(
        "look", *[make_tool_calls("list_files")] * 5
    )
    assert (end_event.status, len(model.bodies)) == ("out of steps", 2)


async def test_cancellation_preserves_plan_and_valid_conversation(chat):
    chat = chat(SAMPLE_FILE_NAMES)
    await chat.run_turn("pdfs to A", make_tool_calls("move_files", to="A", extension="pdf"))
    chat.events.clear()
    context = asyncio.create_task(chat.run_turn("tidy", SORT_CALL, make_hanging_response("Sort")))
    while TextDelta("Sort") not in chat.events:
        await asyncio.sleep(0.005)
    context.cancel()
    assert (await context).status == "stopped"
    assert get_staged_paths(chat.workspace) == {"report.pdf": "A/report.pdf"}
    assert (await chat.run_turn("hello")).status == "done"
    roles = [message["role"] for message in chat.messages]
    assert roles[-3:] == ["tool", "assistant", "user"]


@pytest.mark.logs_exception
async def test_tool_exception_fails_only_its_call(chat, model, monkeypatch):
    def stage_and_raise(context, arguments):
        context.staging.stage_tidy(context.job)
        raise OSError("CANARY at /srv/x")

    monkeypatch.setitem(
        load_tools(), "sort_files", load_tools()["sort_files"]._replace(run=stage_and_raise)
    )
    chat = chat(SAMPLE_FILE_NAMES)
    end_event = await chat.run_turn("tidy", SORT_CALL + make_tool_calls("list_files"))
    assert (end_event.status, get_staged_paths(chat.workspace), len(chat.results)) == (
        "failed",
        {},
        2,
    )
    assert "CANARY" in end_event.status_text
    assert "CANARY" not in model.received_text


async def test_empty_reply_is_retried_once(chat):
    chat = chat(SAMPLE_FILE_NAMES)
    assert (await chat.run_turn("tidy", "", SORT_CALL, "")).status == "done"
    assert "empty reply" in (await chat.run_turn("hello", "", "")).status_text
    assert (await chat.run_turn("hello")).status == "done"
    assert all(m["content"] or m.get("tool_calls") for m in chat.messages)


async def test_assign_files_is_atomic(chat):
    chat = chat(["a.txt", "b.txt", "c.txt", "Receipts/"])
    await chat.run_turn(
        "do it", make_tool_calls("assign_files", moves=["a.txt -> X/", "z.txt -> Y/"])
    )
    assert get_staged_paths(chat.workspace) == {}
    moves = ["a.txt -> b.txt", "b.txt -> a.txt", "c.txt → Receipt"]
    await chat.run_turn("do it", make_tool_calls("assign_files", moves=moves))
    assert get_staged_paths(chat.workspace) == {
        "a.txt": "b.txt",
        "b.txt": "a.txt",
        "c.txt": "Receipts/c.txt",
    }


async def test_rejects_reasoning_as_directory_name_and_preserves_user_spelling(chat):
    chat = chat(["a.txt", "Receipts/"])
    reasoning_text = (
        "Well, this file looks like it could be a receipt, so I would say it belongs there"
    )
    await chat.run_turn(
        "file it", make_tool_calls("move_file", source="a.txt", destination=reasoning_text)
    )
    assert get_staged_paths(chat.workspace) == {}
    await chat.run_turn(
        "put it in Receipt", make_tool_calls("move_file", source="a.txt", destination="Receipt")
    )
    assert get_staged_paths(chat.workspace) == {"a.txt": "Receipt/a.txt"}


REPORT_FILES = [f"quarterly_report_{n}.pdf" for n in range(60)]


async def test_long_conversation_fits_the_context_window(chat, model):
    chat = chat(REPORT_FILES, context_tokens=8000)
    await chat.run_turn("tidy", SORT_CALL)
    for n in range(40):
        end_event = await chat.run_turn(
            f"request {n}", make_tool_calls("list_files", path="Documents")
        )
        assert end_event.status == "done"
    bodies = model.bodies
    assert max(len(body) // 4 for body in bodies) < 8000
    moved = sum(not b.startswith(a[:-2]) for a, b in pairwise(bodies))
    assert 0 < moved < len(bodies) / 5
    assert "request 0" not in bodies[-1]
    assert "Documents/ 60" in chat.messages[1]["content"]
    assert str(date.today()) in chat.messages[0]["content"]


async def test_a_long_turn_keeps_its_request(chat, model):
    chat = chat(REPORT_FILES, context_tokens=4096)
    end_event = await chat.run_turn("find the odd one", *[make_tool_calls("list_files") * 3] * 12)
    assert end_event.status == "done"
    assert all(len(body) // 4 < 4096 and "find the odd one" in body for body in model.bodies)


def reject_long_prompt(request):
    return (
        make_error_response(400, "prompt is too long")
        if estimate_request_tokens(request) > 4096
        else "Fits."
    )


def truncate_long_prompt(request):
    return (
        build_reply_with_usage("Junk", 4096)
        if estimate_request_tokens(request) > 4096
        else build_reply_with_usage("Fits.", estimate_request_tokens(request))
    )


def drop_oldest_messages(request):
    return (
        build_reply_with_usage("Junk", 3500)
        if estimate_request_tokens(request) > 4096
        else build_reply_with_usage("Fits.", estimate_request_tokens(request))
    )


@pytest.mark.parametrize("server", [reject_long_prompt, truncate_long_prompt, drop_oldest_messages])
async def test_adapts_to_a_smaller_server_context(chat, model, server):
    chat = chat(SAMPLE_FILE_NAMES)
    for n in range(12):
        model.fallback = server
        end_event = await chat.run_turn(f"request {n} " + "and so on " * 100)
        assert (end_event.status, end_event.reply[-5:]) == ("done", "Fits.")
    assert 12 < len(model.bodies) < 16


async def test_a_context_too_small_for_anything_is_reported(chat, model):
    model.fallback = build_reply_with_usage("", 512)
    end_event = await chat(SAMPLE_FILE_NAMES).run_turn("tidy")
    assert "OLLAMA_CONTEXT_LENGTH" in end_event.status_text
    assert len(model.bodies) == 1


async def test_accepts_accurate_token_count_equal_to_a_context_size(chat):
    assert (
        await chat(SAMPLE_FILE_NAMES, tools="few").run_turn(
            "hello", build_reply_with_usage("Hi.", 512)
        )
    ).status == "done"


@pytest.mark.parametrize("refusal", ["Content Exists Risk", "Invalid request"])
@pytest.mark.parametrize("user_message", ["TABOO", "list them"])
async def test_rejected_turn_is_omitted_from_later_requests(chat, model, refusal, user_message):
    chat = chat(["TABOO.txt"])
    await chat.run_turn("hello")
    model.fallback = lambda request: (
        make_error_response(400, refusal) if "TABOO" in str(request) else "Done."
    )
    assert (
        await chat.run_turn(user_message, SORT_CALL + make_tool_calls("list_files"))
    ).status == "failed"
    assert (await chat.run_turn("thanks")).status == "done"
    assert "hello" in model.bodies[-1]
    assert "Documents/ 1" in chat.messages[-1]["content"]


def test_batch_completions_abort_after_repeated_server_errors(chat, model):
    context = ToolContext(None, chat().workspace.config, ConversationState(), Job())
    model.script[:], model.fallback = ["A"] * 6, make_error_response(402, "Insufficient Balance")
    assert complete_prompts(context, "", ["a"] * 50, "").count("A") == 6
    assert len(model.bodies) < 15


def test_discards_truncated_last_line(chat, model):
    context = ToolContext(None, chat().workspace.config, ConversationState(), Job())
    model.fallback = RawResponse(encode_events(make_delta("length", content="1: Lease\n2: Gas bi")))
    assert complete_prompts(context, "", ["a"], "") == ["1: Lease"]


def test_batch_completions_preserve_order_and_record_usage(chat, model):
    config = chat().workspace.config
    context = ToolContext(None, config, ConversationState(), Job())
    model.script[:] = [make_error_response(500, "Once")]
    model.fallback = lambda request: request["messages"][1]["content"].upper()
    assert complete_prompts(context, "Shout.", list("abcde"), "") == list("ABCDE")
    assert len(context.usages) == 5
    model.fallback = lambda request: (
        make_error_response(400, "No") if "b" in request["messages"][1].values() else "A"
    )
    assert [answer == "A" for answer in complete_prompts(context, "", list("abc"), "")] == [1, 0, 1]
    with pytest.raises(TidyError, match="refused"):
        complete_prompts(context, "", ["b"] * 9, "")
    with pytest.raises(TidyError, match="offline"):
        complete_prompts(
            ToolContext(None, config._replace(offline=True), ConversationState(), Job()),
            "",
            ["a"],
            "",
        )
    model.fallback = lambda _: context.job.cancel() or make_hanging_response()
    with pytest.raises(JobCancelledError):
        complete_prompts(context, "", ["a"], "")


def test_check_command_reports_endpoint_status(model, directory):
    assert "No model is set" in run_cli("--check").stdout
    file = write_config(model.build_config())
    assert "not tried" in run_cli("--check", "--offline").stdout
    assert not model.headers
    model.script[:] = [
        make_tool_calls("list_files"),
        "No tools here.",
        make_error_response(404, "model 'fake' not found"),
    ]
    cli_result = run_cli(write_tree(directory, SAMPLE_FILE_NAMES), "--check", "--json")
    assert (cli_result.exit_status, cli_result.json["files"][-1]) == (0, str(file))
    assert "report.pdf" not in json.dumps(model.requests)
    cli_result = run_cli("--check")
    assert cli_result.exit_status == 1
    assert "does not call tools" in cli_result.stdout
    model.models = ["other"]
    assert "It offers: other" in run_cli("--check").stdout
    write_config('[rules.x]\nextension = "pdf"')
    assert run_cli("--check").exit_status == 2


async def test_few_tools_setting_advertises_minimal_schemas(chat):
    chat = chat(SAMPLE_FILE_NAMES, tools="few")
    await chat.run_turn("tidy", SORT_CALL)
    sizes = [len(build_tool_schemas(True, tool_set)) for tool_set in ("few", "all")]
    assert sizes[0] == 7 < sizes[1]
    assert "name_contains" not in chat.model.bodies[-1] and "sort_files" in chat.model.bodies[-1]
