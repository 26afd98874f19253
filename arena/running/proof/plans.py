"""Holds a published run's stages to those that follow from its seed, its settings and its moves."""

from msgspec import structs
from sqlite_utils import Database

from arena.errors import Tell
from arena.league.ladder import may_stop
from arena.league.league import League
from arena.league.position import Field, Position
from arena.league.schedule import Schedule, Stage
from arena.running.planner import Matches, Planner, Sizing
from arena.running.proof.record import DoesNotFollow, PublishedRun
from arena.scoring.collusion.by_draws import Evidence
from arena.store.runs import Run, set_plan
from arena.store.stages import add_stage, keep_apart, replace_stage, schedules

LEAST_LINE = 50  # bytes, of a match
MOST_BLOCKS = 300_000


def check_size(league: League, published: PublishedRun, size: int) -> None:
    """Before it is laid out, since a few bytes could ask for any amount of work."""
    planned = blocks = 0.0
    for stage in published.stages:
        bots = set(stage.field)
        if not bots <= set(range(len(published.bots))) or len(bots) < len(stage.field):
            raise DoesNotFollow("a stage has a bot that is not in the field")
        for seats, matches in stage.matches.items():
            can_fill = 2 <= seats <= league.rules.most_seats and (league.gauntlet or len(bots) >= seats)
            if not (can_fill and matches > 0):
                raise DoesNotFollow("a stage has tables that its field cannot fill")
            planned += matches * len(bots) / (1 if league.gauntlet else seats)
            blocks += sum(matches / seats / max(tables, 1) for tables in stage.tables.get(seats, []))
    too_many = planned > 10 * published.matches + 100_000 or blocks > MOST_BLOCKS
    if published.matches * LEAST_LINE > size or too_many:
        raise DoesNotFollow("it plans far more matches than it has moves for")


class PublishedPacing:
    """Stands in for the clock and the trials. It takes from the file only what those could have decided."""

    def __init__(self, published: PublishedRun) -> None:
        self._published = published
        self.ran_out_of_time = False

    def __call__(self, wanted: Sizing, league: League, field: Field, now: Position) -> Matches:
        played = now.last.stage.number if now.last else 0
        claimed = next(iter(self._published.stages[played:]), None)
        if league.minutes and not league.fixed_stages:  # its clock set the length of each stage
            sizes = league.seats if claimed else ()
            matches = {seats: count for seats in sizes if (count := claimed and claimed.matches.get(seats))}
        else:
            matches = wanted(league, field, now)
            if claimed and claimed.matches != matches and not now.last:
                matches = wanted(league, field, now._replace(wary=True))
        if claimed:  # now, as laying out another stage than the file's could take any time
            _require(self._published, played + 1, "field", claimed.field, field.entrants)
            _require(self._published, played + 1, "matches", claimed.matches, matches)
        elif matches and may_stop(league, now):
            self.ran_out_of_time = True
            return {}
        elif matches:
            raise DoesNotFollow(f"the {self._published.title} lacks its stage {played + 1}")
        return matches


def take_up_stage(db: Database, run: Run, derived: Stage, published: PublishedRun) -> Schedule:
    """The one that has just been planned, cut into batches as the file has it. That changes no deal."""
    claimed = published.stages[derived.number - 1]
    stage = structs.replace(derived, tables=claimed.tables, seconds=claimed.seconds)
    for key in Stage.__struct_fields__:
        _require(published, stage.number, key, getattr(claimed, key), getattr(stage, key))
    replace_stage(db, run, stage)
    return schedules(db, run)[-1]


def _require(published: PublishedRun, number: int, key: str, claimed: object, derived: object) -> None:
    if claimed != derived:
        raise DoesNotFollow(
            f"stage {number} of the {published.title} has {key} {str(claimed)[:80]}, "
            f"where its settings and moves give {str(derived)[:80]}"
        )


class OldPlanner(Planner):
    """For a run from before there were seals. Its stages and pairs are believed, but for gaps."""

    def __init__(self, published: PublishedRun) -> None:
        super().__init__()
        self._published = published

    def plan_first(self, db: Database, run: Run, field: Field, now: Position, tell: Tell) -> None:
        for pair in self._published.apart:
            keep_apart(db, run, Evidence(*pair, "", 0, 0, 0, 0))
        first = {"number": 1, "first_block": 1, "first_deal": 1, "first_match": 1}
        add_stage(db, run, structs.replace(self._published.stages[0], **first))
        set_plan(db, run, run.league, self._published.matches)

    def plan_next(self, db: Database, run: Run, field: Field, last: Schedule, tell: Tell) -> bool:
        for stage in self._published.stages[last.stage.number :][:1]:
            following = {
                "first_block": last.next_block,
                "first_deal": last.next_deal,
                "first_match": last.next_match,
            }
            add_stage(db, run, structs.replace(stage, number=last.stage.number + 1, **following))
            return True
        return False
