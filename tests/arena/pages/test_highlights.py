"""What the pages point out: reviews, collisions, captures, places and endings."""

import json

import halite_games
import pytest
from pages import HOSTILE, data_of, film_of, kore_fights, sample

from entrant.arena.halite.highlights import tie_breaks
from entrant.arena.views.pages.replay_data import Side
from entrant.bots.nero.battle import ending_of, survivors
from entrant.cli.main import main
from entrant.engines.nero.brains import Brain
from entrant.engines.nero.world import World
from entrant.protocol.nero.record import first_world, record_text, tick_entry

UNBLOCKED = "h8a1i8a2j8g8k8o15l8"  # White's fourth move leaves a four open


def test_any_page_marks_the_losing_move_and_charts_both_sides(tmp_path):
    film = film_of(tmp_path, "(;GM[4];B[hh]C[1ms eval 5];W[aa];B[ih];W[ab];B[jh];W[ac];B[kh])")
    assert all(None not in side for side in film["charts"]["Win rate, by a quick review"])
    marked = [move for move in film["review"] if move["mark"] and move["played_win_in"] < 0]
    assert len(marked) == 1 and marked[0]["seat"] == 1
    assert marked[0]["steps"][0]["move"] == marked[0]["best"] != marked[0]["played"]


def test_analyse_writes_its_own_review_and_accuracy_into_the_page(tmp_path, capsys):
    (tmp_path / "game.txt").write_text(UNBLOCKED)
    flags = ["--nodes=500", "--json", f"--html={tmp_path}/page.html"]
    assert main(["analyse", f"{tmp_path}/game.txt", *flags]) == 0
    (told,), (film,) = (
        json.loads(capsys.readouterr().out)["games"],
        data_of(tmp_path / "page.html")["games"],
    )
    for key in "ply", "best", "win_rate", "loss", "mark":
        assert [move[key] for move in film["review"]] == [move[key] for move in told["moves"]]
    assert [s["accuracy"] for s in film["accuracy"]] == [s["accuracy"] for s in told["sides"]]
    assert [event["frame"] for event in film["events"]] == [
        m["ply"] for m in told["moves"] if m["mark"]
    ]


def test_a_forbidden_point_ends_the_losers_claim_to_a_win(tmp_path):
    moves = ";B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi]C[1ms eval +M15];W[ag];B[hh]"
    film = film_of(tmp_path, f"(;GM[4]RU[renju]{moves})")
    assert film["charts"]["Each side's evaluation, for Black"][0][7:] == ["+M15", None, "-M0"]
    assert film["scene"]["forbidden"][-1] == [[7, 7, "double three"]]


def test_halite_wrecks_name_their_ships_and_all_get_a_place(tmp_path):
    replay = halite_games.play(halite_games.short_game(turns=40), "random", "random")
    film = film_of(tmp_path, json.dumps(replay))
    wrecks = [
        (turn, [str(ship) for ship in event["ships"]])
        for turn, frame in enumerate(replay["full_frames"])
        for event in frame["events"]
        if event["type"] == "shipwreck"
    ]
    sunk = [event for event in film["events"] if event["kind"] != "dropoff"]
    assert [(event["frame"], event["pieces"]) for event in sunk] == wrecks != []
    assert all(ship in event["text"] for event in sunk for ship in event["pieces"])
    stated = replay["game_statistics"]["player_statistics"]
    assert film["places"] == [player["rank"] for player in stated]
    assert dict(film["statistics"])["ships spawned"] == [str(p["ships_spawned"]) for p in stated]


@pytest.mark.parametrize(
    ("banks", "lasted", "reason"),
    [
        ([[5, 5], [1, 2]], [1, 1], ""),
        ([[5, 5], [2, 1]], [0, 1], "b is ahead of a: it stayed in the game longer"),
        ([[5, 5], [1, 2], [0, 0]], [2, 2], "b is ahead of a: it had more halite at turn 1"),
        ([[5, 5], [5, 5]], [1, 1], "b is ahead of a: their banks never differed"),
    ],
)
def test_a_halite_tie_break_is_explained(banks, lasted, reason):
    sides, players = [Side("a", ""), Side("b", "")], [{"last_turn_alive": n} for n in lasted]
    assert tie_breaks(sides, [2, 1], players, banks).split(",")[0] == reason


def test_kore_collisions_and_captures_have_their_step_and_place(tmp_path):
    film = film_of(tmp_path, kore_fights())
    collision, capture = film["events"]
    assert (collision["kind"], collision["frame"]) == ("collision", 2)
    assert collision["text"] == (
        "At (5, 17), fleet 1-1 of None (Player 0) loses 12 of its 30 ships; "
        "fleet 1-2 of None (Player 1) loses 12 of its 12 ships."
    )
    assert (capture["kind"], capture["frame"], capture["point"]) == ("capture", 3, [10, 10])
    assert film["charts"]["Shipyards"] == [[1, 1, 1, 2, 2, 2], [2, 2, 2, 1, 1, 1]]


def test_nero_units_that_outlive_the_battle_are_not_wiped_out(tmp_path, capsys):
    header = {"rules": 2015, "seed": 1, "max_ticks": 10_001, "turrets": [[False]] * 2}
    world, entries = first_world(header), []
    while not world.over:
        world.tick(record=True)
        entries.append(tick_entry(world))
    record = record_text({**header, "names": HOSTILE, "forfeits": [], "winner": None}, entries)
    film, ending = film_of(tmp_path, record), "lifetime ran out: damage taken 0, 0 (less wins)"
    assert film["explanation"] == ending_of(world) == ending
    assert [side[-1] for side in film["charts"]["Units alive"]] == [1, 1]
    assert [units[3] for units in film["scene"]["frames"][-1]["units"]] == [0, 0]
    assert main(["replay", str(tmp_path / "record")]) == 0
    told = capsys.readouterr().out
    assert told.count("alive: 1") == 2 and ending in told
    assert {"b", "r"} <= set(told.split("\n\n")[1])


def test_a_nero_team_that_is_shot_dead_is_wiped_out():
    world = World(2015, battle=True)
    victim, _ = (world.add(side, Brain()) for side in (0, 1))
    world.arrange(victim, (100, 100, 0), (100, 100), 0, damage=20)
    world.tick()
    assert ending_of(world).startswith("wiped out") and survivors(world, 0) == 0


def test_each_nero_shot_on_the_page_wounds_the_unit_that_it_names(tmp_path):
    frames = film_of(tmp_path, sample("nero"))["scene"]["frames"]
    hits = [(1 - side, target) for frame in frames for side, _, target in frame["hits"]]
    living = [
        (side, place, damage)
        for side, units in enumerate(frames[-1]["units"])
        for place, damage in enumerate(units[3::4])
        if damage >= 0
    ]
    assert all(hits.count((side, place)) == damage for side, place, damage in living)
    assert any(damage for *_, damage in living)
