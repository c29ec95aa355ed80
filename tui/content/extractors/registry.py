"""The extractor of each file extension. To support a new format, add a row to `_TABLE`."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from tui.filesystem.extensions import RAW_EXTENSIONS

PHOTO_EXTENSIONS = frozenset(
    (*RAW_EXTENSIONS, *"jpg jpeg jpe jfif mpo heic heif hif avif tif tiff png webp".split())
)
_BITMAP_EXTENSIONS = frozenset("gif bmp dib apng".split())  # these have no capture date
OCR_EXTENSIONS = PHOTO_EXTENSIONS.difference(RAW_EXTENSIONS) | _BITMAP_EXTENSIONS
VIDEO_EXTENSIONS = frozenset("mp4 m4v mov qt 3gp 3g2 insv lrv".split())
_TABLE = {
    "media.read_photo_metadata": " ".join(PHOTO_EXTENSIONS),
    "media.read_video_metadata": " ".join(VIDEO_EXTENSIONS),
    "media.read_audio_metadata": "mp3 mp2 m4a m4b m4r ogg oga opus spx flac wav wma aif aiff aifc",
    "images.read_image": " ".join(_BITMAP_EXTENSIONS),
    "pdf.read_pdf": "pdf",
    "spreadsheets.read_workbook": "xlsx xlsm xlsb xltx xltm xls xlt ods ots et",
    "ofd.read_ofd": "ofd",
    "einvoice.read_einvoice": "einvoice",  # not an extension: see `detect_file_type`
    "rtf.read_rtf": "rtf",
    "mail.read_message": "eml mht mhtml",
    "mail.read_mailbox": "mbox",
    "outlook.read_outlook_message": "msg",
    "binary_word.read_binary_word": "doc dot wps wpt",
    "packages.read_word": "docx docm dotx dotm",
    "packages.read_slides": "pptx pptm ppsx potx",
    "packages.read_open_document": "odt ott odp otp odg",
    "packages.read_epub": "epub",
    "markup.read_html": "html htm xhtml",
    "compressed.read_compressed": "gz bz2 xz zst tgz tbz tbz2 txz tzst",
    "archives.read_zip": "zip",
    "archives.read_tar": "tar",
    "plain.read_text": "txt",
}
EXTRACTORS = {
    ext: extractor_name
    for extractor_name, extensions in _TABLE.items()
    for ext in extensions.split()
}


def load_extractor(kind: str) -> Callable[..., Any]:
    """Import and return the extractor for the extension `kind`.

    An extractor in `media` maps a file and a character limit to its metadata. Any other takes a
    file and an extraction context, and yields text.
    """
    module_name, _, function_name = EXTRACTORS[kind].partition(".")
    extractor: Callable[..., Any] = getattr(
        import_module(f"{__package__}.{module_name}"), function_name
    )
    return extractor
