"""Anaphora resolution between requests, for words such as `them` and `there`."""

from tui.parser.intents.intersection import Filters, intersect_filters
from tui.parser.intents.narrowing import (
    TOPIC_KEYS,
    has_proform_head,
    is_noun_elided,
    narrow_to_antecedent,
)
from tui.parser.intents.noun_phrases import parse_file_type_filters
from tui.parser.intents.request import Request
from tui.parser.lexer.tokens import get_tags
from tui.parser.phrases.kinds import (
    LOCATION_KINDS,
    NAME_EDIT_KINDS,
    REVERSAL_VERBS,
    has_kind,
)
from tui.parser.result import ParseError
from tui.tools.selection import LAST_SELECTION_REFERENCE


def is_change_request(request: Request) -> bool:
    is_non_imperative = request.is_negated or request.question_types or request.has_phrase("told")
    return not is_non_imperative and request.verb not in ("keep", "show", "find", "mention")


def is_unqualified_undo(request: Request) -> bool:
    is_qualified = (
        request.has_phrase("operation", "operation_day") or request.exclusions or request.is_negated
    )
    return (
        request.verb == "undo"
        and not is_qualified
        and (request.is_anaphoric or not request.has_filters)
    )


def resolve_anaphora(
    requests: list[Request], antecedent: Request | None, last_exclusion: Request | None
) -> list[Request]:
    """Resolve `them` and `there` in `requests`, and drop preparatory clauses.

    `antecedent` is the last request of the previous message, and `last_exclusion` is the latest
    exclusion since the last action.
    """
    _narrow_requests_to_shared_scope(requests, last_exclusion or antecedent)
    linked_requests: list[Request] = []
    for request in requests:
        previous_request = linked_requests[-1] if linked_requests else None
        if not previous_request:
            if antecedent:
                _bind_selection_to_antecedent(antecedent, request)
            linked_requests.append(request)
            continue
        if (
            request.has_phrase("there")
            and not request.has_phrase("to")
            and (destinations := _list_destinations(previous_request))
        ):
            request.set_destination(destinations[-1])
        if _is_selection_implicit(request) and _is_redundant(request, previous_request):
            continue
        if (
            _is_selection_implicit(request)
            and request.is_negated
            and (previous_request.question_types or previous_request.verb == "show")
        ):
            continue  # "list the duplicates, but do not remove them"
        if (
            _is_selection_implicit(request)
            or _is_same_selection_repeated(request, previous_request)
        ) and _should_inherit_selection(request, previous_request):
            request.inherit_selection(previous_request)
            if not is_change_request(previous_request) or _is_first_completed_by_second(
                previous_request, request
            ):
                linked_requests.pop()
        elif (
            previous_request.has_filters
            and previous_request.verb != "keep"
            and not previous_request.is_negated
            and is_noun_elided(request, previous_request, is_same_message=True)
        ):
            narrow_to_antecedent(request, previous_request)
            if previous_request.verb == "mention":
                linked_requests.pop()
        elif _is_first_only_introductory(previous_request, request):
            linked_requests.pop()
        linked_requests.append(request)
    return _drop_mentions(linked_requests)


def _bind_selection_to_antecedent(antecedent: Request, request: Request) -> None:
    """Bind `request`, the first of its message, to `antecedent` if it refers to that selection."""
    refers_to_result = (
        antecedent.is_query and is_change_request(request) and _is_selection_implicit(request)
    )
    refers_to_result = refers_to_result and request.verb in (
        "trash",
        "unwanted",
        "move",
        "archive",
        "rename",
    )
    if refers_to_result and antecedent.has_phrase("duplicates", "empty_folders"):
        request.inherit_selection(antecedent)
    elif refers_to_result and antecedent.has_phrase(
        "order"
    ):  # the reply also listed lower-ranked files
        request.inherit_selection(antecedent)
        request.inclusions = [filters | {"subfolders": True} for filters in request.inclusions]
    elif (
        antecedent.is_query
        and antecedent.has_phrase("duplicates", "empty_folders")
        and has_proform_head(request)
    ):
        own_inclusions = request.inclusions
        request.inherit_selection(antecedent)
        request.inclusions = [
            intersect_filters(antecedent_filters, own_filters)
            for antecedent_filters in antecedent.inclusions or [{}]
            for own_filters in own_inclusions or [{}]
        ]
    elif antecedent.has_filters and is_noun_elided(request, antecedent, is_same_message=False):
        narrow_to_antecedent(request, antecedent)
    elif refers_to_result and antecedent.has_filters and not request.has_phrase("all"):
        request.inclusions = [{"files": [LAST_SELECTION_REFERENCE]}]


