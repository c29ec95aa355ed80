"""Parses a file request into tool calls, using the earlier messages as context."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from tui.messages import t
from tui.parser.calls.builder import apply_earlier_exclusions, build_calls
from tui.parser.calls.selection import MISSING_SELECTION
from tui.parser.calls.validation import (
    MISSING_CONFIRMATION,
    is_implicit_select_all,
    reject_if_skipped_text_is_relevant,
    require_directory_structure_preserved,
)
from tui.parser.clauses.answers import is_answer, merge_answer, prefix_bare_answer
from tui.parser.clauses.completion import complete_clauses
from tui.parser.clauses.coordination import merge_location_phrases, split_clause_per_destination
from tui.parser.clauses.corrections import list_assigned_names
from tui.parser.clauses.non_requests import (
    is_cancellation,
    is_hypothetical,
    reject_unsupported_phrases,
    tag_past_event_report,
)
from tui.parser.clauses.splitting import split_clauses
from tui.parser.directory_index import DirectoryIndex
from tui.parser.intents.anaphora import is_change_request, is_unqualified_undo, resolve_anaphora
from tui.parser.intents.overlaps import (
    collapse_move_then_trash,
    exclude_files_moved_earlier,
    is_move_or_trash_by_filter,
)
from tui.parser.intents.remainders import narrow_remaining_files_requests
from tui.parser.intents.request import Request
from tui.parser.phrases.kinds import (
    CONNECTIVE_KINDS,
    NON_CONTENT_KINDS,
    REVERSAL_VERBS,
    TRASH_VERBS,
    Clause,
    get_verb,
    has_kind,
)
from tui.parser.phrases.phrase_parser import parse_phrases
from tui.parser.result import ParsedCall, ParseError, ParseResult, Phrase, build_chat_reply
from tui.plan.plan import Plan
from tui.tools.context import ToolContext

MAX_MESSAGE_CHARACTERS = 600
_MAX_DRAFT_COUNT = 5


class _DiscourseContext(NamedTuple):
    """The earlier requests that a message may refer to."""

    topic: Request | None = None
    antecedent: Request | None = None
    exceptions: Sequence[Request] = ()


class FileRequestParser:
    """Runs the parser stages on each message, and keeps the discourse state between messages."""

    def __init__(self) -> None:
        self._directory_index: DirectoryIndex | None = None
        self._last_clauses: list[Clause] = []  # the latest request that staged changes, as amended
        self._plan_before_last: Plan | None = None
        self._previous_drafts: list[Plan] = []  # the plan before each request, for "undo that"
        self._topic: Request | None = None  # the latest discourse topic, for "the old ones"
        self._antecedent: Request | None = None  # the request whose complement is "the rest"
        # A correction reparses `_last_clauses` in this context.
        self._discourse_before_last = _DiscourseContext()
        self._exceptions: list[Request] = []  # exceptions stated since the last action
        self._staged_requests: list[
            Request
        ] = []  # the latest requests that added files to the plan
        self._qualifiers: dict[str, str] = {}  # kind -> text; kept across a clarification question
        self._is_after_unknown_word = False  # if True, a bare "all" may refer to the unknown word
        self._pending_question: tuple[list[Clause], Phrase] | None = None

    def clear_file_context(self) -> None:
        self._directory_index = self._plan_before_last = self._topic = self._antecedent = None
        self._discourse_before_last, self._exceptions = _DiscourseContext(), []
        self._previous_drafts.clear()
        self._staged_requests.clear()

    def clear_pending_question(self) -> None:
        self._pending_question = None

    @property
    def is_awaiting_confirmation(self) -> bool:
        return (
            self._pending_question is not None and self._pending_question[1] is MISSING_CONFIRMATION
        )

    def parse_message(self, message: str, context: ToolContext, today: date) -> ParseResult:
        """Parse `message`. Raise `ParseError` unless every word is consumed."""
        if len(message) > MAX_MESSAGE_CHARACTERS:
            raise ParseError("too_long", limit=MAX_MESSAGE_CHARACTERS)
        directory_index = self._directory_index = DirectoryIndex(context, self._directory_index)
        directory_index.previous_request_names = (
            list_assigned_names(self._last_clauses) if directory_index.has_draft else []
        )
        question, self._pending_question = self._pending_question, None

        phrases = parse_phrases(message, directory_index, today)
        asides = [phrase for phrase in phrases if phrase.kind == "aside"]
        qualifiers = {p.value: p.text for p in phrases if p.kind == "qualifier"}
        phrases = [phrase for phrase in phrases if phrase.kind not in ("aside", "qualifier")]
        if phrases and phrases[-1].kind == "but" and not qualifiers:
            raise ParseError("bad_exception")
        if question and question[1] is MISSING_CONFIRMATION:
            answer_pairs = {
                (p.kind, p.value) for p in phrases if p.kind not in (*CONNECTIVE_KINDS, "polite")
            }
            clauses = question[0] if answer_pairs == {("chat", "yes")} else split_clauses(phrases)
        elif question and is_answer(phrases, question[1]):
            clauses, queried_phrase = question
            if expanded_answer := prefix_bare_answer(message, phrases, queried_phrase):
                phrases = parse_phrases(expanded_answer, directory_index, today)
            clauses = merge_answer(clauses, queried_phrase, phrases)
        else:
            clauses = split_clauses(phrases)
        if question and clauses != split_clauses(phrases):
            qualifiers = self._qualifiers | qualifiers
        self._qualifiers = qualifiers
        try:
            result = self._parse_clauses(clauses, asides, directory_index)
        except ParseError as error:
            self._pending_question = (
                (clauses, error.queried_phrase) if error.queried_phrase else None
            )
            self._is_after_unknown_word = error.key == "unknown"
            raise
        self._is_after_unknown_word = False
        aside_text, notices = " … ".join(aside.text for aside in asides), []
        if asides:
            notices.append(t("builtin.aside", words=aside_text))
        if "automatic" in qualifiers:
            notices.append(t("builtin.automatic", words=qualifiers["automatic"]))
        return result._replace(reply_text="\n".join(notices)) if result.calls else result

    def _parse_clauses(
        self, clauses: list[Clause], asides: list[Phrase], directory_index: DirectoryIndex
    ) -> ParseResult:
        phrases = [phrase for clause in clauses for phrase in clause]
        if is_cancellation(phrases):
            self._last_clauses, self._exceptions = [], []
            return ParseResult([ParsedCall("keep_files", {"all": True})])
        if any(map(is_hypothetical, clauses)):
            return ParseResult(reply_text=t("builtin.only_asked"))
        reject_unsupported_phrases(phrases)
        should_save_rule = has_kind(phrases, "always")
        clauses = [[phrase for phrase in clause if phrase.kind != "chat"] for clause in clauses]
        clauses = [
            clause for clause in clauses if any(p.kind not in NON_CONTENT_KINDS for p in clause)
        ]
        if not clauses and not should_save_rule:
            for kind, qualifier_text in self._qualifiers.items():
                raise ParseError(kind, words=qualifier_text)
            if not has_kind(phrases, "chat"):
                raise ParseError("not_understood")
            return build_chat_reply(
                [p.value for p in phrases if p.kind == "chat"], directory_index.context
            )
        if not directory_index.has_draft:
            self._previous_drafts.clear()
            self._staged_requests.clear()
        clauses = [
            part
            for c in clauses
            for part in split_clause_per_destination(merge_location_phrases(c, directory_index))
        ]
        # A pending undo plan cannot be amended.
        has_amendable_draft = (
            directory_index.has_draft
            and directory_index.staging.plan.operation_spec.kind == "apply"
        )
        clauses = self._repeat_request_with_subdirectories(
            clauses, has_amendable_draft=has_amendable_draft
        )
        clauses, is_amendment = complete_clauses(
            clauses, self._last_clauses, has_draft=has_amendable_draft
        )
        discourse = _DiscourseContext(self._topic, self._antecedent, self._exceptions)
        topic, antecedent, exceptions = discourse = (
            self._discourse_before_last if is_amendment else discourse
        )
        directory_index.is_trash_requested = any(get_verb(c) in TRASH_VERBS for c in clauses)
        unlinked_requests = [
            Request(tag_past_event_report(clause), directory_index) for clause in clauses
        ]
        requests = resolve_anaphora(unlinked_requests, topic, next(reversed(exceptions), None))
        base_plan = self._plan_before_last if is_amendment else None
        antecedent = narrow_remaining_files_requests(
            unlinked_requests,
            antecedent,
            directory_index.staging.plan if base_plan is None else base_plan,
        )
        if len(requests) == 1 and is_unqualified_undo(requests[0]) and directory_index.has_draft:
            return self._revert_last_request(directory_index.staging.plan)
        if self._is_after_unknown_word and any(map(is_implicit_select_all, requests)):
            raise ParseError("which", queried_phrase=MISSING_SELECTION)
        requests = collapse_move_then_trash(requests)
        exclude_files_moved_earlier(requests, [] if is_amendment else self._staged_requests)
        apply_earlier_exclusions(requests, exceptions)
        calls = build_calls(requests)
        if "structure" in self._qualifiers:
            require_directory_structure_preserved(requests, calls, self._qualifiers["structure"])
        reject_if_skipped_text_is_relevant(asides, requests, calls)
        if should_save_rule and any(request.is_negated for request in requests):
            raise ParseError("not_understood")
        self._antecedent = antecedent
        if any(map(is_change_request, requests)):
            self._discourse_before_last, self._exceptions = discourse, []
        else:
            self._exceptions += [r for r in requests if r.verb == "keep" or r.is_negated]
        self._record_requests(
            clauses, requests, directory_index.staging.plan, is_amendment=is_amendment
        )
        return ParseResult(
            calls + [ParsedCall("save_rule", {})] * should_save_rule,
            rollback_plan=self._plan_before_last if is_amendment else None,
        )

    def _repeat_request_with_subdirectories(
        self, clauses: list[Clause], *, has_amendable_draft: bool
    ) -> list[Clause]:
        """Expand a bare `including subfolders` into the previous request, made recursive.

        This applies only if that request left no draft to amend.
        """
        content_phrases = [
            phrase
            for clause in clauses
            for phrase in clause
            if phrase.kind not in NON_CONTENT_KINDS
        ]
        if not self._topic or {phrase.kind for phrase in content_phrases} != {"subfolders"}:
            return clauses
        previous_clauses = (
            [self._topic.clause]
            if self._topic.is_query
            else []
            if has_amendable_draft
            else self._last_clauses
        )
        return [
            [*content_phrases, *(p for p in c if p.kind != "shallow")] for c in previous_clauses
        ] or clauses

    def _record_requests(
        self, clauses: list[Clause], requests: list[Request], plan: Plan, *, is_amendment: bool
    ) -> None:
        drafts = [draft for draft in self._previous_drafts if draft is not plan]
        self._previous_drafts = [*drafts, plan][-_MAX_DRAFT_COUNT:]
        if topics := [r for r in requests if r.verb != "keep" and not r.is_negated]:
            self._topic = topics[-1]
        self._staged_requests = [
            *self._staged_requests,
            *filter(is_move_or_trash_by_filter, requests),
        ][-_MAX_DRAFT_COUNT:]
        if any(request.verb in REVERSAL_VERBS for request in requests):
            self._last_clauses = []
        elif is_amendment:
            self._last_clauses = clauses
        elif any(map(is_change_request, requests)):
            self._last_clauses, self._plan_before_last = clauses, plan
        elif self._last_clauses:
            self._last_clauses += [r.clause for r in requests if r.verb == "keep" or r.is_negated]

    def _revert_last_request(self, plan: Plan) -> ParseResult:
        """Revert the latest request: while a draft is pending, `undo` does not use the history."""
        self._last_clauses, self._topic, self._exceptions = [], None, []
        self._previous_drafts = [draft for draft in self._previous_drafts if draft is not plan]
        previous_plan = (
            self._previous_drafts.pop() if self._previous_drafts else Plan(plan.snapshot)
        )
        return ParseResult(reply_text=t("builtin.taken_back"), rollback_plan=previous_plan)
