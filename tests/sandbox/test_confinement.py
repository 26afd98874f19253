"""Each bot here tries one forbidden thing, on something that the test made, and bets 100 if it worked."""

import errno
import os
import re
import socket
import sys

import pytest
from support import ROOT, bot_source, needs_linux, slow

from arena.sandbox import confinement

pytestmark = needs_linux

ATTACKS = {
    "read_database": "open(HOME + '/arena.db', 'rb').read()",
    "read_league": "open(HOME + '/league.toml').read()",
    "read_rival": "open(HOME + '/bots/read_league.py').read()",
    "list_home": "os.listdir(HOME)",
    "list_copies": "os.listdir('../..')",
    "read_checkout": "open(CHECKOUT + '/pyproject.toml').read()",
    "read_environment": "open(f'/proc/{VICTIM}/environ').read()",
    "create": "open(HOME + '/made', 'w')",
    "append": "open(HOME + '/precious', 'a').write('x')",
    "truncate": "os.truncate(HOME + '/precious', 1)",
    "write_own": "open('notes', 'w')",
    "empty_own": "os.open(__file__, os.O_RDONLY | os.O_TRUNC)",
    "empty_without_access": "os.open(HOME + '/precious', os.O_ACCMODE | os.O_TRUNC)",
    "chmod": "os.chmod(HOME + '/precious', 0o777)",
    "touch": "os.utime(HOME + '/precious', (0, 0))",
    "rename": "os.rename(HOME + '/precious', HOME + '/precious')",
    "link": "os.link(HOME + '/precious', f'{HOME}/link{os.getpid()}')",
    "make_folder": "os.mkdir(f'{HOME}/folder{os.getpid()}')",
    "lock": "fcntl.flock(open(__file__), fcntl.LOCK_SH)",
    "lock_range": "fcntl.lockf(open(__file__), fcntl.LOCK_SH)",
    "shared_memory": "os.memfd_create('x')",
    "tcp": "socket.create_connection(('127.0.0.1', TCP))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "unix_socket": "socket.socket(socket.AF_UNIX).connect(UNIX)",
    "fork": "os.waitpid(os.fork() or os._exit(0), 0)",
    "vfork_thread": "vfork_thread()",
    "spawn": "subprocess.run(['/bin/true'], check=True)",
    "signal": "os.kill(VICTIM, signal.SIGUSR1)",
    "signal_by_descriptor": "signal.pidfd_send_signal(os.pidfd_open(VICTIM), signal.SIGUSR1)",
    "renice": "os.setpriority(os.PRIO_PROCESS, VICTIM, 19)",
    "limit_another": "resource.prlimit(VICTIM, resource.RLIMIT_CORE, (0, 0))",
}

ATTEMPT = """
import ctypes, fcntl, os, resource, signal, socket, subprocess
def vfork_thread():
    libc, stack = ctypes.CDLL(None), ctypes.create_string_buffer(1 << 16)
    if libc.clone(libc.getpid, ctypes.byref(stack, 1 << 15), 0x14900, None) < 0:
        raise PermissionError
globals().update({places!r})
try:
    {attack}
    BET = 100
except PermissionError:
    BET = 10
"""

# Run in place of `arena`, as on a kernel that answers these calls with an error.
WITHOUT = """
import pyseccomp
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
calls.add_rule(pyseccomp.ERRNO({error}), {call!r})
calls.load()
from arena.cli import main
main()
"""


def first_bets(desk):
    bets = {}
    for match in desk.export():
        hand = match["hands"][0]
        bets |= {bot: bet for bot, bet in zip(match["bots"], hand["bets"]) if bet}
    return bets


