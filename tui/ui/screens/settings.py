"""The `/model` screen: selection, testing and saving of a provider, an API key and a model."""

import asyncio
import os
from functools import partial

from tui.config.load import ENDPOINT_DEFAULTS
from tui.config.save import ensure_config_file, save_api_settings
from tui.events import Event, TransientStatus
from tui.job import JobCancelledError, Progress
from tui.llm import health_check
from tui.llm.providers import PROVIDERS, find_provider, get_host, replace_endpoint
from tui.messages import TidyError, t
from tui.ui.rendering.text import Line, truncate_and_pad, wrap_text
from tui.ui.screens.choice import ChoiceScreen
from tui.ui.screens.list_screen import ListScreen
from tui.ui.screens.main_protocol import MainScreenProtocol
from tui.ui.widgets.progress import ProgressIndicator
from tui.ui.widgets.prompt import Question

_SETTING_NAMES = ("provider", "base_url", "api_key", "api_key_env", "model", "send_contents")
_SEND_CONTENTS_VALUES = ("ask", "never", "always")


class SettingsScreen(ListScreen[str]):
    """The model settings. No request is sent until the user lists the models or runs a test."""

    KEY_SCOPE = "settings"

    def __init__(self, main_screen: MainScreenProtocol) -> None:
        super().__init__(main_screen.workspace)
        self._main_screen = main_screen
        self.config = main_screen.workspace.config
        self._running_test: tuple[asyncio.Task[str], ProgressIndicator] | None = None
        self._warned_config = self.config
        self._update_unsaved_api_settings()

    def _update_unsaved_api_settings(self, **values: object) -> None:
        self.config = self.config._replace(api=self.config.api._replace(**values))  # type: ignore[arg-type]
        self.table.set_rows(_SETTING_NAMES if self.config.api.base_url else _SETTING_NAMES[:1])

    def format_heading(self, width: int) -> list[Line]:
        unsaved_label = t("pages.unsaved") if self.config != self.workspace.config else ""
        return [[(t("keys.place_settings"), "bold"), (f"  {unsaved_label}", "warn")]]

    def format_row(self, row: str, width: int) -> Line:
        value = self._format_value(row)
        label = (truncate_and_pad(t(f"pages.row_{row}"), 18), "dim")
        return [label, (value, "") if value else (t("pages.not_set"), "dim")]

    def _format_value(self, row: str) -> str:
        api = self.config.api
        if row == "provider":
            provider = find_provider(api.base_url)
            return (
                provider.name
                if provider
                else t("pages.other" if api.base_url else "pages.built_in")
            )
        if row == "api_key_env" and api.api_key_env and not os.environ.get(api.api_key_env):
            # An API key entered here by mistake must not be displayed either.
            is_variable_name = api.api_key_env.isupper() and api.api_key_env.isidentifier()
            return t("pages.variable_unset", name=api.api_key_env if is_variable_name else "…")
        display_values = {
            "base_url": get_host(api.base_url),
            "api_key": "••••••••" if api.api_key else "",
            "send_contents": t(f"pages.contents_{api.send_contents}"),
        }
        return display_values.get(row, getattr(api, row))

    def format_detail(self, width: int) -> list[Line]:
        return [*wrap_text(t(f"pages.about_{self.table.current_row}"), width, "dim"), []][:2]

    @property
    def progress(self) -> ProgressIndicator | None:
        return self._running_test[1] if self._running_test else super().progress

    async def handle_change(self) -> None:
        row, api = self.table.current_row or "", self.config.api
        label = t(f"pages.row_{row}")
        if row == "provider":
            names = [t("pages.built_in"), *(p.name for p in PROVIDERS), t("pages.other")]
            await self.app.push_screen(
                ChoiceScreen(self.workspace, label, self._set_provider, names)
            )
        elif row == "model":
            fetch_models = partial(health_check.list_models, self.config)
            await self.app.push_screen(
                ChoiceScreen(
                    self.workspace,
                    label,
                    lambda name: self._update_unsaved_api_settings(model=name),
                    fetch_choices=fetch_models,
                )
            )
        elif row == "send_contents":
            self._update_unsaved_api_settings(
                send_contents=_SEND_CONTENTS_VALUES[
                    _SEND_CONTENTS_VALUES.index(api.send_contents) - 2
                ]
            )
        elif row == "base_url":
            is_safe_to_show = "@" not in api.base_url and "?" not in api.base_url
            self.prompt.show_question(
                Question(label, self._set_base_url, api.base_url if is_safe_to_show else "")
            )
        else:
            self.prompt.show_question(
                Question(label, partial(self._set_credential, row), is_secret=row == "api_key")
            )

    def _set_provider(self, name: str) -> None:
        provider = next((p for p in PROVIDERS if p.name == name), None)
        if name == t("pages.other"):
            self.prompt.show_question(Question(t("pages.row_base_url"), self._set_base_url))
        elif not provider:
            self.config = replace_endpoint(self.config, "")
        elif provider is not find_provider(self.config.api.base_url):
            self.config = replace_endpoint(
                self.config, provider.base_url, provider.model, "", provider.api_key_env
            )
            self._update_unsaved_api_settings(context_tokens=provider.context_tokens)
            needs_key = provider.api_key_env and not self.config.api.get_key()
            self.table.move_cursor(_SETTING_NAMES.index("api_key" if needs_key else "model"))
        self._update_unsaved_api_settings()

    def _set_base_url(self, text: str) -> None:
        if not text.strip().lower().startswith(("http://", "https://")) or not get_host(text):
            raise TidyError("pages.bad_address")
        self.config = replace_endpoint(self.config, text, self.config.api.model)
        self._update_unsaved_api_settings()
        self.table.move_cursor(_SETTING_NAMES.index("api_key"))

    def _set_credential(self, row: str, text: str) -> None:
        """Set the API key or its environment variable, as named by `row`, and clear the other.

        An empty `text` clears only `row`.
        """
        cleared = {"api_key": "", "api_key_env": ""} if text.strip() else {}
        self._update_unsaved_api_settings(**cleared | {row: text.strip()})

    def handle_test(self) -> None:
        def report_waiting(event: Event) -> None:
            if isinstance(event, TransientStatus) and self.progress:
                self.progress.set_progress(Progress(event.text, 0, 0))

        async def wait_for_result() -> None:
            try:
                await asyncio.wait([task])
                if task.cancelled():
                    raise JobCancelledError
                self.show_notice(task.result(), "good")
            finally:
                task.cancel()
                self._running_test = None

        if self._running_test:
            raise TidyError("review.wait")
        task = asyncio.create_task(
            health_check.verify_endpoint_tool_support(self.config, report_waiting)
        )
        self._running_test = task, ProgressIndicator(t("pages.connecting"))
        self.jobs.spawn_worker(wait_for_result)
        self.status_bar.start_progress_animation()

    async def handle_save(self) -> None:
        api, file = self.config.api, self.config.user_file
        if api.base_url and not api.model:
            raise TidyError("pages.needs_model")
        self._main_screen.require_idle_agent()
        names = (*ENDPOINT_DEFAULTS, "base_url", "model", "context_tokens", "send_contents")
        ensure_config_file(file)
        save_api_settings(file, {name: getattr(api, name) for name in names})
        await self.jobs.run_in_thread(lambda _: self.workspace.reload_config())
        message = t("pages.model_saved", name=api.model or t("screen.built_in"))
        self._main_screen.add_note(
            t("pages.saved_offline") if self.config.offline else message, "good"
        )
        self.close()

    def handle_back(self) -> None:
        if self._running_test:
            if not self._running_test[0].cancel():
                self.close()
        elif self.config not in (self.workspace.config, self._warned_config):
            self._warned_config = self.config
            raise TidyError("pages.leave_unsaved")
        else:
            super().handle_back()
