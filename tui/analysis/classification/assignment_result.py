"""The result of classifying or clustering one file."""

from typing import NamedTuple

from tui.messages import Message


class Assignment(NamedTuple):
    directory: str | None  # None if the file is not moved
    reason: Message
    is_content_derived: bool = False
    candidates: tuple[str, ...] = ()
    is_final: bool = True  # False if a retry may produce a directory

    def copy_with_directory_prefix(self, prefix: str) -> Assignment:
        candidates = tuple(prefix + candidate for candidate in self.candidates)
        return self._replace(
            directory=self.directory and prefix + self.directory, candidates=candidates
        )
