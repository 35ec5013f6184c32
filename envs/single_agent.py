"""The Gymnasium environments: one game against an opponent, and the native vector of games."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from entrant.base.errors import InputError, quote
from entrant.base.options import checked_value, switch, whole_number
from entrant.envs.running import MAX_GAMES, Games, Opponent, Step
from entrant.envs.spaces import batch_of_actions, batch_of_observations

METADATA: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 4}
OPPONENT_NODES = 1000

Info = dict[str, Any]


class RenderModeError(InputError, TypeError):
    """A wrong render mode. It is a TypeError, after which Stable-Baselines3 does without one."""


def checked_render_mode(mode: str | None) -> str | None:
    if mode and mode not in METADATA["render_modes"]:
        raise RenderModeError(f"the only render_mode is 'ansi', not {quote(mode)}")
    return mode


def lone_state(options: Mapping[str, Any] | None) -> list[Any] | None:
    return [options["state"]] if options and "state" in options else None


class SingleEnv(gymnasium.Env[Any, Any], EzPickle):
    """Plays one seat of a game against an opponent.

    docs/reference/environments.md lists the keywords.
    """

    metadata = METADATA

    def __init__(
        self,
        game: str,
        *,
        opponent: Any = "random",
        opponent_options: Mapping[str, object] | None = None,
        opponent_nodes: int = OPPONENT_NODES,
        seat: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        rival = {"opponent_options": opponent_options, "opponent_nodes": opponent_nodes}
        EzPickle.__init__(
            self, game, opponent=opponent, seat=seat, render_mode=render_mode, **rival, **options
        )
        self.render_mode = checked_render_mode(render_mode)
        self.games = Games(
            game, options, Opponent(opponent, opponent_options, opponent_nodes, seat), 1
        )
        self.observation_space = self.games.observation_space
        self.action_space = self.games.action_space
        self.choices = self.games.choices

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Start a game, from any ``options["state"]``, and return the observation and info."""
        super().reset(seed=seed)
        step = self.games.reset(seed, lone_state(options))
        return step.observation(0), step.info(0)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """Play the learner's action and the opponent's, and return Gymnasium's five values."""
        if self.games.last.terminated[0]:
            raise ResetNeeded("the game is over; call reset()")
        step = self.games.step(np.asarray(action)[None])
        reward, terminated = float(step.rewards[0]), bool(step.terminated[0])
        return step.observation(0), reward, terminated, False, step.info(0)

    def action_masks(self) -> NDArray[np.bool_]:
        """Return the present mask, as Stable-Baselines3's MaskablePPO asks for it."""
        return np.array(self.games.last.mask[0], bool)

    def state(self) -> Any:
        """Return a copy of the position, as a bot in the learner's seat would be given it."""
        return self.games.environments[0].state(self.games.last.facts["seat"][0])

    def render(self) -> Any:
        """Return the position as text, or None unless ``render_mode`` is ``ansi``."""
        return self.games.text() if self.render_mode else None

    def close(self) -> None:
        """End the environment's threads."""
        self.games.close()


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Steps many games in compiled code. In ``self_play`` each row is one seat of a game."""

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        self_play: bool = False,
        threads: int = 1,
        opponent: Any = None,
        opponent_options: Mapping[str, object] | None = None,
        opponent_nodes: int = OPPONENT_NODES,
        seat: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        player = "random" if opponent is None else opponent
        rival: Opponent | None = Opponent(player, opponent_options, opponent_nodes, seat)
        if checked_value("self_play", switch, self_play):
            if opponent is not None or opponent_options or seat is not None:
                raise InputError("in self-play the learner has every seat, so there is no opponent")
            rival = None
        self.render_mode = checked_render_mode(render_mode)
        self.num_envs = checked_value("num_envs", whole_number(1, MAX_GAMES), num_envs)
        self.games = games = Games(game, options, rival, self.num_envs, threads)
        self.single_observation_space = games.observation_space
        self.single_action_space = games.action_space
        self.observation_space = batch_of_observations(games.observation_space, self.num_envs)
        self.action_space = batch_of_actions(games.action_space, self.num_envs)
        self.choices = games.choices
        self._everywhere = np.broadcast_to(True, self.num_envs)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Any, Info]:
        """Start all games, from any ``options["states"]``, and return observations and info."""
        if options and "reset_mask" in options:
            raise InputError("reset_mask is not supported: a game that ends restarts by itself")
        super().reset(seed=seed if isinstance(seed, int) else None)
        step = self.games.reset(seed, (options or {}).get("states"))
        return step.observation(), self._info(step)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        """Play an action for each row. A game that ended on the last step starts anew."""
        step = self.games.step(actions)
        truncated = np.zeros(self.num_envs, bool)
        return step.observation(), step.rewards, step.terminated, truncated, self._info(step)

    def _info(self, step: Step) -> Info:
        """Build a step's info. As in Gymnasium, ``_key`` says which rows have a ``key``."""
        info = {"action_mask": step.mask, **step.facts}
        return info | {f"_{key}": self._everywhere for key in info}

    def action_masks(self) -> NDArray[np.bool_]:
        """Return the present mask of each row, in which True marks a legal choice."""
        return self.games.last.mask.view(bool)

    def state(self, row: int) -> Any:
        """Return a copy of a row's position, as a bot in its seat would be given it."""
        environments = self.games.environments
        seat = self.games.last.facts["seat"][row]
        return environments[row // (self.num_envs // len(environments))].state(seat)

    def render(self) -> Any:
        """Return each game's position as text, or None unless ``render_mode`` is ``ansi``."""
        games = range(len(self.games.environments))
        return tuple(map(self.games.text, games)) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        """End the environment's threads. Gymnasium's ``close`` calls this."""
        if hasattr(self, "games"):  # which it lacks if it was refused
            self.games.close()
