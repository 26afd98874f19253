"""Commands for a live contest."""

import os
import re
import sys
from pathlib import Path

import click

from arena.cli import options
from arena.cli.console import asking_first, show, show_json, tell
from arena.cli.spinning import spinner
from arena.errors import InputError


def _an_address(context: click.Context, parameter: click.Parameter, text: str | None) -> str | None:
    if text is not None and not re.fullmatch(
        r"https?://[\w.:\[\]-]{1,300}(/[\w./~-]{0,300})?", text, re.ASCII
    ):
        raise click.BadParameter("must be an address such as https://example.org/arena")
    return text


url = click.option("--url", callback=_an_address, help="The address that entrants use, for their links.")


@click.command()
@click.argument("league", type=options.PATH)
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets in the whole network.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, metavar="N")
@click.option(
    "--join-code",
    envvar="ARENA_JOIN_CODE",
    callback=options.plain_text,
    metavar="CODE",
    help="Lets anyone who knows it join.",
)
@url
@click.option("--new-link", is_flag=True, help="Cancel the organiser's link, and sign out its browsers.")
@click.option("--trusted", is_flag=True, hidden=True)
@options.yes
@options.database
def serve(
    league: Path,
    host: str,
    port: int,
    join_code: str | None,
    url: str | None,
    new_link: bool,
    trusted: bool,
    yes: bool,
    database: Path,
) -> None:
    """Run a contest, with uploads and a live board.

    \b
    Example:
      arena serve league.toml --host 0.0.0.0 --join-code mango-rice
    """
    from arena.contest.web import server
    from arena.league.file import read_league_file

    if trusted:
        raise InputError("--trusted is refused: a contest runs strangers' code, which must be confined")

    def ready(address: str, link: str) -> None:
        show(f"The board: {address}/\nYour private link: {link}")
        by_code = "with the join code, or " if join_code else ""
        tell(f"Entrants come in {by_code}by a link from `arena invite`. Ctrl-C stops the server.")

    def start(confirmed: bool) -> None:
        chosen = server.Options(host, port, url, join_code, new_link, confirmed)
        server.serve(database, read_league_file(league), chosen, ready, tell)

    with spinner(False):
        asking_first(start, yes or not sys.stdin.isatty())  # a service has nobody to ask


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--renew", is_flag=True, help="For entrants who chose those names with the join code.")
@url
@options.output_format("table", "csv", "json")
@options.database
def invite(names: tuple[str, ...], renew: bool, url: str | None, output: str, database: Path) -> None:
    """Give each a new private link, which cancels their old one.

    With no names, it is for everyone on the roster who has none.

    \b
    Example:
      arena invite ann bo
    """
    from arena.contest import admission
    from arena.report.text import as_csv, records
    from arena.store.database import for_writing

    with for_writing(database, create=True) as db:
        invited = admission.invite(db, names, url, renew)
    if output == "json":
        return show_json([invitation._asdict() for invitation in invited])
    if output == "csv":
        return show(as_csv([admission.Invitation._fields, *invited]))
    rows = [
        {
            "name": f"{invitation.name} ({invitation.person})" if invitation.person else invitation.name,
            "link": invitation.link,
        }
        for invitation in invited
    ]
    show(records(rows) or "Nobody on the roster is without a link. Name someone to invite them.")


def submit_to(path: Path, address: str, replaces: int | None, database: Path) -> None:
    """What `arena submit --to` does."""
    from arena.contest.client import upload
    from arena.running.bots import find_bot

    token = os.environ.get("ARENA_TOKEN", "").strip()
    receipt = upload(find_bot(str(path), database), address, token, replaces)
    words = (
        "\n".join(filter(None, (receipt["reason"], receipt["detail"]))) or "it is stored, and not yet tried"
    )
    show(f"{receipt['status']:<8}  {receipt['name']}: {words}")
    if receipt["status"] == "refused" and receipt.get("printed"):
        show(f"It printed:\n{receipt['printed'].rstrip()}")
    sys.exit(1 if receipt["status"] == "refused" else 0)
