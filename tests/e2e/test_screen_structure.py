"""Screens compose their parts, and every key binding reaches a handler."""

from importlib import import_module
from pkgutil import walk_packages

import pytest
from textual.screen import Screen

from tests.e2e.app_driver import open_app
from tests.support import SAMPLE_FILE_NAMES, write_tree
from tui.ui import keymap, screens
from tui.ui.screens.base import BaseScreen
from tui.ui.screens.list_screen import ListScreen


def test_every_screen_derives_directly_from_a_shared_base():
    bases = {
        value: [base for base in value.__bases__ if base.__module__ != "typing"]
        for module in walk_packages(screens.__path__, f"{screens.__name__}.")
        for value in vars(import_module(module.name)).values()
        if isinstance(value, type) and issubclass(value, Screen) and value.__module__ == module.name
    }
    assert bases.pop(BaseScreen) == [Screen]
    assert bases.pop(ListScreen) == [BaseScreen]
    assert {"MainScreen", "ReviewScreen", "TrashScreen"} <= {screen.__name__ for screen in bases}
    assert [screen for screen in bases if bases[screen] not in ([BaseScreen], [ListScreen])] == []


async def test_every_key_binding_has_a_handler_on_its_screen(directory):
    def check_active_scopes():
        screen = driver.app.screen
        for binding in keymap.get_bindings([*screen.key_scopes, "any"]):
            if not hasattr(screen.find_action_handler(binding.action), f"handle_{binding.action}"):
                pytest.fail(f"{type(screen).__name__} has no handler for {binding.action!r}")
            checked_bindings.add(binding)

    checked_bindings = set()
    async with open_app(write_tree(directory, SAMPLE_FILE_NAMES)) as driver:
        await driver.submit_text("tidy this")
        for key in "tab tab tab ctrl+r e escape y f2 enter escape escape f3 escape".split():
            await driver.press_keys(key)
            check_active_scopes()
        for command in ("/model", "/sent", "/find"):
            await driver.submit_text(command)
            check_active_scopes()
            await driver.press_keys("escape")
    assert checked_bindings == set(keymap.KEY_BINDINGS)
