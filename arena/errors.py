"""The failures that a user is told about in a sentence, with no traceback."""

from collections.abc import Callable

Tell = Callable[[str], None]  # for what the user should hear of, when the work can go on


def tell_nobody(message: str) -> None:
    pass


class ArenaError(Exception):
    """The command could not do its work."""

    exit_status = 1


class InputError(ArenaError, ValueError):
    """Something that the user typed or saved is wrong."""

    exit_status = 2


class SettingError(InputError):
    """A mistake in one setting. The message starts with its key."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key, self.problem = key, problem

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}"


class ResourceError(ArenaError):
    """The machine killed a process or lacks room for it. No bot is to blame, and less at once may fit."""


class Stopped(ArenaError):
    """Another thread asked for the work to end."""


class MustConfirm(ArenaError):
    """Nothing was changed. It can be done, if the answer to this question is yes."""


class DiskFull(ArenaError):
    """SQLite could not write."""
