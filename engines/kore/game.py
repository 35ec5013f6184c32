"""A whole episode: who is still in, and the rewards."""

from collections.abc import Mapping, Sequence

from entrant.engines.kore.state import State

ACTIVE, DONE, ERROR, TIMEOUT, INVALID = "ACTIVE", "DONE", "ERROR", "TIMEOUT", "INVALID"
FAILURES = (ERROR, TIMEOUT, INVALID)


class Game:
    """Plays a board as an episode, and keeps each player's status and reward as Kaggle does.

    ``state`` is the board. ``statuses`` has ACTIVE, DONE, ERROR, TIMEOUT or INVALID for each
    player. ``rewards`` has its bank in kore, a negative number once it is wiped out, or None after
    a failure. A copy or a pickle has a board of its own.
    """

    def __init__(self, state: State) -> None:
        self.state = state
        self.rewards: list[float | None] = list(state.banks())
        self.statuses = [ACTIVE] * len(self.rewards)
        self._episode_steps = state.configuration["episodeSteps"]

    def copy(self) -> "Game":
        """Return the same episode, which plays on by itself."""
        from copy import deepcopy  # not at the top, since engines must start fast

        return deepcopy(self)

    __copy__ = copy

    @property
    def over(self) -> bool:
        """Whether no player is active any more."""
        return ACTIVE not in self.statuses

    def step(self, actions: Sequence[object], failures: Mapping[int, str] | None = None) -> None:
        """Play a turn, given each player's dict of actions.

        A player in ``failures`` gets that status, gives no orders, and is removed after the turn.
        """
        state, statuses, failures = self.state, self.statuses, failures or {}
        state.step([None if seat in failures else each for seat, each in enumerate(actions)])
        for seat, status in failures.items():
            statuses[seat], self.rewards[seat] = status, None
            state.remove(seat)
        for seat, (shipyards, fleets, _) in enumerate(state.forces()):
            if statuses[seat] == ACTIVE and not shipyards and not fleets:
                statuses[seat], self.rewards[seat] = DONE, state.turn - self._episode_steps - 1
        alone = len(statuses) > 1 and statuses.count(ACTIVE) < 2
        for seat, bank in enumerate(state.banks()):
            if statuses[seat] == ACTIVE:
                if not alone:  # a last survivor keeps the reward of the step before
                    self.rewards[seat] = bank
                if alone or not state.steps_left:
                    statuses[seat] = DONE

    def ending(self) -> str:
        """Say why the episode is over, with the rewards."""
        rewards = ", ".join(f"{reward or 0:.0f}" for reward in self.rewards)
        return f"{'elimination' if self.state.steps_left else 'last step'}: rewards {rewards}"

    def points(self) -> list[float]:
        """Return the share of the others that each player beats, with a tie as a half."""
        scores = [float("-inf") if reward is None else reward for reward in self.rewards]
        if len(scores) == 1:
            return [float(self.rewards[0] is not None)]
        return [
            0.0
            if reward is None
            else (sum((score > other) + (score == other) / 2 for other in scores) - 0.5)
            / (len(scores) - 1)
            for score, reward in zip(scores, self.rewards, strict=True)
        ]
