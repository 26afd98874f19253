"""Results go to standard output, and progress and messages to standard error."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import click

from arena.cli.spinning import out_of_the_way, spinner
from arena.errors import ArenaError, InputError, MustConfirm

LOG_SECONDS = 5
Done = TypeVar("Done")


def show(text: str) -> None:
    from arena.report.text import for_terminal

    write(for_terminal(text))


def show_json(value: object) -> None:
    from arena.report.text import as_json

    write(as_json(value))


def tell(message: str) -> None:
    from arena.report.text import for_terminal

    write(for_terminal(message), err=True)


def write(line: str | bytes, err: bool = False) -> bool:
    """Gives whether anyone is reading. If not, as after `| head`, the work and its exit status go on."""
    try:
        with out_of_the_way():
            click.echo(line, err=err)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows's word for it
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if err else sys.stdout).fileno())
        return False
    return True


def width() -> int | None:
    """Of the terminal, if results go to one."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() or "COLUMNS" in os.environ else None


def save(path: Path, text: str, *suffixes: str) -> None:
    """It replaces only a file of the same kind. A CSV gets the mark by which Excel knows UTF-8."""
    if path.is_file() and path.suffix.lower() not in suffixes:
        raise InputError(f"{path} exists and is another kind of file; name one that ends in {suffixes[0]}")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text}\n", "utf-8-sig" if ".csv" in suffixes else "utf-8")
    tell(f"Wrote {path}.")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int | None], None]]:
    """Gives a function of what is counted, how many are done, and of how many. Silent in a log."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TimeRemainingColumn

    columns = (
        BarColumn(),
        TaskProgressColumn(),
        "{task.completed:,} {task.description}",
        TimeRemainingColumn(),
    )
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    with ExitStack() as shown:
        tasks: dict[str, TaskID] = {}

        def update(what: str, done: int, total: int | None) -> None:
            if not tasks:  # until there is something to count, the spinner stands in
                shown.enter_context(spinner(False))
                shown.enter_context(bar)
            if what not in tasks:
                for earlier in tasks.values():
                    bar.update(earlier, visible=False)
                tasks[what] = bar.add_task(what, total=total, completed=done)
            bar.update(tasks[what], completed=done, total=total)

        yield update


@contextmanager
def running_line() -> Iterator[Callable[[str], None]]:
    """Gives a function that shows the latest news. A log gets a line every few seconds."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with spinner(False), Console(stderr=True).status("") as status:
            yield lambda news: status.update(Text(news))
        return
    last = time.monotonic()

    def now_and_then(news: str) -> None:
        nonlocal last
        if time.monotonic() > last + LOG_SECONDS:
            last = time.monotonic()
            tell(news)

    yield now_and_then


def confirm(question: str) -> None:
    """Stops unless the answer is yes."""
    from arena.report.text import for_terminal

    with spinner(False), suppress(click.Abort):
        if click.confirm(for_terminal(question), err=True):
            return
    raise ArenaError("nothing was changed; answer y to go on, or add --yes")


def asking_first(action: Callable[[bool], Done], yes: bool) -> Done:
    """`action` is given whether it has been confirmed, and raises MustConfirm if it needs to be."""
    try:
        return action(yes)
    except MustConfirm as question:
        confirm(str(question))
    return action(True)
