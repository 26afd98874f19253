import csv
import json
import re

import pytest
from markdown_it import MarkdownIt
from wcwidth import wcswidth

NAMES = ["007", "1e3", "<b>x", "=1+1", "ป๊อกเด้ง", "[red]a|b", "_*it*_", "-1", "x;=1+1", "＝1+1"]


@pytest.fixture(scope="module")
def odd(shared_desk):
    for name in NAMES:
        shared_desk.bot(name)
    shared_desk.league("seats = 2")
    shared_desk.run()
    return shared_desk


def test_the_terminal_keeps_names_and_aligns_them(odd):
    rows = [line for line in odd.arena("leaderboard").stdout.splitlines() if "●" in line]
    assert sorted(row.split()[2] for row in rows) == sorted(NAMES)
    assert len(set(map(wcswidth, rows))) == 1


@pytest.mark.parametrize("columns", [30, 45, 60, 80])
def test_a_narrow_terminal_keeps_the_rank_the_name_and_the_score(odd, monkeypatch, columns):
    monkeypatch.setitem(odd.env, "COLUMNS", str(columns))
    lines = odd.arena("leaderboard").stdout.splitlines()
    assert max(map(wcswidth, lines)) <= columns
    assert len([line for line in lines if re.match(r" +1 .* 50.00% ±", line)]) == len(NAMES)


def test_markdown_renders_names_as_they_are(odd):
    markdown = odd.arena("leaderboard", "--format", "markdown").stdout
    inline = [token.children for token in MarkdownIt().enable("table").parse(markdown) if token.children]
    assert {child.type for children in inline for child in children} == {"text"}
    assert set(NAMES) <= {"".join(child.content for child in children) for children in inline}
    assert len({wcswidth(line) for line in markdown.splitlines() if line.startswith("|")}) == 1


def test_csv_is_inert_and_a_saved_one_tells_excel_that_it_is_utf_8(odd):
    text = odd.arena("leaderboard", "--format", "csv").stdout
    risky = {"=1+1": "'=1+1", "-1": "'-1", "x;=1+1": "x;'=1+1", "＝1+1": "'＝1+1"}
    assert {row["bot"] for row in csv.DictReader(text.splitlines())} == {
        risky.get(name, name) for name in NAMES
    }
    odd.arena("leaderboard", "--out", "standings.csv")
    assert (odd / "standings.csv").read_bytes() == text.encode("utf-8-sig")
    odd.arena("leaderboard", "--format", "csv", "--out", "arena.db", status=2)


def test_json_has_the_documented_keys_and_equal_bots_share_a_rank(odd):
    rows = odd.json("leaderboard")
    figures = [f"{name}{end}" for name in ("win_share", "chips") for end in ("", "_low", "_high")]
    assert list(rows[0]) == [
        "rank",
        "rank_low",
        "rank_high",
        "bot",
        "status",
        "matches",
        *figures,
        "faults",
        "reason",
        "sha256",
        "raw_win_share",
        "raw_chips",
        "place",
        "cannot_win",
    ]
    assert {row["place"] for row in rows} == {1}
    assert {(row["rank"], row["rank_low"], row["rank_high"]) for row in rows} == {(1, 1, len(NAMES))}
    assert "Too close to call" in odd.arena("leaderboard").stdout


def test_json_holds_nothing_that_a_terminal_would_obey(desk):
    message = "\x9b2J\x7f\u202e\U000e0041 ป๊อก"
    desk.write("class/ann.py", f"raise ValueError({message!r})")
    shown = desk.arena("collect", "class", "--format", "json", status=1).stdout
    assert ("ป๊อก" in shown, all(each.isprintable() for each in shown.split("\n"))) == (True, True)
    assert message in json.loads(shown)[0]["reason"]
