"""Checks that the user, and not only the model, requested access to tasks or notes."""

import json
import re

from tui.filesystem.names import normalize_for_search
from tui.messages import TidyError, t
from tui.parser.productivity.request_parser import (
    parse_productivity_request,
    tokenize_productivity_request,
)
from tui.parser.productivity.token_analysis import QUERY_LABELS, get_content_tokens
from tui.parser.result import ParseError
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, Effect, Tool

_KEYWORD_PATTERNS = {
    "tasks": r"\b(tasks?|to[ -]?dos?|remind\w*|due|deadlines?|agenda|my list|my plate)\b"
    r"|待[办辦]|任[务務]|提醒|要做|事[项項]|截止|日程",
    "notes": r"\b(notes?|noted|memos?|jot\w*|wr[io]te down)\b"
    r"|笔记|筆記|[备備]忘|便[签簽箋]|[记記](一下|下|[过過录錄])",
}
_FILE_NAME_PATTERN = r"[\w-]+\.[a-z0-9]{1,5}\b"
_FILE_REQUEST_PATTERN = (
    r"\b(move|sort|tidy|organi[sz]e|rename|folders?|files?)\b"
    r"|整理|移到|文件|檔案|資料夾|改名|[归歸]到"
)
_RECENT_MESSAGE_COUNT = 3  # "finish the second one" refers to an earlier message
# Tags of the words that a request about stored entries consists of. Any other word may select
# files, as "lecture" does in "show my lecture notes".
_PRODUCTIVITY_REQUEST_TAGS = (
    *("TASK", "NOTE", "ONTO", "NOTE_FILLER", "TASK_VERB", "VERB=trash", "VERB=restore"),
    *("JUST_NOW", "WHEN", "DAY", *QUERY_LABELS),
)
_TASK_ONLY_ACTIONS = ("finish", "reopen", "edit", "export")  # no file request has these


def authorize_app_data_call(tool: Tool, context: ToolContext, arguments: Arguments) -> bool:
    """Return True if the model may see the result, and raise if it may not make the call.

    App data is written immediately, and a file name may have prompted the call.
    """
    if tool.effect is not Effect.APP_DATA or tool.requires_directory:
        return True
    messages = context.state.user_messages[-_RECENT_MESSAGE_COUNT:]
    if any(_is_about_existing_tasks_or_notes(tool.name, message) for message in messages):
        return True
    action, subject = arguments.get("action"), arguments.get("title") or arguments.get("text")
    has_keyword = tool.name in _KEYWORD_PATTERNS and any(
        _has_task_or_note_keyword(tool.name, text) for text in messages
    )
    if action in ("add", "save") and has_keyword:
        return True  # the result contains only what the model wrote
    if action in ("list", "search"):
        return has_keyword and _ask_user_to_confirm_call(tool.name, context, arguments)
    is_user_subject = (
        subject and action in ("add", "save", "finish") and context.is_typed_by_user(subject)
    )
    if is_user_subject and "number" not in arguments:
        return False
    if not _ask_user_to_confirm_call(tool.name, context, arguments):
        raise TidyError("model.desk_unasked")
    return True


def _is_about_existing_tasks_or_notes(tool_name: str, message: str) -> bool:
    """Whether `message` can only be about the existing entries of `tool`, and not about files."""
    tokens = tokenize_productivity_request(message)
    try:
        calls = parse_productivity_request(message, tokens)
    except ParseError, TidyError:
        return False
    actions = {arguments["action"] for name, arguments in calls if name == tool_name} - {
        "add",
        "save",
    }
    if not actions.isdisjoint(_TASK_ONLY_ACTIONS):
        return True
    return bool(actions) and not get_content_tokens(tokens, *_PRODUCTIVITY_REQUEST_TAGS)


def _has_task_or_note_keyword(tool_name: str, message: str) -> bool:
    words = re.sub(_FILE_NAME_PATTERN, " ", normalize_for_search(message), flags=re.ASCII)
    return bool(re.search(_KEYWORD_PATTERNS[tool_name], words, re.ASCII)) and not re.search(
        _FILE_REQUEST_PATTERN, words
    )


def _ask_user_to_confirm_call(tool_name: str, context: ToolContext, arguments: Arguments) -> bool:
    call = f"{tool_name} {json.dumps(arguments, ensure_ascii=False)}"
    return bool(context.confirm and context.confirm(t("model.ask_desk", call=call)))
