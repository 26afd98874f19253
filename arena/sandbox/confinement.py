"""Shuts a process in for good. Landlock limits what it may open, and seccomp carries everything else.

Only the rights of Landlock's first version are used, so the sandbox is the same on every kernel since 5.13.
"""

import ctypes
import errno
import mimetypes
import os
import re
import signal
import sys
import zoneinfo
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec
import numpy

from arena.errors import ArenaError, InputError
from arena.python import libraries, use_as_scratch

LANDLOCK_ABI = 1
LANDLOCK_VERSION_CALL = (444, 0, 0, 1)  # landlock_create_ruleset, asked only for its version
SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache")

# What libraries read to size themselves.
MACHINE_FACTS = """
    /dev/urandom /etc/localtime /etc/os-release /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu
    /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu/cpu.cfs_quota_us /sys/fs/cgroup/cpu/cpu.cfs_period_us
"""
OWN_FACTS = ("maps", "stat", "statm", "status")  # in /proc/self

HARMLESS_CALLS = """
    read readv pread64 write writev lseek close dup dup2 dup3 getdents64 getcwd chdir fchdir
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    brk mmap munmap mremap mprotect poll ppoll select pselect6 pause nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo
    getpid getppid gettid getuid geteuid getgid getegid getcpu sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer
    set_robust_list set_tid_address rseq exit exit_group
"""

OWN_SIGNALS = "SIGINT SIGILL SIGTRAP SIGABRT SIGBUS SIGFPE SIGSEGV SIGALRM SIGSTOP"
SIGNAL_CALLS = {"kill": 1, "tgkill": 2}  # and which argument is the signal
CLONE_THREAD, CLONE_VFORK = 0x10000, 0x4000
FUTEX_PRIVATE = 0x80
FUTEX_COMMAND = 0x7F
FUTEX_WAITS = (0, 9)
OWN_MEMORY_ADVICE = (0, 1, 2, 3, 4, 8, 14, 15)  # not those that act on pages that others share
DESCRIPTOR_COMMANDS = (0, 1, 2, 3, 1030)  # fcntl's dup and flags: no locks, leases or signals
SET_PDEATHSIG, SET_DUMPABLE = 1, 4


def require() -> None:
    """Raise unless bots can be confined here."""
    if sys.platform != "linux":
        raise _refusal("it needs Linux", "For strangers' bots, use Linux; on Windows, WSL2")
    try:
        _common_filter()
    except (ImportError, OSError, RuntimeError):
        cure = "Install it: apt install libseccomp2, or dnf install libseccomp"
        raise _refusal("libseccomp is missing", cure) from None
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.syscall(*map(ctypes.c_long, LANDLOCK_VERSION_CALL)) < LANDLOCK_ABI:
        raise _no_landlock(ctypes.get_errno())
    # Its first call starts a process, so that is done once in the fork server, and not in every child.
    import_module("landlockpy").abi_version()


_require_once = cache(require)


def prepare() -> None:
    """Do now what each process that is forked from this one would have to."""
    _require_once()
    _library_rights()


def _no_landlock(number: int | None) -> ArenaError:
    if number == errno.EOPNOTSUPP:
        return _refusal(
            "the kernel's Landlock is turned off", "Add landlock to the lsm= list that it boots with"
        )
    if number == errno.ENOSYS and tuple(map(int, re.findall(r"\d+", os.uname().release)[:2])) < (5, 13):
        return _refusal("this kernel has no Landlock", "Use Linux 5.13 or later")
    cure = "Allow the three landlock_ calls in the container's seccomp profile, or use a kernel that has them"
    return _refusal("Landlock is forbidden here, as some containers do, or is not built in", cure)


def _refusal(why: str, cure: str) -> ArenaError:
    return ArenaError(
        f"bots cannot be confined on this machine: {why}. {cure}. "
        "Or, if you trust their code, add --trusted to run them with all of your own rights."
    )


@cache
def readable() -> list[Path]:
    others = [*SYSTEM_LIBRARIES, *MACHINE_FACTS.split(), *zoneinfo.TZPATH, *mimetypes.knownfiles]
    return sorted({place.resolve() for place in [*libraries(), *map(Path, others)] if os.path.exists(place)})


def require_hidden(path: Path) -> None:
    real = path.resolve()
    for place in readable():
        if real.is_relative_to(place):
            raise InputError(f"{path} is inside {place}, which bots may read; move it out")


def confine(folder: str) -> None:
    _require_once()
    try:
        _confine(folder)
    except OSError as error:
        raise _no_landlock(error.errno) from None
    _test_the_sandbox(folder)
    use_as_scratch(folder)


