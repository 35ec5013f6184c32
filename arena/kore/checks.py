"""What ``entrant check kore`` asks of an engine or a Kaggle submission."""

import json
from collections.abc import Callable

from entrant.arena.checks import Check, exit_at_end_of_input, require
from entrant.arena.process import PlayerProcess
from entrant.base.errors import IllegalMoveError
from entrant.bots.interface import Turn
from entrant.bots.kore.sparring import MinerBot
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.game import ACTIVE, Game
from entrant.engines.kore.state import State
from entrant.protocol.channel import Asker, PeerError
from entrant.protocol.kaggle.host import NOTE_PREFIX
from entrant.protocol.kore.lines import parse_reply, turn_text

SEED = 7


def _play(
    process: PlayerProcess, players: int, steps: int, spell: Callable[[State], str] = turn_text
) -> str:
    """Play a game with the engine in the last seat and ``miner`` in the others."""
    game, asker = Game(new_board(SEED, players)), Asker(process)
    state, seat, slowest = game.state, players - 1, 0.0
    free = state.configuration["actTimeout"]
    while game.statuses[seat] == ACTIVE and state.turn < steps:
        actions: list[object] = [MinerBot().choose(state, Turn()) for state.me in range(players)]
        try:
            asker.ask(spell(state))
            line, seconds = asker.hear(free + state.overage)
            actions[seat] = state.check(parse_reply(line))
        except (PeerError, IllegalMoveError) as error:
            raise PeerError(f"at step {state.turn}: {error}") from None
        slowest, state.overage = max(slowest, seconds), state.overage - max(seconds - free, 0)
        game.step(actions)
    return (
        f"{state.turn} steps, the slowest in {slowest:.3f} s; {state.overage:.1f} s of overage left"
    )


def _start(process: PlayerProcess, start: float) -> str:
    found = _play(process, 2, 1)
    require(process.receive(process.send("") + 0.2) is None, "writes a second line in one turn")
    for line in process.take_stderr().splitlines():
        require(not line.startswith(NOTE_PREFIX), line.removeprefix(NOTE_PREFIX))
    return found


def _sorted_text(state: State) -> str:
    fields = state.observation(), state.configuration
    return "\n".join(json.dumps(each, sort_keys=True) for each in fields)


CHECKS: dict[str, Check] = {
    "start": _start,
    "duel": lambda process, start: _play(process, 2, 400),
    "four-players": lambda process, start: _play(process, 4, 40),
    "key-order": lambda process, start: _play(process, 2, 20, _sorted_text),
    "end-of-input": exit_at_end_of_input(lambda process, start: _play(process, 2, 1)),
}
