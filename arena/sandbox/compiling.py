"""Compiles a WebAssembly bot once for each worker, and not in each of its processes.

The compiler runs in a sandbox of its own, in which none of the bot's code runs. What it makes is machine
code, so only that bot's own processes ever load it.
"""

import signal
from pathlib import Path

import msgspec
from msgspec import structs

from arena.entries.code import BotCode
from arena.entries.faults import Cause
from arena.errors import ResourceError
from arena.sandbox.channel import Channel, MustEnd
from arena.sandbox.handle import Launcher
from arena.sandbox.wire import COMPILE, Setup

MOST_SECONDS = 90  # the smallest module from Go takes about ten
MOST_MB = 3000


def with_compiled(launcher: Launcher, code: BotCode, setup: Setup) -> Setup:
    """If it cannot be compiled here, the bot's own process tries, and so says why not."""
    path = Path(launcher.scratch, f"{code.sha256}-{'confined' if setup.confined else 'trusted'}.compiled")
    if not path.exists():
        machine_code = _compile(launcher, code, structs.replace(setup, memory_mb=MOST_MB, random_seed=0))
        unfinished = path.with_suffix(".part")  # as the disk may fill
        unfinished.write_bytes(machine_code)
        unfinished.replace(path)
    return structs.replace(setup, compiled=str(path))


def _compile(launcher: Launcher, code: BotCode, setup: Setup) -> bytes:
    def watch() -> None:
        if channel.clock.used > MOST_SECONDS or handle.memory().peak_resident > MOST_MB:
            raise MustEnd(Cause.TIME)

    handle = launcher.start(measured=False)
    channel = Channel(handle, watch)
    machine_code, has_died = b"", False
    try:
        channel.request(0, msgspec.msgpack.encode(setup))
        channel.reply()
        channel.request(COMPILE)
        machine_code = channel.bytes_after_reply(channel.reply()[1].bytes_to_follow)
    except MustEnd as error:
        has_died = error.cause == Cause.CRASH
    finally:
        status = handle.end()
    if has_died and -status == getattr(signal, "SIGKILL", None):
        raise ResourceError(
            f"the compiler of {code.name} was killed from outside, perhaps for want of memory"
        )
    return machine_code
