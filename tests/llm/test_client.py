import json
import random
import time
from email.utils import formatdate
from itertools import chain, repeat
from pathlib import Path

import pytest

from tests.fake_model import (
    FakeModel,
    RawResponse,
    encode_events,
    make_delta,
    make_error_response,
    make_hanging_response,
)
from tui.config.load import load_config
from tui.config.network import build_httpx_client_options
from tui.events import ReasoningDelta, TextDelta, TransientStatus
from tui.llm import client, transport
from tui.llm.client import Client
from tui.llm.encoding import encode_message
from tui.llm.errors import LLMError, parse_error_response
from tui.llm.health_check import list_models
from tui.llm.providers import PROVIDERS, find_provider, replace_endpoint

RECORDINGS_DIRECTORY = Path(__file__).with_name("recordings")
API_KEY = "sk-0123456789abcdefghij"
HOME = "/home/user"
# Expected (text, reasoning, arguments of each tool call) for each recording.
EXPECTED_REPLIES = {
    "llama-server/bad_model": ("I'm", "", []),
    "llama-server/reasoning": ("3", "Two plus two is four.", []),
    "llama-server/text": ('"Hello, hello, hello"', "", []),
    "llama-server/usage": ('"Hello, hello, hello"', "", []),
    "llama-server/tool_length": ("", "", ['{"path": "Downloads/Invo']),
    "llama-server/tool_parallel": ("", "", [{"path": "Downloads"}, {"path": "Desktop"}]),
    "llama-server/tool_single": ("", "", [{"path": "Downloads"}]),
    "ollama/overflow": ("", "", []),
    "ollama/reasoning": ("3", "Two and two are three, which equals five.", []),
    "ollama/text": ('"Hello, friend!"', "", []),
    "ollama/usage": ('"Hello, friend!"', "", []),
    "ollama/tool_length": ("", "", []),
    "ollama/tool_parallel": ("", "", [{"path": f"{HOME}/Downloads"}, {"path": f"{HOME}/Desktop"}]),
    "ollama/tool_single": ("", "", [{"path": f"{HOME}/Downloads"}]),
}
EXPECTED_ERRORS = {
    "llama-server/bad_auth": (401, "bad_key"),
    "llama-server/overflow": (400, "overflow"),
    "ollama/bad_model": (404, "no_model"),
    "ollama/no_tools": (400, "no_tools"),
    "ollama/reasoning_effort": (400, "refused"),
}
EXPECTED_MODEL_LISTS = {"llama-server/models": ["smol"], "ollama/models": ["smol:latest"]}


def split_body(body):
    """Return `body` unsplit, split into single bytes, and split at random offsets."""
    offsets = sorted(random.Random(len(body)).sample(range(1, len(body)), min(25, len(body) - 1)))
    chunks = [body[a:b] for a, b in zip([0, *offsets], [*offsets, len(body)], strict=True)]
    return body, [body[offset : offset + 1] for offset in range(len(body))], chunks


def make_api_config(model, **fields):
    return replace_endpoint(load_config(), model.url, "fake").api._replace(**fields)


async def request_completion(model, *script, messages=(), **fields):
    model.script[:], emitted_events = script, []
    return await Client(make_api_config(model, **fields)).request_completion(
        messages, (), emitted_events.append
    ), emitted_events


def join_event_text(emitted_events, event_type):
    return "".join(event.text for event in emitted_events if isinstance(event, event_type))


@pytest.mark.parametrize(
    "file", sorted(RECORDINGS_DIRECTORY.glob("*/*")), ids=lambda file: file.name
)
async def test_parses_recording_with_any_chunking(model, file):
    name = f"{file.parent.name}/{file.name.partition('.')[0]}"
    content_type = "text/event-stream" if file.suffix == ".sse" else "application/json"
    for body in split_body(file.read_bytes()):
        if name in EXPECTED_MODEL_LISTS:
            model.models = RawResponse(body, content_type=content_type)
            assert (
                await list_models(replace_endpoint(load_config(), model.url))
                == EXPECTED_MODEL_LISTS[name]
            )
        elif name in EXPECTED_ERRORS:
            with pytest.raises(LLMError) as exc_info:
                await request_completion(
                    model, RawResponse(body, EXPECTED_ERRORS[name][0], content_type)
                )
            assert exc_info.value.kind == EXPECTED_ERRORS[name][1]
        else:
            reply, emitted_events = await request_completion(
                model, RawResponse(body, content_type=content_type)
            )
            arguments = [call.arguments for call in reply.tool_calls]
            assert (
                reply.text,
                join_event_text(emitted_events, ReasoningDelta),
                arguments,
            ) == EXPECTED_REPLIES[name]
            assert join_event_text(emitted_events, TextDelta).startswith(reply.text)
            assert all(call.name == "list_files" for call in reply.tool_calls)
            if name.endswith("usage"):
                assert reply.usage.prompt_tokens == 15


