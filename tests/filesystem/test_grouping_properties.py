"""Grouping terminates, and produces disjoint and consistent file groups, for any names."""

from graphlib import TopologicalSorter

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import read_tree, run_cli, write_tree
from tui.filesystem import file_groups
from tui.filesystem.entry import DIRECTORY, FILE, Entry

EXTENSIONS = sorted(
    {
        *file_groups._PRIMARIES_BY_EXTENSION,
        *"cr2 png mkv crt flac shp html zip rar z01 r00 001 002".split(),
    }
)
STEMS = ["a", "A", "a.en", "a.cr2", "a.lrv", "a.part1", "a.part2", "a.7z", "é", "e\u0301", ""]
NAMES = st.one_of(
    st.builds("{}.{}".format, st.sampled_from(STEMS), st.sampled_from(EXTENSIONS)),
    st.builds("a.{}".format, st.sampled_from(EXTENSIONS).map(str.upper)),
    st.sampled_from(["a_files/", "a.files/", "a.part1.rar", "a.part2.rar", "a.part1.r00", "a.zip"]),
    st.text("aA.1", min_size=1, max_size=5),
)


def test_primary_extension_table_is_acyclic():
    assert (
        set(TopologicalSorter(file_groups._PRIMARIES_BY_EXTENSION).static_order())
        >= file_groups._PRIMARIES_BY_EXTENSION.keys()
    )


@settings(max_examples=200)
@given(st.sets(NAMES, min_size=10, max_size=40))
def test_file_groups_are_disjoint_and_consistent(names):
    root = Entry(None, "", DIRECTORY)
    entries = [
        Entry(root, n.rstrip("/"), DIRECTORY if n[-1] == "/" else FILE) for n in sorted(names)
    ]
    root.children = sorted(entries, key=lambda entry: entry.key)
    file_groups.assign_file_groups(root.children)
    for entry in entries:
        assert entry.group_members.count(entry) == 1
        assert all(member.file_group is entry.file_group for member in entry.group_members)
        assert not entry.file_group or len(entry.group_members) > 1
    dependencies = {entry: file_groups.find_primary_files(entry) for entry in entries}
    assert set(TopologicalSorter(dependencies).static_order()) == set(entries)


def test_proxy_video_without_its_original_is_sorted(directory):
    names = ["GL01.LRV", "GL02.LRV", "GL02.THM", "GL03.lrv", "GL03.srt"]
    assert run_cli(write_tree(directory, names), "--tidy", "--yes").exit_status == 0
    assert set(read_tree(directory)) == {f"Videos/{name}" for name in names}
