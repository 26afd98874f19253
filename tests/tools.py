"""Programs that only some tests need. Without one they are skipped, unless .ci/run asks for them all."""

import os
import shutil

import pytest


def lacking(what):
    assert not os.environ.get("ARENA_TEST_EVERYTHING"), f"{what} is missing"
    pytest.skip(f"this needs {what}")


def needed(program):
    """Gives its path."""
    folders = [os.environ["PATH"], "/usr/sbin", os.environ.get("ARENA_TEST_TOOLS")]
    return shutil.which(program, path=os.pathsep.join(filter(None, folders))) or lacking(program)
