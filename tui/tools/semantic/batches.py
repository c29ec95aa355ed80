"""Sends a model one question about many numbered items, in concurrent batches."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import NamedTuple

from tui.llm.token_count import estimate_tokens
from tui.messages import Message, TidyError, build_message, t
from tui.tools.context import ToolContext
from tui.tools.semantic.completions import complete_prompts

MAX_UNCONFIRMED_TOKENS = 100_000  # tokens
_MAX_BATCH_TOKENS = (
    1800  # with its reply, a batch fits the 4,096-token context of many local servers
)
_BATCH_SIZES = (100, 25, 10)  # for the first attempt, and for each retry
_ANSWER_TOKENS = 7
_LINE_PATTERN = (
    r"""(?m)^[ \t*`"'|#{-]*(\d{1,4})[*`"']*[ \t]*(?:->|=>|[:：.)=|→\t -])[ \t]*(\S.*)$"""
)
_JSON_PAIR_PATTERN = (
    r'"(\d{1,4})"\s*:\s*"([^"\n]*)"|"id"\s*:\s*"?(\d{1,4})"?\s*,\s*"\w+"\s*:\s*"([^"\n]*)"'
)


class Answers[Item: Hashable, Answer](NamedTuple):
    values: dict[Item, Answer | None]  # None if the model answered "?"
    failure_reasons: dict[Item, Message]  # the reason that an item has no answer


def strip_reasoning(reply: str) -> str:
    return reply.rpartition("</think>")[2].partition("<think>")[0]


def append_user_instructions(context: ToolContext, system_prompt: str) -> str:
    """Append the user's instructions and request, which may affect the answer."""
    extra = [
        context.config.api.instructions,
        context.request and f"The user asked: {context.request[:300]}",
    ]
    return "\n".join(filter(None, [system_prompt, *extra]))


def query_model_in_batches[Item: Hashable, Answer](
    context: ToolContext,
    system_prompt: str,
    lines: Mapping[Item, str],
    parse_answer: Callable[[Item, str], Answer | None],
    progress_label: str,
) -> Answers[Item, Answer]:
    """Return the model's answer for each item in `lines`.

    `parse_answer` returns None for an invalid answer. Those items, and any that the model omitted,
    are retried. A failed request affects only its own items.
    """
    system_prompt = append_user_instructions(context, system_prompt)
    answers: Answers[Item, Answer] = Answers({}, {})
    pending = dict(lines)
    for size in _BATCH_SIZES:
        batches = list(
            _split_batches(
                pending, size, min(_MAX_BATCH_TOKENS, context.config.api.context_tokens // 2)
            )
        )
        prompts = ["\n".join(f"{n}: {lines[i]}" for n, i in enumerate(b, 1)) for b in batches]
        cost = sum(
            estimate_tokens(system_prompt) + estimate_tokens(p) for p in prompts
        ) + _ANSWER_TOKENS * len(pending)
        if size == _BATCH_SIZES[0]:
            _ask_user_to_approve_token_cost(context, len(pending), cost)
        elif cost > MAX_UNCONFIRMED_TOKENS and not answers.values:
            break  # do not pay for a large retry if no answer was valid
        try:
            replies = (
                complete_prompts(context, system_prompt, prompts, progress_label) if prompts else []
            )
        except TidyError as error:
            if not answers.values:
                raise
            answers.failure_reasons.update(
                dict.fromkeys(pending, build_message("meaning.failed", why=str(error)))
            )
            return answers
        for batch, reply in zip(batches, replies, strict=True):
            if isinstance(reply, TidyError):
                answers.failure_reasons.update(
                    dict.fromkeys(batch, build_message("meaning.failed", why=str(reply)))
                )
                continue
            for number, text in _parse_numbered_answers(reply):
                if 1 <= number <= len(batch) and (item := batch[number - 1]) not in answers.values:
                    if text in ("?", "？"):
                        answers.values[item] = None
                    elif (answer := parse_answer(item, text)) is not None:
                        answers.values[item] = answer
        pending = {
            i: lines[i]
            for i in pending
            if i not in answers.values and i not in answers.failure_reasons
        }
    answers.failure_reasons.update(dict.fromkeys(pending, build_message("meaning.no_answer")))
    return answers


def _split_batches[Item: Hashable](
    lines: Mapping[Item, str], max_items: int, max_tokens: int
) -> Iterator[list[Item]]:
    batch: list[Item] = []
    token_count = 0
    for item, line in lines.items():
        cost = estimate_tokens(line) + 3
        if batch and (len(batch) == max_items or token_count + cost > max_tokens):
            yield batch
            batch, token_count = [], 0
        batch.append(item)
        token_count += cost
    if batch:
        yield batch


def _ask_user_to_approve_token_cost(
    context: ToolContext, item_count: int, token_count: int
) -> None:
    if token_count > MAX_UNCONFIRMED_TOKENS:
        rounded = round(token_count, -3)
        if not (
            context.confirm and context.confirm(t("meaning.ask_cost", n=item_count, tokens=rounded))
        ):
            raise TidyError("meaning.too_costly", n=item_count, tokens=rounded)


def _parse_numbered_answers(reply: str) -> list[tuple[int, str]]:
    """Return (id, answer) pairs. Models also reply in JSON, lists and tables instead of lines."""
    reply = strip_reasoning(reply)
    pairs = [(a or c, b or d) for a, b, c, d in re.findall(_JSON_PAIR_PATTERN, reply)]
    pairs = pairs or re.findall(_LINE_PATTERN, reply)
    return [(int(number), text.strip(" \t\r*`\"',|").removeprefix("-> ")) for number, text in pairs]
