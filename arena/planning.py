"""Turns the description of a match into a run: its players, referee, setups and schedule."""

import math
import os
import warnings
from collections.abc import Mapping, Sequence
from contextlib import chdir
from dataclasses import replace
from functools import partial
from itertools import repeat

from entrant.arena.entries import MatchConfig
from entrant.arena.match import Run
from entrant.arena.match_spec import DEFAULT_GAMES, FULL_LOGS, MATCH, MatchSpec
from entrant.arena.player_options import equip
from entrant.arena.players import Player, parse_players, player_named
from entrant.arena.process import FULL_LOG_BYTES
from entrant.arena.schedule import (
    GAUNTLET,
    KNOCKOUT,
    LADDER,
    ROUND_ROBIN,
    Setups,
    fair_pairings,
    lineups,
)
from entrant.arena.seating import orders
from entrant.arena.sprt import Sprt
from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_MATCH_GAMES
from entrant.protocol.host.handler import Warn

LADDER_GAMES = 12  # for each player, by default
# The flags whose every value names its player, with the form of that value.
PLAYER_FLAGS = {
    "option": "NAME:KEY=VALUE",
    "env": "NAME:KEY=VALUE",
    "folder": "NAME=DIR",
    "dialect": "NAME=DIALECT",
}


def plan_run(
    spec: MatchSpec, warn: Warn, arguments: list[str] | None, stored: MatchConfig | None = None
) -> Run:
    """Check the match and prepare it. The journal keeps ``arguments``, to resume it by.

    ``stored`` is what the journal says of a run that ``spec`` began, with any extensions.
    """
    rules, players = MATCH.of(spec.game), players_of(spec, warn)
    spec = rules.fitted(spec, players)
    clock = spec.time_control()
    if spec.lineup and len(spec.lineup) in spec.fewer_seats:
        spec = replace(spec, seats=len(spec.lineup))
    names, balanced = [player.name for player in players], stored is None or stored.balanced
    config = _config(spec, names, (lambda text: None) if stored else warn, balanced)._replace(
        move_seconds=None if clock.limits.seconds == math.inf else clock.limits.seconds,
        arguments=arguments,
        working_folder=os.getcwd(),
    )
    if stored:
        if _essentials(config) != _essentials(stored):
            raise InputError("the run is refused: its arguments no longer give its terms")
        config = stored
        for extension in (each for each in stored.extensions if each.names):
            kept = os.path.isdir(extension.working_folder)
            with chdir(extension.working_folder if kept else os.curdir):
                players += newcomers_of(spec, len(players), extension.arguments, warn)
    (referee, setups), *smaller = (
        (rules.referee(each, clock, players), _setups(each))
        for each in (replace(spec, seats=seats) for seats in config.seat_counts())
    )
    lineup = tuple(number - 1 for number in spec.lineup) if spec.lineup else None
    return Run(config, referee, players, setups, lineup, smaller)


def _setups(spec: MatchSpec) -> Setups:
    rules = MATCH.of(spec.game)
    setups = rules.setups(spec)
    return setups if spec.setup is None else partial(repeat, rules.check_setup(spec, spec.setup))


def _essentials(terms: MatchConfig) -> tuple[object, ...]:
    """List what decides the games of a run as it was begun."""
    begun = terms.stages()[0]
    return begun, terms.names[: begun.players], terms.seat_counts(), terms.move_seconds, terms.sprt


