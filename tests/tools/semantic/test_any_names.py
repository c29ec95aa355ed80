import tempfile

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import apply_plan, open_workspace, read_tree, write_tree
from tests.tools.semantic.corpus import call_tool_successfully

FRAGMENTS = st.sampled_from(
    [*"-_ .+{}\n😀é１²", "\udcff", "\u202e", "con", "Apollo", "scan", "2024", "发票", "项目", "ß"]
)
STEMS = st.lists(FRAGMENTS, min_size=1, max_size=4).map("".join).filter(lambda s: s.strip(". "))
FILES = st.dictionaries(
    st.tuples(st.sampled_from(["", "", "", "A/", "2024/", "😀/", "A/B/"]), STEMS).map(
        lambda parts: f"{parts[0]}{parts[1]}.txt"
    ),
    st.lists(FRAGMENTS, max_size=8).map("".join),
    min_size=1,
    max_size=16,
)
CALLS = st.sampled_from(
    [
        ("file_by_example", {}),
        ("group_files", {}),
        ("group_files", {"folders": ["A", "Apollo", "发票"]}),
        ("name_files", {}),
        ("name_files", {"template": "title_date"}),
    ]
)


@settings(max_examples=60)
@given(FILES, CALLS)
def test_tools_preserve_files_with_arbitrary_names_and_text(tmp_path, files, tool_call):
    directory = write_tree(tempfile.mkdtemp(dir=tmp_path), files | {"A/first.txt": "x"})
    before = sorted(read_tree(directory).values())
    workspace = open_workspace(directory)
    call_tool_successfully(workspace, tool_call[0], **tool_call[1])
    if workspace.staging.plan:
        assert not apply_plan(workspace).failures
    assert sorted(read_tree(directory).values()) == before
