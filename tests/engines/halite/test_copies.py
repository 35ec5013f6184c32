import pickle

import pytest
from copies import each_way

from entrant.base import version
from entrant.base.errors import InputError
from entrant.bots.halite.api import Turn, new_game
from entrant.bots.halite.catalogue import CATALOGUE
from entrant.bots.interface import BotConfig


def view(state):
    pieces = state.players(), state.ships(), state.dropoffs(), state.halite()
    last_turn = state.events(), state.touched(), state.faults
    return pieces, last_turn, state.turn, state.over, state.me, state.ranks(), {**state.constants}


def play(state, turns):
    """New bots for the first two players, so that only the state decides what they do."""
    bots, views = [CATALOGUE.make_builtin(BotConfig()) for _ in range(2)], []
    for _ in range(turns):
        lines = []
        for state.me, bot in enumerate(bots):
            lines.append(bot.choose(state, Turn()))
        state.step([*lines, "", ""])
        views.append(view(state))
    return views


@each_way
def test_a_copy_plays_on_alike_and_apart(duplicate):
    state = new_game(3, 4, (32, 24), {"INITIAL_ENERGY": 20_000})
    state.step(["g", "g", "", ""], spawn_order=[0, 1, 2, 3])
    state.step(["m 0 n", "", "", ""])
    state.step(["c 0", "", "", ""])
    play(state, 30)
    state.step(["", "", "g", "nonsense"])
    assert state.dropoffs() and state.events() and state.faults[3]
    twin, before = duplicate(state), view(state)
    expected = play(state, 30)
    state.constants.clear()
    del state
    assert view(twin) == before
    assert play(twin, 30) == expected


def test_a_pickle_of_another_version_is_refused(monkeypatch):
    data = pickle.dumps(new_game(1, 2, (8, 8)))
    monkeypatch.setattr(version, "VERSION", "another")
    with pytest.raises(InputError, match="pickled by another build"):
        pickle.loads(data)
