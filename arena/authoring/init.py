"""Sets up a folder to write a bot in."""

from pathlib import Path

from arena.authoring.starters import LANGUAGES, Language, starter_files
from arena.entries.bundled import bundled_bots
from arena.entries.code import MAIN, write_new
from arena.game.presets import DEFAULT, PRESETS, rules_from

LEAGUE = """\
# Play this with: arena run league.toml
bots = ["{bot}", "bots/*.py"]
submissions = true       # also enter the bots given to `arena submit`
seats = 6
matches_per_bot = 20000  # more matches give narrower intervals
rank_by = "wins"         # or "chips"

[rules]
{preset:<24} # or {others}
"""


def init(folder: Path, preset: str = DEFAULT, language: str = "python") -> Language:
    rules = rules_from(preset)
    others = " or ".join(f'"{name}"' for name in sorted(PRESETS) if name != rules.preset)
    league = LEAGUE.format(preset=f'preset = "{rules.preset}"', others=others, bot=LANGUAGES[language].bot)
    rivals = {f"bots/{code.name}.py": code.files[MAIN] for code in bundled_bots()}
    write_new(folder, {**starter_files(rules, language), "league.toml": league.encode(), **rivals})
    return LANGUAGES[language]
