"""Command output: lines of text, or one JSON object with `--json`."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from tui.filesystem.entry import Entry
from tui.history.outcome import ApplyResult
from tui.job import Progress
from tui.messages import Message, t
from tui.messages.text import (
    escape_control_characters,
    escape_controls_except_newlines,
    format_size,
)
from tui.plan.change import Action
from tui.plan.plan import Plan


class CommandOutput:
    def __init__(self, *, as_json: bool = False) -> None:
        self.as_json = as_json
        self._reply_lines: list[str] = []
        self._is_progress_shown = False

    def print_message(self, text: str) -> None:
        """Print `text` or, with `--json`, append it to the `reply` field."""
        if not text:
            return
        self._clear_status_line()
        if self.as_json:
            self._reply_lines.append(text)
        else:
            print(escape_controls_except_newlines(text), flush=True)

    def print_warning(self, text: str) -> None:
        self._clear_status_line()
        with suppress(OSError):
            print(escape_controls_except_newlines(text), file=sys.stderr, flush=True)

    def show_progress(self, progress: Progress) -> None:
        label, completed, total, in_bytes, _ = progress
        format_amount = format_size if in_bytes else "{:,}".format
        self.show_status(
            f"{label} {format_amount(completed)}"
            + (f" / {format_amount(total)}" if total else "")
            + progress.format_estimate()
        )

    def show_status(self, text: str) -> None:
        """Show `text` as a transient line on stderr. Errors from a hung-up terminal are ignored."""
        if sys.stderr.isatty():
            with suppress(OSError):
                print(
                    f"\r{escape_control_characters(text):<60}", end="", file=sys.stderr, flush=True
                )
            self._is_progress_shown = True

    def print_error_and_finish(self, reason: str) -> None:
        if reason:
            self.print_warning(reason)
        self._reply_lines.append(reason)
        self.clear_status_and_emit_json()

    def print_plan(self, plan: Plan) -> None:
        """Print the changes in `plan`, followed by the entries that it does not move."""
        if self.as_json:
            return
        labels = {
            action: t(f"cli.row_{action}") for action in {c.action for c in plan.changes.values()}
        }
        lines, conflict_note = [], t("cli.clash")
        for entry, action, source, target, reason in _iter_change_rows(plan):
            paths = f"{source} → {target}" if source and target else source or target
            notes = [
                reason,
                conflict_note if entry in plan.numbered_entries else "",
                plan.warnings.get(entry),
            ]
            note = "; ".join(filter(None, notes))
            lines.append(f"  {labels[action]} {paths}" + (f"  ({note})" if note else ""))
        lines += [
            f"  {t('cli.row_keep')} {path}  ({reason})" for path, reason in _iter_kept_paths(plan)
        ]
        if lines:
            self._clear_status_line()
            print("\n".join(map(escape_control_characters, lines)), flush=True)

    def clear_status_and_emit_json(
        self, plan: Plan | None = None, result: ApplyResult | None = None, **extra_fields: Any
    ) -> None:
        """Clear the status line and, with `--json`, print the JSON object."""
        self._clear_status_line()
        if not self.as_json:
            return
        failures: Mapping[Entry, str] = result.failures if result else {}
        unapplied_entries = (
            {*failures, *result.unattempted_entries, *result.unneeded_directories}
            if result
            else set()
        )
        # After the plan is applied, only warnings computed before the moves are valid.
        warnings = (plan.broken_links if result else plan.warnings) if plan else {}
        json_object = {
            "reply": "\n".join(self._reply_lines),
            "applied": result is not None,
            "changes": [
                {"action": action, "from": source or None, "to": target or None, "reason": reason}
                for entry, action, source, target, reason in (
                    _iter_change_rows(plan) if plan else ()
                )
                if entry not in unapplied_entries
            ],
            "kept": []
            if plan is None
            else _to_json_records(_iter_kept_paths(plan, with_missing=False)),
            "failed": _to_json_records(
                [
                    *((entry.path, reason) for entry, reason in failures.items()),
                    *(plan.missing_paths.items() if plan is not None else ()),
                ]
            ),
            "warnings": _to_json_records(
                (e.path, reason) for e, reason in warnings.items() if e not in unapplied_entries
            ),
        }
        # ASCII only, so that names cannot inject terminal escapes and undecodable names are
        # preserved.
        print(json.dumps(json_object | extra_fields), flush=True)
        self._reply_lines.clear()

    def _clear_status_line(self) -> None:
        if self._is_progress_shown:
            self._is_progress_shown = False
            with suppress(OSError):
                print(f"\r{'':<70}\r", end="", file=sys.stderr, flush=True)


def _to_json_records(pairs: Iterable[tuple[str, str | Message]]) -> list[dict[str, str]]:
    return [{"path": path, "reason": str(reason)} for path, reason in pairs]


def _iter_change_rows(plan: Plan) -> Iterator[tuple[Entry, Action, str, str, str]]:
    for entry, (action, parent, _, reason) in plan.changes.items():
        source = "" if action is Action.MKDIR else entry.path
        yield entry, action, source, plan.get_planned_path(entry) if parent else "", reason.text


def _iter_kept_paths(
    plan: Plan, *, with_missing: bool = True
) -> Iterator[tuple[str, str | Message]]:
    yield from ((entry.path, reason) for entry, reason in plan.iter_kept_and_blocked_entries())
    if with_missing:
        yield from plan.missing_paths.items()
