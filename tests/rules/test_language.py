import os
import tempfile
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.content.documents import build_mp3
from tests.support import (
    apply_plan,
    call_tool,
    get_staged_paths,
    open_workspace,
    read_tree,
    run_cli,
    write_config,
    write_tree,
)
from tui.config.save import format_rule_toml
from tui.job import Job
from tui.messages import TidyError, UsageError, set_language
from tui.rules import units

BINARY_CONTENT = bytes(range(256))


def build_rules_config(*rules):
    return "\n".join(format_rule_toml(f"r{n}", rule) for n, rule in enumerate(rules, 1))


def apply_rules(directory, files, *rules):
    """Apply `rules`, assert that a second run is a no-op, and return the moves and reasons."""
    workspace = open_workspace(write_tree(directory, files), build_rules_config(*rules))
    plan, moves = workspace.staging.stage_tidy(Job()), get_staged_paths(workspace)
    reasons = {entry.path: change.reason.text for entry, change in plan.changes.items()}
    reasons |= {entry.path: reason for entry, reason in plan.iter_kept_and_blocked_entries()}
    if plan:
        assert not apply_plan(workspace).failures
    second_workspace = open_workspace(directory)
    assert not second_workspace.staging.stage_tidy(Job()), get_staged_paths(second_workspace)
    return moves, reasons


def test_parses_sizes_durations_and_dates():
    sizes = ["100MB", "1.5 GiB", "2k", "1,500 bytes", "１０兆", 7]
    assert list(map(units.parse_size, sizes)) == [10**8, 3 * 2**29, 2000, 1500, 10**7, 7]
    assert [units.parse_duration(a) / 86_400 for a in ("30d", "2 Weeks", "12h", "3天")] == [
        30,
        14,
        0.5,
        3,
    ]
    assert len({units.parse_timestamp(d) for d in ("2026-03-01", "2026/3/1", "2026年3月1日")}) == 1
    for parse, value in [
        (units.parse_size, "1,5 GB"),
        (units.parse_duration, "6m"),
        (units.parse_timestamp, "01/02/2026"),
    ]:
        with pytest.raises(TidyError):
            parse(value)


@pytest.mark.parametrize(
    ("rule", "expected_message"),
    [
        ({"extention": "pdf", "to": "A"}, "extention. Did you mean extension"),
        ({"unless": {"globb": "a"}, "to": "A"}, "unless: There is no key globb. Did you mean glob"),
        ({"to": "{yaer}"}, "to: There is no field {yaer}. Did you mean {year}"),
        ({"rename": "{stem.__class__}"}, "rename: There is no field"),
        (
            {"category": "Imgs", "to": "A"},
            "category: There is no category Imgs. Did you mean Images",
        ),
        ({"older_than": 30, "trash": True}, "older_than: 30 is not an age"),
        ({"in_folder": "A", "trash": True}, "needs a condition"),
        ({"name_contains": ["a", ""], "trash": True}, "name_contains needs text"),
        ({"text_contains": " ", "trash": True}, "text_contains needs text"),
        ({"extension": "*", "trash": True}, "extension: "),
        ({"regex": "(", "to": "A"}, "regex: The regex ( is not valid"),
        ({"regex": "((a{999}){999}){999}", "to": "A"}, "takes too long"),
        ({"glob": "A/*.pdf", "to": "B"}, "in_folder"),
        ({"glob": "[" * 1001, "to": "B"}, "at most 1,000 characters"),
        ({"to": "../A"}, "to: A path cannot have .."),
        ({"to": "A\\B"}, "backslash"),
        ({"rename": "A/{stem}"}, "rename: A name cannot have a slash"),
    ],
)
def test_invalid_rule_reports_file_and_key_and_changes_nothing(directory, rule, expected_message):
    file = write_config(build_rules_config({"extension": "pdf", "to": "Fine"}, rule))
    result = run_cli(write_tree(directory, ["a.pdf"]), "--tidy", "--yes")
    assert (result.exit_status, list(read_tree(directory))) == (2, ["a.pdf"])
    assert (
        str(file) in result.stderr and "r2" in result.stderr and expected_message in result.stderr
    )


