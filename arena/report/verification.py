"""What `arena verify` found, with all that it had to take on trust."""

from collections.abc import Iterator

from arena.league.league import CONTEST_ROLES, League, Role
from arena.report.text import counted, listed
from arena.report.verdict import own_result, verdict
from arena.running.proof.own_bot import OwnMoves
from arena.running.proof.rerun import Rerun
from arena.running.proof.verify import Verified
from arena.scoring.playoff import BY_ENTRY_TIME
from arena.scoring.standings import OK, CannotWin

ON_TRUST = "  On the organiser's word,"


def as_text(found: Verified, given: str | None) -> str:
    lines = ["Verified: the cards, payouts and standings all follow from the seed and the moves."]
    lines += _of_the_seal(found, given)
    for rerun in found.runs:
        lines += _of_run(found, rerun)
    result = found.result
    lines.append(f"The result: {verdict(result)}")
    if places := [f"{row.rank}. {row.bot}" for row in result.placed[: max(result.medals, 3)]]:
        lines.append(f"The places: {', '.join(places)}")
    return "\n".join(lines)


def _all_of(words: list[str]) -> str:
    """Never cut short, as the one that matters could be hidden among many."""
    return listed(words, len(words))


def _of_the_seal(found: Verified, given: str | None) -> Iterator[str]:
    record = found.record
    if record.seal is None:
        yield "It was not sealed, so nothing shows that the seed was not chosen."
    elif given:
        yield "The seed follows from your seal and the bots' hashes."
    else:
        yield f"Compare its seal with the one that was published beforehand: {record.seal}"
    if record.terms:
        yield f"The seal covers its settings, and its organiser signed it: {_settings(record.terms.league)}."
    elif record.seal:
        yield "The seal is from 0.3.0. It does not cover the settings, and nobody signed the file."


def _settings(league: League) -> str:
    length = [
        *([f"a precision of {league.precision:g}"] if league.precision else []),
        *([f"{league.minutes:g} minutes"] if league.minutes else []),
    ]
    playoff = f"a play-off for {counted(league.places, 'place')}" if league.places else "no play-off"
    parts = [f"{league.rules.preset} rules", f"{listed(list(map(str, league.seats)), 7)} seats"]
    return ", ".join(
        [
            *parts,
            *(length or [f"{league.matches_per_bot:,} matches a bot"]),
            f"ranked by {league.measure.words}",
            playoff,
        ]
    )


def _of_run(found: Verified, rerun: Rerun) -> Iterator[str]:
    run = rerun.published
    barred = found.result.cannot_win
    first = [
        f"{row['rank']}. {row['bot']}" + (f" ({barred[row['bot']]})" if row["bot"] in barred else "")
        for row in run.standings[:3]
        if row["rank"]
    ]
    yield f"The {run.title}:  {counted(run.matches, 'match')}. {', '.join(first)}"
    if out := [bot.name for bot in run.bots if bot.status != OK]:
        yield f"{ON_TRUST} these are not ranked: {_all_of(out)}."
    yield from _of_playoff(found, rerun) if run.role == Role.PLAYOFF else _of_league(found, rerun)
    if rerun.ran_out_of_time:
        yield f"{ON_TRUST} it stopped after stage {len(run.stages)} as there was no time for another."
    elif rerun.run.league.minutes and not rerun.run.league.fixed_stages:
        yield f"{ON_TRUST} its time limit set how many deals were played."
    if not rerun.usual_batches:
        yield f"{ON_TRUST} a slow or large bot made its batches smaller, which changes what `random` gives."
    if run.trusted:
        yield "  Its bots ran unconfined, so they could have seen the cards."


def _of_league(found: Verified, rerun: Rerun) -> Iterator[str]:
    run, record = rerun.published, found.record

    def named(why: CannotWin) -> str:
        return _all_of([bot for bot, its in found.result.cannot_win.items() if its == why])

    if withdrawn := named(CannotWin.WITHDRAWN):
        yield f"{ON_TRUST} these were withdrawn, and have no place: {withdrawn}."
    if (hosts := named(CannotWin.HOSTS)) and not record.terms:
        yield f"{ON_TRUST} these are the host's own, and have no place: {hosts}."
    if record.format == 1 and run.role in CONTEST_ROLES:
        yield "  A file from 0.3.0 does not list the host's own bots, so some of those may have a place here."
    if mates := [f"{run.bots[one].name} with {run.bots[other].name}" for one, other in run.stages[0].apart]:
        yield f"{ON_TRUST} these are of one team, and never met: {_all_of(mates)}."
    if rerun.is_old:
        yield "  It may be from before 0.3.0, so the lengths of its stages were not checked."
    if run.apart:
        source = ON_TRUST if rerun.is_old else "  As the moves call for,"
        yield f"{source} the deals of {counted(len(run.apart), 'pair')} are void."


def _of_playoff(found: Verified, rerun: Rerun) -> Iterator[str]:
    terms, league = found.record.terms, rerun.run.league
    if terms and not terms.league.places:
        yield "  The seal promised no play-off, so the organiser chose to have one, and its places and house."
    if any(row.decided == BY_ENTRY_TIME for row in found.result.placed):
        yield f"{ON_TRUST} bots that made the same moves are in the order that they were entered."
    if rerun.before_gaps:
        first = ", ".join(
            f"{rank}. {bot}" for rank, bot in enumerate(rerun.before_gaps[: max(league.places, 3)], 1)
        )
        yield f"{ON_TRUST} time cut its last stage short. Without that stage the order is {first}."
    elif league.fixed_stages and not rerun.ran_out_of_time:
        yield f"  It stopped after stage {len(rerun.published.stages)}, as no more were due."


def of_own_bot(found: Verified, own: OwnMoves) -> str:
    lines = [f"Your bot made every move of {listed(own.names)}, in all {counted(own.matches, 'match')}."]
    return "\n".join([*lines, *filter(None, (own_result(found.result, name, name) for name in own.names))])
