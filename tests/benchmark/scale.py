"""Long runs and large fields."""

from commands import league, say, timed
from speed import SIMPLE


def main(scratch):
    two = league(scratch / "two", SIMPLE, cores=2)
    ten = league(scratch / "ten", SIMPLE, matches=1_200_000, cores=2)
    growth = (
        f"{ten.seconds / two.seconds:.1f} times as long, {ten.megabytes / two.megabytes:.2f} times the memory"
    )
    say("ten times the matches, two workers", growth)
    say(
        "  the parent's share of the CPU time",
        f"{ten.parent_share:.1%}, enough for {1 / ten.parent_share - 1:.0f} workers",
    )
    say("  database", f"{ten.database.stat().st_size / ten.matches:.0f} bytes a match")
    say("  leaderboard", f"{timed('leaderboard', '--db', ten.database):.2f} s")
    say("  report", f"{timed('report', '--db', ten.database, '--out', scratch / 'board.html'):.2f} s")
    say("arena --help", f"{min(timed('--help') for _ in range(5)):.2f} s")

    for name, settings in {
        "500 in a league, 600 matches each": {"bots": 500, "matches": 600},
        "2,000 in a heads-up gauntlet, 200 matches each": {
            "bots": 2000,
            "matches": 200,
            "more": 'house = ["house.py"]\nseats = 2',
        },
    }.items():
        done = league(scratch / name, SIMPLE, cores=2, **settings)
        say(name, f"{done.seconds:.0f} s, {done.megabytes:.0f} MB, within 1,024 open files")
