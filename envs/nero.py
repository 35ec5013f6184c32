"""NERO's environments."""

from typing import Any

from entrant.arena.views.nero_field import draw_field
from entrant.base.options import Option, one_of, whole_number
from entrant.bots.interface import BotConfig
from entrant.bots.nero.catalogue import is_one_bot, make_builtin, make_team
from entrant.bots.nero.team_file import USUAL_RULES
from entrant.engines.nero.environment import NeroEnvironment
from entrant.engines.nero.rules import RULES
from entrant.envs.games import GameEnvironments, Options, Rival, is_plain_random


class Nero(GameEnvironments):
    game = "nero"
    options = (
        Option("rules", one_of(RULES), USUAL_RULES, "the year of the rule set"),
        Option("max_ticks", whole_number(1), None, "by default, as the rules have it"),
    )
    bounds = (0, 1)
    bench_games = 32
    bench_start = 100

    def make(self, options: Options, count: int) -> list[NeroEnvironment]:
        return [NeroEnvironment(options["rules"], options["max_ticks"] or 0) for _ in range(count)]

    def oppose(self, environment: Any, options: Options, config: BotConfig, nodes: int) -> None:
        """Give an environment a new opponent, whose brains run inside the world as in a match."""
        if is_one_bot(config):
            environment.call_back(Rival(lambda: make_builtin(config, options["rules"]), 2, nodes))
        elif not is_plain_random(config):
            agents = make_team(config, options["rules"]).agents
            environment.use([agent.brain for agent in agents], [agent.fixed for agent in agents])

    def text(self, environment: Any) -> str:
        return draw_field(environment.snapshot())


ENVIRONMENT = Nero()
