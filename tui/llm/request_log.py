"""In-memory log of the requests that this process has sent, for /sent."""

import json
import time
import zlib
from threading import Lock
from typing import Any, NamedTuple

from tui.messages import t
from tui.messages.text import format_size


class LoggedRequest(NamedTuple):
    timestamp: float
    url: str
    size_bytes: int
    new_content: str  # readable form of the content that no earlier request to `url` contained
    compressed_body: bytes  # compressed because every request repeats the conversation

    @property
    def body(self) -> str:
        """The request body, exactly as sent."""
        return zlib.decompress(self.compressed_body).decode()

    @property
    def heading(self) -> str:
        time_text = time.strftime("%H:%M:%S", time.localtime(self.timestamp))
        return f"{time_text}  {self.url}  {format_size(self.size_bytes)}"


class RequestLog:
    def __init__(self) -> None:
        self.requests: list[LoggedRequest] = []
        self._seen_hashes: set[int] = set()
        self._lock = Lock()

    def record_request(self, url: str, body: bytes = b"") -> None:
        with self._lock:
            parts = _format_request_parts(json.loads(body)) if body else []
            new_parts = [part for part in parts if hash((url, part)) not in self._seen_hashes]
            self._seen_hashes.update(hash((url, part)) for part in new_parts)
            logged_request = LoggedRequest(
                time.time(), url, len(body), "\n".join(new_parts), zlib.compress(body)
            )
            self.requests.append(logged_request)

    def format_requests(self) -> str:
        """Format all requests, omitting repeated content. The caller must escape control characters
        before display.
        """
        blocks = [
            f"{logged_request.heading}\n{logged_request.new_content}".rstrip()
            for logged_request in self.requests
        ]
        return "\n\n".join([t("model.sent_head", n=len(blocks)), *blocks])


def _format_request_parts(request: dict[str, Any]) -> list[str]:
    def format_value(value: object) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    parts = [
        f"[{key}] {format_value(value)}" for key, value in request.items() if key != "messages"
    ]
    for message in request.get("messages", ()):
        fields = (format_value(value) for key, value in message.items() if key != "role" and value)
        parts.append(f"[{message['role']}] {' '.join(fields)}")
    return parts


# Process-wide singleton, so that requests from every Client instance are logged.
REQUEST_LOG = RequestLog()
