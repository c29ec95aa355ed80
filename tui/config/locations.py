"""Paths of the app's config, state, data and cache files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

APP_NAME = "tidy-tui"
FORECAST_CACHE_FILE = "weather.json"  # in the cache directory
_override_directory: Path | None = None


@contextmanager
def override_storage_directories(directory: Path) -> Iterator[None]:
    """Redirect state, data and cache files to `directory`, so the demo does not use the user's."""
    global _override_directory
    _override_directory = directory / APP_NAME
    try:
        yield
    finally:
        _override_directory = None


def get_default_config_path() -> Path:
    """Return the path of the wheel's copy of `config.toml`, or of the original in a checkout."""
    packaged_path = Path(__file__).with_name("config.toml")
    return packaged_path if packaged_path.exists() else Path(__file__).parents[2] / "config.toml"


def get_user_config_path() -> Path:
    return platformdirs.user_config_path(APP_NAME, appauthor=False) / "config.toml"


def get_state_directory() -> Path:
    return _override_directory or platformdirs.user_state_path(APP_NAME, appauthor=False)


def get_data_directory() -> Path:
    return _override_directory or platformdirs.user_data_path(APP_NAME, appauthor=False)


def get_cache_directory() -> Path:
    return _override_directory or platformdirs.user_cache_path(APP_NAME, appauthor=False)


def get_kind_corrections_path() -> Path:
    return get_state_directory() / "kind-corrections.json"


def find_desktop_directory() -> Path | None:
    directory = platformdirs.user_desktop_path()
    return (
        directory if directory.is_dir() and directory.resolve() != Path.home().resolve() else None
    )


def get_downloads_and_desktop_paths() -> list[str]:
    """Return the real paths of the user's Downloads and Desktop directories."""
    directories = platformdirs.user_downloads_path(), platformdirs.user_desktop_path()
    return [str(directory.resolve()) for directory in directories]


def abbreviate_home(path: Path) -> str:
    return f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else str(path)


def make_private_directory(directory: Path) -> Path:
    """Create `directory` if it is missing, and restrict its permissions to the owner."""
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    if directory.stat().st_mode & 0o077:
        directory.chmod(0o700)
    return directory


def write_private_file(file: Path, content: bytes) -> None:
    """Atomically replace `file` with `content`, with mode 0600."""
    import tempfile

    with tempfile.TemporaryDirectory(dir=file.parent) as temporary_directory:
        temporary_file = Path(temporary_directory, file.name)
        temporary_file.touch(mode=0o600)
        with temporary_file.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        temporary_file.replace(file)
