"""HTTP transport for all model requests. Every request is recorded in REQUEST_LOG."""

import json
import re
from collections.abc import AsyncGenerator, AsyncIterator
from typing import Any

import httpx
from httpx_sse import EventSource

from tui.config.network import build_httpx_client_options, is_loopback
from tui.config.settings import Api
from tui.diagnostics import log_event
from tui.llm.encoding import Json
from tui.llm.errors import LLMError, parse_error_response, redact_api_keys
from tui.llm.providers import get_host
from tui.llm.request_log import REQUEST_LOG

DONE = "[DONE]"
MAX_RESPONSE_BYTES = 40_000_000  # each streamed token has about 300 bytes of framing
_CONNECT_TIMEOUT_SECONDS = 10


async def send_request(api: Api, path: str, request: Json | None) -> AsyncGenerator[Any]:
    """POST `request` to `path`, or GET `path` if `request` is None.

    Yield each JSON value of the response, streamed or not, then DONE if the server marked the end.
    Raise LLMError on failure. The caller enforces the timeout.
    """
    body = b"" if request is None else _serialize_request(api, request)
    try:
        url = _build_url(api, path)
        # Connections are not reused, because local servers close idle ones without notice.
        async with _create_http_client(api, url) as client:
            REQUEST_LOG.record_request(
                redact_api_keys(str(url.copy_with(userinfo=b"", query=None)), api), body
            )
            async with client.stream(
                "POST" if body else "GET", url, content=body or None
            ) as raw_response:
                log_event(__name__, "HTTP %d for %d bytes", raw_response.status_code, len(body))
                if raw_response.is_redirect:
                    # Do not follow redirects: the API key and filenames must stay on this origin.
                    raise LLMError(
                        "redirected", api, get_host(raw_response.headers.get("location", ""))
                    )
                kind = raw_response.headers.get("content-type", "")
                response = httpx.Response(
                    raw_response.status_code,
                    headers={"content-type": kind},
                    content=_iter_limited_bytes(api, raw_response),
                )
                if raw_response.is_success and "text/event-stream" in kind:
                    async for event in EventSource(response).aiter_sse():
                        if data := event.data.strip():
                            yield (
                                DONE
                                if data == DONE
                                else _require_non_error_json_object(
                                    api, _parse_json_or_return_text(data), event.event
                                )
                            )
                    return
                await response.aread()
                if not raw_response.is_success:
                    raise parse_error_response(
                        api,
                        raw_response.status_code,
                        _parse_json_or_return_text(response.text),
                        raw_response.headers,
                    )
                yield _require_non_error_json_object(api, _parse_json_or_return_text(response.text))
                yield DONE
    except httpx.InvalidURL, httpx.UnsupportedProtocol:
        raise LLMError("bad_address", api) from None
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        kind = "no_local_server" if is_loopback(api.base_url) else "no_connection"
        raise LLMError(kind, api, str(error)) from None
    except (httpx.HTTPError, OSError) as error:  # httpx does not wrap mid-stream TLS errors
        raise LLMError("dropped", api, str(error)) from None


def _serialize_request(api: Api, request: Json) -> bytes:
    """Serialize `request`, redacting API keys from the messages only: a key may be a substring of
    the model name.
    """
    messages = [
        message | {"content": redact_api_keys(message["content"], api)}
        for message in request["messages"]
    ]
    text = json.dumps(request | {"messages": messages}, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace")


async def _iter_limited_bytes(api: Api, response: httpx.Response) -> AsyncIterator[bytes]:
    """Yield the body of `response`, and raise LLMError once it exceeds MAX_RESPONSE_BYTES.

    The limit applies before parsing, because the parsers would buffer an unbounded line or body.
    """
    byte_count = 0
    async for chunk in response.aiter_bytes():
        if (byte_count := byte_count + len(chunk)) > MAX_RESPONSE_BYTES:
            raise LLMError("endless", api)
        yield chunk


def _parse_json_or_return_text(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        return text


def _require_non_error_json_object(api: Api, value: Any, event: str = "") -> Any:
    first_value = value[0] if isinstance(value, list) and value else value
    if event == "error" or (isinstance(first_value, dict) and first_value.get("error")):
        raise parse_error_response(api, 200, value, {})
    if not isinstance(value, dict):
        raise LLMError("not_an_api", api)
    return value


def _build_url(api: Api, path: str) -> httpx.URL:
    """Append `path` to `api.base_url`, which users may enter with a /chat/completions suffix."""
    base = httpx.URL(api.base_url.strip())
    if not base.host or not 0 < (base.port or 1) < 65536:
        raise LLMError("bad_address", api)
    return base.copy_with(path=base.path.rstrip("/").removesuffix("/chat/completions") + path)


def _create_http_client(api: Api, url: httpx.URL) -> httpx.AsyncClient:
    key = api.get_key()
    if api.api_key_env and not key:
        # `api_key_env` may be an API key pasted by mistake, which must not be displayed.
        is_variable_name = re.fullmatch(r"(?!.*[A-Z0-9]{16})[A-Z_][A-Z0-9_]*", api.api_key_env)
        raise LLMError("no_key" if is_variable_name else "not_a_variable", api)
    headers = {"content-type": "application/json"}
    headers |= {"authorization": f"Bearer {key}"} if key else {}
    headers |= {name.lower(): value.strip() for name, value in api.headers.items()}
    if not all(re.fullmatch(r"[!-~]+:[ -~]*", f"{k}:{v}") for k, v in headers.items()):
        raise LLMError("odd_key", api)
    timeout = httpx.Timeout(None, connect=_CONNECT_TIMEOUT_SECONDS)
    try:
        return httpx.AsyncClient(
            headers=headers, timeout=timeout, **build_httpx_client_options(str(url))
        )
    except ValueError, httpx.InvalidURL:
        raise LLMError("bad_proxy", api) from None
    except OSError:
        raise LLMError("bad_certificates", api) from None
