"""Which work a league plays."""

from typing import NamedTuple

# For the tables of work, which all have these two columns. It takes an Assignment's `parameters`.
WITHIN = "assignment = :assignment and (:assignment != '' or contest is null or contest = :contest)"


class Assignment(NamedTuple):
    """A contest's uploads are part of its assignment. If it has none, they are the contest's alone."""

    name: str = ""  # empty for work that was given none
    contest: int | None = None

    @property
    def parameters(self) -> dict[str, str | int | None]:
        return {"assignment": self.name, "contest": self.contest}
