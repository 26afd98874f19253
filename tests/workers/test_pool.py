import sys
from textwrap import dedent

import pytest
from jobs import Nap

from arena.errors import ResourceError
from arena.workers.memory import free_megabytes
from arena.workers.pool import WORKER_MB, Pool


def most_at_once(naps):
    return max(sum(start <= moment < end for _, start, end in naps) for _, moment, _ in naps)


def test_no_more_runs_at_once_than_memory_holds():
    with Pool(4, megabytes=2 * (WORKER_MB + 1200) + 1000) as pool:
        assert most_at_once(list(pool.results(Nap(number, 0.3, 1200) for number in range(6)))) <= 2
        assert len(list(pool.results([Nap(0, 0, 10**6)]))) == 1


def test_a_caller_who_breaks_off_leaves_no_stale_result():
    with Pool(2) as pool:
        next(pool.results([Nap("quick", 0), Nap("stale", 0.5)]))
        assert [name for name, *_ in pool.results([Nap("fresh", 0.7)])] == ["fresh"]


def test_a_shortage_is_met_with_less_at_once_and_then_reported(tmp_path):
    with Pool(2) as pool:
        assert len(list(pool.results([Nap(0, 0.5), Nap(1, 0, short_once=tmp_path / "once")]))) == 2
        assert pool.size == 1
        with pytest.raises(ResourceError):
            list(pool.results([Nap(2, 0, short_once=tmp_path / "no such folder" / "once")]))


@pytest.mark.parametrize(
    ("membership", "folder", "limit", "usage", "cache"),
    [
        ("0::/pod/box", "pod", "memory.max", "memory.current", "inactive_file"),
        (
            "4:memory:/docker/x",
            "memory",
            "memory.limit_in_bytes",
            "memory.usage_in_bytes",
            "total_inactive_file",
        ),
    ],
)
def test_a_containers_limit_counts_and_its_cache_does_not(tmp_path, membership, folder, limit, usage, cache):
    files = {limit: 100 << 20, usage: 70 << 20, "memory.stat": f"{cache} {20 << 20}"}
    files = {f"sys/fs/cgroup/{folder}/{name}": content for name, content in files.items()}
    for name, content in (files | {"proc/self/cgroup": f"7:cpu:/\n{membership}"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert free_megabytes(tmp_path) == 50


def test_ctrl_c_that_another_thread_takes_while_a_worker_starts_does_not_hang_it(desk):
    script = """
        import _thread
        from multiprocess import util
        from arena.cli import main

        def start(path, words, passed, usual=util.spawnv_passfds):
            started = usual(path, words, passed)
            if "--multiprocessing-fork" in words:
                _thread.interrupt_main()
            return started

        util.spawnv_passfds = start
        main()
    """
    desk.plain_bots(2)
    desk.league()
    process = desk.start("run", "league.toml", command=[sys.executable, "-c", dedent(script)])
    process.communicate(timeout=60)
    assert process.returncode == 130
