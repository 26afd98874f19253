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
    for each in work["versions"]:
        late = ", late" if each["late"] else ""
        origin = f"{each['file'] or 'a file'}, by {each['from']} at {each['submitted']}{late}"
        yield f"Version {each['version']} ({each['status']}): {origin}, {each['sha256'][:12]}"
    if work["refused"]:
        yield f"The latest hand-in was refused: {work['refused']}."
    elif not work["versions"]:
        yield "Nothing was handed in."
    for result in work["results"]:
        if result["status"] != "missing":
            yield from _of_result(result)
    if work["versions"] and not work["results"]:
        yield "No run has marked it yet."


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
