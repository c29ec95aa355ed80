"""The screen that shows a proposed rule and asks whether to save it."""

from collections.abc import Callable

from tui.agent import confirmation
from tui.messages import t
from tui.ui.rendering.text import Line, wrap_text
from tui.ui.screens.list_screen import ListScreen
from tui.ui.screens.text_document import TextDocument
from tui.ui.widgets.prompt import Question
from tui.workspace import Workspace


class RuleProposalScreen(ListScreen[Line]):
    """A rule as TOML. Saving requires a typed answer, so that no single key can save it."""

    def __init__(self, workspace: Workspace, toml: str, save_rule: Callable[[], None]) -> None:
        super().__init__(workspace)
        self.document = TextDocument(self, lambda _: toml)
        self._save_rule = save_rule

    def on_mount(self) -> None:
        self._ask_to_save()
        self.document.start_loading_text()

    def on_resize(self) -> None:
        self.document.fill_list_with_wrapped_text()

    def format_heading(self, width: int) -> list[Line]:
        return wrap_text(t("pages.save_rule"), width, "bold")

    def format_row(self, row: Line, width: int) -> Line:
        return row

    def _ask_to_save(self) -> None:
        self.prompt.show_question(Question(t("screen.answer_here"), self._handle_answer))

    def _handle_answer(self, answer: str) -> None:
        if not confirmation.is_yes(answer) and not confirmation.is_no(answer):
            self._ask_to_save()
            return
        if confirmation.is_yes(answer):
            self._save_rule()
        self.close()

    def handle_cancel(self) -> None:
        self.close()
