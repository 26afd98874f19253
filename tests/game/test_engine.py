import random
import sys
from collections import Counter, defaultdict
from types import SimpleNamespace

import numpy as np
import pytest
from referee import CasinoTable, ClassicTable
from scipy.stats import chisquare

import arena
from arena import DECK, Card
from arena.game.dealing import SeededDeals
from arena.game.presets import rules_from
from arena.game.replay import replay, turns_by_table
from arena.game.tables import Tables
from arena.league.lineups import balanced_groups
from arena.strategy.local import LocalAgent
from arena.strategy.seating import Seating, tables_of
from arena.strategy.view import FIELDS

SHORT_CASINO = {"preset": "casino", "balance": 1700, "buy_in": 550, "max_stake": 250, "rake_percent": 7.3}


def play(rules, deals, make):
    """With a field larger than the table. `make(tables)` gives the class of a bot that sits at those."""
    _, seats, _, count = deals.cards.shape
    lineups = balanced_groups("line-ups", seats + 2, seats, range(count))
    players = {bot: LocalAgent(make(its), rules, seats, len(its)) for bot, its in tables_of(lineups).items()}
    return Tables(rules, deals).play(Seating(lineups, players).answer)


def spy(rules, log):
    """Plays at random, and keeps every view, unread, until the matches are over."""
    chance = random.Random(1)

    def make(tables):
        def method(name, options):
            def decide(self, view):
                answer = chance.random() < 0.93 if name in ("stay", "rebuy") else chance.choice(options)
                log[tables[view._history_place[0]], view.seat].append((name, view, answer))
                if chance.random() < 0.1:
                    assert len(view.history) == view.hand_number - (name != "stay")
                return answer

            return decide

        return type(
            "Spy", (), {"bet": print} | {name: method(name, options) for name, options in rules.decisions}
        )

    return make


def in_words(view):
    def cards(hand):
        return hand and tuple(map(str, hand.cards))

    history = [
        (p.banker, p.bets, tuple(map(cards, p.hands)), p.chips_before, p.chips_after, p.caught)
        for p in view.history
    ]
    words = {"hand": cards(view.hand), "shown": tuple(map(cards, view.shown)), "history": history}
    return {name: getattr(view, name) for name in FIELDS} | words


def refereed(settings, seats, count=40):
    """Plays on the engine, and has the referee check each match and every view in it."""
    rules, log = rules_from(settings), defaultdict(list)
    deals = SeededDeals("referee", range(count), rules.turns(seats), seats)
    tables = play(rules, deals, spy(rules, log))
    cards, results = np.array(list(map(str, DECK)))[deals.cards], []
    for table, turns in enumerate(turns_by_table(tables)):

        def decide(name, seat, expected, table=table):
            asked, view, answer = log[table, seat].pop(0)
            assert (asked, in_words(view)) == (name, expected)
            return answer

        kind = CasinoTable if rules.preset == "casino" else ClassicTable
        result = kind(seats, rules, decide).play(cards[..., table].tolist(), deals.lots[..., table].tolist())
        assert tables.scores[:, table].tolist() == result.scores()
        assert [tuple(turn.chips_after) for turn in turns if turn.banker is not None] == [
            past[4] for past in result.history
        ]
        assert sum(result.scores()) + result.rake == seats * rules.starting_score
        assert result.rake == sum(sum(turn.notes.get("rake", [])) for turn in turns)
        results.append(result)
    assert not any(log.values()), "the engine asked something that the referee did not"
    assert (replay(rules, "referee", seats, range(count), tables.moves.dump()).scores == tables.scores).all()
    return results


@pytest.mark.parametrize("seats", range(2, 9))
def test_classic_with_deep_stacks_gives_each_seat_its_turns_at_the_bank(seats):
    for table in refereed({"chips": 100_000}, seats, 10):
        assert [past[0] for past in table.history] == list(range(seats)) * (3 if seats <= 3 else 2)


