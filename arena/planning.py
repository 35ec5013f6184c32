"""Turns the description of a match into a run: its players, referee, setups and schedule."""

import math
import os
from functools import partial
from itertools import repeat

from entrant.arena.entries import MatchConfig
from entrant.arena.match import Run
from entrant.arena.match_spec import DEFAULT_GAMES, MATCH, MatchSpec
from entrant.arena.players import Player, parse_players, player_named
from entrant.arena.schedule import GAUNTLET, KNOCKOUT, ROUND_ROBIN, lineups
from entrant.arena.sprt import Sprt
from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_MATCH_GAMES
from entrant.protocol.host.handler import Warn


def plan_run(spec: MatchSpec, warn: Warn, arguments: list[str] | None) -> Run:
    """Check the match and prepare it. The journal keeps ``arguments``, to resume it by."""
    rules, players, clock = MATCH.of(spec.game), players_of(spec), spec.time_control()
    config = _config(spec, [player.name for player in players], warn)._replace(
        move_seconds=None if clock.limits.seconds == math.inf else clock.limits.seconds,
        arguments=arguments,
        working_folder=os.getcwd(),
    )
    setups = rules.setups(spec)
    if spec.setup is not None:
        setups = partial(repeat, rules.check_setup(spec, spec.setup))
    lineup = tuple(number - 1 for number in spec.lineup) if spec.lineup else None
    return Run(config, rules.referee(spec, clock, players), players, setups, lineup)


def _config(spec: MatchSpec, names: list[str], warn: Warn) -> MatchConfig:
    if len(names) < min(spec.seats, 2):
        raise InputError("a match needs at least 2 players")
    if spec.lineup:
        if len(spec.lineup) != spec.seats or max(spec.lineup) > len(names):
            raise InputError(f"--lineup takes {spec.seats} numbers from 1 to {len(names)}")
        return MatchConfig(names, spec.seats, 1, ROUND_ROBIN)
    schedule = spec.schedule or (GAUNTLET if spec.sprt else ROUND_ROBIN)
    if spec.sprt and schedule != GAUNTLET and (len(names) > spec.seats or schedule == KNOCKOUT):
        raise InputError("--sprt tests the first player, so its schedule is a gauntlet")
    pairings = 1 if schedule == KNOCKOUT else len(lineups(schedule, len(names), spec.seats))
    cycle = pairings * spec.seats
    games = spec.games or (MAX_MATCH_GAMES if spec.sprt else DEFAULT_GAMES + -DEFAULT_GAMES % cycle)
    if pairings > 1 and games % cycle and not spec.sprt:
        warn(f"pairings play alike only if --games is a multiple of {cycle}")
    if schedule == KNOCKOUT:
        if spec.seats != 2 or games % 2:
            raise InputError("a knockout needs two seats, and an even number of --games in a tie")
        games *= len(names) - 1
    sprt = Sprt(*spec.sprt, spec.alpha, spec.beta, spec.sprt_model) if spec.sprt else None
    return MatchConfig(names, spec.seats, games, schedule, sprt=sprt._asdict() if sprt else None)


def players_of(spec: MatchSpec) -> list[Player]:
    players = parse_players(spec.game, spec.players, spec.seed)
    for player in players:
        if spec.memory and player.in_process:
            raise InputError(f"{player.name} plays in this process, so its memory has no limit")
        player.memory_mb = spec.memory
    for key, value in spec.option:
        name, colon, option = key.rpartition(":")
        if not colon:
            raise InputError(f"--option {key}={value}: expected NAME:KEY=VALUE")
        player_named(players, name).options[option] = value
    dialects = MATCH.of(spec.game).dialects
    for name, dialect in spec.dialect:
        if dialect not in dialects:
            raise InputError(f"{quote(dialect)} is not one of {', '.join(dialects)}")
        player_named(players, name).dialect = dialect
    return players
