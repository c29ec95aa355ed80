"""The tool that stages many individual moves, for files that no filter distinguishes."""

import re

from tui.conversation import ToolResult
from tui.messages import TidyError, t
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, ContentAccess, Effect, Param, Tool
from tui.tools.results import build_staging_result
from tui.tools.selection import resolve_entry
from tui.tools.single_file import move_file

MAX_MOVE_COUNT = 200


def parse_source_and_destination(move: str) -> tuple[str, str]:
    match = re.fullmatch(r"(.+)(?:->|=>|→)(.+)", move)
    if not match or not match[2].strip():
        raise TidyError("model.bad_move", move=move)
    return match[1].strip(), match[2].strip()


def assign_files(context: ToolContext, arguments: Arguments) -> ToolResult:
    if len(arguments["moves"]) > MAX_MOVE_COUNT:
        raise TidyError("model.too_many_moves", n=MAX_MOVE_COUNT)
    previous_plan = context.staging.plan
    # Resolve all sources first: in a swap, the first move changes what the second name refers to.
    moves = {
        resolve_entry(context, source): to
        for source, to in map(parse_source_and_destination, arguments["moves"])
    }
    for entry, destination in moves.items():
        move_file(
            context, {"source": context.state.assign_short_id(entry), "destination": destination}
        )
    return build_staging_result(
        context, previous_plan, list(moves), t("model.assigned", n=len(moves))
    )


TOOLS = [
    Tool(
        name="assign_files",
        description='each like "#1 -> Work/b.pdf"',
        params={"moves": Param("texts", is_required=True, is_array=True)},
        run=assign_files,
        effect=Effect.STAGE,
        content_access=ContentAccess.NONE,
        schema_rank=40,
    ),
]
