"""The web app's HTTP and WebSocket ends, on Tornado."""

import asyncio
import json
import logging
import signal
import socket
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from importlib.resources import files
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.web import Application, RequestHandler, stream_request_body
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from entrant.arena.views.pages.page import board_scripts
from entrant.base.errors import EntrantError, InputError, printable
from entrant.base.limits import MAX_OPEN_PAGES, MAX_UPLOAD_BYTES
from entrant.ui.games import Fields
from entrant.ui.guards import Guard
from entrant.ui.session import Session
from entrant.ui.site import Site

PING_SECONDS = 30  # so that a page whose machine has vanished stops its searches too
EXIT_SECONDS = 5  # for engines to end
_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_UNFRAMED = "frame-ancestors 'none'"
_POLICY = f"default-src 'self'; base-uri 'none'; form-action 'none'; {_UNFRAMED}"
_SHARED_SCRIPTS = ("dom.js", "paint.js", "overlays.js")
_SHARED_NAMES = "BOARDS, DATA, MARKS, byId, clamp, spotToward, viewOf"
_REFUSED = 1008  # with which a WebSocket closes


class Hub:
    """Holds what the handlers of one server share."""

    def __init__(self, site: Site, guard: Guard, port: int) -> None:
        self.site, self.guard = site, guard
        self.cookie = f"entrant-token-{port}"  # cookies are shared among a host's ports
        self.assets = _assets(site)
        self.pages: set[Socket] = set()
        self.ending: list[Future[Any]] = []


def _assets(site: Site) -> dict[str, str]:
    """Read the page's files, and join the replay pages' board scripts into one module."""
    own, shared = files("entrant.ui") / "assets", files("entrant.arena.views.pages") / "assets"
    assets = {
        f.name: f.read_text("utf-8") for f in own.iterdir() if f.name.split(".")[-1] in _TYPES
    }
    boards = dict.fromkeys(name for game in site.offers for name in board_scripts(game))
    scripts = [shared.joinpath(name).read_text("utf-8") for name in (*_SHARED_SCRIPTS, *boards)]
    assets["boards.js"] = "\n".join([*scripts, f"export {{ {_SHARED_NAMES} }};"])
    assets["base.css"] = (shared / "base.css").read_text("utf-8")
    data = json.dumps(site.describe()).replace("<", "\\u003c")  # so that no text ends its element
    assets["index.html"] = assets["index.html"].replace("{data}", data)
    return assets


