"""Endpoint health check for /model and --check. Sends no data about the user's directory."""

import asyncio
import time
from contextlib import aclosing
from typing import Any

from tui.config.settings import Api, Config
from tui.events import EmitCallback
from tui.llm.client import Client
from tui.llm.errors import LLMError
from tui.llm.providers import get_host
from tui.llm.transport import send_request
from tui.messages import TidyError, t

_LIST_MODELS_TIMEOUT_SECONDS = 20
_PROBE_MESSAGE = {"role": "user", "content": "List the files in the folder Photos."}
_PROBE_TOOL = {
    "type": "function",
    "function": {
        "name": "list_files",
        "description": "List the files in a folder",
        "parameters": {"type": "object", "properties": {"path": {"type": "string"}}},
    },
}


def _require_api(config: Config) -> Api:
    if config.offline or not config.api.base_url:
        raise TidyError("model.offline" if config.offline else "model.none_set")
    return config.api


async def list_models(config: Config) -> list[str]:
    """Return the endpoint's sorted model IDs, or raise TidyError.

    Some servers have no /models endpoint, so callers must still accept a typed model name.
    """
    api = _require_api(config)._replace(silence_seconds=_LIST_MODELS_TIMEOUT_SECONDS)
    try:
        async with (
            asyncio.timeout(_LIST_MODELS_TIMEOUT_SECONDS),
            aclosing(send_request(api, "/models", None)) as responses,
        ):
            response: Any = await anext(responses, None)
        return sorted({model["id"].removeprefix("models/") for model in response["data"] or ()})
    except TimeoutError:
        raise LLMError("silent", api) from None
    except AttributeError, LookupError, TypeError:
        raise LLMError("not_an_api", api) from None


async def verify_endpoint_tool_support(config: Config, emit: EmitCallback = lambda _: None) -> str:
    """Verify that the endpoint supports tool calls and return a success message.

    Raise TidyError, with a suggested fix, if the check fails.
    """
    api, start_time = _require_api(config), time.monotonic()
    reply = await Client(api).request_completion([_PROBE_MESSAGE], [_PROBE_TOOL], emit)
    if not reply.tool_calls:
        # llama-server silently ignores `tools` if the model's chat template has no tool support.
        raise LLMError("no_tools", api)
    elapsed_seconds = time.monotonic() - start_time
    return t("model.works", model=api.model, host=get_host(api.base_url), seconds=elapsed_seconds)
