"""The game as it is most often played in Thailand: the banker may catch, and aces are high."""

from arena.game.presets.classic import AcesSetting, Classic, Flag


class Thai(Classic, frozen=True):
    preset = "thai"

    aces: AcesSetting = "high"
    catching: Flag = True
