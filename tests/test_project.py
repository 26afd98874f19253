"""The docs, the help and the layout say what the code does."""

import doctest
import re

import pytest
from support import ROOT, assert_shows, blocks, follow_guide, needs_linux

from arena.cli import arena
from arena.league.file import read_league_file
from arena.strategy.view import FIELDS

DOCS = ROOT / "docs"
COMMANDS = arena.list_commands(None)
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_documented_and_has_an_example(name):
    command, reference = arena.get_command(None, name), (DOCS / "commands.md").read_text()
    assert re.search(rf"Example:\s+arena {name}\b", command.help)
    [row] = re.findall(rf"^\| `arena {name}\b.*", reference, re.M)
    shared = reference.partition("\n## ")[0]
    options = [each.opts[0] for each in command.params if each.opts[0].startswith("--")]
    assert [option for option in options if option not in row + shared] == []


def test_help_lists_every_command_under_who_uses_it(desk):
    assert sorted(re.findall(r"^  (\w+)  ", desk.arena("--help").stdout, re.M)) == COMMANDS


def test_help_gives_each_command_one_line(desk):
    assert not re.search(r"^ {5,}\w", desk.arena("--help").stdout, re.M)


def test_help_imports_nothing_heavy(desk):
    desk.env["PYTHONPROFILEIMPORTTIME"] = "1"
    assert not re.search("numpy|sqlite|rich", desk.arena("--help").stderr)


@pytest.mark.slow
def test_the_authors_guide_works_when_followed(desk, short_reviews):
    printed = follow_guide(desk, "authors", matches=600)
    assert ("my_bot is better than old" in printed, "accepted  ann" in printed) == (True, True)


def test_the_commands_print_what_their_page_shows(desk):
    follow_guide(desk, "commands", matches=60)


@needs_linux
def test_serve_prints_what_the_hosts_guide_shows(desk):
    desk.league("submissions = true")
    desk.plain_bots(1)
    server = desk.start("serve", "league.toml", "--port", 0)
    assert_shows(blocks(DOCS / "hosts.md", "text")[0], server.stdout.readline() + server.stdout.readline())
    server.terminate()
    server.communicate()


@pytest.mark.slow
def test_the_readme_shows_what_its_first_command_prints(desk):
    printed = desk.arena("run", ROOT / "tournaments/league.toml").stdout
    assert_shows(blocks(ROOT / "README.md", "text")[0], printed)


@pytest.mark.parametrize("page", ["bots.md", "training.md"])
def test_the_python_examples(page):
    failed, tried = doctest.testfile(str(DOCS / page), module_relative=False)
    assert (failed, tried > 5) == (0, True)


def test_the_other_examples(desk):
    desk.write("bots/readme_bot.py", blocks(DOCS / "authors.md", "python")[0])
    desk.write("bots/batched.py", blocks(DOCS / "bots.md", "python")[0])
    desk.league()
    assert {(row["faults"], row["chips"]) for row in desk.run().values()} == {(0, 0)}
    assert len(desk.sql(blocks(DOCS / "database.md", "sql")[0])) == 2
    assert read_league_file(desk.write("a.toml", blocks(DOCS / "leagues.md", "toml")[0])).league.seats == (
        2,
        6,
    )


def test_every_field_of_the_view_is_documented():
    assert [name for name in FIELDS if f"`{name}`" not in (DOCS / "bots.md").read_text()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            assert re.search(f"^#+ {anchor.replace('-', '[- ]')}$", target.read_text(), re.I | re.M)
