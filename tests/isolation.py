"""Redirects the app's directories and the user's known folders into a temporary home.

Environment variables do this, since child processes inherit them. `platformdirs.testing` patches
only the current process.
"""

import os
from pathlib import Path

import platformdirs

from tui.config import locations

# On Windows, platformdirs queries the shell and ignores HOME, USERPROFILE and APPDATA.
_WINDOWS_KNOWN_FOLDERS = {
    "APPDATA": "AppData/Roaming",
    "LOCAL_APPDATA": "AppData/Local",
    "DESKTOPDIRECTORY": "Desktop",
    "DOWNLOADS": "Downloads",
    "PERSONAL": "Documents",
    "MYPICTURES": "Pictures",
    "MYVIDEO": "Videos",
    "MYMUSIC": "Music",
}


class IsolationError(RuntimeError):
    """A directory resolves outside the temporary home."""


def build_home_variables(home):
    overrides = {
        f"WIN_PD_OVERRIDE_{name}": str(Path(home, relative_path))
        for name, relative_path in _WINDOWS_KNOWN_FOLDERS.items()
    }
    return overrides | {"HOME": str(home), "USERPROFILE": str(home)}


def isolate_home(home):
    """Update `os.environ`, which the caller restores. Raise IsolationError if ineffective."""
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        del os.environ[name]
    os.environ.update(build_home_variables(home))
    verify_isolation(home)


def verify_isolation(home):
    directories = [
        Path.home(),
        locations.get_user_config_path(),
        locations.get_state_directory(),
        locations.get_data_directory(),
        locations.get_cache_directory(),
        platformdirs.user_desktop_path(),
        platformdirs.user_downloads_path(),
        platformdirs.user_documents_path(),
        platformdirs.user_pictures_path(),
        platformdirs.user_videos_path(),
        platformdirs.user_music_path(),
    ]
    for directory in directories:
        if not directory.resolve().is_relative_to(Path(home).resolve()):
            raise IsolationError(f"{directory} resolves outside the temporary home {home}")