def _config(spec: MatchSpec, names: list[str], warn: Warn, balanced: bool = True) -> MatchConfig:
    if len(names) < min(spec.seats, 2):
        raise InputError("a match needs at least 2 players")
    if spec.lineup:
        if len(spec.lineup) != spec.seats or max(spec.lineup) > len(names):
            raise InputError(f"--lineup takes {spec.seats} numbers from 1 to {len(names)}")
        return MatchConfig(names, spec.seats, 1, ROUND_ROBIN, balanced=balanced)
    schedule = spec.schedule or (GAUNTLET if spec.sprt else ROUND_ROBIN)
    if spec.sprt and schedule != GAUNTLET:
        if len(names) > spec.seats or schedule != ROUND_ROBIN:
            raise InputError("--sprt tests the first player, so its schedule is a gauntlet")
        # A gauntlet keeps the first player from playing as several copies.
        schedule = GAUNTLET if balanced else schedule
    if spec.fewer_seats and schedule != LADDER:
        raise InputError("only --schedule ladder mixes several numbers of --seats")
    if schedule == LADDER:
        games = _ladder_games(spec, len(names), warn)
    elif schedule == KNOCKOUT:
        games = spec.games or DEFAULT_GAMES
        if spec.seats != 2 or games % 2:
            raise InputError("a knockout needs two seats, and an even number of --games in a tie")
        games *= len(names) - 1
    else:
        cycle = cycle_games(schedule, len(names), spec.seats, balanced)
        usual = MAX_MATCH_GAMES if spec.sprt else DEFAULT_GAMES + -DEFAULT_GAMES % cycle
        if (games := spec.games or usual) > MAX_MATCH_GAMES:
            raise InputError(f"all play alike only in {cycle} games; use --schedule ladder")
        if cycle > spec.seats and games % cycle and not spec.sprt:
            warn(f"pairings play alike only if --games is a multiple of {cycle}")
    sprt = Sprt(*spec.sprt, spec.alpha, spec.beta, spec.sprt_model)._asdict() if spec.sprt else None
    config = MatchConfig(names, spec.seats, games, schedule, sprt=sprt)
    return config._replace(balanced=balanced, fewer_seats=spec.fewer_seats)


def cycle_games(schedule: str, players: int, seats: int, balanced: bool) -> int:
    """Count the games in which every pairing of a round robin or gauntlet has every seating."""
    if not balanced:
        return len(lineups(schedule, players, seats)) * seats
    pairings = fair_pairings(schedule, players, seats)
    return len(pairings) * len(orders(pairings[0])) * seats


def _ladder_games(spec: MatchSpec, players: int, warn: Warn) -> int:
    fewest = min((spec.seats, *spec.fewer_seats))
    if fewest < 2:
        raise InputError("a ladder needs at least 2 seats")
    games = spec.games or math.ceil(LADDER_GAMES * players / spec.seats) * spec.seats
    if games % fewest:
        warn(f"the last group is whole only if --games is a multiple of {fewest}")
    return games


def newcomers_of(
    spec: MatchSpec, before: int, arguments: Mapping[str, list[str]], warn: Warn = lambda text: None
) -> list[Player]:
    """Make the players that join so many others, from the texts that an extension keeps."""
    values = {name: texts for name, texts in arguments.items() if name != "players"}
    own = MatchSpec.checked(spec.game, arguments["players"], values)
    flags = {name: getattr(own, name) for name in PLAYER_FLAGS if hasattr(own, name)}
    return players_of(replace(spec, players=own.players, seed=spec.seed + before, **flags), warn)


def players_of(spec: MatchSpec, warn: Warn = warnings.warn) -> list[Player]:
    """Make a match's players, each with its folder, variables, sandbox and options."""
    players = parse_players(spec.game, spec.players, spec.seed, dict(spec.folder))
    variables = _by_player(players, "--env", spec.env)
    options = _by_player(players, "--option", spec.option)
    placed = [player_named(players, name).name for name, _ in spec.folder]
    for player in players:
        if spec.memory and player.in_process:
            raise InputError(f"{player.name} plays in this process, so its memory has no limit")
        player.memory_mb = spec.memory
        player.strict = spec.strict
        if spec.logs == FULL_LOGS:
            player.full_log, player.stderr_bytes = True, FULL_LOG_BYTES
        if player.in_process and (variables[player.name] or player.name in placed):
            raise InputError(f"{player.name} plays in this process, so it has no folder or env")
        player.variables, player.options = variables[player.name], options[player.name]
    equip(spec.game, players, warn, sandbox=spec.sandbox)
    for player in players:
        if doubt := MATCH.of(spec.game).doubt(player):
            warn(f"{player.name}: {doubt}")
    dialects = MATCH.of(spec.game).dialects
    for name, dialect in spec.dialect:
        if dialect not in dialects:
            raise InputError(f"{quote(dialect)} is not one of {', '.join(dialects)}")
        player_named(players, name).dialect = dialect
    return players


def _by_player(
    players: Sequence[Player], flag: str, pairs: Sequence[tuple[str, str]]
) -> dict[str, dict[str, str]]:
    """Sort the uses of a flag that takes ``NAME:KEY=VALUE`` by the player's name."""
    found: dict[str, dict[str, str]] = {player.name: {} for player in players}
    for text, value in pairs:
        name, colon, key = text.rpartition(":")
        if not (colon and key):
            raise InputError(f"{flag} {text}={value}: expected NAME:KEY=VALUE")
        found[player_named(players, name).name][key] = value
    return found
