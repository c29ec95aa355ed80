"""Nothing is deleted or copied through a mount point, even one from the same device."""

import pytest

from tests.plan_helpers import apply_changes, get_failures, stage_changes
from tests.support import apply_plan, open_workspace, read_tree, write_tree
from tui.filesystem import mounts
from tui.messages import TidyError


@pytest.fixture
def declare_mount(tmp_path, monkeypatch):
    def write_mount_table(path):
        escaped_path = str(path).replace(" ", r"\040")
        write_tree(
            tmp_path, {"mounts": f"/dev/a / ext4 rw 0 0\n/dev/a {escaped_path} ext4 rw 0 0\n"}
        )
        monkeypatch.setattr(mounts, "_MOUNT_TABLE_PATH", tmp_path / "mounts")

    return write_mount_table


@pytest.mark.parametrize("destination", ["trash", "far/"])
@pytest.mark.parametrize("mount_point", ["Old", "Old/my disk", "Old/my disk/thesis"])
def test_directory_containing_mount_point_is_not_trashed_or_copied(
    directory, nas, declare_mount, destination, mount_point
):
    workspace = open_workspace(
        write_tree(directory, ["Old/my disk/thesis"]), f'[places]\nfar = "{nas}"'
    )
    declare_mount(directory / mount_point)
    stage_changes(workspace, {"Old": destination})
    assert "mounted" in get_failures(apply_plan(workspace))["Old"]
    assert list(read_tree(directory)) == ["Old/my disk/thesis"] and not read_tree(nas)


def test_the_trash_is_not_emptied_through_a_mount_point(directory, declare_mount):
    workspace = open_workspace(write_tree(directory, ["Old/bound/thesis", "Old/a"]))
    apply_changes(workspace, {"Old": "trash"})
    expected_tree = read_tree(directory)
    declare_mount(next(directory.rglob("bound")))
    with pytest.raises(TidyError, match="is mounted at"):
        workspace.empty_trash()
    assert read_tree(directory) == expected_tree
