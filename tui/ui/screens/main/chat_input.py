"""The chat input, with its history."""

from tui.filesystem.entry import Entry
from tui.ui.screens.main import completion
from tui.ui.widgets.text_input import TextInput


class ChatInput(TextInput):
    """The chat input. Up recalls sent messages; down, past the draft, recalls suggestions."""

    def __init__(self, root: Entry) -> None:
        super().__init__("chat")
        self.completer = lambda text: completion.complete_chat_text(root, text)
        self._history: list[str] = []
        self._history_index = 0  # 0 is the draft; below 0 are sent messages, above 0 suggestions
        self._draft_text = ""

    def pop_text_and_add_to_history(self) -> str:
        text = self.value.strip()
        if text and self._history[-1:] != [text]:
            self._history.append(text)
        self._history_index = 0
        self.set_text("")
        return text

    def load_history_or_suggestion(self, step: int, suggestions: list[str]) -> None:
        if not self._history_index:
            self._draft_text = self.value
        self._history_index = index = max(
            -len(self._history), min(self._history_index + step, len(suggestions))
        )
        self.set_text(
            self._history[index]
            if index < 0
            else suggestions[index - 1]
            if index
            else self._draft_text
        )
