"""Halite's environments."""

from typing import Any

from entrant.arena.views.halite_board import draw_board
from entrant.base.options import Option, one_of, switch, whole_number
from entrant.bots.games import make_bot
from entrant.bots.halite.arrays import encode
from entrant.bots.halite.planner_bot import PlannerBot
from entrant.bots.halite.trained import environment_for, parse_size
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.trained import MAX_UNITS
from entrant.engines.halite.constants import MAX_TURNS, PLAYER_COUNTS
from entrant.engines.halite.environment import HaliteEnvironment
from entrant.engines.halite.planner import Planner
from entrant.engines.halite.start import new_game
from entrant.engines.halite.state import State
from entrant.envs.games import GameEnvironments, Options, Peer, may_be_compiled, step_and_encode

MIDGAME = range(150, 250, 3)
SEEDS = (1, 2)


class Halite(GameEnvironments):
    game = "halite"
    options = (
        Option("size", parse_size, (32, 32), "the map's side, or its width and height"),
        Option("players", one_of(PLAYER_COUNTS), 2, "the number of seats"),
        Option("turns", whole_number(1, MAX_TURNS), None, "by default, as the size has it"),
        Option("ships", whole_number(1, MAX_UNITS), 128, "how many an action has orders for"),
        Option("avoid_collisions", switch, False, "change moves that would sink one's own ships"),
    )
    other_sizes = (40, 32)

    def make(self, options: Options, count: int) -> list[HaliteEnvironment]:
        start = _map(0, options)
        return [environment_for(start, options) for _ in range(count)]

    def oppose(self, environment: Any, options: Options, config: BotConfig, nodes: int) -> None:
        if not (may_be_compiled(config) and isinstance(make_bot(self.game, config), PlannerBot)):
            super().oppose(environment, options, config, nodes)
            return
        bots: list[Any] = [make_bot(self.game, config) for _ in range(environment.seats)]

        def planner_for(state: State, afresh: bool) -> Planner:
            bot: PlannerBot = bots[state.me]
            if afresh:
                bot.new_game()
            return bot.planner_for(state)

        environment.use(planner_for)

    def text(self, environment: Any) -> str:
        return draw_board(environment.state(0))

    def midgames(self, options: Options) -> list[State]:
        """List midgame states from games between default bots."""
        found, seats = [], range(options["players"])
        for state in (_map(seed, options) for seed in SEEDS):
            bots = [make_bot(self.game, BotConfig()) for _ in seats]
            while state.turn < MIDGAME.stop:
                found += [state.copy()] * (state.turn in MIDGAME)
                state.step([bots[state.me].choose(state, Turn()) for state.me in seats])
        return found

    def peers(self, options: Options) -> list[Peer]:
        return [step_and_encode(encode)]


def _map(seed: int, options: Options) -> State:
    length = dict.fromkeys(("MIN_TURNS", "MAX_TURNS"), options["turns"]) if options["turns"] else {}
    return new_game(seed, options["players"], options["size"], length)


ENVIRONMENT = Halite()
