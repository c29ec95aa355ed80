"""Recognises the yes, no and quit messages that front ends handle without a backend."""

from tui.filesystem.names import normalize_for_search

_YES_WORDS = frozenset(
    "y,yes,yes please,yep,yeah,ok,okay,sure,go,go ahead,do it,apply,confirm,continue,"
    "proceed,looks good,可以,可以的,继续,好,好的,好啊,行,是,是的,嗯,确认,确定,执行,同意,"
    "没问题".split(",")
)
_NO_WORDS = frozenset(
    ["n", "no", "nope", "no thanks", "cancel", "不", "不要", "不用", "不行", "否", "取消"]
)
_QUIT_WORDS = frozenset(["quit", "exit", "退出"])


def _normalize_answer(text: str) -> str:
    return normalize_for_search(text[:40]).strip(" \t\r\n.!,~。").removesuffix("吧")


def is_yes(text: str) -> bool:
    return _normalize_answer(text) in _YES_WORDS


def is_no(text: str) -> bool:
    return _normalize_answer(text) in _NO_WORDS


def is_quit(text: str) -> bool:
    return _normalize_answer(text) in _QUIT_WORDS
