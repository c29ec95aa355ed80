"""The tool that searches the names, text, kinds and fields of files."""

from contextlib import closing
from typing import TYPE_CHECKING

from tui.conversation import ToolResult
from tui.messages import t
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, ContentAccess, Effect, Param, Tool
from tui.tools.privacy.content_access import get_untracked_reader

if TYPE_CHECKING:
    from tui.search.results import SearchResults

MAX_LISTED_MATCHES = 10


def query_search_index(context: ToolContext, query: str) -> SearchResults:
    """Refresh the index and search it. The caller must keep the results from a model that has no
    consent, because the reads are not tracked.
    """
    from tui.search.index import SearchIndex

    staging = context.staging
    with closing(SearchIndex(staging.snapshot, staging.categories.kind_keywords)) as index:
        index.refresh_records(lambda: get_untracked_reader(context), context.job)
        return index.find_matches(query, context.job)


def search_files(context: ToolContext, arguments: Arguments) -> ToolResult:
    results = query_search_index(context, arguments["query"])
    context.state.last_selection = [match.entry for match in results.matches]
    model_lines = [
        f"{context.state.assign_short_id(match.entry)} {match.format_line()}"
        for match in results.matches[:MAX_LISTED_MATCHES]
    ]
    return ToolResult(
        t("agent.n_found", n=len(results.matches)),
        results.format_report(MAX_LISTED_MATCHES),
        "\n".join([results.format_summary(), *model_lines]),
    )


TOOLS = [
    Tool(
        name="search_files",
        description="by words in the name or text, best first",
        params={"query": Param(is_required=True)},
        run=search_files,
        effect=Effect.READ,
        content_access=ContentAccess.ALWAYS,
        schema_rank=135,
    ),
]
