"""The bot that an author starts from."""

STARTER = '''\
"""My Pok Deng bot. After each change: `arena check my_bot.py`, then `arena run league.toml`."""


class Bot:
    # A new Bot is made for each match, so `self` can remember things until that match ends.

    def bet(self, view):
        """Called before any card is dealt. Return one of view.legal_bets: 10, 20, ... 100."""
        # view.chips has everyone's chips by seat, and yours are view.chips[view.seat].
        # view.hands_left counts the hands after this one. Only the most chips at the end wins.
        return view.legal_bets[0]

    def draw(self, view):
        """Called with two cards in hand. Return True for a third, or False to stand."""
        # view.hand has .points (0 to 7 here), .deng and .cards.
        # If view.is_banker, then view.card_counts shows who drew, and view.bets what they staked.
        return view.hand.points <= 2  # too timid: try a higher number
'''