def make_tool_call_delta(name=None, arguments=None, **fields):
    return make_delta(tool_calls=[{**fields, "function": {"name": name, "arguments": arguments}}])


def make_usage_chunk(**counts):
    return {"choices": [], "usage": counts}


SIGNATURE = {"google": {"thought_signature": "c2ln"}}
MOVE_CALL, LIST_CALL = ("move", {"to": "图\u2028片"}), ("list", {})
ARGUMENTS_PREFIX, ARGUMENTS_SUFFIX = '{"to": "图', '\u2028片"}'
PROVIDER_STREAMS = {
    "OpenAI": encode_events(
        make_tool_call_delta("move", "", index=0, id="a"),
        make_tool_call_delta("list", "", index=1, id="b"),
        make_tool_call_delta(None, ARGUMENTS_PREFIX, index=0),
        make_tool_call_delta(None, "{}", index=1),
        make_tool_call_delta(None, ARGUMENTS_SUFFIX, index=0),
        make_delta("tool_calls"),
        make_usage_chunk(prompt_tokens=9, prompt_tokens_details=None),
    ),
    "DeepSeek": b": keep-alive\n\n" * 3
    + encode_events(
        make_delta(reasoning_content="hm", content=None),
        make_tool_call_delta("move", ARGUMENTS_PREFIX + ARGUMENTS_SUFFIX, index=0, id="a"),
        make_tool_call_delta("list", "{}", index=1, id="b"),
        make_delta("tool_calls") | {"usage": {"prompt_tokens": 9, "prompt_cache_hit_tokens": 4}},
    ),
    "Qwen": encode_events(
        make_tool_call_delta("move", ARGUMENTS_PREFIX, index=0, id="a"),
        make_tool_call_delta("", ARGUMENTS_SUFFIX, index=0, id=""),
        make_tool_call_delta("list", "", index=1, id="b"),
        make_tool_call_delta("", None, index=1, id=""),
        make_usage_chunk(prompt_tokens=9),
    ),
    "Kimi": encode_events(
        make_tool_call_delta("move", ARGUMENTS_PREFIX + ARGUMENTS_SUFFIX, index=0, id="move:0"),
        make_tool_call_delta("list", "{}", index=1, id="list:1"),
        {"choices": [{"delta": {}, "finish_reason": "tool_calls", "usage": {"prompt_tokens": 9}}]},
    ),
    "Gemini": encode_events(
        make_tool_call_delta(
            "move", ARGUMENTS_PREFIX + ARGUMENTS_SUFFIX, id="", extra_content=SIGNATURE
        )
        | {"usage": {"prompt_tokens": 9}},
        make_tool_call_delta("list", "{}", id=""),
        make_delta("stop") | {"usage": {"prompt_tokens": 9}},
        done=False,
    ).replace(b"\n", b"\r\n"),
    "Anthropic": b'event: ping\ndata: {"type": "ping"}\n\n'
    + encode_events(
        make_tool_call_delta("move", ARGUMENTS_PREFIX, index=1, id="toolu_1"),
        make_tool_call_delta(None, ARGUMENTS_SUFFIX, index=1),
        make_tool_call_delta("list", "", index=2, id="toolu_2"),
        make_usage_chunk(prompt_tokens=9),
    ),
    "OpenRouter": b": OPENROUTER PROCESSING\n\n"
    + encode_events(
        make_delta(reasoning="h", reasoning_details=[{"type": "t", "index": 0, "text": "h"}]),
        make_delta(reasoning="m", reasoning_details=[{"type": "t", "index": 0, "text": "m"}]),
        make_delta(reasoning_details=[{"type": "t", "index": 0, "signature": "s"}]),
        make_tool_call_delta("move", ARGUMENTS_PREFIX + ARGUMENTS_SUFFIX, index=0, id="a"),
        make_tool_call_delta("list", "{}", index=0, id="b"),
        make_usage_chunk(prompt_tokens=9),
    ),
    "LM Studio": encode_events(
        *(make_delta(content=chunk) for chunk in ("\n<thi", "nk>hm</th", "ink>\n\n")),
        make_tool_call_delta("mo", "", index=0, id="1"),
        make_tool_call_delta("ve", ARGUMENTS_PREFIX, index=0),
        make_tool_call_delta(None, ARGUMENTS_SUFFIX, index=0),
        make_tool_call_delta("list", "{}", index=1, id="1"),
        make_usage_chunk(prompt_tokens=9),
    ),
    "names repeated, arguments as objects": encode_events(
        make_tool_call_delta("move", ARGUMENTS_PREFIX, index=0, id="a"),
        make_tool_call_delta("move", ARGUMENTS_SUFFIX, index=0, id="a"),
        make_tool_call_delta("list", {}, index=1, id="b"),
        make_usage_chunk(prompt_tokens=9),
    ),
}


