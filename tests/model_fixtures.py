import pytest

from tests.fake_model import FakeModel
from tests.support import open_workspace, write_tree
from tui.llm import client
from tui.llm.request_log import REQUEST_LOG


@pytest.fixture(autouse=True)
def disable_retry_delays(monkeypatch):
    monkeypatch.setattr(client, "RETRY_DELAYS", (0, 0, 0))


@pytest.fixture(autouse=True)
def reset_request_log():
    """Reset the process-wide log, which would contain the requests of earlier tests."""
    REQUEST_LOG.__init__()


@pytest.fixture
def model():
    with FakeModel(fallback="Done.") as model:
        yield model


class ChatSession:
    """A workspace whose model follows a script."""

    def __init__(self, model, workspace):
        self.model = model
        self.workspace = workspace
        self.events = []
        self.questions = []

    async def run_turn(self, text, *script, answer=None):
        async def confirm(question):
            self.questions.append(question)
            return answer

        self.model.script[:] = script
        return await self.workspace.run_turn(
            text, self.events.append, None if answer is None else confirm
        )

    @property
    def messages(self):
        return self.model.requests[-1]["messages"]

    @property
    def results(self):
        return [message["content"] for message in self.messages if message["role"] == "tool"]


@pytest.fixture
def chat(model, directory):
    def start_session(files=(), config="", root=directory, **api):
        return ChatSession(
            model, open_workspace(write_tree(root, files), f"{config}\n{model.build_config(**api)}")
        )

    return start_session
