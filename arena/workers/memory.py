"""How much memory is left on this machine, and in the container that this process may be in."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

# By controller, as /proc/self/cgroup names it: the folder, the limit, the usage, and the usage that is cache.
CGROUPS = {
    "": ("", "memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": (
        "memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
}


def free_megabytes(root: Path = Path("/")) -> int:
    return min([psutil.virtual_memory().available, *_left_in_cgroups(root)]) >> 20


def _left_in_cgroups(root: Path) -> Iterator[int]:
    memberships = root / "proc/self/cgroup"
    for line in memberships.read_text().splitlines() if memberships.exists() else []:
        _, controller, path = line.split(":", 2)
        if controller in CGROUPS:
            mount, limit, usage, caches = CGROUPS[controller]
            group = PurePosixPath(path.lstrip("/"))
            for ancestor in (group, *group.parents):  # any of them may set a limit, or be out of sight
                folder = root / "sys/fs/cgroup" / mount / ancestor
                with suppress(OSError, ValueError):
                    left = int((folder / limit).read_text()) - int((folder / usage).read_text())
                    stats = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                    yield left + sum(int(stats.get(name, 0)) for name in caches)
