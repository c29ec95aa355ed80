"""Text recognition with RapidOCR. Import this module only in a worker process."""

import math
import os
import socket
from functools import cache
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from tui.content.extractors.context import ExtractionError
from tui.content.layout import PAGE_WIDTH, TextBox, group_into_rows

_MODEL_FILES = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
_GATE_PIXELS = 640 * 480
_DETECTION_PIXELS = 960 * 720
_MIN_DETECTION_SIDE = 512  # so that a tall screenshot keeps legible text
_MIN_DETECTED_THICKNESS = 11  # of the median line in pixels; below it, detection misses lines
_STRIDE = 32  # the detector needs both sides to be multiples of it
_TILE_SIDE = 768  # bounds the detector's memory
_TILE_MARGIN = 32
_PAPER_THUMBNAIL_SIDE = 128
_MAX_PAPER_SATURATION = 60  # of 255
_MIN_PAPER_BRIGHTNESS = 140
_BOUNDS_REDUCTION = 4
_MIN_CONTRAST = 10  # in levels of grey
_MAX_LINE_COUNT = 2000  # of one page
_MAX_LINE_ASPECT_RATIO = 100  # bounds the recogniser's memory
_MAX_CROP_HEIGHT = 96  # twice what the recogniser reads
_SAMPLE_ASPECT_RATIO = 10
_MIN_PHOTO_CHARS = 8  # confident characters in the sampled lines of a photo with text
_DECISIVE_CHARS = 16
_MIN_CONFIDENCE = 0.5
_MIN_SAMPLE_CONFIDENCE = 0.8


class _Line(NamedTuple):
    """A detected line of text, as a rotated rectangle in the pixels of its image."""

    center: complex
    width: float
    height: float
    angle: float  # clockwise, in radians

    def rotate_axes(self, quarter_turns: int) -> _Line:
        """Return the same rectangle, with its reading direction turned clockwise."""
        size = (self.height, self.width) if quarter_turns % 2 else (self.width, self.height)
        return _Line(self.center, *size, self.angle + quarter_turns * math.pi / 2)


def recognize_text_boxes(image: Image.Image, page_index: int) -> list[TextBox]:
    """Return the text of the RGB `image`, in the coordinates of the upright, deskewed page."""
    try:
        return _recognize_text_boxes(image, page_index)
    except Exception as error:  # such as a missing model; it must not be stored as file damage
        raise ExtractionError("failed") from error


def _recognize_text_boxes(image: Image.Image, page_index: int) -> list[TextBox]:
    if not (_has_uniform_background(image) or _has_legible_sample(image)):
        # The print of a receipt on a table may be legible only in a crop.
        if not (bounds := _find_paper_bounds(image)):
            return []
        if not _has_legible_sample(image := image.crop(bounds)):
            return []
    lines = _detect_page_lines(image)
    quarter_turns, char_count = _sample_orientation(image, lines, sample_count=8)
    if not char_count:
        return []
    if quarter_turns:  # the detector is more accurate on upright text
        image = image.rotate(90 * quarter_turns, expand=True)
        lines = _detect_page_lines(image)
    angles = [line.angle for line in lines if line.width > 4 * line.height]
    deskew = complex(math.cos(skew := median(angles or [0])), -math.sin(skew))
    page_center, boxes = complex(*image.size) / 2, []
    for line in lines:
        text, confidence = _recognize_line(image, line)
        if line.height > 2 * line.width:  # a narrow character, or a vertical line in a margin
            turned_results = [_recognize_line(image, line.rotate_axes(n)) for n in (1, 3)]
            text, confidence = max((text, confidence), *turned_results, key=_score_result)
        if text and confidence >= _MIN_CONFIDENCE:
            center = (line.center - page_center) * deskew + page_center
            half_size = complex(line.width, line.height) / 2
            start, end = center - half_size, center + half_size
            edges = (start.real, start.imag, end.real, end.imag)
            boxes.append(
                TextBox(text, page_index, *(round(e * PAGE_WIDTH / image.width) for e in edges))
            )
    return [box for row in group_into_rows(boxes) for box in row]


def _has_uniform_background(image: Image.Image) -> bool:
    """Return whether `image` looks like a screenshot or a scan, whose text may be very small."""
    histogram = image.resize((64, 64), Image.Resampling.NEAREST).convert("L").histogram()
    return max(sum(histogram[level : level + 4]) for level in range(256)) > 0.4 * 64 * 64


