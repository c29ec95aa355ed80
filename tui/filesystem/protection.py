"""Detection of protected entries, and of directories that are not traversed."""

import re
from collections.abc import Sequence

from tui.filesystem.entry import DIRECTORY, FILE, LINK, SPECIAL, Entry
from tui.filesystem.extensions import EXTENSIONS_BY_CATEGORY
from tui.filesystem.names import ID_FILE

BUNDLE_EXTENSIONS = frozenset(
    "app photoslibrary photolibrary aplibrary musiclibrary tvlibrary imovielibrary "
    "fcpbundle lrdata lrlibrary cocatalog logicx band pages numbers key rtfd xcodeproj "
    "xcworkspace playground framework bundle plugin kext pkg mpkg scriv sparsebundle "
    "vmwarevm pvm utm".split()
)
_MANIFEST_NAMES = frozenset(
    "package.json pyproject.toml setup.py pyvenv.cfg cargo.toml go.mod pom.xml "
    "build.gradle build.gradle.kts cmakelists.txt composer.json gemfile pubspec.yaml "
    "package.swift mix.exs project.godot".split()
)
_PROJECT_DIRECTORIES = frozenset([".git", ".hg", ".svn", ".jj", ".obsidian"])
_UNITY_DIRECTORIES = frozenset(["assets", "projectsettings"])
_PROJECT_MARKERS = _MANIFEST_NAMES | _PROJECT_DIRECTORIES | _UNITY_DIRECTORIES
_PROJECT_EXTENSIONS = frozenset(["sln", "csproj", "uproject", "xcodeproj", "lrcat"])
_PARTIAL_DOWNLOAD_EXTENSIONS = (
    "part partial crdownload download opdownload aria2 !qb !ut xltd td downloading filepart ytdl "
    "temp fdmdownload crswap !bt bc! !sync az! jc! ob! fb! dtapart wkdownload "
    "duckload adadownload egt qdl2 dctmp incomplete unfinished inprogress lftp-pget-status "
    "zsync-part rsls rslsi"
)
# yt-dlp's `x.mp4.part-Frag12`, and the `x.zip.part3` segments of download accelerators.
_SEGMENT_EXTENSION_PATTERN = r"part(-frag)?\d+"
_KNOWN_EXTENSIONS = frozenset(
    ext for extensions in EXTENSIONS_BY_CATEGORY.values() for ext in extensions
)
_REASON_BY_EXTENSION = {
    **dict.fromkeys(_PARTIAL_DOWNLOAD_EXTENSIONS.split(), "partial"),
    **dict.fromkeys(["lnk", "desktop", "url", "webloc"], "shortcut"),
}
_SYSTEM_NAMES = (
    *("desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r", "$recycle.bin", "lost+found"),
    *("system volume information", "@eadir", "#recycle", "#snapshot", "@recycle", "~snapshot"),
    *("@recently-snapshot", "@__thumb", "@sharesnap", "@sharebin", "@tmp", "recycler"),
    *("network trash folder", "temporary items", "dfsrprivate", "backups.backupdb"),
)
_REASON_BY_NAME = dict.fromkeys(_MANIFEST_NAMES, "manifest") | dict.fromkeys(
    _SYSTEM_NAMES, "system"
)
_OFFICE_EXTENSION_PREFIXES = ("do", "xl", "pp", "rtf", "wps", "odt")
_METADATA_NAME_PREFIXES = (".ds_store", "._", ".localized", ".directory", ID_FILE)
# Suffixes of the temporary files of an open SQLite database.
_SQLITE_SUFFIXES = ("-wal", "-shm", "-journal")
_SQLITE_TEMP_EXTENSIONS = [
    kind + suffix for kind in ("db", "sqlite", "sqlite3") for suffix in _SQLITE_SUFFIXES
]
_CANDIDATE_EXTENSIONS = {*_REASON_BY_EXTENSION, *_SQLITE_TEMP_EXTENSIONS, "cfg", "tmp"}


def detect_no_traversal_reason(directory: Entry, children: Sequence[Entry]) -> str:
    """Return "bundle", "project", or "" if `directory` may be traversed."""
    if directory.ext in BUNDLE_EXTENSIONS:
        return "bundle"
    markers = [c for c in children if c.key in _PROJECT_MARKERS or c.ext in _PROJECT_EXTENSIONS]
    directory_names = {marker.key for marker in markers if marker.kind is DIRECTORY}
    is_project = directory_names >= _UNITY_DIRECTORIES or any(
        marker.key in _PROJECT_DIRECTORIES
        or marker.ext == "xcodeproj"
        or (marker.kind is not DIRECTORY and marker.key not in _UNITY_DIRECTORIES)
        for marker in markers
    )
    return "project" if is_project else ""


