"""The `arena` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import signal
import sys
from typing import Any, NoReturn

import click

from arena import __version__
from arena.cli import authoring, course, handins, hosting, keeping, playing, proving, reading
from arena.cli.console import tell
from arena.cli.spinning import spinner
from arena.errors import ArenaError

AUDIENCES = {
    "Write a bot": "init check compare review",
    "Run a league": "run resume playoff submit bots withdraw audit",
    "Read the results": "leaderboard report runs replay faults export source",
    "Let anyone check them": "seal publish verify",
    "Mark a class": "roster collect remark marks feedback season",
    "Host a contest": "serve invite",
    "Look after the database": "backup forget erase",
}
INTERRUPTED = 130
BAD_PATHS = (FileExistsError, FileNotFoundError, IsADirectoryError, NotADirectoryError)


class Arena(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in AUDIENCES.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(name, self.commands[name].get_short_help_str(100)) for name in names.split()]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with spinner():
                return super().invoke(ctx)
        except KeyboardInterrupt as error:
            _stop("Interrupted.", error, INTERRUPTED)
        except ArenaError as error:
            _stop(f"Error: {error}", error, error.exit_status)
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            _stop(f"Error: {where}{error.strerror or error}", error, 2 if isinstance(error, BAD_PATHS) else 1)


def _stop(message: str, error: BaseException, status: int) -> NoReturn:
    notes = getattr(error, "__notes__", None) or getattr(error.__context__, "__notes__", [])
    tell("\n".join([message, *notes]))
    sys.exit(status)


@click.group(cls=Arena, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="arena")
def arena() -> None:
    """Run tournaments for Pok Deng bots.

    \b
    Example:
      arena init my-folder
      cd my-folder
      arena run league.toml
    """


for _module in (playing, reading, authoring, handins, course, hosting, keeping, proving):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            arena.add_command(_command)


def _interrupt(*_: object) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C must not cut the clean-up short
    raise KeyboardInterrupt


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    signal.signal(signal.SIGINT, _interrupt)
    signal.signal(signal.SIGTERM, _interrupt)
    arena()