def _has_legible_sample(image: Image.Image) -> bool:
    lines = _detect_lines(image, _choose_scale(image, _GATE_PIXELS))
    return _sample_orientation(image, lines, sample_count=3)[1] >= _MIN_PHOTO_CHARS


def _find_paper_bounds(image: Image.Image) -> tuple[int, int, int, int] | None:
    """Return the bounds of the largest light, colourless region, if it is shaped like a sheet."""
    import cv2

    reduction = math.ceil(max(image.size) / _PAPER_THUMBNAIL_SIDE)
    pixels = np.asarray(image.reduce(reduction).convert("HSV"))
    mask = (pixels[..., 1] < _MAX_PAPER_SATURATION) & (pixels[..., 2] > _MIN_PAPER_BRIGHTNESS)
    regions = cv2.connectedComponentsWithStats(mask.astype(np.uint8))[2][1:].tolist()
    left, top, width, height, area = max(regions, key=lambda r: r[4], default=[0] * 5)
    # A sky or a wall spans the frame, and clouds are not compact.
    if not 0.015 * mask.size <= width * height <= min(0.7 * mask.size, 2 * area):
        return None
    if width == mask.shape[1]:
        return None
    right, bottom = (left + width) * reduction, (top + height) * reduction
    return left * reduction, top * reduction, min(right, image.width), min(bottom, image.height)


def _detect_page_lines(image: Image.Image) -> list[_Line]:
    """Detect lines inside the blank margins, and again at a higher resolution if they are thin."""
    if not (bounds := _find_content_bounds(image)):
        return []
    content = image.crop(bounds)
    scale = _choose_scale(content, _DETECTION_PIXELS)
    lines = _detect_lines(content, scale)
    thicknesses = [min(line.width, line.height) * scale for line in lines]
    if lines and scale < 0.8 and median(thicknesses) < _MIN_DETECTED_THICKNESS:
        lines = _detect_lines(content, min(2 * scale, 1))
    return [line._replace(center=line.center + complex(*bounds[:2])) for line in lines]


def _find_content_bounds(image: Image.Image) -> tuple[int, int, int, int] | None:
    """Return the padded bounds of what differs from the commonest shade, if anything does."""
    thumbnail = image.reduce(_BOUNDS_REDUCTION).convert("L")
    histogram = thumbnail.histogram()
    background = histogram.index(max(histogram))
    mask = thumbnail.point([abs(level - background) > _MIN_CONTRAST for level in range(256)])
    if not (bounds := mask.getbbox()):
        return None
    left, top, right, bottom = (edge * _BOUNDS_REDUCTION for edge in bounds)
    right, bottom = min(right + _STRIDE, image.width), min(bottom + _STRIDE, image.height)
    return max(left - _STRIDE, 0), max(top - _STRIDE, 0), right, bottom


def _choose_scale(image: Image.Image, pixel_count: int) -> float:
    area_scale = math.sqrt(pixel_count / (image.width * image.height))
    min_side = _MIN_DETECTION_SIDE * math.sqrt(pixel_count / _DETECTION_PIXELS)
    return min(max(area_scale, min_side / min(image.size)), 1)


def _detect_lines(image: Image.Image, scale: float) -> list[_Line]:
    detector, _ = _load_models()
    width, height = (max(round(side * scale / _STRIDE), 1) * _STRIDE for side in image.size)
    pixels = _convert_to_bgr(
        image.resize((width, height), Image.Resampling.BILINEAR, reducing_gap=1.5)
    )
    # Tiles are joined as probabilities, so that a line that crosses two of them stays whole.
    probabilities = np.zeros((1, 1, height, width), np.float32)
    for (top, bottom), (left, right) in product(_split_axis(height), _split_axis(width)):
        tile = pixels[top:bottom, left:right].transpose(2, 0, 1)[None].astype(np.float32, order="C")
        y, x = (_TILE_MARGIN if top else 0), (_TILE_MARGIN if left else 0)
        tile_probabilities = detector.session(tile / 127.5 - 1)
        probabilities[..., top + y : bottom, left + x : right] = tile_probabilities[..., y:, x:]
    quadrilaterals, _ = detector.postprocess_op(probabilities, (image.height, image.width))
    return [_fit_line(*(complex(x, y) for x, y in corners)) for corners in quadrilaterals]


