"""The member names and the readme of a zip or tar file. No other member is read."""

import re
import tarfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import SEEK_SET, BytesIO
from typing import IO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from tui.content.extractors.context import ExtractionContext, ExtractionError
from tui.content.extractors.einvoice import create_member_context
from tui.content.extractors.plain import read_text

MAX_LISTED_MEMBERS = 10_000
MAX_README_BYTES = 100_000
MAX_READ_BYTES = 16_000_000  # of headers: a zip's directory of about 150,000 members
MAX_COMPRESSED_TAR_OFFSET = 200_000_000  # to reach a header, all before it is decompressed
_README_PATTERN = (
    r"(?i)(\./)?([^/]+/)?(read[-_ ]?me[\w-]*|(使用)?说明|自述)(\.(txt|md|rst|markdown))?"
)
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_CHINESE_AND_JAPANESE_PATTERN = "[\u3000-\u30ff\u4e00-\u9fff\uff01-\uff5e]"


class _ReadLimitedFile:
    """Limits what zipfile and tarfile load, as they trust the sizes that a header declares."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._remaining_bytes = file, MAX_READ_BYTES
        self.tell, self.seekable = file.tell, file.seekable

    def seek(self, offset: int, whence: int = SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def read(self, size: int = -1) -> bytes:
        limit = self._remaining_bytes + 1
        data = self._file.read(limit if size < 0 else min(size, limit))
        self._remaining_bytes -= len(data)
        if self._remaining_bytes < 0:
            raise ExtractionError("too_big")
        return data


def read_zip(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    extraction.record_skip_reason("archive")
    archive = ZipFile(cast(IO[bytes], _ReadLimitedFile(file)))
    members = archive.infolist()[:MAX_LISTED_MEMBERS]
    names = _decode_names([_get_zip_member_name(member) for member in members])
    readme = b""
    if (index := _find_readme_index(names)) is not None:
        member = members[index]
        # zipfile does not bound the output of one read with the other methods.
        is_bounded = member.compress_type in (ZIP_STORED, ZIP_DEFLATED)
        if is_bounded and not member.flag_bits & _ENCRYPTED_FLAG:
            readme = archive.open(member).read(MAX_README_BYTES)
    yield from _iter_listing_text(names, readme, extraction)


def read_tar(
    file: IO[bytes], extraction: ExtractionContext, *, is_compressed: bool = False
) -> Iterator[str]:
    extraction.record_skip_reason("archive")
    limited_file = cast(IO[bytes], _ReadLimitedFile(file))
    raw_names: list[str | bytes] = []
    readmes: dict[int, bytes] = {}
    with tarfile.open(fileobj=limited_file, mode="r:", encoding="utf-8") as archive:
        try:
            for index, member in enumerate(archive):
                raw_names.append(member.name.encode("utf-8", "surrogateescape"))
                is_readme = member.isreg() and re.fullmatch(_README_PATTERN, member.name)
                if is_readme and len(readmes) < 20 and (stream := archive.extractfile(member)):
                    readmes[index] = stream.read(MAX_README_BYTES)
                is_too_far = is_compressed and archive.offset > MAX_COMPRESSED_TAR_OFFSET
                if is_too_far or len(raw_names) == MAX_LISTED_MEMBERS:
                    break
        except ExtractionError, tarfile.TarError, EOFError:
            extraction.record_skip_reason("unread_part")  # the names before it are still valid
    names = _decode_names(raw_names)
    readme_index = _find_readme_index(names)
    readme = b"" if readme_index is None else readmes.get(readme_index, b"")
    yield from _iter_listing_text(names, readme, extraction)


def _iter_listing_text(
    names: list[str], readme: bytes, extraction: ExtractionContext
) -> Iterator[str]:
    if readme:
        with suppress(ExtractionError):  # a binary file that is named like a readme
            yield from read_text(BytesIO(readme), create_member_context(extraction))
            yield "\n"
    yield from (f"{name}\n" for name in names if not name.startswith("__MACOSX/"))


def _find_readme_index(names: Iterable[str]) -> int | None:
    """Return the index of the shallowest readme in `names`."""
    candidates = [
        (name.count("/"), len(name), index)
        for index, name in enumerate(names)
        if re.fullmatch(_README_PATTERN, name)
    ]
    return min(candidates)[-1] if candidates else None


def _get_zip_member_name(member: ZipInfo) -> str | bytes:
    """Return the name of `member`, as bytes if the archive does not declare its encoding."""
    has_unicode_name = member.flag_bits & _UTF8_FLAG or member.filename != member.orig_filename
    return member.filename if has_unicode_name else member.filename.encode("cp437")


def _decode_names(names: list[str | bytes]) -> list[str]:
    """Decode the byte strings in `names` with one encoding, since a single name is too short."""
    sample = b"\n".join(name for name in names if isinstance(name, bytes) and not name.isascii())
    encoding = _detect_name_encoding(sample)
    return [name if isinstance(name, str) else name.decode(encoding, "replace") for name in names]


def _detect_name_encoding(sample: bytes) -> str:
    with suppress(UnicodeDecodeError):
        sample.decode("utf-8")
        return "utf-8"
    import chardet

    detection = chardet.detect(sample)
    if detection["encoding"] and detection["confidence"] >= 0.75:
        return detection["encoding"]
    # chardet is unreliable on a few words. GB2312 and Shift-JIS hardly share a lead byte, and an
    # accented Latin letter that is misread as either yields isolated characters.
    for encoding in ("gb2312", "cp932", "gbk"):
        with suppress(UnicodeDecodeError):
            text = sample.decode(encoding)
            is_plausible = re.sub(_CHINESE_AND_JAPANESE_PATTERN, "", text).isascii()
            if is_plausible and re.search(f"{_CHINESE_AND_JAPANESE_PATTERN}{{2}}", text):
                return encoding
    return "cp437"  # the default of the zip format
