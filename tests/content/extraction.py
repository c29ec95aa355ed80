"""Runs the extractor of a file in the test's process."""

from tui.content.extractors.file_types import HEAD_BYTES, detect_file_type, get_extension
from tui.content.extractors.pipeline import extract_first_segment


def extract_content(directory, name, data, max_chars=12_000):
    data = data.encode() if isinstance(data, str) else data
    (directory / name).write_bytes(data)
    file_type = detect_file_type(get_extension(name), lambda: data[:HEAD_BYTES])
    return extract_first_segment(str(directory / name), file_type, max_chars)
