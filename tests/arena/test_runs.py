from collections import Counter
from itertools import cycle
from random import Random

import pytest
from dice import Dice, play

from entrant.arena.clock import Clock, SeatClock
from entrant.arena.sprt import Sprt
from entrant.arena.standings import Standings
from entrant.arena.views.tables import standings_table
from entrant.base.errors import InputError
from entrant.protocol.limits import Limits


@pytest.mark.parametrize(("seats", "players", "games"), [(2, 2, 6), (2, 3, 12), (4, 5, 40)])
def test_every_pairing_plays_every_setup_from_every_seat(seats, players, games):
    _, entries = play(Dice(seats), range(players), games)
    assert [entry.game for entry in entries] == list(range(1, games + 1))
    sittings = Counter((e.setup, *batch) for e in entries for batch in enumerate(e.players))
    assert len(sittings) == len({entry.setup for entry in entries}) * seats * players
    assert len(set(sittings.values())) == 1


@pytest.mark.parametrize("idlers", [1, 3])
def test_a_strong_player_wins_from_all_four_seats(idlers):
    standings, entries = play(Dice(4), [9000, *range(idlers)], 8)
    assert [entry.players.index(0) for entry in entries] == [0, 3, 2, 1] * 2
    first, *others = standings.summary()["players"]
    assert (first["wins"], first["score"], first["elo"]) == (8, 1, None)
    assert first["rating_interval"][0] > 0 and first["placings"] == [8, 0, 0, 0]
    assert sum(other["losses"] for other in others) == 24


def test_a_gauntlet_is_the_first_against_each():
    _, entries = play(Dice(2), [0, 1, 2, 3], 12, "gauntlet")
    assert Counter(max(entry.players) for entry in entries if 0 in entry.players) == {
        1: 4,
        2: 4,
        3: 4,
    }


def test_a_knockout_with_byes_and_level_ties():
    standings, entries = play(Dice(2), [0, 2000, 4000, 8000, 6000], 8, "knockout")
    assert [sorted(entry.players) for entry in entries[::2]] == [[3, 4], [0, 3], [1, 2], [2, 3]]
    assert "champion: 8000" in standings_table(standings.summary())
    standings, _ = play(Dice(2, first_seat_elo=9000), [0, 1, 2], 4, "knockout")
    assert standings.summary()["champion"] == "0"


@pytest.mark.parametrize("schedule", ["round-robin", "knockout"])
def test_tables_do_not_depend_on_order_repeats_or_a_break(schedule):
    whole, entries = play(Dice(2), [100, 0, -100, 50], 60, schedule, move_seconds=0.1)
    shuffled = Standings(whole.terms)
    for entry in Random(0).sample(entries * 2, 120):
        shuffled.add(entry)
    assert shuffled.summary() == whole.summary()
    assert all(player["late_moves"] == player["games"] for player in whole.summary()["players"])
    resumed = Standings(whole.terms)
    for entry in entries[:13] + entries[15:18]:
        resumed.add(entry)
    _, rest = play(Dice(2), [100, 0, -100, 50], 60, schedule, standings=resumed, move_seconds=0.1)
    assert len(rest) == 44 and resumed.summary() == whole.summary()


def test_a_resumed_run_notices_other_openings():
    standings, _ = play(Dice(2), [0, 1], 4)
    with pytest.raises(InputError, match="game 1 had another opening"):
        play(Dice(2), [0, 1], 4, standings=standings, setups=lambda: cycle("x"))


def test_duplicate_games_are_counted_and_are_no_evidence():
    sprt = Sprt(0, 20)._asdict()
    standings, _ = play(Dice(2), [9000, 0], 10**6, setups=lambda: cycle("abc"), sprt=sprt)
    results = standings.summary()
    assert (results["games"] - results["duplicates"], results["pairs"]) == (6, [0, 0, 0, 0, 3])
    assert results["finished"] and "only repeat" in standings_table(results)


def test_an_sprt_stops_at_its_bound_and_says_so():
    standings, entries = play(Dice(2), [200, 0], 10**6, sprt=Sprt(0, 20)._asdict())
    results = standings.summary()
    assert results["sprt"]["verdict"] == "H1" and 2.944 < results["sprt"]["llr"] < 3.2
    assert sum(results["pairs"]) * 2 == len(entries)
    assert "SPRT in normalized Elo" in standings_table(results)


def test_a_game_clock_gains_its_increment_and_has_one_margin_in_all():
    clock = SeatClock(Clock(Limits(3, left=5, increment=1), 0.5, 30))
    allowances = []
    for seconds in (3, 3, 1.4, 0.7):
        allowances.append(clock.allowance)
        clock.charge(seconds)
    assert allowances == [3.5, 3.5, 1.5, 1.1] and clock.limits.left == pytest.approx(0.9)


def test_ratings_leave_out_repeats_and_centre_on_the_players_shown():
    standings, entries = play(Dice(2), [-100, 0], 400)
    lucky = next(entry for entry in entries if entry.points[entry.players.index(0)])
    swept = Standings(standings.terms._replace(games=1000))
    for entry in entries + [lucky._replace(game=n, group=n - n % 2) for n in range(402, 1000)]:
        swept.add(entry)
    first = swept.summary()["players"][0]
    assert first["score"] > 0.5 > 0 > first["elo"] == pytest.approx(2 * first["rating"], abs=1)
    a, b, unbeaten = play(Dice(2), [0, 50, 9000], 120)[0].summary()["players"]
    assert a["rating"] + b["rating"] == pytest.approx(-unbeaten["rating"], abs=0.2)
