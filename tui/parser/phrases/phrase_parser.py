"""Parses tokens into phrases: actions, file types, conditions, destinations and so on."""

from datetime import date

from tui.parser.directory_index import DirectoryIndex
from tui.parser.lexer.tokens import Token, is_latin
from tui.parser.phrases.asides import separate_commentary_phrases
from tui.parser.phrases.free_text import PAUSE_TAGS
from tui.parser.phrases.grammar import RuleMatch, RuleMatcher
from tui.parser.phrases.kinds import CONNECTIVE_KINDS, FILE_PHRASE_KINDS
from tui.parser.phrases.modifiers import retag_modifiers
from tui.parser.phrases.names import tokenize_with_names
from tui.parser.phrases.search import parse_search_phrases
from tui.parser.phrases.segments import PhraseSpan
from tui.parser.result import Phrase

_NOUN_FOLLOWER_TAGS = ("COLON", "TO", "FILES", "AND", "FOLDER", "OLDER", "VERB")
_FILLER_TAGS = "FILLER QUALIFIER DET OF PIECE INSIDE COLON BRACKET".split()
# A token that no grammar rule matches is parsed by the first of these tags that it has.
_TAG_PRECEDENCE = (
    "ELSEWHERE FILE CATEGORY KIND GLOB HOME DIR COMMA STOP QUESTION_MARK THEN BUT AND OR EXCEPT "
    "EXCEPTED NOT NON ALWAYS ONLY ALSO INSTEAD REPAIR OBJECT IF ASKING POLITE QUESTION CHAT "
    "ALL REST MARKED THOSE THIS HERE SUBFOLDERS DUPLICATES EMPTY ORDER VAGUE CASE EXISTING "
    f"TOGETHER OUT RESPECTIVELY PROPER FILES FOLDER NAME {' '.join(_FILLER_TAGS)} "
    "VERB SPAN SIZE NUM NOUN WORD SOFT TYPO"
).split()


def parse_phrases(message: str, directory_index: DirectoryIndex, today: date) -> list[Phrase]:
    """Return the phrases of `message`. Commentary comes last, as phrases of kind `aside`."""
    tokens = [
        *tokenize_with_names(message, directory_index, today),
        Token(message, len(message), len(message), "", {"END": ""}),
    ]
    if search_phrases := parse_search_phrases(message, tokens):
        return search_phrases
    matcher = RuleMatcher(message, tokens)
    spans: list[PhraseSpan] = []
    index, verb, expects_verb = 0, "", True
    while index < len(tokens) - 1:
        is_phrase_initial = not spans or not (
            spans[-1].kind in FILE_PHRASE_KINDS - {"and"} or spans[-1].has_label("DET")
        )
        end, phrases = (
            index + 1,
            [
                _parse_single_token(
                    tokens[index],
                    tokens[index + 1],
                    expects_verb,
                    is_phrase_initial=is_phrase_initial,
                )
            ],
        )
        if match := matcher.find_best_match(index, verb):
            end = match.end
            phrases = _build_rule_phrases(match, message[tokens[index].start : tokens[end - 1].end])
        for phrase in phrases:
            if phrase.kind == "verb":
                verb = phrase.value
            if phrase.kind in ("verb", "question", *CONNECTIVE_KINDS):
                expects_verb = phrase.kind in CONNECTIVE_KINDS
            spans.append(PhraseSpan(phrase, tokens[index:end], is_rule_match=bool(match)))
        index = end
    return separate_commentary_phrases(message, retag_modifiers(spans))


def _build_rule_phrases(match: RuleMatch, text: str) -> list[Phrase]:
    """Return the phrases that `match` produces.

    A rule named `verb=move+to` produces a verb, then a `to` with the captured values. In
    `file+new_name`, each phrase takes one of the values.
    """
    heads = [head.partition("=") for head in match.rule.kind.split("+")]
    if sum(not equals_sign for _, equals_sign, _ in heads) == len(match.values):
        values = iter(match.values)
        return [
            Phrase(kind, (value if equals_sign else next(values),), text)
            for kind, equals_sign, value in heads
        ]
    return [
        Phrase(kind, (value,) if equals_sign else match.values, text)
        for kind, equals_sign, value in heads
    ]


def _parse_single_token(
    token: Token, next_token: Token, expects_verb: bool, *, is_phrase_initial: bool
) -> Phrase:
    """Return the phrase for a `token` that no grammar rule matches.

    `expects_verb` is True if the clause has no verb yet, so `archive` or `file` may be one.
    """
    tag = next((tag for tag in _TAG_PRECEDENCE if tag in token.tags), "")
    if "VERB" in token.tags and expects_verb and not token.has_label("FILE", "QUOTE"):
        could_be_noun = token.has_label("KIND", "FILES", "NAME", "DIR") and is_latin(token.text[0])
        is_in_noun_position = next_token.has_label(*PAUSE_TAGS, *_NOUN_FOLLOWER_TAGS)
        if not could_be_noun or (
            is_phrase_initial and is_latin(next_token.text[:1]) and not is_in_noun_position
        ):
            tag = "VERB"
    if (
        tag == "DIR"
        and token.has_label("VAGUE")
        and next_token.has_label("KIND", "FILES", "WORD", "NOUN", "OF")
    ):
        tag = "VAGUE"
    if tag in (*_FILLER_TAGS, "SOFT") or (
        tag == "VERB" and token.has_label("SOFT") and not expects_verb
    ):
        return Phrase("filler", (), token.text)
    if "RANGE" in token.tags:
        kind = "word" if token.has_label("SEEN") else "glob"
        return Phrase(kind, tuple(token.tags["RANGE"].split("\n")), token.text)
    if tag == "REPAIR":
        return Phrase("instead", (), token.text)
    is_proper_noun = (
        not tag
        and token.start > 0
        and token.text.istitle()
        and token.text.isalpha()
        and not token.has_label("WARY")
    )
    if is_proper_noun or tag in ("NOUN", "TYPO", "WORD"):
        return Phrase("word", (token.tags.get("WORD", token.text),), token.text)
    if tag in ("KIND", "HOME") and "DIR" in token.tags:
        return Phrase(f"{tag.lower()}_or_dir", (token.tags[tag],), token.text)
    return Phrase(tag.lower() or "unknown", (token.tags.get(tag, ""),), token.text)
