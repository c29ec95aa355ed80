"""A single compressed file, such as a rotated log or a tar archive."""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import IO

from tui.content.extractors.archives import read_tar
from tui.content.extractors.context import ExtractionContext, ExtractionError
from tui.content.extractors.einvoice import create_member_context

_MODULE_BY_SIGNATURE = {
    b"\x1f\x8b": "gzip",
    b"BZ": "bz2",
    b"\xfd7": "lzma",
    b"(\xb5": "compression.zstd",
}
_TAR_NAME_PATTERN = r"(?i)\.(tar\.\w+|tgz|tbz2?|txz|tzst)$"


def read_compressed(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    if not (module_name := _MODULE_BY_SIGNATURE.get(file.read(2))):
        raise ExtractionError("damaged")
    file.seek(0)
    with import_module(module_name).open(file) as decompressed_file:
        has_tar_signature = decompressed_file.read(262)[257:] == b"ustar"
        decompressed_file.seek(0)
        if has_tar_signature or re.search(_TAR_NAME_PATTERN, extraction.file_name):
            yield from read_tar(decompressed_file, extraction, is_compressed=True)
        else:
            yield from create_member_context(extraction).extract_embedded_file_text(
                extraction.file_name.rpartition(".")[0], decompressed_file
            )
