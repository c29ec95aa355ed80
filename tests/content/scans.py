"""Builders of images and scanned PDFs that display text."""

import io
import random
import struct
import zlib

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from tests.content.visible_text import build_cover_pdf, build_pdf_stream


def render_lines(lines, size=(320, 130), *, mode="RGB", background="white", color="black", top=15):
    """Return an image of `lines`. A tab separates a label from a right-aligned value."""
    image, font = Image.new(mode, size, background), ImageFont.load_default(22)
    draw = ImageDraw.Draw(image)
    for index, line in enumerate(lines):
        label, _, value = line.partition("\t")
        draw.text((15, top + 34 * index), label, color, font)
        draw.text((size[0] - 15, top + 34 * index), value, color, font, anchor="ra")
    return image


def render_photo(size, seed=0):
    """Return an image of smooth colours with grain, and no text."""
    generate_bytes = random.Random(seed).randbytes
    colors = Image.frombytes("RGB", (16, 12), generate_bytes(16 * 12 * 3))
    grain = Image.frombytes("L", size, generate_bytes(size[0] * size[1]))
    grain = grain.filter(ImageFilter.BoxBlur(1)).convert("RGB")
    return Image.blend(colors.resize(size, Image.Resampling.BICUBIC), grain, 0.15)


def encode_image(image, image_format="PNG", **options):
    file = io.BytesIO()
    image.save(file, image_format, **options)
    return file.getvalue()


def build_png_header(width, height):
    """Return a PNG that declares this size and holds one byte of pixels."""
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT": zlib.compress(b"\0"),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks.items()
    )


def build_scanned_pdf(image, hidden_text="", page_entries="", declared_size=None):
    """Return a one-page PDF of `image`, whose text layer is "Cover" and `hidden_text`."""
    width, height = declared_size or image.size
    pixels = zlib.compress(image.convert("L").tobytes()).hex()
    image_object = build_pdf_stream(
        f"{pixels}>",
        f"/Subtype/Image/Width {width}/Height {height}/BitsPerComponent 8/ColorSpace/DeviceGray"
        "/Filter[/ASCIIHexDecode/FlateDecode]",
    )
    return build_cover_pdf(
        image_object,
        resource_entries="/XObject<</I 6 0 R>>",
        page_entries=page_entries,
        graphics=f"q 400 0 0 {400 * image.height / image.width} 0 0 cm /I Do Q "
        f"BT 3 Tr /F 1 Tf 9 360 Td ({hidden_text}) Tj ET",
    )
