"""Loading and validation of the default config, overridden by the user's config."""

import os
import stat
import tomllib
from pathlib import Path
from typing import Any

from tui.config import locations
from tui.config.settings import Api, Config, RuleTable, Weather
from tui.messages import UsageError
from tui.messages.text import pick_nearest_candidate

MAX_CONFIG_CHARACTERS = 1_000_000
MAX_NESTING_DEPTH = 100
MAX_INTEGER = 2**63 - 1  # the range that TOML guarantees

# A key maps to its type, to a tuple of its allowed values, or to a table; "*" is any key.
_SCHEMA: dict[str, Any] = {
    "language": ("auto", "en", "zh"),
    "ignore": list,
    "api": {
        "base_url": str,
        "model": str,
        "api_key": str,
        "api_key_env": str,
        "headers": {"*": str},
        "body": dict,
        "max_steps": int,
        "context_tokens": int,
        "silence_seconds": int,
        "send_contents": ("ask", "always", "never"),
        "tools": ("all", "few"),
        "instructions": str,
    },
    "places": {"*": str},
    "categories": {"*": list},
    "kinds": {"*": {"keywords": list}},
    "tidy": {"by": ("type", "kind")},
    "rules": {"*": dict},
    "weather": {"geocoding_url": str, "forecast_url": str},
}
# These always come from one file, so that an API key is never sent to another file's endpoint.
ENDPOINT_DEFAULTS: dict[str, Any] = {
    "base_url": "",
    "model": "",
    "api_key": "",
    "api_key_env": "",
    "headers": {},
    "body": {},
}


def load_config(
    file: Path | None = None, *, offline: bool = False, language: str | None = None
) -> Config:
    user_file = (file or locations.get_user_config_path()).absolute()
    files = [locations.get_default_config_path()]
    if file or not _is_absent(user_file):
        files.append(user_file)
    layers = [read_config_file(path) for path in files]

    def merge_section(section: str) -> dict[str, Any]:
        return {key: value for layer in layers for key, value in layer.get(section, {}).items()}

    def get_effective_value(key: str) -> Any:
        return next((layer[key] for layer in reversed(layers) if key in layer), [])

    api_tables = [layer.get("api", {}) for layer in reversed(layers)]
    endpoint: dict[str, Any] = next((api for api in api_tables if "base_url" in api), {})
    api = merge_section("api") | {
        key: endpoint.get(key, default) for key, default in ENDPOINT_DEFAULTS.items()
    }
    rules: dict[str, RuleTable] = {}
    for path, layer in reversed(list(zip(files, layers, strict=True))):
        for name, table in layer.get("rules", {}).items():
            rules.setdefault(name, RuleTable(name, table, path))
    return Config(
        language=language or get_effective_value("language"),
        ignore=get_effective_value("ignore"),
        api=Api(**api),
        places={name: os.path.expanduser(path) for name, path in merge_section("places").items()},
        categories=merge_section("categories"),
        kinds={name: table.get("keywords", []) for name, table in merge_section("kinds").items()},
        tidy_by=merge_section("tidy")["by"],
        rules=list(rules.values()),
        weather=Weather(**merge_section("weather")),
        offline=offline,
        language_flag=language,
        user_file=user_file,
        files=files,
    )


def _is_absent(file: Path) -> bool:
    """Return True if `file` does not exist.

    A dangling link or an inaccessible directory does not count: continuing without the user's file
    would drop its `ignore` and `keep` rules.
    """
    try:
        file.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def read_config_file(file: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(_read_size_limited_text(file))
    except OSError as error:
        raise UsageError("config.unreadable", file=str(file), why=str(error.strerror)) from None
    except UnicodeDecodeError:
        raise UsageError("config.not_utf8", file=str(file)) from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError("config.not_toml", file=str(file), why=str(error)) from None
    except ValueError:  # from `int`, above Python's digit limit
        raise UsageError("config.integer_too_large", file=str(file), limit=MAX_INTEGER) from None
    except RecursionError:
        raise UsageError("config.too_deep", file=str(file), limit=MAX_NESTING_DEPTH) from None
    _check_depth_and_integer_limits(table, str(file))
    validated: dict[str, Any] = _validate_value(table, _SCHEMA, "", str(file))
    api = validated.get("api", {})
    if api.get("base_url") and not api["base_url"].lower().startswith(("http://", "https://")):
        raise UsageError("config.not_url", file=str(file), key="api.base_url")
    if api.get("base_url") and not api.get("model"):
        raise UsageError("config.no_model", file=str(file))
    if "body" in api:
        import json

        try:
            json.dumps(api["body"], allow_nan=False)
        except TypeError, ValueError:
            raise UsageError("config.body_not_json", file=str(file)) from None
    for name, path in validated.get("places", {}).items():
        if "\0" in path or not os.path.isabs(os.path.expanduser(path)):
            raise UsageError("config.relative_place", file=str(file), key=f"places.{name}")
    return validated


def _read_size_limited_text(file: Path) -> str:
    """Read a regular file, or the null device as an empty config.

    Other file types are rejected: opening a FIFO or reading a device can block indefinitely.
    """
    if not stat.S_ISREG(file.stat().st_mode) and str(file) != os.devnull:
        raise UsageError("config.not_regular_file", file=str(file))
    with file.open(encoding="utf-8-sig") as stream:
        text = stream.read(MAX_CONFIG_CHARACTERS + 1)
    if len(text) > MAX_CONFIG_CHARACTERS:
        raise UsageError("config.too_large", file=str(file), limit=MAX_CONFIG_CHARACTERS)
    return text


def _check_depth_and_integer_limits(value: Any, file: str, depth: int = 0) -> None:
    if depth > MAX_NESTING_DEPTH:
        raise UsageError("config.too_deep", file=file, limit=MAX_NESTING_DEPTH)
    if isinstance(value, int) and abs(value) > MAX_INTEGER:
        raise UsageError("config.integer_too_large", file=file, limit=MAX_INTEGER)
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth_and_integer_limits(item, file, depth + 1)


def _validate_value(value: Any, schema: Any, key: str, file: str) -> Any:
    if isinstance(schema, tuple):
        if str(value).lower() not in schema:
            raise UsageError("config.not_a_choice", file=file, key=key, choices=", ".join(schema))
        return value.lower()
    if schema is list and isinstance(value, str):
        return [value]
    expected_type = dict if isinstance(schema, dict) else schema
    if (
        type(value) is not expected_type
        or (isinstance(value, int) and value < 1)
        or (expected_type is list and not all(isinstance(item, str) for item in value))
    ):
        raise UsageError(f"config.needs_{expected_type.__name__}", file=file, key=key)
    if not isinstance(schema, dict):
        return value
    prefix = f"{key}." if key else ""
    for name in value:
        if name not in schema and "*" not in schema:
            closest_match = prefix + pick_nearest_candidate(name, schema)
            raise UsageError(
                "config.unknown_key", file=file, key=prefix + name, nearest=closest_match
            )
    return {
        name: _validate_value(item, schema.get(name) or schema["*"], prefix + name, file)
        for name, item in value.items()
    }
