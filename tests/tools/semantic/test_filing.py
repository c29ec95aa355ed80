import pytest

from tests.support import (
    apply_plan,
    call_tool,
    get_staged_paths,
    open_workspace,
    read_tree,
    write_tree,
)
from tests.tools.semantic.corpus import (
    OUTLIER_SUBJECTS,
    SUBJECTS,
    call_tool_successfully,
    generate_examples,
    generate_text,
    generate_top_level_files,
    get_keep_reasons,
)
from tui.analysis.classification import assignment, classifier
from tui.analysis.classification.training_set import has_multiple_custom_directories
from tui.config import locations
from tui.job import Job
from tui.messages import Message
from tui.plan.change import ChangeReason


def stage_by_example(directory, files, /, config=None, **arguments):
    workspace = open_workspace(write_tree(directory, files), config)
    call_tool_successfully(workspace, "file_by_example", **arguments)
    return workspace


def get_destinations(workspace):
    return {
        source: target.rpartition("/")[0] for source, target in get_staged_paths(workspace).items()
    }


def find_entry(workspace, path):
    return workspace.staging.path_resolver.find_entry(workspace.staging.plan, path)


@pytest.mark.parametrize("example_count", [2, 10])
def test_classifies_into_nested_directories_by_content(directory, example_count):
    files, expected_directories = generate_top_level_files(SUBJECTS)
    workspace = stage_by_example(directory, generate_examples(example_count) | files)
    assert get_destinations(workspace) == expected_directories
    plan = workspace.staging.plan
    assert plan.counts.made == 0
    reason = plan.changes[find_entry(workspace, "doc100.txt")].reason
    assert (
        reason.is_content_derived
        and reason.text.startswith("like ")
        and reason.text.endswith(" in Bank")
    )


def test_outliers_are_kept_with_suggestions(directory):
    (files, expected_directories), (outliers, _) = (
        generate_top_level_files(SUBJECTS),
        generate_top_level_files(OUTLIER_SUBJECTS, start=500),
    )
    workspace = stage_by_example(directory, generate_examples(10) | files | outliers)
    assert get_destinations(workspace) == expected_directories
    keep_reasons = workspace.staging.plan.keep_reasons
    assert {e.name for e in keep_reasons} == set(outliers)
    assert all(
        len(keep_reason.suggested_directories) == 3
        and set(keep_reason.suggested_directories) < set(SUBJECTS)
        for keep_reason in keep_reasons.values()
    )


def test_single_directory_rejects_outliers(directory):
    (files, expected_directories), (outliers, _) = (
        generate_top_level_files(["Bank"]),
        generate_top_level_files(OUTLIER_SUBJECTS, 1, start=500),
    )
    assert (
        get_destinations(
            stage_by_example(directory, generate_examples(8, ["Bank"]) | files | outliers)
        )
        == expected_directories
    )


def test_ambiguous_file_is_not_moved(directory):
    ambiguous_examples = {
        f"{name}/doc{name}{n}.txt": generate_text("Bank", name + str(n))
        for name in "XY"
        for n in range(12)
    }
    files, _ = generate_top_level_files(["Bank"], 6)
    assert not get_staged_paths(
        stage_by_example(directory, ambiguous_examples | generate_examples(12, ["Garden"]) | files)
    )


def test_classifies_by_name_without_content(directory):
    patterns = {"Camera": "IMG_{}.jpg", "Slips": "payslip-{}.bin", "课件": "第{}讲课件.bin"}
    files = {f"{f}/{p.format(n)}": "" for f, p in patterns.items() for n in range(10, 18)}
    new_files = {pattern.format(77): f for f, pattern in patterns.items()}
    assert (
        get_destinations(
            stage_by_example(directory, files | dict.fromkeys([*new_files, "holiday.zip"], ""))
        )
        == new_files
    )


def test_matches_year_directory_and_keeps_unseen_year(directory):
    files = {
        f"Bank/{year}/statement-{year}-{month:02}.txt": generate_text("Bank", f"{year}{month}")
        for year in (2023, 2024)
        for month in range(1, 9)
    }
    new_files = {
        f"statement-{year}-11.txt": generate_text("Bank", year) for year in (2023, 2024, 2025)
    }
    assert get_destinations(
        stage_by_example(directory, files | generate_examples(8, ["Garden", "合同"]) | new_files)
    ) == {
        "statement-2023-11.txt": "Bank/2023",
        "statement-2024-11.txt": "Bank/2024",
    }


