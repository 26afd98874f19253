"""The Python that a bot runs in: the arena's own libraries, however they were installed, and nothing else."""

import os
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).parent

# All that a confined bot finds in its environment.
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONBREAKPOINT": "0",
    "LC_ALL": "C.UTF-8",
    # More threads or arenas would spend a bot's memory and time for it.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_TOP_PAD_": "1000000",  # so that each request reuses the pages of the last
    "MALLOC_MMAP_THRESHOLD_": "1000000",
}


def use_as_scratch(folder: str) -> None:
    """Some libraries fail at import unless these exist, though they write nothing there."""
    tempfile.tempdir = folder
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = folder


def package_folders() -> list[str]:
    """Those on sys.path that an installer filled. In an editable install the path also has the checkout."""
    return [folder for folder in sys.path if os.path.isabs(folder) and any(Path(folder).glob("*.dist-info"))]


def libraries() -> Iterator[Path]:
    """Everywhere that an import may have to read."""
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    standard = [sysconfig.get_path("stdlib"), os.path.join(sys.base_prefix, "lib")]
    yield from map(Path, [*standard, *site.getsitepackages(), *user, str(PACKAGE)])
    for folder in map(Path, package_folders()):
        yield folder
        for metadata in folder.glob("*.dist-info/METADATA"):
            yield metadata.resolve().parents[1]  # elsewhere if the installer made links, as uv can


def command(module: str, *arguments: object) -> list[str]:
    """To call a module's `main`. Folders go last on its path, so none hides the standard library."""
    folders = [*package_folders(), str(PACKAGE.parent)]
    program = (
        f"import sys; sys.path += [path for path in {folders!r} if path not in sys.path]; "
        f"import {module}; {module}.main(*sys.argv[1:])"
    )
    return [sys.executable, "-P", "-B", "-X", "utf8", "-c", program, *map(str, arguments)]
