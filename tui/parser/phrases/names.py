"""Recognizes the filenames, directory names and extensions in a message."""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache

from tui.filesystem.entry import DIRECTORY
from tui.filesystem.extensions import EXTENSIONS_BY_CATEGORY
from tui.filesystem.names import normalize_for_search
from tui.parser.directory_index import DirectoryIndex
from tui.parser.lexer.quantities import merge_quantities
from tui.parser.lexer.spelling import correct_typo, lemmatize_gerund
from tui.parser.lexer.tokens import (
    Token,
    get_tags,
    is_latin,
    merge_and_tag_atomic_tokens,
    split_atoms,
    tokenize_text,
)
from tui.parser.lexer.vocabulary import Tags, get_vocabulary
from tui.parser.phrases.ranges import merge_numbered_name_ranges
from tui.parser.phrases.title_case import merge_title_case_names

_NON_FILE_TAGS = frozenset(
    "NEW ONTO TASK NOTE TASK_VERB TASK_FIELD DESK_FILLER TITLE_START DUE_LINK PRIORITY WEATHER "
    "WEATHER_FILLER OPERATOR OPERATION_FIRST EQUALS CALCULATE SHARING BEFORE_GERUND".split()
)
_GERUND_COORDINATOR_TAGS = ("AND", "THEN", "ONLY", "ALSO", "REQUEST")
_KEYWORD_LABELS = (
    "OBJECT ALL OF AND OR TO EXCEPT BY BECOME CALLED HOLDING VERB=trash COPULA".split()
)
_COMMAND_LABELS = "NOT NON ONLY REST VERB=move VERB=sort VERB=keep VERB=clean VERB=undo".split()
_MAX_DIRECTORY_NAME_ATOMS = 12
_MAX_FILENAME_ATOMS = 90
_EXTENSION_PATTERN = re.compile(r".*\.([a-z][a-z0-9]{0,11}|7z|3gp|\d{3})")


@cache
def _get_built_in_extensions() -> frozenset[str]:
    return frozenset(
        extension for extensions in EXTENSIONS_BY_CATEGORY.values() for extension in extensions
    )


def tokenize_with_names(message: str, directory_index: DirectoryIndex, today: date) -> list[Token]:
    """Tokenize `message`, adding the tags FILE, DIR, GLOB, KIND, ELSEWHERE or else WORD."""
    atom_tokens = merge_title_case_names(message, split_atoms(message), directory_index)
    name_matches = _find_known_name_tags_by_range(message, atom_tokens, directory_index)
    typo_offsets = set()
    for index, atom in enumerate(atom_tokens):
        corrected_key = correct_typo(atom.key)
        is_name = index + 1 in name_matches.get(index, ()) or _resolve_extension(
            atom.key, directory_index
        )
        if (
            corrected_key != atom.key
            and not is_name
            and not directory_index.has_name_with_word(atom.key.removesuffix("s"))
        ):
            atom.key = corrected_key
            typo_offsets.add(atom.start)
    _lemmatize_gerunds(atom_tokens)
    tokens = merge_and_tag_atomic_tokens(
        message, atom_tokens, lambda index: name_matches.get(index, {}), _NON_FILE_TAGS
    )
    tokens = _merge_unknown_tokens(
        message, merge_quantities(message, tokens, today), directory_index
    )
    for index, token in enumerate(tokens):
        tags = _infer_name_tags(token, directory_index) | token.tags or {"WORD": token.text}
        if tags and tags.keys() <= {"SCANNED", "PURCHASE"}:
            tags = tags | {"WORD": token.text}
        if "PAPERWORK" in tags:  # its matches depend on contents, so it is never an unknown word
            tags = tags | {"SEEN": ""} | ({} if "NOUN" in tags else {"WORD": token.text})
        if (
            name := normalize_for_search(tags.get("QUOTE", token.text))
        ) in directory_index.previous_request_names:
            tags = tags | {"LAST_NAME": name}
        if (
            not tags.keys().isdisjoint(("WORD", "NOUN"))
            and (len(token.text) > 1 or _is_filename_stem(token.key, directory_index))
            and _is_in_entry_names(token.key, directory_index)
        ):
            tags = tags | {"SEEN": ""}
        if token.start in typo_offsets and " " not in token.key:
            tags = tags | {"TYPO": token.text}
        if tags != token.tags:
            tokens[index] = Token(message, token.start, token.end, token.key, tags)
    return merge_numbered_name_ranges(message, tokens)


