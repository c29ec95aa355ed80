"""Parses a request for a new task or note: `remind me to …`, `记一下 …`, `put … on my list`."""

from collections.abc import Sequence
from contextlib import suppress

from tui.parser.lexer.quantities import parse_number
from tui.parser.lexer.tokens import Token, is_latin
from tui.parser.productivity.token_analysis import (
    FILE_ACTION_LABELS,
    FILLER_LABELS,
    STRIPPED_CHARACTERS,
    has_file_reference,
    strip_punctuation,
)
from tui.parser.result import ParsedCall, ParseError

_TRIGGER_TAGS = (
    "ADD TASK NOTE PRIORITY URGENCY ONTO DET PIECE INSIDE OF ONE_OFF AT TOWARDS TO FRESH".split()
)
_MAX_TRIGGER_OFFSET_TOKENS = 40


def parse_new_task_or_note(message: str, tokens: Sequence[Token]) -> list[ParsedCall]:
    index = next(
        (
            index
            for index, t in enumerate(tokens)
            if t.has_label("NEW") or not t.has_label(*FILLER_LABELS)
        ),
        None,
    )
    if index is None:
        return []
    item_kind, end, priority = _parse_leading_task_or_note_keyword(tokens, index)
    if not item_kind:
        return _parse_non_initial_task_or_note(message, tokens, index)
    while end < len(tokens) and tokens[end].has_label("COLON", "COMMA", "LEAD_IN"):
        if (
            item_kind != "task"
            and tokens[end].key in ("to", "of", "about")
            and not tokens[end - 1].has_label("NEW=note")
        ):
            break
        end += 1
    return [_build_add_task_or_note_call(item_kind, message[tokens[end - 1].end :], priority)]


def split_trailing_task_or_note(
    message: str, tokens: Sequence[Token]
) -> tuple[str, list[ParsedCall]] | None:
    """Split `tidy this and remind me to back up` into the file request and the new item's calls."""
    index = next((index for index, token in enumerate(tokens) if token.has_label("NEW")), 0)
    head = list(tokens[:index])
    while head and head[-1].has_label("AND", "THEN", "COMMA", "STOP", "POLITE", "ALSO"):
        head.pop()
    has_separator = any(
        t.has_label("AND", "THEN", "COMMA", "STOP") for t in tokens[len(head) : index]
    )
    if not has_separator or tokens[index].has_label(
        "NUDGE", "TASK", "NEW=duty", "NEW=rule", "NEW=bare"
    ):
        return None
    if any(token.has_label(*FILE_ACTION_LABELS) for token in head):
        with suppress(ParseError):  # "clean the garage, remind me tomorrow" is a single task
            calls = parse_new_task_or_note(message, tokens[index:])
            return (message[: head[-1].end], calls) if calls else None
    return None


def _parse_leading_task_or_note_keyword(
    tokens: Sequence[Token], index: int
) -> tuple[str, int, str]:
    """Return the item kind, end index and priority of the trigger phrase at `index`.

    The kind is "" if there is no trigger phrase.
    """
    first_token, following_tokens = tokens[index], tokens[index + 1 :]
    item_kind = first_token.tags.get("NEW", "")
    is_file_request = any(
        t.has_label(*FILE_ACTION_LABELS, "ALWAYS") for t in following_tokens
    ) and has_file_reference(following_tokens)
    is_immediate = any(t.has_label("TO") for t in following_tokens) and not any(
        t.has_label("DAY", "WEEKDAY", "NUM") for t in following_tokens
    )
    if first_token.has_label("NUDGE") and is_file_request and is_immediate:
        item_kind = ""
    elif item_kind == "rule":
        has_no_content = all(
            token.has_label(*FILLER_LABELS, "ALWAYS", "THIS", "SOFT") for token in following_tokens
        )
        item_kind = "" if has_no_content or is_file_request else "either"
    elif item_kind == "duty" and index and tokens[index - 1].has_label("SUBJECT"):
        item_kind = ""  # 我记得 is "I recall"
    elif item_kind == "duty":  # "I have to …" is a task unless it refers to files
        item_kind = (
            "task"
            if following_tokens
            and not is_file_request
            and not following_tokens[0].has_label(
                "VERB=undo", "VERB=find", "VERB=show", "CALCULATE", *FILE_ACTION_LABELS
            )
            else ""
        )
    elif item_kind == "bare":
        is_numbered = bool(following_tokens) and (
            following_tokens[0].has_label("NUMBER") or parse_number(following_tokens[0]) is not None
        )
        item_kind = "note" if following_tokens and not is_numbered else ""
    if (
        item_kind == "task"
        and following_tokens
        and following_tokens[0].has_label("QUESTION")
        and not following_tokens[0].has_label("LEAD_IN")
    ):
        return "", index, ""  # "remind me what is in Work"
    if item_kind and following_tokens:
        return item_kind, index + 1, ""
    if item_kind and not first_token.has_label("TASK"):
        raise ParseError("task_title" if item_kind == "task" else "note_text")
    # "add an urgent task: …", "todo: …", 任务清单里添一条，…
    end, trigger_tags = index, dict[str, str]()
    while end < len(tokens) and tokens[end].has_label(*_TRIGGER_TAGS):
        if {"ADD", "TASK"} <= trigger_tags.keys() and not tokens[end].has_label(
            "PIECE", "ONE_OFF", "PRIORITY", "TASK"
        ):
            break
        trigger_tags |= tokens[end].tags
        end += 1
    item_kind = trigger_tags.get("ONTO") or (
        "task" if "TASK" in trigger_tags else "note" if "NOTE" in trigger_tags else ""
    )
    if (
        end == len(tokens)
        or not ("ADD" in trigger_tags or tokens[end].has_label("COLON"))
        or tokens[end].has_label("FOLDER", "FILES")
        or parse_number(tokens[end]) is not None
    ):
        return "", index, ""
    return item_kind, end, trigger_tags.get("PRIORITY") or trigger_tags.get("URGENCY", "")


