"""The tool that lists, totals or exports the kinds and fields of a selection."""

import os
from collections.abc import Mapping
from datetime import datetime
from itertools import count, islice
from pathlib import Path

from tui.config import locations
from tui.conversation import ToolResult
from tui.filesystem.entry import DIRECTORY, FILE, Entry
from tui.filesystem.names import add_number_suffix, get_natural_sort_key
from tui.messages import Message, TidyError, t
from tui.messages.text import escape_control_characters
from tui.paperwork.document import Document
from tui.rules.context import EvaluationContext
from tui.rules.taxonomy import get_localized_kind_name
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, ContentAccess, Effect, Param, Tool
from tui.tools.document_table import FileRecord, format_records_as_csv, read_file_records
from tui.tools.queries import PAGE_SIZE
from tui.tools.selection import FILTER_PARAMS, Selection, parse_selection

_DETAIL_COLUMNS = ("date", "company", "amount", "currency", "number", "title", "unreadable")


def inspect_files(context: ToolContext, arguments: Arguments) -> ToolResult:
    evaluation = context.staging.create_evaluation_context(context.job)
    selection = parse_selection(context, arguments, uses_issue_date=True)
    entries = _select_files(context, selection, arguments, evaluation)
    context.state.last_selection = entries
    description, report = str(selection.build_description()), arguments.get("report", "list")
    if selection.is_empty:
        description = t("agent.all_files")
    omitted = {e: reason for e, reason in evaluation.unreadable.items() if not e.protection_reason}
    if not entries:
        lines = [t("agent.no_match", which=description)]
    elif report == "total":
        lines = _total_amounts(context, selection, evaluation, description, entries, omitted)
    elif report == "csv":
        records = read_file_records(entries, evaluation)
        path = _write_export(format_records_as_csv(records.values()))
        lines = [t("agent.exported", n=len(entries), path=locations.abbreviate_home(path))]
    elif len(entries) == 1:
        [(entry, record)] = read_file_records(entries, evaluation).items()
        lines = _describe_file(context, record, evaluation.read_documents(entries)[entry])
    else:
        lines = [t("agent.inspected", which=description, n=len(entries))]
        lines += _list_page(entries, arguments.get("page", 1), evaluation)
    return ToolResult(lines[0], text := "\n".join(lines + _list_omitted(omitted)), text)


def _select_files(
    context: ToolContext, selection: Selection, arguments: Arguments, evaluation: EvaluationContext
) -> list[Entry]:
    """Return the matches, in subdirectories too. A named directory stands for its files."""
    snapshot = context.staging.snapshot
    if selection.files is None:
        selection = parse_selection(context, arguments | {"subfolders": True}, uses_issue_date=True)
    else:
        files = (
            file
            for e in selection.files
            for file in (snapshot.walk(e, context.job) if e.kind is DIRECTORY else [e])
        )
        selection = selection._replace(files=list(dict.fromkeys(files)))
    entries = [
        entry
        for entry in selection.find_matches(context, evaluation)
        if entry.kind is FILE
        if entry.protection_reason not in ("ignored", "hidden") or entry in selection.named_entries
    ]
    return (
        entries if selection.order else sorted(entries, key=lambda e: get_natural_sort_key(e.path))
    )


def _describe_file(context: ToolContext, record: FileRecord, document: Document) -> list[str]:
    category = context.staging.categories.get_localized_name(record.category)
    kind = get_localized_kind_name(record.kind)
    key = "agent.has_kind" if kind else "agent.lacks_kind"
    values = {column: getattr(record, column) for column in _DETAIL_COLUMNS}
    values["evidence"] = str(document.evidence)
    return [t(key, path=record.path, kind=kind, category=category)] + [
        "  " + t("rules.in_key", key=t(f"report.column_{column}"), why=value)
        for column, value in values.items()
        if value
    ]


