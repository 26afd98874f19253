"""A hand-in that is too hard to read is refused, and costs nobody else anything."""

import os
import re
import threading
import time

import pytest
from classes import betting, notebook, zipped

from arena import capped
from arena.authoring.copies import find_copies
from arena.entries.code import BotCode


def test_a_function_that_passes_a_cap_is_stopped_and_the_next_is_not_harmed(monkeypatch):
    monkeypatch.setattr(capped, "MOST_SECONDS", 0.2)
    with pytest.raises(capped.OverCap, match="s to read"):
        capped.capped(re.match, "(a+)+b", "a" * 99)
    with pytest.raises(capped.OverCap, match="memory"):
        capped.capped(bytearray, 10**10)
    with pytest.raises(capped.OverCap):
        capped.capped(os.abort)
    with pytest.raises(ValueError, match="invalid literal"):
        capped.capped(int, "x")
    assert capped.capped(time.sleep, 0.5) is None, "waiting, as on a busy machine, is not charged"


def test_each_thread_has_a_process_of_its_own():
    waiting = threading.Thread(target=capped.capped, args=[time.sleep, 1])
    waiting.start()
    assert capped.capped(int, "4") == 4
    waiting.join()
    assert capped.capped(os.getpid) != os.getpid()


HARD = notebook(*["x = [" + "1, " * 100_000 + "]"] * 60, betting(10))


@pytest.mark.parametrize("command", ["submit", "collect", "run"])
def test_one_hand_in_over_the_cap_is_refused_alone(desk, monkeypatch, command):
    desk.write("bots/ann.ipynb", HARD)
    desk.write("bots/bo.zip", zipped({"mine.ipynb": notebook(betting(20))}))
    desk.write("bots/cy.py", betting(30))
    desk.league("seats = 2")
    monkeypatch.setattr(capped, "MOST_SECONDS", 2)
    words = {"submit": sorted(desk.folder.glob("bots/*")), "collect": ["bots"], "run": ["league.toml"]}
    said = desk.arena(command, *words[command], status=int(command != "run"))
    assert said.stdout.count("to read; hand in only the bot's own files") == 1
    assert command == "run" or len(desk.json("bots")) == 2


def test_a_notebook_with_one_long_line_is_refused_at_its_own_line(desk):
    long = desk.write("mine.ipynb", notebook("pip " + " " * 900_000 + "\nx y", betting(10)))
    assert "cell 1, line 2" in desk.arena("submit", long, status=1).stdout


def test_audit_matches_a_bot_over_the_cap_exactly(monkeypatch):
    monkeypatch.setattr(capped, "MOST_SECONDS", 1)
    files = {f"part{n}.py": b"x = [" + b"1, " * 300_000 + b"]" for n in range(15)}
    files["bot.py"] = f"import {', '.join(name[:-3] for name in files)}".encode()
    assert find_copies([BotCode("ann", files), BotCode("bo", files)], [])[0] == [["ann", "bo"]]
