"""Process setup and entry point of the Textual app."""

import os
import sys
from codecs import getincrementaldecoder
from functools import partial

from tui.workspace import Workspace


def run_terminal_ui(workspace: Workspace) -> int:
    # The kitty keyboard protocol garbles Chinese input methods. Textual reads this on import.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    # Textual paints at this rate. At the default of 60, a key press could wait 16 ms for a frame.
    os.environ.setdefault("TEXTUAL_FPS", "250")
    # A key press passes through several threads before it is painted, and waits one switch interval
    # for the GIL in each while a scan is running.
    sys.setswitchinterval(0.0002)
    if not os.isatty(2):  # Textual paints on stderr, so `2>log` would leave the screen blank
        os.dup2(1, 2)
    from tui.ui import gc_tuning
    from tui.ui.app import TidyApp
    from tui.ui.signals import ShutdownHandler

    gc_tuning.configure_gc_and_allocator()
    _install_lenient_input_decoder()
    app = TidyApp(workspace)
    shutdown_handler = ShutdownHandler(app.request_exit, app.is_applying_plan_at_exit)
    app.run()
    if shutdown_handler.signal_number:
        return 128 + shutdown_handler.signal_number
    return 1 if app.has_crashed or app.return_code is None else app.return_code


def _install_lenient_input_decoder() -> None:
    """Textual's POSIX driver decodes input strictly, so a byte that is not UTF-8 ends its input
    thread. It has no setting for the error handler."""
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        vars(linux_driver)["getincrementaldecoder"] = lambda encoding: partial(
            getincrementaldecoder(encoding), errors="replace"
        )
