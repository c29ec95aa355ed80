"""Tracks whether a model's tool call reads file contents, through the reader or directly."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from tui.content.metadata import EXCERPT_CHARS, ContentReader, ExtractedContent
from tui.filesystem.entry import Entry
from tui.job import Job
from tui.llm.secrets import is_secret_file
from tui.rules.conditions import CONDITIONS
from tui.rules.fields import uses_content_field
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments
from tui.tools.selection import EXCEPT_PREFIX

type ContentStream = Iterator[tuple[Entry, ExtractedContent]]


class AccessTrackingReader:
    """A `ContentReader` that records reads for `job`, but not for other jobs such as a preview."""

    def __init__(self, reader: ContentReader, job: Job | None, *, hide_secrets: bool) -> None:
        self.was_used = False
        self.wrapped_reader = reader
        self._job = job
        self._hide_secrets = hide_secrets

    def read_capture_dates(self, entries: Sequence[Entry], job: Job) -> dict[Entry, datetime]:
        """Return capture dates untracked, because a model may see dates without consent."""
        return self.wrapped_reader.read_capture_dates(entries, job)

    def detect_file_types(self, entries: Sequence[Entry], job: Job) -> dict[Entry, str]:
        kinds = self.wrapped_reader.detect_file_types(entries, job)
        self.was_used |= job is self._job and any(kind != "txt" for kind in kinds.values())
        return kinds

    def read_contents(
        self, entries: Sequence[Entry], job: Job, max_chars: int = EXCERPT_CHARS
    ) -> dict[Entry, ExtractedContent]:
        return dict(
            self._track_stream(
                self.wrapped_reader.read_contents(entries, job, max_chars).items(), job
            )
        )

    def stream_contents(
        self, entries: Sequence[Entry], job: Job, max_chars: int, *, with_ocr: bool = False
    ) -> ContentStream:
        contents = self.wrapped_reader.stream_contents(entries, job, max_chars, with_ocr=with_ocr)
        return self._track_stream(contents, job)

    def stream_texts(
        self, entries: Sequence[Entry], job: Job, *, with_ocr: bool = False
    ) -> ContentStream:
        texts = self.wrapped_reader.stream_texts(entries, job, with_ocr=with_ocr)
        return self._track_stream(texts, job)

    def _track_stream(
        self, contents: Iterable[tuple[Entry, ExtractedContent]], job: Job
    ) -> ContentStream:
        is_tracked = job is self._job
        for entry, content in contents:
            self.was_used |= is_tracked
            should_hide = is_tracked and self._hide_secrets
            if should_hide and is_secret_file(entry.path, f"{content.title}\n{content.text}"):
                content = ExtractedContent(error_key="model.holds_secrets")
            yield entry, content


@contextmanager
def track_content_access(
    context: ToolContext, arguments: Arguments
) -> Iterator[AccessTrackingReader]:
    staging, original_reader = context.staging, context.staging.reader
    staging.reader = tracking_reader = AccessTrackingReader(
        original_reader, context.job, hide_secrets=_can_arguments_leak_secrets(context, arguments)
    )
    try:
        yield tracking_reader
    finally:
        staging.reader = original_reader


def has_read_contents(context: ToolContext) -> bool:
    """Return True if the running call has read file contents."""
    return isinstance(reader := context.staging.reader, AccessTrackingReader) and reader.was_used


def record_content_access(context: ToolContext) -> None:
    """Mark the running call as derived from contents that an earlier call read."""
    if isinstance(reader := context.staging.reader, AccessTrackingReader):
        reader.was_used = True


def get_untracked_reader(context: ToolContext) -> ContentReader:
    """Return an untracked reader, for text that is used only if the user consents."""
    if isinstance(reader := context.staging.reader, AccessTrackingReader):
        # Still wrapped, so that the file audit attributes its reads to this module.
        return AccessTrackingReader(reader.wrapped_reader, None, hide_secrets=False)
    return reader


def is_plan_hidden_from_model(context: ToolContext) -> bool:
    """Return True if the plan derives from contents that the model may not see."""
    return context.state.plan_is_content_derived and not context.can_send_contents


def _can_arguments_leak_secrets(context: ToolContext, arguments: Arguments) -> bool:
    """Return True if `arguments` could extract a secret, as repeated text searches could do one
    character at a time.
    """
    arguments_json = json.dumps(arguments, ensure_ascii=False)
    content_keys = [key for key, condition in CONDITIONS.items() if condition.reads_contents]
    phrases = [
        phrase
        for key in content_keys
        if not CONDITIONS[key].is_switch
        for parameter in (key, EXCEPT_PREFIX + key)
        for phrase in arguments.get(parameter, ())
    ]
    is_user_query = (
        phrases and all(map(context.is_typed_by_user, phrases)) and "unless" not in arguments
    )
    has_content_condition = any(key in arguments_json for key in content_keys)
    if has_content_condition and (context.can_send_contents or not is_user_query):
        return True
    return "about" in arguments or uses_content_field(arguments_json)
