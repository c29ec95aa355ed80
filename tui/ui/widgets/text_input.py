"""A single-line text input with tab completion."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.widgets import Input

from tui.filesystem.names import normalize_filename
from tui.messages.text import escape_control_characters
from tui.ui.rendering.cell_width import mask_emoji_modifiers
from tui.ui.rendering.text import measure_common_prefix_length

MAX_COMPLETION_CHOICES = 30


class Completion(NamedTuple):
    start: int = 0  # the index in the text at which each choice begins
    choices: tuple[str, ...] = ()


def find_prefix_completions(choices: Iterable[str], prefix: str, start: int = 0) -> Completion:
    normalized_prefix = normalize_filename(prefix)
    matches = [
        c for c in choices if normalize_filename(c).startswith(normalized_prefix) and c != prefix
    ]
    return Completion(start, tuple(matches[:MAX_COMPLETION_CHOICES]))


class _EmojiMasker(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = mask_emoji_modifiers(text.plain)


class TextInput(Input):
    """An input that receives each key from its screen, so that a burst of keys stays in order."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id, compact=True, select_on_focus=False, highlighter=_EmojiMasker())
        self.cursor_blink = False  # blinking would send output over an idle connection
        self.completer: Callable[[str], Completion] = lambda _: Completion()
        # The text after the last tab, and its choices.
        self._cycle: tuple[str, Completion] | None = None

    def set_text(self, text: str) -> None:
        self.value = escape_control_characters(text)
        self.cursor_position = len(self.value)

    def insert_text(self, text: str) -> None:
        self.replace(escape_control_characters(text), *self.selection)

    async def handle_edit_key(self, event: events.Key) -> bool:
        """Apply the key in `event` to the text. Return False if it is not an editing key."""
        if event.is_printable and event.character:
            self.insert_text(event.character)
        elif (
            active_binding := self.screen.active_bindings.get(event.key)
        ) and active_binding.node is self:
            await self.app.run_action(active_binding.binding.action, self)
        else:
            return False
        return True

    @property
    def completion(self) -> Completion:
        if self._cycle and self._cycle[0] == self.value:
            return self._cycle[1]
        return self.completer(self.value) if self.cursor_at_end else Completion()

    def insert_next_completion(self) -> bool:
        """Insert the choices' common prefix, or else the next choice. Return False if there is
        none.
        """
        start, choices = completion = self.completion
        if not choices:
            return False
        prefix, common_prefix = (
            self.value[start:],
            choices[0][: measure_common_prefix_length(min(choices), max(choices))],
        )
        if len(choices) == 1 or len(common_prefix) > len(prefix):
            self.set_text(self.value[:start] + common_prefix)
            return True
        index = choices.index(prefix) + 1 if prefix in choices else 0
        self.set_text(self.value[:start] + choices[index % len(choices)])
        self._cycle = self.value, completion
        return True