def _split_axis(length: int) -> list[tuple[int, int]]:
    """Return the start and end offsets of overlapping tiles that cover `length` pixels."""
    overlap = 2 * _TILE_MARGIN
    starts = range(0, max(length - overlap, 1), _TILE_SIDE - overlap)
    return [(start, min(start + _TILE_SIDE, length)) for start in starts]


def _fit_line(
    top_left: complex, top_right: complex, bottom_right: complex, bottom_left: complex
) -> _Line:
    across = (top_right - top_left + bottom_right - bottom_left) / 2
    down = (bottom_left - top_left + bottom_right - top_right) / 2
    direction = across if abs(across) >= abs(down) else down * -1j  # the long side is more exact
    center = (top_left + top_right + bottom_right + bottom_left) / 4
    angle = math.atan2(direction.imag, direction.real)
    return _Line(center, max(abs(across), 1), max(abs(down), 1), angle)


def _sample_orientation(
    image: Image.Image, lines: list[_Line], sample_count: int
) -> tuple[int, float]:
    """Recognise up to `sample_count` of the most elongated `lines`, in both directions.

    Return the counterclockwise quarter turns that make `image` upright, and the number of
    confident characters in that orientation.
    """
    is_vertical = sum(line.height - line.width for line in lines) > 0
    lines = [line.rotate_axes(is_vertical) for line in lines]
    scores = [0.0, 0.0]
    for line in sorted(lines, key=lambda line: line.height / line.width)[:sample_count]:
        sample = line._replace(width=min(line.width, line.height * _SAMPLE_ASPECT_RATIO))
        for half_turns in (0, 1):
            result = _recognize_line(image, sample.rotate_axes(2 * half_turns))
            scores[half_turns] += _score_result(result)
        if abs(scores[0] - scores[1]) >= _DECISIVE_CHARS:
            break
    return is_vertical + 2 * (scores[1] > scores[0]), max(scores)


def _score_result(result: tuple[str, float]) -> float:
    """Return the number of letters and digits, discounted steeply by their confidence."""
    text, confidence = result
    is_confident = confidence >= _MIN_SAMPLE_CONFIDENCE
    return sum(map(str.isalnum, text)) * confidence**4 if is_confident else 0


def _recognize_line(image: Image.Image, line: _Line) -> tuple[str, float]:
    """Return the text of `line` and its confidence, from 0 to 1."""
    _, recognizer = _load_models()
    from rapidocr.ch_ppocr_rec import TextRecInput

    direction = complex(math.cos(line.angle), math.sin(line.angle))
    origin = line.center - complex(line.width, line.height) / 2 * direction
    height = round(min(line.height, _MAX_CROP_HEIGHT))
    width = math.ceil(height * min(line.width / line.height, _MAX_LINE_ASPECT_RATIO))
    across, down = direction * line.width / width, direction * 1j * line.height / height
    crop = image.transform(
        (width, height),
        Image.Transform.AFFINE,
        (across.real, down.real, origin.real, across.imag, down.imag, origin.imag),
        Image.Resampling.BICUBIC,
        fillcolor="white",
    )
    result = recognizer(TextRecInput(_convert_to_bgr(crop)))
    return result.txts[0].strip(), result.scores[0]


def _convert_to_bgr(image: Image.Image) -> np.ndarray:
    return np.asarray(image)[..., ::-1]


@cache
def _load_models() -> tuple[Any, Any]:
    """Return the detector and the recogniser."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is imported
    socket.has_ipv6 = False  # else urllib3, which RapidOCR imports, binds a socket to test it
    import rapidocr
    from rapidocr.ch_ppocr_det import TextDetector
    from rapidocr.ch_ppocr_rec import TextRecognizer

    # Without a path, RapidOCR would download a model.
    model_directory = Path(rapidocr.__file__).with_name("models")
    paths = {f"{task}.model_path": str(model_directory / n) for task, n in _MODEL_FILES.items()}
    settings = {
        "Det.max_candidates": _MAX_LINE_COUNT,
        "Rec.rec_img_shape": [3, 48, 96],  # the default pads each short word to 320 pixels
        "Global.log_level": "error",
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "EngineConfig.onnxruntime.inter_op_num_threads": 1,
    }
    config = rapidocr.RapidOCR(params=paths | settings).cfg
    config.Det.engine_cfg = config.Rec.engine_cfg = config.EngineConfig.onnxruntime
    config.Rec.font_path = None
    return TextDetector(config.Det), TextRecognizer(config.Rec)
