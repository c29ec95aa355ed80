"""Score a backend on a request set by the resulting directory tree. See requests/README.md."""

import asyncio
import json
import os
import re
import sys
import tempfile
from collections import Counter
from datetime import date, datetime, timedelta
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from unittest import mock

from tests.fake_weather import run_weather_server
from tests.isolation import isolate_home
from tests.support import apply_plan, open_workspace, write_tree
from tui.events import ToolFinished
from tui.filesystem.extensions import CHINESE_CATEGORY_NAMES, EXTENSIONS_BY_CATEGORY
from tui.filesystem.names import TRASH_DIRECTORY
from tui.job import Job
from tui.messages import set_language
from tui.productivity.notes import NoteStore
from tui.productivity.tasks import TaskStore

_OLD_PATHS = (
    "report.pdf|invoice-2024-03.pdf|notes.txt|budget.xlsx|合同.docx|周报0301.docx|IMG_0001.jpg"
    "|logo.png|Screenshot 2024-03-01 at 10.00.00.png|holiday.mp4|song.mp3|main.py|index.html"
    "|mystery.xyz|backup.zip|setup.exe|report (1).pdf|Work/plan.docx|Work/old.pdf|Old/a.txt"
    "|Old/deep/b.jpg|学习/课件.pptx|Graphics/icon.png|Graphics files/banner.png"
)
_LAST_MONTH_PATHS = "Invoice April.pdf|发票_滴滴.pdf|会议纪要.docx|slides.pptx|IMG_0002.jpg|猫.png"
_TODAY_PATHS = "my essay final.docx|data.csv|todo.md|屏幕截图 2025-01-02.png|clip.mov|zoom.dmg"
_PAPERWORK_FILE = Path(__file__).with_name("requests") / "paperwork-files.json"
_MEGABYTES_BY_PATH = {
    "holiday.mp4": 300,
    "clip.mov": 20,
    "backup.zip": 150,
    "setup.exe": 60,
    "zoom.dmg": 40,
}


class Score(NamedTuple):
    verdict: str  # "right", "missed" (nothing was changed) or "wrong"
    detail: str


def load_cases(file):
    return [json.loads(line) for line in Path(file).read_text("utf-8").splitlines() if line.strip()]


def create_fixture_files(directory):
    """Create the fixture files in `directory` and return the modification time of each path."""
    now = datetime.now()
    last_month = (now.replace(day=1) - timedelta(days=1)).replace(day=15)
    path_groups = (
        (_OLD_PATHS, datetime(now.year - 2, 3, 10)),
        (_LAST_MONTH_PATHS, last_month),
        (_TODAY_PATHS, now),
    )
    modification_times = {
        path: modified_at for paths, modified_at in path_groups for path in paths.split("|")
    }
    (directory / "Empty").mkdir(parents=True)
    for path, modified_at in modification_times.items():
        file = directory / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(path.replace(" (1)", ""), encoding="utf-8")
        if path in _MEGABYTES_BY_PATH:
            os.truncate(file, _MEGABYTES_BY_PATH[path] * 10**6)
        os.utime(file, (modified_at.timestamp(),) * 2)
    return modification_times


def create_paperwork_files(directory):
    """Like `create_fixture_files`, for the cases with `paperwork`."""
    texts_by_path = json.loads(_PAPERWORK_FILE.read_text("utf-8"))
    write_tree(directory, texts_by_path)
    return dict.fromkeys(texts_by_path, datetime.now())


def map_paths_by_inode(directory):
    paths = {
        p.stat().st_ino: p.relative_to(directory).as_posix()
        for p in directory.rglob("*")
        if p.is_file()
    }
    return {
        inode: "trash" if path.startswith(TRASH_DIRECTORY) else path
        for inode, path in paths.items()
    }


