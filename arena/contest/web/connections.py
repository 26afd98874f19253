"""Tornado holds the connections, so one that is idle or slow costs no thread. The site sees only whole
requests."""

import asyncio
import logging
import resource
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from tempfile import SpooledTemporaryFile
from typing import Any

from flask import Flask
from tornado.httpserver import HTTPServer
from tornado.iostream import StreamClosedError
from tornado.web import Application, RequestHandler, stream_request_body
from tornado.wsgi import WSGIContainer
from werkzeug.test import run_wsgi_app

THREADS = 8
IDLE_SECONDS, BODY_SECONDS = 30, 300
IN_MEMORY = 200_000  # bytes of a request's body; a longer one goes to a temporary file
MOST_SENT = 1 << 40  # however much is sent, the refusal is in the arena's words
MOST_OPEN_FILES = 65_536


@stream_request_body
class _Handler(RequestHandler):
    def initialize(self, site: Flask, threads: ThreadPoolExecutor) -> None:
        self._site = site
        self._threads = threads
        self._body = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 - it goes with the handler
        self._size = 0

    def data_received(self, chunk: bytes) -> None:
        self._size += len(chunk)
        if self._size <= self._site.config["MAX_CONTENT_LENGTH"]:
            self._body.write(chunk)

    async def get(self) -> None:
        self.request.body = b""
        environ = WSGIContainer(self._site).environ(self.request)
        environ.pop("HTTP_TRANSFER_ENCODING", None)
        self._body.seek(0)
        environ |= {"wsgi.input": self._body, "CONTENT_LENGTH": str(self._size)}
        loop = asyncio.get_running_loop()
        try:
            answering = loop.run_in_executor(self._threads, run_wsgi_app, self._site, environ)
        except RuntimeError:  # the server is stopping
            return self.set_status(503)
        chunks, status, headers = await answering
        self.set_status(int(status[:3]))
        self.clear_header("Content-Type")
        self.set_header("Server", "arena")
        for name, value in headers:
            self.add_header(name, value)
        try:
            for chunk in chunks:
                self.write(chunk)
                await self.flush()
            await self.finish()
        except StreamClosedError:
            pass
        finally:
            getattr(chunks, "close", lambda: None)()

    post = head = put = delete = patch = options = get

    def compute_etag(self) -> None:
        pass


def serve_in_background(site: Flask, listener: socket.socket) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, MOST_OPEN_FILES), most))
    logging.getLogger("tornado.general").disabled = True  # it reports every garbled request
    listener.setblocking(False)

    async def serve() -> None:
        arguments: dict[str, Any] = {"site": site, "threads": ThreadPoolExecutor(THREADS)}
        application = Application([(".*", _Handler, arguments)], log_function=lambda _: None)
        server = HTTPServer(
            application,
            idle_connection_timeout=IDLE_SECONDS,
            body_timeout=BODY_SECONDS,
            max_body_size=MOST_SENT,
        )
        server.add_socket(listener)
        await asyncio.Event().wait()

    threading.Thread(target=asyncio.run, args=[serve()], daemon=True).start()
