"""A bot in each language plays move for move as its Python twin does, and fails in its own language's terms."""

from typing import Annotated, Literal

import pytest
from building import built, can_build, need_compilers, refusal
from classes import zipped
from msgspec import defstruct
from support import follow_guide, slow

from arena.authoring.starters import LANGUAGES
from arena.game.presets import PRESETS
from arena.languages.webassembly.layout import PAST, ROW, RULES, VERSION, rules_layout
from arena.settings import whole

# Each adds up all that it can see, and its own memory, and answers by the sum.
PYTHON = """
def of(hand):
    return hand.points + 3 * hand.deng + (hand.kind == "pok") + sum(card.rank + ord(card.suit) for card in hand.cards) if hand else 0

class Bot:
    asked = 0

    def total(self, v):
        self.asked += 1
        n = self.asked + v.seat + (-1 if v.banker is None else v.banker) + v.is_banker + v.term_left + v.hand_number + v.hands_left
        n += of(v.hand) + len(v.legal_bets) + len(v.rules.preset) + (v.rank_by == "chips")
        for s in range(len(v.chips)):
            n += (s + 1) * (v.chips[s] // 10 + v.balances[s] + v.seated[s] + v.bets[s] + v.card_counts[s] + of(v.shown[s]) + v.caught[s])
            for p in v.history:
                n += p.banker + p.bets[s] + of(p.hands[s]) + s * (p.chips_before[s] + p.chips_after[s] + p.caught[s])
        return n

    def bet(self, v): return v.legal_bets[self.total(v) % len(v.legal_bets)]
    def draw(self, v): return self.total(v) % 7 < 3
    def catch(self, v): return (0, 2, 3)[self.total(v) % 3]
    def bid(self, v): return (0, 1, 10)[self.total(v) % 3]
    def stay(self, v): return self.total(v) % 31 > 0
"""
JS = """
import { of } from "./lib/hands.js";

export default class {
  asked = 0;
  total(v) {
    let n = ++this.asked + v.seat + (v.banker ?? -1) + v.is_banker + v.term_left + v.hand_number + v.hands_left;
    n += of(v.hand) + v.legal_bets.length + v.rules.preset.length + (v.rank_by === "chips");
    v.chips.forEach((chips, s) => {
      n += (s + 1) * (Math.floor(chips / 10) + v.balances[s] + v.seated[s] + v.bets[s] + v.card_counts[s] + of(v.shown[s]) + v.caught[s]);
      for (const p of v.history) n += p.banker + p.bets[s] + of(p.hands[s]) + s * (p.chips_before[s] + p.chips_after[s] + p.caught[s]);
    });
    return n;
  }
  bet(v) { return v.legal_bets[this.total(v) % v.legal_bets.length]; }
  draw(v) { return this.total(v) % 7 < 3; }
  catch(v) { return [0, 2, 3][this.total(v) % 3]; }
  bid(v) { return [0, 1, 10][this.total(v) % 3]; }
  stay(v) { return this.total(v) % 31 > 0; }
}
"""
JS_HANDS = """
const { weight } = require("../table.json");
exports.of = (h) => h ? h.points + weight * h.deng + (h.kind === "pok") + h.cards.reduce((n, c) => n + c.rank + c.suit.charCodeAt(), 0) : 0;
"""
C = """
#include <string.h>
#include "pokdeng.h"
typedef struct { int asked; } Bot;
static int of(Hand h) {
    int n = h.points + 3 * h.deng + (h.kind == POK);
    for (int c = 0; c < h.card_count; c++) n += h.cards[c].rank + h.cards[c].suit;
    return h.points < 0 ? 0 : n;
}
static int total(const View *v) {
    int n = ++SELF(v)->asked + v->seat + v->banker + v->is_banker + v->term_left + v->hand_number + v->hands_left;
    n += of(v->hand) + v->legal_bet_count + strlen(v->rules->preset) + v->rank_by_chips;
    for (int s = 0; s < v->seats; s++) {
        n += (s + 1) * (v->chips[s] / 10 + v->balances[s] + v->seated[s] + v->bets[s] + v->card_counts[s] + of(v->shown[s]) + v->caught[s]);
        for (const PastHand *p = history(v); p < history(v) + v->history_length; p++)
            n += p->banker + p->bets[s] + of(p->hands[s]) + s * (p->chips_before[s] + p->chips_after[s] + p->caught[s]);
    }
    return n;
}
int bet(const View *v) { return v->legal_bets[total(v) % v->legal_bet_count]; }
bool draw(const View *v) { return total(v) % 7 < 3; }
int catch_players(const View *v) { int options[] = {0, 2, 3}; return options[total(v) % 3]; }
int bid(const View *v) { int options[] = {0, 1, 10}; return options[total(v) % 3]; }
bool stay(const View *v) { return total(v) % 31 > 0; }
"""
RUST = """
#[macro_use] mod pokdeng;
use pokdeng::*;
#[derive(Default)] struct Bot { asked: i32 }
export_bot!(Bot);
fn of(h: &Hand) -> i32 {
    let cards: i32 = h.cards.iter().map(|c| c.rank as i32 + c.suit as i32).sum();
    if h.points < 0 { 0 } else { (h.points + 3 * h.deng + (h.kind == POK) as i8) as i32 + cards }
}
impl Bot {
    fn total(&mut self, v: &View) -> usize {
        self.asked += 1;
        let mut n = self.asked + v.seat + v.banker + v.is_banker as i32 + v.term_left + v.hand_number + v.hands_left;
        n += of(&v.hand) + v.legal_bet_count + v.rules().preset.iter().filter(|&&c| c > 0).count() as i32 + v.rank_by_chips as i32;
        for s in 0..v.seats as usize {
            n += (s as i32 + 1) * (v.chips[s] / 10 + v.balances[s] + v.seated[s] as i32 + v.bets[s] + v.card_counts[s] + of(&v.shown[s]) + v.caught[s] as i32);
            for p in v.history() { n += p.banker + p.bets[s] + of(&p.hands[s]) + s as i32 * (p.chips_before[s] + p.chips_after[s] + p.caught[s] as i32); }
        }
        n as usize
    }
}
impl Strategy for Bot {
    fn bet(&mut self, v: &View) -> i32 { v.legal_bets()[self.total(v) % v.legal_bets().len()] }
    fn draw(&mut self, v: &View) -> bool { self.total(v) % 7 < 3 }
    fn catch(&mut self, v: &View) -> i32 { [0, 2, 3][self.total(v) % 3] }
    fn bid(&mut self, v: &View) -> i32 { [0, 1, 10][self.total(v) % 3] }
    fn stay(&mut self, v: &View) -> bool { self.total(v) % 31 > 0 }
}
"""


