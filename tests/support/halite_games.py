"""Small Halite positions, and games between bots in this process."""

from entrant.bots.halite.catalogue import make_builtin
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.halite.pieces import Dropoff, Ship
from entrant.engines.halite.start import new_game
from entrant.engines.halite.state import State
from entrant.protocol.halite.recorder import Recorder

SHIPYARDS = [(2, 2), (13, 13), (2, 13), (13, 2)]


def position(ships=(), cells=(), banks=(5000, 5000), dropoffs=(), turn=1, sea=0, **constants):
    """A 16x16 sea that is not quite bare. A ship is (owner, x, y, cargo), numbered in order."""
    state = State([[sea] * 16] * 16, SHIPYARDS[: len(banks)], {"MAX_TURNS": 400, **constants})
    state.set_halite([(8, 15, 1), *cells])
    fleet = [Ship(number, *ship) for number, ship in enumerate(ships)]
    ports = [Dropoff(number, *port) for number, port in enumerate(dropoffs)]
    return state.arrange(turn, banks, fleet, ports)


def places(state):
    return {ship.id: (ship.x, ship.y, ship.cargo) for ship in state.ships()}


def banks(state):
    return [player.bank for player in state.players()]


def short_game(players=2, side=16, turns=60, seed=3, **constants):
    return new_game(
        seed, players, (side, side), {"MIN_TURNS": turns, "MAX_TURNS": turns, **constants}
    )


def play(state, *names, **config):
    """None is a player that never acts. Fails on any ejection or unpaid move."""
    bots = [name and make_builtin(BotConfig(name, **config)) for name in names]
    recorder = Recorder(state)
    while not state.over:
        recorder.step(
            [bot.choose(state, Turn()) if bot else "" for state.me, bot in enumerate(bots)]
        )
        assert not any(state.faults)
        last_call = state.turn > state.constants["MAX_TURNS"] - 60
        for event in state.events():
            assert not event.warning or (event.kind == "self-collision" and last_call)
            if event.warning:
                ports = [(port.x, port.y) for port in state.dropoffs(event.player)]
                assert (event.x, event.y) in [state.players()[event.player].shipyard, *ports]
    recorder.finish()
    return recorder.replay([str(name) for name in names], 0)
