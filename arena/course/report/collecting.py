"""What `collect` found for each person."""

from collections import Counter

from arena.course.collect import Collected
from arena.report.text import records


def as_table(rows: list[Collected]) -> str:
    """With the reasons below it, where a namesake has their id or alias too."""
    brief = [row._asdict() | {"late": "late" if row.late else None, "reason": None} for row in rows]
    names = Counter(row.name for row in rows if row.bot)

    def title(row: Collected) -> str:
        return f"{row.name} ({row.id or row.bot})" if row.bot and names[row.name] > 1 else row.name

    reasons = [f"{title(row)}: {row.reason}" for row in rows if row.reason]
    return "\n".join([records(brief, hide_empty=True), "", *reasons])


def totals(rows: list[Collected], assignment: str) -> str:
    counts = Counter(row.status for row in rows) + Counter(late=sum(row.late for row in rows))
    where = f", for {assignment}" if assignment else ""
    return ", ".join(f"{count:,} {status}" for status, count in counts.items()) + f"{where}."