@pytest.mark.parametrize(
    "condition",
    [
        {"starts_with": "ERTRÄGE"},
        {"ends_with": "äge 1"},
        {"name_contains": ["x", "träge"]},
        {"glob": "erträge ?.pdf"},
        {"regex": r"^ertr.ge \d"},
        {"extension": "doc, .Pdf"},
        {"category": "文档"},
        {"unless": {"extension": "jpg"}},
    ],
)
def test_conditions_ignore_case_and_form(directory, condition):
    name = "Ertra\u0308ge 1.PDF"
    moves, reasons = apply_rules(directory, [name, "b.jpg"], condition | {"to": "A"})
    assert moves == {name: f"A/{name}", "b.jpg": "Images/b.jpg"}
    assert (reasons[name], reasons["b.jpg"]) == ("rule r1", "by type")


def test_match_does_not_span_two_names(directory):
    files = ["a\nb.txt", "ｂ.txt", "ﬃ.txt", "z.tx"]
    rules = {"name_contains": "txtb", "trash": True}, {"starts_with": ["B", "z"], "to": "A"}
    moves, _ = apply_rules(directory, files, *rules, {"glob": "[ef]*i.*", "to": "B"})
    assert [moves[name].partition("/")[0] for name in files] == ["Documents", "A", "B", "A"]


def test_template_normalizes_no_break_space(directory):
    assert apply_rules(directory, ["a.txt"], {"to": "My\xa0Files"})[0] == {
        "a.txt": "My Files/a.txt"
    }


def test_regex_timeout_is_an_error(directory):
    write_config(build_rules_config({"regex": r"^(a|a?)+(?<!b)\1$", "trash": True}))
    result = run_cli(write_tree(directory, ["a" * 60 + ".txt"]), "--tidy", "--yes")
    assert result.exit_status == 1 and "takes too long" in result.stderr


def test_chained_rules_converge_in_one_run(directory):
    moves, reasons = apply_rules(
        directory,
        ["scan1.pdf", "IMG_1.jpg", "IMG_1.xmp", "setup.exe"],
        {"starts_with": "scan", "to": "Inbox"},
        {"in_folder": "inbox", "rename": "Bill {counter}", "to": "Bills"},
        {"starts_with": "IMG", "rename": "photo {stem}"},
        {"in_folder": "Installers", "extension": "exe", "trash": True},
    )
    assert moves == {
        "scan1.pdf": "Bills/Bill 1.pdf",
        "IMG_1.jpg": "Images/photo IMG_1.jpg",
        "IMG_1.xmp": "Images/photo IMG_1.xmp",
        "setup.exe": "trash",
    }
    assert reasons["scan1.pdf"] == "rule r1, then rule r2"
    assert reasons["setup.exe"] == "by type, then rule r4"
    assert sorted(os.listdir(directory)) == [".tidy-trash", "Bills", "Images"]


@pytest.mark.parametrize(
    "rules",
    [
        [{"regex": r"(?P<a>\w+)-(?P<b>\w+)", "rename": "{b}-{a}"}],
        [{"glob": "*", "to": "A"}, {"in_folder": "A", "to": "."}],
    ],
)
def test_cyclic_rules_do_not_move_file(directory, rules):
    moves, reasons = apply_rules(directory, ["x-y.txt"], *rules)
    assert not moves and "on every run" in reasons["x-y.txt"]


def test_counter_continues_from_existing_files(directory):
    rule = {"subfolders": True, "to": "Scans", "rename": "Scan {counter}"}
    moves, _ = apply_rules(
        directory, ["Scans/Scan 03.txt", "Scans/Scan 09.txt", "a.txt", "b.txt"], rule
    )
    assert moves == {"a.txt": "Scans/Scan 10.txt", "b.txt": "Scans/Scan 11.txt"}


def test_stem_directory_ignores_conflict_number(directory):
    moves, _ = apply_rules(directory, ["a.txt", "a/a.txt"], {"subfolders": True, "to": "{stem}"})
    assert moves == {"a.txt": "a/a (2).txt"}