class Guarded(RequestHandler):
    """A handler that refuses whatever the guard refuses, before any other work."""

    acts = False

    def initialize(self, hub: Hub) -> None:
        self.hub = hub

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("Cross-Origin-Resource-Policy", "same-origin")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-cache")

    def prepare(self) -> None:
        self.admits()

    def admits(self) -> bool:
        guard, given = self.hub.guard, self.request.query_arguments.get("token")
        shown = given[-1] if given else b""
        with suppress(ValueError):
            shown = shown or bytes.fromhex(self.get_cookie(self.hub.cookie) or "")
        front = self.request.path == "/"
        refusal = guard.refusal(self.request.headers, shown, acts=self.acts, front_page=front)
        if refusal:
            self.refuse(*refusal)
        elif guard.token and given:
            self.set_cookie(self.hub.cookie, shown.hex(), httponly=True, samesite="Lax")
        return not refusal

    def refuse(self, status: int, reason: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(f"entrant: {printable(reason)}\n")


@stream_request_body
class Bodiless(Guarded):
    """A handler that discards any request body as it arrives."""

    def data_received(self, chunk: bytes) -> None:
        pass


class Asset(Bodiless):
    def get(self, name: str) -> None:
        if (name := name or "index.html") not in self.hub.assets:
            return self.refuse(404, "there is no such page")
        self.set_header("Content-Type", f"{_TYPES[name.rpartition('.')[2]]}; charset=utf-8")
        return self.write(self.hub.assets[name])


class ReplayPage(Bodiless):
    async def get(self, shelf: str, key: str, number: str) -> None:
        site = self.hub.site
        try:
            if shelf == "files":
                page = await site.reading(site.records.replay_page, key, int(number))
            else:
                run = site.run_of_games(int(key) if key.isdecimal() else -1)
                page = await site.reading(run.replay_page, int(number), f"/#runs/{key}")
        except EntrantError as error:
            return self.refuse(404, str(error))
        self.set_header("Content-Security-Policy", _UNFRAMED)  # the page holds the rest itself
        return self.write(page.encode(errors="replace"))


@stream_request_body
class Upload(Guarded):
    acts = True

    def prepare(self) -> None:
        self._data = bytearray()
        length = self.request.headers.get("Content-Length", "0")[:20]
        if self.admits() and length.isdecimal() and int(length) > MAX_UPLOAD_BYTES:
            self.refuse(413, f"the file is larger than the limit of {MAX_UPLOAD_BYTES >> 20} MB")

    def data_received(self, chunk: bytes) -> None:
        self._data += chunk

    async def post(self) -> None:
        site, name = self.hub.site, self.get_query_argument("name", "upload")
        try:
            self.write({"key": await site.reading(site.records.upload, name, bytes(self._data))})
        except InputError as error:
            self.refuse(507, str(error))


class Socket(Guarded, WebSocketHandler):
    acts = True
    _session: Session | None = None

    def open(self, *args: str, **kwargs: str) -> None:
        if len(self.hub.pages) >= MAX_OPEN_PAGES:
            self.close(_REFUSED, f"the limit of {MAX_OPEN_PAGES} open pages is reached")
            return
        self.set_nodelay(True)
        self._session = Session(self.hub.site, self._send)
        self.hub.pages.add(self)

    def on_message(self, message: str | bytes) -> None:
        try:
            if self._session:
                self._session.receive(message)
        except InputError as error:
            self.close(_REFUSED, str(error))

    def on_close(self) -> None:
        session, self._session = self._session, None
        self.hub.pages.discard(self)
        if session:
            self.hub.ending = [end for end in self.hub.ending if not end.done()] + session.close()

    async def _send(self, message: Fields) -> None:
        with suppress(WebSocketClosedError):
            await self.write_message(json.dumps(message, separators=(",", ":")))


def start(hub: Hub, listeners: Iterable[socket.socket]) -> HTTPServer:
    """Begin to serve, in the running event loop."""
    shared = {"hub": hub}
    application = Application(
        [
            (r"/socket", Socket, shared),
            (r"/upload", Upload, shared),
            (r"/(files|runs)/([0-9a-f]{1,12})/([0-9]{1,9})", ReplayPage, shared),
            (r"/(.*)", Asset, shared),
        ],
        websocket_max_message_size=MAX_UPLOAD_BYTES,
        websocket_ping_interval=PING_SECONDS,
        log_function=lambda handler: None,  # a line for each request, with any token in it
    )
    logging.getLogger("tornado.general").setLevel(logging.ERROR)  # it tells of bad requests
    server = HTTPServer(application, max_body_size=MAX_UPLOAD_BYTES)
    for listener in listeners:
        listener.setblocking(False)
        server.add_socket(listener)
    return server


async def serve(hub: Hub, listener: socket.socket, announce: Callable[[], None]) -> int:
    """Serve until SIGINT or SIGTERM, and return that signal."""
    loop, signals = asyncio.get_running_loop(), asyncio.Queue[int]()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda got, _: loop.call_soon_threadsafe(signals.put_nowait, got))
    server = start(hub, [listener])
    announce()
    ended_by = await signals.get()
    server.stop()
    for page in list(hub.pages):
        page.on_close()
        page.close()
    await asyncio.to_thread(wait, hub.ending, EXIT_SECONDS)
    return ended_by
