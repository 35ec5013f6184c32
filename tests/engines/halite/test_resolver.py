from itertools import product

import pytest
from halite_games import position
from hypothesis import given
from hypothesis import strategies as st

from entrant.base.errors import InputError
from entrant.engines.halite.planner import safe_orders

MOVES = "onswe"


@given(st.randoms(use_true_random=True))
def test_the_orders_are_the_best_of_all_that_are_safe(random):
    points = random.sample(list(product(range(1, 4), repeat=2)), 4)
    state = position([(0, x, y, random.choice([0, 50])) for x, y in points], sea=100)
    worths = [[*(random.randint(0, 20) for _ in MOVES), -1] for _ in points]
    spawn_worth = random.randint(0, 15)
    line = safe_orders(state, worths, spawn_worth)
    assert state.check(line) == []

    def total(moves, spawn):
        ends = [state.neighbour(*point, move) for point, move in zip(points, moves, strict=True)]
        ships = zip(state.ships(), moves, strict=True)
        stuck = any(move != "o" and s.cargo < state.halite_at(s.x, s.y) // 10 for s, move in ships)
        if stuck or len({*ends, *[(2, 2)] * spawn}) < len(ends) + spawn:
            return -1
        return spawn * spawn_worth + sum(worths[n][MOVES.index(m)] for n, m in enumerate(moves))

    words = line.removeprefix("g").split()
    chosen = dict(zip(words[1::3], words[2::3], strict=True))
    found = total([chosen.get(str(ship), "o") for ship in range(4)], line.startswith("g"))
    assert found == max(total(moves, s) for moves in product(MOVES, repeat=4) for s in (0, 1))


@pytest.mark.parametrize(
    ("bank", "line"),
    [(3499, "g m 1 n"), (3500, "c 0 m 1 n"), (4500, "g c 0 m 1 n"), (7500, "c 0 c 1")],
)
def test_only_what_the_bank_allows_is_bought(bank, line):
    state = position([(0, 5, 5, 500), (0, 7, 7, 0)], banks=(bank, 0))
    assert safe_orders(state, [[1, 0, 0, 0, 0, 9], [0, 1, 0, 0, 0, 9]], 5) == line


def test_ships_pile_up_at_home_only_in_the_last_turns():
    state = position([(0, 1, 2, 500), (0, 3, 2, 500)], turn=398)
    worths = [[0, -1, -1, -1, 9, -1], [0, -1, -1, 8, -1, -1]]
    assert safe_orders(state, worths, last_call=2) == "m 0 e"
    assert safe_orders(state, worths, last_call=3) == "m 0 e m 1 w"


def test_worths_that_are_no_numbers_still_give_safe_orders():
    state = position([(0, 2, 2, 0), (0, 3, 2, 0)])
    for worth in float("nan"), float("inf"), -float("inf"):
        assert state.check(safe_orders(state, [[worth] * 6] * 2, worth)) == []
    with pytest.raises(InputError, match="6 worths"):
        safe_orders(state, [[0] * 6])
