"""The version of each extractor's output, which stored content must match."""

from functools import lru_cache
from zlib import crc32

from tui.content.extractors.registry import EXTRACTORS
from tui.content.metadata import ExtractedContent

# By module in `extractors/`; a module that is not listed has version 1. Raise a version when the
# module's output changes for the same file: only its own files are then read again.
EXTRACTOR_VERSIONS = {"ocr": 1, "pdf": 1}
# The output of these includes that of other extractors.
_CONTAINER_MODULES = ("mail", "compressed", "archives", "outlook")
_ENCODING_VERSION = crc32(" ".join(ExtractedContent._fields).encode())


def get_format_name(file_name: str) -> str:
    """Return a name that is equal for file names under which the same bytes have the same text."""
    stem, _, extension = file_name.lower().rpartition(".")
    format_name = EXTRACTORS.get(extension, extension) if stem else ""
    is_compressed = format_name.startswith("compressed.")
    return f"{format_name} {get_format_name(stem)}" if is_compressed else format_name


@lru_cache
def get_format_version(format_name: str, is_ocr_applied: bool) -> str:
    module, separator, _ = format_name.partition(".")
    # For an unknown extension, the file's signature selects the extractor.
    uses_any_extractor = not separator or module in _CONTAINER_MODULES
    raised_versions = sorted(
        (name, version)
        for name, version in EXTRACTOR_VERSIONS.items()
        if version > 1
        and (is_ocr_applied if name == "ocr" else uses_any_extractor or name == module)
    )
    return f"{_ENCODING_VERSION:x} {is_ocr_applied:d} {raised_versions}"
