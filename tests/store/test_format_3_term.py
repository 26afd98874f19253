"""A class that 0.3.0 left in the middle of an anonymous week. The file is never regenerated.

w1 was individual, w2 in groups on Moodle, and w3 is anonymous. In w4, Aa handed in for Aa and Bb, and Cc for
Cc and Dd. All that w5 has is a refused bot of the lecturer's.
"""

import gzip
from pathlib import Path

import pytest
from lecturing import LEAGUE, collect, folders, playing, roster, worksheet


@pytest.fixture
def term(desk):
    desk.write("arena.db", gzip.decompress(Path(__file__).with_name("format_3_anonymous.db.gz").read_bytes()))
    for name in ("w1", "w2", "w3", "w4", "w5"):
        desk.write(f"{name}.toml", f"{LEAGUE}assignment = '{name}'")
    return desk


def test_its_anonymous_week_is_revealed_by_the_named_download_too(term):
    collect(term, folders(130, [70, None, 80, 90]), "w3")
    assert playing(term, "w3") == {"Aa One": 70, "Cc Three": 80, "Dd Four": 90}


def test_its_anonymous_week_is_revealed_without_the_groups_of_the_week_before(term):
    roster(term, worksheet(130))
    assert playing(term, "w3") == {"Aa One": 70, "Cc Three": 80, "Dd Four": 90}
    assert playing(term, "w2") == {"Aa One": 50, "Bb Two": 50, "Cc Three": 60, "Dd Four": 60}
    assert len(term.json("roster")) == 4
    collect(term, folders(130, [70, 100, 80, 90]), "w3")
    assert [
        each["group"] for each in term.json("show", "9002")["assignments"] if each["assignment"] == "w3"
    ] == [None]


def test_a_groups_work_is_not_left_with_others_when_its_members_change(term):
    roster(
        term,
        "id,name,group\n9001,Aa One,y\n9002,Bb Two,x\n9003,Cc Three,x\n9004,Dd Four,y",
        "--league",
        "w4.toml",
    )
    assert playing(term, "w4") == {}
    collect(term, {"9001.py": 20, "9003.py": 100}, "w4")
    assert playing(term, "w4") == {"Aa One": 20, "Bb Two": 100, "Cc Three": 100, "Dd Four": 20}


def test_a_refused_bot_did_not_begin_an_assignment(term):
    collect(term, {"9001.py": 40}, "w5")
    assert playing(term, "w5") == {"Aa One": 40, "Bb Two": 40}


def test_its_downloads_are_known_by_their_code(term):
    assert "a download of w1" in collect(term, folders(110, [20, 30, 40]), "w5", status=2).stderr
    collect(term, folders(110, [20, 30, 40]), "w5", "--replace", "--no-groups")
    assert (playing(term), playing(term, "w5")) == ({}, {"Aa One": 20, "Bb Two": 30, "Cc Three": 40})


def test_its_last_groups_are_not_taken_for_individual_work(term):
    assert "--no-groups" in collect(term, {"9001.py": 10, "9002.py": 40}, "w5", status=2).stderr
