import pytest

from tests.support import write_config
from tui.config import locations
from tui.config.load import load_config
from tui.config.save import ensure_config_file, save_api_settings, save_rule
from tui.messages import TidyError

USER_CONFIG = '''# my settings
[api]  # the model
base_url = "http://127.0.0.1:1"
model = "old"
api_key = "secret"
instructions = """
model = "not a key"
[places]
"""

[api.headers]
X-Token = "secret"

# for work
[rules.work]
starts_with = "周报"
to = "工作"
'''


def test_changing_endpoint_preserves_comments_and_rules_and_removes_api_key():
    file = write_config(USER_CONFIG)
    save_api_settings(
        file, {"base_url": "http://127.0.0.1:2", "model": "new", "body": {"a": {"b": 1}}}
    )
    text, config = file.read_text(), load_config()
    assert all(comment in text for comment in ("# my settings", "# the model", "# for work"))
    assert "secret" not in text and 'model = "not a key"' in config.api.instructions
    assert (config.api.model, config.api.body) == ("new", {"a": {"b": 1}})
    assert [rule.name for rule in config.rules] == ["work"]
    assert file.stat().st_mode & 0o777 == 0o600


def test_changing_model_preserves_api_key():
    file = write_config(USER_CONFIG)
    save_api_settings(file, {"base_url": "http://127.0.0.1:1", "model": "new"})
    assert (load_config().api.model, load_config().api.get_key()) == ("new", "secret")


def test_save_rule_preserves_symlink_and_line_endings(tmp_path):
    target, link = tmp_path / "real.toml", tmp_path / "link.toml"
    target.write_bytes(USER_CONFIG.replace("\n", "\r\n").encode("utf-8-sig"))
    link.symlink_to(target)
    table = {"name_contains": ['a"\n[api]'], "unless": {"extension": "pdf"}, "to": "B"}
    save_rule(link, "发票 2", table)
    assert link.is_symlink() and target.read_bytes().count(b"\n") == target.read_bytes().count(
        b"\r\n"
    )
    assert load_config(link).rules[1].table == table | {"name_contains": 'a"\n[api]'}


@pytest.mark.parametrize("text", [USER_CONFIG, "rules = {}\n", "broken ["])
def test_rejected_save_leaves_the_file_unchanged(text):
    file = write_config(text)
    with pytest.raises(TidyError):
        save_rule(file, "work", {"extension": "pdf", "to": "A"})
    assert file.read_text() == text


def test_generated_config_file_equals_the_defaults():
    defaults = load_config()
    ensure_config_file(locations.get_user_config_path())
    assert load_config()._replace(files=[]) == defaults._replace(files=[])
    save_api_settings(
        locations.get_user_config_path(), {"base_url": "http://127.0.0.1:1", "model": "m"}
    )
    assert load_config().api.model == "m"
