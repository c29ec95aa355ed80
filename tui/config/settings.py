"""Typed settings records. Default values are defined only in `config.toml`."""

import os
from pathlib import Path
from typing import Any, NamedTuple


class Api(NamedTuple):
    max_steps: int
    context_tokens: int
    silence_seconds: int
    send_contents: str
    tools: str
    instructions: str
    base_url: str
    model: str
    api_key: str
    api_key_env: str
    headers: dict[str, str]
    body: dict[str, Any]

    def get_key(self) -> str:
        return (self.api_key or os.environ.get(self.api_key_env, "")).strip()

    def __repr__(self) -> str:
        """Omit the key and headers, so that no traceback shows them."""
        return f"Api(model={self.model!r})"


class Weather(NamedTuple):
    geocoding_url: str
    forecast_url: str


class RuleTable(NamedTuple):
    """An unvalidated rule table from a config file. `tui.rules.rule` parses it."""

    name: str
    table: dict[str, Any]
    file: Path


class Config(NamedTuple):
    language: str
    ignore: list[str]
    api: Api
    places: dict[str, str]  # name -> absolute path
    categories: dict[str, list[str]]
    kinds: dict[str, list[str]]  # name -> keywords
    tidy_by: str  # "type" or "kind"
    rules: list[RuleTable]
    weather: Weather
    offline: bool
    language_flag: str | None  # --lang, preserved across reloads
    user_file: Path  # where changes are saved; it may not exist yet
    files: list[Path]  # the files read, lowest precedence first


def is_llm_enabled(config: Config) -> bool:
    return bool(config.api.base_url) and not config.offline
