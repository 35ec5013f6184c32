"""``entrant train GAME calibrate`` and ``entrant train GAME check-win-rates``."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from entrant.arena.executors import open_pool
from entrant.arena.views.progress import open_display
from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_JOBS
from entrant.base.options import whole_number
from entrant.bots.games import CATALOGUE
from entrant.bots.interface import BotConfig
from entrant.bots.model import save_model
from entrant.bots.win_rates import KEY
from entrant.cli.arguments import add_json, add_number, add_seed
from entrant.training.self_play_scores import CALIBRATION, MAX_GAMES, Sample

Log = Callable[[str], None]
LOGGED_GAMES = 100  # between two lines of progress, where there is no bar

_CALIBRATE_HELP = """\
example:
  %(prog)s --model net.json -j 2 -o calibrated.json
      Write a copy of net.json that can report win rates.

Fit the curves that turn a model's scores into win rates, from games that the
model plays against itself. The model's play does not change."""

_CHECK_HELP = """\
example:
  %(prog)s --model calibrated.json --games 500
      Test the win rates of a model that calibrate wrote.

Play new games of self-play, and print how the predicted win rates compare with
the actual results."""


def add_calibration(add_method: Callable[..., ArgumentParser]) -> None:
    """Add both methods, for a game that has the part ``CALIBRATION``."""
    parser = add_method(
        "calibrate", help="fit a model's win rates to its self-play", description=_CALIBRATE_HELP
    )
    _add_self_play(parser)
    summary = "the JSON file to write, which is the model with its new curves"
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="FILE", help=summary)
    parser.set_defaults(train=_calibrate)
    parser = add_method(
        "check-win-rates",
        help="compare a model's win rates with new self-play",
        description=_CHECK_HELP,
    )
    _add_self_play(parser)
    add_json(parser)
    parser.set_defaults(train=_check)


def _add_self_play(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", metavar="FILE", help="the model file that plays (default: the shipped one)"
    )
    summary = "the rules or game types to play (default: those that the shipped model has)"
    parser.add_argument("--variants", nargs="+", metavar="NAME", help=summary)
    add_number(
        parser,
        "--games",
        whole_number(1, MAX_GAMES),
        1000,
        "how many games to play of each variant",
    )
    add_number(parser, "--nodes", whole_number(100), 2000, "the nodes searched for each move")
    add_seed(parser)
    jobs, summary = whole_number(1, MAX_JOBS), "how many games to play at once (default 1)"
    parser.add_argument("-j", "--jobs", type=jobs, default=1, metavar="N", help=summary)


def _calibrate(args: Namespace, log: Log) -> str:
    from entrant.training.win_rates import fit_curve  # numpy is slow to load

    if args.out.suffix.lower() != ".json" or not args.out.parent.is_dir() or args.out.is_dir():
        raise InputError(f"{args.out}: expected a .json file in a folder that exists")
    model = CATALOGUE.of(args.game).load_model(_model_path(args))
    curves = {}
    for variant, games in _self_play(args).items():
        curves[variant] = fit_curve(variant, games)._asdict()
        log(f"{variant}: {json.dumps(curves[variant])}")
    save_model(args.out, {**model, KEY: {**model.get(KEY, {}), **curves}})
    return str(args.out)


def _check(args: Namespace, log: Log) -> str:
    from entrant.training.win_rates import tenths

    games = [game for played in _self_play(args).values() for game in played]
    found = tenths(games)
    gap = round(max((abs(row.predicted - row.actual) for row in found), default=0), 4)
    if args.json:
        rows = [row._asdict() for row in found]
        return json.dumps({"games": len(games), "tenths": rows, "largest_gap": gap})
    lines = [f"{'win rate':>8}  {'positions':>9}  {'games':>7}  {'predicted':>9}  {'actual':>6}"]
    for row in found:
        span = f"{100 * row.start:.0f}-{row.start + 0.1:.0%}"
        counts = f"{row.positions:>9}  {row.games:>7}"
        lines.append(f"{span:>8}  {counts}  {row.predicted:>9.1%}  {row.actual:>6.1%}")
    return "\n".join([*lines, f"{len(games)} games; the largest gap is {100 * gap:.1f} points"])


def _model_path(args: Namespace) -> str:
    return str(args.model or CATALOGUE.of(args.game).default_model)


def _self_play(args: Namespace) -> dict[str, list[list[Sample]]]:
    from entrant.training.win_rates import SelfPlay, play

    calibration = CALIBRATION.of(args.game)
    known = {name.lower(): name for name in calibration.variants}
    for name in args.variants or ():
        if name.lower() not in known:
            raise InputError(
                f"{quote(name)} is not a variant; they are {', '.join(known.values())}"
            )
    names = args.variants or calibration.usual_variants
    variants = list(dict.fromkeys(known[name.lower()] for name in names))
    calibration.make_bot(BotConfig(model=_model_path(args), hash_mb=1))  # refuses a misfit at once
    checking = args.train is _check
    plan = SelfPlay(
        args.game, _model_path(args), variants, args.games, args.nodes, args.seed, checking
    )
    total = len(variants) * args.games
    with open_pool(args.jobs) as pool, open_display(0, total) as display:

        def advance(done: int) -> None:
            display.step(done, "", [] if done % LOGGED_GAMES else [f"{done} of {total} games"])

        return play(plan, pool, advance)