def test_empty_directories_match_by_name(directory):
    directories = (
        "Invoices/ Taxes/2023/ Taxes/2024/ 合同/ Music/ misc/ Algebra/Notes/ Travel/".split()
    )
    expected = {
        "acme_invoice.bin": "Invoices",
        "电子发票.bin": "Invoices",
        "TaxReturn2024.bin": "Taxes/2024",
        "租房合同终版.bin": "合同",
        "song.mp3": "Music",
    }
    unmatched_names = [
        "misc things.bin",
        "notes.bin",
        "2024.bin",
        "tax 2019.bin",
        "travel invoice.bin",
    ]
    workspace = stage_by_example(directory, [*directories, *expected, *unmatched_names])
    assert get_destinations(workspace) == expected
    assert set(get_keep_reasons(workspace)) == set(unmatched_names)


def test_suggests_grouping_without_directories(directory):
    result = call_tool(
        open_workspace(write_tree(directory, ["a.txt", "app/package.json"])), "file_by_example"
    )
    assert not result.is_success and "group" in result.text


def test_trains_on_external_roots(directory, tmp_path):
    external_root = write_tree(tmp_path / "nas", generate_examples(6))
    files, expected_directories = generate_top_level_files(["Garden"])
    config = f'[places]\narchive = "{external_root}"\ngone = "{tmp_path / "unmounted"}"\n'
    workspace = stage_by_example(directory, files, config)
    assert get_destinations(workspace) == dict.fromkeys(
        expected_directories, f"{external_root}/Garden"
    )
    apply_plan(workspace)
    assert not read_tree(directory) and "Garden/doc100.txt" in read_tree(external_root)


def test_skips_projects_ignored_directories_and_protected_files(directory):
    files, expected_directories = generate_top_level_files(["Bank", "Garden", "合同"], 1)
    extra = {"Garden/package.json": "{}", "doc9.txt.part": generate_text("Bank", 9)}
    workspace = stage_by_example(
        directory, generate_examples(8) | files | extra, 'ignore = ["合同/"]'
    )
    assert get_destinations(workspace) == {"doc100.txt": "Bank"}
    assert set(get_keep_reasons(workspace)) == {*expected_directories, "doc9.txt.part"} - {
        "doc100.txt"
    }
    suggestions = {
        suggestion
        for keep_reason in workspace.staging.plan.keep_reasons.values()
        for suggestion in keep_reason.suggested_directories
    }
    assert not suggestions & {"Garden", "合同"}


def test_source_directory_is_excluded_from_training(directory):
    files, expected_directories = generate_top_level_files(SUBJECTS, 1)
    inbox = {f"Inbox/{name}": content for name, content in files.items()}
    workspace = stage_by_example(directory, generate_examples(6) | inbox, in_folder="Inbox")
    assert get_destinations(workspace) == {
        f"Inbox/{name}": home for name, home in expected_directories.items()
    }


def test_overrides_sort_by_type_but_not_user_move(directory):
    (files, expected_directories), (outliers, _) = (
        generate_top_level_files(SUBJECTS, 1),
        generate_top_level_files(["manual"], 1, start=500),
    )
    workspace = open_workspace(write_tree(directory, generate_examples(8) | files | outliers))
    call_tool_successfully(workspace, "sort_files")
    call_tool_successfully(workspace, "move_files", files="doc100.txt", to="Mine")
    call_tool_successfully(workspace, "file_by_example")
    assert get_destinations(workspace) == expected_directories | {"doc100.txt": "Mine"}


def test_samples_examples_and_batches_predictions(directory, monkeypatch):
    monkeypatch.setattr(assignment, "MAX_EXAMPLE_COUNT", 40)
    monkeypatch.setattr(classifier, "BATCH_SIZE", 7)
    files, expected_directories = generate_top_level_files(SUBJECTS)
    assert (
        get_destinations(stage_by_example(directory, generate_examples(20) | files))
        == expected_directories
    )


def test_identical_examples_are_numerically_stable(directory):
    files = {f"Camera/IMG_{n:04}.bin": "" for n in range(400)} | {"A/x.txt": "", "A/y.txt": ""}
    assert get_destinations(stage_by_example(directory, files | {"IMG_7777.bin": ""})) == {
        "IMG_7777.bin": "Camera"
    }


def test_handles_unusual_names_and_empty_files(directory):
    unusual_files = dict.fromkeys(["\udcff\udcfe.txt", "[b]\n.txt", "😀", "-", "A/😀", "B/-"], "")
    files, expected_directories = generate_top_level_files(["Bank"], 2)
    assert (
        expected_directories.items()
        <= get_destinations(
            stage_by_example(directory, generate_examples(6) | unusual_files | files)
        ).items()
    )