def _lemmatize_gerunds(atom_tokens: Sequence[Token]) -> None:
    """Lemmatize, in place, the gerunds after a request phrase such as `would you mind`."""
    phrases, is_in_request = get_vocabulary().phrases, False
    for index, atom in enumerate(atom_tokens):
        preceding_keys = [token.key for token in atom_tokens[max(index - 2, 0) : index]]
        starts_request = "BEFORE_GERUND" in phrases.get(" ".join(preceding_keys), ())
        is_in_request = starts_request or (is_in_request and atom.key not in ".?!;")
        expects_gerund = starts_request or (
            is_in_request
            and not get_tags(preceding_keys[-1]).keys().isdisjoint(_GERUND_COORDINATOR_TAGS)
        )
        if expects_gerund and atom.text.islower():
            atom.key = lemmatize_gerund(atom.key)


def _find_known_name_tags_by_range(
    message: str, atom_tokens: Sequence[Token], directory_index: DirectoryIndex
) -> dict[int, dict[int, Tags]]:
    """Return the tags of the atom runs that spell a known name, by start index and end index."""
    name_matches: dict[int, dict[int, Tags]] = {}
    top_level_entries, staged_directories = (
        directory_index.top_level.entries_by_name,
        directory_index.staged_directories,
    )
    for end, last_atom in enumerate(atom_tokens, 1):
        has_extension = bool(_EXTENSION_PATTERN.fullmatch(last_atom.key))
        start_indices = range(
            max(end - (_MAX_FILENAME_ATOMS if has_extension else _MAX_DIRECTORY_NAME_ATOMS), 0), end
        )
        starts_by_text = {
            normalize_for_search(message[atom_tokens[start].start : last_atom.end]): start
            for start in start_indices
        }
        entries_by_text = {
            text: directory_index.find_entry(text)
            for text in starts_by_text
            if text in top_level_entries or text in staged_directories
        }
        entries_by_text |= {
            text: e
            for text in starts_by_text
            if "/" in text.strip("/")[1:] and (e := directory_index.find_entry(text))
        }
        if has_extension and not entries_by_text and "*" not in last_atom.key:
            entries_by_text = {
                text: directory_index.nested.entries_by_name.get(text) for text in starts_by_text
            }
        for text, entry in entries_by_text.items():
            if entry and not _is_create_directory_command(
                message, atom_tokens[starts_by_text[text]].start, last_atom.end
            ):
                tag = "DIR" if entry.kind is DIRECTORY else "FILE"
                name_matches.setdefault(starts_by_text[text], {})[end] = {
                    tag: message[atom_tokens[starts_by_text[text]].start : last_atom.end]
                }
        for text, start in starts_by_text.items():
            if (
                text[-1:] == ")"
                and text not in top_level_entries
                and (entry := top_level_entries.get(text.replace("(", " (")))
            ):
                tag = "DIR" if entry.kind is DIRECTORY else "FILE"  # users often omit the space
                name_matches.setdefault(start, {})[end] = {tag: entry.name}
            category = directory_index.staging.config.categories and _find_custom_category(
                text, directory_index
            )
            if category:
                tags_by_end = name_matches.setdefault(start, {})
                tags_by_end[end] = tags_by_end.get(end, {}) | {"CATEGORY": category}
            if text in directory_index.custom_kind_terms:
                tags_by_end = name_matches.setdefault(start, {})
                tags_by_end[end] = tags_by_end.get(end, {}) | {"PAPERWORK": ""}
            if text in directory_index.previous_request_names and end > start + 1:
                name_matches.setdefault(start, {}).setdefault(end, {"WORD": text})
            if _is_chinese_word_in_entry_name(text, directory_index):
                name_matches.setdefault(start, {}).setdefault(end, {"WORD": text})
            if text == normalize_for_search(directory_index.staging.path):
                name_matches.setdefault(start, {})[end] = {"HERE": ""}
    return name_matches


