"""Text summaries of plans and outcomes."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from tui.filesystem.entry import DIRECTORY, FILE, Entry
from tui.job import Job
from tui.messages import Message, t
from tui.messages.text import format_size
from tui.plan.change import Action, Counts
from tui.plan.plan import Plan

_MAX_LISTED_FAILURES = 10


def format_counts(counts: Counts, *, is_applied: bool = False) -> str:
    tense = "done" if is_applied else "planned"
    parts = [
        t(f"report.{tense}_{name}", n=count) for name, count in counts._asdict().items() if count
    ]
    return " · ".join(parts) or t("report.no_changes")


def format_plan_summary(plan: Plan) -> str:
    """Return one line, such as `87 moves · 4 new folders · 1 renamed to avoid a clash`."""
    conflict_parts = (
        [t("report.clashes", n=len(plan.numbered_entries))] if plan.numbered_entries else []
    )
    return " · ".join([format_counts(plan.counts), *conflict_parts])


def format_keep_reasons(reasons: Iterable[str | Message]) -> str:
    reason_counts = Counter(map(str, reasons))
    if not reason_counts:
        return ""
    parts = [
        f"{reason} ({count:,})" if len(reason_counts) > 1 else reason
        for reason, count in reason_counts.most_common(4)
    ]
    reason = t("plan.comma").join(parts + ["…"] * (len(reason_counts) > 4))
    return t("report.staying", n=reason_counts.total(), why=reason.rstrip(".。"))


def count_files_and_bytes(plan: Plan, entries: Iterable[Entry], job: Job) -> tuple[int, int]:
    """Return the file count and total bytes of `entries`, including directory contents."""
    file_count = total_bytes = 0
    pending = list(entries)
    while pending:
        job.raise_if_cancelled()
        entry = pending.pop()
        if entry.kind is DIRECTORY:
            pending += plan.get_planned_children(entry)
        else:
            file_count, total_bytes = (
                file_count + 1,
                total_bytes + entry.size * (entry.kind is FILE),
            )
    return file_count, total_bytes


def format_trash_summary(plan: Plan, job: Job) -> str:
    if not plan.counts.trashed:
        return ""
    trashed = [entry for entry, change in plan.changes.items() if change.action is Action.TRASH]
    file_count, total_bytes = count_files_and_bytes(plan, trashed, job)
    return t("report.trash_load", n=file_count, size=format_size(total_bytes))


def format_plan_status(plan: Plan, job: Job) -> str:
    """Summarize the staged changes and the entries that are left unchanged."""
    empty_plan_text = t("report.nothing", folder=os.path.basename(plan.snapshot.path))
    lines = [
        t("report.ready", what=format_plan_summary(plan)) if plan else empty_plan_text,
        format_trash_summary(plan, job),
        format_keep_reasons(
            [
                *(reason for _, reason in plan.iter_kept_and_blocked_entries()),
                *plan.missing_paths.values(),
            ]
        ),
    ]
    return "\n".join(filter(None, lines))


def format_apply_outcome(
    plan: Plan, counts: Counts, failures: Mapping[Entry, str], unattempted: Collection[Entry]
) -> str:
    unattempted_count = len(unattempted)
    key = "stopped" if unattempted_count else "partly" if failures else "done"
    lines = [
        t(
            f"report.{key}",
            what=format_counts(counts, is_applied=True),
            left=unattempted_count,
            n=len(failures),
        )
    ]
    problems = [(entry.path, reason) for entry, reason in failures.items()] + list(
        plan.missing_paths.items()
    )
    problems += [
        (entry.path, warning)
        for entry, warning in plan.broken_links.items()
        if entry not in failures and entry not in unattempted
    ]
    lines += [
        t("report.problem", path=path, why=reason)
        for path, reason in problems[:_MAX_LISTED_FAILURES]
    ]
    if len(problems) > _MAX_LISTED_FAILURES:
        lines.append(t("report.more", n=len(problems) - _MAX_LISTED_FAILURES))
    if counts.trashed:
        lines.append(t("report.trash_note"))
    return "\n".join(lines)