def assert_all_score_alike(desk, bots, rules):
    desk.write("house.py", PYTHON)
    for path in bots:
        desk.write(f"bots/{path.parent.name}{path.suffix}", path.read_bytes())
    desk.league(f"house = ['house.py']\nseats = 4\n[rules]\npreset = '{rules}'", matches=120)
    board = desk.run()
    assert [row for row in board.values() if (row["status"], row["matches"]) != ("ok", 120)] == []
    assert len({str([match["hands"] for match in desk.export("--bot", name)]) for name in board}) == 1
    assert len(board) == len(bots)


@pytest.fixture(scope="module")
def twins(shared_desk):
    packed = zipped({"mine/main.js": JS, "mine/lib/hands.js": JS_HANDS, "mine/table.json": '{"weight": 3}'})
    sources = {"python": PYTHON, "c": C, "cpp": C, "rust": RUST}
    return [
        shared_desk.write("js/mine.zip", packed),
        *(built(shared_desk, *pair) for pair in sources.items() if can_build(pair[0])),
    ]


@pytest.mark.parametrize("rules", [slow(name) if name == "classic" else name for name in PRESETS])
def test_twins_that_read_the_whole_view_make_the_same_moves(desk, twins, rules):
    assert_all_score_alike(desk, twins, rules)
    need_compilers(*LANGUAGES)  # only now, so that the other languages have been checked


@pytest.mark.parametrize("rules", [slow("casino"), "thai"])
def test_every_starter_builds_and_plays_as_the_python_one(desk, rules):
    starters = [built(desk, language, rules=rules) for language in filter(can_build, LANGUAGES)]
    assert_all_score_alike(desk, starters, rules)
    need_compilers(*LANGUAGES)


def test_compiled_bots_depend_on_this_layout():
    """A field or a setting may be added at the end, but none of these may move."""
    offsets = [ROW.fields[name][1] for name in ("history", "seat", "hand", "chips", "shown", "caught")]
    assert (VERSION, PAST.itemsize, offsets) == (1, 188, [12, 24, 48, 68, 204, 284])
    texts = ["preset", "aces", "ties"]
    numbers = "chips min_bet max_bet bet_step bank_turns must_draw_below catching catch_min balance buy_in hands min_stake max_stake"
    released = [
        *((name, "|S12") for name in texts),
        *((name, "<i4") for name in numbers.split()),
        ("rake_percent", "<f4"),
    ]
    assert RULES.descr[: len(released)] == released


def test_a_new_setting_reaches_compiled_bots_and_moves_no_other():
    new = [("jokers", Annotated[int, whole(0, 2)], 0), ("dealer", Literal["left", "right"], "left")]
    grown = rules_layout([defstruct("Grown", new), *PRESETS.values()])
    assert (grown.descr[:17], grown.descr[17:19]) == (
        RULES.descr[:17],
        [("jokers", "<i4"), ("dealer", "|S12")],
    )
    with pytest.raises(TypeError, match="the setting sizes cannot be given"):
        rules_layout([defstruct("Odd", [("sizes", list[int])])])


def test_java_is_not_supported_and_source_must_be_built(desk):
    assert "Java is not supported" in refusal(desk, desk.write("Bot.java", ""))
    assert "compile it to WebAssembly" in refusal(desk, desk.write("mine.zip", zipped({"bot.c": ""})))


def test_the_guide(desk):
    assert "my_bot: ok" in follow_guide(desk, "languages")
