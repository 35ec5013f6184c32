"""Decides which requests the web app answers, so that no other site or machine can use it."""

import ipaddress
import re
import socket
from collections.abc import Mapping
from typing import NamedTuple

from entrant.protocol.host.addresses import is_token

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::[0-9]{1,5})?")


class Refusal(NamedTuple):
    status: int
    reason: str


class Guard:
    """Checks a request's Host, its Origin and its token."""

    def __init__(self, host: str, token: str | None) -> None:
        """Guard a server that listens on ``host``, which is a name or an address."""
        self.token = token
        self._names = {"localhost", host.lower()}
        if token:
            self._names |= {name := socket.gethostname().lower(), f"{name}.local"}

    def refusal(
        self, headers: Mapping[str, str], shown: bytes, *, acts: bool, front_page: bool
    ) -> Refusal | None:
        """Say why a request is refused, if it is. One that ``acts`` must name its origin."""
        host, origin = headers.get("Host", "").lower(), headers.get("Origin")
        if not self._is_ours(host):
            return Refusal(403, "this server does not answer to that host name")
        # A link on another site may lead to the front page, but nothing else may come from there.
        linked = front_page and headers.get("Sec-Fetch-Dest") == "document"
        foreign = headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not linked
        if foreign or (acts if origin is None else origin.lower() != f"http://{host}"):
            return Refusal(403, "only this server's own page may use it")
        if self.token and not is_token(shown, self.token):
            return Refusal(401, "this server needs its token: open the address that it printed")
        return None

    def _is_ours(self, host: str) -> bool:
        """Tell whether a request's Host is this server, on any port, as through a tunnel.

        An unknown name is refused, since it may be DNS rebinding.
        """
        if not (found := _HOST.fullmatch(host)):
            return False
        name = found[1] or found[2]
        try:
            return ipaddress.ip_address(name).is_loopback or bool(self.token)
        except ValueError:
            return name in self._names
