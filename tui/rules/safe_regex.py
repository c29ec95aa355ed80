"""A regex from a user or a model, with limits on its size and running time."""

import re
from math import prod
from time import thread_time
from unicodedata import normalize

from tui.job import Job
from tui.messages import TidyError

NAME_TIMEOUT_SECONDS = 0.25
TOTAL_TIMEOUT_SECONDS = 5.0
_MAX_EXPANSION = 100_000


class SafeRegex:
    """A regex that ignores letter case and Unicode normalization form."""

    def __init__(self, text: str) -> None:
        import regex

        self.text = text
        # Compilation expands counted repeats, so nested counts multiply and the others add.
        group_repeats, other_repeats = (
            re.findall(rf"{c}\{{(\d{{1,20}})", text) for c in (r"\)\s*", "[^)]")
        )
        if (
            prod(max(int(n), 1) for n in group_repeats) * max(sum(map(int, other_repeats)), 1)
            > _MAX_EXPANSION
        ):
            raise TidyError("rules.slow_regex", value=text)
        try:
            self._compiled = regex.compile(normalize("NFC", text), regex.IGNORECASE)
        except (regex.error, RecursionError, ValueError) as error:
            raise TidyError("rules.bad_regex", value=text, why=str(error)) from None
        self.group_names = list(self._compiled.groupindex)

    def match_groups(self, name: str) -> dict[str, str] | None:
        try:
            match = self._compiled.search(normalize("NFC", name), timeout=NAME_TIMEOUT_SECONDS)
        except TimeoutError:
            raise TidyError("rules.slow_regex", value=self.text) from None
        return match.groupdict("") if match else None

    def find_matching_indexes(self, names: list[str], job: Job) -> list[int]:
        """Return the indexes of the `names` that match. `names` must be in NFC."""
        search, indexes, timeout = self._compiled.search, [], NAME_TIMEOUT_SECONDS
        deadline = thread_time() + TOTAL_TIMEOUT_SECONDS + len(names) * 1e-5
        try:
            for start in range(0, len(names), 32):
                job.raise_if_cancelled()
                if thread_time() > deadline:
                    raise TimeoutError
                # The timeout counts the CPU time of all threads, so the GIL is not released.
                indexes += [
                    index
                    for index, name in enumerate(names[start : start + 32], start)
                    if search(name, concurrent=False, timeout=timeout)
                ]
        except TimeoutError:
            raise TidyError("rules.slow_regex", value=self.text) from None
        return indexes
