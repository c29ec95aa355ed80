"""Completion requests that a tool makes outside the conversation."""

import asyncio
from collections.abc import Sequence

from tui.config.network import is_loopback
from tui.config.settings import is_llm_enabled
from tui.events import Event, TransientStatus
from tui.llm.client import Client
from tui.messages import TidyError
from tui.tools.context import ToolContext

type CompletionResult = str | TidyError

_MAX_CONCURRENT_REQUESTS = 4
_MAX_CONSECUTIVE_FAILURES = 3  # consecutive failures after which no request is sent


def complete_prompts(
    context: ToolContext, system_prompt: str, prompts: Sequence[str], progress_label: str
) -> list[CompletionResult]:
    """Return the model's text or an error for each of `prompts`. Blocks, so call it in a tool
    thread.

    The caller must have checked any file content for consent and for secrets. Raises TidyError if
    the server fails before any success, and JobCancelledError on cancellation.
    """
    if not is_llm_enabled(context.config):
        raise TidyError("model.offline" if context.config.offline else "model.none_set")
    return asyncio.run(_complete_prompts(context, system_prompt, prompts, progress_label))


async def _complete_prompts(
    context: ToolContext, system_prompt: str, prompts: Sequence[str], progress_label: str
) -> list[CompletionResult]:
    api = context.config.api
    client = Client(api)
    # A local server queues requests, and the wait would count towards the idle timeout.
    semaphore = asyncio.Semaphore(2 if is_loopback(api.base_url) else _MAX_CONCURRENT_REQUESTS)

    def forward_event(event: Event) -> None:
        if isinstance(event, TransientStatus):
            context.emit(event)

    failures: list[TidyError] = []  # since the last success

    async def complete_prompt(prompt: str) -> CompletionResult:
        messages = [
            {"role": "system", "content": system_prompt},
            {"role": "user", "content": prompt},
        ]
        async with semaphore:
            if len(failures) >= _MAX_CONSECUTIVE_FAILURES:
                return failures[-1]
            try:
                reply = await client.request_reply_without_partial_line(messages, forward_event)
            except TidyError as error:
                failures.append(error)
                return error
        failures.clear()
        context.usages.append(reply.usage)
        return reply.text

    tasks = [asyncio.create_task(complete_prompt(prompt)) for prompt in prompts]
    pending, initial_usage_count = set(tasks), len(context.usages)
    try:
        while pending:
            context.job.raise_if_cancelled()
            context.job.report_progress(progress_label, len(tasks) - len(pending), len(tasks))
            _, pending = await asyncio.wait(pending, timeout=0.05)
            if (
                len(failures) >= min(_MAX_CONSECUTIVE_FAILURES, len(tasks))
                and len(context.usages) == initial_usage_count
            ):
                raise failures[0]
        return [task.result() for task in tasks]
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
