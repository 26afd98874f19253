"""What the arena is measured against, each in decisions a second."""

import multiprocessing
import random
import time
from decimal import Decimal

import pyspiel
from pokdeng.cardholder import Dealer, Player
from pokdeng.game import Game
from pokdeng.pocket import Pocket

SECONDS = 5


def rate(play):
    """`play` does a little, and gives the number of decisions made."""
    decisions, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        decisions += play()
    return decisions / elapsed


def open_spiel():
    game = pyspiel.load_game("leduc_poker")

    def play():
        decisions = 0
        for _ in range(100):
            state = game.new_initial_state()
            while not state.is_terminal():
                decisions += not state.is_chance_node()
                # Leduc's cards are equally likely, so chance too can take the fastest way.
                state.apply_action(random.choice(state.legal_actions()))
        return decisions

    return rate(play)


def pokdeng():
    asked = []

    class Counting:
        def draw_card(self, round, pocket, hand):
            asked.append(round)
            return hand.score() <= 4

        def place_bet(self, round, pocket):
            asked.append(round)
            return Decimal(10)

        def two_fight_three(self, round, pocket, hand):
            asked.append(round)
            return False

    class Banker(Counting, Dealer):
        pass

    class Punter(Counting, Player):
        pass

    def play():
        asked.clear()
        seats = [Banker(), *(Punter() for _ in range(5))]
        pockets = {seat.card_holder_id: Pocket(seat.card_holder_id, Decimal(1000)) for seat in seats}
        Game(seats[0], seats[1:], pockets).play(12)
        return len(asked)

    return rate(play)


def _echo(line):
    while True:
        line.send(line.recv()["points"] <= 4)


def pipe_round_trips():
    context = multiprocessing.get_context("fork")  # the standard library's, whose pickler is the faster
    ours, theirs = context.Pipe()
    bot = context.Process(target=_echo, args=(theirs,))
    bot.start()

    def play():
        for _ in range(100):
            ours.send({"seat": 1, "chips": (1000,) * 6, "points": 4})
            ours.recv()
        return 100

    try:
        return rate(play)
    finally:
        bot.kill()