def _is_chinese_word_in_entry_name(text: str, directory_index: DirectoryIndex) -> bool:
    """Return True if the Chinese `text` is a word of an entry name and has no command word.

    修改版 is not a verb if 论文_修改版.docx exists. A filename never overrides 不要 or 删除.
    """
    if (
        len(text) < 3
        or is_latin(min(text))
        or get_tags(text)
        or not directory_index.top_level.has_word(text)
    ):
        return False
    tokens = tokenize_text(text)
    return not any(
        token.has_label(*_KEYWORD_LABELS, *_COMMAND_LABELS) for token in tokens
    ) and not all(token.has_label("KIND", "NOUN") for token in tokens)


def _is_create_directory_command(message: str, start: int, end: int) -> bool:
    """Return True if `message[start:end]` is a command to create a directory.

    `新建文件夹 合同` is a command even if a directory named 新建文件夹 exists.
    """
    tokens = merge_and_tag_atomic_tokens(message, split_atoms(message[:end]))
    return (
        len(tokens) > 1
        and tokens[-2].start == start
        and tokens[-2].has_label("MAKE")
        and tokens[-1].has_label("FOLDER")
        and all(token.has_label("POLITE", "FILLER", "THEN") for token in tokens[:-2])
        and message[end : end + 1] in (*" :：叫“",)
        and not any(t.has_label("VERB", "TO") for t in tokenize_text(message[end:])[:1])
    )


def _is_filename_stem(word: str, directory_index: DirectoryIndex) -> bool:
    return (
        not word.isascii()
        and directory_index.has_name_with_word(word)
        and directory_index.has_filename_stem(word)
    )


def _is_in_entry_names(word: str, directory_index: DirectoryIndex) -> bool:
    stem = word.removesuffix("s") if len(word) > 3 else word
    return (len(stem) > 2 or not stem.isascii()) and directory_index.has_name_with_word(stem)


def _find_custom_category(text: str, directory_index: DirectoryIndex) -> str | None:
    categories = directory_index.staging.categories
    category = categories.find_canonical_name(text) or categories.find_canonical_name(f"{text}s")
    return category if category not in EXTENSIONS_BY_CATEGORY else None


def _resolve_extension(word: str, directory_index: DirectoryIndex) -> str:
    """Return the extension that a bare `word` such as `heic` or `tiffs` denotes, or ""."""
    present_extensions = directory_index.top_level.extensions
    for extension in (word, word.removesuffix("s")):
        if extension and (
            extension in present_extensions
            or (extension in _get_built_in_extensions() and len(extension) > 1)
        ):
            return (
                ""
                if extension not in present_extensions
                and directory_index.has_name_with_word(extension)
                else extension
            )
    return ""


def _infer_name_tags(token: Token, directory_index: DirectoryIndex) -> Tags:
    key, tags = token.key, token.tags
    text = tags.get("QUOTE") or tags.get("PATH") or token.text
    if "PATH" in tags or ("QUOTE" in tags and text.startswith(("/", "~/"))):
        relative_path = directory_index.get_relative_path(text.rstrip("."))
        if relative_path is None:
            return {"ELSEWHERE": text}
        return (
            {"HERE": ""}
            if relative_path == "."
            else {_get_entry_tag(relative_path, directory_index) or "FILE": relative_path}
        )
    if "QUOTE" in tags:
        if tag := _get_entry_tag(text, directory_index):
            return {tag: text}
        key = normalize_for_search(text)
    elif tags:
        return {}
    if re.fullmatch(r"\*?\.[a-z0-9.]+", key):
        return {"KIND": f"extension {key.lstrip('*.')}"} | ({"GLOB": text} if "*" in key else {})
    if "*" in key.strip() and key != "*":
        return {"GLOB": text}
    if key.endswith("/") and len(key) > 1:
        return {"DIR": text.rstrip("/")}
    if _EXTENSION_PATTERN.fullmatch(key):
        return {"FILE": text}
    if "QUOTE" not in tags and (extension := _resolve_extension(key, directory_index)):
        return {"KIND": f"extension {extension}"}
    return {"WORD": text}


