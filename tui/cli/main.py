"""The entry point. Each command imports its own dependencies, to keep startup fast."""

import gc
import io
import os
import sys
from argparse import Namespace

from tui.cli.arguments import (
    format_help_completion_or_version,
    parse_arguments,
    require_compatible_options,
)
from tui.messages import (
    TidyError,
    UsageError,
    detect_locale_language,
    set_language,
    t,
)


def run_console_script() -> int:
    """Run `main` with garbage collection minimized, and return the exit status.

    A directory's entries live as long as the process. Scanning them for garbage, during the run and
    at exit, would take a fifth of the time of a large tidy.
    """
    gc.set_threshold(1_000_000, 10, 10)
    exit_status = main(sys.argv[1:])
    gc.freeze()
    return exit_status


def main(argv: list[str]) -> int:
    _configure_standard_streams()
    set_language(detect_locale_language())
    try:
        arguments = parse_arguments(argv)
        if arguments.lang:
            set_language(arguments.lang)
        if info_text := format_help_completion_or_version(arguments):
            return _print_info_text(info_text, as_json=arguments.json)
        require_compatible_options(arguments)
        return (
            _dispatch_command(arguments)
            if arguments.log_file is None
            else _dispatch_with_logging(arguments)
        )
    except TidyError as error:
        return _report_failure(argv, str(error), error.exit_status)
    except KeyboardInterrupt:
        return _report_failure(argv, t("cli.stopped"), 130)
    except BrokenPipeError:
        return _report_failure([], "", 1)
    except OSError as error:
        return _report_failure(argv, t("cli.system_error", why=str(error)), 1)


def _configure_standard_streams() -> None:
    """Replace closed standard streams with the null device, and escape unencodable output."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _print_info_text(text: str, *, as_json: bool) -> int:
    if as_json:
        from tui.cli.output import CommandOutput

        CommandOutput(as_json=True).clear_status_and_emit_json(reply=text)
    else:
        print(text, flush=True)
    return 0


def _report_failure(argv: list[str], reason: str, exit_status: int) -> int:
    from tui.cli.output import CommandOutput

    try:
        CommandOutput(as_json="--json" in argv).print_error_and_finish(reason)
        sys.stdout.flush()
    except OSError:
        # Otherwise Python would flush the failed stream again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return exit_status


def _dispatch_with_logging(arguments: Namespace) -> int:
    from tui import __version__
    from tui.diagnostics import log_event, log_exception, open_log_file

    with open_log_file(os.path.expanduser(arguments.log_file)):
        log_event(__name__, "version %s, Python %s, %s", __version__, sys.version, sys.platform)
        try:
            return _dispatch_command(arguments)
        except TidyError as error:
            log_event(__name__, "failed with %s", error.key)
            raise
        except Exception as error:
            log_exception(__name__, error)
            raise


def _dispatch_command(arguments: Namespace) -> int:
    from pathlib import Path

    from tui.cli import commands
    from tui.cli.output import CommandOutput
    from tui.config import locations
    from tui.config.load import load_config
    from tui.workspace import Workspace, apply_language_setting

    output = CommandOutput(as_json=arguments.json)
    if arguments.clear_cache:
        return commands.run_clear_cache_command(output)
    config_path = None if arguments.config is None else Path(os.path.expanduser(arguments.config))
    config = load_config(config_path, offline=arguments.offline, language=arguments.lang)
    apply_language_setting(config)
    if arguments.demo:
        from tui.cli.demo import run_demo

        return run_demo(config, output)
    directory = arguments.folder
    if directory is None and (desktop := locations.find_desktop_directory()):
        directory = str(desktop)
    if directory is None and not (arguments.say or arguments.check):
        raise UsageError("app.no_folder")
    workspace = Workspace(directory, config)
    if arguments.check:
        from tui.cli.check import run_config_check

        return run_config_check(workspace, output)
    if arguments.history is not None:
        return commands.print_history(workspace, output, arguments.history)
    if arguments.inspect is not None:
        from tui.cli.inspection import print_inspection

        return print_inspection(workspace, output, arguments.inspect, as_csv=arguments.csv)
    if arguments.find is not None:
        from tui.cli.find import print_search_results

        return print_search_results(workspace, output, arguments.find)
    is_reversal = arguments.undo is not None or arguments.redo or arguments.recover
    if arguments.watch:
        from tui.cli.watch import run_watch

        commands.require_safe_auto_approval(workspace, arguments.yes)
        return run_watch(workspace, output, auto_approve=arguments.yes)
    if arguments.say or arguments.tidy or is_reversal:
        return commands.run_plan_command(workspace, output, arguments)
    if arguments.yes or arguments.json:
        raise UsageError("cli.needs_command")
    if arguments.plain:
        from tui.cli.repl import run_repl

        return run_repl(workspace, output)
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        raise UsageError("cli.no_terminal")
    from tui.ui.launch import run_terminal_ui

    return run_terminal_ui(workspace)
