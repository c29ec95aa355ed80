"""The state and services that are available to a running tool."""

import re
from collections.abc import Callable, Collection
from typing import Any

from tui.config.settings import Config
from tui.conversation import TokenUsage
from tui.events import EmitCallback
from tui.filesystem.entry import Entry
from tui.filesystem.names import normalize_for_search
from tui.job import Job
from tui.messages import Message, t
from tui.plan.plan import Plan
from tui.rules.planner import Planner
from tui.staging import StagingArea, StagingAreaOwner
from tui.tools.runner import Runner


class ConversationState:
    """Tool state that persists between turns."""

    def __init__(self) -> None:
        self.user_messages: list[str] = []
        self.last_selection: list[Entry] = []  # the entries that "those" refers to
        self.last_rule: dict[str, Any] | None = None  # the rule that "remember that" saves
        self.has_content_consent = False  # valid for the current endpoint only
        self.plan_is_content_derived = False
        self.private_names: dict[str, str] = {}  # content-derived name -> the file's original path
        # Entry with an unknown selection result -> the reason, and the user message count then.
        self.unknown_entries: dict[Entry, tuple[Message, int]] = {}
        self._ids_by_entry: dict[Entry, str] = {}
        self._entries_by_id: dict[str, Entry] = {}

    def assign_short_id(self, entry: Entry) -> str:
        """Return the id of `entry`. Ids are not reused, so a stale id cannot match another file."""
        if entry not in self._ids_by_entry:
            self._ids_by_entry[entry] = short_id = f"#{len(self._ids_by_entry) + 1}"
            self._entries_by_id[short_id] = entry
        return self._ids_by_entry[entry]

    def find_entry_by_id(self, short_id: str) -> Entry | None:
        return self._entries_by_id.get(short_id)

    def create_rollback_callback(self) -> Callable[[], None]:
        """Return a function that clears the selection and discards the ids assigned from now on."""
        entry_count = len(self._entries_by_id)

        def roll_back() -> None:
            self.last_selection, self.unknown_entries = [], {}
            while len(self._entries_by_id) > entry_count:
                del self._ids_by_entry[self._entries_by_id.popitem()[1]]

        return roll_back


class ToolContext(StagingAreaOwner):
    """The context of one turn. Tools run one at a time, and long ones poll and report to `job`."""

    def __init__(
        self,
        staging: StagingArea | None,
        config: Config,
        state: ConversationState,
        job: Job,
        confirm: Callable[[str], bool] | None = None,
        *,
        is_model_call: bool = False,
        emit: EmitCallback = lambda _: None,
        runner: Runner | None = None,
    ) -> None:
        self._staging = staging
        self.config = config
        self.state = state
        self.job = job
        self.confirm = confirm  # blocks until the user answers; None if non-interactive
        self.is_model_call = is_model_call
        self.emit = emit  # thread-safe
        self.runner = runner or Runner()
        self.usages: list[TokenUsage] = []
        self.user_notices: list[str] = []  # results that the app shows in place of the model
        self.unevaluated_entries: list[Entry] = []  # with an unknown value in the last `edit_plan`
        self._is_consent_refused = False

    @property
    def request(self) -> str:
        return self.state.user_messages[-1] if self.state.user_messages else ""

    def copy_without_plan(self) -> ToolContext:
        """Return a copy of this context with an empty plan, to query the directory as on disk."""
        from copy import copy

        context = copy(self)
        context._staging = copy(self.staging)
        context._staging.plan = Plan(self.staging.snapshot)
        return context

    def is_typed_by_user(self, text: str) -> bool:
        sources = (*self.state.user_messages, self.config.api.instructions)
        return any(normalize_for_search(text) in normalize_for_search(source) for source in sources)

    def edit_plan(
        self, edit: Callable[[Planner], object], named_entries: Collection[Entry] = ()
    ) -> Plan:
        def edit_and_record_unevaluated(planner: Planner) -> None:
            edit(planner)
            self.unevaluated_entries = list(planner.evaluation.unreadable)

        return self.staging.edit_plan(edit_and_record_unevaluated, self.job, named_entries)

    def is_named_by_user(self, entry: Entry) -> bool:
        """Return True if the user marked `entry`, or typed its name in the current message."""
        name = re.escape(normalize_for_search(entry.name))
        name_pattern = rf"(?<![a-z0-9_.~$-]){name}(?![a-z0-9_-]|\.[a-z0-9])"
        return entry in self.staging.marked_entries or bool(
            re.search(name_pattern, normalize_for_search(self.request))
        )

    @property
    def can_send_contents(self) -> bool:
        """Whether file contents may be sent to the model without another confirmation."""
        setting = self.config.api.send_contents
        return setting == "always" or (setting == "ask" and self.state.has_content_consent)

    def request_content_consent(self, description: str) -> bool:
        """Return True if contents, and data derived from them, may be sent; ask the user if needed.

        `description` completes "It wants …". Consent lasts until the endpoint changes, and a
        refusal for this turn.
        """
        from tui.llm.providers import get_host

        api = self.config.api
        if (
            api.send_contents == "ask"
            and self.confirm
            and not (self.can_send_contents or self._is_consent_refused)
        ):
            question = t(
                "model.ask_contents", model=api.model, host=get_host(api.base_url), what=description
            )
            self.state.has_content_consent = self.confirm(question)
            self._is_consent_refused = not self.state.has_content_consent
        return self.can_send_contents
