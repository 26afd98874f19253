"""The leaderboard as one self-contained web page. It is given nothing that must stay private."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from arena.report.board import Board, margin, places, score
from arena.report.page import charts
from arena.report.page.profiles import profile
from arena.report.page.replays import notable_matches
from arena.report.text import counted
from arena.scoring.measures import MEASURES
from arena.store.snapshot import Snapshot


def render(snapshot: Snapshot) -> str:
    run, bots = snapshot.run, snapshot.bots
    league, board = run.league, Board(run, snapshot.standings)
    ranked = [row.bot for row in board.rows if row.rank]

    environment = Environment(
        loader=PackageLoader(__name__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(score=score, margin=margin, places=places, counted=counted, axis=charts.Axis)
    return environment.get_template("page.html").render(
        board=board,
        by_size=[Board(run, rows, seats) for seats, rows in snapshot.by_size.items()],
        other=next(each for each in MEASURES.values() if each != league.measure),
        measure_name=league.measure.words,
        number={name: bot.number for name, bot in bots.items()},
        ranked=ranked,
        heat=charts.heat_map(snapshot.head_to_head.mean, snapshot.head_to_head.margin, board.measure)
        if len(ranked) > 1
        else None,
        curves=charts.curves(snapshot.settling, board) if ranked else None,
        profiles=[(row, profile(bots[row.bot].habits, league.rules)) for row in board.rows if row.matches],
        replays=notable_matches(snapshot),
        hashes=[(name, bot.house, bot.sha256) for name, bot in bots.items() if bot.sha256],
        settings=league.settings(),
    )