@pytest.mark.parametrize("name", PROVIDER_STREAMS)
async def test_parses_provider_stream_with_any_chunking(model, name):
    for body in split_body(PROVIDER_STREAMS[name]):
        reply, _ = await request_completion(model, RawResponse(body))
        assert [(call.name, call.arguments) for call in reply.tool_calls] == [MOVE_CALL, LIST_CALL]
        assert len({call.id for call in reply.tool_calls} - {""}) == 2
        assert (reply.text, reply.usage.prompt_tokens) == ("", 9)


async def test_encoded_reply_preserves_reasoning_and_signatures(model):
    async def encode_reply(name):
        return encode_message(
            (await request_completion(model, RawResponse(PROVIDER_STREAMS[name])))[0]
        )

    assert (await encode_reply("DeepSeek"))["reasoning_content"] == "hm"
    assert (await encode_reply("Gemini"))["tool_calls"][0]["extra_content"] == SIGNATURE
    assert (await encode_reply("OpenRouter"))["reasoning_details"] == [
        {"type": "t", "index": 0, "text": "hm", "signature": "s"}
    ]


async def test_truncated_tool_call_does_not_use_default_arguments(model):
    reply, _ = await request_completion(
        model,
        RawResponse(
            encode_events(make_tool_call_delta("sort_files", "", index=0), make_delta("length"))
        ),
    )
    assert reply.tool_calls[0].arguments == ""
    assert encode_message(reply)["tool_calls"][0]["function"]["arguments"] == "{}"


async def test_think_tag_after_start_is_literal_text(model):
    reply, _ = await request_completion(model, "There is <think>.txt")
    assert reply.text == "There is <think>.txt"


async def test_adapts_request_to_field_named_in_error(model):
    call = {"role": "assistant", "content": "", "tool_calls": []}
    reply, _ = await request_completion(
        model,
        make_error_response(400, "Unknown parameter: stream_options"),
        make_error_response(
            400, "Function tools with reasoning_effort are not supported for this model"
        ),
        make_error_response(400, "Missing `reasoning_content` field in the assistant message"),
        "ok",
        messages=[call],
        body={"temperature": 0},
    )
    first, last = model.requests[0], model.requests[-1]
    assert reply.text == "ok"
    assert first.keys() == {"model", "stream", "stream_options", "temperature", "messages"}
    assert "stream_options" not in last
    assert last["reasoning_effort"] == "none"
    assert last["messages"][0]["reasoning_content"] == ""


def make_stream_error(**fields):
    return RawResponse(encode_events(make_delta(content=""), {"error": fields}))


GEMINI_BAD_KEY_BODY = json.dumps(
    [{"error": {"code": 400, "message": "API key not valid."}}]
).encode()


