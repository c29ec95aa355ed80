"""Classify API error responses and map them to actionable error messages."""

import json
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from tui.config.settings import Api
from tui.llm.providers import get_host
from tui.llm.secrets import MIN_API_KEY_LENGTH
from tui.messages import TidyError

_RETRYABLE_KINDS = frozenset({"busy", "server_error", "dropped"})
# The first matching pattern wins. Providers use status codes inconsistently, so these patterns take
# precedence over _ERROR_KIND_BY_STATUS.
_ERROR_PATTERNS = {
    "no_balance": r"insufficient[_ ](quota|balance|credits)|arrearage|credit balance|余额不足"
    r'|exceeded_current_quota|"code": "?1113\b',
    "overflow": r"context_length_exceeded|maximum context length|exceeds the context window"
    r"|prompt is too long|exceeds the available context size|greater than the context length"
    r"|exceeded model token limit|exceeds the maximum number of tokens|range of input length"
    r'|exceed_context_size|model_context_window_exceeded|"code": "?1261\b',
    "bad_key": r"(invalid|incorrect)[_ ](x-)?api[_ -]?key|api[_ ]key[_ ](not valid|invalid)",
    "filtered": r'content[_ ](filter|exists risk)|data_?inspection_?failed|"code": "?1301\b',
    "no_tools": r"(not|n't) support (tool|function)|support tool use|enable-auto-tool-choice"
    r"|--jinja|(tools?|function calling) (is |are )?(not |un)supported",
    "no_model": r"model_not_found|model.{0,80}(not found|not exist)|(unknown|invalid) model"
    r"|not a valid model|模型不存在",
}
_ERROR_KIND_BY_STATUS = {
    401: "bad_key",
    402: "no_balance",
    403: "forbidden",
    404: "no_endpoint",
    405: "no_endpoint",
    408: "busy",
    409: "busy",
    413: "overflow",
    429: "busy",
}
_CREDENTIAL_FIELD_PATTERN = "(?i)key|auth|token|secret"


class LLMError(TidyError):
    """A failed model request.

    `kind` is a key in the `model` message catalogue. `server_message` is the server's error text,
    with API keys redacted.
    """

    def __init__(
        self, kind: str, api: Api, server_message: str = "", retry_after: float | None = None
    ) -> None:
        self.kind = kind
        self.server_message = redact_api_keys(server_message, api)
        self.retry_after = retry_after  # delay requested by the server, in seconds
        excerpt = " ".join(self.server_message.split())[:300]
        super().__init__(
            f"model.{kind}",
            host=get_host(api.base_url),
            model=api.model,
            variable=api.api_key_env,
            seconds=api.silence_seconds,
            said=f" ({excerpt})" if excerpt else "",
        )

    @property
    def is_retryable(self) -> bool:
        return self.kind in _RETRYABLE_KINDS


def redact_api_keys(text: str, api: Api) -> str:
    """Replace each API key in `text` with "[key]", including keys in `api.headers` and
    `api.base_url`.
    """
    fields = [*api.headers.items(), *re.findall(r"[?&]([^=&]+)=([^&#]+)", api.base_url)]
    keys = [
        api.get_key(),
        *(
            value.strip().rpartition(" ")[2]
            for name, value in fields
            if re.search(_CREDENTIAL_FIELD_PATTERN, name)
        ),
        *re.findall(r"//[^/:@]*:([^/]*)@", api.base_url),
    ]
    for key in keys:
        if len(key) >= MIN_API_KEY_LENGTH:
            text = text.replace(key, "[key]")
    return text


def parse_error_response(api: Api, status: int, body: Any, headers: Mapping[str, str]) -> LLMError:
    """Return the LLMError for an error response.

    `body` is the parsed JSON, or the raw text if it is not JSON. An error object in an HTTP 200
    response may contain a status code, which overrides `status`.
    """
    body = body[0] if isinstance(body, list) and body else body
    error = (body.get("error") or body) if isinstance(body, dict) else body
    server_message = error
    if isinstance(error, dict):
        server_message = error.get("message") or error.get("detail") or error.get("code") or ""
        if status == 200 and type(error.get("code")) is int and 400 <= error["code"] < 600:
            status = error["code"]
    error_json = json.dumps(error, ensure_ascii=False).lower()
    kind = next(
        (kind for kind, pattern in _ERROR_PATTERNS.items() if re.search(pattern, error_json)), None
    )
    default_kind = "server_error" if status >= 500 or status == 200 else "refused"
    kind = kind or _ERROR_KIND_BY_STATUS.get(status, default_kind)
    if kind == "bad_key":
        # Servers include fragments of the API key in this message.
        server_message = ""
    elif not server_message or str(server_message).lstrip().startswith("<"):
        server_message = f"HTTP {status}"
    return LLMError(kind, api, str(server_message), _parse_retry_after(headers))


def _parse_retry_after(headers: Mapping[str, str]) -> float | None:
    for name, seconds_per_unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(name, "").strip()):
            return float(value) * seconds_per_unit
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return None
