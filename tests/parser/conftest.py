import asyncio
import os
import time

import pytest

from tests.content.documents import build_pdf
from tests.support import get_staged_paths, open_workspace, write_tree
from tui.job import Job
from tui.tools.context import ConversationState, ToolContext

SAMPLE_PATHS = (
    "report.pdf|invoice-03.pdf|notes.txt|my essay.docx|周报1.docx|会议纪要.docx|cat.jpg"
    "|vacation.jpg|Screenshot 1.png|屏幕截图 2.png|film.mp4|setup.exe|Work/plan.docx|Old/a.txt"
    "|Old/deep/b.jpg|Graphics/icon.png|Graphics files/banner.png|Empty/"
).split("|")
OLD_FILENAMES = ("report.pdf", "setup.exe", "Screenshot 1.png")


class ChatDriver:
    def __init__(self, workspace):
        self.workspace = workspace

    def send_messages(self, *messages):
        """Send `messages` in order, and return the result of the last turn."""

        async def run_turns():
            return [await self.workspace.run_turn(message, lambda _: None) for message in messages][
                -1
            ]

        return asyncio.run(run_turns())

    @property
    def staged_paths(self):
        return get_staged_paths(self.workspace)


@pytest.fixture
def open_chat(directory):
    write_tree(directory, SAMPLE_PATHS)
    write_tree(directory, {"invoice-03.pdf": build_pdf([["Invoice"]])})
    for name in OLD_FILENAMES:
        os.utime(directory / name, (time.time() - 400 * 86_400,) * 2)
    return lambda config=None: ChatDriver(open_workspace(directory, config))


@pytest.fixture
def chat(open_chat):
    return open_chat()


@pytest.fixture
def context(chat):
    return ToolContext(chat.workspace.staging, chat.workspace.config, ConversationState(), Job())
