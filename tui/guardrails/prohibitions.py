"""Enforces the prohibitions that the parser finds in the user's message on a model's plan."""

from contextlib import suppress

from tui.filesystem.entry import DIRECTORY
from tui.messages import TidyError, t
from tui.plan.change import Action
from tui.rules.planner import Planner
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments
from tui.tools.privacy.content_access import track_content_access
from tui.tools.registry import load_tools
from tui.tools.selection import parse_selection


def unstage_prohibited_changes(context: ToolContext) -> str:
    """Unstage prohibited changes, and return the notice shown to the user, if any."""
    if not context.has_directory:
        return ""
    staging, previous_plan, last_selection = (
        context.staging,
        context.staging.plan,
        context.state.last_selection,
    )
    if not previous_plan.changes or previous_plan.operation_spec.kind != "apply":
        return ""
    from tui.parser.prohibitions import extract_prohibitions

    with track_content_access(context, {}) as reader:
        for prohibition in extract_prohibitions(context.request, context):
            with suppress(TidyError):
                _unstage_enclosing_directory_trash(context, prohibition)
                load_tools()["keep_files"].run(context, prohibition)
    context.state.plan_is_content_derived |= reader.was_used
    context.state.last_selection = last_selection
    if not (
        unstaged_count := sum(
            entry.is_on_disk for entry in previous_plan.changes.keys() - staging.plan.changes.keys()
        )
    ):
        return ""
    context.user_notices.append(text := t("model.prohibited", n=unstaged_count))
    return text


def _unstage_enclosing_directory_trash(context: ToolContext, prohibition: Arguments) -> None:
    """Unstage the trashing of each directory that contains a file matching `prohibition`."""
    staging, selection = context.staging, parse_selection(context, prohibition)
    evaluation = staging.create_evaluation_context(context.job)
    directories = [
        entry
        for entry, change in staging.plan.changes.items()
        if change.action is Action.TRASH
        and entry.kind is DIRECTORY
        and selection.find_matches(
            context, evaluation, list(staging.snapshot.iter_descendants(entry, context.job))
        )
    ]

    def keep_directories(planner: Planner) -> None:
        for directory in directories:
            planner.draft.unstage_entry(directory)

    if directories:
        context.edit_plan(keep_directories)
