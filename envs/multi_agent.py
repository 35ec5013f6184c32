"""The PettingZoo environments, in which each seat is an agent."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle
from pettingzoo import AECEnv, ParallelEnv

from entrant.base import formats
from entrant.base.errors import IllegalMoveError
from entrant.envs.running import Games, Step
from entrant.envs.single_agent import METADATA, Info, checked_render_mode, lone_state


class _Seats(EzPickle):
    """The spaces and methods that the turn-based and the simultaneous environments share."""

    def __init__(self, game: str, *, render_mode: str | None = None, **options: Any) -> None:
        EzPickle.__init__(self, game, render_mode=render_mode, **options)
        self.render_mode = checked_render_mode(render_mode)
        self.games = games = Games(game, options, None)
        self.metadata = {**METADATA, "name": f"{game}_v{formats.ENVIRONMENT.version - 1}"}
        self.possible_agents = [f"player_{seat}" for seat in range(games.seats)]
        self.agents: list[str] = []
        mask = spaces.Box(0, 1, (games.mask_size,), np.int8)
        seen = spaces.Dict({"observation": games.observation_space, "action_mask": mask})
        self.observation_spaces = {agent: deepcopy(seen) for agent in self.possible_agents}
        self.action_spaces = {agent: deepcopy(games.action_space) for agent in self.possible_agents}
        self.choices = games.choices

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """Return an agent's space, which is a Dict of ``observation`` and ``action_mask``."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return the space of an agent's actions."""
        return self.action_spaces[agent]

    def position(self, agent: str) -> Any:
        """Return a copy of the position, as a bot in this agent's seat would be given it."""
        return self.games.last and self.games.environments[0].state(self._seat(agent))

    def render(self) -> str | None:
        """Return the position as text, or None unless ``render_mode`` is ``ansi``."""
        return self.games.text() if self.render_mode else None

    def close(self) -> None:
        """End the environment's threads."""
        self.games.close()

    def _seat(self, agent: str) -> int:
        return self.possible_agents.index(agent)

    def _each(self, values: Any) -> dict[str, Any]:
        return dict(zip(self.possible_agents, values, strict=True))

    def _infos(self, step: Step) -> dict[str, Info]:
        facts = [step.info(seat) for seat in range(self.games.seats)]
        return self._each({k: v for k, v in each.items() if k != "action_mask"} for each in facts)


class TurnBasedEnv(_Seats, AECEnv):  # type: ignore[misc]
    """Plays a turn-based game through PettingZoo's AEC interface. ``aec_env`` makes one.

    An agent that is not to move has an action mask of zeros.
    """

    def reset(self, seed: int | None = None, options: Info | None = None) -> None:
        """Start a new game, or go on from the position in ``options["state"]``."""
        step = self.games.reset(seed, lone_state(options))
        self.agents = self.possible_agents.copy()
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._adopt(step)

    def observe(self, agent: str) -> dict[str, Any]:
        """Return an agent's ``observation`` and ``action_mask``."""
        step, seat = self.games.last, self._seat(agent)
        mask = step.mask[seat] * step.facts["acting"][seat]
        return {"observation": step.observation(seat), "action_mask": mask}

    def step(self, action: Any) -> None:
        """Play the action of the agent that is to move, which is ``agent_selection``."""
        if not self.agents:
            raise ResetNeeded("no game is being played; call reset()")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        step = self.games.step([action] * self.games.seats)  # only the mover's is read
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._adopt(step)
        self._accumulate_rewards()

    def _adopt(self, step: Step) -> None:
        self.rewards = self._each(step.rewards.tolist())
        self.terminations = self._each(step.terminated.tolist())
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = self._infos(step)
        self.agent_selection: str = self.possible_agents[self.games.environments[0].mover]


class SimultaneousEnv(_Seats, ParallelEnv):  # type: ignore[misc]
    """Plays a game through PettingZoo's parallel interface. ``parallel_env`` makes one.

    An agent that is out of the game can only wait. It stays until the game ends, when its rank is
    known.
    """

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[Info, Info]:
        """Start a game, from any ``options["state"]``, and return observations and infos."""
        step = self.games.reset(seed, lone_state(options))
        self.agents = self.possible_agents.copy()
        return self._observations(step), self._infos(step)

    def step(self, actions: Mapping[str, Any]) -> tuple[Info, Info, Info, Info, Info]:
        """Play a turn, given every agent's action, and return PettingZoo's five dictionaries."""
        if not self.agents:
            raise ResetNeeded("no game is being played; call reset()")
        if actions.keys() != set(self.agents):
            raise IllegalMoveError(f"expected actions for {self.agents}, found {list(actions)}")
        step = self.games.step([actions[agent] for agent in self.agents])
        if step.terminated[0]:
            self.agents = []
        return (
            self._observations(step),
            self._each(step.rewards.tolist()),
            self._each(step.terminated.tolist()),
            dict.fromkeys(self.possible_agents, False),
            self._infos(step),
        )

    def _observations(self, step: Step) -> Info:
        return self._each(
            {"observation": step.observation(seat), "action_mask": step.mask[seat]}
            for seat in range(self.games.seats)
        )
