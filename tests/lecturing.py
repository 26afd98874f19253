"""What a lecturer types, and the sheets and downloads that they have."""

import csv
import re

from classes import betting, sheet, zipped

LEAGUE = "house = ['house.py']\nbots = ['low.py', 'high.py']\nseats = 2\nmatches_per_bot = 200\n"


def roster(desk, rows, *more):
    return desk.json("roster", desk.write("sheet.csv", rows if isinstance(rows, str) else sheet(rows)), *more)


def collect(desk, files, week="w1", *more, status=0):
    contents = {name: betting(bet) if isinstance(bet, int) else bet for name, bet in files.items()}
    return desk.arena(
        "collect", desk.write("all.zip", zipped(contents)), "--league", f"{week}.toml", *more, status=status
    )


def bets(desk, week="w1"):
    """By name, what the bot that each was marked on bets."""
    desk.arena("run", f"{week}.toml")
    desk.arena("source", "--all", "--out", out := f"code{len(desk.json('runs'))}")
    marks = desk.marks("--league", f"{week}.toml", "--zero", "low", "--full", "high")
    files = {name: desk / out / row["bot"] / "bot.py" for name, row in marks.items() if row["score"]}
    return {name: int(re.search(r"return (\d+)", path.read_text())[1]) for name, path in files.items()}


def fill(desk, column, *more, status=0):
    words = "--zero", "low", "--full", "high", "--into", "sheet.csv", "--column", column, "--out", "up.csv"
    done = desk.arena("marks", *words, *more, status=status)
    return done.stderr if status else list(csv.reader((desk / "up.csv").read_text("utf-8-sig").splitlines()))


IDS = {"Aa One": "9001", "Bb Two": "9002", "Cc Three": "9003", "Dd Four": "9004"}
YARDSTICKS = "--zero", "low", "--full", "high"


def worksheet(first, names=tuple(IDS), groups=None, masked=False):
    """Moodle's, with participant numbers from `first`."""
    rows = [["Identifier", "Full name", "ID number", "Group", "Grade", "Maximum Grade"]]
    for place, name in enumerate(names):
        who = ["", ""] if masked else [name, IDS[name]]
        rows.append([f"Participant {first + place}", *who, groups and groups[place], "", "100.00"])
    return rows if groups else [[*row[:3], *row[4:]] for row in rows]


def folders(first, bets, names=tuple(IDS)):
    """Moodle's download. Whoever has no bet handed in nothing."""
    return {
        f"{name}_{first + place}_assignsubmission_file/bot.py": bet
        for place, (name, bet) in enumerate(zip(names, bets))
        if bet
    }


def playing(desk, week="w1"):
    """By name, what the bot that is in play for each bets. It plays no run."""
    found = {}
    for person in desk.json("roster"):
        for work in desk.json("show", person["bot"])["assignments"]:
            for version in work["versions"] if work["assignment"] == week else ():
                if version["status"] == "in play":
                    [[code]] = desk.sql(f"select content from files where sha256 = '{version['sha256']}'")
                    found[person["name"]] = int(re.search(rb"return (\d+)", code)[1])
    return found
