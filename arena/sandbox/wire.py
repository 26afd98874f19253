"""What passes between a worker and a bot's process. All that comes back is checked, and none is unpickled."""

import struct
from typing import Annotated, Any

from msgspec import Meta, Struct

from arena.entries.faults import MOST_DETAIL, MOST_EXAMPLES, Cause
from arena.game.rules import RankBy

# A request is REQUEST and then its body. A reply is REPLY, a 16-bit answer for each question, and a Note.
REQUEST = struct.Struct("=QII")  # ticket, topic, bytes to follow
SIT = 1 << 16  # plus a number of new matches, as a topic. Lower ones are the numbers of decisions
COMPILE = SIT - 1
REPLY = struct.Struct("=QI")  # the request's ticket, bytes of note
MOST_NOTE = 1 << 19
MOST_COMPILED = 200 << 20
WANTS_PAST = 1 << 20  # plus a turn, in place of a note's size: the reply waits for the turns from there on

# To the fork server, a child's id asks to kill it, and is answered with its exit code. Minus its id asks
# whether it is dead. FORK is answered with the new child's id, or minus an errno.
NUMBER = struct.Struct("=i")
FORK = 0
PREPARE = 1 << 30  # plus the place of a language's file among MAINS: has it import that engine, once for all

# Answers that are no option's index.
FAULT_CODES = {Cause.EXCEPTION: 0xFFF0, Cause.ILLEGAL: 0xFFF1, Cause.EXIT: 0xFFF2, Cause.INPUT: 0xFFF3}
UNANSWERED = 0xFFFF

OUT_OF_MEMORY, OUT_OF_TIME = 121, 122  # exit statuses
RESERVE = 8 << 20  # address space that a process gives back, to have room to explain running out

Text = Annotated[str, Meta(max_length=MOST_DETAIL)]


class Setup(Struct):
    """The first message. With the rows of the requests, it is all that a bot's process is ever told."""

    folder: str
    crash_log: str
    confined: bool
    memory_mb: int
    move_seconds: float
    rules: dict[str, Any]
    rank_by: RankBy
    seats: int
    random_seed: int
    rehearsal: bool
    compiled: str = ""  # the file with its machine code, if it is WebAssembly


class FaultReport(Struct):
    row: Annotated[int, Meta(ge=0)]
    kind: Annotated[str, Meta(pattern=r"\A[A-Za-z_]\w{0,59}\Z")]  # the exception's class
    detail: Text
    output: Text


class Note(Struct, omit_defaults=True):
    reports: Annotated[list[FaultReport], Meta(max_length=MOST_EXAMPLES * len(FAULT_CODES))] = []
    methods: Annotated[list[str], Meta(max_length=20)] = []
    batched: bool = False
    lacks: Text = ""  # the method that is missing, or "Bot", with any class like it in `methods`
    # These are believed only before any of the bot's code has run.
    failure: Text = ""  # the arena's own
    room_mb: int | None = None  # if the machine's own limit leaves less than was asked for
    bytes_to_follow: Annotated[int, Meta(ge=0, le=MOST_COMPILED)] = 0
