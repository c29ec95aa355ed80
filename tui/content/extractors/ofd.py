"""OFD (GB/T 33190): pages, templates, annotations, attachments and invoice tags."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import IO
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from tui.content.extractors.context import MAX_UNPACKED_SIZE, ExtractionContext, ExtractionError
from tui.content.extractors.einvoice import (
    create_member_context,
    extract_invoice_fields,
    record_invoice_fields,
)
from tui.content.extractors.ofd_layout import build_text_boxes, get_object_text, merge_into_rows
from tui.content.extractors.packages import open_size_limited_zip_member
from tui.content.extractors.titles import select_non_placeholder_title
from tui.content.extractors.xml_tree import parse_xml_tree
from tui.content.layout import TextBox
from tui.content.metadata import MAX_TEXT_CHARS, NEEDS_OCR

_LAYOUT_PAGE_COUNT = 2
_MAX_SHAPE_TOKENS = 100  # of a path that is a line or a symbol; outlined text has more


class _Package:
    """Resolves the locations in an OFD file, and bounds the bytes unpacked from it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._archive = ZipFile(file)
        # Writers differ in letter case and in a leading slash.
        self._names = {name.lower().lstrip("/"): name for name in self._archive.namelist()}
        self._unpacked_size = 0

    def find_member(self, referrer: str, location: str | None) -> str:
        """Return the member at `location`, which the member `referrer` states, or ""."""
        location = (location or "").strip().replace("\\", "/")
        paths = (posixpath.join(posixpath.dirname(referrer), location), location)
        keys = (posixpath.normpath(path).lower().lstrip("/") for path in paths)
        return next((self._names[key] for key in keys if key in self._names), "")

    def open_member(self, name: str) -> IO[bytes]:
        self._unpacked_size += self._archive.getinfo(name).file_size
        if self._unpacked_size > MAX_UNPACKED_SIZE:  # every page may refer to one huge template
            raise ExtractionError("too_big")
        return open_size_limited_zip_member(self._archive, name)

    def parse_member(self, name: str) -> Element:
        return parse_xml_tree(self.open_member(name))


def read_ofd(file: IO[bytes], extraction: ExtractionContext) -> Iterator[str]:
    package = _Package(file)
    if package.find_member("", "Encryptions.xml"):
        raise ExtractionError("password")
    bodies = package.parse_member(package.find_member("", "OFD.xml")).findall("DocBody")
    extraction.title = select_non_placeholder_title(bodies[0].findtext("DocInfo/Title", ""))
    extraction.requires_text = True
    for body in bodies:
        context = extraction if len(bodies) == 1 else create_member_context(extraction)
        if body.find("Signatures") is not None:  # a seal is an image
            extraction.record_skip_reason(NEEDS_OCR)
        name = package.find_member("", body.findtext("DocRoot"))
        yield from _DocumentReader(package, name, context).extract_text()


