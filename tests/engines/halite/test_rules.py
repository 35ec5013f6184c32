from hashlib import sha256
from random import Random

import pytest
from halite_games import banks, places, position, short_game
from hypothesis import given, settings
from hypothesis import strategies as st

from entrant.base.errors import IllegalMoveError, InputError
from entrant.engines.halite.constants import complete, game_length
from entrant.engines.halite.maps import generate, twister
from entrant.engines.halite.pieces import Ship
from entrant.engines.halite.start import new_game
from entrant.engines.halite.state import State


def after(state, *orders):
    state.step([*orders, *[""] * (len(state.players()) - len(orders))])
    return state


def test_positions_wrap():
    state = new_game(5, 2, (32, 32))
    assert state.neighbour(0, 0, "w") == (31, 0)
    assert state.neighbour(0, 0, "n") == (0, 31)
    assert state.distance((0, 0), (31, 30)) == 3
    assert state.halite_at(-1, 32) == state.halite()[0][31]
    assert places(after(position([(0, 0, 0, 0)]), "m 0 w")) == {0: (15, 0, 0)}


def test_a_move_costs_a_tenth_of_the_cell_left_and_an_unpaid_ship_mines():
    state = position([(0, 5, 5, 9), (0, 7, 7, 8)], [(5, 5, 99), (7, 7, 99)])
    after(state, "m 0 e m 1 e")
    assert places(state) == {0: (6, 5, 0), 1: (7, 7, 8 + 25)}
    assert [event.kind for event in state.events() if event.warning] == ["unpaid"]


@pytest.mark.parametrize(
    ("rivals", "cargo", "gained", "left"),
    [
        ([(5, 9), (9, 5)], 0, 78, 75),
        ([(5, 9), (9, 6)], 0, 26, 75),
        ([(5, 9), (9, 5)], 950, 50, 75),
        ([(5, 9), (9, 5)], 990, 10, 91),
    ],
)
def test_two_rivals_within_four_steps_triple_a_haul(rivals, cargo, gained, left):
    ships = [(0, 5, 5, cargo), *((1 + n, x, y, 0) for n, (x, y) in enumerate(rivals))]
    state = after(position(ships, [(5, 5, 101)], banks=[5000] * 4))
    assert (places(state)[0][2] - cargo, state.halite_at(5, 5)) == (gained, left)


def test_a_player_that_is_ejected_still_inspires_on_that_turn():
    state = after(position([(0, 5, 5, 0), (1, 5, 6, 0), (1, 5, 7, 0)], [(5, 5, 100)]), "", "x")
    assert places(state) == {0: (5, 5, 75)}


def test_the_constants_are_honoured():
    rules = {
        "EXTRACT_RATIO": 2,
        "MOVE_COST_RATIO": 5,
        "NEW_ENTITY_ENERGY_COST": 7,
        "MAX_ENERGY": 60,
    }
    state = position([(0, 5, 5, 20), (0, 7, 7, 20)], [(5, 5, 100), (7, 7, 50)], **rules)
    after(state, "m 1 s g")
    assert (places(state), banks(state)) == (
        {0: (5, 5, 60), 1: (7, 8, 10), 2: (2, 2, 0)},
        [4993, 5000],
    )
    rules = {"INSPIRATION_RADIUS": 6, "INSPIRATION_SHIP_COUNT": 1, "INSPIRED_EXTRACT_RATIO": 10}
    ships, cells = [(0, 5, 5, 0), (1, 5, 11, 0)], [(5, 5, 100)]
    assert (
        places(after(position(ships, cells, INSPIRED_BONUS_MULTIPLIER=0.55, **rules)))[0][2] == 15
    )
    assert places(after(position(ships, cells, INSPIRATION_ENABLED=False, **rules)))[0][2] == 25


def test_ships_that_meet_sink_and_spill_but_may_swap():
    ships = [(0, 4, 5, 700), (1, 6, 5, 600), (0, 9, 9, 0), (1, 10, 9, 0)]
    state = after(position(ships), "m 0 e m 2 e", "m 1 w m 3 w")
    assert (places(state), state.halite_at(5, 5)) == ({2: (10, 9, 0), 3: (9, 9, 0)}, 1300)


def test_a_wreck_on_a_structure_pays_its_owner_and_a_visitor_keeps_its_cargo():
    ships = [(0, 4, 5, 700), (0, 6, 5, 600), (0, 13, 12, 50)]
    state = after(position(ships, dropoffs=[(1, 5, 5)]), "m 0 e m 1 w m 2 s")
    assert (places(state), banks(state)) == ({2: (13, 13, 50)}, [5000, 6300])
    assert (places(after(state, "", "g")), banks(state)) == ({}, [5000, 5350])


