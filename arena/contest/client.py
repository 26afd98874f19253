"""Uploads a bot to a contest, and waits for the receipt."""

import io
import time
import zipfile
from typing import Any

import urllib3

from arena.entries.code import MAIN, BotCode
from arena.errors import ArenaError, InputError

POLL_SECONDS, PATIENCE_SECONDS = 0.5, 300


def upload(code: BotCode, address: str, token: str) -> dict[str, Any]:
    """Gives the entrant's `name`, and this upload's `status`, `reason` and `detail`."""
    if not (token.isascii() and token.isalnum()):
        raise InputError("set ARENA_TOKEN to your token, which is the part of your private link after the #")
    if not address.startswith(("http://", "https://")) or "#" in address:
        raise InputError("--to takes the contest's address, such as https://arena.example.org")

    def call(method: str, path: str, **options: Any) -> Any:
        headers = {"Authorization": f"Bearer {token}"}
        try:  # and never follow a redirect, which could carry the token elsewhere
            reply = urllib3.request(
                method, address.rstrip("/") + path, headers=headers, retries=False, timeout=60, **options
            )
            answer = reply.json()
        except urllib3.exceptions.HTTPError as error:
            raise ArenaError(f"cannot reach {address}: {error.__cause__ or error}") from None
        except ValueError:
            raise ArenaError(f"{address} did not answer as a contest does (HTTP {reply.status})") from None
        if reply.status >= 300:
            raise ArenaError(f"{address} refused it: {answer.get('error', reply.status)}")
        return answer

    number = call("POST", "/api/submissions", fields={"file": _as_one_file(code)})["id"]
    for _ in range(int(PATIENCE_SECONDS / POLL_SECONDS)):
        me = call("GET", "/api/me")
        receipt: dict[str, Any] = next(upload for upload in me["submissions"] if upload["id"] == number)
        if receipt["status"] != "waiting":
            break
        time.sleep(POLL_SECONDS)
    return receipt | {"name": me["name"]}


def _as_one_file(code: BotCode) -> tuple[str, bytes]:
    if len(code.files) == 1:
        return f"{code.name}.py", code.files[MAIN]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in code.files.items():
            archive.writestr(path, content)
    return f"{code.name}.zip", packed.getvalue()
