"""Detects a tool that reads user files without the tracked reader, by Python's audit events.

It guards against mistakes and is not a sandbox: it cannot see a file that native code or another
thread opens. A tool that reads in those ways must declare `ContentAccess.ALWAYS`.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from pathlib import Path
from traceback import walk_stack
from typing import Any

import tui
from tui import filesystem
from tui.config import locations
from tui.content import relocation
from tui.tools.context import ToolContext
from tui.tools.privacy import content_access

_OPEN_EVENTS = frozenset({"open", "sqlite3.connect"})
_SPAWN_EVENTS = frozenset({"subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn"})
# The tracked reader reports its own reads, and the others return no contents of user files.
_TRUSTED_MODULES = (
    content_access.__name__,
    filesystem.__name__,
    relocation.__name__,
    "importlib._bootstrap",
)

_active_audit: ContextVar[FileAudit | None] = ContextVar("active_audit", default=None)


class FileAudit:
    def __init__(self, context: ToolContext) -> None:
        self.has_direct_read = False
        self._context = context

    def is_user_file(self, path: str) -> bool:
        """Return True if `path` is a file in the open directory or an external root, other than
        the app's own code and data, which an open home directory contains."""
        if not os.path.isfile(path):
            return False
        return any(
            any(map(candidate.is_relative_to, self._user_roots))
            and not any(map(candidate.is_relative_to, self._app_paths))
            for candidate in _get_absolute_and_real_paths(path)
        )

    @cached_property
    def _user_roots(self) -> list[Path]:
        roots = [os.path.expanduser(path) for path in self._context.config.places.values()]
        if self._context.has_directory:
            roots.append(self._context.staging.path)
        return [form for root in roots for form in _get_absolute_and_real_paths(root)]

    @cached_property
    def _app_paths(self) -> list[Path]:
        paths: list[str | Path] = [
            *tui.__path__,
            *(path for path in sys.path if path.endswith("-packages")),
            self._context.config.user_file,
            locations.get_default_config_path(),
            locations.get_state_directory(),
            locations.get_data_directory(),
            locations.get_cache_directory(),
        ]
        return [form for path in paths for form in _get_absolute_and_real_paths(path)]


@contextmanager
def audit_file_reads(context: ToolContext) -> Iterator[FileAudit]:
    """Record whether the block opens a user file, or starts a process, which could open one."""
    _install_audit_hook()
    token = _active_audit.set(audit := FileAudit(context))
    try:
        yield audit
    finally:
        _active_audit.reset(token)


@cache
def _install_audit_hook() -> None:
    """A hook cannot be removed, so it is added once, and only when a model calls a tool."""
    sys.addaudithook(_handle_audit_event)


def _handle_audit_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _OPEN_EVENTS and event not in _SPAWN_EVENTS:
        return
    audit = _active_audit.get()
    if audit is None or audit.has_direct_read or _has_trusted_caller():
        return
    if event in _SPAWN_EVENTS:
        audit.has_direct_read = True
    elif not isinstance(path := arguments[0], int):  # a descriptor was audited when it was opened
        is_write_only = event == "open" and arguments[2] & os.O_WRONLY
        audit.has_direct_read = not is_write_only and audit.is_user_file(os.fsdecode(path))


def _has_trusted_caller() -> bool:
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
    return any(module.startswith(_TRUSTED_MODULES) for module in modules)


def _get_absolute_and_real_paths(path: str | Path) -> set[Path]:
    """Return the absolute form of `path`, with and without symlinks resolved."""
    return {Path(os.path.abspath(path)), Path(os.path.realpath(path))}
