"""Halite III's part of ``match``, ``bench`` and ``train``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from entrant.arena.clock import Clock
from entrant.arena.halite.referee import HaliteReferee
from entrant.arena.halite.setups import deal, parse_setup
from entrant.arena.players import Player
from entrant.base.errors import InputError
from entrant.bots.halite.model_file import DEFAULT_MODEL, load_model
from entrant.cli.arguments import board_size, whole_number
from entrant.cli.halite_imitation import add_imitation_methods
from entrant.cli.playing import require_plain_clock
from entrant.cli.tune import add_methods
from entrant.engines.halite.constants import MAX_SIDE, MAX_TURNS
from entrant.engines.halite.maps import tile_size
from entrant.protocol.halite.constants_file import load_constants
from entrant.protocol.halite.frames import TURN_SECONDS
from entrant.training.halite import tune
from entrant.training.spsa import Subject

DIALECTS: tuple[str, ...] = ()
SEATS = (2, 4, 1)
MOVE_SECONDS = TURN_SECONDS


def add_match_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    sizes = board_size(range(1, MAX_SIDE + 1))
    add("--size", type=sizes, metavar="N|WxH", help="default: each map's seed picks 32 to 64")
    add("--turn-limit", type=whole_number(1, MAX_TURNS), metavar="N", help="default: by the size")
    add("--constants-file", metavar="FILE", help="JSON, with the official names")


def make_referee(args: Namespace, clock: Clock) -> HaliteReferee:
    require_plain_clock(args)
    return HaliteReferee(clock, load_constants(args.constants_file, args.turn_limit), args.seats)


def make_setups(args: Namespace) -> Callable[[], Iterator[str]]:
    if args.size:
        tile_size(args.size, args.seats)
    return partial(deal, args.seed, args.size)


def check_setup(args: Namespace, setup: str) -> str:
    parsed = parse_setup(setup)
    size = parsed.size or args.size
    if size:
        tile_size(size, args.seats)
    return str(parsed._replace(size=size))


def add_bench_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--replays", nargs="+", default=[], metavar="FILE", help="time the simulator on these"
    )


def bench(args: Namespace, peer: Player | None) -> dict[str, Any]:
    from entrant.arena.halite.bench import run_bench

    return run_bench(args.replays, peer)


def add_train_arguments(parser: ArgumentParser) -> None:
    add_imitation_methods(add_methods(parser, _self_play), parser.get_default("commands"))


def _self_play(args: Namespace) -> Subject:
    require_plain_clock(args)
    if args.turn_limit or args.constants_file:
        raise InputError("a model is tuned under the contest's own constants and turn limits")
    return tune.self_play(
        load_model(args.model or DEFAULT_MODEL), args.seats, args.size, args.params
    )
