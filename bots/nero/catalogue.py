"""NERO's built-in teams, team files as models, and a team as a bot."""

import os
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from entrant.base.errors import InputError
from entrant.bots.games import Catalogue, Facts, Kind, ModelBot, ModelFile, ModelFreeBot, Options
from entrant.bots.interface import Bot, BotConfig, Turn
from entrant.bots.model import Model
from entrant.bots.nero.agents import Agent, Context, NeatAgent, make_agent
from entrant.bots.nero.team_file import USUAL_RULES, export_team, file_rules, load_team, team_json
from entrant.bots.nero.teams import RtNeatTeam, Team
from entrant.bots.settings import check_choices
from entrant.bots.trained_file import KIND, is_trained
from entrant.bots.user import class_arguments, is_class_spec, load_user_bot, user_class
from entrant.engines.nero.rules import RULES, TEAM_SIZE

_FOLDER = os.path.join(os.path.dirname(__file__), "models")
SHIPPED = {rules: os.path.join(_FOLDER, f"default-{rules}.json.gz") for rules in RULES}
DEFAULT_MODEL = SHIPPED[USUAL_RULES]

Sensors = Sequence[Sequence[float]]  # a row for each unit, which is empty for a dead one


def make_team(config: BotConfig, rules: int | None = None) -> Team:
    """Make a team from a file, a built-in kind of agent, or a user's subclass of Agent."""
    kind = agent_class(config)
    if kind is None:
        check_choices(config, "NERO", CATALOGUE.bots, [BotConfig().level])
    if kind is None and (config.model_options or (config.model and config.bot != "default")):
        raise InputError("a NERO team takes no options, and only the default bot a file")
    if config.model and config.model_options:
        raise InputError("the agents of a team file take no options")
    if config.model or config.bot == "default":
        return load_team(config.model or SHIPPED[rules or USUAL_RULES], rules, config.seed, kind)
    context = Context(rules or USUAL_RULES, Random(config.seed))
    team = RtNeatTeam(context) if config.bot == NeatAgent.ai else Team(context)
    if kind:  # not by its name, which another version of it may have too
        arguments = class_arguments(kind, config)
        team.agents = [make_agent(kind, context, **arguments) for _ in range(TEAM_SIZE)]
    else:
        team.create_agents(config.bot)
    return team


def agent_class(config: BotConfig) -> type[Agent] | None:
    """Load the user's subclass of Agent, if the bot is one. Team files then know its name."""
    found = user_class(config) if is_class_spec(config.bot) else None
    return found if isinstance(found, type) and issubclass(found, Agent) else None


def common_rules(paths: Sequence[str], given: int | None) -> int:
    """Return the rules that are given, or else those that the team files need."""
    needs = {file_rules(path): path for path in paths}
    needs.pop(None, None)
    for rules, path in needs.items():
        if rules != (given := given or rules):
            raise InputError(
                f"{path}: this team is for the {rules} rules, not for those of {given}"
            )
    return given or USUAL_RULES


class TeamBot:
    """A team outside a world. Its rewards are all 0, and its units have one life."""

    def __init__(self, team: Team) -> None:
        self._brains = [agent.brain for agent in team.agents]
        self._reward: float | None = None

    def choose(self, state: Sensors, turn: Turn, /) -> list[list[float]]:
        brains, reward, self._reward = self._brains, self._reward, 0.0
        return [
            brains[n % len(brains)].act(row, reward) if row else [] for n, row in enumerate(state)
        ]


def make_builtin(config: BotConfig, rules: int | None = None) -> Bot[Sensors, Any]:
    """Make a team that plays as one bot under these rules, or load a user's bot."""
    if not is_one_bot(config):
        return TeamBot(make_team(config, rules))
    if is_class_spec(config.bot):
        return load_user_bot(config)
    from entrant.bots.nero.trained import trained_team

    return trained_team(config, rules)


def is_one_bot(config: BotConfig) -> bool:
    """Tell whether one bot answers for all the units at once, in place of an agent for each."""
    if is_class_spec(config.bot):
        return agent_class(config) is None
    return config.bot == "default" and is_trained(config.model or "")


def _load(file: ModelFile, options: Options) -> Model:
    team = load_team(file.path)
    if options:
        raise InputError(f"{file.path}: converting a model for nero takes no --model-option")
    return team_json(team)


def _export(path: str, out: str, options: Options) -> None:
    team = load_team(path)
    if options:
        raise InputError("a NERO team takes no options")
    export_team(out, team)


def _describe(file: ModelFile, options: Options) -> Facts:
    team = load_team(file.path)
    genomes = [agent.organism.genome for agent in team.agents if isinstance(agent, NeatAgent)]
    return {
        "game": "nero",
        "kind": "team",
        "rules": file_rules(file.path) or "either",
        "team_ai": team.ai,
        "agents": dict(Counter(agent.ai for agent in team.agents)),
        "distinct_genomes": len({genome[1:] for genome in genomes}) or None,
        "most_nodes": max((len(genome.nodes) for genome in genomes), default=None),
        "most_genes": max((len(genome.genes) for genome in genomes), default=None),
    }


class _Teams(Catalogue):
    own_classes = True  # a subclass of Agent makes a team

    def make_builtin(self, config: BotConfig) -> Bot[Sensors, Any]:
        return make_builtin(config)


CATALOGUE = _Teams(
    "NERO",
    bots={
        "default": ModelBot(DEFAULT_MODEL),
        **dict.fromkeys(("random", "neat", "qlearning", "turret"), ModelFreeBot(make_builtin)),
    },
    kinds={
        "team": Kind({"default": lambda file, config: make_builtin(config)}, _describe, _load),
        KIND: "entrant.bots.nero.trained:KIND",
    },
    # Every form of team is read by load_team.
    read=lambda path: ModelFile(path, KIND if is_trained(path) else "team"),
    exports=dict.fromkeys((".txt", ".pop", ".gz"), _export),
    suffixes=(".txt", ".pop"),
)