def bind_anaphor_to_applied_files(request: Request) -> None:
    """After a plan was applied, bind `them` to the files that it moved, at their new paths."""
    last_selection = request.directory_index.state.last_selection
    if not request.is_anaphoric or not last_selection or any(e.is_on_disk for e in last_selection):
        return
    if paths := request.directory_index.list_last_moved_paths():
        request.inclusions = [{"files": paths}]


def _narrow_requests_to_shared_scope(requests: list[Request], antecedent: Request | None) -> None:
    """Apply a scope such as `of the images, …` or `in Work, …` to every later request."""
    scope: Filters = {}
    for index, request in enumerate(requests):
        for phrase in request.consume_phrases("scope"):
            scope = parse_file_type_filters(phrase.value)
        if request.clause[0].kind in ("place", "source") and has_kind(request.clause[1:2], "and"):
            scope = {"in_folder": list(request.clause[0].values)}
        previous_requests = requests[:index] or (
            [antecedent] if antecedent and not antecedent.is_query else []
        )
        if request.has_phrase("rest") and request.exclusions and not request.has_filters:
            request.inclusions = [
                _infer_remaining_files_filters([request.exclusions], request)
            ]  # 除了今天的截图，其他的都删掉
        elif previous_requests and request.inclusions == [{"rest": True}]:
            request.inclusions[0] |= _infer_remaining_files_filters(
                [r.inclusions for r in previous_requests], request
            )
        if scope and (request.inclusions or request.has_phrase("all")):
            request.inclusions = [
                f if "files" in f else intersect_filters(scope, f)
                for f in request.inclusions or [{}]
            ]


def _infer_remaining_files_filters(
    earlier_selections: list[list[Filters]], remainder_request: Request
) -> Filters:
    """Return the filters that bound `the rest`.

    The scope is the last source directory, or the file type that a condition partitioned.
    """
    [first_filters, *other_alternatives] = earlier_selections[-1] or [{}]
    is_partitioned = (
        len(earlier_selections) == 1
        and not other_alternatives
        and not first_filters.keys() <= {*TOPIC_KEYS, "files"}
    )
    is_unrestricted = remainder_request.verb not in ("move", "trash") or any(
        "EVERYTHING" in get_tags(phrase.text) for phrase in remainder_request.clause
    )
    inherited_keys = (
        TOPIC_KEYS
        if is_partitioned and not is_unrestricted
        else ()
        if remainder_request.exclusions
        else ("in_folder",)
    )
    return {key: value for key, value in first_filters.items() if key in inherited_keys}


def _is_first_only_introductory(first: Request, second: Request) -> bool:
    """Return True if `first` only introduces `second` and must not run.

    Examples: `it is a mess, sort the PDFs`, and `tidy up, all but X by type`, where running `first`
    would sort X.
    """
    if not _is_selection_implicit(first):
        return False
    if first.verb in ("mess", "find", "show"):
        return not first.has_filters
    is_sorting = {first.verb, second.verb} <= {"sort", "clean"}
    return is_sorting and bool(second.exclusions) and _is_first_completed_by_second(first, second)


def _list_destinations(request: Request) -> list[str]:
    return [p.value for p in request.clause if p.kind in ("to", "place", "new_folders")]


def _is_selection_implicit(request: Request) -> bool:
    has_selector = request.inclusions or request.has_phrase("here", "duplicates", "empty_folders")
    return request.is_anaphoric or not (has_selector or request.exclusions)


def _is_same_selection_repeated(request: Request, previous_request: Request) -> bool:
    """Return True if `request` repeats a selection: `find PDFs over 1 MB and delete those PDFs`."""
    if (
        not request.has_phrase("those")
        or not len(request.inclusions) == len(previous_request.inclusions) == 1
    ):
        return False
    return all(
        previous_request.inclusions[0].get(k) == v
        for k, v in request.inclusions[0].items()
        if k != "files"
    )


