"""The text of HTML, and of the XML inside office files."""

from collections.abc import Collection, Iterable, Iterator
from html.parser import HTMLParser
from typing import IO

from tui.content.extractors.context import ExtractionContext
from tui.content.extractors.plain import decode_blocks
from tui.content.extractors.titles import select_non_placeholder_title
from tui.content.extractors.xml_tree import create_xml_parser
from tui.content.metadata import NEEDS_OCR

_INLINE_TAGS = frozenset(
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q s samp small "
    "span strike strong sub sup time tspan tt u var wbr".split()
)
_SEPARATORS = {
    **dict.fromkeys("p h br cr tab ptab line-break v text author title".split(), "\n"),
    "s": " ",
    "noBreakHyphen": "-",
}
# Elements that interrupt a sentence: comments, notes, text boxes, tracked deletions and ruby.
_DEFERRED_ELEMENTS = frozenset(
    "annotation note tracked-changes text-box txbxContent del moveFrom rt ruby-text".split()
)
# The attributes of each element that are displayed: watermarks, form values, authors and names.
_DISPLAYED_ATTRIBUTES = {
    "textpath": ("string",),
    "listEntry": ("val",),
    "comment": ("author",),
    "cmAuthor": ("name",),
    "person": ("displayName",),
    "dataValidation": ("promptTitle", "prompt"),
    "table": ("name",),
    "table-cell": ("value", "date-value"),
    **dict.fromkeys(
        ("text", "textarea", "formatted-text", "combobox", "option", "checkbox", "radio", "button"),
        ("current-value", "label"),
    ),
}


class _HtmlTextParser(HTMLParser):
    def __init__(self, extraction: ExtractionContext) -> None:
        super().__init__()
        self.fragments: list[str] = []
        self.attribute_values: list[str] = []
        self.headings: dict[str, str] = {}
        self.script_length = self.text_length = 0
        self._extraction = extraction
        self._open_heading = ""
        self._code_tag = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value for name, value in attrs if value}
        self._code_tag = tag if tag in ("script", "style") else ""
        if tag in ("title", "h1") and tag not in self.headings:
            self._open_heading, self.headings[tag] = tag, ""
        if tag not in _INLINE_TAGS:
            self.handle_data("\n")
        if not attributes:
            return
        if tag == "input" and attributes.get("type", "").lower() not in ("hidden", "password"):
            self.attribute_values.append(attributes.get("value", ""))
        self.attribute_values += [attributes[n] for n in ("alt", "placeholder") if n in attributes]
        if "srcdoc" in attributes:
            self._extraction.record_skip_reason("unread_part")
        if any("data:image/" in v or "data:application/pdf" in v for v in attributes.values()):
            self._extraction.record_skip_reason(NEEDS_OCR)

    def handle_endtag(self, tag: str) -> None:
        self._code_tag = ""
        if tag == self._open_heading:
            self._open_heading = ""
        if tag not in _INLINE_TAGS:
            self.handle_data("\n")

    def handle_data(self, data: str) -> None:
        if self._code_tag == "script":
            self.script_length += len(data.strip())
        elif not self._code_tag:
            self.fragments.append(data)
            self.text_length += len(data.strip())
            if self._open_heading and len(self.headings[self._open_heading]) < 1000:
                self.headings[self._open_heading] += data

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def pop_text(self) -> str:
        """Return the text since the last call. It may start or end inside a word."""
        text, self.fragments = "".join(self.fragments), []
        lines = "\n".join(filter(None, map(str.strip, text.splitlines())))
        return "\n" * text[:1].isspace() + lines + "\n" * bool(lines and text[-1].isspace())


def extract_html_text(
    blocks: Iterable[str], extraction: ExtractionContext, *, sets_title: bool = True
) -> Iterator[str]:
    parser = _HtmlTextParser(extraction)
    for index, block in enumerate(blocks):
        parser.feed(block)
        if sets_title:
            headings = parser.headings
            extraction.title = select_non_placeholder_title(
                headings.get("title", ""), headings.get("h1", "")
            )
        if extraction.title or not sets_title or parser.text_length > 100_000:
            yield parser.pop_text() if index else parser.pop_text().lstrip()
    parser.close()
    if parser.script_length > parser.text_length:  # the page is rendered by its scripts
        extraction.record_skip_reason("unread_part")
    yield parser.pop_text()
    yield "".join(f"\n{value}" for value in parser.attribute_values if value)


def read_html(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    return extract_html_text(decode_blocks(file, extraction), extraction)


class XmlTextParser:
    """Extracts the text of `elements`. Deferred text and attributes follow the body text."""

    def __init__(self, elements: Collection[str], *, skips_placeholders: bool = False) -> None:
        self.fragments: list[str] = []
        self.deferred_fragments: list[str] = []
        self._elements = elements
        self._skips_placeholders = skips_placeholders
        self._depth = 0
        self._deferred_depth = 0
        self._is_in_placeholder = False

    def extract_part_text(self, part: IO[bytes]) -> Iterator[str]:
        parser = create_xml_parser()
        parser.StartElementHandler = lambda tag, attributes: self.start_element(
            tag.rpartition(":")[2], attributes
        )
        parser.EndElementHandler = lambda tag: self.end_element(tag.rpartition(":")[2])
        parser.CharacterDataHandler = self.add_characters
        while True:
            block = part.read(65536)
            parser.Parse(block, not block)
            yield "".join(self.fragments)
            self.fragments.clear()
            if not block:
                break
        if self.deferred_fragments:
            yield "\n" + "".join(self.deferred_fragments) + "\n"

    def start_element(self, name: str, attributes: dict[str, str]) -> None:
        self._deferred_depth += name in _DEFERRED_ELEMENTS
        self._depth += name in self._elements
        self._is_in_placeholder |= name == "ph" and self._skips_placeholders
        if displayed_names := _DISPLAYED_ATTRIBUTES.get(name):
            values = (v for k, v in attributes.items() if k.rpartition(":")[2] in displayed_names)
            self.deferred_fragments += (f"\n{value}\n" for value in values)

    def end_element(self, name: str) -> None:
        self._depth -= name in self._elements
        if separator := _SEPARATORS.get(name):
            fragments = self.deferred_fragments if self._deferred_depth else self.fragments
            if separator != "\n" or fragments[-1:] != ["\n"]:
                fragments.append(separator)
        elif name in _DEFERRED_ELEMENTS:
            self._deferred_depth -= 1
            self.deferred_fragments.append("\n")
        elif name == "sp":
            self._is_in_placeholder = False

    def add_characters(self, text: str) -> None:
        if self._depth and not self._is_in_placeholder:
            (self.deferred_fragments if self._deferred_depth else self.fragments).append(text)
