"""``entrant train GAME tune``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from entrant.base.options import whole_number
from entrant.cli.match.arguments import add_game_arguments, add_player_arguments, spec_of, warn
from entrant.cli.train.arguments import add_minutes, add_out, run_options
from entrant.training.tuning import TargetMaker, TuningSpec, default_bot_target, run_tuning


def add_tune(
    game_parser: ArgumentParser, own_target: TargetMaker = default_bot_target
) -> Callable[..., ArgumentParser]:
    """Add ``tune``, and return what adds the game's other methods.

    ``own_target`` says what is tuned without ``--player``.
    """
    add_method = game_parser.add_subparsers(dest="method", required=True).add_parser
    parser = add_method("tune", help="tune numbers by playing games")
    tuned = parser.add_mutually_exclusive_group()
    tuned.add_argument("--model", metavar="FILE", help="a JSON model (default: the shipped one)")
    tuned.add_argument("--player", metavar="SPEC", help="any player, as in a match")
    summary = "the numbers to tune (default: the model's settings)"
    parser.add_argument("--params", metavar="FILE", help=summary)
    _add_run(parser, game_parser.get_default("game"), own_target)
    return add_method


def add_player_tune(game_parser: ArgumentParser) -> None:
    """Add ``tune`` for a game with no bot of ours, where only a user's player can be tuned."""
    add_method = game_parser.add_subparsers(dest="method", required=True).add_parser
    parser = add_method("tune", help="tune a player's numbers by playing games")
    parser.add_argument("--player", required=True, metavar="SPEC", help="a player, as in a match")
    parser.add_argument("--params", required=True, metavar="FILE", help="the numbers to tune")
    parser.set_defaults(model=None)
    _add_run(parser, game_parser.get_default("game"), default_bot_target)


def _add_run(parser: ArgumentParser, game: str, own_target: TargetMaker) -> None:
    add = parser.add_argument
    add_out(parser)
    add_minutes(parser)
    add_player_arguments(add)
    add("--iterations", type=whole_number(1), default=1000, metavar="N", help="default 1000")
    add("--rate", type=float, default=0.05, help="how far a result moves a number (default 0.05)")
    add_game_arguments(parser, game)
    parser.set_defaults(train=run_tune, own_target=own_target)


def run_tune(args: Namespace, log: Callable[[str], None]) -> str:
    own = {name: vars(args).pop(name, None) for name in ("option", "env", "folder")}
    spec = TuningSpec(spec_of(args), args.model, args.player, args.params, args.rate)
    spec = spec._replace(**own, warn=warn)
    return str(run_tuning(spec, run_options(args), args.iterations, args.own_target))
