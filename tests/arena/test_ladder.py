from collections import Counter
from itertools import count, cycle
from math import perm
from random import Random
from statistics import fmean, linear_regression

import pytest
from dice import Dice, Inline

from entrant.arena import bench_ratings
from entrant.arena.bench_ladder import newcomers
from entrant.arena.digests import Digests
from entrant.arena.entries import Extension, MatchConfig
from entrant.arena.executors import Pool
from entrant.arena.extending import plan_extension
from entrant.arena.match import Run, play_run
from entrant.arena.match_spec import MatchSpec
from entrant.arena.players import Player
from entrant.arena.standings import Standings
from entrant.base.errors import InputError


def numbers():
    return map(str, count())


def begin(elos, seats, games, schedule="ladder", **terms):
    names = list(map(str, elos))
    return Standings(MatchConfig(names, seats, games, schedule, balanced=True, **terms))


def play(standings, slots=1, remote=False, setups=numbers):
    terms, entries = standings.terms, []
    players = [Player(name, [], ours=False) for name in terms.names]
    smaller = [(Dice(seats), setups) for seats in terms.fewer_seats]
    run = Run(terms, Dice(terms.seats), players, setups, None, smaller)
    play_run(run, standings, Pool(Inline(), slots, remote), None, lambda e, _: entries.append(e))
    assert standings.games == terms.games
    return entries


def grow(standings, *elos, games=None, schedule=None):
    """Extend the run as ``entrant resume`` would, and play the new games."""
    arguments = {"players": [f"{elo}=random" for elo in elos]} if elos else {}
    standings.extend(plan_extension(standings, MatchSpec("kore"), games, arguments, schedule))
    return play(standings)


def groups(entries):
    found = {}
    for entry in entries:
        found.setdefault(entry.group, []).append(entry)
    return found.values()


def assert_whole(entries):
    for group in groups(entries):
        first = group[0].players
        turns = [first[shift:] + first[:shift] for shift in range(len(first))]
        assert sorted(entry.players for entry in group) == sorted(turns)
        assert len({entry.setup for entry in group}) == 1


def seatings(entries):
    return Counter((entry.setup, *entry.players) for entry in entries)


@pytest.mark.parametrize(("slots", "remote"), [(1, False), (8, False), (3, True)])
@pytest.mark.parametrize(("players", "fewer"), [(2, ()), (3, (2,)), (8, ()), (8, (2,))])
def test_a_ladder_plays_whole_groups_and_rates_everyone(players, fewer, slots, remote):
    standings = begin(range(0, 50 * players, 50), 4, 40, fewer_seats=fewer)
    entries = play(standings, slots, remote)
    assert_whole(entries)
    assert Counter(len(entry.players) for entry in entries) == (
        {4: 20, 2: 20} if fewer else {4: 40}
    )
    assert len(standings.ratings().islands) == 1


def test_a_ladder_avoids_foregone_games_and_is_not_absorbed_by_a_hopeless_player():
    entries = play(begin([-9000, 0, 10, 20, 600, 610, 620], 2, 420))
    rivals = [max(entry.players) for entry in entries if 0 in entry.players]
    assert sum(rival > 3 for rival in rivals) < 20 and len(rivals) < 180  # a round robin: 60, 120


@pytest.mark.slow
def test_a_ladder_does_not_stretch_the_scale():
    """Pairing near equals alone would, by a fifth."""
    slopes = []
    for seed in range(8):
        random = Random(seed)
        elos = random.sample(range(-475, 500, 50), 20)
        terms = begin(elos, 2, 400).terms
        found = bench_ratings.simulate(terms, bench_ratings.Dice(elos, "fresh", random)).ratings()
        slopes.append(linear_regression(elos, found.elo).slope)
    assert 0.9 < fmean(slopes) < 1.12


def test_a_ladder_is_repeatable_and_its_setups_break_the_ties():
    def lineups(first):
        standings = begin(range(6), 2, 30)
        return [e.players for e in play(standings, setups=lambda: map(str, count(first)))]

    assert lineups(0) == lineups(0)
    assert len({frozenset(lineups(first)[0]) for first in range(6)}) > 2


def test_a_resumed_ladder_finishes_its_groups_and_fills_its_gaps():
    entries = play(begin(range(0, 700, 100), 4, 60, fewer_seats=(2,)))
    kept = sorted(Random(1).sample(entries, 25))
    resumed, changed = (begin(range(0, 700, 100), 4, 60, fewer_seats=(2,)) for _ in range(2))
    for entry in kept:
        resumed.add(entry)
        changed.add(entry)
    assert_whole(kept + play(resumed))
    with pytest.raises(InputError, match="had another opening"):
        play(changed, setups=lambda: cycle("x"))


