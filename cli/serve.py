"""``entrant serve``."""

import asyncio
import signal
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from functools import partial

from entrant.base.errors import InputError
from entrant.base.limits import MAX_HASH_MB, MAX_THREADS
from entrant.base.options import key_value, seconds, whole_number
from entrant.bots.games import file_stem
from entrant.bots.interface import BotConfig
from entrant.cli.addresses import add_token_arguments
from entrant.cli.arguments import add_model_option, add_number
from entrant.cli.ending import exiting, loading_bots
from entrant.cli.main import INTERRUPTED
from entrant.cli.strength import add_optional_seed, with_seed
from entrant.protocol.host.addresses import (
    LOOPBACK,
    address_of,
    find_token,
    listening,
    parse_address,
)
from entrant.protocol.host.streams import Log, Stdio
from entrant.protocol.rpc.bot_registry import BotRegistry
from entrant.protocol.rpc.server import Server
from entrant.protocol.rpc.session import Bounds, ServerContext

USUAL_ADDRESS = f"{LOOPBACK}:18800"

HELP = """\
examples:
  entrant serve
      Serve all games to programs on this machine.
  entrant serve --model {game}:mine=model.json
      Also offer your own model, under the name mine.

Run a msgpack-RPC server, through which a program in any language can open
games, play moves and ask the bots for theirs."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    _add_arguments(parser)
    args = parser.parse_args(arguments)
    token = find_token(args.token, args.token_file)
    addresses = [parse_address(text) for text in args.listen or [USUAL_ADDRESS] * (not args.stdio)]
    stdio = Stdio() if args.stdio else None  # before any bot is loaded, since loading may print
    log = Log(args.log)
    bounds = Bounds(args.max_clients, args.max_tables, args.max_searches, args.max_seconds)
    with loading_bots(log), ExitStack() as stack:
        house = ServerContext(_offers(args), bounds, log.warn)
        listeners = [stack.enter_context(listening(address, token)) for address in addresses]
        opened = stack.pop_all()

    def announce() -> None:
        for listener in listeners:
            log.tell(f"listening on {address_of(listener)}")

    with exiting(log), opened:
        ended_by = asyncio.run(Server(house, token).run(listeners, stdio, announce))
        sys.exit(INTERRUPTED if ended_by == signal.SIGINT else 0)


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--listen",
        action="append",
        metavar="HOST:PORT",
        help="the address to listen on, or unix:PATH for a Unix socket; may be repeated "
        f"(default {USUAL_ADDRESS})",
    )
    add("--stdio", action="store_true", help="serve one client on stdin and stdout")
    add_token_arguments(parser)
    for flag, value, what in ("model", "FILE", "a model file"), ("bot", "BOT", "your own class"):
        add(
            f"--{flag}",
            type=partial(_offer, flag),
            action="append",
            dest="offers",
            default=[],
            metavar=f"GAME[:NAME]={value}",
            help=f"offer {what} to clients, under NAME; may be repeated. The first bot or model "
            "offered for a game plays unless a client names another",
        )
    meaning = "change a setting of the --model or --bot that comes before this flag"
    add_model_option(parser, meaning, type=partial(_offer, "option"), dest="offers")
    add(
        "--threads",
        type=whole_number(1, MAX_THREADS),
        default=1,
        metavar="N",
        help="how many threads each search uses (default 1)",
    )
    megabytes = whole_number(1, MAX_HASH_MB)
    add_number(
        parser,
        "--hash",
        megabytes,
        BotConfig().hash_mb,
        "the size of the transposition table of each open game, in MB",
        "MB",
    )
    add("--log", metavar="FILE", help="append all warnings to this file")
    add_optional_seed(parser)
    limit = partial(add_number, parser.add_argument_group("limits"))
    usual, count = Bounds(), whole_number(1, 10**6)
    limit("--max-clients", count, usual.clients, "the most clients that may be connected at once")
    limit("--max-tables", count, usual.tables, "the most games that one client may have open")
    limit(
        "--max-searches",
        count,
        usual.searches,
        "the most searches that one client may have running",
    )
    limit("--max-seconds", seconds, usual.seconds, "the longest time that a search may take", "S")


def _offer(flag: str, text: str) -> tuple[str, str, str]:
    return flag, *key_value(text)


def _offers(args: Namespace) -> BotRegistry:
    offers = BotRegistry(with_seed(BotConfig(threads=args.threads, hash_mb=args.hash), args))
    wanted: list[tuple[str, str, str, dict[str, str]]] = []
    for flag, key, value in args.offers:
        if flag != "option":
            wanted.append((flag, key, value, {}))
        elif wanted:
            wanted[-1][3][key] = value
        else:
            raise InputError("--model-option follows the --model or --bot that it is for")
    for flag, key, value, options in wanted:
        game, _, name = key.partition(":")
        own_name = file_stem(value) if flag == "model" else value.rpartition(":")[2]
        offers.add(game, name or own_name, model_options=options, **{flag: value})
    return offers
