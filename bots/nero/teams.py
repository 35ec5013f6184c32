"""The kinds of team: a set of agents, and whatever works on them as a population."""

from collections.abc import Callable
from typing import Any, ClassVar

from entrant.base.errors import InputError
from entrant.bots.nero.agents import Agent, Context, NeatAgent, agent_factory
from entrant.bots.nero.kinds import Kinds
from entrant.engines.nero.neat_settings import NeatSettings
from entrant.engines.nero.population import Organism, Population
from entrant.engines.nero.rules import TEAM_SIZE, Life

# From an agent's life so far, and its last whole one if it has had any.
Fitness = Callable[[Life, Life | None], float]

TEAM_KINDS: Kinds["Team"] = Kinds(__name__)


class Team:
    """A plain team, which does not evolve. The environment calls the hooks."""

    ai: ClassVar[str] = "none"

    def __init_subclass__(cls) -> None:
        cls.ai = vars(cls).get("ai", cls.__name__.lower())
        TEAM_KINDS.add(cls.ai, cls)

    def __init__(self, context: Context) -> None:
        self.context = context
        self.agents: list[Agent] = []
        self.dead: set[Agent] = set()
        self.training = False

    def create_agent(self, ai: str, *args: Any) -> Agent:
        self.agents.append(agent_factory(ai, self.context, *args))
        return self.agents[-1]

    def create_agents(self, ai: str, *args: Any) -> None:
        while len(self.agents) < TEAM_SIZE:
            self.create_agent(ai, *args)

    def start_training(self) -> None:
        self.training = True

    def stop_training(self) -> None:
        self.training = False

    def tick(self, life_of: Callable[[Agent], Life]) -> None:
        """Do the team's own work before each tick of training."""

    def is_episode_over(self, agent: Agent) -> bool:
        """Tell whether the team wants this agent's life to end now."""
        return False

    def note_life(self, agent: Agent, life: Life) -> None:
        """Take note that an agent's life has ended, or that its battle has."""

    def reset(self, agent: Agent) -> None:
        """Take note that an agent has respawned in training. It may be given another brain."""

    def kill_agent(self, agent: Agent) -> None:
        self.dead.add(agent)

    def is_destroyed(self) -> bool:
        return bool(self.agents) and len(self.dead) == len(self.agents)

    def reset_all(self) -> None:
        """Prepare the team for another battle."""
        self.dead.clear()


def team_factory(ai: str, context: Context) -> Team:
    """Make an empty team of the named kind. As in OpenNERO, an unknown name is a plain team."""
    return (TEAM_KINDS.find(ai) or Team)(context)


class RtNeatTeam(Team):
    """Replaces its worst brain now and then (rtNEAT), and breeds anew between battles (NEAT).

    ``settings`` and ``fitness`` may be changed before it is deployed.
    """

    ai = "rtneat"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.settings = NeatSettings()
        self.fitness: Fitness = self.mean_reward
        self._population: Population | None = None
        self._last_lives: dict[Agent, Life] = {}
        self._ages: dict[Agent, int] = {}  # before the present life
        self._doomed: Agent | None = None
        self._ticks = 0

    def mean_reward(self, life: Life, last: Life | None) -> float:
        """Return a life's mean reward.

        While it is too short to judge, the last life fills it up.
        """
        lacking = min(max(self.settings.min_lifetime - life.steps, 0), last.steps) if last else 0
        total = life.reward * life.steps + (last.reward * lacking if last else 0)
        return total / max(life.steps + lacking, 1)

    @property
    def evolving(self) -> list[NeatAgent]:
        """The agents that evolve. Any others, such as turrets, are left alone."""
        return [agent for agent in self.agents if isinstance(agent, NeatAgent)]

    @property
    def population(self) -> Population:
        agents = self.evolving
        if not agents:
            raise InputError("an rtneat team needs neat agents")
        if self._population is None or len(self._population.organisms) != len(agents):
            if len({agent.organism.genome.id for agent in agents}) < len(agents):
                for number, agent in enumerate(agents, 1):
                    old = agent.organism
                    agent.organism = Organism(old.genome._replace(id=number), old.fitness, old.age)
            organisms = [agent.organism for agent in agents]
            self._population = Population(organisms, self.settings, self.context.random)
        return self._population

    def start_training(self) -> None:
        """Judge every brain afresh, since the rewards may differ from when the team was saved."""
        super().start_training()
        self._population, self._doomed, self._ticks = None, None, 0
        self._ages.clear()
        self._last_lives.clear()

    def tick(self, life_of: Callable[[Agent], Life]) -> None:
        self._ticks += 1
        if self._ticks % self.settings.replace_every or not self.evolving:
            return
        population = self.population
        for agent in self.evolving:
            self._judge(agent, life_of(agent))
        worst = population.worst()
        self._doomed = next((agent for agent in self.evolving if agent.organism is worst), None)

    def _judge(self, agent: NeatAgent, life: Life) -> None:
        agent.organism.fitness = self.fitness(life, self._last_lives.get(agent))
        agent.organism.age = self._ages.get(agent, 0) + life.steps

    def is_episode_over(self, agent: Agent) -> bool:
        return agent is self._doomed

    def note_life(self, agent: Agent, life: Life) -> None:
        if isinstance(agent, NeatAgent):
            self._judge(agent, life)
            self._last_lives[agent], self._ages[agent] = life, agent.organism.age

    def reset(self, agent: Agent) -> None:
        if agent is self._doomed and isinstance(agent, NeatAgent):
            self._doomed = None
            self._renew(agent, self.population.replace(agent.organism))

    def reset_all(self) -> None:
        super().reset_all()
        if any(agent.organism.fitness > 0 for agent in self.evolving):
            population = self.population
            population.epoch()
            for agent, organism in zip(self.evolving, population.organisms, strict=True):
                self._renew(agent, organism)

    def _renew(self, agent: NeatAgent, organism: Organism) -> None:
        agent.adopt(organism)
        self._ages.pop(agent, None)
        self._last_lives.pop(agent, None)
