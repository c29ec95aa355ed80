"""Decides whether a word such as `invoices` means a document kind, a filename or a directory."""

from collections.abc import Sequence
from itertools import groupby

from tui.filesystem.names import normalize_for_search
from tui.parser.directory_index import DirectoryIndex
from tui.parser.intents.intersection import Filters
from tui.parser.lexer.tokens import get_tags, is_latin, tokenize_text
from tui.parser.phrases.kinds import (
    FILE_TYPE_KINDS,
    LOCATION_KINDS,
    REVERSAL_VERBS,
    TIME_FILTER_KINDS,
    TRASH_VERBS,
    Clause,
    get_verb,
    has_kind,
    is_negated,
)
from tui.parser.result import ParseError, Phrase

_SCAN_FILE_TYPE = "extension pdf jpg jpeg png tif tiff heic webp"


class PaperworkTagger:
    """Retags the selectors of one clause as `paperwork` (document kinds) and `company`.

    A word that is not retagged selects by filename, which is the narrower reading.
    """

    def __init__(self, clause: Clause, directory_index: DirectoryIndex) -> None:
        self._clause, self._directory_index = clause, directory_index
        self._verb = get_verb(clause)
        self._question_types = {phrase.value for phrase in clause if phrase.kind == "question"}
        self._is_query = bool(self._question_types) or self._verb in ("show", "find")
        self._is_keep = self._verb == "keep" or is_negated(clause)
        # In `find the bills and delete them`, another clause trashes this selection.
        self._may_trash = self._verb in TRASH_VERBS or (
            directory_index.is_trash_requested and not has_kind(clause, *LOCATION_KINDS)
        )

    def retag_selector(self, phrases: list[Phrase], *, is_exclusion: bool = False) -> list[Phrase]:
        """Return `phrases` retagged. In an exclusion, an unknown word is never a company."""
        is_exclusion = is_exclusion or self._is_keep
        if self._verb in ("merge", "flatten"):
            return phrases
        # `invoices not from Acme` has its noun outside the exclusion.
        if self._can_have_issuer(self._clause if is_exclusion else phrases):
            phrases = list(map(self._retag_source_as_company, phrases))
        retagged_phrases: list[Phrase] = []
        for is_keyword, group in groupby(phrases, self._is_keyword):
            run = list(group)
            retagged_phrases += (
                self._retag_keywords(run, phrases, is_exclusion=is_exclusion) if is_keyword else run
            )
        return retagged_phrases

    def _can_have_issuer(self, phrases: list[Phrase]) -> bool:
        """Return True if `from X` may name a company: `the ones from X`, not `photos from X`."""
        tags = {tag for phrase in phrases for tag in get_tags(phrase.text)}
        return (
            any(map(self._is_kind_word, phrases))
            or not self._question_types.isdisjoint(("total", "spending", "csv"))
            or not tags.isdisjoint(("THOSE", "PROFORM"))
            or (self._is_query and any("EVERYTHING" in get_tags(p.text) for p in self._clause))
        )

    def _is_keyword(self, phrase: Phrase) -> bool:
        return phrase.kind in ("word", "modifier") or self._is_kind_word(phrase)

    def _is_kind_word(self, phrase: Phrase) -> bool:
        """`Invoices` and `the invoices folder` mean an existing directory; `invoices` does not."""
        if phrase.kind not in ("word", "dir") or phrase.text != phrase.value:
            return False
        if not self._directory_index.find_kind_term(phrase.text):
            return False
        if phrase.kind == "word" or has_kind(self._clause, "files", "company", *FILE_TYPE_KINDS):
            return True
        is_directory_action = self._verb in TRASH_VERBS or self._has_literal_new_name()
        return not (phrase.text[0].isupper() or (is_directory_action and not self._is_keep))

    def _has_literal_new_name(self) -> bool:
        names = [phrase.value for phrase in self._clause if phrase.kind == "new_name"]
        return any(
            "{" not in name and not any(token.has_label("FIELD") for token in tokenize_text(name))
            for name in names
        )

    def _retag_source_as_company(self, phrase: Phrase) -> Phrase:
        is_company = (
            phrase.kind == "source"
            and not any(t.has_label("FOLDER", "INSIDE", "IN") for t in tokenize_text(phrase.text))
            and not any("/" in v or self._directory_index.is_directory(v) for v in phrase.values)
        )
        return phrase._replace(kind="company") if is_company else phrase

    def _retag_keywords(
        self, run: list[Phrase], phrases: list[Phrase], *, is_exclusion: bool
    ) -> list[Phrase]:
        """Retag `run`, which is adjacent keywords of `phrases`, if it ends with a kind word."""
        name_phrases = [
            Phrase("word", p.values, p.value) if p.kind == "modifier" else p for p in run
        ]
        *modifiers, head = name_phrases
        if not self._is_kind_word(head):
            return name_phrases
        if modifiers and all(self._is_kind_word(p) and not _is_singular(p) for p in modifiers):
            return [  # a list with no conjunction: 发票收据
                retagged_phrase
                for phrase in run
                for retagged_phrase in (
                    Phrase("and"),
                    *self._retag_keywords([phrase], phrases, is_exclusion=is_exclusion),
                )
            ][1:]
        term = self._directory_index.find_kind_term(head.text)
        is_in_filename = self._has_filename_with_keywords(name_phrases)
        if not term or (
            is_in_filename and self._means_filename(head, phrases, is_exclusion=is_exclusion)
        ):
            return name_phrases
        if any(map(_is_file_timestamp, phrases)):
            raise ParseError("kind_timestamp")
        is_vague = term.is_approximate or self._is_singular_head(head, phrases)
        is_locating = "where" in self._question_types and len(phrases) == len(run)
        if is_locating or (term.is_approximate and self._verb in REVERSAL_VERBS):
            return name_phrases  # the history knows former names, but not kinds
        if self._may_trash and not is_exclusion:
            if (is_vague and is_in_filename) or (
                modifiers and not self._is_company_name(modifiers)
            ):
                return name_phrases
            if is_vague:
                raise ParseError("trash_by_kind", words=head.text)
        kind_phrase = Phrase("paperwork", term.kinds, head.text)
        text = " ".join(phrase.text for phrase in modifiers)
        if not modifiers:
            return [kind_phrase]
        if "SCANNED" in get_tags(text):
            return [Phrase("kind", (_SCAN_FILE_TYPE,), text), kind_phrase]
        if is_in_filename or is_exclusion:
            return name_phrases
        if self._is_company_name(modifiers):
            return [Phrase("company", (text,), text), kind_phrase]
        if self._is_query:
            return [Phrase("text_contains", (text,), text), kind_phrase]
        return name_phrases

    def _means_filename(self, head: Phrase, phrases: list[Phrase], *, is_exclusion: bool) -> bool:
        """Return True if `head`, which is in a filename, means that file rather than its kind."""
        directory_index = self._directory_index
        is_singular = self._is_singular_head(head, phrases)
        is_stem = directory_index.has_filename_stem(head.text)
        if any(map(_is_file_timestamp, phrases)):
            return True
        if (
            is_exclusion
        ):  # `leave 合同` means 合同.docx; an exception from the trash covers the kind
            is_trashing = (
                directory_index.is_trash_requested or directory_index.staging.plan.counts.trashed
            )
            return (is_singular or is_stem) and not is_trashing
        return (
            (is_singular and not self._is_query)
            or (is_stem and self._may_trash)
            or self._has_literal_new_name()
            or has_kind(phrases, "num")
            or any(self._is_period_in_filename(phrase, head) for phrase in phrases)
        )

    def _is_singular_head(self, head: Phrase, phrases: list[Phrase]) -> bool:
        """Return True for `the invoice`, but not for `invoice PDFs` or `every invoice`."""
        is_qualified = has_kind(phrases, "files", "company", *FILE_TYPE_KINDS)
        return _is_singular(head) and not (is_qualified or has_kind(self._clause, "all"))

    def _is_company_name(self, modifiers: Sequence[Phrase]) -> bool:
        return not modifiers[0].text[0].islower() and not (
            self._is_kind_word(modifiers[-1]) or "SCANNED" in get_tags(modifiers[0].text)
        )

    def _has_filename_with_keywords(self, keywords: Sequence[Phrase]) -> bool:
        stems = [normalize_for_search(keyword.value).removesuffix("s") for keyword in keywords]
        return self._directory_index.has_filename_with_all(stems)

    def _is_period_in_filename(self, period: Phrase, head: Phrase) -> bool:
        """Return True for `the April invoice`, if there is a file such as `Invoice April.pdf`."""
        return (
            period.kind == "during"
            and _is_singular(head)
            and self._has_filename_with_keywords([period._replace(values=(period.text,)), head])
        )


