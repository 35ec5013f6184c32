"""The ``random`` bot of every turn-based game."""

from random import Random
from typing import Protocol

from entrant.bots.interface import Turn


class HasMoves(Protocol):
    def legal_moves(self) -> list[str]: ...


class RandomBot:
    def __init__(self, seed: int) -> None:
        self._random = Random(seed)

    def choose(self, state: HasMoves, turn: Turn, /) -> str:
        return self._random.choice(state.legal_moves())
