"""PDF: pages, form fields, annotations, bookmarks and attachments."""

import ctypes
import io
from collections import deque
from collections.abc import Callable, Iterator
from typing import IO, Any

import pypdfium2
from pypdfium2 import raw

from tui.content.extractors.context import ExtractionContext, ExtractionError
from tui.content.extractors.pdf_layout import extract_text_boxes
from tui.content.extractors.pdf_scans import has_unread_content, recognize_if_scanned
from tui.content.extractors.titles import select_non_placeholder_title
from tui.content.metadata import NEEDS_OCR

_MAX_IN_MEMORY_BYTES = 2_000_000


def read_pdf(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    # Given a file object, PDFium calls back into Python for every block, which is slow.
    is_small = file.seek(0, io.SEEK_END) <= _MAX_IN_MEMORY_BYTES
    file.seek(0)
    try:
        document = pypdfium2.PdfDocument(file.read() if is_small else file)
    except pypdfium2.PdfiumError as error:
        needs_password = error.err_code == raw.FPDF_ERR_PASSWORD
        raise ExtractionError("password" if needs_password else "damaged") from None
    with document:
        extraction.title = select_non_placeholder_title(document.get_metadata_value("Title"))
        extraction.requires_text = True
        if (form_type := document.get_formtype()) == raw.FORMTYPE_ACRO_FORM:
            document.init_forms()
        elif form_type != raw.FORMTYPE_NONE:  # XFA
            extraction.record_skip_reason("unread_part")
        layout_indexes = sorted({0, 1, len(document) - 1}.intersection(range(len(document))))
        if extraction.with_ocr:  # before any text, because the caller may stop at any page
            _read_embedded_fields(document, extraction)
            for index in layout_indexes:
                extraction.boxes += extract_text_boxes(document[index], index)
        annotated_indexes = []
        for index, page in enumerate(document):
            text_page = page.get_textpage()
            text = _get_layer_text(text_page)
            if extraction.with_ocr and (
                scan := recognize_if_scanned(page, index, text, extraction)
            ):
                text, boxes = scan
                if index in layout_indexes:
                    other_boxes = [box for box in extraction.boxes if box.page_index != index]
                    extraction.boxes = sorted(other_boxes + boxes, key=lambda box: box.page_index)
            else:
                _record_unread_content(page, text_page, text, extraction)
            yield text
            if raw.FPDFPage_GetAnnotCount(page):
                annotated_indexes.append(index)
            page.close()
        # Annotations follow all pages, so that none splits a phrase that spans a page break.
        for index in annotated_indexes:
            yield from _extract_annotation_text(document, index, extraction)
        for bookmark in document.get_toc():
            yield bookmark.get_title() + "\n"
        for index in range(document.count_attachments()):
            yield from _extract_attachment_text(document.get_attachment(index), extraction)


def _read_embedded_fields(document: Any, extraction: ExtractionContext) -> None:
    """Run the extractor of each XML attachment, for what it records in `extraction`."""
    for index in range(document.count_attachments()):
        attachment = document.get_attachment(index)
        if attachment.get_name().lower().endswith(".xml"):
            deque(_extract_attachment_text(attachment, extraction), maxlen=0)


def _get_layer_text(text_page: Any) -> str:
    text: str = text_page.get_text_range()
    # PDFium marks a word that is hyphenated at the end of a line.
    return text.replace("\r\n", "\n").replace("\ufffe", "").replace("\x02", "") + "\n"


def _record_unread_content(
    page: Any, text_page: Any, text: str, extraction: ExtractionContext
) -> None:
    if NEEDS_OCR not in extraction.skip_reasons and has_unread_content(page, text_page, text):
        extraction.record_skip_reason(NEEDS_OCR)


def _extract_page_text(page: Any, extraction: ExtractionContext) -> str:
    text_page = page.get_textpage()
    text = _get_layer_text(text_page)
    _record_unread_content(page, text_page, text, extraction)
    return text


def _extract_annotation_text(
    document: Any, page_index: int, extraction: ExtractionContext
) -> Iterator[str]:
    page, has_appearance = document[page_index], False
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        has_appearance |= subtype not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
        is_field = subtype == raw.FPDF_ANNOT_WIDGET
        for key in (b"V",) if is_field else (b"Contents", b"Subj", b"T"):
            yield _read_pdfium_string_as_line(raw.FPDFAnnot_GetStringValue, annotation, key)
        if is_field and document.formenv:  # the value may be inherited from a parent field
            yield _read_pdfium_string_as_line(
                raw.FPDFAnnot_GetFormFieldValue, document.formenv, annotation
            )
        elif subtype == raw.FPDF_ANNOT_INK:
            extraction.record_skip_reason(NEEDS_OCR)
        elif subtype == raw.FPDF_ANNOT_FILEATTACHMENT:
            attachment = raw.FPDFAnnot_GetFileAttachment(annotation)
            yield from _extract_attachment_text(
                pypdfium2.PdfAttachment(attachment, document), extraction
            )
        raw.FPDFPage_CloseAnnot(annotation)
    # Flattening, in memory, turns what a stamp or a field displays into page content.
    if has_appearance and raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
        page_lines = set(_extract_page_text(page, extraction).splitlines())
        page.close()
        page = document[page_index]
        lines = _extract_page_text(page, extraction).splitlines()
        yield "".join(f"{line}\n" for line in lines if line not in page_lines)
    page.close()


def _extract_attachment_text(attachment: Any, extraction: ExtractionContext) -> Iterator[str]:
    try:
        name, content = attachment.get_name(), bytes(attachment.get_data())
    except pypdfium2.PdfiumError, MemoryError:
        extraction.record_skip_reason("unread_attachment")
    else:
        yield name + "\n"
        yield from extraction.extract_embedded_file_text(name, content)


def _read_pdfium_string_as_line(function: Callable[..., int], *arguments: object) -> str:
    """Call a PDFium `function` that fills a UTF-16 buffer. Return its result as a line, if any."""
    size = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    text = buffer.raw[:-2].decode("utf-16-le", "replace")
    return text and text + "\n"
