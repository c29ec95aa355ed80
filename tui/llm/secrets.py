"""Detect files whose contents are never sent to a model, regardless of `send_contents`, and redact
secrets from stored requests.
"""

import re

from tui.content.secrets import SECRET_TEXT_PATTERN, contains_secret, is_secret_path

# Shorter keys are placeholders such as "ollama"; redacting them would replace ordinary words.
MIN_API_KEY_LENGTH = 8


def is_secret_file(path: str, text: str = "") -> bool:
    """Return True if `path` (relative to DIR) or `text` indicates a secret.

    `text` must be the file's full text, not an excerpt.
    """
    return is_secret_path(path) or contains_secret(text)


def redact_secrets(request: str, api_key: str) -> str:
    """Redact `api_key` and secret-like tokens from `request` before it is stored in the history."""
    if len(api_key) >= MIN_API_KEY_LENGTH:
        request = request.replace(api_key, "***")
    pattern = rf"(?:PRIVATE KEY[ A-Z]*-----(?s:.*)|{SECRET_TEXT_PATTERN}|[A-Za-z0-9]{{32}})[!-~]*"
    return re.sub(pattern, "***", request, flags=re.ASCII)
