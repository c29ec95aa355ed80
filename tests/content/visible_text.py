"""Builders of files that display a phrase outside their body text."""

import base64
import struct
from email.message import EmailMessage

from tests.content.documents import build_zip

PDF_IMAGE = "q 99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI Q"


def build_pdf_stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"


def build_cover_pdf(
    *extra_objects, page_entries="", catalog_entries="", resource_entries="", graphics=""
):
    """Return a one-page PDF with the text "Cover". `extra_objects` are numbered from 6."""
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog_entries}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 400]/Contents 4 0 R"
        f"/Resources<</Font<</F 5 0 R>>{resource_entries}>>{page_entries}>>",
        build_pdf_stream(f"BT /F 12 Tf 9 380 Td (Cover) Tj ET {graphics}"),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        *extra_objects,
    ]
    body, xref = "%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for object_number, source in enumerate(objects, 1):
        xref += f"{len(body):010} 00000 n \n"
        body += f"{object_number} 0 obj\n{source}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF"
    return (body + xref + trailer).encode()


def build_annotated_pdf(entries, *extra_objects, catalog_entries=""):
    annotation = f"<</Type/Annot/F 4/Rect[9 9 309 39]{entries}>>"
    return build_cover_pdf(
        annotation, *extra_objects, page_entries="/Annots[6 0 R]", catalog_entries=catalog_entries
    )


def build_word(runs="<t>Cover</t>", parts=None):
    return build_zip({"word/document.xml": f"<d><p>{runs}</p></d>", **(parts or {})})


def build_slides(parts):
    return build_zip({"ppt/slides/slide1.xml": "<s><p><t>Cover</t></p></s>", **parts})


def build_workbook(cells="", *, format_code="", format_id=164, trailer="", parts=None):
    """Return an XLSX file in which cell style 1 has the number format `format_id`."""
    custom = f"<numFmt numFmtId='164' formatCode='{format_code}'/>"
    styles = f"<numFmts>{custom}</numFmts><cellXfs><xf/><xf numFmtId='{format_id}'/></cellXfs>"
    return build_zip(
        {
            "xl/workbook.xml": "<w><sheets><sheet name='Cover'/></sheets></w>",
            "xl/styles.xml": f"<s>{styles}</s>",
            "xl/worksheets/sheet1.xml": f"<w><row>{cells}</row>{trailer}</w>",
            **(parts or {}),
        }
    )


def build_number_workbook(value, format_code="", format_id=164):
    cell = f"<c s='1'><v>{value}</v></c>"
    return build_workbook(cell, format_code=format_code, format_id=format_id)


def build_biff_record(record_type, data=b""):
    return struct.pack("<HH", record_type, len(data)) + data


def build_binary_workbook(*sheet_records):
    """Return an XLS file: one sheet with the number 7, in a compound file of 512-byte sectors."""

    def build_substream(substream_type, records):
        start = struct.pack("<HH12x", 0x600, substream_type)
        return build_biff_record(0x809, start) + records + build_biff_record(0x0A)

    def build_globals(sheet_offset):
        sheet = struct.pack("<IHBB", sheet_offset, 0, 5, 0) + b"Cover"
        return build_substream(0x05, build_biff_record(0x85, sheet))

    def build_directory_entry(name, entry_type, child, sector, size):
        encoded = (name + "\0").encode("utf-16-le")
        fields = encoded, len(encoded), entry_type, 1, -1, -1, child, sector, size
        return struct.pack("<64sHBBiii36xiQ", *fields)

    number = build_biff_record(0x203, struct.pack("<HHHd", 0, 0, 0, 7))
    sheet = build_substream(0x10, number + b"".join(sheet_records))
    stream = (build_globals(len(build_globals(0))) + sheet).ljust(4096, b"\0")
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x8ii", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    allocation_table = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = build_directory_entry("Root Entry", 5, 1, -2, 0)
    directory += build_directory_entry("Workbook", 2, -1, 2, 4096)
    sectors = header.ljust(512, b"\xff") + allocation_table.ljust(512, b"\xff")
    return sectors + directory.ljust(512, b"\0") + stream


def build_mail(attachments=None, html="", **headers):
    message = EmailMessage()
    for name, value in {"subject": "Cover", **headers}.items():
        message[name] = value
    message.set_content("Hello")
    if html:
        message.add_alternative(html, subtype="html")
    for name, content in (attachments or {}).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()


def build_data_url():
    return "data:image/png;base64," + base64.b64encode(b"\x89PNG\r\n\x1a\n\0\0\0\r").decode()