RULES = st.builds(
    lambda scope, conditions, action: scope | conditions | action,
    st.sampled_from([{}, {}, {"subfolders": True}, {"in_folder": "A"}, {"in_folder": "Documents"}]),
    st.sampled_from([{}, {"extension": "txt"}, {"starts_with": "a"}, {"name_contains": "x"}]),
    st.one_of(
        st.just({"keep": True}),
        st.builds(lambda to: {"to": to}, st.sampled_from(["A", "Other", "A/{ext}", "{category}"])),
        st.fixed_dictionaries(
            {"rename": st.sampled_from(["x {stem}", "{date}", "{counter} {stem}", "a{counter}"])},
            optional={"to": st.sampled_from(["A", "B/{year}", "."])},
        ),
    ),
)


@settings(max_examples=60)
@given(st.lists(RULES, min_size=1, max_size=3))
def test_generated_rules_converge(tmp_path, rules):
    files = ["a.txt", "b.txt", "x.zzz", "A/a.txt", "Other/c.txt", "a.mkv", "a.en.srt"]
    directory = tempfile.mkdtemp(dir=tmp_path)
    apply_rules(directory, files, *rules)
    assert sorted(filter(None, read_tree(directory).values())) == sorted(files)


def test_unmounted_disk_fails_only_its_rule(directory):
    rule = {"extension": "pdf", "to": "/no-such-disk/archive/{year}"}
    write_config(build_rules_config(rule))
    result = run_cli(write_tree(directory, ["a.pdf", "b.jpg"]), "--tidy", "--yes", "--json")
    assert (result.exit_status, sorted(read_tree(directory))) == (1, ["Images/b.jpg", "a.pdf"])
    assert result.json["failed"][0]["reason"].startswith(
        "rule r1: /no-such-disk/archive is not there"
    )


def test_skips_rule_scoped_to_other_directory_or_project(directory):
    rules = [{"in_folder": scope, "to": "A"} for scope in ("~/Desktop", "app", "missing")]
    assert apply_rules(directory, ["a.pdf", "app/package.json"], *rules)[0] == {
        "a.pdf": "Documents/a.pdf"
    }


def test_directory_exception_is_recursive(directory):
    rule = {"subfolders": True, "extension": "log", "unless": {"in_folder": "Keep"}, "trash": True}
    assert apply_rules(directory, ["A/a.log", "Keep/deep/b.log"], rule)[0] == {"A/a.log": "trash"}


def test_out_of_range_mtime_has_no_date(directory):
    workspace = open_workspace(
        write_tree(directory, ["a.txt", "b.txt"]), build_rules_config({"to": "{year}"})
    )
    first, second = workspace.staging.snapshot.get_children(workspace.staging.snapshot.root)
    first.mtime_ns, second.mtime_ns = 0, 2**62 * 10**9
    plan = workspace.staging.stage_tidy(Job())
    assert (
        not plan
        and [reason for _, reason in plan.iter_kept_and_blocked_entries()]
        == ["rule r1: has no year"] * 2
    )


def test_tag_values_are_sanitized_and_stay_inside_root(directory, tmp_path):
    songs = {
        "1.mp3": build_mp3("../x", "AC/DC"),
        "2.mp3": build_mp3("CON", "nas"),
        "3.mp3": build_mp3("Song"),
    }
    text = (
        build_rules_config({"to": "{artist}", "rename": "{title}"})
        + f'[places]\nnas = "{tmp_path}"'
    )
    workspace = open_workspace(write_tree(directory, songs), text)
    plan = workspace.staging.stage_tidy(Job())
    assert get_staged_paths(workspace) == {"1.mp3": "AC_DC/_x.mp3", "2.mp3": "nas/CON_.mp3"}
    assert [reason for _, reason in plan.iter_kept_and_blocked_entries()] == [
        "rule r1: has no artist"
    ]


