"""File excerpts that may be sent to a model."""

from collections.abc import Collection, Sequence

from tui.content.metadata import DOCUMENT_CHARS, NEEDS_OCR
from tui.filesystem.entry import Entry
from tui.llm.secrets import is_secret_file
from tui.messages import t
from tui.messages.text import escape_control_characters
from tui.tools.context import ToolContext
from tui.tools.privacy.content_access import ContentStream, get_untracked_reader


def read_excerpts_with_consent(
    context: ToolContext, entries: Collection[Entry], max_chars: int
) -> dict[Entry, str]:
    """Return one line for each entry that has text and no secret, or none without consent."""
    if not (
        context.can_send_contents or (context.confirm and context.config.api.send_contents == "ask")
    ):
        return {}
    contents = _stream_texts_with_ocr(context, [e for e in entries if not e.protection_reason])
    excerpt_by_entry = {
        entry: _truncate_middle(content.text, max_chars)
        for entry, content in contents
        if content.text.strip()
        and not (content.has_secret or is_secret_file(entry.path, content.text))
    }
    if not excerpt_by_entry or not context.request_content_consent(
        t("meaning.wants", n=len(excerpt_by_entry))
    ):
        return {}
    return {
        e: escape_control_characters(f"{e.name} | {excerpt_by_entry[e]}")
        for e in entries
        if e in excerpt_by_entry
    }


def _stream_texts_with_ocr(context: ToolContext, entries: Sequence[Entry]) -> ContentStream:
    """Stream the text of each entry. Only an entry with no text of its own is read by OCR."""
    reader, scans = get_untracked_reader(context), []
    for entry, content in reader.stream_texts(entries, context.job):
        if NEEDS_OCR in content.skip_reasons and not content.text.strip():
            scans.append(entry)
        else:
            yield entry, content
    yield from reader.stream_contents(scans, context.job, DOCUMENT_CHARS, with_ocr=True)


def _truncate_middle(text: str, max_chars: int) -> str:
    """Truncate the middle of `text`, because a total or a signature is usually at the end."""
    text = " ".join(text.split())
    tail_length = max_chars // 4
    return (
        text
        if len(text) <= max_chars
        else f"{text[: max_chars - tail_length]} … {text[-tail_length:]}"
    )