def is_directory_metadata(entry: Entry) -> bool:
    """Return True if `entry` is protected but is only directory metadata, such as `.DS_Store`."""
    return entry.protection_reason == "system" or (
        entry.protection_reason == "hidden" and entry.key.startswith(_METADATA_NAME_PREFIXES)
    )


def assign_protection_reasons(siblings: Sequence[Entry]) -> None:
    """Set each `protection_reason`. A reason already set from file flags takes precedence."""
    # Normalized name -> reason, for files in use by a download or an editor.
    reasons_by_key: dict[str, str] = {}
    extensions = {entry.ext for entry in siblings}
    candidate_extensions = _CANDIDATE_EXTENSIONS | {
        ext for ext in extensions if _is_download_segment_extension(ext)
    }
    for entry in siblings:
        key = entry.key
        if (
            entry.kind is not FILE
            or entry.ext in candidate_extensions
            or key[0] in ".~"
            or key in _REASON_BY_NAME
        ):
            reason, in_use_key = _detect_protection_and_sibling_key(entry)
            entry.protection_reason = entry.protection_reason or reason
            if in_use_key:
                reasons_by_key[in_use_key] = reason
    if reasons_by_key:
        _protect_files_in_use(siblings, reasons_by_key)


def _is_download_segment_extension(ext: str) -> bool:
    return ext.startswith("part") and bool(re.fullmatch(_SEGMENT_EXTENSION_PATTERN, ext))


def _detect_protection_and_sibling_key(entry: Entry) -> tuple[str, str]:
    """Return the protection reason, and the key of a sibling that shares it. Either may be ""."""
    key, ext = entry.key, entry.ext
    if key.startswith("~$"):
        return "open", key[2:]
    if key.startswith(".~lock.") and key[-1] == "#":
        return "open", key[7:-1]
    if key.startswith(".#"):
        return "open", key[2:]
    if key[0] == ".":
        if ext in ("swp", "swo"):
            return "open", key[1:-4]
        return "cloud" if ext == "icloud" else "hidden", ""
    if entry.kind is LINK or entry.kind is SPECIAL:
        return entry.kind.value, ""
    if entry.kind is DIRECTORY and ext != "download":
        return "system" if key in _SYSTEM_NAMES else "", ""
    if ext in _SQLITE_TEMP_EXTENSIONS:
        return "open", key.rpartition("-")[0]
    if key.endswith((".td.cfg", ".xltd.cfg", ".downloading.cfg")):
        return "partial", ""
    stem = key.rpartition(".")[0]
    # `x.zip.tmp` is an incomplete `x.zip`, whereas `x.tmp` is a stale temporary file.
    has_final_name = ext == "tmp" and "." in stem and stem.rpartition(".")[2] in _KNOWN_EXTENSIONS
    if has_final_name or _is_download_segment_extension(ext):
        return "partial", stem
    reason = _REASON_BY_EXTENSION.get(ext) or _REASON_BY_NAME.get(key, "")
    return reason, re.sub(r"\.(baiduyun\.p|bt)$", "", stem) if reason == "partial" else ""


def _protect_files_in_use(siblings: Sequence[Entry], reasons_by_key: dict[str, str]) -> None:
    sibling_keys = {entry.key for entry in siblings}
    unmatched = {key: reason for key, reason in reasons_by_key.items() if key not in sibling_keys}
    # Word's lock file replaces up to two leading characters of a long name.
    name_suffixes = {key for key, reason in unmatched.items() if reason == "open"}
    # Firefox writes `x.Ab3dEf9h.zip.part` beside an empty `x.zip`.
    placeholder_keys = {
        re.sub(r"\.[\w-]{8}(?=\.|$)", "", key, count=1) for key in unmatched.keys() - name_suffixes
    }
    for entry in siblings:
        if entry.protection_reason:
            continue
        if entry.key in reasons_by_key:
            entry.protection_reason = reasons_by_key[entry.key]
        elif entry.kind is not FILE:
            continue
        elif entry.key in placeholder_keys and not entry.size:
            entry.protection_reason = "partial"
        elif entry.ext.startswith(_OFFICE_EXTENSION_PREFIXES) and (
            entry.key[1:] in name_suffixes or entry.key[2:] in name_suffixes
        ):
            entry.protection_reason = "open"