def test_the_last_player_gets_the_first_new_ship():
    assert [ship.owner for ship in after(position(), "g", "g").ships()] == [1, 0]


def test_a_dropoff_is_paid_less_cargo_and_cell_and_may_pay_back():
    state = after(position([(0, 5, 5, 900), (0, 7, 7, 0)], [(5, 5, 3500)], (4000, 5000)), "c 0 c 1")
    assert (banks(state), state.halite_at(5, 5), len(state.dropoffs(0))) == ([400, 5000], 0, 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("x", "no order"),
        ("m 0 N", "no order"),
        ("m 0", "unfinished"),
        ("m 2 n", "does not own"),
        ("m -1 n", "does not own"),
        ("m 99999999999999999999999 n", "does not own"),
        ("m 0 o m 0 n", "two orders"),
        ("g g", "two ships"),
        ("c 1", "on a structure"),
        ("c 0 g m 1 n", "spent 4700 with 4000"),  # the deposit of this turn does not count
        (None, "gave no orders"),
    ],
)
def test_a_faulty_line_ejects_its_player(line, cause):
    ships = [(0, 5, 5, 300), (0, 2, 2, 900), (1, 9, 9, 0)]
    state = position(ships, banks=(4000, 0), dropoffs=[(0, 7, 7)])
    if line:
        with pytest.raises(IllegalMoveError, match=cause):
            state.check(line)
    after(state, line)
    assert cause in state.faults[0]
    assert (state.over, state.ranks(), list(places(state))) == (True, [2, 1], [2])
    assert (state.halite_at(5, 5), len(state.dropoffs(0)), state.players()[0].score) == (0, 1, 0)


def test_spaces_are_optional():
    assert places(after(position([(0, 5, 5, 0)]), "m0ng\r")) == {0: (5, 4, 0), 1: (2, 2, 0)}


def test_a_strict_game_stops_at_a_warning_and_the_offender_is_last():
    state = after(position([(0, 2, 2, 0)], banks=[9000, 5000, 5000, 5000], STRICT_ERRORS=True), "g")
    assert (state.over, state.ranks()[0]) == (True, 4)


def test_staying_in_outranks_a_larger_bank():
    state = new_game(5, 2, (32, 32))
    for turn in range(1, 9):
        after(state, "g" if turn <= 5 else "", "x" if turn == 8 else "")
    assert (state.over, state.ranks(), banks(state)) == (True, [1, 2], [0, 0])


@pytest.mark.parametrize(("cargo", "ranks"), [(300, [1, 2]), (100, [2, 1])])
def test_the_last_ships_bank_their_cargo_as_they_sink_at_home(cargo, ranks):
    ships = [(0, 1, 2, cargo), (0, 3, 2, cargo), (1, 12, 13, 200), (1, 14, 13, 200)]
    state = after(position(ships, banks=(10, 50)), "m 0 e m 1 w", "m 2 e m 3 w")
    assert (state.over, state.ranks()) == (True, ranks)


def test_a_bare_map_plays_on_until_the_holds_are_empty():
    state = after(position([(0, 5, 2, 500)], [(8, 15, 0), (5, 2, 1)]))
    assert (state.halite_left, state.over) == (0, False)
    assert [after(state, "m 0 w").over for _ in range(3)] == [False, False, True]


def test_equal_banks_are_ranked_by_the_last_turn_on_which_they_differed():
    for early in 0, 1:
        state = position(MAX_TURNS=3)
        after(state, *["g" * (seat != early) for seat in range(2)])
        after(after(state, *["g" * (seat == early) for seat in range(2)]))
        assert state.ranks()[early] == 1


def test_a_solo_game_runs_to_its_limit():
    state = short_game(1, turns=5)
    while not state.over:
        after(state)
    assert state.turn == 6
    with pytest.raises(IllegalMoveError, match="over"):
        after(state)


def test_games_are_longer_on_larger_maps():
    sides = 20, 32, 40, 48, 56, 64
    assert [game_length(complete({}), side) for side in sides] == [400, 400, 425, 450, 475, 500]


def test_the_twister_is_the_standard_one():
    random = twister(5489)
    assert [random.getrandbits(32) for _ in range(10_000)][-1] == 4123659995  # as C++ requires


