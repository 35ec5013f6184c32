"""Chooses the planner's style by playing each one forward against a model of the rivals."""

import math
from collections.abc import Mapping

from entrant.bots.kore.model_file import game_settings, make_planner, shipped_model
from entrant.bots.kore.settings import SETTINGS_BY_KIND
from entrant.bots.planner_model import Settings
from entrant.engines.core.clock import Deadline
from entrant.engines.kore.planner import Planner
from entrant.engines.kore.state import State

Orders = dict[str, str]

# Each style multiplies some of the model's settings.
STYLES: Mapping[str, Settings] = {
    "bold": {"capture_help": 0.3, "capture_spawn": 0.6, "capture_later": 0.5, "raid": 1.5},
    "greedy": {"cargo_risk": 0.3, "guard": 0.3, "sandwich_risk": 0.3},
    "growing": {"expand_ships_each": 0.55, "expand_lead": 0.6, "expand_surplus": 0.3},
    "calm": {"capture_reach": 0.2, "guard": 2.5, "cargo_risk": 1.5, "expand_ships_each": 1.6},
    "hasty": {"patience": 0.97, "patience_rich": 0.97, "action_cost": 0.6},
    "patient": {"patience": 1.025, "patience_rich": 1.03, "action_cost": 1.8},
}
KEPT_STEPS = 8  # for which a chosen style plays
HORIZON = 24  # steps in a rollout
MARGIN = 0.01  # in the log of wealth, by which a style must beat the model's own
CARGO_SHARE = 0.8  # of a fleet's kore, which is not home yet
PAYBACK_STEPS = 40  # with fewer left, ships and shipyards are worth less than their price
WEALTH_OFFSET = 250.0  # kore added to each side of a ratio, so that small sums count for little
# A step of a rollout is charged these milliseconds, so that play is the same on every machine.
PLAYER_MS, SHIPYARD_MS = 0.15, 0.13
CLOCK_SHARE = 0.5  # of the time left in a turn, after which rollouts are given up


class LookAhead:
    """Plays one seat of one game. ``think_ms`` is saved up over the turns between choices."""

    def __init__(self, state: State, settings: Settings, own: Planner) -> None:
        self._own = self._chosen = own
        self._styles = [
            make_planner(state, "planner", _styled(settings, s)) for s in STYLES.values()
        ]
        self._rival = make_planner(state, "planner", game_settings(shipped_model("planner"), 2))
        self._allowance_ms = KEPT_STEPS * settings["think_ms"]
        self._saved_ms = 0.0
        self._tries = 0
        self._until = 0
        self._spare_seconds = 0.0

    def orders(self, state: State, deadline: Deadline) -> Orders:
        """Return this turn's orders, after choosing a style if the last one's time is up."""
        if state.turn >= self._until:
            self._until = state.turn + KEPT_STEPS
            self._saved_ms = min(self._saved_ms, self._allowance_ms) + self._allowance_ms
            self._chosen = self._best_style(state, deadline)
        return self._chosen.plan(state, deadline)

    def _best_style(self, state: State, deadline: Deadline) -> Planner:
        """Try as many styles as the time allows, beginning where the last choice stopped."""
        rollout_ms = min(HORIZON, state.steps_left) * _step_ms(state)
        if self._saved_ms < 2 * rollout_ms or not state.shipyards(state.me):
            return self._own
        self._spare_seconds = (1 - CLOCK_SHARE) * min(deadline.seconds_left, 1e9)
        seen: list[list[Orders]] = []
        best, to_beat = self._own, self._rollout(state, self._own, seen, deadline)
        if to_beat is None:
            return best
        to_beat += MARGIN
        for _ in self._styles:
            if self._saved_ms < rollout_ms:
                break
            style = self._styles[self._tries % len(self._styles)]
            self._tries += 1
            value = self._rollout(state, style, seen, deadline)
            if value is not None and value > to_beat:
                best, to_beat = style, value
        return best

    def _rollout(
        self, start: State, style: Planner, seen: list[list[Orders]], deadline: Deadline
    ) -> float | None:
        """Play a style and then the model's own, and return our standing at the end.

        Return None if time runs out, or if the style gives the same orders as one in ``seen``.
        """
        state, me, given = start.copy(), start.me, []
        for step in range(min(HORIZON, state.steps_left)):
            if deadline.seconds_left <= self._spare_seconds:
                return None
            ours = style if step < KEPT_STEPS else self._own
            self._saved_ms -= _step_ms(state)
            planners = [ours if seat == me else self._rival for seat in range(len(state.banks()))]
            orders = [planner.plan(state) for state.me, planner in enumerate(planners)]
            state.step(orders)
            if step < KEPT_STEPS:
                given.append(orders[me])
            if step == KEPT_STEPS - 1:
                if given in seen:
                    return None
                seen.append(given)
        return standing(state, me)


def standing(state: State, me: int) -> float:
    """Return the log of a player's wealth over the rivals', of whom the richest counts most."""
    rules, payback = state.configuration, min(state.steps_left / PAYBACK_STEPS, 1)
    wealths = []
    for seat, (bank, (yards, fleets, ships)) in enumerate(
        zip(state.banks(), state.forces(), strict=True)
    ):
        cargo = CARGO_SHARE * sum(fleet.cargo for fleet in state.fleets(seat))
        forces = rules["spawnCost"] * (ships + rules["convertCost"] * yards)
        wealth = bank + cargo * bool(state.steps_left) + forces * payback
        wealths.append(WEALTH_OFFSET + wealth * bool(yards or fleets))
    return math.log(wealths.pop(me) / (math.hypot(*wealths) or 1))


def _step_ms(state: State) -> float:
    return sum(PLAYER_MS + SHIPYARD_MS * yards for yards, _, _ in state.forces())


def _styled(settings: Settings, factors: Settings) -> Settings:
    ranges = SETTINGS_BY_KIND["planner"]
    return settings | {
        name: max(ranges[name].least, min(settings[name] * factor, ranges[name].most))
        for name, factor in factors.items()
    }
