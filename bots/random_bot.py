"""The ``random`` bot of every turn-based game."""

from random import Random
from typing import Protocol

from entrant.base.errors import InputError
from entrant.bots.interface import BotConfig, Turn


class HasMoves(Protocol):
    def legal_moves(self) -> list[str]: ...


class SeededBot:
    """The base of any game's bot that draws at random."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._random = Random(seed)

    def new_game(self) -> None:
        self._random.seed(self._seed)  # so that a game does not depend on the ones before it


class RandomBot(SeededBot):
    def choose(self, state: HasMoves, turn: Turn, /) -> str:
        return self._random.choice(state.legal_moves())


def make_random_bot(config: BotConfig) -> RandomBot:
    if config.model or config.model_options:
        raise InputError("the random bot takes no model")
    return RandomBot(config.seed)
