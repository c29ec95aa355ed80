"""Filter intersection. A dict union would drop a condition whenever both operands share a key."""

from typing import Any

from tui.parser.result import ParseError
from tui.tools.selection import LAST_SELECTION_REFERENCE

type Filters = dict[str, Any]


def intersect_filters(filters: Filters, other_filters: Filters, source_text: str = "") -> Filters:
    """Return the conjunction of `filters` and `other_filters`.

    Raise ParseError, quoting `source_text`, if one `Filters` dict cannot express it.
    """
    intersection = filters | other_filters
    substrings = [*filters.get("name_has_all", ()), *other_filters.get("name_has_all", ())]
    for key in sorted(filters.keys() & other_filters.keys() - {"name_has_all"}):
        left_value, right_value = filters[key], other_filters[key]
        if left_value == right_value:
            continue
        if key in ("extension", "category", "kind_or_name") and (
            common_values := [v for v in left_value if v in right_value]
        ):
            intersection[key] = common_values
        elif key == "files" and LAST_SELECTION_REFERENCE in (*left_value, *right_value):
            intersection[key] = (
                right_value if LAST_SELECTION_REFERENCE in left_value else left_value
            )
        elif key in ("name_contains", "name_word") and (
            single_substring := next(
                (v for v in (left_value, right_value) if _is_single_substring(key, v)), None
            )
        ):
            intersection[key] = right_value if single_substring is left_value else left_value
            substrings += single_substring
        else:
            raise (
                ParseError("unknown", words=source_text)
                if source_text
                else ParseError("two_conditions")
            )
    return intersection | ({"name_has_all": list(dict.fromkeys(substrings))} if substrings else {})


def _is_single_substring(key: str, values: list[str]) -> bool:
    """Return True if `values` is one term that is safe to match as a substring.

    A short word or a number would also match inside longer ones.
    """
    is_substring_safe = key == "name_contains" or (values[0].isalpha() and len(values[0]) > 4)
    return len(values) == 1 and is_substring_safe
