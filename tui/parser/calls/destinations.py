"""Resolves the destination directory and the sort key of a request."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise

from tui.filesystem.names import normalize_for_search
from tui.messages import t
from tui.parser.intents.locations import find_desktop_or_downloads_path
from tui.parser.intents.request import Request
from tui.parser.lexer.tokens import get_tags, tokenize_text
from tui.parser.phrases.kinds import NOUN_KINDS
from tui.parser.result import ParseError, Phrase

MISSING_DESTINATION = Phrase("to")
DATE_TEMPLATES = {
    "year": "{year}",
    "month": "{year}/{month}",
    "date": "{year}/{month}",
    "day": "{date}",
}


def resolve_destination(request: Request) -> str | None:
    """Return the destination directory, an empty string for the trash, or None if unspecified."""
    phrase_text = next((phrase.text for phrase in request.clause if phrase.kind == "to"), "")
    values = request.consume_values("to")
    if request.consume_phrases("out") and values is None:
        return "."
    if values is None:
        return None
    if len(values) > 1:
        values = (_join_into_one_directory_name(request, values, phrase_text),)
    destination, directory_index = values[0].rstrip("/") or "/", request.directory_index
    tags = get_tags(destination)
    if "TRASH" in tags and not (directory_index.find_entry(destination) and destination.istitle()):
        return ""
    if (
        directory_index.find_entry(destination)
        or destination.partition("/")[0] in directory_index.staging.config.places
    ):
        return destination
    if "TOP" in tags or normalize_for_search(destination) == normalize_for_search(
        os.path.basename(directory_index.staging.path)
    ):
        return "."
    if "HOME" in tags:
        is_open_directory = tags["HOME"] == os.path.basename(directory_index.staging.path)
        if is_open_directory or tags["HOME"] == "Desktop":
            return (
                "."
                if is_open_directory or has_subdirectory_source(request)
                else f"~/{tags['HOME']}"
            )
        if directory := find_desktop_or_downloads_path(tags["HOME"], directory_index):
            return directory
    if _is_device_name(destination, phrase_text):
        raise ParseError("other_drive", name=destination)
    is_description = any(token.has_label("RESPECTIVE") for token in tokenize_text(destination)[:1])
    if ("NOWHERE" in tags or is_description) and not destination.istitle():
        raise ParseError("where", queried_phrase=MISSING_DESTINATION)
    return directory_index.staged_directories.get(normalize_for_search(destination), destination)


def _is_device_name(name: str, phrase_text: str) -> bool:
    """Return True if `name` refers to another device. A quoted or `called` name is literal."""
    phrase_tags = set[str]().union(*(token.labels for token in tokenize_text(phrase_text)))
    tokens = tokenize_text(name.partition("/")[0])
    if (
        not tokens
        or phrase_tags & {"QUOTE", "CALLED"}
        or any(t.has_label("to", "for") for t in tokens)
    ):
        return False
    if re.match(r"(?i)[a-z] ?[:：盘]", name):
        return True
    # The device is the first path component (网盘的电影) or the last word (`my old USB stick`).
    heads = [a for a, b in pairwise(tokens) if b.has_label("OF", "INSIDE") or a.text[-1] == "盘"]
    if "DET" in phrase_tags or "FOLDER" not in phrase_tags:
        heads.append(tokens[-1])
    is_common_noun = "FOLDER" not in phrase_tags and ("DET" in phrase_tags or not name[0].isupper())
    return any(
        t.has_label("NOUN=drive") or (t.has_label("NOUN=device") and is_common_noun) for t in heads
    )


def _join_into_one_directory_name(request: Request, names: Sequence[str], phrase_text: str) -> str:
    """Join `names` into one directory name, such as `Facts and Figures`.

    Raise ParseError if one of `names` exists, or if the request has one selector per name.
    """
    match = re.search(" ?([^ ,，、]+) ?".join(map(re.escape, names)), phrase_text)
    is_paired = request.has_phrase("and") and sum(
        p.kind in NOUN_KINDS for p in request.clause
    ) == len(names)
    if (
        not match
        or "AND" not in get_tags(match[1])
        or is_paired
        or any(map(request.directory_index.find_entry, names))
    ):
        raise ParseError("one_destination")
    return match[0]


def has_subdirectory_source(request: Request) -> bool:
    return any(
        "in_folder" in filters or any("/" in name for name in filters.get("files", ()))
        for filters in request.inclusions
    )


def resolve_sort_key(request: Request) -> str | None:
    sort_keys = {value for phrase in request.consume_phrases("by") for value in phrase.values}
    if "month" in sort_keys:
        sort_keys -= {"year", "date"}
    if len(sort_keys) > 1:
        sort_keys.discard("date")
    if "kind" in sort_keys and len(sort_keys) == 2 and (keys := sort_keys & DATE_TEMPLATES.keys()):
        return "{kind}/" + DATE_TEMPLATES[keys.pop()]
    if (
        sort_keys - {"type"}
        and sort_keys - {"type"} <= DATE_TEMPLATES.keys()
        and "type" in sort_keys
    ):
        return "{category}/" + DATE_TEMPLATES[min(sort_keys - {"type"})]
    if len(sort_keys) > 1:
        raise ParseError("one_way")
    return sort_keys.pop() if sort_keys else None


def derive_directory_name(request: Request) -> str:
    """Return a directory name for `a folder of their own`, derived from the selector text."""
    nouns = [
        phrase
        for phrase in request.clause
        if phrase.kind
        in ("kind", "kind_or_dir", "category", "word", "starts_with", "name_contains")
    ]
    if len(request.inclusions) != 1 or not nouns:
        raise ParseError("where", queried_phrase=MISSING_DESTINATION)
    if "screenshot" in request.inclusions[0]:
        return t("builtin.screenshots")
    noun = next((phrase for phrase in nouns if not phrase.kind.startswith("kind")), nouns[0])
    name = noun.text if noun.kind.startswith("kind") else noun.value
    name = name.strip("*. ")
    if (extension := name.removesuffix("s").lower()) in request.inclusions[0].get("extension", ()):
        return extension.upper() + name[len(extension) :]  # "pdfs" becomes "PDFs"
    return name[0].upper() + name[1:]
