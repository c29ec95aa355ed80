"""Detection of file groups: sidecars, subtitles, saved web pages and split archives."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from tui.filesystem.entry import DIRECTORY, FILE, Entry, FileGroup
from tui.filesystem.extensions import EXTENSIONS_BY_CATEGORY, RAW_EXTENSIONS

_STILL_EXTENSIONS = ("heic", "heif", "jpg", "jpeg")
_PHOTO_EXTENSIONS = (*RAW_EXTENSIONS, *_STILL_EXTENSIONS, "png", "tif", "tiff")
_VIDEO_EXTENSIONS = tuple(EXTENSIONS_BY_CATEGORY["Videos"])
_SUBTITLE_EXTENSIONS = ("srt", "ass", "ssa", "vtt", "sub", "idx", "sup", "smi", "nfo")
_METADATA_EXTENSIONS = ("xmp", "aae", "pp3", "dop", "thm", "lrv")
_SHAPEFILE_EXTENSIONS = ("shx", "dbf", "prj", "cpg")
SIDECAR_EXTENSIONS = frozenset((*_METADATA_EXTENSIONS, *_SUBTITLE_EXTENSIONS, "lrc", "cue"))
# Each row is (secondary extensions, their primary extensions in order of preference).
_GROUPING_RULES = (
    (("heic", "heif"), RAW_EXTENSIONS),
    (("jpg", "jpeg"), (*RAW_EXTENSIONS, "heic", "heif")),
    (("mov",), (*RAW_EXTENSIONS, *_STILL_EXTENSIONS)),
    (("mp4",), ("heic",)),
    (("lrv",), _PHOTO_EXTENSIONS + _VIDEO_EXTENSIONS),
    (("xmp", "aae", "pp3", "dop", "thm"), _PHOTO_EXTENSIONS + _VIDEO_EXTENSIONS),
    (_SUBTITLE_EXTENSIONS, _VIDEO_EXTENSIONS),
    (("key", "csr"), ("crt", "cer", "pem")),
    (("lrc",), ("flac", "mp3", "m4a", "ogg", "wav", "ape")),
    (("cue",), ("flac", "ape", "wav", "bin")),
    (_SHAPEFILE_EXTENSIONS, ("shp",)),
)
_RANK_BY_EXTENSION = {
    ext: rank for rank, (secondaries, _) in enumerate(_GROUPING_RULES) for ext in secondaries
}
# The rank strictly decreases from secondary to primary, so no table can produce a cycle.
_PRIMARIES_BY_EXTENSION = {
    ext: tuple(
        primary
        for primary in primaries
        if _RANK_BY_EXTENSION.get(primary, -1) < _RANK_BY_EXTENSION[ext]
    )
    for secondaries, primaries in _GROUPING_RULES
    for ext in secondaries
}
# These move with their primary entry but are usable without it.
_INDEPENDENT_EXTENSIONS = frozenset((*_STILL_EXTENSIONS, "key", "csr"))
_PRIMARY_EXTENSIONS = {"html", "htm", "zip", "rar"}.union(*_PRIMARIES_BY_EXTENSION.values())
_EDIT_EXTENSIONS = ("xmp", "pp3", "dop")  # may follow a full name: IMG_1.CR2.xmp
# A larger video beside a still image is a film with its poster.
_MAX_LIVE_PHOTO_BYTES = 50_000_000
_LANGUAGE_TAG_PATTERN = (
    r"[^\d.]{1,20}(-\d{3})?"  # Film.en.srt and Film.es-419.srt, but not Show.S01E02.srt
)
_ASSET_DIRECTORY_SUFFIXES = ("_files", ".files", "-dateien", "_fichiers", "_archivos")
_ARCHIVE_PART_PATTERN = r"(?is)(.+?)\.(part\d+\.rar|[a-z0-9]{2,3}\.\d{3}|\d{3}|[zr]\d\d)"


def assign_file_groups(siblings: Sequence[Entry]) -> None:
    if len(siblings) < 2:
        return
    extensions = {entry.ext for entry in siblings}
    primaries_by_key = {
        e.key: e for e in siblings if e.ext in _PRIMARY_EXTENSIONS and e.kind is FILE
    }
    secondaries_by_primary: dict[Entry, list[Entry]] = {}
    primary_by_entry = dict(_iter_sidecar_pairs(siblings, primaries_by_key, extensions))
    for entry, primary in primary_by_entry.items():
        while primary in primary_by_entry:
            primary = primary_by_entry[primary]
        secondaries_by_primary.setdefault(primary, []).append(entry)
    for primary, secondaries in secondaries_by_primary.items():
        # A cue sheet contains the name of its audio file.
        has_fixed_names = any(entry.ext == "cue" for entry in secondaries)
        _assign_new_file_group(
            [primary, *secondaries], primary.name.rindex("."), has_fixed_names=has_fixed_names
        )
    if not extensions.isdisjoint(("html", "htm")):
        _group_html_with_asset_directories(siblings, primaries_by_key)
    _group_split_archives(siblings, primaries_by_key, extensions)


def find_primary_files(entry: Entry) -> list[Entry]:
    """Return the files that `entry` depends on: it is useful while any one of them remains.

    A primary can be outside the file group, as when one subtitle serves two encodings of a film.
    """
    ext = entry.ext
    if entry is entry.primary_entry or (entry.kind is FILE and ext in _INDEPENDENT_EXTENSIONS):
        return []
    if entry.kind is DIRECTORY or ext not in _PRIMARIES_BY_EXTENSION:
        return [entry.primary_entry]
    if ext in ("mov", "mp4"):
        return [member for member in entry.group_members if member.ext in _STILL_EXTENSIONS]
    stem = entry.key[: -len(ext) - 1]
    candidates = [
        sibling
        for primary_stem in _iter_primary_stems(stem, ext)
        for sibling in _find_siblings_with_stem(entry, primary_stem)
        if sibling.ext in _PRIMARIES_BY_EXTENSION[ext]
    ]
    full_name_matches = [sibling for sibling in candidates if sibling.key == stem]
    return full_name_matches or candidates or [entry.primary_entry]


def is_secondary_part_of_multipart_file(entry: Entry) -> bool:
    """Return True if `entry` is an archive or shapefile part that its primary entry needs."""
    is_secondary = entry is not entry.primary_entry and entry.kind is FILE
    return is_secondary and (
        entry.ext in _SHAPEFILE_EXTENSIONS or entry.ext not in _PRIMARIES_BY_EXTENSION
    )


def _find_siblings_with_stem(entry: Entry, stem: str) -> list[Entry]:
    siblings = (entry.parent and entry.parent.children) or []
    # Siblings are sorted by key, and "/" is the character after ".".
    start, end = (bisect_left(siblings, stem + char, key=attrgetter("key")) for char in "./")
    candidates = dict.fromkeys((*entry.group_members, *siblings[start:end]))
    return [
        sibling
        for sibling in candidates
        if sibling.kind is FILE and sibling.key == f"{stem}.{sibling.ext}"
    ]


def _iter_sidecar_pairs(
    siblings: Sequence[Entry], primaries_by_key: dict[str, Entry], extensions: set[str]
) -> Iterator[tuple[Entry, Entry]]:
    suffixes_by_extension = {
        ext: matches
        for ext in extensions & _PRIMARIES_BY_EXTENSION.keys()
        if (
            matches := [
                f".{primary}" for primary in _PRIMARIES_BY_EXTENSION[ext] if primary in extensions
            ]
        )
    }
    for entry in [
        entry for entry in siblings if entry.ext in suffixes_by_extension and entry.kind is FILE
    ]:
        ext = entry.ext
        if ext in ("mov", "mp4") and entry.size > _MAX_LIVE_PHOTO_BYTES:
            continue
        stem = entry.key[: -len(ext) - 1]
        primary_stems = _iter_primary_stems(stem, ext) if "." in stem else (stem,)
        if matches := [
            key
            for primary_stem in primary_stems
            for suffix in suffixes_by_extension[ext]
            if (key := primary_stem + suffix) in primaries_by_key
        ]:
            yield (
                entry,
                primaries_by_key[
                    stem if ext in _EDIT_EXTENSIONS and stem in matches else matches[0]
                ],
            )


def _iter_primary_stems(stem: str, ext: str) -> Iterator[str]:
    """Yield the possible stems of the primary entry for `stem` and `ext`, longest first."""
    yield stem
    prefix, _, infix = stem.rpartition(".")
    if ext in _SUBTITLE_EXTENSIONS:
        for _tag_index in range(2):
            if prefix and re.fullmatch(_LANGUAGE_TAG_PATTERN, infix):
                yield prefix
                prefix, _, infix = prefix.rpartition(".")
    elif ext in _EDIT_EXTENSIONS and infix in _PRIMARIES_BY_EXTENSION[ext]:
        yield prefix


def _group_html_with_asset_directories(
    siblings: Sequence[Entry], primaries_by_key: dict[str, Entry]
) -> None:
    for directory in [entry for entry in siblings if entry.kind is DIRECTORY]:
        if directory.key.endswith(_ASSET_DIRECTORY_SUFFIXES):
            stem = next(
                directory.key[: -len(suffix)]
                for suffix in _ASSET_DIRECTORY_SUFFIXES
                if directory.key.endswith(suffix)
            )
            html_file = primaries_by_key.get(f"{stem}.html") or primaries_by_key.get(f"{stem}.htm")
            if html_file and not html_file.file_group:
                _assign_new_file_group(
                    [html_file, directory], html_file.name.rindex("."), has_fixed_names=True
                )
                directory.no_traversal_reason = "page"


def _group_split_archives(
    siblings: Sequence[Entry], primaries_by_key: dict[str, Entry], extensions: set[str]
) -> None:
    part_extensions = {ext for ext in extensions if re.fullmatch(r"rar|[\dzr]\d\d", ext)}
    parts_by_archive: dict[tuple[str, str], list[Entry]] = {}
    for entry in siblings if part_extensions else ():
        if (
            entry.ext in part_extensions
            and entry.kind is FILE
            and (match := re.fullmatch(_ARCHIVE_PART_PATTERN, entry.name))
        ):
            parts_by_archive.setdefault(
                (match[1], re.sub(r"\d+", "", match[2]).lower()), []
            ).append(entry)
    for (stem, naming_scheme), members in parts_by_archive.items():
        members.sort(key=lambda part: part.key)
        first_extension = {"z": "zip", "r": "rar"}.get(naming_scheme)
        if first_extension and (
            first_volume := primaries_by_key.get(
                f"{members[0].key.rpartition('.')[0]}.{first_extension}"
            )
        ):
            members.insert(0, first_volume)
        # `a.part1.rar` can be both a numbered part and the first volume of `a.part1.r00`.
        members = [member for member in members if not member.file_group]
        # `rates.100` and `rates.200` are not an archive: its first part would be 000 or 001.
        numbers = (
            [int(part.ext) for part in members if part.ext.isdecimal()] if not naming_scheme else []
        )
        if len(members) > 1 and (not numbers or numbers[0] < 2):
            _assign_new_file_group(members, len(stem))


def _assign_new_file_group(
    members: list[Entry], stem_length: int, *, has_fixed_names: bool = False
) -> None:
    # Stems with different code points (NFC and NFD) cannot be replaced by index.
    stem = members[0].name[:stem_length].lower()
    has_fixed_names = has_fixed_names or any(
        member.name[:stem_length].lower() != stem for member in members
    )
    file_group = FileGroup(tuple(members), stem_length, has_fixed_names)
    protection_reason = next(
        (member.protection_reason for member in members if member.protection_reason), ""
    )
    for member in members:
        member.file_group = file_group
        if protection_reason and not member.protection_reason:
            member.protection_reason = "set"


def pick_one_entry_per_file_group(entries: Iterable[Entry]) -> list[Entry]:
    """Return one entry per file group. A protected member is returned itself, so that its own
    protection reason is shown.
    """
    return list(
        dict.fromkeys(
            e.primary_entry if e.file_group and not e.protection_reason else e for e in entries
        )
    )
