"""Commits to the cards and the settings of a league's next run."""

from pathlib import Path
from typing import NamedTuple

from arena import products
from arena.errors import InputError, Tell
from arena.league.field import gather, playoff_house_of
from arena.league.file import LeagueFile
from arena.league.terms import terms_of
from arena.running.contests import contests_of
from arena.running.sealing import awaiting_playoff, meant_for, waiting_seal
from arena.store import seals
from arena.store.assignments import Assignment
from arena.store.database import files_of, for_writing, transaction

PUBLISH_IT = "Publish this before the bots are handed in. After the run, `arena publish` reveals its secret."


class Sealed(NamedTuple):
    commitment: str
    words: str  # for the organiser


def seal_next_run(database: Path, file: LeagueFile, anew: bool, tell: Tell) -> Sealed:
    """If one is waiting it stays, unless it is to be drawn `anew`."""
    if file.seed is not None:
        raise InputError(f"{file.path}: seed: a sealed league draws its own; remove it")
    with for_writing(database, create=True) as db:
        served = contests_of(db).serving(file)
        if anew and (served or file.keys.deadline):
            raise InputError(
                f"{file.league.name} is a contest, whose server draws its seals; leave out --new"
            )
        if file.keys.deadline and not served:  # which only a contest has
            products.load("contest.served").seal_before_serving(db, database, file, tell)
        if shown := contests_of(db).seal_on_the_board(file, tell):
            return Sealed(shown.commitment, "This is the contest's seal, which its board shows.")
        house = gather(file.with_keys(bots=[]), [], files_of(database), tell, whole=False)
        terms = terms_of(file.league, house, playoff_house_of(file, files_of(database), tell), final=False)
        if not anew and (unfinished := awaiting_playoff(db, file, terms)):
            seal, wait = unfinished
            return Sealed(seal.commitment, f"This seal is still in use: {wait}.")
        with transaction(db):
            for old in meant_for(db, file, terms) if anew else ():
                tell(
                    f"This replaces the seal {old.commitment}. If you published that, say why it has changed."
                )
                seals.retire(db, old)
            waiting = None if anew else waiting_seal(db, file, terms)
            seal = waiting or seals.add(db, file, Assignment(file.assignment), terms)
            return Sealed(seal.commitment, PUBLISH_IT)
