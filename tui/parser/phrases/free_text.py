"""Finds the end of a user-chosen name. Each scanner returns the maximum exclusive end index."""

from collections.abc import Callable, Sequence

from tui.parser.lexer.tokens import Token, is_latin

PAUSE_TAGS = ("COMMA", "STOP", "QUESTION_MARK", "END")
_FILE_NOUN_TAGS = ("KIND", "CATEGORY", "FILE", "GLOB", "REST")
_NAME_PART_TAGS = "WORD TYPO KIND CATEGORY FILE DIR NUM PERIOD NOUN VAGUE HOME FIELD".split()
_NAME_TERMINATOR_LABELS = (
    "FOLDER OBJECT BY EXCEPT THEN BUT QUOTE COLON AND OR REASON ONLY IF QUESTION SUBFOLDERS "
    "REQUEST PARTICLE HERE VERB=keep REST"
).split()
_PREDICATE_START_TAGS = "TO IN VERB NOT EXCEPTED FROM OLDER MORE LARGER STARTS BY TOWARDS".split()
_COMPANY_TERMINATOR_LABELS = (
    "OF OBJECT TO AND OR EXCEPT NOT NON ALL QUESTION ISSUED DATED FOLDER FILES NAME HOLDING STARTS "
    "ENDS ABOUT BY THOSE REST ORDER DUPLICATES SUMMING DET THIS 那"
).split()
_DOCUMENT_FIELD_LABELS = [
    f"FIELD={name}" for name in "company amount currency number issue_date".split()
]
_MAX_NAME_WORDS = 5
_MAX_NAME_TOKENS = 16


def _starts_clause(tokens: Sequence[Token], index: int) -> bool:
    """Return True if another request starts at `index` with no punctuation before it."""
    token, next_token = tokens[index], tokens[index + 1]
    if token.has_label("VERB") and next_token.has_label("TO"):
        return True
    if token.has_label("NOT"):
        return next_token.has_label("VERB", "OBJECT", "BY")
    if not token.has_label(*_FILE_NOUN_TAGS):
        return False
    following_tokens = (
        t for t in tokens[index + 1 :] if not t.has_label("FILES", "ALL", "FILLER", "ALSO", "OF")
    )
    return next(following_tokens).has_label("TO", "VERB", "NOT")


def _is_name_continuation(tokens: Sequence[Token], index: int) -> bool:
    """Return True if `tokens[index]` continues the directory name that precedes it."""
    previous_token, token = tokens[index - 1], tokens[index]
    if token.has_label(*PAUSE_TAGS) or previous_token.has_label("QUOTE", "PATH"):
        return False
    is_adjacent = previous_token.end == token.start
    if is_adjacent and "/" in (token.text[0], previous_token.text[-1]):
        return True
    if (
        not is_adjacent and previous_token.has_label("FILE", "GLOB") and "." in previous_token.text
    ):  # mv a.py b.py src
        return False
    if token.has_label("OF") and tokens[index + 1].has_label("COPULA"):
        return False
    if (
        _is_capitalized(tokens, index)
        and previous_token.text[0].isupper()
        and not token.has_label("FOLDER", "FILE")
    ):
        return not (token.has_label(*_FILE_NOUN_TAGS) and _starts_clause(tokens, index))
    if is_adjacent and token.has_label("BY") and len(token.text) == 1:  # 护照
        return not any(t.has_label("WAY", "PER") for t in tokens[index + 1 : index + 4])
    if (token.has_label("EXCEPTED") and len(token.text) > 1) or token.text[-1] in ">→":
        return False
    if token.has_label("NOUN") and is_adjacent:
        return not _starts_clause(tokens, index)
    if token.has_label(*_NAME_TERMINATOR_LABELS) or _starts_clause(tokens, index):
        return token.key == "&" and not tokens[index + 1].has_label("VERB", "FILE", "AND", "KIND")
    if is_adjacent and token.has_label("VERB=trash") and not is_latin(token.text[0]):
        is_removal = token.has_label(
            "REMOVAL"
        )  # in 从Work里去掉, the verb applies to the directory
        return (
            is_removal
            or previous_token.has_label("PENDING")
            or tokens[index + 1].has_label("FOLDER")
        )  # 待删除
    if is_adjacent:
        return token.text not in "()（）"
    if not is_latin(token.text[0]):
        return token.has_label("WORD") and is_latin(previous_token.text[-1])
    next_token = tokens[index + 1]
    is_last_word = next_token.has_label(*PAUSE_TAGS, "FOLDER") and not previous_token.has_label(
        "DIR", "HOME", "TOP"
    )
    can_end_name = token.has_label("NAME_END", "VERB=move") or (
        len(token.key) == 1 and token.key.isalpha()
    )
    is_linking_word = (
        token.has_label("FOR")
        and next_token.has_label("WORD", "NOUN")
        and not previous_token.has_label("DIR")
    )
    return (
        token.has_label(*_NAME_PART_TAGS, "FILES")
        or is_linking_word
        or (is_last_word and can_end_name and not token.has_label("TRAILING"))
    )


