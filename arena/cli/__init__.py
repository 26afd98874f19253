"""The `arena` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import signal
import sys
from types import ModuleType
from typing import Any, NoReturn

import click

from arena import __version__, products
from arena.cli import handins, keeping, playing, proving, reading
from arena.cli.console import tell
from arena.cli.spinning import spinner
from arena.errors import ArenaError

AUDIENCES = {
    "Write a bot": "init check compare review",
    "Run a league": "run resume playoff submit bots withdraw undo audit",
    "Read the results": "leaderboard report runs replay faults export source",
    "Let anyone check them": "seal publish verify",
    "Mark a class": "roster collect remark marks feedback show season",
    "Host a contest": "serve invite",
    "Look after the database": "backup forget erase",
}
INTERRUPTED = 130
BAD_PATHS = (FileExistsError, FileNotFoundError, IsADirectoryError, NotADirectoryError)


class Arena(click.Group):
    """The products' commands are added only when one of the core's own will not do."""

    def add_commands_of(self, module: ModuleType) -> None:
        for command in vars(module).values():
            if isinstance(command, click.Command):
                self.add_command(command)

    def list_commands(self, ctx: click.Context) -> list[str]:
        for product in filter(products.is_installed, products.WITH_COMMANDS):
            self.add_commands_of(products.load(f"{product}.commands"))
        return sorted(self.commands)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        is_known = name in self.commands or name in self.list_commands(ctx)
        return self.commands[name] if is_known else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        known = self.list_commands(ctx)
        for heading, names in AUDIENCES.items():
            rows = [
                (name, self.commands[name].get_short_help_str(100)) for name in names.split() if name in known
            ]
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)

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


for _module in (playing, reading, handins, keeping, proving):
    arena.add_commands_of(_module)


def _interrupt(*_: object) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C must not cut the clean-up short
    raise KeyboardInterrupt


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    signal.signal(signal.SIGINT, _interrupt)
    signal.signal(signal.SIGTERM, _interrupt)
    arena()