@pytest.mark.parametrize("seats", range(2, 9))
@pytest.mark.parametrize(
    "settings", [{"chips": 150}, {"chips": 97, "min_bet": 7, "max_bet": 60, "bet_step": 4, "bank_turns": 4}]
)
def test_classic_with_short_stacks(settings, seats):
    events = {event for table in refereed(settings, seats) for event in table.events}
    assert events == {"short bank", "short player"}


@pytest.mark.parametrize("seats", range(2, 8))
def test_casino(seats):
    assert sum(table.rake for table in refereed("casino", seats, 15)) > 0


@pytest.mark.parametrize("seats", range(2, 8))
def test_casino_with_short_stacks(seats):
    events = Counter(event for table in refereed(SHORT_CASINO, seats, 80) for event in table.events)
    assert min(events["rebuy"], events["term cut short"]) >= 10
    assert events["short bank"] or seats < 6


class Scripted:
    def __init__(self, **by_seat):
        self.by_seat = by_seat

    def answer(self, tables, decision, who):
        answers = self.by_seat.get(decision.name, [decision.options[0]] * tables.seats)
        return np.array([decision.options.index(each) for each in answers])[:, None] * who


def test_the_worked_example_of_a_short_bank():
    hands = ["2c 3c Kh", "7d Ks Kc", "Ah Qd Qh", "6s Jh Jd"]  # the banker's 5 has 2 deng
    cards = np.array([[Card.parse(card).index for card in hand.split()] for hand in hands])
    deals = SimpleNamespace(cards=cards[None, :, :, None])
    tables = Tables(rules_from("classic"), deals)
    tables.chips = np.array([[60], [1000], [70], [1000]], np.int32)
    tables.play(Scripted(bet=[10, 100, 40, 100]).answer, turns=1)
    assert tables.chips[:, 0].tolist() == [0, 1100, 0, 1030]
    assert tables.seated[:, 0].tolist() == [False, True, False, True]


@pytest.mark.parametrize(("bids", "chosen"), [([10, 0, 1, 0, 1], [0, 2, 4]), ([0] * 5, [0, 1, 2, 3, 4])])
def test_lots_are_uniform_among_bidders(bids, chosen):
    rules = rules_from({"preset": "casino", "hands": 1})
    [turn] = Tables(rules, SeededDeals("lots", range(20_000), 1, 5)).play(Scripted(bid=bids).answer).record
    counts = Counter(turn.banker.tolist())
    assert sorted(counts) == chosen
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_a_caller_can_own_the_loop():
    rules, deals = rules_from("classic"), SeededDeals("loop", range(5), 6, 2)
    tables, script = Tables(rules, deals), Scripted(bet=[30, 70], draw=[True, False])
    questions = tables.questions()
    question = next(questions)
    assert (question.decision.name, question.who[:, 0].tolist()) == ("bet", [False, True])
    with pytest.raises(StopIteration):
        while True:
            question = questions.send(script.answer(tables, *question))
    assert (tables.scores == Tables(rules, deals).play(script.answer).scores).all()


def test_the_largest_settings_do_not_overflow():
    most = {"chips": 100_000_000, "min_bet": 5_000_000, "max_bet": 10_000_000, "bet_step": 5_000_000}
    assert all(min(table.scores()) >= 0 for table in refereed(most, 8, 20))


@pytest.mark.parametrize("seed", range(12))
def test_the_referee_agrees_under_any_mix_of_house_rules(seed):
    chance = random.Random(seed)
    settings = {
        "preset": "thai",
        "aces": chance.choice(["low", "high", "both"]),
        "ties": chance.choice(["push", "difference"]),
        "must_draw_below": chance.choice([0, 4, 7]),
        "catch_min": chance.choice([0, 4]) * bool(seed % 4),
        "catching": bool(seed % 4),
        "chips": chance.choice([120, 1000]),
    }
    assert len(refereed(settings, chance.randint(3, 8))) == 40


def test_printing_a_view_does_not_make_later_ones_larger():
    sizes = set()

    class Bot:
        def bet(self, view):
            sizes.add(sys.getsizeof(view))
            return 10 + 0 * len(repr(view))

        def draw(self, view):
            return False

    arena.play([Bot, Bot], matches=20, seed=1)
    assert len(sizes) == 1
