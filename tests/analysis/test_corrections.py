import json

import pytest

from tests.plan_helpers import get_entry, stage_changes
from tests.support import open_workspace, write_tree
from tui.analysis.classification.corrections import load_corrections, save_corrections
from tui.config import locations
from tui.messages import TidyError


@pytest.mark.parametrize(
    ("file_text", "expected_error"), [('{"format": 2}', "newer"), ("[", "damaged")]
)
def test_corrections_are_versioned_and_unsupported_file_is_not_overwritten(
    directory, file_text, expected_error
):
    workspace = open_workspace(write_tree(directory, ["a.pdf", "Guess/"]))
    plan = stage_changes(workspace, {"a.pdf": "Chosen/"})
    predicted_directories = {get_entry(workspace, "a.pdf"): get_entry(workspace, "Guess")}
    save_corrections(plan, predicted_directories, workspace.staging.journal.get_history_key())
    [file] = (locations.get_state_directory() / "corrections").iterdir()
    assert json.loads(file.read_text())["format"] == 1
    assert load_corrections(workspace.staging.journal.get_history_key()).chosen == ["Chosen/a.pdf"]
    file.write_text(file_text)
    save_corrections(plan, predicted_directories, workspace.staging.journal.get_history_key())
    with pytest.raises(TidyError, match=expected_error):
        load_corrections(workspace.staging.journal.get_history_key())
    assert file.read_text() == file_text
