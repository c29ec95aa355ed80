"""--find: searches the names, text, kinds and fields of files."""

from contextlib import closing

from tui.cli.output import CommandOutput
from tui.job import Job
from tui.messages import UsageError
from tui.search.index import SearchIndex
from tui.workspace import Workspace

_MAX_PRINTED_MATCHES = 50  # JSON has every match


def print_search_results(workspace: Workspace, output: CommandOutput, query: str) -> int:
    if not query.strip():
        raise UsageError("search.empty_query")
    staging, job = workspace.staging, Job(output.show_progress)
    with closing(SearchIndex(staging.snapshot, staging.categories.kind_keywords)) as index:
        index.refresh_records(lambda: staging.reader, job)
        results = index.find_matches(query, job)
    if not output.as_json:
        output.print_message(results.format_report(_MAX_PRINTED_MATCHES))
        return 0
    output.print_message(results.format_summary())
    output.clear_status_and_emit_json(
        matches=[
            {"path": match.entry.path, "snippet": match.snippet, "kind": match.kind or None}
            for match in results.matches
        ],
        partial=results.is_partial,
        unreadable=results.unread_count,
    )
    return 0
