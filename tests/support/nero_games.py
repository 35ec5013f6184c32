"""Small NERO worlds, genomes and frames."""

from random import Random

from entrant.bots.nero.agents import Context
from entrant.bots.nero.teams import team_factory
from entrant.engines.nero.brains import Brain
from entrant.engines.nero.world import World

STILL = [0.5, 0.5, 0, 0]


def world_with(*bodies, rules=2015, battle=False):
    """A body is (team, x, y, heading). Returns the world and their ids."""
    world, ids = World(rules, battle=battle), []
    for team, x, y, heading in bodies:
        ids.append(world.add(team, Brain()))
        world.arrange(ids[-1], (x, y, 2), (x, y), heading)
    return world, ids


def new_team(team_ai="rtneat", agent_ai="neat", *args, rules=2015, seed=1):
    team = team_factory(team_ai, Context(rules, Random(seed)))
    team.create_agents(agent_ai, *args)
    return team


def frame(payload, length=None):
    return (length or len(payload)).to_bytes(4) + payload


def command(name, argument=""):
    """As the Java window writes it: the length in UTF-8, and the low byte of each character."""
    text = (
        '<message>\n   <content class="edu.utexas.cs.nn.opennero.Command" '
        f'command="{name}" arg="{argument}"/>\n</message>'
    )
    return frame(bytes(ord(letter) & 255 for letter in text), len(text.encode()))


def weights(**values):
    entries = "".join(f'<entry dimension="{k.upper()}">{v}</entry>' for k, v in values.items())
    kind = "edu.utexas.cs.nn.opennero.shaping.FitnessWeights"
    return frame(f'<message><content class="{kind}">{entries}</content></message>'.encode())
