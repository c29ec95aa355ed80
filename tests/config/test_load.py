import os
import re

import pytest

from tests.support import read_tree, run_cli, write_config, write_tree
from tui.config import locations
from tui.config.load import load_config


def test_default_config_has_no_endpoint_rules_external_roots_or_ignores():
    config = load_config()
    assert (config.api.base_url, config.rules, config.places, config.ignore) == ("", [], {}, [])
    assert config.api.max_steps == 15


def test_default_config_examples_are_valid(directory):
    default_text = locations.get_default_config_path().read_text(encoding="utf-8")
    write_config(re.sub(r"(?m)^# (?=\[[\w.-]+\]$|\w+ = )", "", default_text))
    assert (
        len(load_config().rules) == 4
        and load_config().api.model
        and load_config().ignore
        and load_config().places
    )
    assert run_cli(directory, "--tidy").exit_status == 0


def test_accepts_bom_crlf_and_uppercase_choice():
    write_config("").write_bytes('\ufefflanguage = "ZH"\r\n[api]\r\nmax_steps = 3\r\n'.encode())
    config = load_config()
    assert (config.language, config.api.max_steps, config.api.context_tokens) == ("zh", 3, 32000)


def test_api_key_is_not_used_with_another_files_endpoint(tmp_path, monkeypatch):
    default_path = tmp_path / "config.toml"
    endpoint = '[api]\nbase_url = "http://127.0.0.1:1"\nmodel = "a"\napi_key = "secret"\n'
    text = locations.get_default_config_path().read_text(encoding="utf-8")
    default_path.write_text(text.replace("[api]\n", endpoint), encoding="utf-8")
    monkeypatch.setattr(locations, "get_default_config_path", lambda: default_path)
    assert load_config().api.get_key() == "secret" and "secret" not in repr(load_config())
    write_config('[api]\nbase_url = "http://127.0.0.1:2"\nmodel = "b"\n')
    assert load_config().api.get_key() == ""


def test_ignores_config_in_the_target_directory(directory, monkeypatch):
    (directory / "config.toml").write_text("broken [")
    monkeypatch.chdir(directory)
    assert run_cli(".", "--tidy").exit_status == 0


@pytest.mark.parametrize(
    ("text", "expected_hint"),
    [
        ("[api\n", "line 1"),
        ("[api]\nmax_step = 3", "api.max_steps"),
        ("[rule.a]\nto = 'x'", "rules"),
        ("[api]\nmax_steps = 'many'", "whole number"),
        ("[api]\nmax_steps = true", "whole number"),
        ("[api]\nsend_contents = 'yes'", "ask, always, never"),
        ("[api]\nbase_url = 'localhost:1'\nmodel = 'm'", "http://"),
        ("[api]\nbase_url = 'http://127.0.0.1:1'", "api.model"),
        ("[places]\nnas = 'relative'", "places.nas"),
        ('[places]\nnas = "~\\u0000"', "places.nas"),
        ("[api]\nbody = { since = 2020-01-01 }", "api.body"),
        ("[[rules]]\nto = 'x'", "[rules"),
        ("[rules.a]\nextention = 'pdf'\ntrash = true", "extension"),
    ],
)
def test_config_error_names_the_file_and_the_fix(directory, text, expected_hint):
    file = write_config(text)
    result = run_cli(directory, "--tidy", "--yes")
    assert result.exit_status == 2 and str(file) in result.stderr and expected_hint in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_invalid_ignore_pattern_aborts_the_command(directory):
    write_config('ignore = ["keep-[a"]')
    result = run_cli(write_tree(directory, ["keep-a.pdf"]), "--tidy", "--yes")
    assert (result.exit_status, list(read_tree(directory))) == (2, ["keep-a.pdf"])
    assert "keep-[a" in result.stderr


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#" * 1_000_001, "1,000,000 characters"),
        ("a = " + "[" * 5000 + "]" * 5000, "100 levels"),
        ("[api.body" + ".a" * 200 + "]", "100 levels"),
        ("a." * 5000 + "a = 1", "100 levels"),
        ("[api]\nsilence_seconds = " + "9" * 400, "integer"),
        ("[api]\nmax_steps = " + "9" * 5000, "integer"),
        ("[rules.a]\nto = 'A'\nlarger_than = 0x" + "f" * 5000, "integer"),
        (f"ignore = ['{' ' * 1000}a']", "1,000 characters"),
        (f"[rules.size]\nto = 'A'\nlarger_than = '1{',000' * 400}'", "rules.size"),
        (f"[rules.age]\nto = 'A'\nolder_than = '1{',000' * 400}d'", "rules.age"),
        (f"[rules.sum]\nto = 'A'\nregex = '{'a{90000}' * 3}'", "rules.sum"),
        ("[rules.verbose]\nto = 'A'\nregex = '(?x)(a{500}) {500}'", "rules.verbose"),
    ],
    ids=lambda value: value[:24],
)
def test_rejects_config_that_exceeds_a_limit(directory, text, expected):
    file = write_config(text)
    result = run_cli(directory, "--tidy")
    assert result.exit_status == 2 and str(file) in result.stderr and expected in result.stderr


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs POSIX special files")
def test_config_must_be_a_regular_file_or_the_null_device(directory, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    for path in (tmp_path / "fifo", "/dev/zero", tmp_path):
        result = run_cli(directory, "--config", path, "--tidy")
        assert result.exit_status == 2 and "not a regular file" in result.stderr
    assert run_cli(directory, "--config", os.devnull, "--tidy").exit_status == 0
