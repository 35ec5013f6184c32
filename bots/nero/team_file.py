"""Team files: OpenNERO's JSON, the text of 2011, and an ONNX net for all units."""

import base64
import json
import re
from itertools import count, cycle, islice
from random import Random
from typing import Any

from entrant.base import formats
from entrant.base.errors import InputError, WrongGameError, quote, reading, showing_users_failures
from entrant.base.files import own_form, parse_json, read_own, read_stored, write_atomically
from entrant.base.limits import MAX_TEAM_LINES
from entrant.base.settings_file import parse_settings
from entrant.base.unread import MAX_NAMED, hint, warn, warn_of_unknown
from entrant.bots.model import FORMAT, is_onnx
from entrant.bots.nero.agents import (
    AGENT_KINDS,
    Agent,
    Context,
    NeatAgent,
    OnnxAgent,
    RandomAgent,
    Turret,
    is_built_in,
    make_agent,
)
from entrant.bots.nero.genome_text import (
    RECORDS,
    Stray,
    genome_lines,
    organism_strays,
    parse_genomes,
    parse_organism,
    rules_of,
)
from entrant.bots.nero.teams import TEAM_KINDS, RtNeatTeam, Team
from entrant.engines.nero.genome import Genome
from entrant.engines.nero.population import Organism
from entrant.engines.nero.rules import RULES, TEAM_SIZE

USUAL_RULES = 2015
_TEXT_SUFFIXES = (".txt", ".pop")
_RECORDS = (*RECORDS, "organism", "/*")
_USERS_CLASS = "users_class"  # tells a user's agent from the built-in one of the same name
_AGENT_KEYS = ("agent_ai", "args", "args_of", "memory", _USERS_CLASS)
_LONG_ARG = 1000  # characters, from which a repeated arg is written only once

Json = dict[str, Any]


def load_team(
    path: str, rules: int | None = None, seed: int = 0, owner: type[Agent] | None = None
) -> Team:
    """Load a team from a file.

    A team that suits either rule set takes ``rules``, and one for the other set is refused. A class
    name in the file is first looked for in the user's class ``owner`` and the classes defined
    beside it.
    """
    fields = _read_fields(path)
    with reading(path):
        own = _rules_of(fields)
        if own and rules and own != rules:
            raise InputError(f"this team is for the {own} rules, not for those of {rules}")
        _warn_of_names(path, fields)  # first, since a misspelt kind makes its args wrong
        team = team_from_json(fields, Context(own or rules or USUAL_RULES, Random(seed)), owner)
        for number, (entry, agent) in enumerate(
            zip(fields["agents"], team.agents, strict=False), 1
        ):
            _warn_of_unused(f"{path}: agent {number}", entry, agent)
    return team


def _warn_of_names(path: str, fields: Json) -> None:
    entries = [entry for entry in fields["agents"][:TEAM_SIZE] if isinstance(entry, dict)]
    _warn_of_surplus(path, len(fields["agents"]), "agents")
    warn_of_unknown(path, fields, ("team_ai", "agents", "entrant"))
    warn_of_unknown(f"{path}: entrant", fields.get("entrant", {}), ("version", "rules"))
    keys = {k: None for each in entries for k in each if not isinstance(each[k], Genome)}
    warn_of_unknown(f"{path}: agents", keys, _AGENT_KEYS)
    if (name := _name(fields, "team_ai")) not in ("", Team.ai) and not TEAM_KINDS.find(name):
        nearest = hint(name, [Team.ai, *TEAM_KINDS.built_in])
        warn(f"{path}: the unknown team_ai {quote(name)} plays as {quote(Team.ai)}{nearest}")
    for name in dict.fromkeys(_name(entry, "agent_ai") for entry in entries):
        if name and not AGENT_KINDS.find(name):
            nearest = hint(name, AGENT_KINDS.built_in)
            warn(f"{path}: the unknown agent_ai {quote(name)} plays as 'neat'{nearest}")


def _warn_of_surplus(path: str, found: int, things: str) -> None:
    if found > TEAM_SIZE:
        warn(f"{path}: only the first {TEAM_SIZE} of its {found:,} {things} play")


def _warn_of_unused(place: str, entry: Json, agent: Agent) -> None:
    if args := entry.get("args"):
        if "args_of" in entry or type(agent) in (Turret, RandomAgent):
            warn(f'{place}: its "args" are passed over')
        elif type(agent) is NeatAgent:
            for stray in organism_strays(args)[:1]:
                _warn_of_stray(place, stray)
    if entry.get("memory") is not None and type(agent).recall is Agent.recall:
        warn(f'{place}: its "memory" is passed over, since {quote(agent.ai)} keeps none')