UNRELATED_WORDS = " mooring marina hull anchor keel" * 2


def test_correction_affects_next_run(directory):
    workspace = stage_by_example(
        directory,
        generate_examples(12) | {"doc1.txt": generate_text("Bank", "a") + UNRELATED_WORDS},
    )
    assert get_destinations(workspace).get("doc1.txt") != "Garden"
    moved, target = find_entry(workspace, "doc1.txt"), find_entry(workspace, "Garden")
    workspace.staging.edit_plan(
        lambda o: o.draft.stage_move(moved, target, None, ChangeReason(Message("plan.edited"))),
        Job(),
    )
    apply_plan(workspace)
    second_workspace = stage_by_example(
        directory,
        {
            "doc2.txt": generate_text("Bank", "b") + UNRELATED_WORDS,
            "doc3.txt": generate_text("Bank", "c"),
        },
    )
    assert get_destinations(second_workspace) == {"doc2.txt": "Garden", "doc3.txt": "Bank"}


def test_skipped_prediction_is_not_repeated(directory):
    files, _ = generate_top_level_files(["Garden"], 1)
    workspace = stage_by_example(
        directory,
        generate_examples(12) | files | {"doc1.txt": generate_text("Bank", "a") + UNRELATED_WORDS},
    )
    assert get_destinations(workspace)["doc1.txt"] == "Bank"
    skipped = find_entry(workspace, "doc1.txt")
    workspace.staging.edit_plan(lambda organiser: organiser.draft.set_skipped([skipped]), Job())
    apply_plan(workspace)
    second_workspace = stage_by_example(
        directory,
        {
            "doc2.txt": generate_text("Bank", "a") + UNRELATED_WORDS + " x",
            "doc3.txt": generate_text("Bank", "c"),
        },
    )
    assert get_destinations(second_workspace) == {"doc3.txt": "Bank"}
    assert get_keep_reasons(second_workspace)["doc1.txt"] == "you turned this guess down before"


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["Work/a", "Taxes/b"], True),
        (["Documents/Work/a", "Documents/Taxes/b"], True),
        (["Documents/a", "图片/b", "Work/c"], False),
        (["app/package.json", "site/.git/x", ".cache/a", "Empty/"], False),
        (["DCIM/100CANON/a", "DCIM/101CANON/b", "DCIM/CANONMSC/c", "MISC/d", "Work/e"], False),
        (["DCIM/10040503/a", "DCIM/10140504/b", "PRIVATE/SONY/c", "PRIVATE/AVCHD/d"], False),
        (["100_FUJI/a", "101_FUJI/b"], False),
        (["DCIM/100CANON/a", "2024_TAX/b", "20240503/c"], True),
    ],
)
def test_detects_user_directory_structure(directory, paths, expected):
    staging = open_workspace(write_tree(directory, paths)).staging
    assert has_multiple_custom_directories(staging.snapshot, staging.categories) is expected


def test_camera_directories_are_not_destinations(directory):
    photos = [f"DCIM/10{n // 8}CANON/IMG_{n:04}.JPG" for n in range(16)]
    workspace = open_workspace(write_tree(directory, [*photos, "IMG_0020.JPG"]))
    assert not call_tool(workspace, "file_by_example").is_success


def test_correctly_classified_files_are_not_moved(directory):
    files, expected_directories = generate_top_level_files(["Garden"], 1)
    examples = generate_examples(8)
    assert (
        get_destinations(stage_by_example(directory, examples | files, subfolders=True))
        == expected_directories
    )
    assert not get_staged_paths(stage_by_example(directory, {}, files=next(iter(examples))))


def test_prediction_cache_is_owner_only(directory):
    stage_by_example(directory, generate_examples(6) | generate_top_level_files(["Garden"], 1)[0])
    (cache_file,) = locations.get_cache_directory().glob("*-guesses")
    assert cache_file.stat().st_mode & 0o077 == 0


def test_reuses_cached_predictions_until_file_changes(directory, monkeypatch):
    files, expected_directories = generate_top_level_files(["Garden"], 1)
    stage_by_example(directory, generate_examples(6) | files)
    with monkeypatch.context() as patch:
        patch.delattr(classifier, "DirectoryClassifier")
        assert get_destinations(stage_by_example(directory, {})) == expected_directories
    assert get_destinations(
        stage_by_example(directory, {"doc100.txt": generate_text("Bank", "new")})
    ) == {"doc100.txt": "Bank"}
