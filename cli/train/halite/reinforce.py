"""``entrant train halite reinforce``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial

from entrant.arena.halite.match import SIZE
from entrant.arena.player_options import lone_player
from entrant.base.errors import InputError, quote
from entrant.base.options import whole_number
from entrant.bots.halite.catalogue import CATALOGUE, make_builtin
from entrant.bots.halite.model_file import DEFAULT_MODEL, load_model
from entrant.bots.interface import BotConfig
from entrant.cli.arguments import add_number, add_options
from entrant.cli.match.arguments import warn
from entrant.cli.train.arguments import add_run_arguments, run_options
from entrant.engines.halite.maps import tile_size

_HELP = """\
example:
  %(prog)s --size 40 -j 2 --out runs/net
      Train on 40x40 maps, and write runs/net/model.json.

Train the small net that corrects the moves of the default bot in games of four
players, by reinforcement learning. Confirm the result with a match."""


def add_reinforce(add_method: Callable[..., ArgumentParser]) -> None:
    parser = add_method(
        "reinforce", help="train the move net for four players by self-play", description=_HELP
    )
    add, number = parser.add_argument, partial(add_number, parser)
    add(
        "--model",
        metavar="FILE",
        help="the JSON model whose net is trained further (default: the shipped one)",
    )
    add_options(parser, [SIZE])
    add(
        "--pool",
        nargs="+",
        default=[],
        metavar="PLAYER",
        help="built-in bots or models that take two of the seats in every third game",
    )
    number("--games", whole_number(1), 1000, "how many games the run has in all")
    add("--rate", type=float, default=0.003, help="the highest learning rate (default 0.003)")
    add_run_arguments(parser)
    parser.set_defaults(train=_reinforce)


def _reinforce(args: Namespace, log: Callable[[str], None]) -> str:
    if not 0 < args.rate <= 1:
        raise InputError("--rate is above 0 and at most 1")
    from entrant.training.halite.reinforce import SEATS, Course, reinforce

    if args.size:
        tile_size(args.size, SEATS)
    pool = [_rival(text, args.seed + number) for number, text in enumerate(args.pool, 1)]
    model = load_model(args.model or DEFAULT_MODEL)
    course = Course(model, args.size, pool, args.games, args.rate)
    return reinforce(run_options(args), course)


def _rival(text: str, seed: int) -> BotConfig:
    config = lone_player("halite", text, warn, seed=seed).bot
    if not config or config.bot not in CATALOGUE.bots:
        raise InputError(f"this --pool takes built-in bots and models, not {quote(text)}")
    make_builtin(config)  # so that a bad model is refused before the run
    return config