def test_a_newcomer_plays_all_the_new_games_mostly_against_its_equals():
    standings = begin(range(0, 1001, 100), 2, 660)
    used = {entry.setup for entry in play(standings)}
    entries = grow(standings, 850)
    assert len(entries) == 120 and all(11 in entry.players for entry in entries)
    assert {entry.setup for entry in entries} <= used
    assert fmean(abs(100 * min(entry.players) - 850) for entry in entries) < 250  # or 377


@pytest.mark.parametrize("schedule", ["round-robin", "gauntlet", "ladder"])
def test_a_group_that_the_total_cut_short_is_finished_later(schedule):
    standings = begin(range(5), 4, 5, schedule)
    assert_whole(play(standings) + grow(standings, games=7) + grow(standings, games=20))


def test_a_round_robin_that_becomes_a_ladder_repeats_no_game():
    standings = begin(range(3), 2, 16, "round-robin")
    entries = play(standings) + grow(standings, games=40, schedule="ladder")
    entries += grow(standings, 9) + grow(standings, games=100)
    assert max(seatings(entries).values()) == 1


@pytest.mark.parametrize("schedule", ["round-robin", "gauntlet"])
@pytest.mark.parametrize(("seats", "players", "games"), [(2, 3, 12), (4, 4, 24)])
def test_a_grown_run_has_the_games_of_one_that_began_so(schedule, seats, players, games):
    standings = begin(range(players), seats, games, schedule)
    entries = play(standings) + grow(standings, 8) + grow(standings, 9)
    entries += grow(standings, games=2 * standings.games)
    whole = play(begin(range(players + 2), seats, standings.games, schedule))
    assert Counter(tuple(e.players) for e in entries) == Counter(tuple(e.players) for e in whole)
    met = [Counter((e.setup, *sorted(e.players)) for e in each) for each in (entries, whole)]
    assert met[0] == met[1]


@pytest.mark.parametrize("games", [4, 8, 12, 20])
def test_four_players_take_every_order_though_their_run_becomes_a_ladder(games):
    standings = begin(range(4), 4, games, "round-robin")
    entries = play(standings) + grow(standings, games=24, schedule="ladder")
    assert len({tuple(entry.players) for entry in entries}) == 24


@pytest.mark.parametrize(("players", "games", "rotated"), [(4, 10, 12), (5, 24, 40)])
def test_the_rounds_added_to_a_run_that_only_rotated_take_every_order(players, games, rotated):
    standings = Standings(MatchConfig(list(map(str, range(players))), 4, games, "round-robin"))
    orders = perm(players, 4)
    entries = play(standings) + grow(standings, games=rotated + orders)
    assert all(e.players == sorted(e.players) for e in entries[:rotated:4])
    assert len({tuple(entry.players) for entry in entries[rotated:]}) == orders


def test_copies_leave_when_there_are_players_enough():
    standings = begin(range(2), 4, 8, "round-robin")
    play(standings)
    entries = grow(standings, 8, 9) + grow(standings, games=56)
    assert set(Counter(tuple(entry.players) for entry in entries).values()) == {2}
    assert all(len(set(entry.players)) == 4 for entry in entries)


def test_an_extension_counts_once_and_must_follow_on():
    standings = begin(range(2), 2, 4, "round-robin")
    extension = Extension(5, 12, "round-robin", ["c"], {}, "", {})
    standings.extend(extension)
    standings.extend(extension)
    assert standings.terms.names == ["0", "1", "c"]
    with pytest.raises(ValueError, match="does not follow"):
        standings.extend(extension._replace(games=20))


def test_digests_are_remembered_as_the_set_grows():
    random, digests, known = Random(0), Digests(2), []
    for most in 2, 3, 50, 51, 400:
        digests.reserve(most)
        new = [random.getrandbits(64) for _ in range(most - len(known))]
        known += new
        assert all(map(digests.add, new)) and not any(map(digests.add, known))


@pytest.mark.slow
def test_a_ladder_rates_a_newcomer_in_at_most_70_percent_of_a_gauntlets_games():
    found = newcomers(10, 2, 3800, seed=0)
    assert found["share_of_games"] <= 0.7 and found["ladder"]["true_error"] < 40
