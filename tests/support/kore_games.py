"""Small Kore positions, and games between bots in this process."""

from entrant.bots.interface import BotConfig, Turn
from entrant.bots.kore.catalogue import make_builtin
from entrant.engines.kore.game import Game
from entrant.engines.kore.state import State
from entrant.protocol.kore.episode import episode_text, step_entry

NORTH, EAST, SOUTH, WEST = range(4)


def cell(row, column):
    return row * 21 + column


def board(yards=(), fleets=(), banks=(0, 0), kore=None, sea=0, step=100, **configuration):
    """A shipyard is (owner, cell, ships, age), and a fleet (owner, cell, cargo, ships, heading,
    plan). Their ids are 0-1, 0-2 and so on, and 1-1, 1-2 and so on."""
    players = [[bank, {}, {}] for bank in banks]
    for kind, pieces in enumerate((yards, fleets)):
        for serial, (owner, *fields) in enumerate(pieces, 1):
            players[owner][1 + kind][f"{kind}-{serial}"] = fields
    cells = [(kore or {}).get(at, sea) for at in range(configuration.get("size", 21) ** 2)]
    return State({"kore": cells, "players": players, "step": step}, configuration)


def play(state, *names, steps=None, **config):
    """None is a player that never acts. Returns the game, and its episode as text."""
    game, bots = Game(state), [name and make_builtin(BotConfig(name, **config)) for name in names]
    entries = [step_entry(game, [{}] * len(bots), [60] * len(bots))]
    while not game.over and len(entries) != steps:
        actions = [bot.choose(state, Turn()) if bot else {} for state.me, bot in enumerate(bots)]
        game.step(actions)
        entries.append(step_entry(game, actions, [60] * len(bots)))
    return game, episode_text(game, entries, [str(name) for name in names])
