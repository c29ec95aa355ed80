"""Images: decoding within the pixel limits, and the OCR of each page."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, TYPE_CHECKING

from tui.content.extractors.context import ExtractionContext, ExtractionError
from tui.content.layout import format_rows
from tui.content.metadata import INEXACT_OCR

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_DECODED_PIXELS = 40_000_000  # an A4 page at 600 dpi has 35 million
# These decoders hold several copies of the pixels.
_MAX_PIXELS_BY_FORMAT = {"HEIF": 26_000_000, "AVIF": 16_000_000, "WEBP": 16_000_000}
_MAX_PROGRESSIVE_JPEG_PIXELS = 26_000_000
MAX_JPEG_PIXELS = 250_000_000  # a baseline JPEG is decoded at a fraction of its size
MAX_OCR_PIXELS = 9_000_000  # a larger image is scaled down
OCR_SHORT_SIDE = 1400  # in pixels; enough for the small print of an A4 page
MAX_OCR_SIDE = 32_000
_MIN_SIDE = 12  # too small for a line of text
_MIN_ATTACHED_PIXELS = 40_000  # icons in a mail signature must not use up the page limit
# Pillow would also open formats that it passes to other programs, such as EPS.
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "GIF", "BMP", "AVIF")


def read_image(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    if not extraction.check_ocr_available():
        return
    from tui.content.extractors.ocr import recognize_text_boxes

    image, page_index = _open_image(file), 0
    pixel_count = image.width * image.height
    if min(image.size) < _MIN_SIDE or (extraction.depth and pixel_count < _MIN_ATTACHED_PIXELS):
        extraction.record_skip_reason(INEXACT_OCR)
        return
    while extraction.begin_ocr_page():
        is_multi_page = image.format == "TIFF" and getattr(image, "is_animated", False)
        page = _decode_page(image)
        if not is_multi_page and page is not image:
            image.close()  # frees the full-size pixels before the models allocate theirs
        boxes = recognize_text_boxes(page, page_index)
        extraction.boxes += boxes
        yield format_rows(boxes)
        if not is_multi_page:  # the other frames of an animation repeat the first
            return
        try:
            image.seek(page_index := page_index + 1)
        except EOFError:
            return


def _open_image(file: IO[bytes]) -> Image:
    import pi_heif
    from PIL import Image

    pi_heif.register_heif_opener(decode_threads=1)
    Image.MAX_IMAGE_PIXELS = MAX_JPEG_PIXELS // 2  # Pillow raises at twice this value
    try:
        return Image.open(file, formats=(*_FORMATS, "HEIF"))
    except Image.DecompressionBombError:
        raise ExtractionError("too_many_pixels") from None


def _decode_page(image: Image) -> Image:
    """Return the current frame as upright RGB, with at most `MAX_OCR_PIXELS`."""
    from PIL import ExifTags, ImageOps

    if image.info.get("progressive") and math.prod(image.size) > _MAX_PROGRESSIVE_JPEG_PIXELS:
        raise ExtractionError("too_many_pixels")
    image.draft("RGB", (OCR_SHORT_SIDE, OCR_SHORT_SIDE))
    pixel_count = image.width * image.height
    if pixel_count > _MAX_PIXELS_BY_FORMAT.get(image.format or "", MAX_DECODED_PIXELS):
        raise ExtractionError("too_many_pixels")
    image.load()
    scale = min(math.sqrt(MAX_OCR_PIXELS / pixel_count), MAX_OCR_SIDE / max(image.size), 1)
    page = image if image.mode == "RGB" and scale == 1 else _scale_to_rgb(image, scale)
    with suppress(Exception):  # damaged EXIF does not make the pixels unreadable
        tag = ExifTags.Base.Orientation
        page.getexif()[tag] = image.getexif().get(tag, 1)
        ImageOps.exif_transpose(page, in_place=True)
    return page


def _scale_to_rgb(image: Image, scale: float) -> Image:
    from PIL import Image, ImageStat

    width, height = (max(round(side * scale), 1) for side in image.size)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    page = Image.new(mode, (width, height))
    # Converting in strips avoids a second copy at the full size.
    for top in range(0, height, 256):
        bottom = min(top + 256, height)
        source_top, source_bottom = (y * image.height // height for y in (top, bottom))
        strip = image.crop((0, source_top, image.width, source_bottom))
        if strip.mode.startswith("I;16"):  # `convert` would clip it at 255
            strip = strip.convert("I").point(lambda level: level / 256)
        page.paste(strip.convert(mode).resize((width, bottom - top)), (0, top))
    if mode == "RGB":
        return page
    alpha = page.getchannel("A")
    is_light = ImageStat.Stat(page.convert("L").histogram(alpha)).mean[0] > 200
    background = Image.new("RGB", page.size, "black" if is_light else "white")
    background.paste(page, mask=alpha)
    return background
