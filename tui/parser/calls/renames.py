"""Builds the tool calls that rename files."""

import re

from tui.filesystem.entry import DIRECTORY
from tui.filesystem.names import normalize_for_search
from tui.parser.calls.selection import (
    MISSING_SELECTION,
    build_call_per_filter_set,
    list_named_directories,
    list_named_paths,
)
from tui.parser.intents.anaphora import bind_anaphor_to_applied_files
from tui.parser.intents.request import Request
from tui.parser.lexer.tokens import get_tags, tokenize_text
from tui.parser.result import ParsedCall, ParseError, Phrase
from tui.rules.fields import FIELDS, FieldSource
from tui.tools.selection import LAST_SELECTION_REFERENCE

# A template with any other field is passed to `name_files` instead of `rename_files`.
_TEMPLATE_FIELDS = {field.name for field in FIELDS if field.source is not FieldSource.DOCUMENT}
_DESCRIPTION_TAGS = "DET THOSE THIS RESPECTIVE OF AND FILLER SOFT DATED ALL SINGULAR".split()


def _get_tag_value(text: str, tag: str) -> str | None:
    return get_tags(text).get(tag)


def _convert_symbol_name_to_character(text: str) -> str:
    """Return the character that `text` names (`spaces`, 下划线), or `text` itself."""
    return (
        text if (symbol := _get_tag_value(text, "SIGN")) is None else symbol.replace("space", " ")
    )


def _build_affix_template(text: str, *, is_prefix: bool) -> str:
    if (field := _get_tag_value(text, "FIELD")) in _TEMPLATE_FIELDS:
        return f"{{{field}}} {{stem}}" if is_prefix else f"{{stem}} {{{field}}}"
    text = _convert_symbol_name_to_character(text)
    return f"{text}{{stem}}" if is_prefix else f"{{stem}}{text}"


def build_rename_calls(request: Request) -> list[ParsedCall]:
    replacement = request.consume_values("replace") or _consume_search_and_replacement(request)
    new_name, sort_keys = request.consume_values("new_name"), request.consume_values("by")
    if request.consume_phrases("proper") or sort_keys == ("topic",):
        return _build_rename_by_content_calls(request, None)
    arguments: dict[str, object] = {}
    if field_lists := request.consume_values("template"):
        if not request.inclusions and not request.has_phrase("all"):
            request.inclusions = [{"files": [LAST_SELECTION_REFERENCE]}]
            bind_anaphor_to_applied_files(request)
        tokens = tokenize_text(field_lists[0])
        fields = [token.tags["FIELD"] for token in tokens if token.has_label("FIELD")]
        # Among document fields, `number` is the document's number.
        arguments["template"] = " ".join(f"{{{f}}}" for f in fields).replace("counter", "number")
    if replacement:
        arguments |= {
            "find": _convert_symbol_name_to_character(replacement[0]),
            "replace": _convert_symbol_name_to_character(replacement[1]),
        }
    elif erased_texts := request.consume_values("erase"):
        arguments |= _build_erase_arguments(erased_texts[0], request)
    if case := request.consume_values("case"):
        arguments["case"] = case[0]
    if request.consume_phrases("clean_names"):
        arguments["clean"] = True
    if prefix := request.consume_values("prefix"):
        arguments["template"] = _build_affix_template(prefix[0], is_prefix=True)
    elif suffix := request.consume_values("suffix"):
        arguments["template"] = _build_affix_template(suffix[0], is_prefix=False)
    elif request.consume_phrases("numbered"):
        arguments["template"] = f"{new_name[0]} {{counter}}" if new_name else "{counter} {stem}"
    elif sort_keys in (("date",), ("day",)):
        arguments["template"] = "{date} {stem}"
    elif sort_keys:
        raise ParseError("new_name", queried_phrase=Phrase("new_name"))
    elif new_name and not arguments:
        return _build_new_name_calls(request, new_name[0])
    elif new_name:
        raise ParseError("unknown", words=new_name[0])
    if not arguments:
        raise ParseError("new_name", queried_phrase=Phrase("new_name"))
    plural_directories = [
        phrase.value
        for phrase in request.clause
        if phrase.kind == "dir" and phrase.text.islower() and phrase.text.endswith("s")
    ]
    if (
        plural_directories
        and request.inclusions == [{"files": plural_directories}]
        and not request.has_phrase("folder")
    ):
        request.inclusions = [
            {"in_folder": plural_directories}
        ]  # "the exports" means that directory's files
    return build_call_per_filter_set("rename_files", request, **arguments)


def _build_erase_arguments(text: str, request: Request) -> dict[str, object]:
    """Return the `rename_files` arguments that remove `text` from filenames.

    Raise ParseError for a description such as `the numbers`, unless a filename contains that word.
    """
    if _get_tag_value(text, "NOUN") == "emoji":
        return {"no_emoji": True}
    is_description = _get_tag_value(text, "NOUN") == "class" or _get_tag_value(text, "FIELD")
    if is_description and not request.directory_index.has_name_with_word(
        normalize_for_search(text)
    ):
        raise ParseError("unknown", words=text)
    return {"find": _convert_symbol_name_to_character(text)}


