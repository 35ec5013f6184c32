"""Kore's part in matches."""

import json
from collections.abc import Sequence
from contextlib import suppress

from entrant.arena.clock import Clock
from entrant.arena.kore.referee import KoreReferee
from entrant.arena.match_spec import MatchRules, MatchSpec, Setups
from entrant.arena.players import Player
from entrant.arena.seeds import checked_seed, map_seeds
from entrant.base.errors import InputError, quote
from entrant.base.options import (
    Option,
    key_value,
    seconds,
    whole_number,
)
from entrant.engines.kore.boards import starting_cells
from entrant.engines.kore.configuration import (
    MAX_SEED,
    MAX_SIZE,
    MAX_STEPS,
    OVERAGE_SECONDS,
    Configuration,
    complete,
)

KAGGLE_SEEDS = 2**31 - 1
_BANK = "the seconds by which a player may exceed --time over a whole game (default 60)"
_OTHERS = "change another of Kaggle's settings, as in spawnCost=5; may be repeated"
SIZE = Option[int | None](
    "size", whole_number(2, MAX_SIZE), None, "the length of the board's side (default 21)", "N"
)
STEPS = Option[int | None](
    "steps", whole_number(2, MAX_STEPS), None, "end a game after N steps (default 400)", "N"
)
OVERAGE = Option("overage", seconds, OVERAGE_SECONDS, _BANK)
CONFIG = Option[list[tuple[str, str]]]("config", key_value, [], _OTHERS, "KEY=VALUE")


class KoreMatch(MatchRules):
    seats = (2, 4, 1)
    move_seconds = 3.0
    options = (SIZE, STEPS, OVERAGE, CONFIG)

    def referee(self, spec: MatchSpec, clock: Clock, players: Sequence[Player]) -> KoreReferee:
        from entrant.protocol.kaggle.archives import inspect_submission  # tarfile is slow to load

        for player in players:
            if player.ours and player.submission:
                with suppress(InputError):  # which its host will report
                    inspect_submission(player.name, player.submission)
        return KoreReferee(configuration_of(spec), OVERAGE.of(spec.game_options), spec.seats)

    def setups(self, spec: MatchSpec) -> Setups:
        return lambda: map(str, map_seeds(spec.seed, KAGGLE_SEEDS))

    def check_setup(self, spec: MatchSpec, setup: str) -> str:
        return checked_seed(setup, MAX_SEED)

    def traits(self, spec: MatchSpec, setup: str) -> dict[str, str]:
        given = {key.lower(): text for key, text in CONFIG.of(spec.game_options)}
        size = SIZE.of(spec.game_options) or given.get("size") or complete({})["size"]
        return {"size": f"{size}x{size}"}


def configuration_of(spec: MatchSpec) -> Configuration:
    spec.require_plain_clock()
    options, keys = spec.game_options, {key.lower(): key for key in complete({})}
    given: Configuration = {}
    for key, text in CONFIG.of(options):
        if key.lower() not in keys:
            raise InputError(f"{quote(key)} is not a setting; they are {', '.join(keys.values())}")
        try:
            given[keys[key.lower()]] = json.loads(text)
        except (ValueError, RecursionError):
            raise InputError(f"{key} is a number, not {quote(text)}") from None
    flags = {"size": SIZE.of(options), "episodeSteps": STEPS.of(options), "actTimeout": spec.time}
    rules = complete(given | {key: value for key, value in flags.items() if value is not None})
    starting_cells(rules["size"], spec.seats)
    return rules


MATCH = KoreMatch()