def _is_redundant(request: Request, previous_request: Request) -> bool:
    """Return True if `request` adds nothing to `previous_request`.

    Examples: `delete the zips, I do not need them`; `where is it? can you see?`
    """
    if (
        request.has_phrase(*LOCATION_KINDS, "by", "new_name", *NAME_EDIT_KINDS)
        or request.is_negated
    ):
        return False
    if request.verb in ("", "show", "find") or request.question_types == {"where"}:
        return request.question_types <= {"list", "whether"} or (
            request.question_types == previous_request.question_types
        )
    if previous_request.verb == "discard" and request.verb in ("trash", "move"):
        return True  # "cancel that, bin all of it" refers to the plan
    if request.verb in REVERSAL_VERBS:
        return previous_request.verb in REVERSAL_VERBS and previous_request.verb != "discard"
    verbs = {request.verb, previous_request.verb}
    return request.verb in ("unwanted", "mess") or (
        verbs in ({"keep"}, {"move"}, {"sort"}, {"trash"}, {"unwanted", "trash"})
        and (previous_request.verb != "move" or previous_request.has_phrase(*LOCATION_KINDS))
    )


def _should_inherit_selection(request: Request, previous_request: Request) -> bool:
    """Return True if `request`, which has no selector, refers to `previous_request`'s files."""
    if previous_request.verb in ("create", *REVERSAL_VERBS):
        return False
    if previous_request.verb == "mention" or previous_request.has_phrase("told"):
        return request.is_anaphoric or request.verb not in ("sort", "clean", "undo", "discard")
    if not is_change_request(request):
        is_question = bool(previous_request.question_types) or request.question_types == {"count"}
        return previous_request.verb in ("show", "find") or (
            is_question and previous_request.has_filters
        )
    is_second_step = {request.verb, previous_request.verb} == {
        "rename",
        "move",
    } and not request.has_phrase("all")
    if (
        is_second_step
        and previous_request.has_phrase("file")
        and is_change_request(previous_request)
    ):
        return True  # 改名为X，然后放到Work
    if request.has_phrase("those") or (
        request.has_phrase("this")
        and not request.has_phrase("all")
        and previous_request.has_filters
        and request.verb not in ("sort", "clean")
    ):
        return True
    if (
        previous_request.verb == "keep"
        and request.has_phrase(*LOCATION_KINDS)
        and all("files" in f for f in previous_request.inclusions)
    ):
        return previous_request.has_filters and not request.has_phrase("all")
    if previous_request.verb == "keep" or previous_request.is_negated:
        return (
            previous_request.is_negated
            and not request.has_phrase("all")
            and request.verb not in ("sort", "clean")
        )
    return not is_change_request(previous_request) or _is_first_completed_by_second(
        previous_request, request
    )


def _drop_mentions(requests: list[Request]) -> list[Request]:
    """Return `requests` without the `mention` requests.

    Raise ParseError if a broader action could select files that the user only mentioned.
    """
    retained_requests = [request for request in requests if request.verb != "mention"]
    requested_filters = [filters for request in retained_requests for filters in request.inclusions]
    for index, request in enumerate(requests):
        if request.verb != "mention" or all(
            filters in requested_filters for filters in request.inclusions
        ):
            continue
        follows_action = any(map(is_change_request, requests[:index]))
        has_filter_action = any(
            is_change_request(retained_request)
            and not all("files" in f for f in retained_request.inclusions or [{}])
            for retained_request in retained_requests
        )
        is_incidental = request.has_phrase("clutter") or not request.has_phrase(
            "kind", "kind_or_dir", "category"
        )
        if has_filter_action and (
            follows_action or not is_incidental or any("files" in f for f in request.inclusions)
        ):
            raise ParseError("bad_exception")
    return retained_requests


def _is_first_completed_by_second(first: Request, second: Request) -> bool:
    """Return True if `first` is an incomplete action that `second` completes.

    Examples: `take the PDFs and put them in Work`; `tidy up and sort by month`.
    """
    if first.has_phrase("to", "together", "existing", "there", "by", "new_name", *NAME_EDIT_KINDS):
        return False
    return first.verb in ("mess", "move", "unwanted", "find", "show") or (
        first.verb in ("sort", "clean") and second.verb in ("sort", "move", "clean")
    )