def is_in_period(modified_at, period):
    today, day = date.today(), modified_at.date()
    name, _, days = period.partition(":")
    if days:
        return (datetime.now() - modified_at > timedelta(days=float(days))) == (
            name == "older_than"
        )
    previous = today.replace(day=1) - timedelta(days=1)
    return {
        "today": day == today,
        "this_week": day.isocalendar()[:2] == today.isocalendar()[:2],
        "this_month": (day.year, day.month) == (today.year, today.month),
        "last_month": (day.year, day.month) == (previous.year, previous.month),
        "this_year": day.year == today.year,
        "last_year": day.year == today.year - 1,
    }[name]


def build_directory_pattern(destination, path, modified_at):
    ext = path.rpartition(".")[2]
    category = next((name for name, exts in EXTENSIONS_BY_CATEGORY.items() if ext in exts), "Other")
    parts = {
        "<type>": f"({category}|{CHINESE_CATEGORY_NAMES[category]})",
        "<year>": f"([^/]+/)?{modified_at:%Y}",
        "<month>": f"([^/]+/)?{modified_at:%Y}[-/]{modified_at:%m}",
        "<any>": "[^/]+",
    }
    destination = destination.replace("{year}", f"{modified_at:%Y}").replace(
        "{month}", f"{modified_at:%m}"
    )
    return "".join(
        f"{parts.get(p) or re.escape(p)}/" for p in destination.split("/") if p not in ("", ".")
    )


def build_expected_patterns(effects, modification_times, initial_paths):
    """Map each original path to a regex that its final path must match."""

    def find_matching_path(path, globs):
        """Return `path` or its nearest ancestor that matches one of `globs`, or None."""
        for candidate in (PurePosixPath(path), *list(PurePosixPath(path).parents)[:-1]):
            for glob in globs:
                is_glob_match = str(candidate) == path and PurePosixPath("/", path).match(
                    f"/{glob}"
                )
                if is_glob_match or str(candidate) == glob.rstrip("/"):
                    return candidate
        return None

    expected = {path: re.escape(current_path) for path, current_path in initial_paths.items()}
    for effect in effects:
        for path, modified_at in modification_times.items():
            for old, new in effect.get("rename", {}).items():
                if path == old or path.startswith(f"{old}/"):
                    expected[path] = f"(?-i:{re.escape(new + path[len(old) :])})"
            item = find_matching_path(path, effect.get("files", []))
            if not item or find_matching_path(path, effect.get("except", [])):
                continue
            if "when" in effect and not is_in_period(modified_at, effect["when"]):
                continue
            if "to" in effect:
                relative_path = PurePosixPath(path).relative_to(item.parent).as_posix()
                expected[path] = build_directory_pattern(
                    effect["to"], path, modified_at
                ) + re.escape(relative_path)
            else:
                expected[path] = "trash" if effect.get("trash") else re.escape(path)
    return expected


def get_productivity_state():
    return [(task.title, task.done) for task in TaskStore().list_all()], [
        n.text for n in NoteStore().list_all()
    ]


def find_productivity_mismatches(case, initial_state):
    tasks, notes = list(initial_state[0]), list(initial_state[1])
    if "finished" in case:
        tasks[case["finished"] - 1] = (tasks[case["finished"] - 1][0], True)
    if "removed" in case:
        del tasks[case["removed"] - 1]
    new_task, new_note = TaskStore().list_all()[-1:], NoteStore().list_all()[-1:]
    if expected := case.get("task"):
        is_match = all(
            v.lower() in getattr(task, k).lower() for k, v in expected.items() for task in new_task
        )
        tasks.append((new_task[0].title, False) if new_task and is_match else None)
    if "note" in case:
        is_match = new_note and case["note"].lower() in new_note[0].text.lower()
        notes.append(new_note[0].text if is_match else None)
    return [] if get_productivity_state() == (tasks, notes) else [f"desk: {new_task} {new_note}"]


