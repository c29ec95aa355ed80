"""The prompt with which a list screen asks for a line of text."""

from collections.abc import Callable
from typing import NamedTuple

from textual.containers import Horizontal

from tui.ui.rendering.text import Line, measure_width
from tui.ui.widgets.line_view import TextView
from tui.ui.widgets.text_input import Completion, TextInput


class Question(NamedTuple):
    label: str
    on_submit: Callable[[str], object]
    initial_text: str = ""
    on_change: Callable[[str], object] | None = None  # also called with "" on cancel
    completer: Callable[[str], Completion] | None = None
    is_secret: bool = False


class Prompt(Horizontal):
    """A label and a text input, hidden while `question` is None."""

    def __init__(self) -> None:
        self.question: Question | None = None
        self.text_input = TextInput("answer")
        self._label_view = TextView("label", lambda _: [self._format_label()])
        super().__init__(self._label_view, self.text_input, id="prompt")

    def show_question(self, question: Question) -> None:
        self.question = question
        self.text_input.password = question.is_secret
        self.text_input.completer = question.completer or (lambda _: Completion())
        self.text_input.set_text(question.initial_text)
        self._label_view.styles.width = measure_width(self._format_label()) + 1
        self.display = True
        self.screen.set_focus(self.text_input)

    def invoke_change_callback(self) -> None:
        if self.question and self.question.on_change:
            self.question.on_change(self.text_input.value)

    def _format_label(self) -> Line:
        return [(f"{self.question.label} ›", "accent bold")] if self.question else []

    def _close_question(self) -> None:
        self.question = None
        self.display = False
        self.screen.set_focus(None)

    def handle_accept(self) -> None:
        if question := self.question:
            self._close_question()
            question.on_submit(self.text_input.value)

    def handle_complete(self) -> None:
        self.text_input.insert_next_completion()
        self.invoke_change_callback()

    def handle_cancel(self) -> None:
        self.text_input.set_text("")
        self.invoke_change_callback()
        self._close_question()
