"""Logging for `--log-file`. Records hold no key, request, file name or file content.

`logging` is imported on first use, because importing it slows every start.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tui.messages import UsageError

if TYPE_CHECKING:
    from logging import Logger

_is_log_file_open = False


@contextmanager
def open_log_file(path: str) -> Iterator[None]:
    """Append records to `path`, which only the user can read if it is new."""
    global _is_log_file_open
    import logging

    try:
        stream = open(path, "a", encoding="utf-8", opener=_open_private)  # noqa: SIM115
    except (OSError, ValueError) as error:
        raise UsageError("cli.bad_log_file", path=path, why=str(error)) from None
    handler, logger = logging.StreamHandler(stream), _get_logger("tui")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    # Not the root logger: httpx logs URLs, which can hold a key.
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    _is_log_file_open = True
    try:
        with stream:
            yield
    finally:
        _is_log_file_open = False
        logger.removeHandler(handler)


def log_event(module_name: str, template: str, *values: object) -> None:
    """Log an event. `values` must be numbers or program identifiers, never user or model input."""
    if _is_log_file_open:
        _get_logger(module_name).info(template, *values)


def log_exception(module_name: str, error: BaseException) -> None:
    """Log the type and stack of `error` and of its causes. Their messages may quote a file."""
    import traceback

    lines: list[str] = []
    summary: traceback.TracebackException | None
    summary = traceback.TracebackException.from_exception(error)
    while summary:
        lines += [f"{summary.exc_type_str}\n", *summary.stack.format()]
        summary = summary.__cause__ or summary.__context__
    _get_logger(module_name).error("unexpected %s", "".join(lines).rstrip())


def _get_logger(module_name: str) -> Logger:
    import logging

    package_logger = logging.getLogger("tui")
    # Else logging's fallback handler would write over the TUI.
    if not package_logger.handlers:
        package_logger.addHandler(logging.NullHandler())
    return logging.getLogger(module_name)


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
