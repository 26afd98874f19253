"""What `arena verify` found, with all that it had to take on trust."""

from arena.report.text import counted, listed
from arena.running.proof.record import Record
from arena.scoring.standings import OK


def as_text(record: Record, given: str | None) -> str:
    lines = ["Verified: the cards, payouts and standings all follow from the seed and the moves."]
    if record.seal is None:
        lines.append("It was not sealed, so nothing shows that the seed was not chosen.")
    elif given:
        lines.append("The seed follows from your seal and the bots' hashes.")
    else:
        lines.append(f"Compare its seal with the one that was published beforehand: {record.seal}")
    for run in record.runs:
        first = [f"{row['rank']}. {row['bot']}" for row in run.standings[:3] if row["rank"]]
        lines.append(
            f"The {run.role.replace('playoff', 'play-off')}:  {counted(run.matches, 'match')}. "
            f"{', '.join(first)}"
        )
        if out := [bot.name for bot in run.bots if bot.status != OK]:
            lines.append(f"  On the organiser's word, these are not ranked: {listed(out, 10)}.")
        if run.apart:
            lines.append(
                f"  On the organiser's word, the deals of {counted(len(run.apart), 'pair')} are void."
            )
    return "\n".join(lines)