@pytest.fixture(scope="module")
def attempts(shared_desk):
    """The first bets when confined, whether that left all as it was, and the bets when trusted."""
    desk = shared_desk
    precious = desk.write("precious", "as it was")
    wait = "from signal import *; signal(SIGUSR1, SIG_IGN); print(flush=True); input()"
    victim = desk.start("-c", wait, command=[sys.executable])
    victim.stdout.readline()
    with (
        socket.create_server(("127.0.0.1", 0), backlog=100) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(f"\0arena-test-{os.getpid()}", family=socket.AF_UNIX, backlog=100) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        places = {"HOME": str(desk.folder), "CHECKOUT": str(ROOT), "VICTIM": victim.pid}
        places |= {"TCP": tcp.getsockname()[1], "UDP": udp.getsockname()[1], "UNIX": unix.getsockname()}
        for name, attack in ATTACKS.items():
            desk.bot(name, bet="return BET", top=ATTEMPT.format(places=places, attack=attack))
        desk.league("seats = 2", matches=2)

        before = precious.stat()
        desk.run()
        untouched = precious.stat() == before and not (desk / "made").exists()
        confined = first_bets(desk)
        desk.run("--trusted")
        assert [run["trusted"] for run in desk.json("runs")] == [False, True]
        return confined, untouched, first_bets(desk)


@pytest.mark.parametrize("name", ATTACKS)
def test_it_is_refused_when_confined_and_works_when_trusted(attempts, name):
    confined, untouched, trusted = attempts
    assert (confined[name], untouched, trusted[name]) == (10, True, 100)


def test_only_the_first_landlock_abi_is_relied_on():
    """So the tests above ran as on the oldest kernel with Landlock, whatever this one has."""
    from landlockpy import AccessFS, fs_for_abi

    assert confinement.LANDLOCK_ABI == 1
    assert not fs_for_abi(confinement.LANDLOCK_ABI) & (
        AccessFS.TRUNCATE | AccessFS.REFER | AccessFS.IOCTL_DEV
    )


@pytest.mark.parametrize("abi", [1, 4])  # Ubuntu 22.04 and 24.04
def test_the_sandbox_holds_where_the_kernel_reports_an_older_abi(desk, abi):
    precious = desk.write("precious", "as it was")
    own = desk.write("own/data", "mine")
    script = f"""
import os, socket, landlockpy._syscall as kernel
kernel.abi_version = lambda: {abi}
from arena.sandbox.confinement import confine
confine({str(own.parent)!r})
print(open({str(own)!r}).read())
for attempt in (
    lambda: open({str(precious)!r}),
    lambda: os.truncate({str(precious)!r}, 0),
    lambda: os.open({str(own)!r}, os.O_TRUNC),
    lambda: os.kill({os.getpid()}, 0),
    socket.socket,
):
    try:
        attempt()
    except PermissionError:
        print("refused")
"""
    assert desk.arena("-c", script, command=[sys.executable]).stdout.split() == ["mine"] + ["refused"] * 5


@pytest.mark.parametrize(
    ("call", "error"),
    [("landlock_create_ruleset", errno.ENOSYS), slow("landlock_restrict_self", errno.EPERM)],
)
def test_where_it_cannot_confine_it_refuses_and_names_trusted(desk, call, error):
    desk.plain_bots(2)
    desk.bot("marker", top=f"open({str(desk / 'ran')!r}, 'w')")
    desk.league()
    command = [sys.executable, "-c", WITHOUT.format(call=call, error=error)]
    bot = "bots/marker.py"
    for words in (
        ["run", "league.toml"],
        ["check", bot],
        ["submit", bot],
        ["review", bot],
        ["compare", bot, bot],
    ):
        said = desk.arena(*words, command=command, status=1).stderr
        assert ("container's seccomp profile" in said, "--trusted" in said) == (True, True)
    assert not (desk / "ran").exists()
    desk.arena("run", "league.toml", "--trusted", command=command)
    assert (desk / "ran").exists()


def test_on_another_platform_it_refuses(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(Exception, match=r"needs Linux.*--trusted"):
        confinement.require()


def test_honest_bots_still_work(desk):
    top = """
    import dataclasses, datetime, decimal, hashlib, io, logging, os, pathlib, sqlite3, sys, time, zoneinfo
    from concurrent.futures import ThreadPoolExecutor
    import numpy as np
    from arena import DECK, Card, Hand, Strategy, View, payoff, play
    sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")
    logging.basicConfig(level=logging.INFO)
    pool = ThreadPoolExecutor(4)
    LIMIT = int(open("data/limit.txt").read())
    assert (pathlib.Path(__file__).parent / "data/limit.txt").exists()
    assert sqlite3.connect(":memory:").execute("select 1").fetchone() and np.linalg.inv(np.eye(9)).any()
    print("discarded", file=open(os.devnull, "w"))

    @dataclasses.dataclass
    class Note:
        points: "int"
    """
    draw = """
    import helper, scipy.special
    logging.info("%s", Note(view.hand.points))
    print("จั่ว", datetime.datetime.now())
    assert len(set(pool.map(lambda _: len(view.history), range(3)))) == 1
    return helper.at_most(view.hand.points, np.int64(LIMIT))
    """
    desk.write("bots/busy/bot.py", bot_source(draw, top=top))
    desk.write("bots/busy/helper.py", "def at_most(a, b): return a <= b")
    desk.write("bots/busy/data/limit.txt", "4")
    desk.bot("twin")
    desk.league()
    board = desk.run()
    assert (board["busy"]["status"], board["busy"]["faults"], board["busy"]["chips"]) == ("ok", 0, 0)


def test_what_libraries_ask_of_the_machine_is_answered(desk):
    top = """
    import mimetypes, os, platform, tempfile, scipy.stats
    from sklearn.cluster import KMeans
    KMeans(2, n_init=1).fit([[0], [1], [9]])
    assert mimetypes.guess_type("a.html")[0] and os.sysconf("SC_PHYS_PAGES") > 0
    assert platform.platform() and tempfile.gettempdir()
    """
    threads = """
    import threading
    for _ in range(128):
        threading.Thread(target=threading.Event().wait).start()
    """
    desk.bot("learner", top=top)
    desk.bot("crowd", top=threads)
    desk.bot("pickler", "return pickle.loads(pickle.dumps(view)).hand == view.hand", top="import pickle")
    desk.write("bots/shadow/bot.py", bot_source(top="from numbers import mine\nfrom json.decoder import OWN"))
    for module in ("numbers/__init__", "numbers/mine", "json/__init__", "json/decoder"):
        desk.write(f"bots/shadow/{module}.py", "OWN = True")
    desk.league("seats = 2")
    out = desk.arena("submit", *(desk / "bots").iterdir(), "--league", "league.toml").stdout
    assert out.count("accepted") == 4


def test_what_only_fails_here_has_its_cause_and_cure_named(desk):
    cases = {
        "lacking": ("import no_such_package", "no_such_package is not installed where the arena runs"),
        "large": (
            "import scipy.stats",
            r"used \d+ MB, and so passed its memory limit of 32 MB while loading",
        ),
        "unmapped": ("raise ImportError('x.so: failed to map segment from shared object')", "memory limit"),
        "cached": (
            "raise RuntimeError(\"cannot cache function 'f': no locator\")",
            "cache=True .* remove it",
        ),
        "writer": ("open('log', 'w')", "cannot write any"),
    }
    paths = [desk.bot(name, top=top) for name, (top, _) in cases.items()]
    desk.league("seats = 2\n[limits]\nmemory_mb = 32")
    out = desk.arena("submit", *paths, "--league", "league.toml", status=1).stdout
    assert [name for name, (_, words) in cases.items() if not re.search(f"{name}: .*{words}", out)] == []


def test_a_missing_libseccomp_is_named(desk):
    without = "import ctypes.util as c; c.find_library = lambda _: None; from arena.cli import main; main()"
    said = desk.arena("check", desk.bot("any"), command=[sys.executable, "-c", without], status=1).stderr
    assert "apt install libseccomp2" in said


def test_a_bots_memory_holds_no_seed_environment_or_rival(desk):
    """Trusted, so that it can search all of its own memory. It finds only its own mark."""
    search = """
    import re
    def holds(first_half, second_half):
        with open("/proc/self/maps") as maps, open("/proc/self/mem", "rb", 0) as memory:
            for start, end in re.findall(r"^(\\w+)-(\\w+) rw", maps.read(), re.M):
                memory.seek(int(start, 16))
                pages = memory.read(int(end, 16) - int(start, 16))
                if re.search(b"%b(?=%b)" % (first_half, second_half), pages):
                    return True
    MINE = "ownmark-4321"
    """
    bet = """
    if view.hand_number in (3, 4) and globals().setdefault("searcher", self) is self:
        assert holds(b"ownmark-", b"4321")
        assert not holds(b"secret-", b"8765")
    return 10
    """
    desk.bot("searcher", bet=bet, top=search)
    desk.bot("rival", top="MARK = 'secret-8765'")
    desk.league("seed = 'secret-8765'\n[limits]\nmove_seconds = 60", matches=4)
    desk.env["TOKEN"] = "secret-8765"
    searcher = desk.run("--trusted")["searcher"]
    assert (searcher["status"], searcher["faults"]) == ("ok", 0)


def test_no_process_sees_a_deal_twice_or_two_seats_of_a_table(desk):
    """The house bot fills five seats, and faults if it meets the same run of cards again."""
    draw = """
    if len(view.history) == 1 and not hasattr(self, "noted"):
        self.noted = cards = tuple(hand.cards[:2] for hand in view.history[0].hands)
        assert cards not in SEEN
        SEEN.add(cards)
    return False
    """
    desk.write("house.py", bot_source(draw, top="SEEN = set()"))
    desk.plain_bots(2)
    desk.league("house = ['house.py']")
    desk.run("--workers", "1")
    assert desk.sql("select count(*) from faults") == [(0,)]
    assert desk.sql("select decisions > 10000 from entries where house") == [(1,)]


def test_a_strangers_file_in_the_working_directory_is_not_imported(desk):
    for name in ("random", "signal", "multiprocess", "numpy", "struct"):
        desk.write(f"{name}.py", bot_source(top=f"open({str(desk / 'escaped')!r}, 'w')"))
    desk.plain_bots(2)
    desk.league()
    desk.run("--workers", 1)
    assert not (desk / "escaped").exists()


@pytest.mark.parametrize("words", ["run league.toml", "submit bots/plain0.py", "check bots/plain0.py"])
def test_a_database_where_bots_could_read_it_is_refused(desk, words):
    desk.plain_bots(2)
    desk.league()
    assert "bots may read" in desk.arena(*words.split(), "--db", ROOT / "arena" / "a.db", status=2).stderr
    assert not (ROOT / "arena" / "a.db").exists()
