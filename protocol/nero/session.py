"""The game behind the socket: it obeys commands, and gives frames back. It has no sockets."""

from collections.abc import Callable
from random import Random

from entrant.base.errors import InputError, quote
from entrant.bots.interface import BotConfig
from entrant.bots.nero.agents import Agent, Context, NeatAgent, QLearningAgent, Turret
from entrant.bots.nero.catalogue import make_team
from entrant.bots.nero.environment import Environment, winner
from entrant.bots.nero.scene import Scene, parse_point
from entrant.bots.nero.team_file import file_rules, load_team
from entrant.bots.nero.teams import Team
from entrant.engines.nero.rules import BLUE, RED, RULES, Life
from entrant.protocol.nero.frames import Command, genome_frame
from entrant.protocol.nero.team_folder import TeamFolder

CHART_TICKS = 100
# The window charts the body with the highest id in its table, so the champion is sent as that.
CHART_BODY = 127
_SIDES = {"1": BLUE, "2": RED}
_NAMES = ("blue", "red")


class Session:
    def __init__(
        self, scene: Scene, rules: int, shelf: TeamFolder, seed: int, tell: Callable[[str], None]
    ) -> None:
        self.running = False
        self.owner: type[Agent] | None = None  # the user's class, which team files may name
        self.delay = 0.0  # seconds that SP adds to each tick
        self.outbox: list[bytes] = []  # for every window
        self._scene, self._usual_rules, self._folder, self._tell = scene, rules, shelf, tell
        self._random = Random(seed)
        self._battle_start = 0
        self._epsilon: float | None = None
        self._rebuild(rules, battle=False, teams={})

    @property
    def rules(self) -> int:
        return self.environment.world.rules

    def _rebuild(self, rules: int, *, battle: bool, teams: dict[int, Team]) -> None:
        self.environment: Environment = self._scene.build(rules, self._seed(), battle=battle)
        self.environment.on_life = self._report_life
        for side, team in teams.items():
            team.stop_training()
            self._enter(side, team)

    def _enter(self, side: int, team: Team) -> None:
        self.environment.deploy(side, team)
        if side == RED:  # it is there to be trained against
            team.stop_training()

    def _seed(self) -> int:
        return self._random.getrandbits(63)

    def obey(self, message: Command | dict[str, float]) -> None:
        """Carry out a command of the window, or set the reward weights.

        Raises InputError, with nothing changed. As in OpenNERO, unknown commands are ignored.
        """
        if not isinstance(message, Command):
            self._change(weights={**self._scene.weights, **message})
            return
        name, argument, from_panel = message
        stem, side = name[:-1], _SIDES.get(name[-1:])
        if name in ("pause", "resume"):
            self.running = name == "resume"
        elif name in ("rtneat", "qlearning"):
            bot = NeatAgent.ai if name == "rtneat" else name
            keeps_rival = not from_panel and RED in self.environment.teams
            rules = self.rules if keeps_rival else self._usual_rules
            for each in (BLUE, RED) if from_panel else (BLUE,):
                self.deploy(each, make_team(BotConfig(bot, seed=self._seed()), rules), from_panel)
        elif stem == "load" and side is not None:
            path = self._folder.locate(argument)
            team = load_team(path, file_rules(path) or self.rules, self._seed(), self.owner)
            self.deploy(side, team, from_panel)
        elif stem == "save" and side is not None:
            if side not in self.environment.teams:
                raise InputError(f"there is no {_NAMES[side]} team to save")
            self._folder.save(argument, self.environment.teams[side])
        elif stem == "spawn" and side is not None:
            self._change(spawns={**self._scene.spawns, side: parse_point(argument)})
        else:
            self._adjust(name, argument)

    def _adjust(self, name: str, argument: str) -> None:
        if name in ("HP", "LT"):
            self._change(**{"hitpoints" if name == "HP" else "lifetime": _count(argument, 10**9)})
        elif name == "SP":
            self.delay = 0.1 * (100 - _count(argument, 100)) / 100
        elif name == "EE":
            self._epsilon = _count(argument, 100) / 100
            self._set_exploration()
        elif name == "flag":
            self._change(flag=parse_point(argument) if argument.strip() else None)
        elif name == "wall":
            self.environment.world.add_wall(*(point := parse_point(argument, 4)))
            self._scene = self._scene._replace(walls=(*self._scene.walls, point))
        elif name == "turret":
            turret = Team(Context(self.rules, self._random))
            turret.create_agent(Turret.ai)
            self._scene.require_room_for_turret()
            self.environment.add_turret(turret, point := parse_point(argument))
            self._scene = self._scene._replace(turrets=(*self._scene.turrets, point))

    def _change(self, **fields: object) -> None:
        self._scene = self._scene._replace(**fields)  # type: ignore[arg-type]
        self._scene.apply(self.environment.world)

    def _set_exploration(self) -> None:
        for team in self.environment.teams.values():
            for agent in team.agents:
                if isinstance(agent, QLearningAgent) and self._epsilon is not None:
                    agent.learner.epsilon = self._epsilon

    def deploy(self, side: int, team: Team, battle: bool) -> None:
        """Put a team on the field.

        The world takes its rules, and a rival with other rules leaves.
        """
        rules, rival = team.context.rules, self.environment.teams.get(1 - side)
        if rival and rules != self.rules:
            self._tell(f"the {_NAMES[1 - side]} team is for the {self.rules} rules, so it leaves")
        if (rules, battle) != (self.rules, self.environment.world.battle):
            kept = {1 - side: rival} if rival and rules == self.rules else {}
            self._rebuild(rules, battle=battle, teams=kept)
        elif battle and rival:  # both start afresh
            self.environment.deploy(1 - side, rival)
        self._enter(side, team)
        self._set_exploration()
        self.running, self._battle_start = True, self.environment.world.ticks

    @property
    def busy(self) -> bool:
        teams = len(self.environment.teams)
        return self.running and teams >= (2 if self.environment.world.battle else 1)

    def tick(self) -> None:
        environment, world = self.environment, self.environment.world
        environment.tick()
        out_of_time = world.ticks - self._battle_start >= RULES[self.rules].battle_ticks
        if world.battle and (environment.battle_over or out_of_time):
            side, (blue, red) = winner(world), (world.standing(s)[1] for s in (BLUE, RED))
            result = "a tie" if side is None else f"{_NAMES[side]} wins"
            self._tell(f"battle over: {result}; damage taken: blue {blue}, red {red}")
            environment.next_battle()
            self._battle_start = world.ticks
        elif world.ticks % CHART_TICKS == 0 and BLUE in environment.teams:
            lives = [(environment.life_of(each), each) for each in environment.teams[BLUE].agents]
            life, agent = max(
                lives, key=lambda pair: (pair[0].steps >= CHART_TICKS, pair[0].reward)
            )
            self.outbox.append(genome_frame(self._id_of(agent), CHART_BODY, life, champion=True))

    def _report_life(self, unit: int, agent: Agent, life: Life) -> None:
        if unit < CHART_BODY:
            self.outbox.append(genome_frame(self._id_of(agent), unit, life))

    def _id_of(self, agent: Agent) -> int:
        if isinstance(agent, NeatAgent):
            return agent.organism.genome.id
        return self.environment.unit_of(agent)


def _count(text: str, most: int) -> int:
    text = text.strip()
    if not (text.isdecimal() and len(text) < 12 and int(text) <= most):
        raise InputError(f"{quote(text)} is not a whole number from 0 to {most}")
    return int(text)
