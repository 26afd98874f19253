"""A folder for unfinished copies of private data. It goes even if this process is killed."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Its input ends when this process does.
CLEAN_UP = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


@contextmanager
def scratch_folder(within: Path | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="arena-", dir=within) as folder:
        command = [sys.executable, "-I", "-S", "-c", CLEAN_UP, folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as cleaner:
            try:
                yield Path(folder)
            finally:
                cleaner.kill()
