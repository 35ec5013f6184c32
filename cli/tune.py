"""``entrant train GAME tune``."""

import json
import math
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from entrant.arena.executors import open_pool
from entrant.arena.journal import Journal
from entrant.arena.match_spec import MATCH
from entrant.arena.players import Player, parse_spec
from entrant.arena.views.curves import curves_svg
from entrant.arena.views.progress import open_display
from entrant.base.errors import InputError
from entrant.base.files import write_atomically
from entrant.base.options import whole_number
from entrant.bots.games import catalogue
from entrant.bots.model import Model, save_model
from entrant.bots.settings import values_of
from entrant.cli.match.arguments import add_game_arguments, spec_of
from entrant.cli.run_arguments import add_minutes, add_out
from entrant.training.parameters import read_parameters, tunable
from entrant.training.refereed import refereed
from entrant.training.spsa import (
    TrialMaker,
    TrialResult,
    Tuning,
    TuningTarget,
    Values,
    tune,
    value_history,
)

_NOT_TERMS = (
    "train",
    "self_play",
    "out",
    "jobs",
    "cluster",
    "iterations",
    "minutes",
    "start_time",
    "margin",
    "memory",
)


def add_methods(
    game_parser: ArgumentParser, self_play: Callable[[Namespace], TuningTarget] | None = None
) -> Callable[..., ArgumentParser]:
    """Add ``tune``, and return what adds the game's other methods.

    ``self_play`` tunes a model without player processes. Without it, its ``search`` is tuned.
    """
    add_method = game_parser.add_subparsers(dest="method", required=True).add_parser
    parser = add_method("tune", help="tune numbers by playing games")
    add = parser.add_argument
    add_out(parser)
    add_minutes(parser)
    tuned = parser.add_mutually_exclusive_group()
    tuned.add_argument("--model", metavar="FILE", help="a JSON model (default: the shipped one)")
    tuned.add_argument("--player", metavar="SPEC", help="any bot, which reads ENTRANT_PARAMS")
    add("--params", metavar="FILE", help="the numbers to tune (default: the model's settings)")
    add("--iterations", type=whole_number(1), default=1000, metavar="N", help="default 1000")
    add("--rate", type=float, default=0.05, help="how far a result moves a number (default 0.05)")
    add_game_arguments(parser, game_parser.get_default("game"))
    parser.set_defaults(train=run_tune, self_play=self_play)
    return add_method


def run_tune(args: Namespace, log: Callable[[str], None]) -> str:
    if not 0 < args.rate <= 1:
        raise InputError("--rate is above 0 and at most 1")
    if args.player and not args.params:
        raise InputError("--player needs --params")
    if args.player in catalogue(args.game).bots:
        raise InputError("a built-in bot is tuned through its model; leave out --player")
    if args.player:
        target = _any_player(args)
    elif args.self_play:
        target = args.self_play(args)
    else:
        target = _search_settings(args)
    setups = MATCH.of(args.game).setups(spec_of(args))()
    seconds = math.inf if args.minutes is None else 60 * args.minutes
    tuning = Tuning(
        target.parameters, target.contest, setups, args.iterations, args.rate, args.seed, seconds
    )
    values = _tune_in_folder(args, tuning)
    write_atomically(args.out / "params.json", json.dumps(values, indent=1) + "\n")
    if target.model_with is None:
        return str(args.out / "params.json")
    model, credit = target.model_with(values), f"entrant train {args.game} tune"
    if credit not in str(model.get("origin")):
        model["origin"] = f"{model.get('origin')}; settings by {credit}"
    save_model(args.out / "model.json", model)
    return str(args.out / "model.json")


def _contest(args: Namespace, spec: str, dress: Callable[[Player, Values], Player]) -> TrialMaker:
    base = replace(parse_spec(args.game, spec, args.seed), memory_mb=args.memory)
    match = spec_of(args)
    return refereed(
        MATCH.of(args.game).referee(match, match.time_control(), [base]), partial(dress, base)
    )


def _any_player(args: Namespace) -> TuningTarget:
    def dress(base: Player, values: Values) -> Player:
        return replace(base, name=f"{base.name} with {json.dumps(values)}", parameters=values)

    return TuningTarget(read_parameters(args.params), _contest(args, args.player, dress))


def _search_settings(args: Namespace) -> TuningTarget:
    """Tune the default bot through ``--model-option``. One that has no model gets none."""
    bots = catalogue(args.game)
    path = args.model or bots.default_model
    model, settings = bots.load_model(path) if path else {}, bots.settings(args.model)
    if not (parameters := tunable(values_of(settings), settings, args.params)):
        raise InputError(f"{args.game}'s default bot has no settings to tune")

    def dress(base: Player, values: Values) -> Player:
        flags = [f"--model-option={name}={value}" for name, value in values.items()]
        flags += [f"--model={path}"] if args.model else []
        return replace(base, command=[*base.command, *flags])

    def model_with(values: Values) -> Model:
        return {**model, "search": {**model.get("search", {}), **values}}

    return TuningTarget(parameters, _contest(args, "default", dress), model_with if path else None)


def _tune_in_folder(args: Namespace, tuning: Tuning) -> Values:
    terms = {key: repr(value) for key, value in vars(args).items() if key not in _NOT_TERMS}
    terms["parameters"] = repr(tuning.parameters)
    journal = Journal(args.out, "tuning")
    with journal.locked():
        if journal.path.exists() and next(journal.entries(), None):
            earlier = journal.header()
            if changed := [key for key in earlier if earlier[key] != terms.get(key)]:
                raise InputError(f"{args.out}: that run has other settings: {', '.join(changed)}")
        elif any(not path.name.startswith("journal.") for path in args.out.iterdir()):
            raise InputError(f"{args.out}: the folder is not empty and holds no tuning run")
        else:
            journal.begin(terms)
        with (
            open_pool(args.jobs or 1, args.cluster) as pool,
            open_display(0, tuning.iterations) as display,
        ):

            def report(done: int, values: Values, result: TrialResult) -> None:
                status = " ".join(f"{name}={value:.4g}" for name, value in values.items())
                lines = [f"iteration {done}: {status}", *result.faults]
                display.step(done, status, lines, notable=bool(result.faults))

            try:
                return tune(tuning, pool, journal, report)
            finally:
                _draw(tuning, journal)


def _draw(tuning: Tuning, journal: Journal) -> None:
    """A panel for each number."""
    history = list(value_history(tuning, journal))
    panels = [{name: [(at, values[name]) for at, values in history]} for name in tuning.parameters]
    if len(history) > 1:
        write_atomically(journal.path.with_name("curves.svg"), curves_svg("iteration", panels))