def _warn_of_stray(place: str, stray: Stray) -> None:
    number, line = stray
    word = line.split(None, 1)[0]
    cause = ", since it is no line of a genome" if word.lower() in RECORDS else hint(word, RECORDS)
    warn(f"{place}: line {number}: {quote(line.strip())} is passed over{cause}")


def rules_named(given: object) -> int:
    """Return the year of a rule set, which a file may give as a number or as text."""
    for year in RULES:
        if given == year or str(given).strip() == str(year):
            return year
    raise InputError(f"the rules are 2011 or 2015, not {quote(given)}")


def file_rules(path: str) -> int | None:
    """Return the year of the rules that a team file needs, or None if it suits both."""
    fields = _read_fields(path)
    with reading(path):
        return _rules_of(fields)


def is_only_team(path: str) -> bool:
    """Tell whether a file holds a team and nothing else, so that overwriting it loses no more."""
    try:
        if is_onnx(path) or not load_team(path).agents:
            return False
        text = read_own(path)
    except InputError:
        return False
    if text.lstrip().startswith("{"):
        fields = parse_json(path, text)
        return "team_ai" in fields and all(
            "agent_ai" in agent for agent in fields["agents"][:TEAM_SIZE]
        )
    return all(line.split()[0].lower() in _RECORDS for line in text.splitlines() if line.strip())


def _read_fields(path: str) -> Json:
    if is_onnx(path):
        from entrant.bots.nero.policy import Policy  # numpy is slow to load

        data = read_stored(path)
        agent = {"agent_ai": OnnxAgent.ai, "args": [base64.b64encode(data).decode()]}
        return {"agents": [agent] * TEAM_SIZE, "entrant": {"rules": Policy(path, data).rules}}
    text = read_own(path)
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    if text.lstrip().startswith("{"):
        fields = parse_settings(path, text)
        if fields.get("format") == FORMAT:
            found = quote(fields.get("game"))
            raise WrongGameError(f"{path}: expected a team for nero, found a model for {found}")
        if "agents" not in fields:
            raise WrongGameError(f'{path}: not a NERO team: it has no "agents"')
        return dict(fields)
    with reading(path):
        genomes = _text_genomes(path, text)
    if not genomes:
        raise WrongGameError(f"{path}: not a NERO team: it is not JSON and holds no genome")
    agents = [{"genome": genome} for genome in islice(cycle(genomes), TEAM_SIZE)]
    return {"team_ai": RtNeatTeam.ai, "agents": agents}


def _text_genomes(path: str, text: str) -> list[Genome]:
    if not (starts := text.lower().count("genomestart")):
        return []
    if text.count("\n") > MAX_TEAM_LINES:
        raise InputError(f"longer than the limit of {MAX_TEAM_LINES:,} lines")
    strays = count()

    def on_stray(stray: Stray) -> None:
        if next(strays) < MAX_NAMED:
            _warn_of_stray(path, stray)

    lines = (found[1] for found in re.finditer(r"(.+|(?=\n))\n?", text))  # not all at once
    genomes = list(islice(parse_genomes(lines, on_stray), TEAM_SIZE))
    if (more := next(strays) - MAX_NAMED) > 0:
        warn(f"{path}: {more} more lines are passed over")
    if len(genomes) == TEAM_SIZE:
        _warn_of_surplus(path, starts, "genomes")
    return genomes


def _rules_of(fields: Json) -> int | None:
    ours = formats.TEAM.upgrade({"version": 1, **fields.get("entrant", {})})
    if "rules" in ours:
        return rules_named(ours["rules"])
    for number, agent in enumerate(fields["agents"][:TEAM_SIZE], 1):
        with reading(f"agent {number}"):
            if isinstance(agent.get("genome"), Genome):
                return rules_of(agent["genome"])
            if "genomestart" in str(agent.get("args")).lower():
                return rules_of(parse_organism(agent["args"]).genome)
    return None


def team_from_json(fields: Json, context: Context, owner: type[Agent] | None = None) -> Team:
    with showing_users_failures():
        kind = TEAM_KINDS.find(_name(fields, "team_ai"), AGENT_KINDS.module_of(owner)) or Team
        team = kind(context)
    entries = fields["agents"][:TEAM_SIZE]
    if not entries:
        raise InputError("the team has no agents")
    for number, entry in enumerate(entries, 1):
        with reading(f"agent {number}"), showing_users_failures():
            agent = _add_agent(team, entry, _args(entry, entries), owner)
            if isinstance(entry.get("genome"), Genome) and isinstance(agent, NeatAgent):
                agent.adopt(Organism(entry["genome"]))
            if entry.get("memory") is not None:
                agent.recall(entry["memory"])
    return team


