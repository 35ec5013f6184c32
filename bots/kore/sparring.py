"""The ``miner`` and ``random`` bots."""

from itertools import product

from entrant.bots.interface import Turn
from entrant.bots.random_bot import SeededBot
from entrant.engines.kore.pieces import Shipyard
from entrant.engines.kore.state import State

DIRECTIONS = "NESW"
LOOP_SHIPS = 21  # the smallest fleet whose flight plan is long enough for a rectangle
LOOP_SIDES = range(1, 7)
LAST_SPAWN_STEPS = 50


def affordable_spawn(state: State, yard: Shipyard, bank: float) -> int:
    cost = state.configuration["spawnCost"]
    return min(yard.spawn_limit, int(bank // cost)) if cost else yard.spawn_limit


def loop_plan(first: int, out: int, across: int) -> str:
    a, b, c, d = (DIRECTIONS[(first + turn) % 4] for turn in range(4))
    return f"{a}{out - 1 or ''}{b}{across - 1 or ''}{c}{out - 1 or ''}{d}"


class RandomBot(SeededBot):
    def choose(self, state: State, turn: Turn, /) -> dict[str, str]:
        random, actions = self._random, {}
        for yard in state.shipyards(state.me):
            if yard.ships > 1 and random.random() < 0.3:
                plan = loop_plan(random.randrange(4), *random.choices(LOOP_SIDES, k=2))
                actions[yard.id] = f"LAUNCH_{random.randint(2, yard.ships)}_{plan}"
            else:
                actions[yard.id] = f"SPAWN_{random.randint(1, yard.spawn_limit)}"
        return actions


class MinerBot:
    """Spawns, and sends all that a shipyard has round the richest rectangle. It never fights."""

    def choose(self, state: State, turn: Turn, /) -> dict[str, str]:
        actions, bank, kore = {}, state.banks()[state.me], state.kore()
        for yard in state.shipyards(state.me):
            loops = [
                loop
                for loop in product(range(4), LOOP_SIDES, LOOP_SIDES)
                if 2 * (loop[1] + loop[2]) <= state.steps_left
            ]
            if yard.ships >= LOOP_SHIPS and loops:
                best = max((_yield(state, kore, yard.cell, *loop), loop) for loop in loops)[1]
                actions[yard.id] = f"LAUNCH_{yard.ships}_{loop_plan(*best)}"
            elif state.steps_left > LAST_SPAWN_STEPS and (
                ships := affordable_spawn(state, yard, bank)
            ):
                actions[yard.id] = f"SPAWN_{ships}"
                bank -= ships * state.configuration["spawnCost"]
        return actions


def _yield(state: State, kore: list[float], cell: int, first: int, out: int, across: int) -> float:
    total = 0.0
    for turn, steps in enumerate((out, across, out, across)):
        for _ in range(steps):
            cell = state.neighbour(cell, DIRECTIONS[(first + turn) % 4])
            total += kore[cell]
    return total / (out + across + 1)
