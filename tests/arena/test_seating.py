from collections import Counter
from itertools import permutations

import pytest
from dice import Dice, play

from entrant.arena.entries import MatchConfig
from entrant.arena.match_spec import MatchSpec
from entrant.arena.planning import plan_run
from entrant.arena.players import Player
from entrant.base.errors import InputError
from entrant.training.refereed import refereed


def lineups(players, games, schedule="round-robin"):
    _, entries = play(Dice(4), range(players), games, schedule, balanced=True)
    return [tuple(entry.players) for entry in entries]


def places(played, relation):
    """For each player and rival, how often they stood in each relation."""
    found = {}
    for lineup in played:
        for (seat, player), (far, rival) in permutations(enumerate(lineup), 2):
            if player != rival:
                found.setdefault((player, rival), Counter())[relation(seat, far)] += 1
    return found.values()


def is_even(counts, kinds):
    return len(counts) == kinds and len(set(counts.values())) == 1


@pytest.mark.parametrize("schedule", ["round-robin", "gauntlet", "ladder"])
@pytest.mark.parametrize("games", [24, 72])
def test_four_players_take_all_24_orders(schedule, games):
    expected = dict.fromkeys(permutations(range(4)), games // 24)
    assert Counter(lineups(4, games, schedule)) == expected


@pytest.mark.parametrize("schedule", ["round-robin", "gauntlet"])
@pytest.mark.parametrize(("players", "games"), [(2, 24), (3, 24), (3, 48), (5, 480), (6, 720)])
def test_each_has_each_seat_beside_each_rival_equally_often(schedule, players, games):
    played = lineups(players, games, schedule)
    assert all(is_even(counts, 12) for counts in places(played, lambda *seats: seats))
    sittings = Counter(player for lineup in played for player in lineup)
    if schedule == "gauntlet":
        assert sittings.pop(0) == games
    assert is_even(sittings, players - (schedule == "gauntlet"))


def test_half_a_cycle_has_each_rival_beside_above_and_across_equally_often():
    assert all(is_even(counts, 3) for counts in places(lineups(4, 12), int.__xor__))


@pytest.mark.parametrize(("players", "games"), [(2, 8), (3, 12), (5, 20), (8, 24), (12, 48)])
def test_a_short_run_gives_no_place_in_the_list_more_games(players, games):
    played = lineups(players, games)
    assert is_even(Counter(player for lineup in played for player in lineup), players)


def test_one_round_of_eight_spreads_the_neighbours():
    for counts in places(lineups(8, 280), int.__xor__):
        assert counts.total() == 60 and all(12 <= counts[place] <= 28 for place in (1, 2, 3))


def test_stored_runs_keep_their_sequence():
    balanced = [(0, 2, 3, 4), (0, 1, 4, 3), (1, 3, 2, 4), (0, 4, 2, 1), (0, 3, 1, 2), (0, 2, 4, 3)]
    assert lineups(5, 24)[::4] == balanced
    _, entries = play(Dice(4), range(5), 24)  # unmarked, as the first release's headers are
    rotated = [[0, 1, 2, 3], [0, 1, 2, 4], [0, 1, 3, 4], [0, 2, 3, 4], [1, 2, 3, 4], [0, 1, 2, 3]]
    assert [entry.players for entry in entries[::4]] == rotated


@pytest.mark.parametrize(("players", "games"), [(2, 16), (3, 24), (4, 24), (5, 120)])
def test_the_default_is_whole_cycles(players, games):
    spec = MatchSpec("kore", ["random"] * players, seats=4)
    assert plan_run(spec, pytest.fail, None).terms.games == games


def test_a_run_of_the_first_release_keeps_its_own_default():
    stored = MatchConfig(list("abcd"), 4, 12, "round-robin", move_seconds=3.0)
    spec = MatchSpec("kore", [f"{name}=random" for name in stored.names], seats=4)
    assert plan_run(spec, pytest.fail, None, stored).terms == stored
    with pytest.raises(InputError, match="no longer give its terms"):
        plan_run(spec, pytest.fail, None, stored._replace(balanced=True))


def test_a_tuner_seats_its_two_sides_in_every_way():
    make_trial = refereed(Dice(4), lambda values: Player("0", [], ours=False))
    batches = [make_trial(number, "", {}, {}).args[0] for number in range(3)]
    played = [fixture.players for batch in batches for fixture in batch.fixtures]
    assert Counter(played) == dict.fromkeys(permutations((0, 0, 1, 1)), 2)
