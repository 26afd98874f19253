"""The benchmark: `python tests/benchmark [all | PART...]`. Linux only, with two cores or more."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

PARTS = ["waits", "wide"]
LONG_PARTS = [
    "practice",
    "precision",
    "speed",
    "training",
    "languages",
    "readers",
    "sweep",
    "scale",
    "server",
    "feeding",
    "playoff",
    "advice",
]

sys.path.append(str(Path(__file__).parents[1]))
for part in PARTS + LONG_PARTS if sys.argv[1:] == ["all"] else sys.argv[1:] or PARTS:
    print(f"\n{part}")
    with tempfile.TemporaryDirectory() as folder:
        import_module(part).main(Path(folder))
