"""Socket addresses, and the rule that only this machine may connect without a token."""

import errno
import hmac
import ipaddress
import os
import re
import socket
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from entrant.base.errors import InputError, quote
from entrant.base.files import read_own

LOOPBACK = "127.0.0.1"
TOKEN_VARIABLE = "ENTRANT_TOKEN"
MAX_TOKEN_BYTES = 256
TOKEN_SECONDS = 10.0  # in which a client must show it
DIAL_SECONDS = 10.0
_WINDOWS_CAUSES = {  # for which Windows has long-winded words, and wine has none
    errno.EADDRINUSE: "Address already in use",
    errno.EADDRNOTAVAIL: "Cannot assign requested address",
}
_BACKLOG = 1024
_UNIX = "unix:"


class Address(NamedTuple):
    """A host and a port; or, with no port, the path of a Unix socket."""

    host: str
    port: int | None

    def __str__(self) -> str:
        if self.port is None:
            return _UNIX + self.host
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(text: str) -> Address:
    """Read ``HOST:PORT``, a port on loopback, or ``unix:PATH``.

    A path with a slash in it needs no prefix.
    """
    path = text.removeprefix(_UNIX)
    if path and "://" not in text and (path != text or "/" in text):
        return Address(path, None)
    found = re.fullmatch(r"(?:(?:\[([0-9a-fA-F:.]+)\]|([\w.-]*)):)?([0-9]{1,5})", text)
    if not found or int(found[3]) > 65535:
        raise InputError(f"{quote(text)} is not HOST:PORT or unix:PATH")
    return Address(found[1] or found[2] or LOOPBACK, int(found[3]))


def find_token(given: str | None = None, path: str | None = None) -> str | None:
    """Return the token that is given, or else the one in the file or in the environment."""
    if given is None and path is None and not os.environ.get(TOKEN_VARIABLE):
        return None
    if given is None:
        given = os.environ[TOKEN_VARIABLE] if path is None else read_own(path)
    token = given.strip()
    if not (token.isprintable() and 0 < len(token.encode()) <= MAX_TOKEN_BYTES):
        place = f"{path}: " if path else ""
        raise InputError(f"{place}a token is one line of 1 to {MAX_TOKEN_BYTES} bytes")
    return token


def is_token(shown: bytes, token: str) -> bool:
    return hmac.compare_digest(shown, token.encode())


@contextmanager
def listening(address: Address, token: str | None) -> Iterator[socket.socket]:
    with explained(f"cannot listen on {address}"):
        family, place = _resolve(address, token)[0]
        if address.port is None:
            listener = _listen_at_path(address.host)
        else:
            listener = socket.create_server(place, family=family, backlog=_BACKLOG)
    try:
        yield listener
    finally:
        listener.close()
        if address.port is None:
            with suppress(OSError):
                os.unlink(address.host)


def address_of(listener: socket.socket) -> Address:
    name = listener.getsockname()
    return Address(name, None) if isinstance(name, str) else Address(*name[:2])


def dial(address: Address, token: str | None) -> socket.socket:
    with explained(f"cannot connect to {address}"):
        *earlier, last = _resolve(address, token)
        for family, place in earlier:
            with suppress(OSError):
                return _connect(family, place)
        return _connect(*last)


def set_no_delay(connection: socket.socket) -> None:
    """Send short messages at once, and notice a peer that vanishes without a word."""
    if connection.family in (socket.AF_INET, socket.AF_INET6):
        with suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """Turn a socket's error into one line that starts with ``failure`` and names the cause."""
    try:
        yield
    except (OSError, UnicodeError) as error:
        # Python adds the address to some causes, but Windows' C library knows no socket's error.
        number = getattr(error, "errno", 0) or 0
        if sys.platform == "win32":
            cause = _WINDOWS_CAUSES.get(number)
        else:
            cause = os.strerror(number) if number > 0 else None
        raise InputError(f"{failure}: {cause or getattr(error, 'strerror', 0) or error}") from None


def _resolve(address: Address, token: str | None) -> list[tuple[int, "socket._Address"]]:
    if address.port is None:
        if not hasattr(socket, "AF_UNIX"):
            raise InputError(f"{address}: this system has no Unix sockets; use HOST:PORT")
        return [(socket.AF_UNIX, address.host)]
    found = socket.getaddrinfo(*address, type=socket.SOCK_STREAM)
    if not (token or all(ipaddress.ip_address(place[0]).is_loopback for *_, place in found)):
        raise InputError(
            f"{address} is not on loopback, so it needs a token: "
            f"set {TOKEN_VARIABLE}, or give --token-file"
        )
    return sorted((family, place) for family, *_, place in found)  # IPv4 first


def _connect(family: int, place: "socket._Address") -> socket.socket:
    connection = socket.socket(family)
    try:
        connection.settimeout(DIAL_SECONDS)
        connection.connect(place)
    except OSError:
        connection.close()
        raise
    connection.settimeout(None)
    set_no_delay(connection)
    return connection


def _listen_at_path(path: str) -> socket.socket:
    """Listen on a Unix socket.

    Only its owner may connect. A socket that a dead server left is replaced.
    """
    if os.path.lexists(path):
        if not stat.S_ISSOCK(os.lstat(path).st_mode):
            raise FileExistsError(errno.EEXIST, "")
        try:
            _connect(socket.AF_UNIX, path).close()
        except ConnectionRefusedError:
            os.unlink(path)
    listener = socket.socket(socket.AF_UNIX)
    try:
        listener.bind(path)
        os.chmod(path, 0o600)
        listener.listen(_BACKLOG)
    except OSError:
        listener.close()
        raise
    return listener
