"""Runs the CLI with the example field and condition from the architecture page.

Tools read the tables at import time, so this must run in its own process.
"""

import re
import sys
from pathlib import Path

from tui.messages.rules import MESSAGES
from tui.rules import conditions, fields


def run_example(name, *modules):
    page = (Path(__file__).parents[2] / "docs/architecture.md").read_text(encoding="utf-8")
    [source] = [s for s in re.findall(r"(?s)```python\n(.*?)```", page) if f"{name} = " in s]
    namespace = {key: value for module in modules for key, value in vars(module).items()}
    exec(source, namespace)
    return namespace[name]


if __name__ == "__main__":
    fields.FIELDS.append(run_example("FIELD", fields))
    conditions.CONDITIONS.update(run_example("CONDITION", conditions))
    MESSAGES["is_zero_bytes"] = ("of zero bytes", "大小为零")

    from tui.cli.main import main

    sys.exit(main(sys.argv[1:]))
