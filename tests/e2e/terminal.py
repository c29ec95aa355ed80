"""A subprocess attached to a real pseudo-terminal."""

import os
import select
import subprocess
import sys
import termios
import time

# Make the pseudo-terminal the controlling terminal, so that closing it sends SIGHUP.
_LOGIN_SCRIPT = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"


class Terminal:
    def __init__(self, *command, size=(80, 24), is_controlling=True, **environment):
        self._fd, child_fd = os.openpty()
        termios.tcsetwinsize(child_fd, size[::-1])
        default_environment = {
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "LANG": "C.UTF-8",
        }
        login = [sys.executable, "-IS", "-c", _LOGIN_SCRIPT] if is_controlling else []
        self.start_time = time.perf_counter()
        self.process = subprocess.Popen(
            [*login, *map(str, command)],
            stdin=child_fd,
            stdout=child_fd,
            stderr=child_fd,
            env=os.environ | default_environment | environment,
        )
        os.close(child_fd)
        self.output = b""  # received since the last `send_keys`

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.close()

    def close(self):
        if self._fd is not None:
            os.close(self._fd)
            self._fd = None

    def send_keys(self, keys):
        self.output = b""
        self.start_time = time.perf_counter()
        os.write(self._fd, keys.encode(errors="surrogateescape"))

    def _read_output(self, timeout):
        if select.select([self._fd], [], [], max(0, timeout))[0]:
            self.output += os.read(self._fd, 1 << 16)

    def wait_for_text(self, text, timeout=60):
        """Wait for `text`. Return the seconds since the last `send_keys`, or since the start."""
        while text.encode() not in self.output:
            remaining_seconds = self.start_time + timeout - time.perf_counter()
            if remaining_seconds < 0:
                raise TimeoutError(
                    f"timed out waiting for {text!r}; last output: {self.output[-600:]!r}"
                )
            self._read_output(remaining_seconds)
        return time.perf_counter() - self.start_time

    def read_for_duration(self, seconds):
        """Read output for `seconds`, and return the number of bytes received."""
        initial_size, deadline = len(self.output), time.perf_counter() + seconds
        while (remaining_seconds := deadline - time.perf_counter()) > 0:
            self._read_output(remaining_seconds)
        return len(self.output) - initial_size

    def wait_until_quiet(self, quiet_seconds=0.5):
        while self.read_for_duration(quiet_seconds):
            pass

    def get_peak_megabytes(self):
        with open(f"/proc/{self.process.pid}/status") as status:
            return next(int(line.split()[1]) for line in status if "VmHWM" in line) / 1024
