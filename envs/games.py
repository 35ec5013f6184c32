"""The contract for a game's side of its environments, and the part that loads it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from entrant.base.options import Option, whole_number
from entrant.base.registry import Part
from entrant.bots.games import make_bot
from entrant.bots.interface import Bot, BotConfig, Turn, start_game
from entrant.bots.user import is_class_spec
from entrant.engines.core.environment import Environment

Options = Mapping[str, Any]  # all of a game's, checked

OPENING = Option("opening_moves", whole_number(0, 8), 0, "random moves that start each game")


class Peer(NamedTuple):
    """Another way to do a step's work, which ``entrant bench envs`` times beside ours."""

    name: str
    # Takes a position and the next turns' orders; returns what plays and observes those turns.
    prepare: Callable[[Any, Sequence[Any]], Callable[[], object]]
    every: int = 1  # a slow one is given only every so many games


def step_and_encode(encode: Callable[[Any], object]) -> Peer:
    """Make the peer that steps a plain state, and encodes it for each seat without masks."""

    def prepare(start: Any, turns: Sequence[Any]) -> Callable[[], object]:
        state = start.copy()

        def play() -> None:
            for orders in turns:
                state.step(orders)
                for state.me in range(len(orders)):
                    encode(state)

        return play

    return Peer("step_and_encode", prepare)


class Rival:
    """Plays the seats that are not the learner's, with a bot for each that runs in Python."""

    def __init__(self, make: Callable[[], Bot[Any, Any]], seats: int, nodes: int) -> None:
        self._bots = [make() for _ in range(seats - 1)]
        self._nodes = nodes

    def new_game(self, environment: Environment) -> None:
        for bot in self._bots:
            start_game(bot)

    def act(self, environment: Environment, seat: int) -> None:
        bot = self._bots[seat - (seat > environment.learner)]
        environment.take(seat, bot.choose(environment.state(seat), Turn(nodes=self._nodes)))


def is_plain_random(config: BotConfig) -> bool:
    return config == BotConfig("random", seed=config.seed, hash_mb=config.hash_mb)


def may_be_compiled(config: BotConfig) -> bool:
    """Tell whether an opponent may run in compiled code. A user's class never does."""
    return not (is_plain_random(config) or is_class_spec(config.bot))


class GameEnvironments:
    """Says how a game's environments are made, opposed, shown and measured."""

    game: str
    options: tuple[Option[Any], ...] = ()
    bounds = (-1e6, 1e6)  # of any number in an observation
    other_sizes: tuple[object, ...] = ()  # two values of the option size, on which to try a net
    ways_to_choose: tuple[str, ...] = ()  # if its bot lacks some of the values of choice
    bench_options: Options = {}  # noqa: RUF012
    bench_games = 512  # so that the part of a step that runs in Python counts little
    bench_start = 0  # the random steps that lead to a midgame

    def make(self, options: Options, count: int) -> Sequence[Environment]:
        raise NotImplementedError

    def oppose(self, environment: Any, options: Options, config: BotConfig, nodes: int) -> None:
        """Give an environment a new opponent. ``random`` is compiled in, and needs nothing."""
        if not is_plain_random(config):
            rival = Rival(lambda: make_bot(self.game, config), environment.seats, nodes)
            environment.call_back(rival)

    def text(self, environment: Any) -> str:
        """Draw the position for a terminal."""
        raise NotImplementedError

    def metadata(self, options: Options) -> dict[str, str]:
        """Return what an exported net needs to say beyond the options."""
        return {}

    def midgames(self, options: Options) -> Sequence[Any]:
        """Return positions for the benchmark; with none, it plays its way to some."""
        return []

    def peers(self, options: Options) -> Sequence[Peer]:
        """List the peers that are installed."""
        return []


ENVIRONMENT = Part("environment", GameEnvironments, "entrant.envs.{}", "environment")
