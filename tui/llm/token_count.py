"""Estimate token counts without a tokenizer, because tokenizers differ between providers."""

import json
import re

# One token: up to 8 letters, up to 3 punctuation characters, or any other non-space character.
_TOKEN_PATTERN = re.compile(r"[A-Za-z]{1,8}|[!-/:-@\[-`{-~]{1,3}|[^ ]")


def estimate_tokens(value: object) -> int:
    """Return the estimated token count of `value`, serialized as JSON unless it is a string."""
    if not isinstance(value, str):
        value = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return len(_TOKEN_PATTERN.findall(value))
