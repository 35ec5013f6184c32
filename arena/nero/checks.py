"""What ``entrant check nero`` asks of a player that works over pipes."""

from functools import partial

from entrant.arena.checks import REPLY_SECONDS, Check, exit_at_end_of_input
from entrant.arena.process import PlayerProcess
from entrant.engines.nero.brains import RandomBrain
from entrant.engines.nero.rules import BLUE, TEAM_SIZE
from entrant.engines.nero.world import World
from entrant.protocol.nero.pipes import TICK_SECONDS, PipeClient


def _ticks(process: PlayerProcess, start: float, count: int, *, dead: int = 0) -> str:
    world, client, slowest = World(2015, 7, battle=True), PipeClient(process), 0.0
    for number in range(2 * TEAM_SIZE):
        world.add(number % 2, RandomBrain(number))
    for tick in range(count):
        units = world.units(BLUE)
        client.ask([[] if tick and n < dead else world.sense(u.id) for n, u in enumerate(units)])
        _, seconds = client.hear(TICK_SECONDS if tick else start + REPLY_SECONDS)
        slowest = max(slowest, seconds if tick else 0)
        world.tick()
    return f"{count} ticks, the slowest after the first in {slowest:.3f} s"


CHECKS: dict[str, Check] = {
    "ticks": lambda process, start: _ticks(process, start, 100),
    "dead-units": lambda process, start: _ticks(process, start, 5, dead=TEAM_SIZE - 1),
    "end-of-input": exit_at_end_of_input(partial(_ticks, count=1)),
}
