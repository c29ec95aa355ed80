import pytest

from tui.parser.prohibitions import extract_prohibitions

TRASH_PROHIBITION = {"all": True, "only": "trash"}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("do something clever with this mess, but don't delete anything", [TRASH_PROHIBITION]),
        ("随便弄弄，别删任何东西", [TRASH_PROHIBITION]),
        ("zhuzh this up and leave report.pdf alone", [{"files": ["report.pdf"]}]),
        ("report.pdf 别动", [{"files": ["report.pdf"]}]),
        ("don't delete the PDFs", [{"extension": ["pdf"], "only": "trash"}]),
        ("zhuzh this, leave the PDFs and zips alone", [{"extension": ["pdf", "zip"]}]),
        ("delete the zips", []),
        ("don't forget to delete a.zip", []),
        ("never mind", []),
        ("don't delete anything except the zips", []),
        ("don't delete anything, except the blurry ones", []),
        ("除了模糊的，别删任何东西", []),
        ("don't put the PDFs in Work", []),
        ("keep the PDFs in Work", []),
        ("keep it simple", []),
        ("", []),
    ],
)
def test_extracts_only_explicit_prohibitions(context, message, expected):
    assert extract_prohibitions(message, context) == expected