@pytest.mark.parametrize(
    ("response", "kind", "attempt_count"),
    [
        (make_error_response(401, f"Incorrect API key provided: {API_KEY}"), "bad_key", 1),
        (RawResponse(GEMINI_BAD_KEY_BODY, 400, "application/json"), "bad_key", 1),
        (make_error_response(402, "Insufficient Balance"), "no_balance", 1),
        (make_error_response(429, "欠费", code="1113"), "no_balance", 1),
        (make_error_response(429, "Quota", code="insufficient_quota"), "no_balance", 1),
        (make_error_response(400, "Access denied", code="Arrearage"), "no_balance", 1),
        (make_stream_error(code=402, message="Pay"), "no_balance", 1),
        (make_error_response(400, "超长", code="1261"), "overflow", 1),
        (make_error_response(400, "Range of input length should be [1, 30720]"), "overflow", 1),
        (RawResponse(encode_events(make_delta("model_context_window_exceeded"))), "overflow", 1),
        (RawResponse(encode_events(make_delta("sensitive"))), "filtered", 1),
        (
            make_error_response(400, "Inappropriate input", code="data_inspection_failed"),
            "filtered",
            1,
        ),
        (
            RawResponse(
                encode_events(
                    *(make_tool_call_delta("overview", "{}", index=n) for n in range(600))
                )
            ),
            "endless",
            1,
        ),
        (
            make_error_response(400, '"auto" tool choice requires --enable-auto-tool-choice'),
            "no_tools",
            1,
        ),
        (make_error_response(400, "Model Not Exist"), "no_model", 1),
        (make_error_response(400, f"No such header: {API_KEY}"), "refused", 1),
        (RawResponse(b"404 page not found", 404, "text/plain"), "no_endpoint", 1),
        (RawResponse(b"<html>Sign in</html>", 200, "text/html"), "not_an_api", 1),
        (RawResponse(encode_events({"choices": "x"})), "not_an_api", 1),
        (make_error_response(429, "Slow down", {"Retry-After": "3600"}), "busy", 1),
        (make_error_response(429, "Slow down"), "busy", 4),
        (RawResponse(b"<html>Bad gateway</html>", 502, "text/html"), "server_error", 4),
        (make_stream_error(code=502, message="Upstream"), "server_error", 4),
        (RawResponse(encode_events(make_delta("network_error"))), "server_error", 4),
        (
            RawResponse(
                encode_events(make_tool_call_delta("delete_files", "", index=0), done=False)
            ),
            "dropped",
            4,
        ),
        (RawResponse(encode_events(make_delta(content="again " * 70_000))), "endless", 1),
    ],
)
async def test_classifies_errors_and_redacts_api_key(model, response, kind, attempt_count):
    model.fallback = response
    with pytest.raises(LLMError) as exc_info:
        await request_completion(model, api_key=API_KEY)
    assert (exc_info.value.kind, len(model.bodies)) == (kind, attempt_count)
    assert API_KEY not in str(exc_info.value)
    assert model.headers[0]["Authorization"] == f"Bearer {API_KEY}"


async def test_retry_uses_retry_after_and_emits_countdown(model, monkeypatch):
    sleep_durations = []

    async def record_sleep(seconds):
        sleep_durations.append(seconds)

    monkeypatch.setattr(client.asyncio, "sleep", record_sleep)
    reply, emitted_events = await request_completion(
        model, make_error_response(503, "Later", {"Retry-After": "2.5"}), "ok"
    )
    assert (reply.text, sum(sleep_durations)) == ("ok", 2.5)
    assert [event.text[-3] for event in emitted_events if isinstance(event, TransientStatus)] == [
        "3",
        "2",
        "1",
    ]


def test_parses_retry_after_milliseconds_and_date():
    api = load_config().api
    assert parse_error_response(api, 429, "", {"retry-after-ms": "250"}).retry_after == 0.25
    assert (
        parse_error_response(api, 429, "", {"retry-after": formatdate(0, usegmt=True)}).retry_after
        == 0
    )
    assert parse_error_response(api, 429, "", {"retry-after": "soon"}).retry_after is None


@pytest.mark.parametrize(
    "response", [make_hanging_response("Hel"), RawResponse(b": keep-alive\n\n", should_hang=True)]
)
async def test_idle_stream_times_out(model, response):
    with pytest.raises(LLMError, match="silence_seconds"):
        await request_completion(model, response, silence_seconds=0.1)


def iter_with_delay(chunks):
    for chunk in chunks:
        time.sleep(0.01)
        yield chunk


@pytest.mark.parametrize(
    "chunk", [encode_events(make_delta(), done=False), b"event: ping\ndata: {}\n\n"]
)
async def test_empty_chunks_do_not_reset_idle_timeout(model, chunk):
    with pytest.raises(LLMError, match="silence_seconds"):
        await request_completion(
            model, RawResponse(iter_with_delay(repeat(chunk))), silence_seconds=0.1
        )


async def test_content_chunks_reset_idle_timeout(model):
    chunks = [encode_events(make_delta(content="a"), done=False)] * 120 + [encode_events()]
    reply, _ = await request_completion(
        model, RawResponse(iter_with_delay(chunks)), silence_seconds=1
    )
    assert len(reply.text) == 120


