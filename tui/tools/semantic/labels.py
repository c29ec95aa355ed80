"""Validates the directory names from a model, and merges variant spellings."""

import re
from collections.abc import Iterable

from tui.analysis.text.word_lists import GENERIC_DIRECTORY_NAMES
from tui.analysis.text.words import extract_normalized_terms, is_cjk
from tui.filesystem import names

_STOP_WORDS = frozenset(extract_normalized_terms("and the my file doc document folder related"))
_CHINESE_SUFFIX_PATTERN = r"(?<=..)(相关)?(文件夹|文件|文档|资料|类)?$"
_COMMENTARY_PATTERN = (
    r"(?i)[:：!！?？。，;；<>{}\[\]|\\\"`=*]|\.(\s|$)|\.\.|^[./~]"
    r"|^(i|i'm|i'll|we|let|let's|here|sure|okay|ok|based|since|because|this|these|there)\b"
    r"|\b(should|would|could|seems?|probably|belongs?)\b|^(我认为|好的|根据|以下|这些|这个)|应该"
)


def normalize_label(label: str) -> str:
    """Return one key for `Receipt`, `receipts` and `Receipt files`, but two for `C` and `C++`."""
    parts = []
    for part in label.strip("/ ").split("/"):
        words = [
            re.sub(_CHINESE_SUFFIX_PATTERN, "", w) if is_cjk(w) else w
            for w in extract_normalized_terms(part)
        ]
        words = [word for word in words if word not in _STOP_WORDS] or words
        parts.append(" ".join(words) + "".join(re.findall("[+#]", part)) if words else part)
    return "/".join(parts)


def is_invalid_label(label: str) -> bool:
    """Return True for a sentence, markup, a catch-all name or a path outside the root."""
    words = extract_normalized_terms(label)
    if not label.isprintable() or not 0 < len(words) <= 5 or names.count_bytes(label) > 48:
        return True
    if re.search(_COMMENTARY_PATTERN, label) or " ".join(words) in GENERIC_DIRECTORY_NAMES:
        return True
    return any(names.sanitize_name(part) != part for part in label.split("/"))


class DirectoryList:
    """The directories that a grouping may use."""

    def __init__(self, existing: Iterable[str] = ()) -> None:
        """A label with the same key as a directory in `existing` resolves to that directory."""
        self.existing = existing = list(existing)
        self._existing_by_name = {names.normalize_for_search(path): path for path in existing}
        self._existing_by_key = {normalize_label(path): path for path in reversed(existing)}
        self.paths: list[str] = []
        self._path_by_key: dict[str, str] = {}

    def is_existing(self, label: str) -> bool:
        return normalize_label(label) in self._existing_by_key

    def add_label(self, label: str) -> str:
        label = label.strip().rstrip("/")
        key = normalize_label(label)
        path = self._existing_by_name.get(
            names.normalize_for_search(label)
        ) or self._existing_by_key.get(key)
        path = path or self._path_by_key.get(key, label)
        if path not in self.paths:
            self.paths.append(path)
            self._path_by_key.setdefault(key, path)
        return path

    def find_path(self, label: str) -> str | None:
        return label if label in self.paths else self._path_by_key.get(normalize_label(label))
