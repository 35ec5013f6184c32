"""Runs SPSA for any game in a folder: chooses what is tuned, resumes, and writes the result."""

import json
import math
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from entrant.arena.executors import open_pool
from entrant.arena.journal import Journal
from entrant.arena.match_spec import MATCH, MatchSpec
from entrant.arena.player_options import lone_player
from entrant.arena.players import Player, parse_spec, split_name
from entrant.arena.views.curves import curves_svg
from entrant.arena.views.progress import open_display
from entrant.base.errors import InputError
from entrant.base.files import write_atomically
from entrant.bots.games import CATALOGUE, catalogue, make_bot
from entrant.bots.interface import BotConfig
from entrant.bots.model import Model, credited, save_model
from entrant.bots.settings import values_of
from entrant.protocol.host.handler import Warn
from entrant.training import spsa
from entrant.training.parameters import Parameter, read_parameters, tunable
from entrant.training.refereed import against_pool, refereed
from entrant.training.run import Options
from entrant.training.spsa import TrialMaker, TrialResult, Tuning, TuningTarget, Values
from entrant.training.variants import variants_of

# The fields of a match that decide results. Its margins and memory may change when a run resumes.
_DECIDING_FIELDS = ("game", "time", "clock", "depth", "nodes", "seats", "seed")
_LATER_DEFAULT = "later_default"  # is in a journal's header unless the first release began the run


class TuningSpec(NamedTuple):
    """Describes a tuning run. The fields without a comment are named after their flags."""

    match: MatchSpec  # the game, its limits and its openings
    model: str | None = None
    player: str | None = None
    params: str | None = None
    rate: float = 0.05
    option: Sequence[tuple[str, str]] | None = None
    env: Sequence[tuple[str, str]] | None = None
    folder: str | None = None
    warn: Warn = warnings.warn  # is given each warning
    pool: Sequence[str] = ()
    base: str | None = None  # the model that fills the gaps in ``model``, if not the shipped one


TargetMaker = Callable[[TuningSpec], TuningTarget]


def default_bot_target(spec: TuningSpec) -> TuningTarget:
    """Tune the default bot's settings, and write them into its model if it has one."""
    bots = catalogue(spec.match.game)
    path = spec.model or bots.default_model
    model, settings = bots.load_model(path) if path else {}, bots.settings(spec.model)
    fixed = {key.lower(): text for key, text in spec.option or () if key.lower() in settings}
    values = values_of(settings, fixed)
    free = {name: setting for name, setting in settings.items() if spec.params or name not in fixed}
    if not (parameters := tunable(values, free, spec.params)):
        raise InputError(f"{spec.match.game}'s default bot has no settings to tune")

    def model_with(tuned: Values) -> Model:
        kept = {name: values[name] for name in fixed}
        return {**model, "search": {**model.get("search", {}), **kept, **tuned}}

    chosen = {"model": os.path.abspath(spec.model)} if spec.model else {}
    trials = _trials(spec, "default", parameters, chosen)
    return TuningTarget(parameters, trials, model_with if path else None)


def planner_target(
    spec: TuningSpec, in_workers: Callable[[Sequence[BotConfig]], TuningTarget]
) -> TuningTarget:
    """Tune a planner within the workers, unless the pool has a player that needs a process."""
    bots = catalogue(spec.match.game).bots
    pool = _pool(spec)
    built_in = [player.bot for player in pool if player.bot and player.bot.bot in bots]
    if len(built_in) == len(pool):
        for config in built_in:
            make_bot(spec.match.game, config)  # so that a bad model is refused before the run
        return in_workers(built_in)
    target, model = in_workers(()), spec.model or "default"
    chosen = {"model": model if model in bots else os.path.abspath(model)}
    return target._replace(contest=_trials(spec, "default", target.parameters, chosen))


def run_tuning(
    spec: TuningSpec,
    options: Options,
    iterations: int,
    own_target: TargetMaker = default_bot_target,
) -> Path:
    """Run or resume, and return the path of the tuned model, or else of the tuned numbers."""
    if not 0 < spec.rate <= 1:
        raise InputError("--rate is above 0 and at most 1")
    match, folder = spec.match, options.out
    if spec.pool and match.seats < 2:
        raise InputError("a --pool needs at least 2 seats")
    in_workers = not spec.player and own_target is not default_bot_target
    if in_workers and (spec.option or spec.env or spec.folder):
        raise InputError(f"in {match.game}, --option, --env and --folder need --player")
    fitted = spec if in_workers else _fitted(spec)
    journal = Journal(folder, "tuning")
    if spec.player:
        target = _player_target(fitted, spec.player)
    else:
        first = _first_model(match.game, journal)
        target = own_target(fitted._replace(model=spec.model or first, base=first))
    setups = MATCH.of(match.game).setups(fitted.match)()
    seconds = math.inf if options.minutes is None else 60 * options.minutes
    tuning = Tuning(
        target.parameters, target.contest, setups, iterations, spec.rate, match.seed, seconds
    )
    with journal.locked():
        _claim(journal, _header(fitted, tuning))
        values = _tune(match.game, tuning, options, journal, spec.warn)
    write_atomically(folder / "params.json", json.dumps(values, indent=1) + "\n")
    if target.model_with is None:
        return folder / "params.json"
    model = credited(target.model_with(values), "settings", f"entrant train {match.game} tune")
    save_model(folder / "model.json", model)
    return folder / "model.json"


