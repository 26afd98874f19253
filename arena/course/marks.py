"""A mark, and its scale."""

from typing import NamedTuple


class Mark(NamedTuple):
    """A row of `arena marks`."""

    id: str | None
    name: str
    bot: str
    status: str
    version: int | None = None
    late: bool = False
    score: float | None = None
    score_low: float | None = None
    score_high: float | None = None
    mark: float | None = None
    reason: str | None = None
    run: int | None = None
    sha256: str | None = None
    mark_low: float | None = None
    mark_high: float | None = None


class Scale(NamedTuple):
    zero: float  # the score that is a mark of 0
    full: float  # and of 100

    def mark(self, score: float | None) -> float | None:
        if score is None:
            return None
        return round(min(max(100 * (score - self.zero) / (self.full - self.zero), 0), 100), 2)