def _get_entry_tag(text: str, directory_index: DirectoryIndex) -> str:
    entry = directory_index.find_entry(text)
    return "" if not entry else "DIR" if entry.kind is DIRECTORY else "FILE"


def _merge_unknown_tokens(
    message: str, tokens: Sequence[Token], directory_index: DirectoryIndex
) -> list[Token]:
    """Merge adjacent unknown tokens into words, since Chinese has no spaces.

    An adjacent function word is merged too if an entry name contains the result, as in 里程碑.
    """
    merged_tokens: list[Token] = []
    for token in tokens:
        previous_token = merged_tokens[-1] if merged_tokens else None
        if (
            previous_token
            and token.key[:1] == "."
            and not token.tags
            and _EXTENSION_PATTERN.fullmatch(token.key)
        ):
            while (
                merged_tokens
                and merged_tokens[-1].end == token.start
                and _can_be_stem(merged_tokens[-1])
            ):
                start = merged_tokens.pop().start
                token = Token(
                    message, start, token.end, normalize_for_search(message[start : token.end]), {}
                )
            merged_tokens.append(token)
        elif (
            previous_token
            and previous_token.end == token.start
            and _should_merge(previous_token, token, directory_index)
        ):
            text = message[previous_token.start : token.end]
            merged_tokens[-1] = Token(
                message, previous_token.start, token.end, normalize_for_search(text), {}
            )
        else:
            merged_tokens.append(token)
    return merged_tokens


def _can_be_stem(token: Token) -> bool:
    """Return True if `token` may be part of the stem of the next extension, as in 地理.txt."""
    if not token.tags or token.has_label("KIND", "DIR", "NUM", "NOUN", "PAPERWORK"):
        return True
    is_keyword = token.has_label(*_KEYWORD_LABELS)
    return len(token.text) == 1 and token.text.isalpha() and not is_keyword


def _should_merge(left_token: Token, right_token: Token, directory_index: DirectoryIndex) -> bool:
    phrases, merged_text = (
        get_vocabulary().phrases,
        normalize_for_search(left_token.text + right_token.text),
    )
    if (
        right_token.has_label("FILE", "DIR")
        and not left_token.tags
        and not is_latin(left_token.key[-1])
    ):
        return right_token.has_label("FILE") and not is_latin(right_token.text[0])
    if all(
        t.has_label("NOUN", "NUM", "PERIOD") for t in (left_token, right_token)
    ) and not left_token.has_label("NUM"):
        return merged_text in directory_index.top_level.get_names_text_to_search(merged_text)
    unknown_tokens = [token for token in (left_token, right_token) if not token.tags]
    if (
        not unknown_tokens
        or left_token.has_label("QUOTE", "PATH")
        or right_token.has_label("QUOTE", "PATH")
    ):
        return False
    if len(unknown_tokens) == 2 and is_latin(left_token.key[-1]) == is_latin(right_token.key[0]):
        return True
    other_token = right_token if left_token in unknown_tokens else left_token
    if (
        other_token.has_label("OF", "AND", "COMMA", "STOP")
        or other_token.key[:1] == "."
        or other_token.has_label("FILE")
    ):
        return False
    is_mergeable = (
        len(other_token.text) == 1
        or other_token.key not in phrases
        or other_token.has_label("NOUN", "PAPERWORK")
    )
    return is_mergeable and merged_text in directory_index.top_level.get_names_text_to_search(
        merged_text
    )