def _list_page(entries: list[Entry], page_number: int, evaluation: EvaluationContext) -> list[str]:
    start = (max(page_number, 1) - 1) * PAGE_SIZE
    lines = []
    for record in read_file_records(entries[start : start + PAGE_SIZE], evaluation).values():
        cells = (
            record.path,
            get_localized_kind_name(record.kind),
            record.date,
            record.company,
            record.amount and f"{record.amount} {record.currency}".strip(),
            record.unreadable,
        )
        lines.append("  " + escape_control_characters("  ".join(filter(None, cells))))
    remaining_count = len(entries) - start - PAGE_SIZE
    return lines + [t("report.more", n=remaining_count)] * (remaining_count > 0)


def _total_amounts(
    context: ToolContext,
    selection: Selection,
    evaluation: EvaluationContext,
    description: str,
    entries: list[Entry],
    omitted: dict[Entry, Message],
) -> list[str]:
    """Return the lines of the total, and add the files that it does not count to `omitted`."""
    from tui.tools.document_totals import NON_PURCHASE_KINDS, collect_amounts, sum_amounts_exactly

    documents, selector = evaluation.read_documents(entries), selection.selector
    excluded_kinds = NON_PURCHASE_KINDS.difference(selector.selected_kinds)
    if not selector.selected_kinds:
        excluded_kinds |= {""}  # a quotation or an order has a total too
    if selection.files is not None:
        excluded_kinds = frozenset()
    elif not selector.selects_documents:  # photos and the like are not worth naming
        documents = {
            e: d for e, d in documents.items() if d.kind or d.unreadable or d.fields.amount
        }
    # These would not count even if the filter could be decided for them.
    for entry, document in evaluation.read_documents(list(omitted)).items():
        if document.kind and document.kind in excluded_kinds:
            del omitted[entry]
    totals = collect_amounts(documents, excluded_kinds, context.staging.snapshot, evaluation)
    omitted |= totals.omitted
    context.state.last_selection = list(documents)
    lines = [
        t(
            "agent.currency_total" if currency else "agent.unknown_currency_total",
            amount=f"{sum_amounts_exactly(amounts):,f}",
            currency=currency,
            n=len(amounts),
        )
        for currency, amounts in sorted(totals.amounts_by_currency.items())
    ]
    amounts = (amount for amounts in totals.amounts_by_currency.values() for amount in amounts)
    if credit_count := sum(amount < 0 for amount in amounts):
        lines.append(t("agent.credits_subtracted", n=credit_count))
    heading = t("agent.total" if lines else "agent.no_total", which=description)
    return [heading, *(f"  {line}" for line in lines)]


def _list_omitted(reasons: Mapping[Entry, Message]) -> list[str]:
    if not reasons:
        return []
    lines = [
        "  " + t("rules.in_key", key=entry.path, why=reason)
        for entry, reason in islice(reasons.items(), PAGE_SIZE)
    ]
    remaining_count = len(reasons) - PAGE_SIZE
    lines += [t("report.more", n=remaining_count)] * (remaining_count > 0)
    return [t("agent.left_out", n=len(reasons)), *lines]


def _write_export(csv_text: str) -> Path:
    """Write `csv_text` to a new file with mode 0600, and return its path."""
    directory = locations.get_data_directory() / "exports"
    name = f"documents-{datetime.now():%Y%m%d-%H%M%S}.csv"
    try:
        locations.make_private_directory(directory.parent)
        locations.make_private_directory(directory)
        for number in count(1):
            path = directory / (add_number_suffix(name, number) if number > 1 else name)
            if not os.path.lexists(path):
                break
        with open(path, "xb", opener=lambda file, flags: os.open(file, flags, 0o600)) as stream:
            stream.write(csv_text.encode(errors="backslashreplace"))
    except OSError as error:
        raise TidyError("agent.export_failed", why=error.strerror or str(error)) from None
    return path


TOOLS = [
    Tool(
        name="inspect_files",
        description="what documents are, their sum, or a CSV",
        params={
            "report": Param(choices=("list", "total", "csv")),
            "page": Param("number"),
            **FILTER_PARAMS,
        },
        run=inspect_files,
        effect=Effect.READ,
        content_access=ContentAccess.ALWAYS,
        advertised_params=("report",),
        schema_rank=45,
        is_shown_to_user=True,
    ),
]