@pytest.mark.parametrize(
    ("status", "content_type"),
    [(200, "text/event-stream"), (200, "application/json"), (500, "text/html")],
)
async def test_unbounded_response_hits_size_limit(model, monkeypatch, status, content_type):
    monkeypatch.setattr(transport, "MAX_RESPONSE_BYTES", 100_000)
    with pytest.raises(LLMError, match="would not stop"):
        await request_completion(
            model, RawResponse(chain([b"data: "], repeat(b"x" * 1000)), status, content_type)
        )


async def test_separates_tool_calls_with_same_index_and_id(model):
    parts = [make_tool_call_delta("move", json.dumps({"to": to}), index=0, id="") for to in "AB"]
    reply, _ = await request_completion(
        model, RawResponse(encode_events(*parts, make_tool_call_delta("move", "", index=0)))
    )
    assert [call.arguments for call in reply.tool_calls] == [{"to": "A"}, {"to": "B"}]


async def test_redacts_api_key_from_messages_only(model):
    messages = [{"role": "user", "content": "my key is lmstudio"}]
    model.script[:] = ["ok"]
    api = make_api_config(model, api_key="lmstudio")._replace(model="lmstudio-community/a")
    await Client(api).request_completion(messages, (), lambda _: None)
    assert model.requests[0]["model"] == "lmstudio-community/a"
    assert model.requests[0]["messages"][0]["content"] == "my key is [key]"


@pytest.mark.parametrize("url_template", ["http://{rest}?api-key={key}", "http://me:{key}@{rest}"])
async def test_redacts_api_key_in_url(model, url_template):
    url = url_template.format(rest=model.url.removeprefix("http://"), key=API_KEY)
    with pytest.raises(LLMError, match="No route") as exc_info:
        await request_completion(
            model, make_error_response(404, f"No route for {url}"), base_url=url
        )
    assert API_KEY not in str(exc_info.value)


async def test_reports_unreadable_certificate_file(model, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    with pytest.raises(LLMError, match="SSL_CERT_FILE"):
        await request_completion(model, base_url=model.url.replace("http", "https"))


async def test_does_not_follow_redirect(model):
    with FakeModel() as redirect_target, pytest.raises(LLMError, match="redirects"):
        await request_completion(
            model,
            RawResponse(b"", 307, headers=(("Location", redirect_target.url),)),
            api_key=API_KEY,
        )
    assert not redirect_target.headers


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"api_key_env": "UNSET_API_KEY"}, "no_key"),
        ({"api_key_env": API_KEY}, "not_a_variable"),
        ({"api_key_env": "AB12" * 8}, "not_a_variable"),
        ({"api_key": f"{API_KEY}\n密钥"}, "odd_key"),
        ({"base_url": "http://"}, "bad_address"),
        ({"base_url": "http://127.0.0.1:port/v1"}, "bad_address"),
    ],
)
async def test_invalid_settings_send_no_request(model, fields, kind):
    with pytest.raises(LLMError) as exc_info:
        await request_completion(model, **fields)
    assert (exc_info.value.kind, model.headers) == (kind, [])
    assert API_KEY not in str(exc_info.value)


async def test_reports_unreachable_local_server():
    with FakeModel() as model:
        pass
    with pytest.raises(LLMError, match="Start the model's server"):
        await request_completion(model)


async def test_loopback_bypasses_proxy(model, monkeypatch):
    with FakeModel() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        monkeypatch.setenv("NO_PROXY", "[::1]")
        assert (await request_completion(model, "ok"))[0].text == "ok"
    assert not proxy.headers


def test_parses_common_proxy_variable_formats(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks://127.0.0.1:1080")
    monkeypatch.setenv("NO_PROXY", "[::1], 192.0.2.0/24,.lan.test")
    assert build_httpx_client_options("http://model.test/v1")["proxy"] == "socks5://127.0.0.1:1080"
    assert build_httpx_client_options("http://192.0.2.7:8000/v1")["proxy"] is None
    assert build_httpx_client_options("http://box.lan.test/v1")["proxy"] is None


def test_changing_host_clears_credentials():
    first = replace_endpoint(load_config(), PROVIDERS[0].base_url, "a", api_key=API_KEY)
    first = first._replace(api=first.api._replace(headers={"x-api-key": API_KEY}))
    assert replace_endpoint(first, PROVIDERS[0].base_url, "b").api.get_key() == API_KEY
    other_api = replace_endpoint(first, PROVIDERS[1].base_url, "b").api
    assert (other_api.get_key(), other_api.headers) == ("", {})
    assert find_provider("http://127.0.0.1:11434/v1/").name == "Ollama"
