"""Recognizes title-case names such as `To Read`, which would otherwise parse as keywords."""

from collections.abc import Sequence

from tui.filesystem.names import normalize_for_search
from tui.parser.directory_index import DirectoryIndex
from tui.parser.lexer.tokens import Token
from tui.parser.lexer.vocabulary import get_vocabulary


def merge_title_case_names(
    message: str, atoms: Sequence[Token], directory_index: DirectoryIndex
) -> list[Token]:
    """Merge each run of capitalized words after `in`, `to` or `called` into one token."""
    merged_tokens, index = list[Token](), 0
    while index < len(atoms):
        is_after_introducer = (
            index > 0
            and atoms[index - 1].text.islower()
            and _has_tag(atoms[index - 1], "BEFORE_TITLE")
        )
        end = _find_title_end(atoms, index, directory_index) if is_after_introducer else index
        if end > index + 1:
            text = message[atoms[index].start : atoms[end - 1].end]
            title_token = Token(
                message,
                atoms[index].start,
                atoms[end - 1].end,
                normalize_for_search(text),
                {"WORD": text},
            )
            merged_tokens.append(title_token)
        else:
            merged_tokens.append(atoms[index])
        index = max(end, index + 1)
    return merged_tokens


def _has_tag(atom: Token, *tags: str) -> bool:
    return not get_vocabulary().phrases.get(atom.key, {}).keys().isdisjoint(tags)


def _is_capitalized(atom: Token) -> bool:
    is_capitalized_word = atom.text[0].isupper() and "." not in atom.key
    return (
        is_capitalized_word
        and not _has_tag(atom, "FOLDER", "HOME")
        and atom.text.split("'")[0] != "I"
    )


def _find_title_end(atoms: Sequence[Token], start: int, directory_index: DirectoryIndex) -> int:
    end = start
    while end < len(atoms):
        step = 2 if end > start and _is_title_connector(atoms, start, end, directory_index) else 1
        last_atom = atoms[end + step - 1]
        # In `to Work PDFs to Old`, `PDFs` starts the next request.
        starts_next_request = _has_tag(last_atom, "KIND") and any(
            _has_tag(a, "TO") for a in atoms[end + step :][:1]
        )
        if not _is_capitalized(last_atom) or starts_next_request:
            break
        end += step
    return start if end > start and _has_tag(atoms[start], "MONTH") else end


def _is_title_connector(
    atoms: Sequence[Token], start: int, index: int, directory_index: DirectoryIndex
) -> bool:
    """Return True if the lower-case word `atoms[index]` is part of the name.

    The `to` of `Ready to Send` is, and the `to` of `in Work to Old` is not.
    """
    if (
        index + 1 == len(atoms)
        or not atoms[index].text.islower()
        or not _has_tag(atoms[index], "IN_TITLE")
    ):
        return False
    title_prefix = " ".join(atom.text for atom in atoms[start:index])
    expects_destination = False
    for atom in atoms[:start]:
        expects_destination = _has_tag(atom, "TAKES_TO") or (
            expects_destination and not _has_tag(atom, "TO")
        )
    if (expects_destination or title_prefix[-1].isdigit()) and _has_tag(
        atoms[index], "TO"
    ):  # "… to IMG_10 to Best"
        return False
    return not (
        directory_index.is_directory(title_prefix)
        or directory_index.find_entry(atoms[index + 1].text)
    )
