"""The format of a cue table."""

from typing import NamedTuple


class CueTable(NamedTuple):
    """Each field is a list of phrases, separated by commas or line breaks.

    Case, accents, spacing and punctuation are ignored. Chinese is written in simplified characters.
    """

    titles: str = ""  # name the document in a heading, also with modifiers: "Lease Agreement"
    ambiguous_titles: str = ""  # count less, and only as a whole heading
    strong: str = ""  # rare in any other kind
    weak: str = ""  # typical, but also common elsewhere
