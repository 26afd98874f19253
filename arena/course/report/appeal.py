"""One person's record, in words."""

from collections.abc import Iterator

from arena.course.appeal import Record
from arena.report.text import counted, listed
from arena.report.verdict import score
from arena.scoring.measures import MEASURES


def as_text(record: Record) -> str:
    number = f" ({record['id']})" if record["id"] else ""
    gone = "" if record["on_roster"] else " They are not on the roster now."
    heading = f"{record['name']}{number}, whose alias is {record['bot']}.{gone}"
    shown = (
        each for each in record["assignments"] if each["assignment"] or each["versions"] or each["refused"]
    )
    return "\n\n".join([heading, *("\n  ".join(_of_assignment(each)) for each in shown)])


def _of_assignment(work: Record) -> Iterator[str]:
    partners = f", with {listed(work['partners'], 20)}" if work["partners"] else ""
    how = f"in the group {work['group']}{partners}" if work["group"] else "alone"
    title = f"The contest {work['contest']}" if work["contest"] else work["assignment"] or "No assignment"
    yield f"{title}: {how}, as {work['bot']}"
    yield from map(_of_version, work["versions"])
    if work["refused"]:
        yield f"The latest hand-in was refused: {work['refused']}."
    elif work["missing"]:
        yield f"{work['missing'].capitalize()}{' for the group' if work['group'] else ''}."
    for result in work["results"]:
        if result["status"] != "missing":
            yield from _of_result(result)
    if work["versions"] and not work["results"]:
        yield "No run has marked it yet."


def _of_version(version: Record) -> str:
    late = ", late" if version["late"] else ""
    origin = f"{version['file'] or 'a file'}, by {version['from']} at {version['submitted']}{late}"
    return f"Version {version['version']} ({version['status']}): {origin}, {version['sha256'][:12]}"


def _of_result(result: Record) -> Iterator[str]:
    where = f"In {result['league']} (run {result['run']})"
    if result["score"] is None:
        yield f"{where} there is no score ({result['status']}): {result['why']}."
    else:
        what = f"version {result['version']}" if result["version"] else "its bot"
        yield f"{where} {what} is marked: {result['why']}."
        measure = MEASURES[result["by"]]
        mean, low, high = (score(result[key], measure) for key in ("score", "score_low", "score_high"))
        interval = f" (95% interval {low} to {high})" if low else ""
        yield f"{measure.heading}: {mean}{interval}, with {counted(result['faults'], 'fault')}."
    if result["replay"]:
        yield f"One of its matches: {result['replay']}"
