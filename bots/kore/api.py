"""What a Kore bot of your own needs. docs/reference/own-bots.md explains it."""

from itertools import product

from entrant.bots.interface import GameResult, Turn
from entrant.bots.kore.sparring import DIRECTIONS, affordable_spawn, loop_plan
from entrant.engines.kore.game import Game
from entrant.engines.kore.pieces import Fleet, Shipyard
from entrant.engines.kore.state import State, longest_plan

__all__ = [
    "Fleet",
    "Game",
    "GameResult",
    "Shipyard",
    "State",
    "Turn",
    "legal_orders",
    "longest_plan",
    "new_game",
]

_LONGEST_LEG = 10  # the longest leg of a flight plan that one digit can express


def new_game(seed: int, players: int = 2) -> State:
    """Make the board that Kaggle makes from this seed, for 1, 2 or 4 players. It loads numpy."""
    from entrant.engines.kore.boards import new_board

    return new_board(seed, players)


def legal_orders(state: State, yard: Shipyard, ships: int | None = None) -> list[str]:
    """List each spawn that the owner can pay for, and the round trips of a fleet of ``ships``.

    Those are the straight trips and rectangles that fit its flight plan. By default the fleet is
    the whole garrison. Any other plan of up to ``longest_plan(ships)`` characters is legal too.
    """
    most = affordable_spawn(state, yard, state.banks()[yard.owner])
    orders = [f"SPAWN_{count}" for count in range(1, most + 1)]
    ships = yard.ships if ships is None else ships
    if not 0 < ships <= yard.ships:
        return orders
    ways, legs = range(len(DIRECTIONS)), range(1, min(_LONGEST_LEG + 1, state.size))
    plans = [f"{DIRECTIONS[w]}{leg - 1 or ''}{DIRECTIONS[w - 2]}" for w, leg in product(ways, legs)]
    plans += [loop_plan(*loop) for loop in product(ways, legs, legs)]
    return orders + [f"LAUNCH_{ships}_{plan}" for plan in plans if len(plan) <= longest_plan(ships)]
