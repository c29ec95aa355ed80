"""Builders of minimal files in real formats, written from their specifications."""

import io
import struct
import zipfile


def build_pdf(pages, title=""):
    """Return a PDF. Each of `pages` is a list of lines."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    objects.append(f"<</Title({title})>>")
    for lines in pages:
        stream = "BT /F1 10 Tf 14 TL 40 800 Td " + " ".join(f"({x}) Tj T*" for x in lines) + " ET"
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F1 3 0 R>>>>"
            f"/Contents {len(objects)} 0 R>>"
        )
    page_references = " ".join(f"{6 + 2 * n} 0 R" for n in range(len(pages)))
    objects[1] = f"<</Type/Pages/Kids[{page_references}]/Count {len(pages)}>>"
    body, xref_table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for object_number, text in enumerate(objects, 1):
        xref_table += f"{len(body):010} 00000 n \n"
        body += f"{object_number} 0 obj\n{text}\nendobj\n"
    object_count = len(objects) + 1
    trailer = (
        f"trailer\n<</Size {object_count}/Root 1 0 R/Info 4 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    )
    return f"{body}xref\n0 {object_count}\n{xref_table}{trailer}".encode("latin-1")


def build_zip(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return data.getvalue()


def build_docx(*paragraphs):
    """Return a DOCX file. Each of `paragraphs` is a list of runs."""
    runs = ("".join(f"<w:r><w:t>{run}</w:t></w:r>" for run in runs) for runs in paragraphs)
    body = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in runs)
    return build_zip({"word/document.xml": f'<w:document xmlns:w="w">{body}</w:document>'})


def build_tiff(capture_date, camera):
    model, date = camera.encode() + b"\0", capture_date.encode() + b"\0"
    root_ifd = struct.pack("<HHHIIHHIII", 2, 0x110, 2, len(model), 56, 0x8769, 4, 1, 38, 0)
    exif_ifd = struct.pack("<HHHIII", 1, 0x9003, 2, len(date), 56 + len(model), 0)
    return b"II*\0\x08\0\0\0" + root_ifd + exif_ifd + model + date


def build_jpeg(capture_date="2021:04:11 15:47:53", camera="Pixel 8"):
    exif = b"Exif\0\0" + build_tiff(capture_date, camera)
    return b"\xff\xd8\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + b"\xff\xd9"


def build_mp4_box(box_type, *payloads):
    return struct.pack(">I", 8 + sum(map(len, payloads))) + box_type + b"".join(payloads)


def build_mp4(unix_time, items=None):
    header = build_mp4_box(
        b"mvhd", bytes(4), struct.pack(">I", unix_time + 2_082_844_800), bytes(92)
    )
    items = items or {}
    keys = build_mp4_box(
        b"keys", bytes(8), *(build_mp4_box(b"mdta", key.encode()) for key in items)
    )
    values = (
        build_mp4_box(struct.pack(">I", n), build_mp4_box(b"data", bytes(8), value.encode()))
        for n, value in enumerate(items.values(), 1)
    )
    meta = build_mp4_box(b"meta", keys, build_mp4_box(b"ilst", *values))
    return (
        build_mp4_box(b"ftyp", b"isom")
        + build_mp4_box(b"mdat", bytes(99))
        + build_mp4_box(b"moov", header, meta)
    )


def build_mp3(title="", artist="", album=""):
    frame_texts = {b"TIT2": title, b"TPE1": artist, b"TALB": album}
    frames = b"".join(
        frame_id + struct.pack(">I", len(text.encode()) + 1) + b"\0\0\3" + text.encode()
        for frame_id, text in frame_texts.items()
        if text
    )
    return b"ID3\4\0\0" + struct.pack(">I", len(frames)) + frames + b"\xff\xfb\x90\0" + bytes(400)
