"""The parser's entry point: routes a message to the productivity parser or the file parser."""

from datetime import date
from typing import TYPE_CHECKING

from tui.parser.lexer.dictation import normalize_dictation
from tui.parser.lexer.tokens import Token
from tui.parser.productivity.arithmetic import build_verbatim_calculation_calls
from tui.parser.productivity.file_requests import (
    find_file_request_heading,
    is_note_search_about_files,
    is_task_or_note_word_in_filename,
)
from tui.parser.productivity.forecast import parse_weather_question
from tui.parser.productivity.new_items import parse_new_task_or_note, split_trailing_task_or_note
from tui.parser.productivity.notes import parse_question_as_note_search
from tui.parser.productivity.request_parser import (
    MAX_TOKEN_COUNT,
    parse_productivity_request,
    tokenize_productivity_request,
)
from tui.parser.productivity.token_analysis import FILLER_LABELS, has_file_reference
from tui.parser.result import ParsedCall, ParseError, ParseResult, build_chat_reply
from tui.tools.context import ToolContext

if TYPE_CHECKING:
    from tui.parser.file_requests import FileRequestParser


class Parser:
    """One instance per conversation, since a message may refer to the previous one."""

    def __init__(self) -> None:
        self._file_parser: FileRequestParser | None = None
        self._weather_arguments: dict[str, str] | None = None  # set while the topic is the weather

    def clear_file_context(self) -> None:
        if self._file_parser:
            self._file_parser.clear_file_context()

    def parse_message(
        self, message: str, context: ToolContext, today: date | None = None
    ) -> ParseResult:
        """Parse `message`. Raise `ParseError` if it is not understood."""
        message = message.strip()
        tokens = tokenize_productivity_request(message)
        previous_weather_arguments, self._weather_arguments = self._weather_arguments, None
        if is_task_or_note_word_in_filename(message, tokens, context):
            return self._parse_file_request(normalize_dictation(message, tokens), context, today)
        if context.has_directory and (heading := find_file_request_heading(message, tokens)):
            keyword, colon = heading
            try:
                request_text = (message[: keyword.start] + message[colon.end :]).strip()
                return self._parse_file_request(
                    normalize_dictation(request_text, tokenize_productivity_request(request_text)),
                    context,
                    today,
                )
            except ParseError:
                if keyword.start or keyword.has_label(
                    "HEADING"
                ):  # "todo: sort the wedding photos" is a task
                    raise
        if split_request := split_trailing_task_or_note(message, tokens):
            file_request, item_calls = split_request
            try:
                result = self._parse_file_request(file_request, context, today)
                return result._replace(calls=[*result.calls, *item_calls])
            except ParseError:
                if has_file_reference(tokenize_productivity_request(file_request)):
                    raise
        # Parse before normalizing dictation, so that the text of a note or task stays verbatim.
        if calls := parse_new_task_or_note(message, tokens):
            return self._build_productivity_result(calls)
        if (
            len(tokens) < MAX_TOKEN_COUNT
            and (normalized_message := normalize_dictation(message, tokens)) != message
        ):
            message, tokens = normalized_message, tokenize_productivity_request(normalized_message)
        if (
            calls := parse_productivity_request(message, tokens)
            or self._parse_weather_request(message, tokens, previous_weather_arguments)
            or build_verbatim_calculation_calls(message, tokens)
        ) and not is_note_search_about_files(calls, tokens, context):
            return self._build_productivity_result(calls)
        chat_kinds = [token.tags["CHAT"] for token in tokens if "CHAT" in token.tags]
        is_awaiting_confirmation = (
            self._file_parser is not None and self._file_parser.is_awaiting_confirmation
        )
        if (
            chat_kinds
            and not is_awaiting_confirmation
            and all(token.has_label("CHAT", *FILLER_LABELS) for token in tokens)
        ):
            return build_chat_reply(chat_kinds, context)
        try:
            return self._parse_file_request(message, context, today)
        except ParseError as error:
            if error.key == "unknown" and (calls := parse_question_as_note_search(message, tokens)):
                return ParseResult(calls)
            raise

    def _build_productivity_result(self, calls: list[ParsedCall]) -> ParseResult:
        if self._file_parser:
            self._file_parser.clear_pending_question()  # the user changed the topic
        return ParseResult(calls)

    def _parse_file_request(
        self, message: str, context: ToolContext, today: date | None
    ) -> ParseResult:
        if not self._file_parser:
            from tui.parser.file_requests import FileRequestParser

            self._file_parser = FileRequestParser()
        return self._file_parser.parse_message(message, context, today or date.today())

    def _parse_weather_request(
        self, message: str, tokens: list[Token], previous_arguments: dict[str, str] | None
    ) -> list[ParsedCall]:
        is_fragment = not any(
            token.has_label("VERB", "CHAT", "QUESTION") and len(token.text) > 1 for token in tokens
        )
        is_follow_up = (
            previous_arguments is not None
            and is_fragment
            and (
                "city" not in previous_arguments
                or any(token.has_label("DAY", "WHAT_ABOUT") for token in tokens)
            )
        )
        calls = parse_weather_question(message, tokens, is_follow_up=is_follow_up)
        if not calls:
            return []
        self._weather_arguments = ((previous_arguments or {}) if is_follow_up else {}) | calls[
            0
        ].arguments
        if "city" not in self._weather_arguments:
            raise ParseError("which_city")
        return [ParsedCall("weather", self._weather_arguments)]