def _args(entry: Json, entries: list[Json]) -> list[Any]:
    args = entry.get("args", [])
    if "args_of" in entry:
        if entry["args_of"] not in range(-len(entries), len(entries)):
            raise InputError(
                f'"args_of" counts the agents from 0, so is not {quote(entry["args_of"])}'
            )
        args = entries[int(entry["args_of"])]["args"]
    if not isinstance(args, list):
        raise InputError('"args" must be a list')
    return args


def _add_agent(team: Team, entry: Json, args: list[Any], owner: type[Agent] | None) -> Agent:
    name = _name(entry, "agent_ai")
    kind = AGENT_KINDS.find(name, AGENT_KINDS.module_of(owner))
    if owner and owner.ai == name:
        kind = owner
    if entry.get(_USERS_CLASS) is False:
        kind = AGENT_KINDS.find(name)
    elif entry.get(_USERS_CLASS) and (kind is None or is_built_in(kind)):
        kind = AGENT_KINDS.find_users(name)
        if kind is None:
            raise InputError(
                f"{quote(name)} is a class of your own here; load it with --bot FILE.py:CLASS"
            )
    if kind is None or kind is AGENT_KINDS.find(name):
        return team.create_agent(name, *args)
    team.agents.append(make_agent(kind, team.context, *args))
    return team.agents[-1]


def _name(fields: Json, key: str) -> str:
    return str(fields.get(key, "")).strip().lower()


def team_json(team: Team) -> Json:
    agents: list[Json] = []
    firsts: dict[str, int] = {}
    users_names = {agent.ai for agent in team.agents if not is_built_in(type(agent))}
    for number, agent in enumerate(team.agents):
        args, memory = agent.args(), agent.memory()
        entry: Json = {"agent_ai": agent.ai, "args": args}
        if len(args) == 1 and isinstance(args[0], str) and len(args[0]) > _LONG_ARG:
            first = firsts.setdefault(args[0], number)
            entry = entry if first == number else {"agent_ai": agent.ai, "args_of": first}
        if agent.ai in users_names and agent.ai in AGENT_KINDS.built_in:
            entry[_USERS_CLASS] = not is_built_in(type(agent))
        agents.append(entry if memory is None else {**entry, "memory": memory})
    ours = {"version": formats.TEAM.version, "rules": team.context.rules}
    return {"team_ai": team.ai, "agents": agents, "entrant": ours}


def save_team(path: str, team: Team) -> None:
    """Save a team as JSON, or as text if the name ends in .txt or .pop. A further .gz packs it."""
    if path.lower().endswith(".onnx"):
        raise InputError(f"{path}: a team is saved as JSON or text, not as ONNX")
    if _is_text(path):
        genomes = [agent.organism.genome for agent in team.agents if isinstance(agent, NeatAgent)]
        if len(genomes) < len(team.agents):
            raise InputError(f"{path}: the text form holds only neat agents; save it as .json")
        text = "\n\n".join("\n".join(genome_lines(genome)) for genome in genomes)
    else:
        text = json.dumps(team_json(team), indent=1)
    write_atomically(path, own_form(path, f"{text}\n"))


def _is_text(path: str) -> bool:
    return path.lower().removesuffix(".gz").endswith(_TEXT_SUFFIXES)


def export_team(path: str, team: Team) -> None:
    """Save a team, with a warning of what the text form cannot hold."""
    save_team(path, team)
    organisms = [agent.organism for agent in team.agents if isinstance(agent, NeatAgent)]
    lost = [f"the team_ai {quote(team.ai)}"] * (team.ai != RtNeatTeam.ai)
    lost += ["the genomes' fitness and age"] * any(each.fitness or each.age for each in organisms)
    if lost and _is_text(path):
        warn(f"{path}: leaves out {', '.join(lost)}")


def clone_team(genome: Genome, context: Context) -> Team:
    """Make a whole team of clones of one genome."""
    return genome_team([genome] * TEAM_SIZE, context)


def genome_team(genomes: list[Genome], context: Context) -> Team:
    """Make a team with a unit for each genome."""
    agents = [{"genome": genome._replace(id=number)} for number, genome in enumerate(genomes, 1)]
    return team_from_json({"team_ai": RtNeatTeam.ai, "agents": agents}, context)
