"""The code editor's own files, so that it works with no internet."""

import gzip
import mimetypes
from functools import cache
from importlib.metadata import version
from pathlib import Path

import rocher
from flask import Blueprint, Response

from arena.contest.contest import Refused

routes = Blueprint("monaco", __name__)
PATH = f"monaco/{version('rocher')}/vs"  # with the version, so that a browser can keep them for good


@routes.get(f"/{PATH}/<path:name>")
def file(name: str) -> Response:
    if name not in _files():
        raise Refused(404, "The editor has no such file.")
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(_packed(name), headers=headers, mimetype=mimetypes.guess_type(name)[0])


@cache
def _files() -> dict[str, Path]:
    folder = Path(rocher.path())
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}


@cache
def _packed(name: str) -> bytes:
    return gzip.compress(_files()[name].read_bytes(), compresslevel=4)
