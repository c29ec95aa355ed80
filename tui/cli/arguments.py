"""Command-line argument definitions and parsing."""

import argparse
import os
from typing import NoReturn

from tui import __version__
from tui.messages import LANGUAGES, UsageError, t

_SHELLS = ("bash", "zsh", "fish")


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError("cli.bad_arguments", why=message)


def _build_parser(width: int | None = 80) -> argparse.ArgumentParser:
    """A `width` of None means the terminal's, for which argparse makes a slow import."""
    parser = _ArgumentParser(
        prog="tidy-tui",
        description=t("cli.about"),
        allow_abbrev=False,
        add_help=False,
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=width),
    )
    parser.add_argument("folder", nargs="?", metavar="DIR", help=t("cli.help_folder"))
    commands = parser.add_argument_group(t("cli.commands")).add_mutually_exclusive_group()
    commands.add_argument("--say", action="append", metavar="TEXT", help=t("cli.help_say"))
    commands.add_argument(
        "--undo",
        nargs="?",
        type=_parse_operation_number,
        const=-1,
        metavar="N",
        help=t("cli.help_undo"),
    )
    commands.add_argument("--find", metavar="QUERY", help=t("cli.help_find"))
    commands.add_argument("--recover", choices=("finish", "rollback"), help=t("cli.help_recover"))
    commands.add_argument(
        "--history", nargs="?", const="", metavar="NAME", help=t("cli.help_history")
    )
    for name in ("tidy", "redo", "plain", "watch", "check", "demo", "clear-cache"):
        commands.add_argument(f"--{name}", action="store_true", help=t(f"cli.help_{name}"))
    commands.add_argument(
        "--inspect", nargs="?", const="", metavar="GLOB", help=t("cli.help_inspect")
    )
    commands.add_argument("--completion", choices=_SHELLS, help=t("cli.help_completion"))
    parser.add_argument("--by", choices=("type", "kind"), help=t("cli.help_by"))
    for name in ("yes", "json", "csv", "offline"):
        parser.add_argument(f"--{name}", action="store_true", help=t(f"cli.help_{name}"))
    parser.add_argument("--config", metavar="FILE", help=t("cli.help_config"))
    parser.add_argument("--log-file", metavar="FILE", help=t("cli.help_log_file"))
    parser.add_argument("--lang", choices=LANGUAGES, help=t("cli.help_lang"))
    parser.add_argument("--version", action="store_true", help=t("cli.help_version"))
    parser.add_argument("-h", "--help", action="store_true", help=t("cli.help_help"))
    return parser


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    parser = _build_parser()
    if "_ARGCOMPLETE" in os.environ:  # set by the shell's completion hook
        import argcomplete

        argcomplete.autocomplete(parser, always_complete_options=False)
    return parser.parse_args(argv)


def require_compatible_options(arguments: argparse.Namespace) -> None:
    if arguments.by and not arguments.tidy:
        raise UsageError("cli.needs_option", option="--by", command="--tidy")
    if arguments.csv and arguments.inspect is None:
        raise UsageError("cli.needs_option", option="--csv", command="--inspect")
    if arguments.csv and arguments.json:
        raise UsageError("cli.csv_or_json")
    if arguments.folder is None and os.path.isdir(arguments.inspect or ""):
        raise UsageError("cli.directory_as_glob", value=arguments.inspect)


def format_help_completion_or_version(arguments: argparse.Namespace) -> str:
    """Return the text for `--help`, `--completion` or `--version`, or "" if none was given."""
    if arguments.help:
        return _build_parser(width=None).format_help().rstrip()
    if arguments.completion:
        from argcomplete.shell_integration import shellcode

        return shellcode(["tidy-tui"], shell=arguments.completion)
    return f"tidy-tui {__version__}" if arguments.version else ""


def _parse_operation_number(text: str) -> int:
    from tui.rules.units import parse_integer

    if (number := parse_integer(text)) is None:
        raise argparse.ArgumentTypeError(t("cli.undo_number", value=text))
    return number
