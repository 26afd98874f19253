"""The leaderboard as one self-contained web page. It is given nothing that must stay private."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from sqlite_utils import Database

from arena.report.board import MEASURE_NAMES, Board, margin, places, score
from arena.report.page import charts
from arena.report.page.profiles import profile
from arena.report.page.replays import notable_matches
from arena.report.text import counted
from arena.store.insights import habits_in, head_to_head, settling
from arena.store.runs import Run, entries
from arena.store.standings import standings

IN_HEAT_MAP = 24
IN_CURVES = 5


def render(db: Database, run: Run) -> str:
    league, field = run.league, entries(db, run)
    board = Board(run, standings(db, run))
    by_size = [
        Board(run, standings(db, run, seats), seats) for seats in league.seats if len(league.seats) > 1
    ]
    number = {entry.name: entry.bot for entry in field}
    ranked = [row.bot for row in board.rows if row.rank]
    rivals, leaders = ([number[name] for name in ranked[:most]] for most in (IN_HEAT_MAP, IN_CURVES))
    habits = habits_in(db, run)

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
        by_size=by_size,
        measure_name=MEASURE_NAMES[league.rank_by],
        number=number,
        ranked=ranked,
        heat=charts.heat_map(*head_to_head(db, run, rivals), board.measure) if len(rivals) > 1 else None,
        curves=charts.curves(settling(db, run, leaders, charts.POINTS), board) if leaders else None,
        profiles=[(row, profile(habits[number[row.bot]], league.rules)) for row in board.rows if row.matches],
        replays=notable_matches(db, run),
        hashes=[(entry.name, entry.house, entry.sha256) for entry in field if entry.sha256],
        settings=league.settings(),
    )