@pytest.mark.parametrize(
    ("rule", "expected_directory"),
    [
        ({"smaller_than": "1KB", "unless": {"category": "Images"}, "trash": True}, "Images"),
        ({"extension": "xmp", "to": "A"}, "Images"),
        ({"extension": "jpg", "to": "A"}, "A"),
        ({"extension": ["jpg", "cr2"], "trash": True}, "trash"),
        ({"extension": "xmp", "keep": True}, None),
    ],
)
def test_rule_matching_part_of_file_group(directory, rule, expected_directory):
    moves, _ = apply_rules(directory, ["a.cr2", "a.jpg", "a.xmp"], rule)
    assert [path.partition("/")[0] for path in moves.values()] == (
        [expected_directory] * 3 if expected_directory else []
    )


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({"extension": "xmp"}, {"a.xmp", "b.xmp"}),
        ({"extension": "jpg"}, {"a.jpg"}),
        ({"extension": "cr2"}, {"a.cr2", "b.cr2", "b.xmp"}),
        ({"extension": "cr2", "unless": {"extension": "xmp"}}, {"a.cr2", "b.cr2"}),
        ({"category": "Images", "unless": {"extension": "jpg"}}, {"a.cr2", "b.cr2", "b.xmp"}),
    ],
)
def test_trash_rule_takes_its_matches_and_their_dependants(directory, conditions, expected):
    names = ["a.cr2", "a.jpg", "a.xmp", "b.cr2", "b.xmp"]
    moves, _ = apply_rules(directory, names, conditions | {"trash": True})
    assert moves == {name: "trash" if name in expected else f"Images/{name}" for name in names}


def test_remaining_members_pass_through_chained_rules_in_one_run(directory):
    moves, _ = apply_rules(
        directory,
        ["a.cr2", "a.jpg"],
        {"extension": "cr2", "trash": True},
        {"extension": "jpg", "to": "Inbox"},
        {"in_folder": "Inbox", "to": "Photos", "rename": "photo {stem}"},
    )
    assert moves == {"a.cr2": "trash", "a.jpg": "Photos/photo a.jpg"}


def test_sidecar_matched_by_size_is_kept_with_reason(directory):
    workspace = open_workspace(write_tree(directory, {"Film.mkv": "x" * 2000, "Film.srt": "x"}))
    call_tool(workspace, "delete_files", smaller_than="1KB")
    assert not get_staged_paths(workspace)
    assert (
        "only with its MKV file" in next(workspace.staging.plan.iter_kept_and_blocked_entries())[1]
    )


@pytest.mark.parametrize(
    ("first", "second", "expected_path"),
    [
        ({"keep": True}, {"trash": True}, None),
        ({"keep": True}, {"to": "B"}, None),
        ({"to": "A"}, {"trash": True}, None),
        ({"to": "A"}, {"to": "B"}, "B/a.txt"),
    ],
)
def test_an_unreadable_file_is_reported_and_never_trashed_by_a_later_rule(
    directory, first, second, expected_path
):
    rules = first | {"text_contains": "tax"}, second | {"extension": "txt"}
    moves, reasons = apply_rules(directory, {"a.txt": BINARY_CONTENT}, *rules)
    assert moves.get("a.txt") == expected_path
    assert "unreadable" in reasons["a.txt"]


def test_other_directory_is_sorted_again_and_removed_when_empty(directory):
    apply_rules(directory, ["其他/a.pdf", "其他/b.zzz"], {"extension": "zzz", "to": "Z"})
    assert sorted(read_tree(directory)) == ["Z/b.zzz", "文档/a.pdf"]


def test_two_other_directories_are_not_merged(directory):
    assert apply_rules(directory, ["其他/a.zzz", "Other/b.zzz"])[0] == {}


def test_category_directories_use_one_language(directory):
    set_language("zh")
    rules = {"starts_with": "a", "to": "Documents"}, {"starts_with": "b", "to": "{category}/B"}
    apply_rules(directory, ["a.pdf", "b.jpg", "c.pdf", "d.mp4"], *rules)
    assert sorted(os.listdir(directory)) == ["Documents", "Images", "Videos"]


