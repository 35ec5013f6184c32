"""OpenSpiel as a peer in the benchmark."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from entrant.envs.games import Peer


def open_spiel_peers(name: str) -> list[Peer]:
    """Return OpenSpiel's version of a game as a peer to time, if it is installed.

    OpenSpiel numbers its moves in its own way, so it plays random games of the same lengths.
    """
    try:
        import pyspiel
    except ImportError:
        return []
    if name not in pyspiel.registered_names():
        return []
    game, random = pyspiel.load_game(name), Random(0)

    def prepare(start: Any, turns: Sequence[Any]) -> Callable[[], object]:
        trial = game.new_initial_state()
        while trial.is_terminal() or trial.move_number() < start.ply + len(turns):
            trial = game.new_initial_state() if trial.is_terminal() else trial
            trial.apply_action(random.choice(trial.legal_actions()))
        state, moves = game.new_initial_state(), trial.history()
        for move in moves[: start.ply]:
            state.apply_action(move)

        def play() -> None:
            for move in moves[start.ply :]:
                state.apply_action(move)
                state.observation_tensor(0)
                state.observation_tensor(1)
                state.legal_actions_mask()

        return play

    return [Peer("open_spiel", prepare, every=4)]