def _is_capitalized(tokens: Sequence[Token], index: int) -> bool:
    """Return True if `tokens[index]` is capitalized and an earlier token is in lower case."""
    token = tokens[index]
    is_title_case = (
        token.text.istitle() and token.text[0].isupper() and not token.has_label("SUBJECT")
    )
    return is_title_case and any(t.text.islower() for t in tokens[:index])


def _find_space_delimited_end(tokens: Sequence[Token], start: int) -> int | None:
    """Return the end of a space-delimited name in Chinese text, as in 放到 还没写完 里, or None."""
    previous_token = tokens[start - 1]
    if not start or previous_token.end == tokens[start].start or is_latin(previous_token.text[-1]):
        return None
    end = start
    while not tokens[end].has_label(*PAUSE_TAGS, "QUOTE", "AND"):
        end += 1
        if tokens[end].start > tokens[end - 1].end:
            is_chinese = not all(token.text.isascii() for token in tokens[start:end])
            return end if is_chinese and tokens[end].has_label("FOLDER", "INSIDE") else None
    return None


def find_directory_name_end(tokens: Sequence[Token], start: int) -> int:
    """Return the end index of a directory name, such as `Tax returns 2024` or 待整理."""
    first_token = tokens[start]
    if end := _find_space_delimited_end(tokens, start):
        return end
    if first_token.has_label(
        *PAUSE_TAGS, "COLON", "FOLDER", "OBJECT", "BY", "THOSE", "THIS"
    ) and not first_token.has_label("DIR"):
        return start
    if (
        first_token.has_label("DET", "TO", "IN", "TIE", "AND", "OR", "BUT", "THEN", "ALL")
        and not first_token.text[0].isupper()
        and is_latin(first_token.text[0])
    ):
        return start
    is_infinitive = (
        first_token.has_label("VERB", "MAKE", "SUBJECT", "FILLER", "POLITE")
        and first_token.text.islower()
        and not first_token.has_label("DIR")
    )
    if is_infinitive and not (
        first_token.has_label("NOUN", "VERB")
        and tokens[start + 1].has_label(*PAUSE_TAGS, *_NAME_TERMINATOR_LABELS, "TRAILING", "END")
    ):
        return start
    end = start + 1
    while end - start < _MAX_NAME_TOKENS and _is_name_continuation(tokens, end):
        end += 1
    while end - 1 > start and tokens[end - 1].has_label(
        "TRAILING", "INSIDE", "OF", "ASKING", "BRACKET"
    ):
        is_before_directory_keyword = tokens[end].has_label("FOLDER") and tokens[end - 1].has_label(
            "INSIDE"
        )  # 大二下文件夹
        if (
            tokens[end - 1].has_label("DIR", "TYPO")
            or is_before_directory_keyword
            or _is_capitalized(tokens, end - 1)
        ):
            break
        end -= 1
    space_count = sum(
        tokens[index].start > tokens[index - 1].end for index in range(start + 1, end)
    )
    return end if space_count < _MAX_NAME_WORDS else start


