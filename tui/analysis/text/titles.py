"""Detects generic file names, and infers a title from a file's content."""

import re

from tui.analysis.text.word_lists import CHINESE_DEFAULT_NAME_WORDS, DEFAULT_NAME_WORDS
from tui.analysis.text.words import extract_normalized_terms
from tui.content.extractors.titles import select_non_placeholder_title
from tui.content.metadata import ExtractedContent
from tui.filesystem import names

RENAMEABLE_CATEGORIES = (
    "Documents",
    "Images",
    "Videos",
    "Audio",
)  # programs often open other files by name
_MAX_NAME_CHARS = 80
_DATE_STEM_PATTERN = r"\d{4}([-_.])\d\d(\1\d\d([ _T][\d.:-]+)?)?( \(\d+\))?"
_HASH_PATTERN = r"(?i)(?<![a-z0-9])(?=[a-f-]*\d)[0-9a-f-]{12,}(?![a-z0-9])"
# A whole stem of 6 to 11 hexadecimal digits, unless it is a word and a number, such as cafe2024.
_SHORT_HASH_PATTERN = (
    r"(?!\d*(?:ace|bed|beef|cab|cafe|dad|decade|deed|facade|face|fee|feed)\d*$)"
    r"(?=[a-f]*\d)[0-9a-f]{6,11}"
)
_CHINESE_DEVICE_PATTERN = "|".join([*CHINESE_DEFAULT_NAME_WORDS, "[年月日]"])
_NON_HEADING_PATTERN = (
    r"(?i)^(page\b|dear\b|hi\b|hello\b|from:|to:|第.{1,4}页|尊敬的|亲爱的)|://|@\w|[\t|=<>{}]"
    r"|\bpage \d"
    r"|[,，;；].*[,，;；]|[.。,，;；:：!！]$|\S {2,}\S|^\S*\d{4}\S*$(?<![\u4e00-\u9fff])|\d{7}"
    r"|^last (updated|modified)\b"
)
_SECTION_HEADING_PATTERN = (
    r"(?i)[\d. ]*(introduction|abstract|(table of )?contents|summary|definitions"
    r"|目录|摘要|引言|前言)"
)
# The lines that a journal or a repository prints above the title of a paper.
_PAPER_BANNER_PATTERN = (
    r"(?i)://|\b(arxiv|doi|issn|preprint|proceedings of|journal of|published (as|in)"
    r"|vol(ume)?\.? ?\d)|©|第 ?\d+ ?[卷期]"
)
_UNFINISHED_LINE_PATTERN = r"(?i)(\b(a|an|and|for|from|in|of|on|the|to|using|via|with)|[:-])$"


def is_generic_stem(stem: str) -> bool:
    """Return True for `scan0001`, `document(3)` or a hash. A plain date counts as deliberate."""
    if re.fullmatch(_DATE_STEM_PATTERN, stem):
        return False
    if re.fullmatch(_SHORT_HASH_PATTERN, stem):
        return True
    remainder = re.sub(_CHINESE_DEVICE_PATTERN, " ", re.sub(_HASH_PATTERN, " ", stem))
    return all(
        word.isdigit() or word in DEFAULT_NAME_WORDS or word == "qq"
        for word in extract_normalized_terms(remainder)
    )


def sanitize_and_truncate_filename(text: str, max_chars: int = _MAX_NAME_CHARS) -> str:
    """Return `text` as a portable file name, truncated at a word boundary."""
    name = names.sanitize_name(re.sub(r"\s*:\s+", " - ", text))
    if len(name) > max_chars:
        head = name[:max_chars]
        name = (head.rpartition(" ")[0] or head).rstrip(" ,.-")
    return name


def infer_title_and_source_key(content: ExtractedContent) -> tuple[str, str]:
    """Return a title, else a capture date, else a heading, and the message key of its source, or
    two empty strings.
    """
    if content.capture_date and not _is_usable_title(content.title):
        return f"{content.capture_date:%Y-%m-%d %H.%M.%S}", "meaning.from_date"
    return infer_document_title(content)


def infer_document_title(content: ExtractedContent, *, is_paper: bool = False) -> tuple[str, str]:
    """Return a title, else a heading, and the message key of its source, or two empty strings."""
    if _is_usable_title(content.title):
        return " - ".join(filter(None, (content.artist, content.title))), "meaning.from_title"
    lines = [line.strip().strip("#*= ") for line in content.text[:1200].splitlines()]
    for index, line in enumerate(lines):
        if not re.search(r"[^\W\d_]{2}", line) or (
            is_paper and re.search(_PAPER_BANNER_PATTERN, line)
        ):
            continue
        next_line = "".join(lines[index + 1 : index + 2])
        is_continued = bool(re.match(r"[a-z](?!\S*@)", next_line))
        if not is_paper:
            # If the next line starts in lower case, this line is the start of a sentence.
            if is_continued or len(line) > _MAX_NAME_CHARS or len(line.split()) > 12:
                break
        elif is_continued or re.search(_UNFINISHED_LINE_PATTERN, line):
            line = f"{line} {next_line}"
        if _is_usable_title(line) and not re.search(_NON_HEADING_PATTERN, line):
            return line, "meaning.from_heading"
        break
    return "", ""


def _is_usable_title(text: str) -> bool:
    is_junk = is_generic_stem(text) or re.fullmatch(_SECTION_HEADING_PATTERN, text)
    return not is_junk and bool(select_non_placeholder_title(text))
