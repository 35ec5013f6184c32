"""NERO's part in matches."""

from collections.abc import Sequence
from functools import partial

from entrant.arena.clock import Clock
from entrant.arena.in_process import Responder
from entrant.arena.match_spec import MatchRules, MatchSpec, Setups
from entrant.arena.nero.referee import NeroReferee
from entrant.arena.players import Player
from entrant.arena.seeds import checked_seed, map_seeds
from entrant.base.options import (
    Option,
    one_of,
    whole_number,
)
from entrant.bots.interface import BotConfig
from entrant.bots.nero.catalogue import common_rules
from entrant.engines.nero.rules import RULES
from entrant.protocol.host.handler import Warn
from entrant.protocol.nero.pipes import TICK_SECONDS, PipeEngine
from entrant.protocol.nero.record import MAX_TICKS

MAX_SEED = 2**32 - 1
_YEARS = (
    "the year of the rule set, 2011 or 2015 (default: the one that the teams need, or else 2015)"
)
_CAP = (
    "end a battle after N ticks; the team with less damage then wins (default: 5000 "
    "under the 2011 rules, and a unit's whole life under those of 2015)"
)
YEAR = Option[int | None]("rules", one_of(RULES), None, _YEARS, "YEAR")
TICK_LIMIT = Option[int | None]("max_ticks", whole_number(1, MAX_TICKS), None, _CAP, "N")


class NeroMatch(MatchRules):
    move_seconds = TICK_SECONDS
    options = (YEAR, TICK_LIMIT)

    def referee(self, spec: MatchSpec, clock: Clock, players: Sequence[Player]) -> NeroReferee:
        """Make the referee, and tell each of our own engines the rules and the time for a tick."""
        spec.require_plain_clock()
        ours = [(player, player.bot) for player in players if player.bot]
        rules = common_rules(
            [bot.model for _, bot in ours if bot.model], YEAR.of(spec.game_options)
        )
        for player, bot in ours:
            player.command += [f"--rules={rules}", f"--time={clock.limits.seconds}"]
            if player.in_process:
                player.in_process = partial(_responder, bot, rules, clock.limits.seconds)
        ticks = TICK_LIMIT.of(spec.game_options) or RULES[rules].battle_ticks
        return NeroReferee(clock, rules, ticks)

    def setups(self, spec: MatchSpec) -> Setups:
        return lambda: map(str, map_seeds(spec.seed, MAX_SEED))

    def check_setup(self, spec: MatchSpec, setup: str) -> str:
        return checked_seed(setup, MAX_SEED)

    def traits(self, spec: MatchSpec, setup: str) -> dict[str, str]:
        year = YEAR.of(spec.game_options)  # or else the teams chose it
        return {"rules": str(year)} if year else {}


def _responder(config: BotConfig, rules: int, tick_seconds: float, warn: Warn) -> Responder:
    engine = PipeEngine(config, rules, tick_seconds, warn)
    return lambda data: engine.replies(iter([data]))


MATCH = NeroMatch()
