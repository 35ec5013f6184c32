import struct

import pytest
from halite_games import position

from entrant.engines.halite.ledger import Ledger


def credits(state, *turns):
    """Play the last turns of a game. Return each player's rows of reward, next, kept and cargo."""
    ledger = Ledger(state)
    for orders in turns:
        state.step(orders)
        ledger.note()
    return [
        [pytest.approx(row, abs=0.01) for row in struct.iter_unpack("4f", ledger.credits(player))]
        for player in range(len(turns[0]))
    ]


def test_a_ship_is_paid_as_it_mines_and_loses_what_it_does_not_bring_home():
    ships, cells = [(0, 3, 2, 0), (0, 8, 8, 70)], [(3, 2, 400)]
    (rows,) = credits(position(ships, cells, banks=[0], turn=399), [""], ["m 0 w"])
    assert rows == [(100, 2, 0, 0), (0, 3, 0, 70), (-30, -1, 0, 100), (-70, -1, 0, 70)]


@pytest.mark.parametrize(("follower", "shipyard", "sign"), [(0, "w", -1), (1, "e", 1)])
def test_halite_that_another_ship_would_have_mined_counts_by_its_owner(follower, shipyard, sign):
    x, y = (3, 2) if follower == 0 else (12, 13)
    state = position([(0, x, y, 0), (follower, x, y + 1, 0)], [(x, y, 400)], turn=397)
    swap, home = ["m 0 n", ""], ["", ""]
    swap[follower] += " m 1 n"
    home[follower] = f"m 1 {shipyard}"
    first = credits(state, ["", ""], swap, ["", ""], home)[0][0]
    banked = 0.25 - 0.75 * 22 / 225  # of each halite left: a quarter is mined, and a fare is paid
    assert first == (100 + sign * 0.3 * 100 * banked, 2 - follower, 0, 0)


def test_a_wreck_costs_its_own_cargo_and_earns_the_rivals_cargo_and_ship():
    state = position([(0, 7, 8, 100), (1, 8, 8, 800)], turn=400)
    assert credits(state, ["m 0 e", ""]) == [[(700, -1, 1, 100)], [(-700, -1, 1, 800)]]


def test_a_wreck_on_a_shipyard_pays_its_owner():
    state = position([(0, 3, 2, 100), (1, 2, 2, 800)], turn=400)
    assert credits(state, ["m 0 w", ""]) == [[(1600, -1, 1, 100)], [(-1600, -1, 1, 800)]]


def test_a_ship_that_becomes_a_dropoff_keeps_its_future():
    state = position([(0, 8, 8, 300)], banks=[5000], turn=400)
    assert credits(state, ["c 0"]) == [[(0, -1, 1, 300)]]


@pytest.mark.parametrize(("company", "charge"), [(1, 0), (2, 100), (3, 0)])
def test_only_the_ships_without_which_a_rival_is_not_inspired_pay_for_its_bonus(company, charge):
    ships = [(1, 8, 8, 0), *((0, 6, 7 + n, 0) for n in range(company))]
    state = position(ships, [(8, 8, 400)], turn=400)
    assert credits(state, ["", ""])[0] == [(-charge, -1, 0, 0)] * company


def test_sinking_a_close_rival_counts_for_more_than_sinking_a_distant_one():
    ships = [(0, 7, 8, 0), (1, 8, 8, 600), (0, 7, 5, 0), (2, 8, 5, 600)]
    state = position(ships, banks=(50_000, 50_000, 2000, 2000), turn=400)
    ledger = Ledger(state)
    state.step(["m 0 e m 2 e", "", "", ""])
    ledger.note()
    close, distant = (row[0] for row in struct.iter_unpack("4f", ledger.credits(0)))
    assert close > 200 > distant > 100
    assert close + 2 * distant == pytest.approx(600)


def test_credits_need_the_whole_game():
    with pytest.raises(ValueError, match="noted to its end"):
        Ledger(position([(0, 7, 8, 0)])).credits(0)