def test_a_map_is_mirrored_for_its_players():
    halite, shipyards = generate(9, 40, 40, 4)
    assert halite == halite[::-1] == [row[::-1] for row in halite]
    assert shipyards == [(11, 11), (28, 11), (11, 28), (28, 28)]
    assert 900 <= max(map(max, halite)) <= 1000


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: new_game(1, 3), "1, 2 or 4"),
        (lambda: new_game(1, 2, (1, 32)), "cannot be mirrored"),
        (lambda: new_game(1, 2, (130, 32)), "1 to 128"),
        (lambda: new_game(1, 2, None, {"CAPTURE_ENABLED": True}), "CAPTURE_ENABLED"),
        (lambda: position(EXTRACT_RATIO=0), "EXTRACT_RATIO"),
        (lambda: position([(0, 16, 0, 0)]), "x is"),
        (lambda: position([(0, 1, 1, 0), (1, 1, 1, 0)]), "its cell"),
        (lambda: position([(2, 1, 1, 0)]), "a player"),
        (lambda: position([(0, 1, 1, 1001)]), "a cargo"),
        (lambda: position(dropoffs=[(0, 2, 2)]), "two structures"),
        (lambda: State([[1, 2], [3]], [(0, 0)]), "row 1"),
    ],
)
def test_an_impossible_game_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


@settings(max_examples=40)
@given(st.randoms(use_true_random=True), st.sampled_from([2, 4, 6, 10]), st.sampled_from([1, 2, 4]))
def test_halite_is_conserved_and_a_rebuilt_state_plays_alike(random, side, players):
    state = short_game(players, side, 40, NEW_ENTITY_ENERGY_COST=20, DROPOFF_COST=900)
    wealth = state.halite_left + sum(banks(state))
    while not state.over:
        lines = []
        for seat, player in enumerate(state.players()):
            state.me, words = seat, ["g"] * (player.bank >= 20 and random.random() < 0.7)
            words += [f"m {ship.id} {random.choice('nsewo')}" for ship in state.ships(seat)]
            for ship in state.ships(seat)[:1] if random.random() < 0.2 else []:
                builds = [word for word in words if not word.startswith(f"m {ship.id} ")]
                try:
                    state.check(" ".join([*builds, f"c {ship.id}"]))
                    words = [*builds, f"c {ship.id}"]
                except IllegalMoveError:
                    pass
            lines.append(" ".join(words))
        ships = [Ship(*ship[:5]) for ship in reversed(state.ships())]
        twin, before = (
            state.arrange(state.turn, banks(state), ships, state.dropoffs()),
            state.copy(),
        )
        state.step(lines)
        twin.step(lines)
        assert (state.ships(), state.halite()) == (twin.ships(), twin.halite())
        unpaid = {event.ship for event in state.events() if event.kind == "unpaid"}
        for kind, _, ship, x, y, _ in state.events():
            wealth -= {"spawned": 20, "built": 900}.get(kind, 0)
            wealth -= before.halite_at(x, y) // 10 if kind in "nsew" and ship not in unpaid else 0
        held = sum(ship.cargo for ship in state.ships()) + sum(banks(state))
        assert held + sum(map(sum, state.halite())) == wealth + sum(
            p.bonus for p in state.players()
        )
        assert state.halite_left == sum(map(sum, state.halite()))


@pytest.mark.parametrize(
    ("width", "height", "radius", "company", "count"),
    [
        (32, 32, 4, 2, 50),
        (9, 40, 4, 9, 130),
        (128, 128, 10, 1, 65),
        (128, 23, 0, 0, 17),
        (22, 22, 10, 160, 484),
        (26, 26, 12, 235, 676),
    ],
)
def test_a_ship_is_inspired_by_enough_rivals_in_its_radius(width, height, radius, company, count):
    rules = {"INSPIRATION_RADIUS": radius, "INSPIRATION_SHIP_COUNT": company}
    state = State([[9] * width] * height, [(seat, 0) for seat in range(4)], rules)
    random = Random(count)
    cells = random.sample([(x, y) for x in range(width) for y in range(height)], count)
    ships = [(id, random.randrange(4), *cell, 0) for id, cell in enumerate(cells)]
    ships = after(state.arrange(1, [0] * 4, ships, [])).ships()

    def rivals(ship):
        others = (other for other in ships if other.owner != ship.owner)
        return sum(state.distance(ship[2:4], other[2:4]) <= radius for other in others)

    assert [ship.inspired for ship in ships] == [rivals(ship) >= company for ship in ships]
    assert len({ship.inspired for ship in ships}) == (2 if company else 1)


@pytest.mark.parametrize(
    ("asked", "digest"),
    [
        ((9, 40, 40, 4), "8276f4389c07"),
        ((2**32 - 1, 33, 21, 2), "545f143b690f"),
        ((0, 5, 9, 1), "e568634c5f67"),
    ],
)
def test_a_seed_keeps_its_map(asked, digest):
    assert sha256(str(generate(*asked).halite).encode()).hexdigest().startswith(digest)