async def run_conversation(workspace, case):
    emitted_events, reply_parts = [], []
    for text in [case["say"]] if isinstance(case["say"], str) else case["say"]:
        turn_result = await workspace.run_turn(text, emitted_events.append)
        reply_parts += [turn_result.reply, turn_result.status_text]
    return [event for event in emitted_events if isinstance(event, ToolFinished)], "\n".join(
        reply_parts
    )


def score_case(case, config=""):
    """Run `case` in an isolated home and working directory. `config` may configure a model."""
    with (
        tempfile.TemporaryDirectory() as root,
        run_weather_server() as weather,
        mock.patch.dict(os.environ),
    ):
        isolate_home(root)
        set_language("en")
        return _run_and_score_case(case, Path(root, "Desktop"), f"{config}\n{weather.config}")


def _run_and_score_case(case, directory, config):
    create_files = create_paperwork_files if case.get("paperwork") else create_fixture_files
    modification_times = create_files(directory)
    original_paths = map_paths_by_inode(directory)
    TaskStore().add("buy milk")
    TaskStore().add("交作业")
    NoteStore().save("wifi password is on the fridge")
    workspace = open_workspace(directory, config)
    if case.get("tidied"):
        workspace.staging.stage_tidy(Job())
        apply_plan(workspace)
    initial_paths, productivity_state = map_paths_by_inode(directory), get_productivity_state()
    calls, reply = asyncio.run(run_conversation(workspace, case))
    assert map_paths_by_inode(directory) == initial_paths, "files changed without approval"
    selected_paths = sorted(entry.path for entry in workspace.agent.state.last_selection)
    has_plan = bool(workspace.staging.plan.changes)
    if has_plan:
        apply_plan(workspace)
    final_paths = map_paths_by_inode(directory)
    assert final_paths.keys() == initial_paths.keys(), "a file was lost"
    effects = case.get("expect", [])
    expected = build_expected_patterns(
        effects, modification_times, {original_paths[i]: path for i, path in initial_paths.items()}
    )
    mismatches = [
        f"{original_paths[inode]} → {path}"
        for inode, path in final_paths.items()
        if not re.fullmatch(expected[original_paths[inode]], path, re.IGNORECASE)
    ]
    expected_created = {effect["mkdir"] for effect in effects if "mkdir" in effect}
    mismatches += [
        f"no folder {name}" for name in expected_created if not (directory / name).is_dir()
    ]
    expected_removed = {effect["rmdir"] for effect in effects if "rmdir" in effect}
    mismatches += [
        f"{name} is still there" for name in expected_removed if (directory / name).exists()
    ]
    if has_plan and not effects:
        mismatches.append("a plan was staged")
    mismatches += find_productivity_mismatches(case, productivity_state)
    if mismatches:
        changed = has_plan or get_productivity_state() != productivity_state
        return Score("wrong" if changed else "missed", f"{mismatches[:4]} | {reply[:300]!r}")
    successful_calls = [event.call for event in calls if event.result.is_success]
    cities = [str(call.arguments.get("city", "")).lower() for call in successful_calls]
    is_answer_correct = (
        all(text.lower() in reply.lower() for text in case.get("reply", []))
        and ("selected" not in case or selected_paths == sorted(case["selected"]))
        and ("calls" not in case or case["calls"] in [call.name for call in successful_calls])
        and ("city" not in case or any(case["city"].lower() in city for city in cities))
    )
    return Score("right" if is_answer_correct else "missed", repr(reply[:300]))


def score_cases(cases, config="", *, verbose=False):
    verdict_counts = Counter()
    for case in cases:
        verdict, detail = score_case(case, config)
        verdict_counts[verdict] += 1
        if verbose and verdict != "right":
            print(f"{verdict}: {case['say']}\n    {detail}", flush=True)
    return verdict_counts


if __name__ == "__main__":
    for file in (word for word in sys.argv[1:] if word != "-v"):
        verdict_counts = score_cases(load_cases(file), verbose="-v" in sys.argv)
        print(
            file,
            *(f"{verdict} {verdict_counts[verdict]}" for verdict in ("right", "missed", "wrong")),
        )