def _consume_search_and_replacement(request: Request) -> tuple[str, ...] | None:
    """Return the (search, replacement) pair in `swap the spaces in the PDF names for hyphens`."""
    if not request.has_phrase("sought"):
        return None
    search_values, replacement_values = (
        request.consume_values("sought"),
        request.consume_values("replacement") or request.consume_values("new_name"),
    )
    if not search_values or not replacement_values:
        raise ParseError("new_name")
    return (*search_values, *replacement_values)


def _build_new_name_calls(request: Request, new_name: str) -> list[ParsedCall]:
    if (_get_tag_value(new_name.lstrip("."), "KIND") or "").startswith(
        "extension"
    ) and not new_name.istitle():
        raise ParseError("cannot")
    if not request.inclusions:
        raise ParseError("which", queried_phrase=MISSING_SELECTION)
    if "{" in new_name:
        are_fields_known = all(
            field in _TEMPLATE_FIELDS for field in re.findall("{(.*?)}", new_name)
        )
        return (
            build_call_per_filter_set("rename_files", request, template=new_name)
            if are_fields_known
            else _build_rename_by_content_calls(request, new_name)
        )
    phrase_text = " ".join(p.text for p in request.clause if p.kind == "new_name")
    is_quoted = any(token.has_label("QUOTE") for token in tokenize_text(phrase_text))
    if not is_quoted and (template := _parse_description_as_name_template(new_name)):
        return build_call_per_filter_set("rename_files", request, template=template)
    spaced_name = re.sub("[_+-]", " ", new_name)
    tokens = tokenize_text(spaced_name)
    field_tokens = [token for token in tokens if "FIELD" in token.tags]
    is_phrase = not is_quoted and " " in new_name and new_name.islower()  # "date taken"
    is_template = (len(field_tokens) > 1 or is_phrase) and all(
        token.has_label("FIELD") for token in tokens
    )
    if not is_template and (source := _find_single_path(request)):
        return [ParsedCall("rename_file", {"path": source, "new_name": new_name})]
    if any(token.tags["FIELD"] not in _TEMPLATE_FIELDS for token in field_tokens):
        return _build_rename_by_content_calls(request, new_name)
    if not field_tokens:
        raise ParseError("many_to_one_name", name=new_name)
    for token in reversed(field_tokens):
        new_name = f"{new_name[: token.start]}{{{token.tags['FIELD']}}}{new_name[token.end :]}"
    return build_call_per_filter_set("rename_files", request, template=new_name.replace("+", " "))


def _parse_description_as_name_template(name: str) -> str | None:
    """Return the template that `name` describes: `{date}` for `the date they were taken`.

    Return None if `name` is literal text. Raise ParseError if the description is unsupported.
    """
    tokens = tokenize_text(name)
    fields = [token.tags["FIELD"] for token in tokens if token.has_label("FIELD")]
    other_tokens = [token for token in tokens if not token.has_label("FIELD")]
    if not fields or not other_tokens or set(fields) - _TEMPLATE_FIELDS or name[0].isupper():
        return None
    if not tokens[0].has_label("DET", "THOSE", "RESPECTIVE", "SOFT") and not other_tokens[
        -1
    ].has_label("DATED"):
        return None
    if unknown_words := [
        token.text for token in other_tokens if not token.has_label(*_DESCRIPTION_TAGS)
    ]:
        raise ParseError("unknown", words=" ".join(unknown_words))
    return " ".join(f"{{{field}}}" for field in fields)


def _find_single_path(request: Request) -> str | None:
    """Return the path of the only entry that `request` matches, even by partial name, or None."""
    if len(request.inclusions) != 1 or request.selects_documents:
        return None
    [filters], directory_index = request.inclusions, request.directory_index
    if len(paths := list_named_paths(filters)) == 1:
        return paths[0]
    directories = [
        name
        for name in list_named_directories(request)
        if directory_index.find_entry(name) or directory_index.is_directory(name)
    ]
    if len(directories) == 1 and len(filters) == 1 and "in_folder" not in filters:
        return directories[0]
    if len(filters.get("files", ())) == 1 and filters["files"][0][0] != "@":
        return (
            f"{filters['in_folder'][0]}/{filters['files'][0]}" if "in_folder" in filters else None
        )
    matches = [
        entry
        for entry in directory_index.find_matching_entries(filters)
        if entry is entry.primary_entry or entry.kind is DIRECTORY
    ]
    return matches[0].path if len(matches) == 1 else None


def _build_rename_by_content_calls(request: Request, template: str | None) -> list[ParsedCall]:
    """Build `name_files` calls. Keywords also match content, because scans have generic names."""
    if request.has_phrase("word"):
        for filters in request.inclusions:
            if len(filters.get("name_contains", ())) == 1:
                filters["about"] = filters.pop("name_contains")[0]
    if request.is_anaphoric and not request.directory_index.state.last_selection:
        request.inclusions = []
    return build_call_per_filter_set("name_files", request, template=template)
