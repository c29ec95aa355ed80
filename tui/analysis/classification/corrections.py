"""Persistence of the user's corrections to predicted directories, for later classifications."""

import contextlib
import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from tui.config import locations
from tui.filesystem.entry import Entry
from tui.messages import TidyError
from tui.plan.plan import Plan

FORMAT_VERSION = 1
_MAX_CORRECTION_COUNT = 500


class Corrections(NamedTuple):
    chosen: list[str]  # paths of the files that the user assigned manually
    refused: list[tuple[str, str]]  # (path, predicted directory) of each rejected move


def load_corrections(history_key: bytes) -> Corrections:
    store_path = _get_corrections_path(history_key)
    try:
        record = json.loads(store_path.read_bytes())
        if record["format"] > FORMAT_VERSION:
            raise TidyError("disk.newer_store", file=str(store_path))
        rejections = [
            (path, predicted_directory) for path, predicted_directory in record["refused"]
        ]
        return Corrections(list(record["chosen"]), rejections)
    except OSError:
        return Corrections([], [])
    except ValueError, TypeError, KeyError:
        raise TidyError("disk.damaged_store", file=str(store_path)) from None


def save_corrections(
    plan: Plan, predicted_directories: Mapping[Entry, Entry | None], history_key: bytes
) -> None:
    """Store the differences between the approved `plan` and `predicted_directories`."""
    corrected_paths, rejections = [], []
    for entry, predicted_directory in predicted_directories.items():
        change = plan.changes.get(entry)
        manual_change = change if change and not change.reason.is_overridable else None
        if predicted_directory and entry in plan.skipped_entries:
            rejections.append((entry.path, predicted_directory.path))
        elif manual_change and manual_change.parent not in (
            None,
            predicted_directory,
            entry.parent,
        ):
            corrected_paths.append(plan.get_planned_path(entry))
    if plan.operation_spec.kind != "apply" or not (corrected_paths or rejections):
        return
    # The files have already moved, so a failed save must not be reported as a failed operation.
    with contextlib.suppress(OSError, TidyError):
        previous, store_path = load_corrections(history_key), _get_corrections_path(history_key)
        merged = Corrections(
            [*previous.chosen, *corrected_paths][-_MAX_CORRECTION_COUNT:],
            [*previous.refused, *rejections][-_MAX_CORRECTION_COUNT:],
        )
        locations.make_private_directory(locations.get_state_directory())
        locations.make_private_directory(store_path.parent)
        locations.write_private_file(
            store_path, json.dumps({"format": FORMAT_VERSION, **merged._asdict()}).encode()
        )


def _get_corrections_path(history_key: bytes) -> Path:
    name = sha256(history_key).hexdigest()[:24]
    return locations.get_state_directory() / "corrections" / f"{name}.json"
