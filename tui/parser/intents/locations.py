"""Classifies a location phrase such as `in Work` as a source or a destination."""

import os
from pathlib import Path

from tui.parser.directory_index import DirectoryIndex
from tui.parser.lexer.tokens import get_tags
from tui.parser.phrases.kinds import LOCATION_KINDS, NOUN_KINDS, Clause, get_verb, has_kind
from tui.parser.result import ParseError, Phrase


def retag_location_phrase(
    phrase: Phrase, clause: Clause, directory_index: DirectoryIndex
) -> Phrase:
    """Retag a location `phrase` as `to`, `source`, `dir`, `here` or `elsewhere`.

    Any other phrase is returned unchanged.
    """
    verb = get_verb(clause)
    if phrase.kind == "beside":
        [entry] = directory_index.find_matching_entries({"files": [phrase.value]})
        return Phrase("to", (entry.path.rpartition("/")[0] or ".",), phrase.text)
    if phrase.kind == "home_or_dir":
        return Phrase("source", (phrase.text,), phrase.text)
    if phrase.kind == "home":
        return _resolve_to_open_directory_or_raise(phrase.value, verb, directory_index)
    if _is_date_named_destination(phrase, clause):
        return Phrase("to", (phrase.text.split(maxsplit=1)[1],), phrase.text)
    if phrase.kind not in ("place", "source", "folder_named"):
        return phrase
    is_destination = _is_destination(phrase, clause, directory_index)
    if phrase.value.startswith(("/", "~")) or ":\\" in phrase.value:
        relative_path = directory_index.get_relative_path(phrase.value)
        if relative_path is None and not is_destination:
            return phrase._replace(kind="elsewhere")
        phrase = phrase._replace(values=(relative_path or phrase.value,))
    if is_destination:
        return phrase._replace(kind="to")
    if phrase.value == "." or directory_index.is_open_directory(phrase.value):
        return _resolve_to_open_directory_or_raise(
            get_tags(phrase.value).get("HOME", ""), verb, directory_index
        )
    content_kind = "file" if verb in ("rename", "mention", "merge") else "files"
    is_direct_object = phrase.kind == "folder_named" and not has_kind(clause, "kind", content_kind)
    return phrase._replace(kind="dir" if is_direct_object else "source")


def find_desktop_or_downloads_path(name: str, directory_index: DirectoryIndex) -> str | None:
    """Return the user's Desktop or Downloads path, if it exists and is not the open directory."""
    import platformdirs

    if get_tags(os.path.basename(directory_index.staging.path)).get("HOME") == name:
        return None
    path = (
        platformdirs.user_desktop_path()
        if name == "Desktop"
        else platformdirs.user_downloads_path()
    )
    # XDG points a disabled user directory at the home directory.
    if not path.is_dir() or path == Path.home() or path.samefile(directory_index.staging.path):
        return None
    return (
        f"~/{path.relative_to(Path.home()).as_posix()}"
        if path.is_relative_to(Path.home())
        else str(path)
    )


def _resolve_to_open_directory_or_raise(
    user_directory_name: str, verb: str, directory_index: DirectoryIndex
) -> Phrase:
    """Resolve `my downloads` to the open directory if that user directory does not exist.

    Raise ParseError if it exists elsewhere, or if `verb` trashes files and the open directory is a
    different user directory.
    """
    if user_directory_name and (
        path := find_desktop_or_downloads_path(user_directory_name, directory_index)
    ):
        raise ParseError("elsewhere", path=path)
    open_directory_name = get_tags(os.path.basename(directory_index.staging.path)).get("HOME")
    if (
        user_directory_name
        and open_directory_name
        and user_directory_name != open_directory_name
        and verb in ("trash", "unwanted")
    ):
        raise ParseError("elsewhere", path=f"~/{user_directory_name}")
    return Phrase("here")


def _is_date_named_destination(phrase: Phrase, clause: Clause) -> bool:
    """Return True if the period `phrase` must be the destination: `put these in December`."""
    is_last = phrase is clause[-1] and phrase.kind == "during" and get_verb(clause) == "move"
    return (
        is_last
        and not has_kind(clause, *LOCATION_KINDS)
        and "IN" in get_tags(phrase.text.split()[0])
        and " " in phrase.text
    )


def _is_destination(phrase: Phrase, clause: Clause, directory_index: DirectoryIndex) -> bool:
    locations, verb = [p for p in clause if p.kind == "place"], get_verb(clause)
    is_last = bool(locations) and phrase is locations[-1]
    if not is_last or has_kind(clause, "to", "beside", "question", "out", "together", "existing"):
        return False
    if verb == "flatten":
        return has_kind(clause, "dir", "folder_named")
    if verb == "sort":
        is_separation = any("SEPARATING" in get_tags(p.text) for p in clause if p.kind == "verb")
        is_separation = is_separation and not has_kind(clause, "by")
        return (
            has_kind(clause, *NOUN_KINDS)
            and not is_separation
            and not directory_index.is_directory(phrase.value)
        )
    return verb == "move" or (verb in ("archive", "") and not has_kind(clause, "except", "only"))
