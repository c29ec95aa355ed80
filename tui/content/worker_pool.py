"""A pool of extractor subprocesses, so that no file can hang or crash the app.

multiprocessing's pools can neither terminate one task nor identify the task that killed a worker.
"""

import atexit
import json
import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from threading import Lock, Semaphore, Thread, Timer
from time import monotonic

from tui.content import metadata
from tui.content.metadata import WHOLE_TEXT, ExtractedContent
from tui.content.worker import OCR_PAGE_NOTICE
from tui.job import Job

TIMEOUT_SECONDS = 20.0  # per file, or per segment of a long text
OCR_TIMEOUT_SECONDS = 120.0  # per page; a dense one takes about 10 s on an idle core
IDLE_TIMEOUT_SECONDS = 60.0
MAX_WORKER_COUNT = 16
_OCR_WORKER_BYTES = 500_000_000
# -P keeps the working directory, which may contain a downloaded json.py, off the import path.
_BOOTSTRAP_CODE = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from tui.content.worker import serve_requests; serve_requests()"
)


type _Process = subprocess.Popen[bytes]


def _kill_and_reap_process(process: _Process) -> None:
    with suppress(OSError), process:
        process.kill()


class _IdleWorkers:
    """Workers that have loaded the OCR models, kept for the next batch until a timeout."""

    def __init__(self) -> None:
        self._timers: dict[_Process, Timer] = {}
        self._lock = Lock()

    def add_process(self, process: _Process) -> None:
        with self._lock:
            timer = Timer(IDLE_TIMEOUT_SECONDS, self._kill_if_idle, [process])
            self._timers[process], timer.daemon = timer, True
            timer.start()

    def take_process(self) -> _Process | None:
        with self._lock:
            while self._timers:
                process, timer = self._timers.popitem()
                timer.cancel()
                if process.poll() is None:
                    return process
                _kill_and_reap_process(process)
        return None

    def kill_processes(self) -> None:
        while process := self.take_process():
            _kill_and_reap_process(process)

    def _kill_if_idle(self, process: _Process) -> None:
        with self._lock:
            if self._timers.pop(process, None):
                _kill_and_reap_process(process)


idle_workers = _IdleWorkers()
atexit.register(idle_workers.kill_processes)  # if the app is killed, they exit at the end of stdin


class _ExtractionThread(Thread):
    """A thread that sends tasks to one subprocess, and restarts it if it exits."""

    def __init__(self, pool: WorkerPool) -> None:
        super().__init__(daemon=True)
        self._pool = pool
        self._process = idle_workers.take_process() if pool.with_ocr else None
        self._has_models = self._process is not None

    def run(self) -> None:
        pool = self._pool
        with suppress(IndexError):
            while pool.result_slots.acquire():
                task_index, task = pool.pending_tasks.popleft()
                content = self._request_segment(
                    [*task, pool.max_chars, pool.with_ocr, TIMEOUT_SECONDS, OCR_TIMEOUT_SECONDS]
                )
                pool.results.put((task_index, content))
                while not pool.is_last_segment(content) and pool.result_slots.acquire():
                    if pool.is_aborted:
                        break
                    pool.results.put((task_index, content := self._request_segment(None)))
        if self._process and self._has_models and not pool.is_aborted:
            process, self._process = self._process, None
            idle_workers.add_process(process)
        self._kill_and_reap_subprocess()

    def kill_subprocess(self) -> None:
        if process := self._process:
            process.kill()

    def _request_segment(self, request: list[object] | None) -> ExtractedContent:
        """Send `request` and return the response. If it is None, return the next segment."""
        deadline = monotonic() + TIMEOUT_SECONDS
        try:
            process = self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOTSTRAP_CODE, str(Path(__file__).parents[2])],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # only the app receives SIGINT; it then kills its workers
            )
            assert process.stdin and process.stdout
            if self._pool.is_aborted:  # while the process was starting
                process.kill()
            if request:
                process.stdin.write(json.dumps(request).encode() + b"\n")
                process.stdin.flush()
            while (line := process.stdout.readline()) == OCR_PAGE_NOTICE:
                self._has_models = self._pool.has_started_ocr = True
                deadline = monotonic() + 0.9 * OCR_TIMEOUT_SECONDS  # the worker's began earlier
            return metadata.decode_content(line)
        except OSError, ValueError:
            self._kill_and_reap_subprocess()
            return ExtractedContent(error_key="too_slow" if monotonic() >= deadline else "failed")

    def _kill_and_reap_subprocess(self) -> None:
        process, self._process, self._has_models = self._process, None, False
        if process:
            _kill_and_reap_process(process)


def _choose_worker_count(task_count: int, with_ocr: bool) -> int:
    core_count = min(os.process_cpu_count() or 1, MAX_WORKER_COUNT)
    if not with_ocr:
        return min(core_count, (task_count + 3) // 4)
    with suppress(AttributeError, ValueError, OSError):  # Windows has no sysconf
        memory_bytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        core_count = min(core_count, max(memory_bytes // 2 // _OCR_WORKER_BYTES, 1))
    return min(core_count, task_count)


class WorkerPool:
    def __init__(self, tasks: Sequence[tuple[str, str]], max_chars: int, with_ocr: bool) -> None:
        """Each of `tasks` is a (path, file type) pair."""
        self.max_chars = max_chars
        self.with_ocr = with_ocr
        self.pending_tasks = deque(enumerate(tasks))
        self.results: Queue[tuple[int, ExtractedContent]] = Queue()
        self.result_slots = Semaphore(
            2 * MAX_WORKER_COUNT
        )  # bounds the number of unconsumed results
        self.is_aborted = False
        self.has_started_ocr = False

    def is_last_segment(self, content: ExtractedContent) -> bool:
        return self.max_chars != WHOLE_TEXT or not content.is_truncated

    def run_tasks(
        self, job: Job, on_wait: Callable[[], None]
    ) -> Iterator[tuple[int, ExtractedContent]]:
        """Yield (task index, content) pairs in completion order, and call `on_wait` between."""
        remaining_count = len(self.pending_tasks)
        worker_count = _choose_worker_count(remaining_count, self.with_ocr)
        workers = [_ExtractionThread(self) for _ in range(worker_count)]
        try:
            for worker in workers:
                worker.start()
            while remaining_count:
                job.raise_if_cancelled()
                on_wait()
                with suppress(Empty):
                    task_index, content = self.results.get(timeout=0.05)
                    yield task_index, content
                    self.result_slots.release()
                    remaining_count -= self.is_last_segment(content)
        finally:
            self.is_aborted = remaining_count > 0
            self.pending_tasks.clear()
            self.result_slots.release(2 * MAX_WORKER_COUNT)
            for worker in workers:
                if self.is_aborted:
                    worker.kill_subprocess()
                elif self.with_ocr:
                    worker.join()  # so that the next batch finds its process idle
