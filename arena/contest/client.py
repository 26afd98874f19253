"""Uploads a bot to a contest, and waits for the receipt."""

import time
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3

from arena.contest.packing import as_one_file
from arena.entries.code import BotCode
from arena.errors import ArenaError, InputError

POLL_SECONDS, PATIENCE_SECONDS = 0.5, 300


def upload(code: BotCode, address: str, token: str, replaces: int | None = None) -> dict[str, Any]:
    """Gives the entrant's `name`, and this upload's `status`, `reason` and `detail`."""
    if not (token.isascii() and token.isalnum()):
        raise InputError("set ARENA_TOKEN to your token, which is the part of your private link after the #")
    if not address.startswith(("http://", "https://")) or "#" in address:
        raise InputError("--to takes the contest's address, such as https://arena.example.org")

    def call(method: str, path: str, **options: Any) -> Any:
        headers = {"Authorization": f"Bearer {token}"}
        try:  # and never follow a redirect, which could carry the token elsewhere
            reply = _connection_to(address).request(
                method, address.rstrip("/") + path, headers=headers, retries=False, timeout=60, **options
            )
            if elsewhere := reply.get_redirect_location():
                there = urljoin(address, elsewhere).removesuffix(path)
                raise ArenaError(f"{address} redirects to {there}; if that is the contest, give it to --to")
            answer = reply.json()
        except urllib3.exceptions.HTTPError as error:
            raise ArenaError(f"cannot reach {address}: {error.__cause__ or error}") from None
        except ValueError:
            raise ArenaError(f"{address} did not answer as a contest does (HTTP {reply.status})") from None
        if reply.status == 409 and "newest" in answer:
            raise ArenaError(
                f"nothing was uploaded, as work newer than version {replaces} is there. "
                f"To replace it, give --replaces {answer['newest']['replaces']} once no upload is waiting"
            )
        if reply.status >= 300:
            raise ArenaError(f"{address} refused it: {answer.get('error', reply.status)}")
        return answer

    query = "" if replaces is None else f"?replaces={replaces}"
    number = call("POST", f"/api/submissions{query}", fields={"file": as_one_file(code)})["id"]
    for _ in range(int(PATIENCE_SECONDS / POLL_SECONDS)):
        me = call("GET", "/api/me")
        receipt: dict[str, Any] = next(upload for upload in me["submissions"] if upload["id"] == number)
        if receipt["status"] != "waiting":
            break
        time.sleep(POLL_SECONDS)
    return receipt | {"name": me["name"]}


def _connection_to(address: str) -> urllib3.PoolManager:
    """Through the proxy that HTTPS_PROXY or the system names, if any."""
    url = urlsplit(address)
    proxy = None if proxy_bypass(url.netloc) else getproxies().get(url.scheme)
    if not proxy:
        return urllib3.PoolManager()
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    login = urllib3.util.parse_url(proxy).auth
    return urllib3.ProxyManager(
        proxy, proxy_headers=urllib3.make_headers(proxy_basic_auth=login and unquote(login))
    )
