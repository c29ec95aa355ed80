"""The `--check` command: reports the loaded config files and tests the configured model."""

import os
from contextlib import suppress

from tui.cli.output import CommandOutput
from tui.config.settings import Config
from tui.messages import TidyError, t
from tui.rules.configured import load_categories_and_rules
from tui.workspace import Workspace

_MAX_LISTED_MODEL_COUNT = 20


def run_config_check(workspace: Workspace, output: CommandOutput) -> int:
    """Print the config report and return the exit status. An invalid rule raises an error."""
    config = workspace.config
    _, rules = load_categories_and_rules(config)
    output.print_message(t("model.config_ok", n=len(rules)))
    for file in config.files:
        output.print_message(t("model.config_from", file=str(file)))
    if config.user_file not in config.files:
        output.print_message(t("model.config_absent", file=str(config.user_file)))
    for name, path in config.places.items():
        if not os.path.isdir(path):
            output.print_message(t("model.place_missing", name=name, path=path))
    is_model_working = True
    if not config.api.base_url:
        output.print_message(t("model.built_in"))
    elif config.offline:
        output.print_message(t("model.not_tried", model=config.api.model))
    else:
        import asyncio

        is_model_working = asyncio.run(_test_endpoint_and_print_result(config, output))
    output.clear_status_and_emit_json(files=list(map(str, config.files)))
    return int(not is_model_working)


async def _test_endpoint_and_print_result(config: Config, output: CommandOutput) -> bool:
    from tui.events import Event, TransientStatus
    from tui.llm.health_check import list_models, verify_endpoint_tool_support
    from tui.llm.providers import get_host

    def show_waiting_status(event: Event) -> None:
        if isinstance(event, TransientStatus):
            output.show_status(event.text)

    output.show_status(
        t("model.trying", model=config.api.model, host=get_host(config.api.base_url))
    )
    try:
        output.print_message(await verify_endpoint_tool_support(config, show_waiting_status))
    except TidyError as error:
        output.print_message(str(error))
        with suppress(TidyError):
            if error.key == "model.no_model" and (models := await list_models(config)):
                listed_models = models[:_MAX_LISTED_MODEL_COUNT] + ["…"] * (
                    len(models) > _MAX_LISTED_MODEL_COUNT
                )
                output.print_message(t("model.on_offer", models=", ".join(listed_models)))
        return False
    return True
