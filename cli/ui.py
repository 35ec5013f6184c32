"""``entrant ui``."""

import asyncio
import secrets
import signal
import socket
import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import urlencode

from platformdirs import user_data_path

from entrant.arena.player_options import lone_player
from entrant.base.errors import InputError, quote
from entrant.base.files import make_folder
from entrant.base.limits import MAX_HASH_MB, MAX_THREADS
from entrant.base.options import key_value, whole_number
from entrant.base.unread import warn
from entrant.bots.interface import BotConfig
from entrant.cli.addresses import add_token_arguments
from entrant.cli.arguments import add_number
from entrant.protocol.host.addresses import (
    LOOPBACK,
    Address,
    address_of,
    find_token,
    listening,
    parse_address,
)
from entrant.ui.engines import Offer, offer_of, own_offer
from entrant.ui.games import UI
from entrant.ui.guards import Guard
from entrant.ui.records import Records
from entrant.ui.runs import runs_in
from entrant.ui.server import Hub, serve
from entrant.ui.site import Site
from entrant.ui.store import Store

USUAL_PORT = 18880

HELP = """\
examples:
  entrant ui
      Open the board in your browser.
  entrant ui game.sgf runs/test
      Also open a game record, and follow the match in runs/test.
  entrant ui --engine {game}:mine=mybot.py:MyBot
      Offer your own Python class as an opponent.

Start a local web app in which you can play against the bots, analyse games,
and watch matches and training runs. Ctrl+C ends it."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    _add_arguments(parser)
    args = parser.parse_intermixed_args(arguments)
    token = find_token(args.token, args.token_file)
    with ExitStack() as stack:
        uploads = Path(stack.enter_context(TemporaryDirectory(prefix="entrant-ui-")))
        records = Records([path for path in args.paths if not path.is_dir()], uploads)
        runs = [each for path in args.paths if path.is_dir() for each in runs_in(path)]
        store = Store(args.keep or user_data_path("entrant", appauthor=False) / "games")
        site = Site(_offers(args), records, runs, store)
        stack.callback(site.close)
        wanted = parse_address(args.listen) if args.listen else Address(LOOPBACK, args.port or 0)
        if wanted.port is None:
            raise InputError(f"{wanted}: a browser needs HOST:PORT")
        listener = _listen(stack, wanted, token, usual=args.listen is None and args.port is None)
        make_folder(store.folder)
        address = address_of(listener)
        hub = Hub(site, Guard(wanted.host, token), address.port or 0)
        url = _url(address, token)
        ended_by = asyncio.run(serve(hub, listener, lambda: _announce(url, not args.no_browser)))
    if ended_by == signal.SIGINT:
        raise KeyboardInterrupt


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        type=Path,
        nargs="*",
        metavar="FILE or RUN",
        help="game records to open, and the folders of matches or training runs to follow",
    )
    place = parser.add_mutually_exclusive_group().add_argument
    place(
        "--port",
        type=whole_number(0, 65535),
        metavar="N",
        help=f"the port on this machine, or 0 for any (default {USUAL_PORT}, or any if that "
        "is taken)",
    )
    place(
        "--listen",
        metavar="HOST:PORT",
        help="serve the page at this address; any address but loopback needs a token",
    )
    add_token_arguments(parser)
    add(
        "--no-browser",
        action="store_true",
        help="print the page's address, and do not open a browser",
    )
    add(
        "--engine",
        type=key_value,
        action="append",
        default=[],
        metavar="GAME:NAME=SPEC",
        help="offer another engine under NAME. SPEC is a bot, your own class, a model file "
        "or a command line; may be repeated",
    )
    add(
        "--option",
        type=key_value,
        action="append",
        default=[],
        metavar="NAME:KEY=VALUE",
        help="give the engine NAME a setting, as in a match; may be repeated",
    )
    add_number(
        parser,
        "--threads",
        whole_number(1, MAX_THREADS),
        1,
        "how many threads each search of a built-in bot uses",
    )
    add_number(
        parser,
        "--hash",
        whole_number(1, MAX_HASH_MB),
        BotConfig().hash_mb,
        "the size of each search's transposition table, in MB",
        "MB",
    )
    add(
        "--seed",
        type=int,
        metavar="N",
        help="the seed of the bots' random choices (default: a new one, so that games differ)",
    )
    add(
        "--keep",
        type=Path,
        metavar="DIR",
        help="the folder in which your games are saved (default: entrant/games in your user "
        "data folder)",
    )


def _offers(args: Namespace) -> dict[str, list[Offer]]:
    seed = secrets.randbits(31) if args.seed is None else args.seed
    config = BotConfig(seed=seed, threads=args.threads, hash_mb=args.hash, varies=args.seed is None)
    offers = {game: [own_offer(game, config)] for game in UI.games()}
    options, named = [(*key.partition(":")[::2], value) for key, value in args.option], set()
    for key, spec in args.engine:
        game, _, name = key.partition(":")
        UI.of(game)
        own = [(option, value) for whose, option, value in options if whose == name]
        player = lone_player(game, f"{name}={spec}" if name else spec, warn, seed=seed, option=own)
        if any(offer.name == player.name for offer in offers[game]):
            raise InputError(f"two engines of {game} are named {quote(player.name)}")
        offers[game].append(offer_of(game, player, seed, varies=config.varies))
        named.add(name)
    for name, option, _ in options:
        if name not in named or not option:
            raise InputError(f"--option is NAME:KEY=VALUE, and no --engine is named {quote(name)}")
    return offers


def _listen(stack: ExitStack, wanted: Address, token: str | None, *, usual: bool) -> socket.socket:
    if usual:
        with suppress(InputError):
            return stack.enter_context(listening(wanted._replace(port=USUAL_PORT), token))
    return stack.enter_context(listening(wanted, token))


def _url(address: Address, token: str | None) -> str:
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(address.host, address.host)
    return f"http://{address._replace(host=host)}/" + f"?{urlencode({'token': token})}" * bool(
        token
    )


def _announce(url: str, opens: bool) -> None:
    print(url, flush=True)
    print("entrant: the board is at that address; Ctrl+C ends it", file=sys.stderr, flush=True)
    if opens:
        Thread(target=webbrowser.open, args=[url], daemon=True).start()
