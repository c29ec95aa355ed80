"""Random keys, some in bursts, neither crash the app nor lose a file."""

import os
import random

import pytest

from tests.e2e.app_driver import open_app
from tests.support import SAMPLE_FILE_NAMES, read_tree, write_tree

KEYS = [
    *"\r\r\t\x12\x12\x12\x1a\x14\x0f\x06\x13\x15\x7f    yyyeuuozs!/ar1jk?",
    *(f"\x1b[{code}" for code in ["A", "B", "B", "B", "C", "D", "Z", "5~", "6~", "H", "F"]),
    *(f"\x1bO{code}" for code in "PQRS"),
    *("tidy this\r", "trash the videos\r", "move these to Box\r", "yes\r", "/redo\r", "New/\r"),
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_KEY_RUNS", "2"))))
async def test_random_keys(directory, seed):
    generator = random.Random(seed)
    contents = sorted(
        read_tree(
            write_tree(directory, [*SAMPLE_FILE_NAMES, "photo.xmp", "Images/photo.jpg"])
        ).values()
    )
    async with open_app(directory) as driver:
        for _ in range(60):
            if generator.random() < 0.35:
                await driver.send_key("escape")
            if generator.random() < 0.05:
                await driver.pilot.resize_terminal(
                    generator.randint(1, 150), generator.randint(1, 40)
                )
            driver.send_key_burst(
                "\x15" + "".join(generator.choices(KEYS, k=generator.randint(1, 5)))
            )
            if generator.random() < 0.7:
                await driver.wait_until_idle()
        await driver.wait_until_idle()
        assert "fault" not in driver.log_text
    assert sorted(filter(None, read_tree(directory).values())) == contents
