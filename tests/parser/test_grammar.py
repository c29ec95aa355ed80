import contextlib
import random
import re
from datetime import date
from pathlib import Path

import pytest

from tui.job import Job
from tui.messages import TidyError
from tui.parser.lexer.tokens import merge_and_tag_atomic_tokens, split_atoms
from tui.parser.lexer.vocabulary import get_vocabulary
from tui.parser.parser import Parser
from tui.parser.result import ParseError
from tui.tools.context import ConversationState, ToolContext

MANUAL_PATH = Path(__file__).parents[2] / "docs" / "requests.md"


def test_random_word_sequence_parses_or_raises_expected_error(context):
    generator, phrases_by_tag = random.Random(0), {}
    for phrase, tags in get_vocabulary().phrases.items():
        for tag in tags:
            phrases_by_tag.setdefault(tag, []).append(phrase)
    names = ["report.pdf", "Work", '"x"', "12", "30 days", "zork", "瓦", "/tmp/x", "*.a", "{"]
    word_pools = [
        *phrases_by_tag.values(),
        *[phrases_by_tag["VERB"], phrases_by_tag["KIND"], phrases_by_tag["TO"], names] * 15,
    ]
    parser, parsed_count = Parser(), 0
    for _ in range(2000):
        words = [
            generator.choice(generator.choice(word_pools)) for _ in range(generator.randint(0, 7))
        ]
        with contextlib.suppress(ParseError, TidyError):
            parsed_count += bool(
                parser.parse_message(generator.choice([" ", " ", ""]).join(words), context).calls
            )
    assert parsed_count > 100


@pytest.mark.parametrize(
    "template",
    [
        "{verb} the zorky {kind}{to}",
        "{verb} {kind} with zork{to}",
        "{verb} the {kind} of zork{to}",
        "please {verb} all {kind} except zork{to}",
        "the zorky {kind} annoy me, {verb} them{to}",
        "{verb} the {kind}{to}, but only the zorky ones",
        "把瓦特的{kind}删掉",
        "请把{kind}里瓦特的删掉",
        "删除{kind}，除了瓦特",
    ],
)
def test_unknown_selector_word_raises_parse_error(context, template):
    for verb, complement in (("delete", ""), ("move", " to A"), ("sort", " by year")):
        for file_type in ("photos", "PDFs", "files"):
            with pytest.raises(ParseError):
                Parser().parse_message(
                    template.format(verb=verb, kind=file_type, to=complement), context
                )


@pytest.mark.parametrize(
    ("period", "start_date", "end_date"),
    [
        ("from last month", "2025-12-01", "2026-01-01"),
        ("from this week", "2026-01-12", "2026-01-19"),
        ("from March", "2025-03-01", "2025-04-01"),
        ("from 5 March 2024", "2024-03-05", "2024-03-06"),
        ("去年十二月的", "2025-12-01", "2026-01-01"),
        ("昨天的", "2026-01-14", "2026-01-15"),
    ],
)
def test_period_resolves_to_calendar_boundaries(context, period, start_date, end_date):
    [call] = Parser().parse_message(f"delete PDFs {period}", context, date(2026, 1, 15)).calls
    assert call.arguments == {"extension": ["pdf"], "since": [start_date], "before": [end_date]}


def test_every_ascii_vocabulary_phrase_lexes_to_one_token():
    unreachable_phrases = [
        phrase
        for phrase, tags in get_vocabulary().phrases.items()
        if "SHORT_FOR" not in tags
        and phrase.isascii()
        and phrase.replace(" ", "").isalpha()
        and len(merge_and_tag_atomic_tokens(phrase, split_atoms(phrase))) != 1
    ]
    assert unreachable_phrases == []


def test_parses_every_manual_example(open_chat):
    rows = MANUAL_PATH.read_text("utf-8").partition("## Limits")[0].splitlines()
    cells = [row.split("|")[1] for row in rows if row.startswith("| `")]
    examples = [example for cell in cells for example in re.findall("`(.+?)`", cell)]
    assert len(examples) > 80
    rejected_examples = []
    for example in examples:
        workspace, parser = open_chat().workspace, Parser()
        context = ToolContext(workspace.staging, workspace.config, ConversationState(), Job())
        parser.parse_message("move PDFs older than 2 days to Papers", context)
        workspace.staging.stage_tidy(Job())
        context.state.last_selection = list(workspace.staging.plan.requested_changes)
        try:
            parser.parse_message(example, context)
        except ParseError:
            rejected_examples.append(example)
    assert rejected_examples == []
