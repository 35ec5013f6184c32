"""``rpc://HOST:PORT[/BOT][?OPTION=VALUE&...]``: a server's bot as a player."""

from typing import Any
from urllib.parse import unquote

from entrant.base.errors import InputError, quote
from entrant.protocol.host.addresses import Address, parse_address

SCHEME = "rpc://"
REMOTE_BOT = "entrant.protocol.rpc.remote:RemoteBot"


def is_url(text: str) -> bool:
    return text.lower().startswith(SCHEME)


def parse_url(url: str) -> tuple[Address, dict[str, Any]]:
    """Split a URL into the address and the options of ``open``, with whole numbers converted."""
    path, _, query = url[len(SCHEME) :].partition("?")
    place, _, bot = path.partition("/")
    options: dict[str, Any] = {}
    for pair in filter(None, query.split("&")):
        key, equals, value = map(unquote, pair.partition("="))
        if not equals:
            raise InputError(f"{quote(url)}: {quote(pair)} is not OPTION=VALUE")
        options[key] = int(value) if value.isdecimal() and len(value) < 19 else value
    return parse_address(unquote(place)), options | ({"bot": unquote(bot)} if bot else {})