class _DocumentReader:
    def __init__(self, package: _Package, name: str, extraction: ExtractionContext) -> None:
        self._package, self._name, self._extraction = package, name, extraction
        self._root = package.parse_member(name)
        self._template_locations = {
            template.get("ID"): template.get("BaseLoc")
            for template in self._root.iterfind("CommonData/TemplatePage")
        }
        self._text_by_object_id: dict[str, str] = {}
        self._split_texts: dict[str, None] = {}

    def extract_text(self) -> Iterator[str]:
        # Fields and the last page's boxes are read first, as the consumer may stop at any page.
        attachment_text = self._extract_attachment_text()
        pages = self._root.findall("Pages/Page")
        indexes = range(len(pages))
        layout_indexes = sorted({*indexes[:_LAYOUT_PAGE_COUNT], *indexes[-1:]})
        rows_by_index = {
            index: self._read_page_rows(pages[index], index) for index in layout_indexes
        }
        self._extraction.boxes += (b for rows in rows_by_index.values() for r in rows for b in r)
        self._record_tagged_fields()
        for index, page in enumerate(pages):
            rows = rows_by_index.get(index) or self._read_page_rows(page, index)
            yield "".join(" ".join(box.text for box in row) + "\n" for row in rows)
            if not rows and self._extraction.with_ocr:
                yield from self._recognize_page_images(page, index)
        # The rows separate the lines of a wrapped table cell, so a phrase needs this copy.
        yield "".join(f"{text}\n" for text in self._split_texts)
        for _, name in self._iter_listed_members("Annotations"):
            annotations = self._package.parse_member(name)
            texts = [get_object_text(o) for o in self._list_text_objects(annotations)]
            texts += (remark.text or "" for remark in annotations.iter("Remark"))
            yield "".join(f"{text}\n" for text in dict.fromkeys(texts))
        yield "".join(f"{e.get('Title', '')}\n" for e in self._root.iter("OutlineElem"))
        yield attachment_text

    def _read_page_rows(self, page: Element, page_index: int) -> list[list[TextBox]]:
        content = self._parse_page(page.get("BaseLoc"))
        area = content.findtext("Area/PhysicalBox") or self._root.findtext(".//PhysicalBox")
        page_width = float((area or "0 0 0").split()[2]) or 210
        template_ids = {template.get("TemplateID") for template in content.iterfind("Template")}
        layers = [self._parse_page(self._template_locations.get(id_)) for id_ in template_ids]
        boxes = []
        for layer in (*layers, content):
            for text_object in self._list_text_objects(layer):
                text = self._text_by_object_id[text_object.get("ID", "")] = get_object_text(
                    text_object
                )
                if len(text) > MAX_TEXT_CHARS:
                    raise ExtractionError("too_big")
                boxes += (object_boxes := build_text_boxes(text_object, page_index, page_width))
                if len({box.top for box in object_boxes}) > 1:
                    self._split_texts[text] = None
        return list(merge_into_rows(dict.fromkeys(boxes)))  # simulated bold repeats a box

    def _recognize_page_images(self, page: Element, page_index: int) -> Iterator[str]:
        """Yield the text of the images on `page`, which has no text objects."""
        from tui.content.extractors.images import read_image

        images = self._parse_page(page.get("BaseLoc")).findall(".//ImageObject")
        for name in dict.fromkeys(self._media_names.get(i.get("ResourceID"), "") for i in images):
            image_context = ExtractionContext(name, self._extraction.max_chars, self._extraction)
            try:
                text = "".join(read_image(self._package.open_member(name), image_context))
            except Exception:  # a missing or undecodable image must not hide the other pages
                self._extraction.record_skip_reason("unread_part")
                continue
            if len(images) == 1 and page_index < _LAYOUT_PAGE_COUNT:  # the image is the page
                boxes = image_context.boxes
                self._extraction.boxes += (box._replace(page_index=page_index) for box in boxes)
            yield text

    @cached_property
    def _media_names(self) -> dict[str | None, str]:
        """The member of each image resource, by its identifier."""
        names, package = {}, self._package
        for reference in self._root.iterfind("CommonData/*"):
            is_resource_list = reference.tag in ("DocumentRes", "PublicRes")
            if is_resource_list and (list_name := package.find_member(self._name, reference.text)):
                resources = package.parse_member(list_name)
                for media in resources.iter("MultiMedia"):
                    file_name = media.findtext("MediaFile", "").strip()
                    location = posixpath.join(resources.get("BaseLoc", ""), file_name)
                    names[media.get("ID")] = package.find_member(list_name, location)
        return names

    def _parse_page(self, location: str | None) -> Element:
        if name := self._package.find_member(self._name, location):
            return self._package.parse_member(name)
        self._extraction.record_skip_reason("damaged")
        return Element("Page")

    def _list_text_objects(self, root: Element) -> list[Element]:
        """Return the text objects in `root`, and record the objects that may hide other text."""
        paths = (data.text or "" for data in root.iter("AbbreviatedData"))
        if root.find(".//ImageObject") is not None or any(
            path.count(" ") > _MAX_SHAPE_TOKENS for path in paths
        ):
            self._extraction.record_skip_reason(NEEDS_OCR)
        if root.find(".//CompositeObject") is not None:
            self._extraction.record_skip_reason("unread_part")
        return list(root.iter("TextObject"))

    def _iter_listed_members(self, list_tag: str) -> Iterator[tuple[Element, str]]:
        """Yield each item of the list file that `list_tag` names, with the member it refers to."""
        for reference in self._root.iterfind(list_tag):
            if list_name := self._package.find_member(self._name, reference.text):
                for item in self._package.parse_member(list_name):
                    location = item.findtext("FileLoc")
                    if name := self._package.find_member(
                        list_name, location
                    ) or self._package.find_member(self._name, location):
                        yield item, name

    def _extract_attachment_text(self) -> str:
        fragments, length = [], 0
        for _, name in self._iter_listed_members("Attachments"):
            member = self._package.open_member(name)
            for fragment in self._extraction.extract_embedded_file_text(name, member):
                fragments.append(fragment)
                if (length := length + len(fragment)) > MAX_TEXT_CHARS:
                    self._extraction.record_skip_reason("unread_attachment")
                    return "".join(fragments)
        return "".join(fragments)

    def _record_tagged_fields(self) -> None:
        """Record the fields of the custom tags, which name a field and refer to its text."""
        if self._extraction.embedded_fields:  # the attached invoice is the signed original
            return
        for _, name in self._iter_listed_members("CustomTags"):
            root = self._package.parse_member(name)
            for element in root.iterfind(".//ObjectRef/.."):
                object_ids = ((reference.text or "").strip() for reference in element)
                texts = [self._text_by_object_id.get(id_) for id_ in islice(object_ids, 100)]
                element.text = "" if None in texts else "".join(filter(None, texts))[:1000]
            if fields := extract_invoice_fields(root):
                record_invoice_fields(fields, self._extraction)
