"""The `/sent` screen: the requests that this process has sent."""

from tui.job import Job
from tui.llm.request_log import REQUEST_LOG
from tui.messages import t
from tui.ui.rendering.text import Line, wrap_text
from tui.ui.screens.list_screen import ListScreen
from tui.ui.screens.text_document import TextDocument
from tui.workspace import Workspace


class RequestLogScreen(ListScreen[Line]):
    KEY_SCOPE = "sent"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.document = TextDocument(self, self._format_requests)
        self._shows_raw_bodies = False

    def on_mount(self) -> None:
        self.document.start_loading_text()

    def on_resize(self) -> None:
        self.document.fill_list_with_wrapped_text()

    def format_heading(self, width: int) -> list[Line]:
        return wrap_text(t("keys.sent"), width, "bold")

    def format_row(self, row: Line, width: int) -> Line:
        return row

    def _format_requests(self, job: Job) -> str:
        if self._shows_raw_bodies and REQUEST_LOG.requests:
            return "\n\n".join(
                f"{request.heading}\n{request.body}" for request in REQUEST_LOG.requests
            )
        return REQUEST_LOG.format_requests()

    def handle_exact(self) -> None:
        self._shows_raw_bodies = not self._shows_raw_bodies
        self.document.start_loading_text()
