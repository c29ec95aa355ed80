"""Prompt shutdown on a signal or a disconnected terminal, neither of which Textual detects."""

import os
import signal
import time
from collections.abc import Callable
from threading import Thread

_POLL_INTERVAL_SECONDS = 0.25
_GRACE_SECONDS = 2.0
_HANGUP_SIGNAL = getattr(signal, "SIGHUP", signal.SIGTERM)


class ShutdownHandler:
    """A handler that calls `request_exit`, and forces the exit if the app does not finish.

    It waits while `is_applying` returns True, so that the journal records where the operation
    stopped.
    """

    def __init__(self, request_exit: Callable[[], None], is_applying: Callable[[], bool]) -> None:
        self.signal_number = 0
        self._request_exit = request_exit
        self._is_applying = is_applying
        for signal_number in {_HANGUP_SIGNAL, signal.SIGTERM, signal.SIGINT}:
            if signal.getsignal(signal_number) is not signal.SIG_IGN:
                signal.signal(
                    signal_number,
                    lambda signal_number, _: self._record_signal_and_request_exit(signal_number),
                )
        Thread(target=self._wait_for_shutdown_and_force_exit, daemon=True).start()

    def _record_signal_and_request_exit(self, signal_number: int) -> None:
        self.signal_number = self.signal_number or signal_number
        if not os.isatty(0):
            # A write to a disconnected terminal fails, which would kill Textual's writer thread.
            null_descriptor = os.open(os.devnull, os.O_WRONLY)
            os.dup2(null_descriptor, 1)
            os.dup2(null_descriptor, 2)
        self._request_exit()

    def _wait_for_shutdown_and_force_exit(self) -> None:
        while not self.signal_number:
            time.sleep(_POLL_INTERVAL_SECONDS)
            if not os.isatty(0):
                self._record_signal_and_request_exit(_HANGUP_SIGNAL)
        time.sleep(_POLL_INTERVAL_SECONDS)
        while self._is_applying():
            time.sleep(_POLL_INTERVAL_SECONDS)
        # If the writer thread has already died, the app waits for it indefinitely.
        time.sleep(_GRACE_SECONDS)
        os._exit(128 + self.signal_number)