def test_tidying_a_draft_again_gives_the_same_draft(directory):
    rule = {"extension": "txt", "to": "A", "rename": "{counter} {stem}"}
    workspace = open_workspace(write_tree(directory, ["a.txt", "b.jpg"]), build_rules_config(rule))
    for _ in range(2):
        workspace.staging.stage_tidy(Job())
        assert get_staged_paths(workspace) == {"a.txt": "A/1 a.txt", "b.jpg": "Images/b.jpg"}
        assert workspace.staging.plan.counts.made == 2


def test_ages_count_from_the_modification_time(directory):
    write_tree(directory, ["old.txt", "new.txt"])
    os.utime(directory / "old.txt", (time.time(), time.time() - 31 * 86_400))
    rules = {"older_than": "30d", "to": "Old"}, {"newer_than": "1 hour", "keep": True}
    assert apply_rules(directory, [], *rules)[0] == {"old.txt": "Old/old.txt"}


def test_rule_matches_conflict_number_in_same_plan(directory):
    files = [f"In/{n}/a.txt" for n in range(12)]
    collect_rule = {"in_folder": "In", "subfolders": True, "to": "All"}
    moves, _ = apply_rules(
        directory, files, collect_rule, {"in_folder": "All", "ends_with": "(2)", "to": "Two"}
    )
    others = {f"All/a ({n}).txt" for n in range(3, 13)}
    assert set(moves.values()) == {"All/a.txt", "Two/a (2).txt", *others}


def test_rule_matches_conflict_number_despite_cyclic_rule(directory):
    cyclic_rule = {"in_folder": "Other", "rename": "{stem} x", "to": "."}
    numbered = {"in_folder": "Documents", "ends_with": "(2)", "to": "Two"}
    moves, _ = apply_rules(directory, ["a.txt", "Documents/a.txt", "x.zzz"], numbered, cyclic_rule)
    assert moves == {"a.txt": "Two/a (2).txt"}


def test_rule_matches_conflict_number_in_other_directory(directory):
    moves, _ = apply_rules(directory, ["a.zzz", "Other/a.zzz"], {"glob": "* (?).*", "to": "Copies"})
    assert moves == {"a.zzz": "Copies/a (2).zzz"}


@pytest.mark.parametrize(
    "config",
    [
        '[rules.a]\nto = "$HOME/Papers"',
        '[rules.a]\nto = "%USERPROFILE%/Papers"',
        '[rules.a]\nin_folder = "$HOME"\nto = "Papers"',
        '[categories]\nA = ["pdf"]\nB = [".PDF"]',
    ],
)
def test_rejects_ambiguous_config(directory, config):
    with pytest.raises(UsageError, match=r"not filled in|in both"):
        open_workspace(directory, config)


@pytest.mark.parametrize(
    ("value", "english", "chinese"),
    [("30d", "30 days", "30 天"), ("1 年", "1 year", "1 年"), ("1.5 Weeks", "1.5 weeks", "1.5 周")],
)
def test_formats_duration_in_current_language(directory, value, english, chinese):
    os.utime(write_tree(directory, ["a.txt"]) / "a.txt", (0, 0))
    workspace = open_workspace(directory)
    for code, expected in (("en", english), ("zh", chinese)):
        set_language(code)
        assert expected in call_tool(workspace, "move_files", older_than=value, to=code).summary


@pytest.mark.parametrize(
    ("template", "other", "expected"),
    [
        ("{stem} {counter}", "Budget 2024.pdf", "a 1.txt"),
        ("{stem} {counter}", "order 88213.pdf", "a 1.txt"),
        ("{stem} {counter}", "Chapter 7.pdf", "a 8.txt"),
        ("Trip {counter}", "Trip 2024.pdf", "Trip 1.txt"),
        ("Trip {counter}", "Trip 3456.pdf", "Trip 3457.txt"),
    ],
)
def test_counter_ignores_unrelated_numbers(directory, template, other, expected):
    workspace = open_workspace(write_tree(directory, ["a.txt", other]))
    call_tool(workspace, "rename_files", extension="txt", template=template)
    assert get_staged_paths(workspace) == {"a.txt": expected}
