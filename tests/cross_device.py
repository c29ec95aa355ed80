import errno
import os

import pytest

from tui.executor import cross_device, rename, step_paths, step_runner, temporary_files


@pytest.fixture
def nas(tmp_path, monkeypatch):
    """Return a directory on a simulated second device: renames into or out of it raise EXDEV."""
    path = tmp_path / "nas"
    path.mkdir()
    simulate_other_device(monkeypatch, "nas")
    return path


def simulate_other_device(monkeypatch, directory_name):
    def is_on_other_device(path):
        return directory_name in os.fsdecode(path).split(os.sep)

    def rename_within_device(source, target):
        if is_on_other_device(os.path.dirname(source)) != is_on_other_device(
            os.path.dirname(target)
        ):
            raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
        rename.rename_no_replace(source, target)

    for module in (step_runner, cross_device, temporary_files):
        monkeypatch.setattr(module, "rename_no_replace", rename_within_device)
    monkeypatch.setattr(
        step_paths.StepPathResolver,
        "_get_device_id",
        lambda _, directory: is_on_other_device(directory),
    )
