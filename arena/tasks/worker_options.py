"""Who plays the bots. Every task gets its workers here, so that none can skip the guards."""

from pathlib import Path
from typing import NamedTuple

from arena.sandbox import confinement
from arena.workers.cluster import Cluster
from arena.workers.jobs import Workers
from arena.workers.pool import Pool, cores


class WorkerOptions(NamedTuple):
    trusted: bool = False
    size: int | None = None
    cluster: str | None = None  # a scheduler's address; its workers apply the guards for themselves

    @property
    def number(self) -> int | None:
        """Of workers, if it can be known beforehand."""
        return None if self.cluster else self.size or cores()

    def workers(self, *secrets: Path | None) -> Workers:
        """Refuses unless bots can be confined, and kept from reading `secrets`."""
        if self.cluster:
            return Cluster(self.cluster)
        if not self.trusted:
            confinement.require()
            for path in filter(None, secrets):
                confinement.require_hidden(path)
        return Pool(self.size)
