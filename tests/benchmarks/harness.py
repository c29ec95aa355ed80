"""Shared benchmark utilities: temporary directories, process timing and the results table."""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.isolation import isolate_home

TIDY_COMMAND = [str(Path(sys.executable).with_name("tidy-tui"))]
EXTENSIONS = (
    "pdf docx txt xlsx jpg png heic mp4 mkv mp3 flac py json html zip 7z dmg exe xyz".split()
)
_WORDS = {
    "en": "report invoice photo notes draft final scan meeting budget trip lecture backup".split(),
    "zh": "报告 发票 照片 笔记 草稿 终稿 扫描 会议 预算 旅行 课件 备份".split(),
}


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # peak resident memory
    output: str = ""
    max_input_latency: float = 0.0  # TUI only: maximum key-to-render latency, in seconds


class BenchmarkHarness:
    def __init__(self, root, *, quick=False, seed=0):
        """If `quick` is True, divide input sizes by 10 for a smoke test."""
        self.root = Path(root)
        self.quick = quick
        self.random = random.Random(seed)
        self.reset_home()
        # An installed package has cached bytecode, so ignore this shell's setting.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        package = Path(__file__).parents[2] / "tui"
        subprocess.run([sys.executable, "-m", "compileall", "-q", package], check=True)

    def scale_size(self, size):
        return max(size // 10, 1) if self.quick else size

    def reset_home(self):
        """Switch this process and its children to an empty home directory, with no config, history
        or cache.
        """
        self.home = Path(tempfile.mkdtemp(prefix="home-", dir=self.root))
        isolate_home(self.home)

    def create_directory(self):
        return Path(tempfile.mkdtemp(prefix="files-", dir=self.root))

    def generate_filenames(self, file_count, language="en"):
        choose, words = self.random.choice, _WORDS[language]
        return [
            f"{choose(words)}_{choose(words)}_{i}.{choose(EXTENSIONS)}" for i in range(file_count)
        ]

    def create_files(self, paths):
        """Create a directory of empty files. `paths` is a list of paths, or the number of files of
        mixed types to generate.
        """
        directory = self.create_directory()
        paths = self.generate_filenames(paths) if isinstance(paths, int) else paths
        for parent in {os.path.dirname(path) for path in paths}:
            (directory / parent).mkdir(parents=True, exist_ok=True)
        for path in paths:
            os.close(os.open(f"{directory}/{path}", os.O_CREAT | os.O_WRONLY, 0o644))
        os.sync()
        return directory

    def remove_directory(self, directory):
        shutil.rmtree(directory)
        os.sync()

    def write_config(self, text):
        file = self.create_directory() / "config.toml"
        file.write_text(text, encoding="utf-8")
        return file

    def find_executable(self, name):
        """Return the path of executable `name`, from the environment variable `name.upper()` or
        from PATH.
        """
        executable = os.environ.get(name.upper()) or shutil.which(name)
        if not executable:
            self.print_row(name, "not installed, so not compared")
        return executable

    def time_command(self, *command, expected_statuses=(0,)):
        """Run `command` as a subprocess and return its Timing."""
        with (
            tempfile.TemporaryFile() as output_file,
            tempfile.NamedTemporaryFile("r") as metrics_file,
        ):
            # A child inherits its parent's peak RSS, so a minimal process spawns the command.
            runner = [sys.executable, "-IS", str(Path(__file__).with_name("measure_process.py"))]
            argv = [*runner, metrics_file.name, *map(str, command)]
            subprocess.run(
                argv, stdin=subprocess.DEVNULL, stdout=output_file, stderr=output_file, check=True
            )
            seconds, kilobytes, status = metrics_file.read().split()
            output_file.seek(0)
            text = output_file.read().decode(errors="replace")
        if int(status) not in expected_statuses:
            raise RuntimeError(f"{command} exited with {status}: {text[-500:]}")
        return Timing(float(seconds), int(kilobytes) / 1024, text)

    def time_tidy(self, *arguments, expected_statuses=(0,)):
        return self.time_command(
            *TIDY_COMMAND, "--offline", *arguments, expected_statuses=expected_statuses
        )

    def measure_median(self, measure, run_count=5):
        """Return the median time and peak memory of `run_count` calls to `measure`, which does its
        own setup and returns a Timing.
        """
        timings = [measure() for _ in range(1 if self.quick else run_count)]
        seconds = statistics.median(timing.seconds for timing in timings)
        return Timing(seconds, max(timing.megabytes for timing in timings), timings[-1].output)

    def time_call(self, function):
        """Return the duration of `function()` in this process, in seconds."""
        start_time = time.perf_counter()
        function()
        return time.perf_counter() - start_time

    def print_row(self, label, result, target="", is_target_met=None):
        """Print one row of the results table. `is_target_met` is None if there is no target to
        check.
        """
        if isinstance(result, Timing):
            result = f"{result.seconds:.3f} s, {result.megabytes:.0f} MB"
        verdict = "" if is_target_met is None else "  ok" if is_target_met else "  MISSED"
        print(
            f"  {label:<58} {result}" + (f"  (target {target})" if target else "") + verdict,
            flush=True,
        )
