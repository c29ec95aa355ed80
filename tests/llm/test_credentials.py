import pytest

from tests.fake_model import FakeModel, RawResponse
from tests.support import write_config
from tui.config.load import load_config
from tui.config.save import save_api_settings
from tui.llm.providers import replace_endpoint

CONFIG = """[api]
base_url = "https://models.test/v1"
model = "m"
api_key = "secret-key"
api_key_env = "SECRET_VARIABLE"
headers = { X-Token = "secret-header" }
body = { token = "secret-field" }
"""


@pytest.mark.parametrize(
    ("url", "is_same_origin"),
    [
        ("https://models.test/v2", True),
        (" HTTPS://Models.test:443/v1", True),
        ("http://models.test/v1", False),
        ("http://models.test:443/v1", False),
        ("https://models.test:8443/v1", False),
        ("https://models.test@other.test/v1", False),
        ("https://models.test:invalid/v1", False),
        ("", False),
    ],
)
def test_credentials_are_kept_only_for_same_origin(url, is_same_origin):
    write_config(CONFIG)
    api = replace_endpoint(load_config(), url, "m").api
    credentials = [api.api_key, api.api_key_env, api.headers, api.body]
    assert list(map(bool, credentials)) == [is_same_origin] * 4


def test_saving_http_url_removes_https_credentials():
    file = write_config(CONFIG)
    save_api_settings(file, {"base_url": "http://models.test/v1", "model": "m"})
    assert "secret" not in file.read_text().lower()


def test_config_flag_does_not_inherit_credentials(tmp_path):
    write_config(CONFIG)
    file = tmp_path / "other.toml"
    file.write_text('[api]\nbase_url = "http://models.test/v1"\nmodel = "m"')
    api = load_config(file).api
    assert not (api.api_key or api.api_key_env or api.headers or api.body)


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
async def test_redirect_target_receives_no_request(chat, status):
    with FakeModel("Hello.") as target:
        redirect = RawResponse(
            b"", status, headers=(("Location", f"{target.url}/chat/completions"),)
        )
        result = await chat(api_key="secret-key").run_turn("hello", redirect)
    assert (result.status, target.headers) == ("failed", [])
