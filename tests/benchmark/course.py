"""Collecting a class, and one ten times as large."""

from classes import betting, zipped
from commands import say, timed


def main(scratch):
    for size in (300, 3000):
        files = {f"Student {n}_{n}_assignsubmission_file/bot.py": betting(10, f"# {n}") for n in range(size)}
        (scratch / "download.zip").write_bytes(zipped(files))
        say(
            f"collect {size:,} students",
            f"{timed('collect', scratch / 'download.zip', '--db', scratch / f'{size}.db'):.0f} s",
        )
