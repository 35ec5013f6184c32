import math
import subprocess
import sys
from itertools import combinations, pairwise
from random import Random

import pytest
from dice import write_run

from entrant.arena import bradley_terry
from entrant.arena.bench_ratings import Dice, Regime, coverage, simulate
from entrant.arena.comparisons import add_group
from entrant.arena.entries import Entry, MatchConfig
from entrant.arena.ratings import ELO_PER_LOGIT, rate
from entrant.arena.standings import Standings
from entrant.arena.views.tables import standings_table


def game(players, points, number=1, group=1, digest=None):
    nothing = [[0] * len(players)] * 6
    digest = f"{Random(str(digest or number)).getrandbits(64):x}"
    return Entry(number, group, "", list(players), list(points), "five", digest, *nothing)


def pairs(names, results):
    """The results of two-seat games: for each group, two players and the first's two scores."""
    standings = Standings(MatchConfig(list(names), 2, 2 * len(results), "round-robin"))
    for index, (a, b, *scores) in enumerate(results):
        first, (a, b) = 2 * index + 1, map(names.index, (a, b))
        standings.add(game((a, b), (scores[0], 1 - scores[0]), first, first))
        standings.add(game((b, a), (1 - scores[1], scores[1]), first + 1, first))
    return standings.summary()


def test_the_winner_and_those_who_win_little_have_ratings_and_the_table_is_ranked():
    odd = {"ae": (1, 0), "de": (1, 0), "bc": (0.5, 1)}  # the stronger player's scores
    meetings = [a + b for a, b in combinations("abcde", 2)]
    results = pairs("ecabd", [(*m, *odd.get(m, (1, 1))) for m in meetings * 2])
    players = {player["name"]: player for player in results["players"]}
    assert list(players) == list("ecabd")
    assert (players["a"]["wins"], players["a"]["losses"], players["d"]["elo"]) == (14, 2, None)
    for player in players.values():
        low, high = player["rating_interval"]
        assert high - player["rating"] == pytest.approx(player["rating_error"], abs=0.2)
        assert low < player["rating"] < high < low + 600
    lines = standings_table(results).splitlines()
    assert [line[0] for line in lines[1:6]] == list("abced")
    assert lines[8].split() == ["1", "a", "-", "4/4", "4/4", "2/4", "4/4"]
    assert lines[9].split()[:5] == ["2", "b", "0/4", "-", "3/4"] and "wider" not in lines[-1]


def test_a_clean_sweep_gives_a_lead_that_grows_with_its_length_and_a_note():
    short, long = (pairs("ab", [("b", "a", 1, 1)] * groups) for groups in (5, 50))
    lows = [results["players"][1]["rating_interval"][0] for results in (short, long)]
    assert 0 < lows[0] < lows[1] and long["players"][1]["rating_error"] > 200
    note = standings_table(long).splitlines()[-1]
    assert note.startswith("one side won every game between these sets of players, so")
    assert note.endswith("may be wider than the intervals say: b; a")


def test_the_elo_interval_of_a_clear_win_leaves_out_zero():
    results = pairs("ab", [("a", "b", 1, 1)] * 7 + [("a", "b", 1, 0)] * 3)
    a, b = results["players"]
    assert (a["wins"], a["losses"], a["elo"]) == (17, 3, 301.3)
    assert a["elo_error"] > a["elo"]
    assert a["elo_interval"] == pytest.approx([154, 838], abs=1)
    assert b["elo_interval"] == [-end for end in reversed(a["elo_interval"])]
    assert "+301 (+154 to +838)" in standings_table(results)


def test_elo_follows_the_score_when_groups_differ_in_size():
    standings = Standings(MatchConfig(list("abcd"), 4, 60, "ladder"))
    number = 1
    for players, points in [((0, 1), (0, 1)), ((0, 1, 2, 3), (1, 2 / 3, 1 / 3, 0))] * 10:
        for turn in range(len(players)):
            seated, earned = (each[turn:] + each[:turn] for each in (players, points))
            standings.add(game(seated, earned, number + turn, number))
        number += len(players)
    a = standings.summary()["players"][0]
    assert (a["score"], a["elo"]) == (0.6667, 120.4)


def test_new_keys_follow_the_old_ones():
    results = pairs("ab", [("a", "b", 1, 0)])
    assert " ".join(results).startswith(
        "format version games duplicates finished players endings pairs"
    )
    assert " ".join(results["players"][0]).startswith(
        "name games wins draws losses forfeits duplicates games_with_warnings score elo elo_error "
        "rating moves late_moves mean_seconds max_seconds"
    )


