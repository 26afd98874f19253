"""Makes seeds, seals, links and aliases the same each time that a test is run.

Each desk has a folder that holds its seed and counts what has been drawn, so that all its commands share one
sequence. Python loads this in each of them, since the desk puts this folder on PYTHONPATH.
"""

import os
import random
import secrets

FOLDER = "ARENA_TEST_SECRETS"


def _next(kind):
    with open(os.path.join(os.environ[FOLDER], "seed"), encoding="utf-8") as file:
        seed = file.read()
    with open(os.path.join(os.environ[FOLDER], kind), "ab", buffering=0) as count:
        count.write(b".")
        return random.Random(f"{seed} {kind} {count.tell()}")


def seed_secrets(folder):
    os.environ[FOLDER] = str(folder)
    secrets.token_hex = lambda size=32: _next(f"{size} bytes").randbytes(size).hex()
    secrets.choice = lambda options: _next("choices").choice(options)


if FOLDER in os.environ:
    seed_secrets(os.environ[FOLDER])
