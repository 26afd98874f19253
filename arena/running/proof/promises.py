"""Holds a published file's seeds, settings and bots to its seal. None of this needs the moves."""

from arena.entries.code import is_plain
from arena.league.field import MOST_IN_LEAGUE
from arena.league.league import CONTEST_ROLES, League, Role
from arena.league.seeds import commitment, hash_in_field, playoff_seed, sealed_order, sealed_seed, workers_in
from arena.running.playoff import playoff_league
from arena.running.proof.record import DoesNotFollow, PublishedRun, Record
from arena.scoring.standings import NOT_ENTERED, OK, CannotWin

BEFORE_SEALS = ("0.1.", "0.2.")


def check_seal(record: Record, given: str | None) -> None:
    given = given and "".join(given.lower().split())
    if given and record.seal and record.seal != given and record.seal.startswith(given):
        raise DoesNotFollow(f"you gave only the start of a seal; give all {len(record.seal)} characters")
    if given is not None and given != record.seal:
        raise DoesNotFollow(f"its seal is {record.seal or 'missing'}, and not the one that you gave")
    if record.seal != (record.secret and commitment(record.secret, record.public_key, record.terms)):
        raise DoesNotFollow("its secret and settings are not those that its seal was made from")
    if record.terms and not (record.seal and record.format > 1):
        raise DoesNotFollow("it has sealed settings, but no seal that could cover them")


def is_from_before_seals(record: Record) -> bool:
    """Whether its league may have been planned by a release whose plans this one does not make."""
    run = record.runs[0]
    is_old = run.version.startswith(BEFORE_SEALS) if run.version else workers_in(run.seed) is None
    return is_old and record.seal is None


def check_bots(run: PublishedRun) -> None:
    names = [bot.name for bot in run.bots]
    for name in (*names, run.settings["name"]):
        if not all(map(is_plain, name)):
            raise DoesNotFollow(f"the name {name!r} has a character that the arena never writes")
    if len(set(names)) < len(names):
        raise DoesNotFollow(f"the {run.title} has two bots of one name")
    barred = {None} if run.role == Role.PLAYOFF else {None, CannotWin.WITHDRAWN}
    barred |= {CannotWin.HOSTS} if run.role in CONTEST_ROLES else set()
    for bot in run.bots:
        has_code = bot.sha256 or bot.status == NOT_ENTERED
        if bot.cannot_win not in barred or (bot.status == OK) == bool(bot.failure) or not has_code:
            raise DoesNotFollow(f"what the {run.title} says of {bot.name} cannot all be so")
    if any(bot.house for bot in run.bots) != run.settings["gauntlet"]:
        raise DoesNotFollow(f"the {run.title}'s bots and its settings disagree on whether it has a house")
    if len(names) > 2 * MOST_IN_LEAGUE and not run.settings["gauntlet"]:
        raise DoesNotFollow("it has more bots than a league can")


def league_at_the_start(record: Record) -> League:
    """Before any of its tables had to shrink."""
    run = record.runs[0]
    if run.role == Role.REMARK or (run.role == Role.PLAYOFF and (record.seal or record.runs[1:])):
        raise DoesNotFollow("it does not begin with a league")
    if record.secret and run.seed != sealed_seed(record.secret, _hashes(run)):
        raise DoesNotFollow(f"the {run.title}'s seed does not follow from the seal and the field of bots")
    league = League.from_settings(run.settings)
    if record.terms:
        _check_field(record, run)
        league = record.terms.league.changed(name=league.name).for_field_of(len(run.bots))
    elif not is_from_before_seals(record):
        league = league.changed(seats=tuple(sorted(run.stages[0].matches)))
    if not set(league.seats) <= set(range(2, league.rules.most_seats + 1)) or len(league.seats) > 7:
        raise DoesNotFollow("its table sizes are not those of any league")
    if not (league.void_deals or is_from_before_seals(record)) or (record.terms and not league.fixed_stages):
        raise DoesNotFollow("its settings are not those of any league")
    return league


def _hashes(run: PublishedRun) -> list[str]:
    return [hash_in_field(bot.sha256, bot.house) for bot in run.bots]


def _check_field(record: Record, run: PublishedRun) -> None:
    assert record.terms
    order = [sealed_order(bot.sha256, bot.house, bot.cannot_win) for bot in run.bots]
    if order != sorted(order):
        raise DoesNotFollow("its bots are not in the order of their hashes, which the seed must follow")
    if [digest for digest, house, _ in order if house] != record.terms.house:
        raise DoesNotFollow("its house is not the one that was sealed")
    hosts = [digest for digest, _, is_hosts in order if is_hosts]
    role = Role.LEAGUE if record.terms.hosts_bots is None else Role.FINAL
    if (run.role, hosts) != (role, record.terms.hosts_bots or []):
        raise DoesNotFollow("the bots that it calls the host's own are not those that were sealed")


def playoff_as_promised(record: Record) -> League:
    """Its places, time and house are the organiser's choice, unless the seal covers them."""
    earlier, run = record.runs
    league = League.from_settings(earlier.settings)
    claimed = League.from_settings(run.settings)
    house = [bot.sha256 or "none" for bot in run.bots if bot.house]
    if record.terms and league.places:
        promised = playoff_league(league, league.places, league.playoff_minutes)
        if house != record.terms.playoff_house:
            raise DoesNotFollow("the play-off's house is not the one that was sealed")
    else:
        promised = playoff_league(league, max(claimed.places, 1), claimed.minutes or 1)
        promised = promised.changed(fixed_stages=bool(record.terms) or claimed.fixed_stages)
    seed = playoff_seed(earlier.seed) if promised.fixed_stages else sealed_seed(earlier.seed, _hashes(run))
    if run.role != Role.PLAYOFF or run.seed != seed:
        raise DoesNotFollow("the play-off's seed does not follow from the league's")
    return promised
