import os
from tempfile import TemporaryDirectory
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from tests.isolation import IsolationError, build_home_variables, isolate_home
from tui.messages import set_language

pytest_plugins = ["tests.cross_device", "tests.model_fixtures"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def isolate_home_or_exit(home):
    try:
        isolate_home(home)
    except IsolationError as error:
        pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)


def pytest_configure(config):
    """Isolate collection, and the fixtures whose scope is wider than that of `home`."""
    session_home = TemporaryDirectory(prefix="tidy-home-", ignore_cleanup_errors=True)
    environment = mock.patch.dict(os.environ)
    environment.start()
    config.add_cleanup(session_home.cleanup)
    config.add_cleanup(environment.stop)
    isolate_home_or_exit(session_home.name)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Isolate each test from the real home directory, config, proxies and API keys."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.upper().endswith(("_PROXY", "_API_KEY")) or name.startswith("LC_"):
            monkeypatch.delenv(name)
    for name, value in (build_home_variables(home) | {"LANG": "C.UTF-8"}).items():
        monkeypatch.setenv(name, value)
    isolate_home_or_exit(home)
    set_language("en")
    return home


@pytest.fixture(autouse=True)
def fail_on_logged_exception(request, caplog):
    """Fail on a logged exception: the app catches it, so a test would otherwise miss it."""
    yield
    records = [r for r in caplog.get_records("call") if r.name.startswith("tui.")]
    errors = [record.getMessage() for record in records if record.levelname == "ERROR"]
    if request.node.get_closest_marker("logs_exception"):
        assert errors
    else:
        assert not errors, errors[0]


@pytest.fixture
def directory(tmp_path):
    path = tmp_path / "Downloads"
    path.mkdir()
    return path
