"""Wasmtime's story of a trap, as the bot's author needs it."""

import re
from pathlib import PureWindowsPath

from arena.strategy.instances import EngineFault, EngineOutOfTime

MOST_FRAMES = 10
# A call that was inlined has no number or address of its own.
FRAME = r"(?m)^ +(?:\d+: +0x\w+ )?- (?:.*?!)?(.*)(?:\n +at (.*))?"
NOT_THE_AUTHORS = r"<wasm function 1>|(\S+ )?(std|core|alloc|__rust\w*)::|rust_"
ADVICE = {
    "call stack exhausted": "its recursion is too deep",
    "unreachable": "a panic, an abort, a failed assert, a null pointer, or a function with no return",
    "out of bounds memory": "a bad pointer or index, or a stack that has overflowed",
}


def fault_of(error: Exception) -> EngineFault:
    """With the cause last, and without the frames of the arena or of a standard library."""
    story, _, cause = str(error).partition("Caused by:")
    cause = re.sub(r"(?m)^\s*(\d+: )?(wasm trap: )?", "", cause or story).strip().rpartition("\n")[2]
    own = [(name, place) for name, place in re.findall(FRAME, story) if not re.match(NOT_THE_AUTHORS, name)]
    lines = [
        f"    in {name}" + (f" ({PureWindowsPath(place).name})" if place else "")
        for name, place in own[:MOST_FRAMES]
    ]
    if cause == "interrupt":
        return EngineOutOfTime("", "\n".join([*lines, "It was stopped"]))
    advice = "".join(f" ({words})" for start, words in ADVICE.items() if start in cause)
    if "__throw_out_of_range" in story:
        advice = " (an index or a key is out of range)"
    return EngineFault("Trap", "\n".join([*lines, f"Trap: {cause}{advice}"]))
