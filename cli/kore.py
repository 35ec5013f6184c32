"""Kore's part of ``match``, ``bench`` and ``train``."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from typing import Any

from entrant.arena.clock import Clock
from entrant.arena.kore.referee import KoreReferee
from entrant.arena.players import Player
from entrant.arena.seeds import map_seeds
from entrant.base.errors import InputError, quote
from entrant.bots.kore.model_file import SHIPPED, load_model
from entrant.cli.arguments import key_value, seconds, whole_number
from entrant.cli.playing import require_plain_clock
from entrant.cli.tune import add_methods
from entrant.engines.kore import configuration
from entrant.engines.kore.configuration import MAX_SIZE, MAX_STEPS, Configuration
from entrant.training.kore import tune
from entrant.training.spsa import Subject

DIALECTS: tuple[str, ...] = ()
SEATS = (2, 4, 1)
MOVE_SECONDS = 3.0
KAGGLE_SEEDS = 2**31 - 1


def add_match_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--size", type=whole_number(2, MAX_SIZE), metavar="N", help="default 21")
    add("--steps", type=whole_number(2, MAX_STEPS), metavar="N", help="default 400")
    add(
        "--overage",
        type=seconds,
        default=configuration.OVERAGE_SECONDS,
        help="each player's bank for turns over --time (default 60 s)",
    )
    add(
        "--config",
        type=key_value,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="any other of Kaggle's settings, such as spawnCost=5",
    )


def _rules(args: Namespace) -> Configuration:
    from entrant.engines.kore.boards import starting_cells  # numpy is slow to load

    require_plain_clock(args)
    keys = {key.lower(): key for key in configuration.complete({})}
    given: Configuration = {}
    for key, text in args.config:
        if key.lower() not in keys:
            raise InputError(f"{quote(key)} is not a setting; they are {', '.join(keys.values())}")
        try:
            given[keys[key.lower()]] = json.loads(text)
        except (ValueError, RecursionError):
            raise InputError(f"{key} is a number, not {quote(text)}") from None
    flags = {"size": args.size, "episodeSteps": args.steps, "actTimeout": args.time}
    rules = configuration.complete(given | {k: v for k, v in flags.items() if v is not None})
    starting_cells(rules["size"], args.seats)
    return rules


def make_referee(args: Namespace, clock: Clock) -> KoreReferee:
    return KoreReferee(_rules(args), args.overage, args.seats)


def make_setups(args: Namespace) -> Callable[[], Iterator[str]]:
    return lambda: map(str, map_seeds(args.seed, KAGGLE_SEEDS))


def check_setup(args: Namespace, setup: str) -> str:
    if not (setup.isdecimal() and len(setup) < 20 and int(setup) <= configuration.MAX_SEED):
        raise InputError(f"{quote(setup)} is not a seed from 0 to {configuration.MAX_SEED}")
    return str(int(setup))


def add_bench_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--episodes", nargs="+", default=[], metavar="FILE", help="time the simulator on these"
    )


def bench(args: Namespace, peer: Player | None) -> dict[str, Any]:
    from entrant.arena.kore.bench import run_bench

    return run_bench(args.episodes, peer)


def add_train_arguments(parser: ArgumentParser) -> None:
    add_methods(parser, _self_play)


def _self_play(args: Namespace) -> Subject:
    """``--model`` may also be the name of a built-in bot, for its shipped model."""
    shipped = {
        None: SHIPPED["planner"],
        "default": SHIPPED["planner"],
        "gravity": SHIPPED["gravity"],
    }
    model = load_model(shipped.get(args.model, args.model))
    return tune.self_play(model, args.seats, _rules(args), args.params)
