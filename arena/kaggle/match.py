"""The part in matches of any environment. Its specification gives the seats and the clocks."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import Any

from entrant.arena.clock import Clock
from entrant.arena.kaggle import environment
from entrant.arena.kaggle.environment import MAX_SEED, Specification
from entrant.arena.kaggle.referee import KaggleReferee
from entrant.arena.match_spec import MatchRules, MatchSpec, Setups
from entrant.arena.players import Player
from entrant.arena.seeds import checked_seed, map_seeds
from entrant.base.errors import InputError, quote
from entrant.base.options import BadValueError, Option, key_value, seconds, whole_number
from entrant.base.registry import Game
from entrant.protocol.kaggle.episodes import Json
from entrant.protocol.kaggle.package import package


def _teams(text: str) -> tuple[int, ...]:
    teams = tuple(map(whole_number(1, 100), text.split(",")))
    if max(teams) < 2 or set(teams) != set(range(1, max(teams) + 1)):
        raise BadValueError(f"{quote(text)} does not number two or more teams from 1")
    return teams


_TEAMS = (
    "in a team game, the team of each seat, such as 1,1,2,2; one player then plays "
    "all the seats of a team"
)
TEAMS = Option[tuple[int, ...] | None]("teams", _teams, None, _TEAMS, "N,N")


class KaggleMatch(MatchRules):
    example_players = "new.py old.py"

    def __init__(self, facts: Specification) -> None:
        self._facts = facts
        self.seats, self.move_seconds = facts.seats, facts.defaults["actTimeout"]
        steps = f"end a game after N steps (default {facts.defaults['episodeSteps']})"
        bank = f"the seconds by which a player may exceed --time in all (default {facts.overage:g})"
        keys = f"change one of the environment's settings: {', '.join(facts.settings)}"
        self._steps = Option[int | None]("steps", whole_number(2), None, steps, "N")
        self._overage = Option[float | None]("overage", seconds, None, bank)
        self._config = Option[list[tuple[str, str]]]("config", key_value, [], keys, "KEY=VALUE")
        self.options = (self._steps, self._overage, self._config, *[TEAMS] * (max(self.seats) > 2))

    def fitted(self, spec: MatchSpec, players: Sequence[Player]) -> MatchSpec:
        if teams := TEAMS.of(spec.game_options):
            if len(teams) not in self.seats or spec.fewer_seats:
                raise InputError(f"--teams names one team for each seat of a game of {spec.game}")
            spec = replace(spec, seats=max(teams))
        return replace(spec, time=self._configuration(spec).get("actTimeout"))

    def referee(self, spec: MatchSpec, clock: Clock, players: Sequence[Player]) -> KaggleReferee:
        # With --time 0, an agent has only its overage time.
        replace(spec, time=None).require_plain_clock()
        name, settings = self._facts.name, self._configuration(spec)
        teams = TEAMS.of(spec.game_options) or range(1, spec.seats + 1)
        with environment.refereeing(), environment.blaming(f"{spec.game} cannot start"):
            environment.start(name, settings, len(teams), 1)
        overage = self._overage.of(spec.game_options)
        return KaggleReferee(name, settings, [t - 1 for t in teams], overage, clock.start_seconds)

    def setups(self, spec: MatchSpec) -> Setups:
        if (seed := self._configuration(spec).get(self._facts.seed_key or "")) is not None:
            if spec.setup is not None:
                raise InputError(f"--setup and --config {self._facts.seed_key} both give the seed")
            return partial(repeat, self.check_setup(spec, str(seed)))
        return lambda: map(str, map_seeds(spec.seed, MAX_SEED))

    def check_setup(self, spec: MatchSpec, setup: str) -> str:
        return checked_seed(setup, MAX_SEED)

    def _configuration(self, spec: MatchSpec) -> Json:
        """Gather the settings that the user has changed."""
        settings = self._facts.settings
        keys, given = {key.lower(): key for key in settings}, {}
        for text, value in self._config.of(spec.game_options):
            if not (key := text if text in settings else keys.get(text.lower())):
                raise InputError(f"{quote(text)} is not a setting; they are {', '.join(settings)}")
            given[key] = _value(key, value, settings[key])
        flags = {"episodeSteps": self._steps.of(spec.game_options), "actTimeout": spec.time}
        return given | {key: value for key, value in flags.items() if value is not None}


def _value(key: str, text: str, schema: Json) -> Any:
    """Read a setting as JSON, or as plain text, whichever its schema takes."""
    readings: list[Any] = [text]
    try:
        readings.insert(0, json.loads(text.lower() if text in ("True", "False") else text))
        json.dumps(readings[0], allow_nan=False)
    except (ValueError, RecursionError):
        readings = [text]
    check = partial(package().utils.process_schema, schema, use_default=False)
    for value in readings:
        if not check(value)[0]:
            return int(value) if schema.get("type") == "integer" else value
    raise InputError(f"--config {key}: {check(readings[0])[0].splitlines()[0][:200]}")


def for_game(game: Game) -> KaggleMatch:
    return KaggleMatch(environment.specification(game.member))
