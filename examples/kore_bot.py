"""A whole Kore bot. Try it with:

entrant match kore examples/kore_bot.py:Shuttle random
"""

from entrant.bots.kore.api import State, Turn

OPPOSITE = {"N": "S", "E": "W", "S": "N", "W": "E"}


class Shuttle:
    """Spawns, and sends each ten ships out and back along the way that would pay best."""

    def choose(self, state: State, turn: Turn) -> dict[str, str]:
        actions = {}
        for yard in state.shipyards(state.me):

            def outcome(order: str, yard_id: str = yard.id) -> float:
                trial = state.copy()
                trial.step([{yard_id: order}] * len(state.banks()))  # rivals ignore our ids
                return trial.project(12)[-1].banks()[state.me]

            if yard.ships >= 10:
                trips = [f"LAUNCH_10_{out}5{back}" for out, back in OPPOSITE.items()]
                actions[yard.id] = max(trips, key=outcome)
            elif state.steps_left > 100 or not state.fleets(state.me):
                actions[yard.id] = f"SPAWN_{yard.spawn_limit}"
        return actions
