"""The `--demo` command: a scripted session with the real agent, on temporary files and stores."""

import tempfile
from pathlib import Path

from tui.cli.output import CommandOutput
from tui.cli.repl import PlainRepl
from tui.config import locations
from tui.config.settings import Config
from tui.messages import t
from tui.workspace import Workspace

_SAMPLE_FILES = (
    "report.pdf notes.txt data.xlsx photo.jpg screenshot.png demo.mp4 Main.java index.html"
    " mystery.xyz"
).split()
_PRODUCTIVITY_REQUESTS = (
    "帮我记下来周五18:00前交软件工程作业",
    "帮我记一下明天上午复习智能体课件",
    "我有哪些任务",
    "完成第1个任务",
    "广州天气怎么样",
    "计算 (12 + 8) * 3 / 2",
    "记一下：Agent循环是理解、工具调用、观察、回复",
    "导出任务",
)


def run_demo(config: Config, output: CommandOutput) -> int:
    """Run the demo. Only the weather service and the language are taken from `config`."""
    script = iter([*_PRODUCTIVITY_REQUESTS, *t("cli.demo_script").split("|")])

    def read_script_line(prompt: str) -> str:
        line = next(script, "quit")
        output.print_message(f"\n{prompt}{line}")
        return line

    parser_api = config.api._replace(base_url="")
    demo_config = config._replace(api=parser_api, ignore=[], places={}, categories={}, rules=[])
    with (
        tempfile.TemporaryDirectory(prefix="tidy-demo-") as temporary_root,
        locations.override_storage_directories(Path(temporary_root)),
    ):
        directory = Path(temporary_root, "Desktop")
        directory.mkdir()
        for name in _SAMPLE_FILES:
            (directory / name).touch()
        PlainRepl(Workspace(str(directory), demo_config), output, read_script_line).run()
    output.print_message(t("cli.demo_end"))
    output.clear_status_and_emit_json()
    return 0
