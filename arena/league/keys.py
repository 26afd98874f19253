"""Each key of a league file, with what it takes and its default."""

from datetime import datetime
from typing import Annotated, Any, Self

from msgspec import Meta, Struct, structs

from arena.entries.code import LONGEST_NAME
from arena.entries.finding import MOST_PACKED
from arena.entries.members import MB
from arena.game.rules import RankBy
from arena.settings import number, whole

USUAL_SEATS = 6
USUAL_PLACES = 3
MOST_UPLOADS_A_DAY = 300
MOST_MATCHES_PER_BOT = 10_000_000

Text = Annotated[str, Meta(min_length=1, max_length=1000, pattern=r"\A[^\x00]*\Z")]
Patterns = Annotated[list[Text], Meta(description='a list of paths or globs, such as ["bots/*.py"]')]
Size = Annotated[int, whole(2, 8)]
Precision = Annotated[float, Meta(gt=0, le=1e12)]
Minutes = Annotated[float, Meta(gt=0, le=100_000)]
Sizes = Annotated[list[Size], Meta(min_length=1)]


class RunKeys(Struct, frozen=True, kw_only=True):
    """Those that a run keeps. Each is read as `league.KEY`."""

    name: Annotated[str, Meta(max_length=LONGEST_NAME, description="text of at most 100 characters")] = ""
    matches_per_bot: Annotated[int, whole(1, MOST_MATCHES_PER_BOT)] = 20_000
    precision: Annotated[Precision | None, Meta(description="a number above 0, such as 0.1")] = None
    minutes: Annotated[Minutes | None, Meta(description="a number above 0, up to 100,000")] = None
    correct_luck: Annotated[bool, Meta(description="true or false")] = True
    rank_by: Annotated[RankBy, Meta(description='"wins" or "chips"')] = "wins"

    def changed(self, **changes: object) -> Self:
        return structs.replace(self, **changes)


class FileKeys(RunKeys, frozen=True, kw_only=True):
    """With the rest, each of which is read as `file.keys.KEY`."""

    bots: Patterns = []
    house: Patterns = []
    submissions: Annotated[bool, Meta(description="true or false")] = False
    assignment: Annotated[str | int, Meta(description='a name, such as "week2"')] = ""
    seats: Annotated[Size | Sizes | None, Meta(description="2 to 8, or a list such as [2, 4, 8]")] = None
    deadline: Annotated[datetime | None, Meta(description="a date and time such as 2027-03-01T17:00:00")] = (
        None
    )
    freeze: Annotated[datetime | None, Meta(description="a date and time such as 2027-03-01T16:30:00")] = None
    about: Annotated[Text | None, Meta(description='a Markdown file, such as "event.md"')] = None
    uploads_per_day: Annotated[int, whole(1, MOST_UPLOADS_A_DAY)] = MOST_UPLOADS_A_DAY
    upload_mb: Annotated[float, number(0.01, MOST_PACKED // MB)] = MOST_PACKED // MB
    seed: Annotated[Text | int | None, Meta(description="some text or a whole number")] = None
    rules: Annotated[dict[str, Any], Meta(description="a table that starts with the line [rules]")] = {}
    limits: Annotated[dict[str, Any], Meta(description="a table that starts with the line [limits]")] = {}
    playoff: Annotated[dict[str, Any], Meta(description="a table that starts with the line [playoff]")] = {}


class PlayoffKeys(Struct, frozen=True):
    places: Annotated[int, whole(0, 100)] = USUAL_PLACES
    house: Patterns = []
    minutes: Annotated[Minutes, Meta(description="a number above 0, up to 100,000")] = 5
