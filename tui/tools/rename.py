"""The bulk rename tool. It preserves extensions."""

import re
from collections.abc import Callable
from unicodedata import normalize

from tui.conversation import ToolResult
from tui.filesystem.entry import Entry
from tui.filesystem.file_groups import pick_one_entry_per_file_group
from tui.messages import Message, TidyError, build_message, join_messages, t
from tui.plan.change import ChangeReason, KeepReason
from tui.plan.draft import Draft
from tui.rules.placement import replace_stem
from tui.rules.planner import Planner
from tui.rules.rule import Rule
from tui.rules.template import split_stem_and_suffix
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, ContentAccess, Effect, Param, Tool
from tui.tools.results import build_staging_result
from tui.tools.selection import FILTER_PARAMS, describe_no_match, parse_selection


def _convert_to_title_case(stem: str) -> str:
    """Capitalise each word. Unlike `str.title`, handle `don't`, `2nd`, `CV` and `iPhone`."""
    return re.sub(
        r"[^\W_]+(?:['’][^\W_]+)?",
        lambda word: word[0].capitalize() if word[0].islower() or stem.isupper() else word[0],
        stem,
    )


def _remove_emoji(stem: str) -> str:
    """Remove emoji as whole graphemes, including skin tones and keycaps. Keep ©, ® and ™."""
    import regex

    emoji_pattern = regex.compile(
        r"[\ufe0f\u20e3\p{Emoji_Presentation}]|(?![©®™])\p{Extended_Pictographic}"
    )
    stripped = regex.sub(
        r"\X", lambda match: "" if emoji_pattern.search(match[0]) else match[0], stem
    )
    return stem if stripped == stem else " ".join(stripped.split())


_CASE_CONVERTERS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "title": _convert_to_title_case,
}


def _build_stem_edits(arguments: Arguments) -> list[tuple[Message, Callable[[str], str]]]:
    """Return the stem transformations in order, each with its description."""
    from tui.filesystem.copy_markers import strip_copy_markers

    edits: list[tuple[Message, Callable[[str], str]]] = []
    if arguments.get("clean"):
        edits.append((build_message("rules.how_clean"), strip_copy_markers))
    if arguments.get("no_emoji"):
        edits.append((build_message("rules.how_no_emoji"), _remove_emoji))
    if search_text := arguments.get("find"):
        # A space matches any whitespace, such as the narrow space in a screenshot's name.
        literal = re.escape(normalize("NFC", search_text)).replace("\\ ", r"\s")
        pattern, replacement = re.compile(literal, re.IGNORECASE), arguments.get("replace", "")
        description = build_message("rules.how_replace", find=search_text, replace=replacement)

        def replace_matches(stem: str) -> str:
            new_stem, count = pattern.subn(lambda _: replacement, stem)
            return new_stem.strip() if count else stem

        edits.append((description, replace_matches))
    if case := arguments.get("case"):
        edits.append((build_message(f"rules.how_{case}"), _CASE_CONVERTERS[case]))
    return edits


def _stage_rename_with_stem_edits(
    draft: Draft,
    entry: Entry,
    edits: list[Callable[[str], str]],
    reason: ChangeReason,
    *,
    lowercases_suffix: bool,
) -> None:
    name = draft.get_staged_name(entry)
    old_stem, suffix = split_stem_and_suffix(entry, name)
    stem = old_stem = normalize("NFC", old_stem)
    for edit in edits:
        stem = edit(stem)
    try:
        new_name = name if stem == old_stem else replace_stem(entry, stem, name)
        if lowercases_suffix and suffix and not entry.file_group:
            new_name = new_name.removesuffix(suffix) + suffix.lower()
        if new_name != name:
            draft.stage_move(entry, None, new_name, reason)
    except TidyError as error:
        draft.unstage_entry(entry, KeepReason(error.message))


def rename_files(context: ToolContext, arguments: Arguments) -> ToolResult:
    staging, previous_plan = context.staging, context.staging.plan
    selection, edits, template = (
        parse_selection(context, arguments),
        _build_stem_edits(arguments),
        arguments.get("template"),
    )
    if not (edits or template) or ("replace" in arguments and "find" not in arguments):
        raise TidyError("rules.no_renaming")
    table = selection.selector.table | {"rename": template}
    rule = Rule(table, staging.categories) if template else None
    selection = selection._replace(selector=rule.selector) if rule else selection
    edit_description = join_messages([template or "", *(message for message, _ in edits)])
    description = t("rules.renaming", which=selection.build_description(), how=edit_description)
    matches: list[Entry] = []

    def edit_draft(planner: Planner) -> None:
        draft, reason = planner.draft, ChangeReason(edit_description)
        matches.extend(
            filter(previous_plan.will_exist, selection.find_matches(context, planner.evaluation))
        )
        if rule:
            planner.stage_rule_move_or_rename(rule, matches, reason)
        functions, lowercases_suffix = [edit for _, edit in edits], arguments.get("case") == "lower"
        for entry in pick_one_entry_per_file_group(matches) if edits else ():
            if not rule or entry not in draft.keep_reasons:
                _stage_rename_with_stem_edits(
                    draft, entry, functions, reason, lowercases_suffix=lowercases_suffix
                )

    plan = context.edit_plan(edit_draft, selection.named_entries)
    affected = [
        entry
        for entry in matches
        if plan.get_planned_name(entry) != previous_plan.get_planned_name(entry)
        or entry in plan.keep_reasons
        or entry in plan.block_reasons
    ]
    if not affected:
        text = (
            t("rules.names_fine", what=description)
            if matches
            else describe_no_match(context, selection)
        )
        return ToolResult(text, text)
    is_rule = rule and not edits and selection.is_rule_compatible
    context.state.last_rule = table if is_rule else None
    return build_staging_result(context, previous_plan, affected, description)


TOOLS = [
    Tool(
        name="rename_files",
        description="",
        params={
            "template": Param(),
            "find": Param(),
            "replace": Param(),
            "case": Param(choices=tuple(_CASE_CONVERTERS)),
            "clean": Param("switch"),
            "no_emoji": Param("switch"),
            **FILTER_PARAMS,
        },
        run=rename_files,
        effect=Effect.STAGE,
        content_access=ContentAccess.CONDITIONAL,
        advertised_params=("template", "find", "replace", "case"),
        schema_rank=20,
    ),
]
