"""A scripted chat-completions server on loopback.

Pass the script to `FakeModel`, use it as a context manager, and give `model.build_config()` to the
workspace.

Each request consumes the next script step: text, `make_tool_calls(...)` (concatenate several for
parallel calls), a `RawResponse`, or a function that maps the request to one of those. `fallback` is
used once the script is exhausted. Like a real provider, the server rejects a tool call that has no
result.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple

import tomli_w

_call_ids = count(1)


class RawResponse(NamedTuple):
    """An HTTP response. `body` is bytes, a list of bytes sent as separate chunks, or a possibly
    infinite iterator.
    """

    body: bytes | list | Iterator[bytes]
    status: int = 200
    content_type: str = "text/event-stream"
    headers: tuple = ()
    should_hang: bool = False  # keep the connection open and idle after `body`


def make_tool_calls(tool, /, **arguments):
    return [(tool, arguments)]


def make_error_response(status, message, headers=None, **fields):
    body = json.dumps({"error": {"message": message, **fields}}).encode()
    return RawResponse(body, status, "application/json", tuple((headers or {}).items()))


def make_delta(finish_reason=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish_reason}]}


def encode_events(*chunks, done=True):
    lines = [f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n" for chunk in chunks]
    return "".join(lines + ["data: [DONE]\n\n"] * done).encode()


def make_hanging_response(text=""):
    """Return a response that streams `text` and then hangs, for cancellation tests."""
    return RawResponse(encode_events(make_delta(content=text), done=False), should_hang=True)


def _make_stream_response(step, request):
    if isinstance(step, str):
        chunks = [
            make_delta(content=step[offset : offset + 12]) for offset in range(0, len(step), 12)
        ]
    else:
        chunks = []
        for index, (name, arguments) in enumerate(step):
            text = json.dumps(arguments)
            first_fragment = {"name": name, "arguments": text[:5]}
            chunks += [
                make_delta(
                    tool_calls=[
                        {
                            "index": index,
                            "id": f"call_{next(_call_ids)}",
                            "function": first_fragment,
                        }
                    ]
                ),
                make_delta(tool_calls=[{"index": index, "function": {"arguments": text[5:]}}]),
            ]
    usage = {"prompt_tokens": len(json.dumps(request)) // 4, "completion_tokens": len(chunks)}
    return RawResponse(encode_events(*chunks, make_delta("stop"), {"choices": [], "usage": usage}))


def _find_conversation_error(messages):
    pending_call_ids = []
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] not in pending_call_ids:
                return "a result without its call"
            pending_call_ids.remove(message["tool_call_id"])
        elif pending_call_ids:
            break
        else:
            pending_call_ids = [call["id"] for call in message.get("tool_calls", ())]
    return "a call without its result" if pending_call_ids else ""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        model = self.server.model
        model.headers.append(self.headers)
        models_response = model.models
        if not isinstance(models_response, RawResponse):
            body = json.dumps({"data": [{"id": name} for name in models_response]}).encode()
            models_response = RawResponse(body, content_type="application/json")
        self._send_raw_response(models_response)

    def do_POST(self):
        model = self.server.model
        body = self.rfile.read(int(self.headers["Content-Length"]))
        request = json.loads(body)
        with model.lock:
            model.bodies.append(body.decode())
            model.headers.append(self.headers)
            step = model.script.pop(0) if model.script else model.fallback
        if conversation_error := _find_conversation_error(request["messages"]):
            step = make_error_response(400, f"Invalid conversation: {conversation_error}.")
        step = step(request) if callable(step) else step
        self._send_raw_response(
            step if isinstance(step, RawResponse) else _make_stream_response(step, request)
        )

    def _send_raw_response(self, response):
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in (("Content-Type", response.content_type), *response.headers):
                self.send_header(name, value)
            body = response.body
            if isinstance(body, list):
                self.send_header("Transfer-Encoding", "chunked")
                body = b"".join(b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in [*body, b""])
            self.end_headers()
            self.wfile.writelines([body] if isinstance(body, bytes) else body)
            if response.should_hang:
                self.server.model.closed.wait()

    def log_message(self, *_):
        pass


class FakeModel:
    def __init__(self, *script, fallback=None, models=("fake",)):
        self.script = list(script)
        self.fallback = (
            make_error_response(400, "The script has ended.") if fallback is None else fallback
        )
        self.models = models
        self.bodies = []  # raw request bodies
        self.headers = []
        self.lock = threading.Lock()
        self.closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    @property
    def requests(self):
        return list(map(json.loads, self.bodies))

    @property
    def received_text(self):
        """All received requests as one string, for substring assertions."""
        return "\n".join(json.dumps(request, ensure_ascii=False) for request in self.requests)

    def build_config(self, **api):
        return tomli_w.dumps({"api": {"base_url": self.url, "model": "fake", **api}})

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()
