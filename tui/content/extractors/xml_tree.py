"""XML parsing that refuses entity declarations and bounds the size of a tree."""

import re
from typing import IO, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ParserCreate, XMLParserType

from tui.content.extractors.context import ExtractionError

MAX_XML_BYTES = 30_000_000
MAX_XML_ELEMENTS = 500_000


def create_xml_parser() -> XMLParserType:
    """Return a parser that raises `ExtractionError` at an internal or external entity."""

    def reject_entity(*_: object) -> NoReturn:
        raise ExtractionError("damaged")

    parser = ParserCreate()
    parser.buffer_text = True
    parser.EntityDeclHandler = reject_entity
    return parser


def reject_entity_declarations(file: IO[bytes]) -> None:
    """Raise `ExtractionError` if the prolog of `file` declares an entity. Rewind `file`."""
    parser, start_tags = create_xml_parser(), []
    parser.StartElementHandler = lambda tag, _: start_tags.append(tag)
    while not start_tags and (block := file.read(4096)):
        parser.Parse(block, False)
    file.seek(0)


def parse_xml_tree(file: IO[bytes]) -> Element:
    """Return the root element of `file`. Tags have no namespace or prefix."""
    source = file.read(MAX_XML_BYTES + 1)
    if len(source) > MAX_XML_BYTES:
        raise ExtractionError("too_big")
    builder, parser, element_count = TreeBuilder(), create_xml_parser(), 0

    def start_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal element_count
        if (element_count := element_count + 1) > MAX_XML_ELEMENTS:
            raise ExtractionError("too_big")
        builder.start(tag.rpartition(":")[2], attributes)

    parser.StartElementHandler = start_element
    parser.EndElementHandler = lambda tag: builder.end(tag.rpartition(":")[2])
    parser.CharacterDataHandler = builder.data
    source = source.lstrip()
    # Expat decodes no multibyte encoding but UTF-8 and UTF-16.
    is_gb_encoded = re.match(rb"""(?i)<\?xml[^>]{0,60}encoding\s*=\s*["']gb""", source)
    parser.Parse(source.decode("gb18030") if is_gb_encoded else source, True)
    return builder.close()
