"""A whole kind of NERO agent. Try it with:

entrant match nero examples/nero_bot.py:Charger random
"""

from entrant.bots.nero.api import Agent


class Charger(Agent):
    """Runs toward the enemies on its radar, firing, and turns away from walls."""

    def act(self, sensors: list[float], reward: float | None) -> list[float]:
        left, ahead_left, ahead_right, right, behind = sensors[10:15]
        pull = left + ahead_left + behind - ahead_right - right
        return [1.0, 1.0 if max(sensors[1:4]) > 0.3 else 0.5 + pull, 1.0, 0.0]
