import pytest
from support import bot_source

from arena.errors import InputError
from arena.league.field import gather
from arena.league.file import read_league_file

BOTS = 'bots = ["bots/*.py"]\n'

MISTAKES = [
    (BOTS + "seat = 2", "seat: unknown key; did you mean seats?"),
    (BOTS + 'seats = "six"', "seats: must be 2 to 8"),
    (BOTS + 'seats = "3"', "not '3'; remove the quotes"),
    (BOTS + 'seats = ["2", "3"]', "'3']; remove the quotes"),
    (BOTS + "seats =\u00a03", "line 2, column 8); that is a no-break space"),
    (BOTS + "seats\u200b = 3", "that is a zero width space"),
    (BOTS + "name = “x”", "that is a left double quotation mark"),
    (BOTS + "seats = 9", "seats: must be 2 to 8"),
    (BOTS + "seats = []", "seats: must be"),
    (BOTS + "seats = [2, 2]", "seats: names a size twice"),
    (BOTS + "seats = [2, 4]", "seats: 4 is more than the 3 bots; lower it to 3"),
    (BOTS + "matches_per_bot = 0", "matches_per_bot: must be a whole number from 1 to 10,000,000"),
    (BOTS + "matches_per_bot = 1_000_000_000_000", "matches_per_bot: must be"),
    (BOTS + "matches_per_bot = true", "matches_per_bot: must be"),
    (BOTS + 'rank_by = "luck"', 'rank_by: must be "wins" or "chips"'),
    (BOTS + 'seed = ""', "seed: must be"),
    (BOTS + "seed = 1.5", "seed: must be"),
    (BOTS + "chips = 500", "chips: belongs under [rules]"),
    (BOTS + "[rules]\nseats = 2", "rules.seats: belongs at the top"),
    (BOTS + "[rules]\npreset = 'poker'", "rules.preset: must be 'casino' or 'classic'"),
    (BOTS + "[rules]\nhands = 5", "rules.hands: is a setting of the casino rules"),
    (BOTS + "[rules]\npreset = 'casino'\nmin_bet = 5", "rules.min_bet: is a setting of the classic rules"),
    (BOTS + "seats = 8\n[rules]\npreset = 'casino'", "seats: a casino table has at most 7 seats"),
    (BOTS + "[rules]\npreset = 'casino'\nbuy_in = 400", "rules.buy_in: is under 5 times min_stake"),
    (BOTS + "[rules]\nmin_bet = 200", "rules.max_bet: is below min_bet"),
    (BOTS + "[rules]\nchips = 5", "rules.chips: cannot cover min_bet"),
    (BOTS + "[rules]\nchips = 9_000_000_000", "rules.chips: must be"),
    (BOTS + "[limits]\nmove_seconds = nan", "limits.move_seconds: must be"),
    (BOTS + "[limits]\nmemory = 5", "limits.memory: unknown key; did you mean memory_mb?"),
    (BOTS + "house = []", "house: is empty"),
    ('bots = "bots/*.py"', "bots: must be a list"),
    ('bots = ["bots/gone.py"]', "bots: there is no file"),
    ('bots = ["bots/*.zip"]', "bots: 'bots/*.zip' matches no bot"),
    ('bots = ["bots/plain0.py"]', "bots: the league needs at least 2"),
    ('bots = ["bots/*.py", "more/*.py"]', "bots: two bots are named plain0"),
    ("", "bots: the league needs at least 2"),
    ("bots = [", "is not valid TOML"),
    (BOTS.encode("utf-16"), "save it as UTF-8"),
    ("#" * 1_000_001, "too large"),
]


@pytest.mark.parametrize(("text", "words"), MISTAKES, ids=[words for _, words in MISTAKES])
def test_a_mistake_names_the_file_the_key_and_the_fix(desk, text, words):
    desk.plain_bots(3)
    desk.write("more/plain0.py", bot_source())
    path = desk.write("league.toml", text)
    with pytest.raises(InputError) as raised:
        gather(read_league_file(path), [], [], print)
    assert str(raised.value).startswith(f"{path}: ")
    assert words in str(raised.value)


def test_a_mistake_exits_2_before_anything_is_stored(desk):
    desk.plain_bots(3)
    desk.league("seats = 4")
    assert "league.toml: seats" in desk.arena("run", "league.toml", status=2).stderr
    assert "no league file" in desk.arena("run", "other.toml", status=2).stderr
    assert not (desk / "arena.db").exists()


def test_a_folder_with_brackets_in_its_name_is_taken_as_written(desk):
    for name in ("a1", "a2", "a3"):
        desk.write(f"class [2026]/{name}.py", bot_source())
    path = desk.write("league.toml", 'bots = ["class [2026]/a[12].py"]')
    assert [entry.name for entry in gather(read_league_file(path), [], [], print)] == ["a1", "a2"]


def test_too_many_entrants_are_refused(desk):
    for number in range(1001):
        desk.write(f"bots/{number}.py", "")
    desk.league()
    assert "over 1,000 bots" in desk.arena("run", "league.toml", status=2).stderr


def test_files_as_people_save_them_run_the_same_as_clean_ones(desk):
    league = 'bots = ["{}"]\nmatches_per_bot = 60\nrank_by = "{}"\nseed = {}\n[rules]\npreset = "{}"\n'
    for name, limit in (("a bot", 3), ("ป๊อก [1]", 5)):
        source = "# ไทย\n" + bot_source(f"return view.hand.points <= {limit}")
        desk.write(f"clean/{name}.py", source)
        desk.write(f"งาน ส่ง/{name}.py", source.replace("\n", "\r\n").encode("utf-8-sig"))
    for clutter in ("__pycache__/x.pyc", ".DS_Store", "._a bot.py", "README.md", "__MACOSX/x"):
        desk.write(f"งาน ส่ง/{clutter}", "clutter")
    desk.write("clean.toml", league.format("clean/*.py", "chips", 7, "casino"))
    untidy = league.format("../งาน ส่ง/*", "Chips", '"7"', "Casino").replace("\n", "\r\n")
    desk.write("tournaments/untidy.toml", untidy.encode("utf-8-sig"))

    assert desk.arena("run", "clean.toml").stderr == desk.arena("run", "untidy.toml").stderr == ""
    assert desk.export("--run", 1) == desk.export("--run", 2)
