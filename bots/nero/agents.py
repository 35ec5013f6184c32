"""The kinds of agent. A new kind is one subclass of Agent, with a name in ``ai``."""

import base64
import struct
from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple

from entrant.base.errors import InputError, showing_users_failures
from entrant.bots.nero.genome_text import organism_lines, parse_organism, require_fit
from entrant.bots.nero.kinds import Kinds
from entrant.engines.nero.brains import Brain, PythonBrain, RandomBrain
from entrant.engines.nero.breeding import Breeder
from entrant.engines.nero.genome import blank_genome
from entrant.engines.nero.neat_settings import NeatSettings
from entrant.engines.nero.network import Network
from entrant.engines.nero.population import Organism
from entrant.engines.nero.qlearning import TableLearner, TileLearner
from entrant.engines.nero.rules import RULES, SENSORS

FIRST_MUTATION_POWER = 1.0
_ENTRY, _WEIGHT = struct.Struct("<QHf"), struct.Struct("<f")

AGENT_KINDS: Kinds["Agent"] = Kinds(__name__)


class Context(NamedTuple):
    """What every agent and team is made with."""

    rules: int
    random: Random


class Agent:
    """Drives one unit. A subclass defines ``act``, or sets ``brain`` to a compiled one.

    ``ai`` is its name in team files, by default the class's in lower case. If ``fixed`` is true it
    is a turret, whose life never ends::

        class Charger(Agent):
            def act(self, sensors, reward):
                return [1.0, 0.5 + sensors[10] - sensors[13], 1.0, 0.0]
    """

    ai: ClassVar[str]
    fixed = False

    def __init_subclass__(cls) -> None:
        cls.ai = vars(cls).get("ai", cls.__name__.lower())
        AGENT_KINDS.add(cls.ai, cls)

    def __init__(self, context: Context, *args: Any) -> None:
        self.context = context
        self.brain: Brain = PythonBrain(self.act, self.end)

    def act(self, sensors: list[float], reward: float | None) -> Sequence[float]:
        """Return this tick's outputs, given the 18 sensors: speed, turn, fire and ignore friends.

        All are from 0 to 1. ``reward`` is for the step before, and None in a new life.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a method act(sensors, reward)")

    def end(self, reward: float) -> None:
        """Receive the last reward of a life that has ended. Override this if your agent learns."""

    def args(self) -> list[Any]:
        """Return the constructor's arguments as JSON values, which a team file stores."""
        return []

    def memory(self) -> Any:
        """Return what a team file should store beyond its ``args``, as a JSON value or None."""

    def recall(self, memory: Any) -> None:
        """Restore what ``memory`` returned, when the agent is loaded from a team file."""


def agent_factory(ai: str, context: Context, *args: Any) -> Agent:
    """Make a built-in agent, or else a user's. As in OpenNERO, an unknown name means ``neat``."""
    return make_agent(AGENT_KINDS.find(ai) or NeatAgent, context, *args)


def make_agent(kind: type[Agent], context: Context, /, *args: Any, **keywords: Any) -> Agent:
    """Make an agent. A failure of a user's class is reported as that class's, not a file's."""
    if is_built_in(kind):
        return kind(context, *args)
    try:
        with showing_users_failures():
            agent = kind(context, *args, **keywords)
    except TypeError as error:  # the call itself: the constructor takes other arguments
        raise InputError(f"{kind.__name__}(context, *args): {error}") from None
    if not hasattr(agent, "brain"):
        raise InputError(f"{kind.__name__}.__init__ must call super().__init__(context)")
    return agent


def is_built_in(kind: type[Agent]) -> bool:
    return kind.__module__ == __name__


class NeatAgent(Agent):
    """Acts by a NEAT network. It knows nothing of evolution, so it can be on any team."""

    ai = "neat"

    def __init__(self, context: Context, *lines: Any) -> None:
        super().__init__(context)
        if lines:
            organism = parse_organism(lines)
        else:
            blank = blank_genome(SENSORS + 1, RULES[context.rules].outputs)
            breeder = Breeder([blank], NeatSettings(), context.random)
            organism = Organism(breeder.mutate_weights(blank, FIRST_MUTATION_POWER))
        self.adopt(organism)

    def adopt(self, organism: Organism) -> None:
        require_fit(organism.genome, self.context.rules)
        self.organism, self.brain = organism, Network(organism.genome, self.context.rules)

    def args(self) -> list[Any]:
        return organism_lines(self.organism)


class QLearningAgent(Agent):
    """Learns by Q-learning, with a table or with tile coding.

    Its args are gamma, alpha, epsilon, action levels, sensor levels, tiles and weights.
    """

    ai = "qlearning"
    DEFAULTS = (0.8, 0.8, 0.1, 3, 5, 0, 0)

    def __init__(self, context: Context, *args: Any) -> None:
        super().__init__(context)
        if len(args) > len(self.DEFAULTS):
            raise InputError(f"a qlearning agent takes at most {len(self.DEFAULTS)} args")
        self._args: list[Any] = [*args, *self.DEFAULTS[len(args) :]]
        gamma, alpha, epsilon, *sizes = self._args
        kind, sizes = (TileLearner, sizes[2:]) if sizes[2] else (TableLearner, sizes[:2])
        outputs, seed = RULES[context.rules].outputs, context.random.getrandbits(64)
        self.learner = self.brain = kind(gamma, alpha, epsilon, sizes[0], sizes[1], outputs, seed)

    def args(self) -> list[Any]:
        return [*self._args[:2], self.learner.epsilon, *self._args[3:]]

    def memory(self) -> str:
        if isinstance(self.learner, TableLearner):
            data = b"".join(_ENTRY.pack(*entry) for entry in self.learner.table())
        else:
            data = b"".join(map(_WEIGHT.pack, self.learner.weights()))
        return base64.b64encode(data).decode()

    def recall(self, memory: Any) -> None:
        layout = _ENTRY if isinstance(self.learner, TableLearner) else _WEIGHT
        try:
            rows = list(layout.iter_unpack(base64.b64decode(memory, validate=True)))
        except (ValueError, TypeError, struct.error):
            raise InputError("its memory is damaged") from None
        if isinstance(self.learner, TableLearner):
            self.learner.load(rows)
        else:
            self.learner.load([weight for (weight,) in rows])


class Turret(Agent):
    """An agent that turns on the spot and fires."""

    ai = "turret"
    fixed = True

    def __init__(self, context: Context, *args: Any) -> None:
        super().__init__(context)
        self.brain = Brain()
        self.brain.hold([0.5, 0.75, 1, 0])


class RandomAgent(Agent):
    ai = "random"

    def __init__(self, context: Context, *args: Any) -> None:
        super().__init__(context)
        self.brain = RandomBrain(context.random.getrandbits(64))


class OnnxAgent(Agent):
    """Acts by an ONNX net, which its one arg holds in base64, so that a team file is complete."""

    ai = "onnx"

    def __init__(self, context: Context, *args: Any) -> None:
        from entrant.bots.nero.policy import policy_from_text  # numpy is slow to load

        super().__init__(context)
        if len(args) != 1 or not isinstance(args[0], str):
            raise InputError("an onnx agent takes one arg: the net in base64")
        self._text, self._policy = args[0], policy_from_text(args[0])
        if self._policy.rules != context.rules:
            raise InputError(f"its net is for the {self._policy.rules} rules")

    def act(self, sensors: list[float], reward: float | None) -> Sequence[float]:
        return self._policy.outputs(sensors)

    def args(self) -> list[Any]:
        return [self._text]