def test_openings_that_decide_the_game_and_draws_narrow_the_interval():
    def error(*scores):
        return pairs("ab", [("a", "b", *each) for each in scores * 50])["players"][0][
            "rating_error"
        ]

    independent = error((1, 1), (1, 0), (0, 1), (0, 0))
    assert independent == pytest.approx(1.96 * ELO_PER_LOGIT / math.sqrt(400), rel=0.02)
    assert error((1, 1), (0, 0), (1, 1), (0, 0)) == pytest.approx(independent * 2**0.5, rel=0.02)
    assert 0 < error((1, 0), (1, 0), (0.5, 0.5), (0.5, 0.5)) < independent / 10


def test_repeated_groups_and_repeats_in_a_part_of_one_add_no_evidence():
    standings, ratings = Standings(MatchConfig(["a", "b"], 2, 99, "round-robin")), []
    for number in range(1, 100):
        first = number - 1 + number % 2
        standings.add(game((1 - number % 2, number % 2), (1, 0), number, first, 1 + number % 2))
        ratings.append(standings.ratings())
    assert ratings[0].elo[0] > 0 and ratings[0].error(0) > 200
    assert all(each == ratings[1] for each in ratings[1:])


def test_players_whom_no_games_connect_are_rated_and_ranked_apart():
    results = pairs("abcde", [("a", "c", 1, 0.5), ("d", "b", 1, 0), ("d", "b", 1, 1)])
    a, b, c, d, e = (player["rating"] for player in results["players"])
    assert (a, b, e) == (-c, -d, None) and results["connected"] == [["a", "c"], ["b", "d"]]
    lines = standings_table(results).splitlines()
    assert [line[0] for line in lines[1:6]] == list("acdbe")
    assert lines[-1].endswith("compare ratings only within one: a, c; b, d")


def test_a_player_who_meets_only_itself_has_no_rating_and_the_table_says_why():
    standings = Standings(MatchConfig(["a"], 1, 1, "round-robin"))
    standings.add(game([0], [1])._replace(scores=[512]))
    table = standings_table(standings.summary())
    assert "512.0" in table and table.endswith("without a game against another player: a")


@pytest.mark.parametrize("lineups", [[(0, 1)], [(0, 1, 1, 1), (1, 0), (0, 0, 1, 1)]])
def test_the_closed_form_for_two_players_is_the_general_fit(lineups):
    random, comparisons = Random(1), {}
    for lineup in lineups * 7:
        scores = ([random.randrange(3) + player for player in lineup] for _ in lineup)
        add_group(comparisons, [game(lineup, points) for points in scores])
    strengths, covariance = bradley_terry.fit(comparisons, [[0, 1]])
    closed = rate(comparisons, 2)
    assert closed.elo == pytest.approx(strengths * ELO_PER_LOGIT, rel=1e-3)
    assert closed.covariance[0] == pytest.approx(covariance[0] * ELO_PER_LOGIT**2, rel=1e-3)


def test_a_long_chain_of_sweeps_has_equal_steps():
    names = [str(number) for number in range(30)]
    results = pairs(names, [(a, b, 1, 1) for a, b in pairwise(names)] * 10)
    ratings = [player["rating"] for player in results["players"]]
    steps = [a - b for a, b in pairwise(ratings)]
    assert steps == pytest.approx([400 * math.log10(20.5 / 0.5)] * 29, abs=0.5)


def test_four_seats_give_the_scale_of_two():
    elos = [200, 50, -100, -150]
    standings = simulate(
        MatchConfig(list("abcd"), 4, 1200, "round-robin"), Dice(elos, "draws", Random(0))
    )
    assert standings.ratings().elo == pytest.approx(elos, abs=20)


def test_the_table_of_two_players_needs_no_numpy(tmp_path):
    code = "import sys; from entrant.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-P", "-c", code, "ratings", write_run(tmp_path, "ab", 8)]
    words = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "+/-" in words and "numpy" not in words


@pytest.mark.parametrize(
    "regime",
    [
        Regime("round-robin", 4, 4, 400, 24, "form"),
        pytest.param(Regime("round-robin", 2, 5, 200, 60, "draws"), marks=pytest.mark.slow),
        pytest.param(Regime("gauntlet", 2, 6, 200, 200, "seats"), marks=pytest.mark.slow),
        pytest.param(Regime("gauntlet", 4, 3, 400, 48), marks=pytest.mark.slow),
        pytest.param(Regime("knockout", 2, 6, 400, 200, "draws"), marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_the_intervals_cover_the_true_ratings(regime):
    assert 0.93 <= coverage(regime, 800, seed=0)["coverage"] <= 0.97