def _is_singular(noun: Phrase) -> bool:
    is_mass_noun = "UNCOUNTABLE" in get_tags(noun.text)
    return is_latin(noun.text[-1]) and not noun.text.lower().endswith("s") and not is_mass_noun


def _is_file_timestamp(phrase: Phrase) -> bool:
    """Return True for `downloaded last week`. With a kind, a period means the issue date."""
    return phrase.kind in TIME_FILTER_KINDS and any(
        token.has_label("DATED", "UNTOUCHED") and not token.has_label("ISSUED")
        for token in tokenize_text(phrase.text)
    )


def add_synonym_name_alternatives(
    alternatives: list[Filters], phrases: Sequence[Phrase], directory_index: DirectoryIndex
) -> list[Filters]:
    """Add a name filter for each synonym that `kind_or_name` does not search for in names.

    `bills` must still select `gas bill.pdf` if its contents have no kind.
    """
    name_alternatives = []
    for phrase in (p for p in phrases if p.kind == "paperwork" and len(p.values) == 1):
        stem = normalize_for_search(phrase.text).removesuffix("s")
        kind_words = directory_index.staging.categories.list_kind_words(phrase.value)
        if any(word in stem for word in kind_words):
            continue
        if directory_index.has_filename_with_all([stem]):
            name_alternatives += [
                {key: value for key, value in filters.items() if key != "kind_or_name"}
                | {"name_word": [stem]}
                for filters in alternatives
                if phrase.value in filters.get("kind_or_name", ())
                and filters.keys() <= {"kind_or_name", "in_folder", "extension", "category"}
            ]
    return name_alternatives + alternatives
