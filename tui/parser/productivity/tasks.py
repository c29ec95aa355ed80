"""Parses requests to list, edit, finish, reopen, remove, restore or export tasks."""

import re
from collections.abc import Sequence

from tui.parser.lexer.tokens import Token, is_latin, normalize_case_and_width
from tui.parser.productivity.task_text import parse_task_fields
from tui.parser.productivity.token_analysis import (
    FILLER_LABELS,
    QUERY_LABELS,
    get_content_tokens,
    has_file_reference,
    parse_item_numbers,
    strip_punctuation,
)
from tui.parser.result import ParsedCall, ParseError

_ACTIONS_BY_LABEL = {
    "TASK_VERB=reopen": "reopen",
    "TASK_VERB=export": "export",
    "VERB=restore": "restore",
    "VERB=undo": "reopen",
    "VERB=trash": "remove",
    "VERB=discard": "remove",
    "VERB=unwanted": "remove",
    "TASK_VERB=remove": "remove",
    "TASK_VERB=finish": "finish",
}
_EDIT_LABELS = ("VERB=rename", "VERB=move", "TASK_VERB=edit")


def parse_task_request(message: str, tokens: Sequence[Token]) -> list[ParsedCall]:
    labels = set[str]().union(*(token.labels for token in tokens))
    has_task_keyword = not labels.isdisjoint(("TASK", "ONTO=task"))
    action = next((name for label, name in _ACTIONS_BY_LABEL.items() if label in labels), None)
    if "RESCHEDULE" in labels and (reschedule_call := _parse_reschedule(message, tokens)):
        return [reschedule_call]
    if not has_task_keyword and (action not in ("finish", "reopen") or "TASK_VERB" not in labels):
        return []
    content_tokens = get_content_tokens(tokens, "TASK", "ONTO", *_ACTIONS_BY_LABEL, *QUERY_LABELS)
    if action == "export":
        tails = (message[token.end :] for token in tokens if token.has_label("AS", "TO"))
        path_matches = (re.match(r'\s*("[^"]+"|\S*[./]\S+)', tail) for tail in tails)
        path = next(
            (strip_punctuation(path_match[1]) for path_match in path_matches if path_match), ""
        )
        return [ParsedCall("tasks", {"action": action, "path": path})]
    if has_file_reference(content_tokens) or (
        any(t.has_label("TO") for t in tokens)
        and "VERB=move" in labels
        and not parse_item_numbers(tokens)
    ):
        return []
    if has_task_keyword and (edit_call := _parse_task_field_change(message, tokens)):
        return [edit_call]
    is_question = not labels.isdisjoint(("QUESTION", "VERB=show", "IF")) or (
        "ASKING" in labels and "POLITE" not in labels
    )
    if (
        is_question
        or not action
        or (
            action != "remove"
            and not content_tokens
            and not parse_item_numbers(tokens)
            and "TASK_STATE" in labels
        )
    ):
        is_list_request = has_task_keyword and (
            is_question or not get_content_tokens(content_tokens, "WHEN", "DAY", "REST")
        )
        return [ParsedCall("tasks", {"action": "list"})] if is_list_request else []
    if ("NOT" in labels and action != "reopen") or ("VERB=keep" in labels and action == "remove"):
        return []
    numbers = parse_item_numbers(tokens)
    if numbers and (has_task_keyword or not content_tokens):
        # Remove in descending order, so that a removal does not renumber the remaining tasks.
        sorted_numbers = sorted(set(numbers), reverse=action == "remove")
        if (
            len({name for label, name in _ACTIONS_BY_LABEL.items() if label in labels}) > 1
            and len(sorted_numbers) > 1
        ):
            raise ParseError("which_task")
        return [
            ParsedCall("tasks", {"action": action, "number": number}) for number in sorted_numbers
        ]
    if action == "restore" and not content_tokens:
        return [ParsedCall("tasks", {"action": action})]
    if number := _find_task_by_title(message, content_tokens):
        return [ParsedCall("tasks", {"action": action, "number": number})]
    if has_task_keyword:
        raise ParseError("which_task")
    return []


def _parse_reschedule(message: str, tokens: Sequence[Token]) -> ParsedCall | None:
    """Parse a new due time for a task that is identified by a title word: 把论文那个改到20号."""
    index = next(
        (index for index, token in enumerate(tokens) if token.has_label("TO")), len(tokens)
    )
    if index == len(tokens) or has_file_reference(tokens):
        return None
    fields = parse_task_fields(strip_punctuation(message[tokens[index].end :]))
    title_tokens = get_content_tokens(tokens[:index], "RESCHEDULE", "TASK")
    number = _find_task_by_title(message, title_tokens) if fields.keys() == {"due"} else None
    return ParsedCall("tasks", {"action": "edit", "number": number, **fields}) if number else None


def _find_task_by_title(message: str, words: Sequence[Token]) -> int | None:
    """Return the number of the task whose title matches the most of `words`, or None on a tie."""
    from tui.productivity.tasks import TaskStore

    normalized_message = normalize_case_and_width(message)
    terms = {word.key for word in words if is_latin(word.key[0]) and len(word.key) > 2}
    bigrams = (
        normalized_message[index : index + 2]
        for w in words
        for index in (w.start - 1, *range(w.start, w.end))
        if index >= 0
    )
    terms |= {bigram for bigram in bigrams if len(bigram) == 2 and not any(map(is_latin, bigram))}
    scores = {
        task.number: sum(p in normalize_case_and_width(task.title) for p in terms)
        for task in TaskStore().list_all()
    }
    best_numbers = [
        number for number, score in scores.items() if score and score == max(scores.values())
    ]
    return best_numbers[0] if len(best_numbers) == 1 else None


def _parse_task_field_change(message: str, tokens: Sequence[Token]) -> ParsedCall | None:
    """Parse an edit: `move task 2 to Friday`, `把任务1改成高优先级`, `rename task 3 to …`."""
    index = next(
        (index for index in range(min(len(tokens), 12)) if parse_item_numbers(tokens[: index + 1])),
        None,
    )
    if index is None or not any(token.has_label(*_EDIT_LABELS, "PRIORITY") for token in tokens):
        return None
    if get_content_tokens(tokens[:index], *_EDIT_LABELS, "TASK", "TASK_FIELD") or any(
        token.has_label("TASK_VERB=finish", "TASK_VERB=reopen", "TRASH") for token in tokens[-2:]
    ):
        return None
    ignored_labels = (
        "TASK",
        "PIECE",
        "NTH",
        "OF",
        "TO",
        "COLON",
        "COMMA",
        "TASK_FIELD",
        "DESK_FILLER",
    )
    value_tokens = [
        token
        for token in tokens[index + 1 :]
        if token.has_label("PRIORITY") or not token.has_label(*ignored_labels, *_EDIT_LABELS)
    ]
    if not value_tokens:
        return None
    is_priority_level = "LEVEL" in value_tokens[0].tags and all(
        token.has_label(*FILLER_LABELS) for token in value_tokens[1:]
    )
    value_text = strip_punctuation(message[value_tokens[0].start :])
    fields = (
        {"priority": value_tokens[0].tags["LEVEL"]}
        if is_priority_level
        else parse_task_fields(value_text)
    )
    return ParsedCall(
        "tasks", {"action": "edit", "number": parse_item_numbers(tokens)[0], **fields}
    )
