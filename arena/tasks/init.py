"""Sets up a folder to write a bot in."""

from pathlib import Path

from arena.entries.code import write_files
from arena.errors import InputError
from arena.tasks.bots import bundled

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

LEAGUE = """\
# Play this with: arena run league.toml
bots = ["my_bot.py", "bots/*.py"]
submissions = true       # also enter the bots given to `arena submit`
seats = 6
matches_per_bot = 20000  # more matches give narrower intervals
rank_by = "wins"         # or "chips"

[rules]
preset = "classic"       # or "casino"
"""


def write_new(folder: Path, files: dict[str, bytes]) -> None:
    """Write them all, or none if that would change a file that is there."""
    for name, content in files.items():
        path = folder / name
        if path.is_symlink() or (path.exists() and not (path.is_file() and path.read_bytes() == content)):
            raise InputError(f"{path} exists already; move it, or choose another folder")
    write_files(folder, files)


def init(folder: Path) -> None:
    rivals = {f"bots/{path.name}": path.read_bytes() for path in bundled()}
    write_new(folder, {"my_bot.py": STARTER.encode(), "league.toml": LEAGUE.encode(), **rivals})
