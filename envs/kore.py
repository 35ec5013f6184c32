"""Kore's environments."""

import contextlib
import io
from collections.abc import Callable, Sequence
from typing import Any

from entrant.arena.views.kore_board import draw_board
from entrant.base.options import Option, one_of, whole_number
from entrant.bots.games import make_bot
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.kore.arrays import encode
from entrant.bots.kore.planner_bot import PlannerBot
from entrant.bots.kore.sparring import MinerBot
from entrant.bots.kore.trained import environment_for
from entrant.bots.trained import MAX_UNITS
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.configuration import MAX_SIZE, MAX_STEPS, PLAYER_COUNTS
from entrant.engines.kore.environment import KoreEnvironment, Miner
from entrant.engines.kore.state import State
from entrant.envs.games import GameEnvironments, Options, Peer, may_be_compiled, step_and_encode

MIDGAME = range(150, 250, 3)
SEEDS = (1, 2)


class Kore(GameEnvironments):
    game = "kore"
    options = (
        Option("size", whole_number(5, MAX_SIZE), 21, "the cells along each side"),
        Option("players", one_of(PLAYER_COUNTS), 2, "the number of seats"),
        Option("steps", whole_number(2, MAX_STEPS), 400, "Kaggle's episodeSteps"),
        Option("shipyards", whole_number(1, MAX_UNITS), 20, "how many an action has orders for"),
    )
    other_sizes = (15, 21)

    def make(self, options: Options, count: int) -> list[KoreEnvironment]:
        start = _board(0, options)
        return [environment_for(start, options) for _ in range(count)]

    def oppose(self, environment: Any, options: Options, config: BotConfig, nodes: int) -> None:
        bot = make_bot(self.game, config) if may_be_compiled(config) else None
        if isinstance(bot, MinerBot):
            environment.use(Miner())
        elif isinstance(bot, PlannerBot) and bot.scorer is None:
            environment.use(bot.planner_for(environment.state(0)))
        else:
            super().oppose(environment, options, config, nodes)

    def text(self, environment: Any) -> str:
        return draw_board(environment.state(0))

    def midgames(self, options: Options) -> list[State]:
        """List midgame states from games between default bots that do not look ahead."""
        bot, found = make_bot(self.game, BotConfig(model_options={"think_ms": "0"})), []
        for state in (_board(seed, options) for seed in SEEDS):
            while state.turn < MIDGAME.stop:
                found += [state.copy()] * (state.turn in MIDGAME)
                state.step([bot.choose(state, Turn()) for state.me in range(options["players"])])
        return found

    def peers(self, options: Options) -> list[Peer]:
        peers = [step_and_encode(encode)]
        with contextlib.suppress(ImportError), _silence():
            import kaggle_environments  # noqa: F401

            peers.append(Peer("kaggle_environments", _official, every=16))
        return peers


def _board(seed: int, options: Options) -> State:
    rules = {"size": options["size"], "episodeSteps": options["steps"]}
    return new_board(seed, options["players"], rules)


def _official(start: State, turns: Sequence[Any]) -> Callable[[], object]:
    """Prepare a function that plays these turns in the official environment.

    Its ``env.step`` gives each seat an observation as JSON, and neither arrays nor masks.
    """
    from kaggle_environments import make

    env = make("kore_fleets", start.configuration)
    env.reset(len(start.banks()))
    env.steps += [env.state] * start.turn  # from whose count it takes the step
    env.state[0].observation.update(start.observation(), player=0)

    def play() -> None:
        with _silence():
            for orders in turns:
                env.step(orders)

    return play


@contextlib.contextmanager
def _silence() -> Any:
    """Silence kaggle-environments, which complains about other games and about orders it cuts."""
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        yield


ENVIRONMENT = Kore()