def find_name_fragment_end(tokens: Sequence[Token], start: int) -> int:
    """Return the end index of a filename fragment, such as `IMG_`, `draft v2` or 周报."""
    first_token = tokens[start]
    if first_token.has_label(*PAUSE_TAGS, "COLON", "OF", "OBJECT", "NAME"):
        return start
    if (
        first_token.has_label("DET", "IN")
        and first_token.text.islower()
        and tokens[start + 1].has_label(*_NAME_PART_TAGS, "QUOTE", "NAME")
    ):
        return start
    end = start + 1
    while not first_token.has_label("QUOTE") and not tokens[end].has_label(*PAUSE_TAGS, "QUOTE"):
        previous_token, token = tokens[end - 1], tokens[end]
        if previous_token.end == token.start:
            is_function_character = (
                len(token.text) == 1
                and token.has_label("FILLER", "PIECE")
                and not token.has_label("TRAILING", "HOLDING", "TO", "FOR", "COPULA", "AT")
            )
            is_continuation = (
                is_function_character
                or token.has_label(*_NAME_PART_TAGS, "BRACKET")
                or (previous_token.has_label("BRACKET") and not token.has_label("OF"))
            )
        else:
            is_continuation = token.has_label("WORD", "TYPO", "NUM", "NOUN") or token.key in (
                "(",
                ")",
            )
        if not is_continuation:
            break
        end += 1
    return end


def find_filename_end(tokens: Sequence[Token], start: int) -> int:
    """Return the end index of a new filename, which runs to its extension or the clause's end."""
    if tokens[start].has_label("QUOTE"):
        return start + 1
    end = start
    while not tokens[end].has_label(
        *PAUSE_TAGS, "THEN", "BUT", "REASON", "EXCEPT", "IF", "PARTICLE", "AS_IS", "ALWAYS"
    ):
        token, next_token = tokens[end], tokens[end + 1]
        starts_coordinated_clause = token.has_label("AND") and next_token.has_label(
            "VERB", "THEN", "FILE", "DIR", "OBJECT", "ALSO", "AS_IS", "DET"
        )
        if end > start and (
            starts_coordinated_clause
            or token.has_label("OBJECT")
            or (token.has_label("VERB") and next_token.has_label("TO"))
        ):
            break
        end += 1
        if token.has_label("FILE") or (token.has_label("KIND") and token.key[0] == "."):
            return end
    while end - 1 > start and tokens[end - 1].has_label("TRAILING", "ASKING"):
        if tokens[end - 1].has_label("NOUN") or _is_capitalized(tokens, end - 1):
            break
        end -= 1
    return end


def find_company_name_end(tokens: Sequence[Token], start: int) -> int:
    """Return the end index of a company name, such as `Marks & Spencer` or 中国移动."""
    if tokens[start].has_label("QUOTE"):
        return start + 1
    end = start
    while end - start < _MAX_NAME_TOKENS and _is_company_name_part(tokens, start, end):
        end += 1
    has_word = any(
        token.has_label("WORD", "NOUN") or token.text[0].isupper() for token in tokens[start:end]
    )
    return end if has_word else start


def _is_company_name_part(tokens: Sequence[Token], start: int, index: int) -> bool:
    token = tokens[index]
    if token.has_label(*PAUSE_TAGS, "PERIOD", "SPAN", "SIZE", "KIND", "FILE", "HOME", "QUOTE"):
        return False
    if token.has_label("PAPERWORK"):
        return index > start and (token.text.istitle() or tokens[index + 1].has_label("WORD", "OF"))
    if token.has_label("WORD", "NOUN", "TYPO", "DIR", "FIELD=company") or token.key == "&":
        return True
    if is_latin(token.text[0]):
        return _is_capitalized(tokens, index)
    if token.has_label(*_COMPANY_TERMINATOR_LABELS):
        return False
    # A function character such as 中 can start a name, and a verb such as 移动 can continue one.
    if index == start:
        return token.has_label("INSIDE") and tokens[index + 1].has_label("WORD")
    is_location = token.has_label("INSIDE") and not tokens[index + 1].has_label("WORD", "NOUN")
    return tokens[index - 1].end == token.start and not is_location