def _fitted(spec: TuningSpec) -> TuningSpec:
    """Fit the match to the player as ``entrant match`` does, such as to its net's board size."""
    game, player = spec.match.game, Player("", [], ours=True, bot=BotConfig(model=spec.model))
    if spec.player:
        player = parse_spec(game, str(split_name(spec.player)[1]), folder=spec.folder)
    return spec._replace(match=MATCH.of(game).fitted(spec.match, [player]))


def _first_model(game: str, journal: Journal) -> str | None:
    """Return the model that the first release began this run with, if ``default`` has changed."""
    if not _is_begun(journal) or _LATER_DEFAULT in journal.header():
        return None
    return catalogue(game).first_model if CATALOGUE.exists(game) else None


def _player_target(spec: TuningSpec, player: str) -> TuningTarget:
    if not spec.params:
        raise InputError("--player needs --params")
    game = spec.match.game
    if CATALOGUE.exists(game) and split_name(player)[1] in catalogue(game).bots:
        raise InputError("a built-in bot is tuned through its model; leave out --player")
    parameters = read_parameters(spec.params)
    return TuningTarget(parameters, _trials(spec, player, parameters, {}))


def _trials(
    spec: TuningSpec, player: str, parameters: Mapping[str, Parameter], options: dict[str, str]
) -> TrialMaker:
    match, options = spec.match, options | dict(spec.option or ())
    for name in parameters.keys() & options.keys():
        raise InputError(f"{name} is tuned, so --option cannot fix it")
    base = lone_player(
        match.game,
        player,
        spec.warn,
        seed=match.seed,
        option=options.items(),
        env=spec.env,
        folder=spec.folder,
        memory_mb=match.memory,
    )
    # Some values may keep the player from starting. The tuner stops only if that keeps happening.
    base.proven = True
    pool = _pool(spec)
    referee = MATCH.of(match.game).referee(match, match.time_control(), [base, *pool])
    first = {name: each.as_given(each.value) for name, each in parameters.items()}
    player_with = variants_of(match.game, base, first, referee, spec.warn)
    return against_pool(referee, player_with, pool) if pool else refereed(referee, player_with)


def _pool(spec: TuningSpec) -> list[Player]:
    match = spec.match
    return [
        lone_player(match.game, text, spec.warn, seed=match.seed + number, memory_mb=match.memory)
        for number, text in enumerate(spec.pool, 1)
    ]


def _header(spec: TuningSpec, tuning: Tuning) -> dict[str, str]:
    """List what a resumed run must share. Journals store these names and each value's ``repr``."""
    settings = {"method": "tune", **spec._asdict(), "pool": list(spec.pool)}
    del settings["match"], settings["warn"], settings["base"]
    settings |= {name: getattr(spec.match, name) for name in _DECIDING_FIELDS}
    settings |= {**spec.match.game_options, "parameters": tuning.parameters, _LATER_DEFAULT: True}
    return {name: repr(value) for name, value in settings.items()}


def _is_begun(journal: Journal) -> bool:
    return journal.path.exists() and bool(next(journal.entries(), None))


def _claim(journal: Journal, header: dict[str, str]) -> None:
    folder = journal.path.parent
    if _is_begun(journal):
        earlier = {"pool": "[]"} | journal.header()  # the first release had no pools
        if changed := [key for key in earlier if earlier[key] != header.get(key)]:
            raise InputError(f"{folder}: that run has other settings: {', '.join(changed)}")
    elif any(not path.name.startswith("journal.") for path in folder.iterdir()):
        raise InputError(f"{folder}: the folder is not empty and holds no tuning run")
    else:
        journal.begin(header)


def _tune(game: str, tuning: Tuning, options: Options, journal: Journal, warn: Warn) -> Values:
    voids: list[str] = []
    with (
        open_pool(options.jobs, options.cluster, game) as pool,
        open_display(0, tuning.iterations) as display,
    ):

        def report(done: int, values: Values, result: TrialResult) -> None:
            status = " ".join(f"{name}={value:.4g}" for name, value in values.items())
            lines = [f"iteration {done}: {status}", *result.faults]
            if result.void:
                voids.append(result.void)
            display.step(done, status, lines, notable=bool(result.faults))

        try:
            values = spsa.tune(tuning, pool, journal, report)
        finally:
            _draw(tuning, journal)
    if voids:
        warn(f"{len(voids)} of the iterations did not count. The last ended with: {voids[-1]}")
    return values


def _draw(tuning: Tuning, journal: Journal) -> None:
    """Draw the curves, with a panel for each number."""
    history = list(spsa.value_history(tuning, journal))
    panels = [{name: [(at, values[name]) for at, values in history]} for name in tuning.parameters]
    if len(history) > 1:
        write_atomically(journal.path.with_name("curves.svg"), curves_svg("iteration", panels))
