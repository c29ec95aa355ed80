"""The `text_contains` condition: true if a phrase is found, false only if all text was read."""

import re
from collections.abc import Iterable

from tui.content.metadata import (
    AMBIGUOUS_ENCODING,
    UNFORMATTED_NUMBERS,
    UNREADABLE_DATE,
    WHOLE_TEXT,
    ExtractedContent,
)
from tui.filesystem.entry import Entry
from tui.filesystem.names import normalize_for_search
from tui.messages import Message, TidyError, build_message
from tui.rules.context import EvaluationContext

MAX_PHRASE_LENGTH = 2000  # well below SEGMENT_OVERLAP, so that a match fits in one segment
_UNSPACED_RANGES = "\u2e80-\u9fff\uf900-\ufaff"  # Chinese and Japanese
_INVISIBLE_PATTERN = "[\xad\u200b-\u200f\u2060\ufeff]"
_ASCII_EQUIVALENTS = {"‘": "'", "’": "'", "“": '"', "”": '"', "‐": "-", "–": "-", "−": "-"}
_JSON_EXTENSIONS = frozenset("json jsonc json5 jsonl ndjson geojson ipynb har".split())
_XML_EXTENSIONS = frozenset("xml svg xmp enex opml fb2 mm gpx kml plist srt vtt smi".split())
_MARKDOWN_EXTENSIONS = frozenset("md markdown mdx rmd qmd rst".split())


def normalize_text(text: str) -> str:
    """Normalize the case, typography and whitespace of `text`."""
    if text.isascii():
        return " ".join(text.lower().split())
    text = " ".join(re.sub(_INVISIBLE_PATTERN, "", normalize_for_search(text)).split())
    for character, replacement in _ASCII_EQUIVALENTS.items():
        text = text.replace(character, replacement)
    return re.sub(f" (?:(?=[{_UNSPACED_RANGES}])|(?<=[{_UNSPACED_RANGES}] ))", "", text)


def _strip_markup_and_escapes(text: str, extension: str) -> str:
    """Return `text` without the escapes and markup that its viewer does not display."""
    has_backslash = "\\" in text  # a search for one character is the quickest
    if has_backslash and "\\u" in text:
        text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda match: chr(int(match[1], 16)), text)
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if extension in ("ics", "vcf"):
        from quopri import decodestring

        text = re.sub(r"\n[ \t]", "", text)
        if "QUOTED-PRINTABLE" in text.upper():
            text = decodestring(text.encode(errors="replace")).decode(errors="replace")
    if has_backslash and (extension in _JSON_EXTENSIONS or extension in ("ics", "vcf")):
        return re.sub(r"\\(.)", lambda match: " " if match[1] in "nrt" else match[1], text)
    if extension in _XML_EXTENSIONS:
        from html import unescape

        # Both forms: a tag may separate two words or lie inside one.
        fragments = re.split(r"<[^<>]*>", text.replace("<![CDATA[", ""))
        return unescape("\0".join((text, "".join(fragments), " ".join(fragments))))
    if extension in _MARKDOWN_EXTENSIONS:
        text = re.sub(r"\]\([^()\n]*\)", "", text) if "]" in text else text
        for marker in "*_`~[\\>":
            text = text.replace(marker, "") if marker in text else text
        return text
    return text.replace('""', '"') if extension == "csv" and '"' in text else text


class TextQuery:
    def __init__(self, values: list[str]) -> None:
        phrases = list(map(normalize_text, values))
        if not all(phrases):
            raise TidyError("rules.needs_text", key="text_contains")
        if any(len(phrase) > MAX_PHRASE_LENGTH for phrase in phrases):
            raise TidyError("rules.phrase_too_long", limit=MAX_PHRASE_LENGTH)
        # A PDF often holds Arabic and Hebrew in the order that they are drawn, left to right.
        phrases += [p[::-1] for p in phrases if re.fullmatch("[ \u0590-\u06ff]+", p)]
        self._phrases = phrases
        self._first_words = [phrase.partition(" ")[0] for phrase in phrases]

    def filter_entries(self, entries: list[Entry], evaluation: EvaluationContext) -> list[Entry]:
        """Search the start of every file, which is cached, and then the rest of the long ones."""
        reasons = {
            entry: build_message(f"holds.{entry.protection_reason}")
            for entry in entries
            if entry.protection_reason
        }
        matches: set[Entry] = set()
        first_segments = evaluation.reader.stream_texts(
            [entry for entry in entries if not entry.protection_reason],
            evaluation.job,
            with_ocr=True,
        )
        if long_entries := self._record_matches_and_list_truncated(
            first_segments, matches, reasons
        ):
            segments = evaluation.reader.stream_contents(
                long_entries, evaluation.job, WHOLE_TEXT, with_ocr=True
            )
            self._record_matches_and_list_truncated(segments, matches, reasons)
        evaluation.unreadable |= {e: reason for e, reason in reasons.items() if e not in matches}
        return [entry for entry in entries if entry in matches]

    def _record_matches_and_list_truncated(
        self,
        texts: Iterable[tuple[Entry, ExtractedContent]],
        matches: set[Entry],
        reasons: dict[Entry, Message],
    ) -> list[Entry]:
        """Add to `matches` and `reasons`. Return the entries that have more text to search."""
        truncated_entries = []
        for entry, content in texts:
            if entry in matches or self._matches_raw_or_rendered_text(content.text, entry.ext):
                matches.add(entry)
                continue
            if key := content.error_key or (
                content.skip_reasons and self._get_skip_reason(content)
            ):
                reasons[entry] = Message(key)
            if content.is_truncated:
                truncated_entries.append(entry)
        return truncated_entries

    def _matches_raw_or_rendered_text(self, text: str, extension: str) -> bool:
        if self._matches_text(text):
            return True
        rendered_text = _strip_markup_and_escapes(text, extension)
        return rendered_text != text and self._matches_text(rendered_text)

    def _matches_text(self, text: str) -> bool:
        if text.isascii() and not any(map(text.lower().__contains__, self._first_words)):
            return False  # skip the cost of normalizing whitespace
        return any(map(normalize_text(text).__contains__, self._phrases))

    def _get_skip_reason(self, content: ExtractedContent) -> str:
        """Return the message key of why a phrase may be in the file but not in `content.text`."""
        for reason in content.skip_reasons:
            if reason == AMBIGUOUS_ENCODING:
                is_relevant = any(_may_be_misdecoded(p, content.text) for p in self._phrases)
            elif reason == UNFORMATTED_NUMBERS:
                is_relevant = any(re.search(r"[\d$€£¥%]", phrase) for phrase in self._phrases)
            else:
                is_relevant = reason != UNREADABLE_DATE
            if is_relevant:
                return f"insight.{reason}"
        return ""


def _may_be_misdecoded(phrase: str, text: str) -> bool:
    """A wrong encoding keeps ASCII words, but not a curly quote or no-break space between them."""
    return not phrase.isascii() or all(map(text.lower().__contains__, re.findall(r"\w+", phrase)))
