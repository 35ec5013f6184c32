"""Puts teams into a world, and calls their hooks. It knows nothing of any agent's insides."""

from collections.abc import Callable, Sequence

from entrant.bots.nero.agents import Agent
from entrant.bots.nero.teams import Team
from entrant.engines.nero.rules import BLUE, RED, Life
from entrant.engines.nero.world import World


class Environment:
    """Runs two teams in a world.

    Walls, the flag, spawn points, limits and reward weights are set on ``world``.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self.teams: dict[int, Team] = {}
        self.on_life: Callable[[int, Agent, Life], None] = lambda unit, agent, life: None
        self._units: dict[Agent, int] = {}
        self._agents: dict[int, tuple[Team, Agent]] = {}
        self._posts: list[tuple[Team, Sequence[float]]] = []

    def deploy(self, side: int, team: Team) -> None:
        if side in self.teams:
            self.teams[side].stop_training()
        self.teams[side] = team
        team.dead.clear()
        self._spawn(side)
        if not self.world.battle:
            team.start_training()

    def add_turret(self, turret: Team, at: Sequence[float]) -> None:
        """Add a turret, which is a team of one that fights beside whichever team is red."""
        self._add(RED, turret, turret.agents[0], at)
        self._posts.append((turret, at))

    def _spawn(self, side: int) -> None:
        for unit in self.world.units(side):
            del self._units[self._agents.pop(unit.id)[1]]
        self.world.clear(side)
        for agent in self.teams[side].agents:
            self._add(side, self.teams[side], agent, None)
        for turret, at in self._posts if side == RED else []:
            self._add(side, turret, turret.agents[0], at)

    def _add(self, side: int, team: Team, agent: Agent, at: Sequence[float] | None) -> None:
        unit = self._units[agent] = self.world.add(side, agent.brain, at, fixed=agent.fixed)
        self._agents[unit] = team, agent

    def unit_of(self, agent: Agent) -> int:
        return self._units[agent]

    def life_of(self, agent: Agent) -> Life:
        return self.world.life(self._units[agent])

    def tick(self, *, record: bool = False) -> None:
        world = self.world
        for team in self.teams.values():
            if team.training:
                team.tick(self.life_of)
            for agent in filter(team.is_episode_over, team.agents):
                world.retire(self._units[agent])
        for unit in world.tick(record=record):
            (team, agent), life = self._agents[unit], world.life(unit, last=True)
            team.note_life(agent, life)
            self.on_life(unit, agent, life)
            if world.battle:
                team.kill_agent(agent)
            else:
                team.reset(agent)
                world.set_brain(unit, agent.brain)

    @property
    def battle_over(self) -> bool:
        return any(team.is_destroyed() for team in self.teams.values())

    def next_battle(self) -> None:
        for side, team in self.teams.items():
            for agent in team.agents:
                if agent not in team.dead:
                    team.note_life(agent, self.life_of(agent))
            team.reset_all()
            self._spawn(side)


def winner(world: World) -> int | None:
    """Return the side that has taken less damage."""
    blue, red = (world.standing(side)[1] for side in (BLUE, RED))
    return None if blue == red else BLUE if blue < red else RED
