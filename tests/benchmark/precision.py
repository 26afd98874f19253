"""What the correction for luck gains, among the bundled bots, against the same league without it."""

from statistics import median

from commands import bundled, play, read, say

PLAIN = "correct_luck = false\n"
SETTINGS = {
    "6 seats": "",
    "2 seats": "seats = 2",
    "4 seats": "seats = 4",
    "8 seats": "seats = 8",
    "casino": "[rules]\npreset = 'casino'",
    "short stacks: chips = 200": "[rules]\nchips = 200",
    "all-in: max_bet = 1000": "[rules]\nmax_bet = 1000",
    "long matches: bank_turns = 10": "[rules]\nbank_turns = 10",
}


def variances(done, column):
    return {
        row["bot"]: (row[f"{column}_high"] - row[column]) ** 2 for row in read(done.database, "leaderboard")
    }


def main(scratch):
    for name, wanted in {
        "±0.15 points of win share": "precision = 0.15",
        "±1.5 chips": "precision = 1.5\nrank_by = 'chips'",
    }.items():
        corrected, plain = (play(scratch / f"{name}{each}", bundled(), each + wanted) for each in ("", PLAIN))
        say(
            f"to {name}, one core",
            f"{corrected.seconds:.1f} s against {plain.seconds:.1f} s: "
            f"{plain.seconds / corrected.seconds:.1f} times sooner",
        )

    for name, settings in SETTINGS.items():
        settings = f"matches_per_bot = {20_000 if name == '6 seats' else 6000}\n{settings}"
        corrected, plain = (
            play(scratch / f"{name}{each}", bundled(), each + settings, cores=2) for each in ("", PLAIN)
        )
        gains = []
        for column in ("win_share", "chips"):
            before, after = variances(plain, column), variances(corrected, column)
            ratios = [before[bot] / after[bot] for bot in before]
            gains.append(f"{column} {median(ratios):.1f} (least {min(ratios):.1f})")
        say(f"times less variance, {name}", ", ".join(gains))
