"""Idempotent renaming from a template."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from unicodedata import normalize

from tui.filesystem import names
from tui.filesystem.entry import Entry
from tui.filesystem.names import get_natural_sort_key
from tui.rules.template import FieldValues, Template

_CONFLICT_NUMBER_PATTERN = r" \(\d+\)$"
_MAX_COUNTER_GAP = 500  # the largest gap that deleted files may have left in a sequence
_DATE_PATTERNS = {"date": r"\d{4}-\d\d-\d\d", "year": r"(?:19|20)\d\d", "month": r"[01]\d"}


def strip_conflict_number(name: str) -> str:
    """Remove a conflict number such as ` (2)` from `name`. `Film (2019)` keeps its year."""
    return re.sub(r"(?<=.) \(\d{1,3}\)(?=(\.[^ ]*)?$)", "", name)


def _count_bytes(text: str) -> int:
    return len(text.encode(errors="replace"))


class RenameInput(NamedTuple):
    """A file's current name, and its values for the template."""

    stem: str
    suffix: str
    values: FieldValues
    is_at_destination: bool  # the file is already in its destination directory


class TemplateRenamer:
    """A stem generator that recognizes names that its template has already produced."""

    def __init__(self, template: Template) -> None:
        self._template = template
        fields = [name for name in template.fields if name not in template.group_names]
        self.has_counter = "counter" in fields
        self._keeps_stem = "stem" in fields
        self._embeds_old_name = self._keeps_stem or fields != template.fields
        self._has_extension = bool(re.search(r"\.(\{ext\}|\w+)$", template.text))
        field_patterns = dict.fromkeys([*template.group_names, "stem"], ".+")
        # Editing a file changes its date, which must not add a second date to its name.
        if "stem" in fields and ("date" in fields or {"year", "month"} <= set(fields)):
            field_patterns = _DATE_PATTERNS | {"day": r"[0-3]\d"} | field_patterns
        self._exact_fields = [f for f in fields if f not in field_patterns and f != "counter"]
        # The expected values are prefixed to the name, so that one regex serves all files.
        group_names = {field: f"value{index}" for index, field in enumerate(self._exact_fields)}
        value_prefix = "".join(f"(?P<{name}>[^\0]*)\0" for name in group_names.values())
        exact_pattern = self._build_pattern(
            field_patterns | {field: f"(?P={name})" for field, name in group_names.items()}
        )
        self._exact_regex = re.compile(value_prefix + exact_pattern, re.DOTALL | re.IGNORECASE)
        generic_pattern = self._build_pattern(
            field_patterns | dict.fromkeys(self._exact_fields, ".+")
        )
        self._generic_regex = re.compile(generic_pattern, re.DOTALL | re.IGNORECASE)

    def build_stem_if_changed(self, file: RenameInput) -> str | None:
        """Return the new stem, or None if the current one already matches the template."""
        new_stem = self._fill_template(file, file.values)
        if new_stem == file.stem or (
            file.is_at_destination and new_stem == re.sub(_CONFLICT_NUMBER_PATTERN, "", file.stem)
        ):
            return None
        if self._embeds_old_name and self._match_file_name_to_template(file):
            untruncated_stem = self._template.fill_fields(file.values)
            return (
                None
                if normalize("NFC", file.stem) in normalize("NFC", untruncated_stem)
                else new_stem
            )
        return new_stem

    def build_numbered_stems(
        self, files: Mapping[Entry, RenameInput], sibling_names: Iterable[str], *, renumber: bool
    ) -> dict[Entry, str]:
        """Return numbered stems for `files`, which share a directory with `sibling_names`.

        Numbering continues from the highest existing number. With `renumber`, as for a request,
        files that have a number get a new one, unless their numbers are already consecutive.
        """
        used_numbers = [
            match["counter"]
            for name in sibling_names
            if (match := self._match_name(self._generic_regex, "", *names.split_extension(name)))
        ]
        existing_numbers = {
            entry: match["counter"]
            for entry, file in files.items()
            if file.is_at_destination and (match := self._match_file_name_to_template(file))
        }
        non_counters = self._find_numbers_outside_sequence(
            [*used_numbers, *existing_numbers.values()]
        )
        used_numbers = [number for number in used_numbers if number not in non_counters]
        existing_numbers = {
            entry: number
            for entry, number in existing_numbers.items()
            if number not in non_counters
        }
        if renumber and (numbers := sorted(map(int, existing_numbers.values()))):
            first_number = min(numbers[0], 1 + max(map(int, used_numbers), default=0))
            existing_numbers = (
                existing_numbers
                if numbers == list(range(first_number, first_number + len(numbers)))
                else {}
            )
        used_numbers += existing_numbers.values()
        unnumbered_entries = sorted(
            files.keys() - existing_numbers.keys(),
            key=lambda e: (get_natural_sort_key(files[e].stem), e.path),
        )
        start = max(map(int, used_numbers), default=0) + 1
        width = min(map(len, used_numbers), default=len(str(len(unnumbered_entries))))
        return {
            entry: self._fill_template(
                files[entry], files[entry].values | {"counter": f"{n:0{width}}"}
            )
            for n, entry in enumerate(unnumbered_entries, start)
        }

    def _find_numbers_outside_sequence(self, numbers: list[str]) -> set[str]:
        """Return the `numbers` that are not counters, as in `Budget 2024` or `order 88213`.

        No sequence from 1 reaches them, and they are years or the template accepts any stem.
        """
        highest_counter = 0
        for number in sorted(map(int, numbers)):
            highest_counter = (
                number if number - highest_counter <= _MAX_COUNTER_GAP else highest_counter
            )
        outliers = (number for number in numbers if int(number) > highest_counter)
        return {n for n in outliers if self._keeps_stem or re.fullmatch(_DATE_PATTERNS["year"], n)}

    def _fill_template(self, file: RenameInput, values: FieldValues) -> str:
        """Fill the template. Past the length limit, truncate the longest value, not the suffix."""
        text = self._template.fill_fields(values)
        length = _count_bytes(text + file.suffix)
        if length <= names.MAX_NAME_BYTES or not values:
            return text
        field, value = max(values.items(), key=lambda item: len(item[1]))
        available_bytes = names.MAX_NAME_BYTES - length + _count_bytes(value)
        truncated_value = value.encode(errors="replace")[: max(available_bytes, 0)].decode(
            errors="ignore"
        )
        return self._template.fill_fields(values | {field: value[: len(truncated_value)]})

    def _build_pattern(self, field_patterns: Mapping[str, str]) -> str:
        pieces: list[str] = []
        for literal, field in self._template.parts:
            piece = field_patterns.get(field, r"(?P<counter>\d{1,9})") if field else ""
            if piece.startswith("(?P<") and piece in pieces:
                piece = "(?P=counter)"
            pieces += [re.escape(normalize("NFC", literal)), piece]
        return re.sub(r"(?<!\\)(\.\+)+", ".+?", "".join(pieces))

    def _match_file_name_to_template(self, file: RenameInput) -> re.Match[str] | None:
        value_prefix = "".join(f"{file.values[field]}\0" for field in self._exact_fields)
        return self._match_name(self._exact_regex, value_prefix, file.stem, file.suffix)

    def _match_name(
        self, regex: re.Pattern[str], value_prefix: str, stem: str, ext: str
    ) -> re.Match[str] | None:
        stems = [stem, re.sub(_CONFLICT_NUMBER_PATTERN, "", stem)]
        stems += [stem + ext for stem in stems if self._has_extension]
        return next(
            filter(None, (regex.fullmatch(normalize("NFC", value_prefix + s)) for s in stems)), None
        )
