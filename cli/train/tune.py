"""``entrant train GAME tune``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from entrant.arena.match_spec import MATCH
from entrant.base.options import whole_number
from entrant.cli.match.arguments import add_game_arguments, add_player_arguments, spec_of, warn
from entrant.cli.train.arguments import add_minutes, add_out, run_options
from entrant.training.tuning import TargetMaker, TuningSpec, default_bot_target, run_tuning

_METHODS_HELP = """\
example:
  %(prog)s tune {}
      Tune a bot's numbers by playing games.

Train a model, or tune a bot's numbers. To see a method's examples and flags,
put --help after its name."""
HELP = """\
examples:
{}
Tune a bot's numbers by SPSA. Each iteration shifts all the numbers at random,
plays that version against one with the opposite shifts, and moves the numbers
towards the winner. Tuning is noisy, so confirm the result with a match."""
_OWN_EXAMPLE = """\
  %(prog)s {}
      Tune the settings of the strongest built-in bot.
"""
_PLAYER_EXAMPLE = """\
  %(prog)s {}
      Tune the numbers that params.json names, for your own program.
"""
_PLAYER_FLAGS = "--player ./mine --params params.json --out runs/mine"
_SUMMARY = "tune a bot's numbers by playing games"
_PLAYER = "the player to tune: your own class, a model file or an engine's command line"
_PARAMS = 'a JSON file with the numbers to tune and their first values, such as {"greed": 0.5}'


def add_tune(
    game_parser: ArgumentParser, own_target: TargetMaker = default_bot_target
) -> Callable[..., ArgumentParser]:
    """Add the method ``tune``, and return a function that adds the game's other methods.

    ``own_target`` makes the thing that is tuned when ``--player`` is not given.
    """
    example = "--iterations 500 -j 2 --out runs/tune"
    add_method = _add_methods(game_parser, example)
    examples = _OWN_EXAMPLE.format(example) + _PLAYER_EXAMPLE.format(_PLAYER_FLAGS)
    parser = add_method("tune", help=_SUMMARY, description=HELP.format(examples))
    tuned = parser.add_mutually_exclusive_group()
    tuned.add_argument(
        "--model",
        metavar="FILE",
        help="the JSON model whose settings are tuned (default: the shipped one)",
    )
    tuned.add_argument("--player", metavar="SPEC", help=_PLAYER)
    summary = f"{_PARAMS} (default: all the model's settings)"
    parser.add_argument("--params", metavar="FILE", help=summary)
    _add_run(parser, game_parser.get_default("game"), own_target)
    return add_method


def add_player_tune(game_parser: ArgumentParser) -> None:
    """Add ``tune`` for a game with no bot of ours, where only a user's player can be tuned."""
    example = f"{_PLAYER_FLAGS} {MATCH.of(game_parser.get_default('game')).example_flags}".strip()
    description = HELP.format(_PLAYER_EXAMPLE.format(example))
    parser = _add_methods(game_parser, example)("tune", help=_SUMMARY, description=description)
    parser.add_argument("--player", required=True, metavar="SPEC", help=_PLAYER)
    parser.add_argument("--params", required=True, metavar="FILE", help=_PARAMS)
    parser.set_defaults(model=None)
    _add_run(parser, game_parser.get_default("game"), default_bot_target)


def _add_methods(game_parser: ArgumentParser, example: str) -> Callable[..., ArgumentParser]:
    game_parser.description = _METHODS_HELP.format(example)
    return game_parser.add_subparsers(dest="method", required=True, title="methods").add_parser


def _add_run(parser: ArgumentParser, game: str, own_target: TargetMaker) -> None:
    add = parser.add_argument
    add_out(parser)
    add_minutes(parser)
    add_player_arguments(add)
    add(
        "--pool",
        nargs="+",
        default=[],
        metavar="PLAYER",
        help="play against these bots, models or programs in turn (default: against itself)",
    )
    add(
        "--iterations",
        type=whole_number(1),
        default=1000,
        metavar="N",
        help="how many iterations the run has in all (default 1000)",
    )
    add(
        "--rate",
        type=float,
        default=0.05,
        help="the learning rate. Near the end of a run, a clear win moves each number by "
        "this share of the shift that was tried (default 0.05)",
    )
    add_game_arguments(parser, game)
    parser.set_defaults(train=run_tune, own_target=own_target)


def run_tune(args: Namespace, log: Callable[[str], None]) -> str:
    own = {name: vars(args).pop(name, None) for name in ("option", "env", "folder")}
    pool = vars(args).pop("pool", ())
    spec = TuningSpec(spec_of(args), args.model, args.player, args.params, args.rate)
    spec = spec._replace(**own, warn=warn, pool=pool)
    return str(run_tuning(spec, run_options(args), args.iterations, args.own_target))
