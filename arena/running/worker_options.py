"""Who plays the bots. Every task gets its workers here, so that none can skip the guards."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from arena.sandbox import confinement
from arena.workers.cluster import Cluster
from arena.workers.jobs import Workers
from arena.workers.memory import free_megabytes
from arena.workers.pool import Pool, cores

ROOMY_MB = 2000


class WorkerOptions(NamedTuple):
    trusted: bool = False
    size: int | None = None
    cluster: str | None = None  # a scheduler's address; its workers apply the guards for themselves
    clock: Callable[[], float] = time.monotonic  # by which a run's minutes are counted

    @property
    def number(self) -> int | None:
        """Of workers, if it is known beforehand and there is memory for the large batches that suit a few."""
        return None if self.cluster or free_megabytes() < ROOMY_MB else self.size or cores()

    def workers(self, *secrets: Path | None) -> Workers:
        """Refuses unless bots can be confined, and kept from reading `secrets`."""
        if self.cluster:
            return Cluster(self.cluster)
        if not self.trusted:
            confinement.require()
            for path in filter(None, secrets):
                confinement.require_hidden(path)
        return Pool(self.size)
