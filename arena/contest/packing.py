"""A bot as one file, to upload or download."""

import io
import zipfile
from pathlib import PurePosixPath

from arena.entries.code import BotCode


def as_one_file(code: BotCode) -> tuple[str, bytes]:
    """Its name and content: a zip, if it has several files."""
    if len(code.files) == 1:
        [(path, content)] = code.files.items()
        return code.name + PurePosixPath(path).suffix, content
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in code.files.items():
            archive.writestr(path, content)
    return f"{code.name}.zip", packed.getvalue()
