"""Workers on a Dask cluster. They get the same jobs as the local pool, with the bots' code inside."""

import logging
import pickle
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, Self

import arena
from arena.errors import ArenaError, ResourceError, Stopped
from arena.workers.jobs import ATTEMPTS, Job, R, perform

CONNECT_SECONDS = 5
WORKER_WAIT_SECONDS = 30
SAME_DASK = "if it is up, check that every machine has the same version of Dask"


@cache
def version() -> str:
    """With a hash of the source, since two checkouts of one version number may play differently."""
    package = Path(arena.__file__).parent
    sources = sorted(path for path in package.rglob("*.py") if path.parent != package / "bundled")
    digest = sha256(b"".join(path.read_text("utf-8").encode() for path in sources))
    return f"{arena.__version__}+{digest.hexdigest()[:8]}"


def require_version(wanted: str) -> None:
    if version() != wanted:
        problem = f"a worker has version {version()} of the arena, and this machine has {wanted}"
        raise ArenaError(f"{problem}; install the same version on both")


def perform_remotely(wanted: str, job: bytes) -> bytes:
    require_version(wanted)  # again, as workers may join at any time
    for _ in range(ATTEMPTS - 1):
        with suppress(ResourceError):
            return pickle.dumps(perform(pickle.loads(job)))
    return pickle.dumps(perform(pickle.loads(job)))


def require_extra() -> Any:
    try:
        import distributed
    except ImportError:
        fix = "install the arena with it, as in: pip install '.[cluster]'"
        raise ArenaError(f"--cluster needs the extra named cluster; {fix}") from None
    return distributed


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        self.stopping = threading.Event()
        self._checked = False

    def __enter__(self) -> Self:
        self._dask = require_extra()
        logging.disable()  # Dask logs tracebacks for what is reported here in a sentence
        try:
            # Checked first, as a client that fails on its address or its TLS settings is slow to give up.
            scheme, place = self._dask.comm.parse_address(self._address)
            self._dask.comm.registry.get_backend(scheme).get_address_host_port(place)
            if scheme == "tls" and not self._dask.Security().get_connection_args("client")["ssl_context"]:
                raise ValueError("Dask's TLS settings give the client no certificate")
            with warnings.catch_warnings(action="ignore"):  # of versions, which are checked below
                self._client = self._dask.Client(self._address, timeout=CONNECT_SECONDS)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise ArenaError(
                f"cannot reach a Dask scheduler at {self._address}: {error}; {SAME_DASK}"
            ) from None
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close(timeout=1)

    def results(self, jobs: Iterable[Job[R]]) -> Iterator[R]:
        try:
            yield from self._results(iter(jobs))
        except ArenaError:
            raise
        except ImportError as error:
            raise ArenaError(
                f"the cluster lacks this version of the arena ({error}); install it there"
            ) from None
        except Exception as error:
            why = " ".join(str(error).split())[:200] or type(error).__name__
            raise ArenaError(f"the cluster at {self._address} failed: {why}; {SAME_DASK}") from None

    def _results(self, jobs: Iterator[Job[R]]) -> Iterator[R]:
        if not self._checked:
            self._require_same_dask()
            self._client.run(require_version, version())
            self._checked = True
        running: set[Any] = set()
        while not self.stopping.is_set():
            # Enough in flight to keep every thread busy, and no more, so that memory stays flat.
            for job in islice(jobs, max(2 * self._threads() - len(running), 0)):
                running.add(self._client.submit(perform_remotely, version(), pickle.dumps(job), pure=False))
            if not running:
                return
            try:
                done, running = self._dask.wait(running, timeout=1, return_when="FIRST_COMPLETED")
            except TimeoutError:
                continue
            for future in done:
                yield pickle.loads(future.result())
        raise Stopped("the work was stopped")

    def _require_same_dask(self) -> None:
        self._threads()
        found = self._client.get_versions()
        ours = self._dask.__version__
        for peer in (found["scheduler"], *found["workers"].values()):
            if (theirs := peer["packages"]["distributed"]) != ours:
                fix = f"install the same on every machine: pip install distributed=={ours}"
                raise ArenaError(f"the cluster has Dask {theirs}, and this machine has {ours}; {fix}")

    def _threads(self) -> int:
        if self._client.status != "running":
            raise ArenaError(f"lost the connection to the Dask scheduler at {self._address}")
        if not (threads := self._client.nthreads()):
            try:
                self._client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
            except TimeoutError:
                problem = f"has had no workers for {WORKER_WAIT_SECONDS} seconds"
                raise ArenaError(f"the Dask scheduler at {self._address} {problem}") from None
        return max(sum(threads.values()), 1)