def _parse_non_initial_task_or_note(
    message: str, tokens: Sequence[Token], start: int
) -> list[ParsedCall]:
    """Parse a new item whose trigger phrase is in the middle or at the end of `message`."""
    first_token = tokens[start]
    for index in range(start + 1, min(len(tokens), _MAX_TRIGGER_OFFSET_TOKENS)):
        token, head, tail = tokens[index], tokens[start:index], tokens[index + 1 :]
        item_kind = token.tags.get("NEW", "")
        if not item_kind and "ONTO" not in token.tags:
            continue
        if any(t.has_label("FOLDER") for t in tail[:1]):  # "to the Tasks folder"
            return []
        while len(head) > 1 and head[-1].has_label("POLITE", "COMMA", "STOP", "NEW", "ADDRESSEE"):
            head = head[:-1]
        starts_with_add_verb = first_token.has_label("ADD") and is_latin(first_token.text[0])
        if (
            "ONTO" in token.tags and not starts_with_add_verb
        ):  # everything after 把 is the item's text
            object_marker_index = next(
                (n for n in range(start) if tokens[n].has_label("OBJECT")), start - 1
            )
            first_token = tokens[object_marker_index + 1]
        text_before = message[
            first_token.end
            if starts_with_add_verb
            else _find_text_start(message, first_token) : head[-1].end
        ]
        is_trigger_last = all(
            t.has_label(*FILLER_LABELS, "INSIDE", "LEAD_IN", "THIS") for t in tail
        )
        text_after = (
            ""
            if is_trigger_last
            else message[tail[0].end if tail[0].has_label("LEAD_IN") else token.end :]
        )
        if any(t.has_label("QUESTION", "VERB=show", "VERB=find") for t in (first_token, *tail[:1])):
            return []
        if (
            "ONTO" in token.tags
            and len(head) > 2
            and head[-2].has_label("ADD")
            and head[-1].has_label("that", "THIS")
        ):
            return [
                _build_add_task_or_note_call(
                    token.tags["ONTO"], message[first_token.start : head[-2].start]
                )
            ]
        if "ONTO" in token.tags and (first_token.has_label("ADD") or not is_latin(token.text[0])):
            item_kind = token.tags["ONTO"]
            content_tokens = [
                t
                for t in head[starts_with_add_verb:]
                if not t.has_label(*FILLER_LABELS, "ALL", "AND")
            ]
            # `put the PDFs in Tasks` names only files, so Tasks is a directory.
            is_move = (
                first_token.has_label("VERB=move")
                and item_kind == "note"
                and has_file_reference(content_tokens)
            ) or (
                bool(content_tokens)
                and all(has_file_reference([content_token]) for content_token in content_tokens)
            )
            return (
                []
                if is_move
                else [_build_add_task_or_note_call(item_kind, f"{text_before} {text_after}")]
            )
        if item_kind in ("task", "either", "note") and not token.has_label("TASK"):
            has_separator = tokens[index - 1].has_label("COMMA", "STOP", "POLITE")
            if (
                (is_trigger_last and has_separator)
                or _is_due_time(text_before)
                or (has_separator and not has_file_reference(head) and item_kind == "task")
            ):
                should_keep_head = is_trigger_last or _is_due_time(text_before) or not has_separator
                return [
                    _build_add_task_or_note_call(
                        item_kind, f"{text_before} {text_after}" if should_keep_head else text_after
                    )
                ]
    return []


def _find_text_start(message: str, first_token: Token) -> int:
    """Return the offset of the item's text. A due time such as 下周一 can start with a filler."""
    from tui.productivity.due_dates import find_due_phrase_offsets

    span = find_due_phrase_offsets(message)
    return min(span[0], first_token.start) if span else first_token.start


def _is_due_time(text: str) -> bool:
    from tui.parser.productivity.task_text import parse_task_fields

    return parse_task_fields(text).keys() == {"due"}


def _build_add_task_or_note_call(item_kind: str, text: str, priority: str = "") -> ParsedCall:
    """Return the call that saves `text`. Kind `either` is a task only if it has a due time."""
    if not strip_punctuation(text):
        raise ParseError("task_title" if item_kind == "task" else "note_text")
    if item_kind != "note":
        from tui.parser.productivity.task_text import parse_task_fields

        fields = ({"priority": priority} if priority else {}) | parse_task_fields(
            strip_punctuation(text)
        )
        if item_kind == "task" or ("due" in fields and "title" in fields):
            if "title" not in fields:
                raise ParseError("task_title")
            return ParsedCall(
                "tasks", {"action": "add", **fields, "title": strip_punctuation(fields["title"])}
            )
    return ParsedCall("notes", {"action": "save", "text": text.strip().lstrip(STRIPPED_CHARACTERS)})
