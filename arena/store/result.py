"""A competition's result, as one value. Whatever shows a place reads it from here.

It may be published: it holds no seed, and no bot's own words.
"""

from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, Self

from sqlite_utils import Database

from arena.errors import InputError
from arena.league.league import League, Role
from arena.scoring.places import placed
from arena.scoring.standings import OK, CannotWin, Standing
from arena.store.database import one
from arena.store.entries import entries
from arena.store.runs import REPLAYED_FINALS, Run, league_before, playoff_of
from arena.store.standings import ALL_SIZES, standings

USUAL_MEDALS = 3


class ResultState(Enum):
    UNFINISHED = auto()
    AWAITS_PLAYOFF = auto()
    AWAITS_SERVER = auto()  # a final that was played again, and has yet to replace the last
    SET_ASIDE = auto()  # its contest was reopened, or played the final again
    LEAGUE_FORGOTTEN = auto()  # and only its play-off is left
    PRACTICE = auto()
    DECIDED = auto()


class Result(NamedTuple):
    run: int  # the league's
    league: League
    role: Role
    state: ResultState
    cannot_win: dict[str, CannotWin]
    placed: Sequence[Standing] = ()  # as `placed` gives them; nobody has a place until it is decided
    playoff: int | None = None  # the one that counts, or that is awaited if it has begun
    out_in_playoff: Collection[str] = ()
    medals: int = USUAL_MEDALS  # how many places the play-off was for
    moved_up: bool = False  # whether a withdrawn bot would have had one of those
    shaky: bool = False  # whether the league's leader can win, and owes its lead to one rival's deals
    contests_final: int | None = None  # that counts, if this is another playing of a contest's league

    def marked(self, run: int, rows: Sequence[Standing]) -> list[Standing]:
        """The standings of the league, or of a play-off of it, with each bot's place."""
        places = {row.bot: row.rank for row in self.placed}
        decided = {row.bot: row.decided for row in self.placed if run == self.playoff}
        return [
            row._replace(
                decided=decided.get(row.bot, row.decided),
                place=places.get(row.bot),
                cannot_win=self.cannot_win.get(row.bot, None if row.status == OK else CannotWin.UNRANKED),
            )
            for row in rows
        ]

    def of(self, bot: str) -> Standing | None:
        return next((row for row in self.placed if row.bot == bot), None)

    @property
    def podium(self) -> list[Standing]:
        decided = self.state is ResultState.DECIDED
        return [row for row in self.placed if decided and (row.rank or 0) <= self.medals]

    def renamed(self, names: Mapping[str, str]) -> Self:
        cannot_win = {names.get(bot, bot): why for bot, why in self.cannot_win.items()}
        out = [names.get(bot, bot) for bot in self.out_in_playoff]
        return self._replace(placed=renamed(self.placed, names), cannot_win=cannot_win, out_in_playoff=out)

    @property
    def why_no_places(self) -> str | None:
        """If the league has finished, and still has none."""
        if self.state is ResultState.SET_ASIDE:
            return f"run {self.run} no longer counts: its contest was reopened, or had another final"
        if self.state is ResultState.LEAGUE_FORGOTTEN:
            return f"run {self.run} is a play-off whose league has been forgotten, so it has no result"
        if self.state is ResultState.AWAITS_SERVER:
            return f"run {self.run} has no result until `arena serve` puts it in the place of the last final"
        if self.state is ResultState.AWAITS_PLAYOFF and self.role == Role.FINAL:
            return f"run {self.run} has no result until its play-off ends; `arena serve` plays it"
        if self.state is ResultState.AWAITS_PLAYOFF:
            fix = f"resume --run {self.playoff}" if self.playoff else f"playoff --run {self.run}"
            return f"run {self.run} has no result until its play-off ends; `arena {fix}` plays it"
        return None

    def require_places(self) -> None:
        if self.why_no_places:
            raise InputError(self.why_no_places)


def renamed(rows: Sequence[Standing], names: Mapping[str, str]) -> list[Standing]:
    return [row._replace(bot=names.get(row.bot, row.bot)) for row in rows]


def result_of(db: Database, run: Run) -> Result:
    """Of a league, or of the league that a play-off is for."""
    run = league_before(db, run)
    barred = {entry.name: CannotWin(entry.cannot_win) for entry in entries(db, run) if entry.cannot_win}
    result = Result(run.id, run.league, run.role, ResultState.UNFINISHED, barred)
    is_replay = one(db, f"select ? in ({REPLAYED_FINALS})", [run.id])
    if is_replay or run.role in (Role.LEAGUE, Role.REMARK):
        # While it is being played again there are two, and the first still counts.
        final = "select min(id) from runs where contest = ? and role = 'final' and not set_aside"
        result = result._replace(contests_final=one(db, final, [run.assignment.contest]))
    if run.set_aside:
        return result._replace(state=ResultState.SET_ASIDE)
    if run.role == Role.PLAYOFF:
        return result._replace(state=ResultState.LEAGUE_FORGOTTEN)
    if run.status != "finished":
        return result
    rows = standings(db, run)
    playoff = None if run.role == Role.PRACTICE else playoff_of(db, run, finished=True)
    finalists = standings(db, playoff) if playoff else []
    cannot_win = {row.bot: CannotWin.UNRANKED for row in (*rows, *finalists) if not row.rank} | barred
    result = result._replace(cannot_win=cannot_win)
    if not playoff and run.role != Role.PRACTICE:
        begun = playoff_of(db, run)
        if begun and not begun.ended:
            return result._replace(state=ResultState.AWAITS_PLAYOFF, playoff=begun.id)
        if run.promises_playoff and len(cannot_win) < len(rows):
            return result._replace(state=ResultState.AWAITS_PLAYOFF)
    if is_replay:
        return result._replace(state=ResultState.AWAITS_SERVER)
    medals = playoff.league.places if playoff else USUAL_MEDALS
    hosts = [bot for bot, why in barred.items() if why == CannotWin.HOSTS]
    return result._replace(
        state=ResultState.PRACTICE if run.role == Role.PRACTICE else ResultState.DECIDED,
        placed=placed(rows, finalists, barred),
        playoff=playoff.id if playoff else None,
        out_in_playoff=[row.bot for row in finalists if not row.rank],
        medals=medals,
        moved_up=any(row.bot in barred for row in placed(rows, finalists, hosts)[:medals]),
        shaky=ALL_SIZES in run.shaky_leads and rows[0].bot not in barred,
    )
