"""Agents that decide by what they see alone, and ways to play them."""

import json
import random

import numpy

from entrant.api import play_match
from entrant.protocol.kaggle.package import package, registered

_NUMBERS = """
import json, os
path = os.environ.get("ENTRANT_PARAMS")
shift = json.load(open(path))["shift"] if path else 0
"""
CONNECTX = """
def agent(obs, config):
    free = [column for column in range(config.columns) if not obs.board[column]]
    return free[(obs.step * obs.mark + shift) % len(free)]
"""
HALITE = """
def agent(obs):
    bank, yards, ships = obs.players[obs.player]
    ways = ["NORTH", "EAST", "EAST", "SOUTH", "WEST"]
    moving = [ship for ship, (cell, _) in ships.items() if obs.halite[cell] < 100]
    orders = {s: ways[(obs.step + ships[s][0] + obs.player + shift) % 5] for s in moving}
    orders |= {ship: "CONVERT" for ship in ships if not yards}
    return orders | {yard: "SPAWN" for yard in yards if obs.step % 4 == 1}
"""
GEESE = """
last = None
def agent(obs, config):
    global last
    rows, columns, food = config.rows, config.columns, obs.food[(obs.index + shift) % 2]
    row, column = divmod(obs.geese[obs.index][0], columns)
    ways = {"NORTH": (-1, 0), "EAST": (0, 1), "SOUTH": (1, 0), "WEST": (0, -1)}
    def cost(way):
        down, right = ways[way]
        cell = (row + down) % rows * columns + (column + right) % columns
        unsafe = (-down, -right) == ways.get(last) or any(cell in goose for goose in obs.geese)
        return unsafe, abs(cell // columns - food // columns) + abs(cell % columns - food % columns)
    last = min(ways, key=cost)
    return last
"""
# By environment: an agent, the number of seats, and settings that keep a game short.
GAMES = {
    "connectx": (_NUMBERS + CONNECTX, 2, {}),
    "halite": (_NUMBERS + HALITE, 4, {"episodeSteps": 16, "size": 11}),
    "hungry_geese": (_NUMBERS + GEESE, 4, {"episodeSteps": 30}),
}


def write(folder, name, text):
    (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return str(path)


def loaded(text):
    """Make an agent with globals of its own."""
    exec(text, names := {})
    return names["agent"]


def official(name, agents, configuration=(), seed=1):
    """Play by ``env.run``, and return the episode as it would be saved."""
    registered(name)  # Hungry Geese of this version needs a mend to run on Python 3.11
    seeded = {"randomSeed": seed} if name == "halite" else {}
    env = package().make(name, {**dict(configuration), **seeded})
    random.seed(seed)
    numpy.random.seed(seed)
    env.run(agents)
    return json.loads(json.dumps(env.toJSON(), sort_keys=True))


def played(folder, name, players, games=1, **options):
    """Play a match. Returns its results, its journal's games and their episodes."""
    out = folder / f"run-{len(list(folder.glob('run-*')))}"
    results = play_match(f"kaggle:{name}", players, games, out=out, **options)
    entries = list(map(json.loads, (out / "journal.jsonl").read_text().splitlines()))[1:]
    return results, entries, [json.loads(p.read_text()) for p in sorted(out.glob("game-????.json"))]