def find_field_list_end(tokens: Sequence[Token], start: int) -> int:
    """Return the end index of a list such as `date, company and amount`.

    Return `start` unless the list has a document field, since `date and number` is a plain name.
    """
    end = index = start
    while tokens[index].has_label("FIELD", "COMMA", "AND", "THEN", "DET", "APPEND"):
        index += 1
        end = index if tokens[index - 1].has_label("FIELD") else end
    has_document_field = any(
        token.has_label(*_DOCUMENT_FIELD_LABELS) for token in tokens[start:end]
    )
    is_complete = not tokens[end].has_label("WORD", "NOUN", "NUM", "PERIOD", "KIND", "-")
    is_capitalized_name = end == start + 1 and tokens[start].text.istitle()
    return end if has_document_field and is_complete and not is_capitalized_name else start


def _find_single_token_end(tokens: Sequence[Token], start: int) -> int:
    return start + (not tokens[start].has_label("END"))


FREE_TEXT_SCANNERS: dict[str, Callable[[Sequence[Token], int], int]] = {
    "name": find_directory_name_end,
    "word": find_name_fragment_end,
    "title": find_filename_end,
    "company": find_company_name_end,
    "fields": find_field_list_end,
    "token": _find_single_token_end,
}


def find_next_list_item(
    tokens: Sequence[Token], end: int, scanner_name: str
) -> tuple[int, int] | None:
    """Return the token range of the next item in a list such as `Work, Personal and Uni`.

    Return None if the list ends at `end` or a new clause starts there.
    """
    start = end
    while tokens[start].has_label("COMMA", "AND", "OR"):
        start += 1
    first_token = tokens[start]
    if start == end:
        is_space_separated = first_token.start > tokens[end - 1].end and not is_latin(
            first_token.text[:1] or " "
        )
        if not ((is_space_separated or first_token.has_label("QUOTE")) and scanner_name == "name"):
            return None
    is_proper_noun = first_token.text[:1].isupper() and not tokens[start + 1].has_label(
        "DET", "ALL", "THOSE", "KIND"
    )
    if start == end and first_token.has_label("QUOTE"):
        return start, start + 1
    if first_token.has_label("SUBJECT", "END") or tokens[start + 1].has_label("CALLED"):
        return None
    if not first_token.has_label(*_NAME_PART_TAGS, "QUOTE") and not is_proper_noun:
        return None
    if scanner_name == "name" and (
        first_token.has_label("FILE")
        or (first_token.has_label("REST", "PERIOD") and not is_proper_noun)
    ):
        return None
    item_end = FREE_TEXT_SCANNERS[scanner_name](tokens, start)
    if (
        scanner_name == "word"
        and first_token.has_label("KIND", "FILE", "CATEGORY")
        and not first_token.has_label("QUOTE")
    ):
        return (
            (start, item_end)
            if tokens[item_end].has_label("STARTS", "BY", "TOWARDS", "ENDS", "IN")
            else None
        )
    if first_token.has_label(*_FILE_NOUN_TAGS) and any(
        t.has_label("ALSO") for t in tokens[start + 1 : item_end + 1]
    ):
        return None  # "to Work, videos too"
    if item_end == start or (first_token.has_label("VERB") and not is_proper_noun):
        return None
    next_content_token = next(
        t
        for t in tokens[item_end:]
        if not t.has_label("OF", "ALL", "FILES", "FILLER", "ALSO", "PIECE")
    )
    if scanner_name == "name" and (
        next_content_token.has_label(*_PREDICATE_START_TAGS)
        or any(t.has_label("VERB") for t in tokens[start + 1 : item_end])
    ):
        return None
    return start, item_end
