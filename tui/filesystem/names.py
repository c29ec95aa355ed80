"""Normalization, splitting, numbering and validation of file names."""

import os
import re
from unicodedata import normalize

from tui.messages import TidyError

MAX_NAME_BYTES = 255
TRASH_DIRECTORY = ".tidy-trash"
ID_FILE = ".tidy-id"
# A colon denotes a drive or an alternate data stream, and a trailing dot or space is dropped.
_WINDOWS_INVALID_PATTERN = r'(?i)[<>:"|?*]|[. ]$|^(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\.|$)'
_NEEDS_SANITIZING_PATTERN = _WINDOWS_INVALID_PATTERN + r"|[/\\$]|^[. ]|  |^(com|lpt)"
_FIRST_UNSPACED_CHARACTER = "\u2e80"  # scripts from this code point up have no spaces between words
# PDF exporters emit a radical for the ideograph that shares its glyph. NFKC maps the Kangxi
# radicals, but not these from the supplement block.
_RADICAL_IDEOGRAPH_PAIRS = (
    "⺁厂 ⺅亻 ⺆冂 ⺇几 ⺉刂 ⺊卜 ⺌小 ⺎兀 ⺏尣 ⺐尢 ⺒巳 ⺓幺 ⺔彑 ⺕彐 ⺖忄 ⺘扌 ⺙攵 ⺛旡 "
    "⺜日 ⺝月 ⺞歺 ⺠民 ⺡氵 ⺢氺 ⺣灬 ⺤爫 ⺦丬 ⺧牛 ⺨犭 ⺩王 ⺫目 ⺬示 ⺭礻 ⺮竹 ⺯糹 ⺰纟 "
    "⺲罒 ⺶羊 ⺹耂 ⺺肀 ⺻聿 ⺼肉 ⺽臼 ⺾艹 ⺿艹 ⻀艹 ⻁虎 ⻂衤 ⻃覀 ⻄西 ⻅见 ⻆角 ⻈讠 ⻉贝 "
    "⻊足 ⻋车 ⻌辶 ⻍辶 ⻎辶 ⻏阝 ⻐钅 ⻑長 ⻒镸 ⻓长 ⻔门 ⻖阝 ⻗雨 ⻘青 ⻙韦 ⻚页 ⻛风 ⻜飞 "
    "⻝食 ⻟飠 ⻠饣 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 ⻩黄 ⻪黾 ⻫斉 ⻬齐 ⻭歯 ⻮齿 ⻯竜 ⻰龙 "
    "⻱龜 ⻲亀 "
)
_IDEOGRAPH_BY_RADICAL = {pair[0]: pair[1] for pair in _RADICAL_IDEOGRAPH_PAIRS.split()}
_COMPRESSION_EXTENSIONS = frozenset(["gz", "bz2", "xz", "zst", "lz", "lz4", "lzma", "br", "z"])


def normalize_filename(name: str) -> str:
    """Return a key that is equal for names that a file system may treat as the same name."""
    return name.lower() if name.isascii() else normalize("NFC", normalize("NFD", name).casefold())


def normalize_for_search(text: str) -> str:
    """Return a key that ignores letter case, character width, radical forms and kinds of space."""
    if text.isascii():
        return text.lower()
    text = normalize("NFKC", normalize("NFKC", text).casefold())
    return re.sub(
        "[\u2e80-\u2ef3]", lambda match: _IDEOGRAPH_BY_RADICAL.get(match[0], match[0]), text
    )


def split_extension(name: str) -> tuple[str, str]:
    """Return (stem, extension): `b.tar.gz` has `b` and `.tar.gz`; `Dr. Who` has no extension."""
    stem, _, ext = name.rpartition(".")
    if not stem or not ext or " " in ext or len(ext) > 16:
        return name, ""
    if len(stem) > 4 and stem[-4:].lower() == ".tar" and ext.lower() in _COMPRESSION_EXTENSIONS:
        return stem[:-4], name[len(stem) - 4 :]
    return stem, "." + ext


def find_common_prefix(texts: list[str]) -> str:
    first, last = min(texts, default=""), max(texts, default="")
    pairs = enumerate(zip(first, last, strict=False))
    return first[: next((index for index, (a, b) in pairs if a != b), len(first))]


def count_bytes(name: str) -> int:
    return len(name) if name.isascii() else len(os.fsencode(name))


def truncate_stem(stem: str, reserved_bytes: int) -> str:
    """Truncate `stem` at a character boundary, so that `reserved_bytes` more fit in a name."""
    stem = stem[:MAX_NAME_BYTES]
    while stem and count_bytes(stem) + reserved_bytes > MAX_NAME_BYTES:
        stem = stem[:-1]
    return stem


def add_number_suffix(name: str, number: int, *, is_directory: bool = False) -> str:
    stem, ext = (name, "") if is_directory else split_extension(name)
    suffix = f" ({number}){ext}"
    return truncate_stem(stem, count_bytes(suffix)) + suffix


def sanitize_name(text: str) -> str:
    """Convert `text`, such as a title, to a portable file name. The result may be empty."""
    # Fast path: nearly all values are already valid, and pathvalidate is 100 times slower.
    if (
        text.isprintable()
        and count_bytes(text) <= MAX_NAME_BYTES
        and not re.search(_NEEDS_SANITIZING_PATTERN, text)
    ):
        return text
    from pathvalidate import sanitize_filename

    single_line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return str(sanitize_filename(single_line, replacement_text="_")).strip(". ")


def validate_name(name: str) -> str:
    """Return `name`. Raise TidyError if it is invalid, or would make the entry hidden."""
    if not name.strip() or name[0] == "." or os.sep in name or re.search("[/\0-\x1f\x7f]", name):
        raise TidyError("plan.bad_name", name=name)
    if os.name == "nt" and re.search(_WINDOWS_INVALID_PATTERN, name):
        raise TidyError("plan.windows_name", name=name)
    try:
        is_too_long = count_bytes(name) > MAX_NAME_BYTES
    except UnicodeEncodeError as error:
        raise TidyError("rules.bad_locale", encoding=error.encoding) from None
    if is_too_long:
        raise TidyError("plan.long_name", name=name[:40])
    return name


def is_in_trash(path: str) -> bool:
    return path.startswith(f"{TRASH_DIRECTORY}/")


def starts_or_ends_with_digit(word: str) -> bool:
    return word[:1].isdecimal() or word[-1:].isdecimal()


def build_word_pattern(word: str) -> str:
    """Return a regex for `word`: `cat` matches `my cats`, not `vacation`; `v1` not `v10`."""
    pattern = escaped_word = re.escape(word)
    if word[0] < _FIRST_UNSPACED_CHARACTER:
        pattern += f"(?<![a-z]{escaped_word})"
    if word[0].isdecimal():
        pattern += rf"(?<!\d{escaped_word})"
    if word[-1].isdecimal():
        return rf"{pattern}(?!\d)"
    is_short = len(word) < 5 and word[-1].isalpha() and word[-1] < _FIRST_UNSPACED_CHARACTER
    return f"{pattern}(?:s|es(?<=[xsh]es))?(?![a-z])" if is_short else pattern


def get_natural_sort_key(name: str) -> list[str | int]:
    """Return a sort key that orders numbers by value: 9 before 10."""
    parts = re.split(r"(\d{1,18})", normalize_for_search(name))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
