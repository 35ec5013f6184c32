"""What ``entrant check kaggle:ENVIRONMENT`` asks of an agent that is not packed."""

from functools import partial

from entrant.arena.checks import Check, require
from entrant.arena.kaggle import environment
from entrant.arena.kaggle.referee import KaggleReferee
from entrant.arena.players import Player, parse_spec
from entrant.arena.process import PlayerProcess
from entrant.arena.referee import Seat
from entrant.base.registry import Game
from entrant.protocol.kaggle.client import AgentClient
from entrant.protocol.kaggle.host import NOTE_PREFIX

SEED = "1"


class _RunningSeat(Seat[AgentClient]):
    """Seats a process that has been started already."""

    def __init__(self, process: PlayerProcess, referee: KaggleReferee) -> None:
        super().__init__(Player("the agent", [], ours=True, proven=True), referee)
        self._running = process

    def _start(self) -> PlayerProcess:
        return self._running


def _game(game: Game, seat: int, process: PlayerProcess, start: float) -> str:
    """Play a whole game against the environment's own agent."""
    facts = environment.specification(game.member)
    referee = KaggleReferee(facts.name, {}, range(facts.seats[0]))
    rival = parse_spec(game.name, "random" if "random" in facts.agents else facts.agents[0])
    seats: list[Seat[AgentClient]] = [Seat(rival, referee) for _ in range(referee.seats)]
    seats[seat] = _RunningSeat(process, referee)
    try:
        outcome = referee.play(1, SEED, seats)
    finally:
        for each in seats:
            each.close()
    own, lines = seat % referee.seats, seats[seat].take_stderr().splitlines()
    notes = [line.removeprefix(NOTE_PREFIX) for line in lines if line.startswith(NOTE_PREFIX)]
    faulty = outcome.void or own in outcome.forfeits
    require(not faulty, "\n".join(["; ".join([outcome.reason, *notes[-1:]]), *lines[-8:]]))
    require("the agent never acted" not in outcome.reason, outcome.reason)
    seconds = outcome.move_seconds[own]
    return f"{len(seconds)} steps, the slowest in {max(seconds, default=0):.3f} s"


def for_game(game: Game) -> dict[str, Check]:
    if not environment.specification(game.member).agents:  # then there is no rival
        return {}
    return {"first-seat": partial(_game, game, 0), "last-seat": partial(_game, game, -1)}
