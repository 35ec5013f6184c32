"""``entrant train halite gather`` and ``imitate``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from entrant.arena.halite.match import MATCH
from entrant.arena.players import parse_players
from entrant.base.errors import InputError
from entrant.base.limits import MAX_MATCH_GAMES, MAX_THREADS
from entrant.base.options import whole_number
from entrant.cli.arguments import add_number, add_seed
from entrant.cli.match.arguments import add_game_arguments, spec_of
from entrant.cli.train.arguments import (
    add_device,
    add_length,
    add_minutes,
    add_out,
    run_length,
    run_options,
)
from entrant.training.networks import require_torch

DEFAULT_GAMES, DEFAULT_STEPS = 100, 10_000  # unless --minutes is the limit
_LIVE_FLAGS = ("against", "student", "games", "seats", "size", "turn_limit", "constants_file")

_GATHER_HELP = """\
examples:
  %(prog)s --expert default --games 100 --out examples
      Record what the strongest built-in bot does in 100 games.
  %(prog)s --replays downloads --out examples
      Add the turns of each winner in a folder of replays.

Collect examples of good play, from which imitate trains a net. An example is
one turn as a player saw it, with that player's orders."""

_IMITATE_HELP = """\
example:
  %(prog)s examples --minutes 20 --out net
      Train for 20 minutes on the folder examples, and write net/policy.onnx.

Train a policy net, which chooses each ship's order, to copy the examples that
gather collected. This needs the optional packages of entrant[train]."""


def add_imitation(add_method: Callable[..., ArgumentParser]) -> None:
    _add_gather(
        add_method(
            "gather", help="make examples from replays or an expert", description=_GATHER_HELP
        )
    )
    _add_imitate(
        add_method("imitate", help="train a policy net on examples", description=_IMITATE_HELP)
    )


def _add_gather(parser: ArgumentParser) -> None:
    add, source = parser.add_argument, parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--replays",
        type=Path,
        nargs="+",
        metavar="PATH",
        help="take the examples from these .hlt replays, or from folders of them",
    )
    source.add_argument(
        "--expert",
        metavar="PLAYER",
        help="take the examples from new games of this bot, model file or command",
    )
    add(
        "--player",
        metavar="NAME",
        help="with --replays: the name of the player to learn from (default: each game's winner)",
    )
    add(
        "--against",
        nargs="+",
        metavar="PLAYER",
        help="with --expert: its opponents (default: the expert itself)",
    )
    add(
        "--student",
        metavar="PLAYER",
        help="with --expert: let this player make the moves, and record what the expert "
        "would have done in its place (the DAgger method)",
    )
    add_length(parser, "--games", DEFAULT_GAMES, most=MAX_MATCH_GAMES)
    add_out(parser)
    add_minutes(parser)
    add_game_arguments(parser, "halite")
    parser.set_defaults(train=_gather, seats=None)


def _add_imitate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        type=Path,
        nargs="+",
        metavar="EXAMPLES",
        help="folders of examples that gather made",
    )
    add_out(parser)
    add_length(parser, "--steps", DEFAULT_STEPS, least=0)
    number = partial(add_number, parser)
    number(
        "--width",
        whole_number(1, 256),
        16,
        "the channels in the first level of the net, a U-Net; each further level doubles them",
    )
    number("--levels", whole_number(1, 6), 3, "how many times the net halves the map")
    number("--batch", whole_number(1, 1024), 16, "the examples in each training step")
    add("--rate", type=float, default=0.003, help="the highest learning rate (default 0.003)")
    add_device(parser)
    threads = whole_number(1, MAX_THREADS)
    add(
        "-j",
        "--jobs",
        type=threads,
        default=1,
        metavar="N",
        help="how many threads PyTorch uses (default 1)",
    )
    add_minutes(parser)
    add_seed(parser)
    parser.set_defaults(train=_imitate, cluster=None)


def _gather(args: Namespace, log: Callable[[str], None]) -> str:
    from entrant.training.halite.gather import LivePlayers, gather_live, gather_replays

    if args.replays:
        for flag in _LIVE_FLAGS:
            if getattr(args, flag):
                raise InputError(f"--{flag.replace('_', '-')} goes with --expert, not --replays")
        return gather_replays(run_options(args), args.replays, args.player)
    if args.player is not None:
        raise InputError("--player goes with --replays, not --expert")
    args.seats = args.seats or MATCH.seats[0]
    if args.against and args.seats == 1:
        raise InputError("--against needs --seats 2 or 4")
    specs = [args.expert, *(args.against or []), *([args.student] if args.student else [])]
    players = parse_players(args.game, specs, args.seed)
    for player in players:
        player.memory_mb = args.memory
    student = players.pop() if args.student else None
    cast = LivePlayers(players[0], players[1:], student)
    spec = spec_of(args)
    referee = MATCH.referee(spec, spec.time_control(), players)
    setups = MATCH.setups(spec)()
    games = run_length(args.games, DEFAULT_GAMES, args.minutes)
    return gather_live(run_options(args), referee, cast, setups, games)


def _imitate(args: Namespace, log: Callable[[str], None]) -> str:
    if not 0 < args.rate <= 1:
        raise InputError("--rate is above 0 and at most 1")
    require_torch()
    from entrant.training.halite.imitate import Settings, imitate

    settings = Settings(args.width, args.levels, args.batch, args.rate)
    steps = run_length(args.steps, DEFAULT_STEPS, args.minutes)
    return imitate(run_options(args), args.data, settings, steps, args.device)
