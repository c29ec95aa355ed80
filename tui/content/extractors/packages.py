"""Documents that are zip files of XML: Word, PowerPoint, OpenDocument and EPUB.

Every part of a package is read, known to display nothing, or recorded as skipped.
"""

import re
from collections.abc import Collection, Iterator
from typing import IO
from zipfile import ZipFile

from tui.content.extractors.context import MAX_UNPACKED_SIZE, ExtractionContext, ExtractionError
from tui.content.extractors.markup import XmlTextParser, extract_html_text
from tui.content.extractors.plain import decode_blocks
from tui.content.extractors.titles import select_non_placeholder_title
from tui.content.extractors.xml_tree import parse_xml_tree
from tui.content.metadata import NEEDS_OCR
from tui.filesystem.names import get_natural_sort_key

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_OFFICE_ELEMENTS = ("t", "delText", "v", "text", "author")
_OPEN_DOCUMENT_ELEMENTS = ("p", "h", "creator")
_UNDISPLAYED_PART_PATTERN = (
    r"(?i).*(/|\.(rels|odttf|fntdata|ttf|otf|woff2?|css|js|opf|ncx|rdf|smil|xpgt|psmdcp))"
    r"|(docProps|docMetadata|custom(Xml|UI)|_xmlsignatures|META-INF|Thumbnails|\[trash\]"
    r"|Configurations2|ObjectReplacements|Basic|Scripts|word/glossary|xl/externalLinks)/.*"
    r"|(.*/)?(mimetype|layout-cache|\[Content_Types\]\.xml|(printerSettings|vba)\w*\.bin"
    r"|(meta|settings|webSettings|fontTable|calcChain|theme\w*|pivotCache\w+)\.xml)"
    r"|(word|xl)/styles\w*\.xml"
)


def read_word(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    patterns = (r"word/document\d*\.xml", r"word/(header|footer|footnotes|endnotes)\d*\.xml")
    return _extract_package_title_and_text(
        open_zip_package(file), patterns, _OFFICE_ELEMENTS, extraction
    )


def read_slides(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    patterns = (r"ppt/slides/\w+\.xml", r"ppt/(notesSlides|diagrams)/\w+\.xml")
    return _extract_package_title_and_text(
        open_zip_package(file), patterns, _OFFICE_ELEMENTS, extraction
    )


def read_open_document(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    package = open_zip_package(file)
    for name in _find_zip_member_names(package, r"META-INF/manifest\.xml"):
        if b"encryption-data" in open_size_limited_zip_member(package, name).read():
            raise ExtractionError("password")
    patterns = (r"content\.xml", r"styles\.xml")
    return _extract_package_title_and_text(package, patterns, _OPEN_DOCUMENT_ELEMENTS, extraction)


def read_epub(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    package = open_zip_package(file)
    if _find_zip_member_names(package, r"META-INF/(rights|sinf)\.xml"):
        raise ExtractionError("password")
    extraction.title = _read_title(package)
    chapters = _find_zip_member_names(package, r"(?i)(?!META-INF/).*\.(x?html?|xml)")
    for name in chapters:
        blocks = decode_blocks(open_size_limited_zip_member(package, name), extraction)
        yield from extract_html_text(blocks, extraction, sets_title=False)
        yield "\n"
    yield from extract_remaining_parts_text(package, chapters, extraction)


def open_zip_package(file: IO[bytes]) -> ZipFile:
    # Office stores a password-protected document in an OLE container.
    if file.read(4) == OLE_SIGNATURE:
        raise ExtractionError("password")
    return ZipFile(file)


def open_size_limited_zip_member(package: ZipFile, name: str) -> IO[bytes]:
    """Open the part `name`. zipfile never reads past the declared size, so checking it suffices."""
    if package.getinfo(name).file_size > MAX_UNPACKED_SIZE:
        raise ExtractionError("too_big")
    return package.open(name)


def extract_remaining_parts_text(
    package: ZipFile,
    read_names: Collection[str],
    extraction: ExtractionContext,
    elements: Collection[str] = _OFFICE_ELEMENTS,
) -> Iterator[str]:
    """Yield the comments, charts, drawings and embedded files that are not in `read_names`."""
    for name in sorted(set(package.namelist()).difference(read_names), key=get_natural_sort_key):
        if re.fullmatch(_UNDISPLAYED_PART_PATTERN, name):
            continue
        if "/ink/" in name or name.endswith((".svg", ".svm", ".wdp")):
            extraction.record_skip_reason(NEEDS_OCR)
        elif name.endswith((".xml", ".vml")):
            # The placeholders of a layout are editing prompts, which no slide displays.
            is_layout = bool(re.match(r"ppt/\w+(Layouts|Masters)/", name))
            parser = XmlTextParser(elements, skips_placeholders=is_layout)
            yield from parser.extract_part_text(open_size_limited_zip_member(package, name))
            if "/activeX/" in name:
                extraction.record_skip_reason("unread_part")
        else:
            yield from extraction.extract_embedded_file_text(
                name, open_size_limited_zip_member(package, name)
            )


def _find_zip_member_names(package: ZipFile, pattern: str) -> list[str]:
    return sorted(
        filter(re.compile(pattern).fullmatch, package.namelist()), key=get_natural_sort_key
    )


def _read_title(package: ZipFile) -> str:
    """Return the first title element's text. In an EPUB, later ones are subtitles or series."""
    for name in _find_zip_member_names(package, r"docProps/core\.xml|meta\.xml|.*\.opf")[:1]:
        root = parse_xml_tree(open_size_limited_zip_member(package, name))
        return select_non_placeholder_title(root.findtext(".//title", ""))
    return ""


def _extract_package_title_and_text(
    package: ZipFile,
    patterns: tuple[str, ...],
    elements: tuple[str, ...],
    extraction: ExtractionContext,
) -> Iterator[str]:
    extraction.title, extraction.requires_text = _read_title(package), True
    names = [name for pattern in patterns for name in _find_zip_member_names(package, pattern)]
    needs_heading = not extraction.title
    for name in names:
        for text in XmlTextParser(elements).extract_part_text(
            open_size_limited_zip_member(package, name)
        ):
            if needs_heading and (first_line := text.lstrip().partition("\n")[0].strip()):
                # A short first paragraph without final punctuation is treated as the title.
                is_heading = len(first_line) <= 80 and first_line[-1] not in ".,:;。，：；"
                extraction.title = select_non_placeholder_title(first_line) if is_heading else ""
                needs_heading = False
            yield text
    yield from extract_remaining_parts_text(package, names, extraction, elements)