def _test_the_sandbox(folder: str) -> None:
    """Before the bot is loaded, so that it is neither let loose nor blamed for the arena's fault."""
    for forbidden in (partial(os.listdir, os.path.dirname(os.path.abspath(folder))), os.pipe):
        with suppress(PermissionError):
            forbidden()
            raise _refusal("the kernel accepted the sandbox and does not enforce it", "Use another kernel")
    for module in (os, numpy, msgspec, sys.modules[__name__]):
        try:
            os.close(os.open(module.__file__ or os.devnull, os.O_RDONLY))
        except PermissionError:
            cure = "Install the arena into a virtual environment of its own"
            raise _refusal(f"they could not read {os.path.realpath(module.__file__ or '')}", cure) from None


def _hold(place: Path | str) -> None:
    """A rule is tied to an inode, and /proc and 9p (as WSL2's /mnt/c is) make one anew unless it is held."""
    os.open(place, os.O_PATH)


@cache
def _library_rights() -> list[tuple[str, Any]]:
    from landlockpy import AccessFS

    for place in readable():
        _hold(place)
    to_list = AccessFS.READ_FILE | AccessFS.READ_DIR
    return [(str(place), to_list if place.is_dir() else AccessFS.READ_FILE) for place in readable()]


def _confine(folder: str) -> None:
    from landlockpy import AccessFS, AccessNet, Ruleset, fs_for_abi
    from pyseccomp import ALLOW, ERRNO, NE, Arg, SyscallFilter

    # Should the fork server be killed, so is this. And no other process may look into this one's memory.
    prctl = ctypes.CDLL(None).prctl
    prctl(SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    prctl(SET_DUMPABLE, ctypes.c_ulong(0))

    with Ruleset(handled_fs=fs_for_abi(LANDLOCK_ABI), handled_net=AccessNet.NONE) as ruleset:
        _hold(folder)
        for place, rights in (*_library_rights(), (folder, AccessFS.READ_FILE | AccessFS.READ_DIR)):
            ruleset.allow_path(place, rights)
        for path in (f"/proc/self/{name}" for name in OWN_FACTS):
            with suppress(OSError):
                _hold(path)
                ruleset.allow_path(path, AccessFS.READ_FILE)
        ruleset.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        ruleset.restrict()

    # A filter of its own, as adding a rule to the large one takes longer than all the rest.
    only_itself = SyscallFilter(ALLOW)
    for call in SIGNAL_CALLS:
        only_itself.add_rule(ERRNO(errno.EPERM), call, Arg(0, NE, os.getpid()))
    only_itself.load()
    _common_filter().load()


@cache
def _common_filter() -> Any:
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    calls = SyscallFilter(ERRNO(errno.EPERM))
    for call in HARMLESS_CALLS.split():
        with suppress(OSError):  # one that this libseccomp does not know stays forbidden
            calls.add_rule(ALLOW, call)

    # Early Landlock lets a file be truncated by an open that does not ask to write it.
    for call, flags in (("open", 1), ("openat", 2)):
        calls.add_rule(ALLOW, call, Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY))
        for mode in (os.O_WRONLY, os.O_RDWR):
            calls.add_rule(ALLOW, call, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))

    # Threads but no processes, and no vfork, whose wait the clock would take for a slow disk.
    # A filter cannot see clone3's flags, so the C library is sent back to clone.
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD | CLONE_VFORK, CLONE_THREAD))
    calls.add_rule(ERRNO(errno.ENOSYS), "clone3")

    # Waking a futex in a shared library's pages would carry a message to another bot.
    calls.add_rule(ALLOW, "futex", Arg(1, MASKED_EQ, FUTEX_PRIVATE, FUTEX_PRIVATE))
    for wait in FUTEX_WAITS:
        calls.add_rule(ALLOW, "futex", Arg(1, MASKED_EQ, FUTEX_COMMAND, wait))

    for advice in OWN_MEMORY_ADVICE:
        calls.add_rule(ALLOW, "madvise", Arg(2, EQ, advice))
    for command in DESCRIPTOR_COMMANDS:
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    # It may signal itself, as abort() does. Not as a kill from outside would, which gets a batch replayed.
    for call, number in SIGNAL_CALLS.items():
        for own in (0, *(signal.Signals[name] for name in OWN_SIGNALS.split())):
            calls.add_rule(ALLOW, call, Arg(number, EQ, own))
    calls.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    calls.add_rule(ERRNO(errno.ENOTTY), "ioctl")
    return calls
