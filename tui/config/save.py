"""In-place edits of the user's config file.

tomli-w would drop the file's comments, so it serializes only the new lines. The result is parsed
and verified before it replaces the file.

tomlkit is unsuitable: removing a table also removes the comments after it, and new keys are added
below a commented-out header, so they change table when that header is uncommented.
"""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tui.config import locations
from tui.config.load import ENDPOINT_DEFAULTS, read_config_file
from tui.messages import TidyError


def format_rule_toml(name: str, table: Mapping[str, Any]) -> str:
    simplified = {k: v[0] if isinstance(v, list) and len(v) == 1 else v for k, v in table.items()}
    return _serialize_toml({"rules": {name: simplified}})


def save_rule(file: Path, name: str, table: Mapping[str, Any]) -> None:
    text, fragment = _read_validated_config_text(file), format_rule_toml(name, table)
    expected = tomllib.loads(text)
    if name in expected.setdefault("rules", {}):
        raise TidyError("config.rule_exists", name=name, file=str(file))
    expected["rules"] |= tomllib.loads(fragment)["rules"]
    _write_verified_config(file, f"{text.rstrip()}\n\n{fragment}".lstrip(), expected)


def save_api_settings(file: Path, values: Mapping[str, Any]) -> None:
    """Set `values` in the [api] table, and remove the keys whose value is empty.

    A new `base_url` also removes the old endpoint's key, headers and body fields.
    """
    text = _read_validated_config_text(file)
    expected = tomllib.loads(text)
    old_values = expected.get("api", {})
    if values.get("base_url", old_values.get("base_url")) != old_values.get("base_url"):
        values = dict.fromkeys(ENDPOINT_DEFAULTS, "") | dict(values)
    changed_values = {key: value for key, value in values.items() if value != old_values.get(key)}
    new_values = {
        key: value for key, value in changed_values.items() if value not in ("", {}, None)
    }
    expected["api"] = {
        key: value for key, value in old_values.items() if key not in changed_values
    } | new_values
    tables = {key: value for key, value in new_values.items() if isinstance(value, dict)}
    lines = _serialize_toml({key: value for key, value in new_values.items() if key not in tables})
    section: list[str] = []
    statements, has_header = [], False
    for statement in _split_toml_statements(text):
        is_header = statement.lstrip().startswith("[")
        path = _parse_key_path(statement)
        section = path if is_header else section
        full_path = path if is_header else section + path
        if path and full_path[0] == "api" and full_path[1:2] and full_path[1] in changed_values:
            continue
        statements.append(statement)
        if is_header and path == ["api"]:
            statements.append(lines)
            has_header = True
    if not has_header:
        statements.append(f"\n[api]\n{lines}")
    if tables:
        statements.append("\n" + _serialize_toml({"api": tables}))
    _write_verified_config(file, "".join(statements).lstrip(), expected)


def ensure_config_file(file: Path) -> None:
    """Create a missing `file` from the default config, with its values commented out so that they
    do not override future defaults.
    """
    if not file.exists():
        default_text = locations.get_default_config_path().read_text(encoding="utf-8")
        text = re.sub(r"(?m)^(?=\w)", "# ", default_text)
        _write_verified_config(file, text, tomllib.loads(text))


def _serialize_toml(table: Mapping[str, Any]) -> str:
    import tomli_w

    return tomli_w.dumps(table)


def _read_validated_config_text(file: Path) -> str:
    if not file.exists():
        return ""
    read_config_file(file)
    return file.read_text(encoding="utf-8-sig").rstrip("\n") + "\n"


def _split_toml_statements(text: str) -> list[str]:
    """Split `text` into TOML statements. A multi-line string or array is one statement."""
    statements, pending = [], ""
    for line in text.split("\n")[:-1]:
        pending += line + "\n"
        try:
            tomllib.loads(pending)
        except tomllib.TOMLDecodeError:
            continue
        statements.append(pending)
        pending = ""
    return statements


def _parse_key_path(statement: str) -> list[str]:
    path: list[str] = []
    value: Any = tomllib.loads(statement)
    while isinstance(value, dict) and len(value) == 1:
        [(key, value)] = value.items()
        path.append(key)
    return path


def _write_verified_config(file: Path, text: str, expected: Mapping[str, Any]) -> None:
    try:
        is_as_expected = tomllib.loads(text) == expected
        content = text.encode()
    except tomllib.TOMLDecodeError, UnicodeEncodeError:
        is_as_expected = False
    if not is_as_expected:
        raise TidyError("config.cannot_edit", file=str(file))
    # A config in a dotfiles repository is often a symbolic link, which must be preserved.
    target = file.resolve()
    if target.exists() and not target.is_file():
        raise TidyError("config.not_regular_file", file=str(file))
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if target.exists() and b"\r\n" in target.read_bytes():
            content = content.replace(b"\n", b"\r\n")
        locations.write_private_file(target, content)
    except OSError as error:
        raise TidyError("config.unwritable", file=str(file), why=str(error.strerror)) from None
