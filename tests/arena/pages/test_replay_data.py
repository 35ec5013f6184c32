import json
import math
import re
import shlex
import sys
from collections import Counter
from html.parser import HTMLParser
from random import Random

import kore_games
import pytest
from altering import altered, numbers
from in_process import entrant
from pages import FIVE, GAMES, HOSTILE, data_of, film_of, sample, write_page

from entrant.cli.main import main
from entrant.protocol.halite import hlt
from entrant.protocol.hive.records.pgn import read_pgn
from entrant.protocol.notes import MoveNote, parse_note

STACK = "Base;;;wB1;bS1 wB1-;wQ -wB1;bQ bS1-;wB2 -wQ;bB1 bQ-;wB2 wQ;bB1 bQ"


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def played(tmp_path, game, *arguments, suffix):
    """The replay data of a match's game, once its record has left the run's folder."""
    run = tmp_path / "run"
    assert entrant("match", game, *arguments, "--games=1", "--out", run).returncode == 0
    (run / f"game-0001{suffix}").rename(tmp_path / "game")
    assert main(["replay", f"{tmp_path}/game", "--verify", f"--html={tmp_path}/page.html"]) == 0
    return data_of(tmp_path / "page.html")["games"][0]


@pytest.mark.parametrize("game", GAMES)
def test_a_page_is_whole_and_names_stay_text(tmp_path, game):
    page = write_page(tmp_path, sample(game))
    (film,), tags = data_of(page)["games"], Tags(page).found
    assert (film["game"], film["notices"]) == (game, [])
    assert [side["name"] for side in film["sides"]] == HOSTILE
    lengths = {len(series) for chart in film["charts"].values() for series in chart}
    assert lengths == {len(film["numbers"])}
    counts = Counter(tag for tag, _ in tags)
    assert (counts["script"], counts["img"]) == (2, 0)
    assert [a[key] for _, a in tags for key in ("src", "href") if key in a] == ["data:,"]
    assert any(a.get("content", "").startswith("default-src 'none'") for _, a in tags)
    assert not re.search("innerHTML|insertAdjacentHTML|url\\(", page.read_text(encoding="utf-8"))


def test_hive_tiles_climb_and_queens_are_counted(tmp_path):
    film = film_of(tmp_path, STACK)
    cells = {piece: cell for piece, *cell in film["scene"]["landings"]}
    assert (cells["wB2"], cells["bB1"]) == (cells["wQ"], cells["bQ"])
    assert [len(hand) for hand in film["scene"]["hands"]] == [11, 11]
    assert film["charts"]["Pieces around its queen"][0] == [0, 0, 0, 1, 1, 2, 2, 1, 1]


def test_gomoku_shows_its_winning_line_and_our_bot_sees_it_coming(tmp_path):
    film = film_of(tmp_path, sample("gomoku"))
    assert film["scene"]["run"] == [[n, n] for n in range(3, 8)]
    assert film["scene"]["stones"] == [list(point) for point in FIVE]
    assert film["result"] == f"{HOSTILE[0]} wins: five"
    assert [side[8:] for side in film["charts"]["Win rate, by a quick review"]] == [
        ["+M1", "+M0"],
        ["-M1", "-M0"],
    ]


def test_halite_frames_are_the_game_after_each_turn(tmp_path):
    replay, film = json.loads(sample("halite")), film_of(tmp_path, sample("halite"))
    state, cells = hlt.first_state(replay), film["scene"]["halite"]
    for turn, frame in enumerate(film["scene"]["frames"][1:], 1):
        state.step(hlt.recorded_orders(replay["full_frames"][turn], 2))
        for x, y, amount in zip(*[iter(frame["cells"])] * 3, strict=True):
            cells[16 * y + x] = amount
        assert cells == [amount for row in state.halite() for amount in row]
        assert frame["ships"][1] == [n for ship in state.ships(1) for n in (ship.id, *ship[2:])]
        assert film["charts"]["Halite in the bank"][0][turn] == state.players()[0].bank
    assert state.over


def test_kore_routes_follow_the_plans_over_edges_to_a_dock_or_a_new_shipyard(tmp_path):
    at = kore_games.cell
    yards = [(0, at(19, 5), 0, 0), (1, at(9, 9), 0, 0)]
    fleets = [(0, at(1, 3), 0, 9, 0, "E1N"), (1, at(5, 5), 0, 60, 0, "S1C")]
    _, episode = kore_games.play(kore_games.board(yards, fleets), None, None, steps=3)
    scene = film_of(tmp_path, episode)["scene"]
    assert scene["routes"] == [
        {"cells": [at(1, 3), at(1, 4), *(at(n, 5) for n in (1, 0, 20, 19))], "converts": False},
        {"cells": [at(5, 5), at(6, 5), at(7, 5)], "converts": True},
    ]
    assert [fleet[-2:] for fleet in scene["frames"][1]["fleets"]] == [[0, 1], [1, 1]]


def test_each_nero_wound_has_a_shot_from_a_unit_that_aims_at_it(tmp_path):
    frames = film_of(tmp_path, sample("nero"))["scene"]["frames"]
    wounds = Counter()
    for frame in frames:
        for side, shooter, target in frame["hits"]:
            x, y, heading, _ = frame["units"][side][4 * shooter :][:4]
            u, v, *_ = frame["units"][1 - side][4 * target :][:4]
            assert abs((math.degrees(math.atan2(v - y, u - x)) - heading + 180) % 360 - 180) < 35
            wounds[1 - side] += 1
    assert [wounds[0], wounds[1]] == json.loads(sample("nero"))["ticks"][-1]["damage"] != [0, 0]


@pytest.mark.parametrize(
    ("game", "suffix", "role"), [("hive", ".pgn", "White"), ("gomoku", ".sgf", "Black")]
)
def test_our_referees_record_clocks_and_evaluations(tmp_path, game, suffix, role):
    flags = ["--clock=900+1", "--depth=2", "--max-moves=9"]
    charts = played(tmp_path, game, "default", "random", *flags, suffix=suffix)["charts"]
    ours, theirs = charts[f"Each side's evaluation, for {role}"]
    assert (ours[9] is not None, ours[8], set(theirs)) == (True, None, {None})
    spent = [each for each in charts["Time per move"][0] if each is not None]
    left = 900 + len(spent) - sum(spent)
    assert charts["Clock: time left"][0][9] == pytest.approx(left, abs=0.002)


@pytest.mark.parametrize(
    ("game", "suffix", "flags"),
    [
        ("hive", ".pgn", []),
        ("gomoku", ".sgf", []),
        ("halite", ".hlt", ["--size=8", "--turn-limit=5"]),
        ("kore", ".json", []),
        ("nero", ".json", []),
    ],
)
def test_a_record_keeps_the_cause_of_a_forfeit(tmp_path, game, suffix, flags):
    quitter = "bad=" + shlex.join([sys.executable, "-c", "import sys; sys.exit(1)"])
    (notice,) = played(tmp_path, game, "random", quitter, *flags, suffix=suffix)["notices"]
    assert notice["kind"] == "forfeit"
    assert re.fullmatch(r"forfeit at \w+ \d+: bad .*exited with status 1.*", notice["text"])


@pytest.mark.parametrize(
    ("record", "seconds"),
    [
        ("Piskvorky 15x15, 1:1, 0\n8,8,0\n9,9,250\n7,7,0\n", [None, None, 0.25, 0]),
        ("(;GM[4];B[aa]C[opening move];W[bb]C[250ms];B[cc]C[7ms])", [None, None, 0.25, 0.007]),
        (
            "(;GM[27]SU[Hive];P0[0 dropb wB1 N 13 .]TM[900];P0[1 done]TM[1000]"
            ";P1[2 dropb bG1 M 13 -wB1]TM[1];P1[3 done]TM[250]"
            ";P0[4 dropb wQ O 13 wB1-]TM[1200];P0[5 done]TM[1500])",
            [None, 1, 0.25, 0.5],
        ),
    ],
)
def test_other_programs_times_are_read(tmp_path, record, seconds):
    series = film_of(tmp_path, record)["charts"]["Time per move"]
    assert [series[1 - at % 2][at] for at in range(4)] == seconds


def test_notes_are_read_back_and_other_comments_are_kept():
    note = MoveNote(0.0125, "-M7", 59.5, "a remark")
    assert (str(note), parse_note(str(note))) == ("12.5ms eval -M7 left 59.500s a remark", note)
    assert parse_note(" 5msec ") == MoveNote(remark="5msec")
    (record,) = read_pgn("{lost}\n1. wS1 {3ms}\n{good}\n2. bS1 wS1-")
    assert record.comments == {1: "3ms good"}


def test_evaluations_are_charted_for_the_first_side(tmp_path):
    record = (
        "1. wS1 {1ms eval -5}\n2. bS1 wS1- {1ms eval -7}\n3. wQ -wS1\n4. bQ bS1- {1ms eval +M3}"
    )
    white, black = film_of(tmp_path, record)["charts"]["Each side's evaluation, for White"]
    assert (white[1], black[2], black[4]) == (-5, 7, "-M3")


def test_a_file_of_games_shows_each_as_far_as_it_is_legal(tmp_path, capsys):
    record = f"{STACK}\nBase;;;wS1;bS1 wS1-;wQ bS1-;bQ -wS1\nBase"
    films = data_of(write_page(tmp_path, record))["games"]
    assert [len(film["moves"]) for film in films] == [8, 2, 0]
    (notice,) = films[1]["notices"]
    assert (notice["kind"], notice["frame"]) == ("difference", 2)
    assert notice["text"].startswith("line 2: move 3") and notice["text"] in capsys.readouterr().err
    assert data_of(write_page(tmp_path, record, "--game=2"))["games"] == [films[1]]
    assert main(["replay", f"{tmp_path}/record", "--game=4"]) == 2
    assert main(["replay", f"{tmp_path}/record", "--verify", f"--html={tmp_path}/v.html"]) == 1
    assert len(data_of(tmp_path / "v.html")["games"]) == 3


def test_a_record_is_shown_past_a_difference_until_it_turns_to_nonsense(tmp_path):
    replay = json.loads(sample("halite"))
    replay["full_frames"][7]["energy"]["0"] += 1
    replay["full_frames"][20]["cells"] = "nonsense"
    film = film_of(tmp_path, json.dumps(replay))
    assert [(each["text"][:7], each["frame"]) for each in film["notices"]] == [
        ("turn 7:", 7),
        ("turn 20", 19),
    ]


@pytest.mark.parametrize("game", ["halite", "kore"])
def test_any_value_anywhere_gives_a_page_or_one_line(tmp_path, game, capsys):
    record, random = json.loads(sample(game)), Random(game)
    for key, kept in ("full_frames", 6), ("steps", 4):
        del record.get(key, [])[kept:]
    kinds = {re.sub(r"\d+", "", str(path)): path for path in numbers(record)}
    for path in random.sample(list(kinds.values()), 25):
        value = random.choice([None, "x", [], -1, 1e300, math.nan, 99])
        (tmp_path / "record").write_bytes(altered(record, path, lambda _: value))  # noqa: B023
        status = main(["replay", f"{tmp_path}/record", f"--html={tmp_path}/page.html"])
        assert status == 0 or (status, capsys.readouterr().err.count("\n")) == (2, 1)
        capsys.readouterr()


def test_a_page_never_replaces_a_record(tmp_path, capsys):
    for name in "a.pgn", "b.pgn", "c.html":
        (tmp_path / name).write_text(STACK)
    for source, out in ("a.pgn", "b.pgn"), ("c.html", "c.html"), ("a.pgn", "."):
        assert main(["replay", f"{tmp_path}/{source}", f"--html={tmp_path}/{out}"]) == 2
        assert "is not a page" in capsys.readouterr().err
    assert {path.read_text() for path in tmp_path.iterdir()} == {STACK}


def test_an_official_ejection_is_shown_with_its_error_log(tmp_path, halite_data):
    record = tmp_path / "replay-20181023-1-32-32.hlt"
    record.write_bytes((halite_data / "4p-32-s35-duck-badship-mlomb-stone.hlt").read_bytes())
    (tmp_path / "errorlog-20181023-1-32-32-1.log").write_text("no such ship")
    assert main(["replay", str(record), f"--html={tmp_path}/page.html"]) == 0
    (film,) = data_of(tmp_path / "page.html")["games"]
    assert [(each["frame"], "(Player 1)" in each["text"]) for each in film["notices"]] == [
        (150, True)
    ]
    assert film["logs"] == ["", "no such ship", "", ""]


def test_a_failed_kaggle_agent_is_a_forfeit(tmp_path, kore_data):
    path = kore_data / "fault-2p-size21-s306.json.xz"
    assert main(["replay", str(path), f"--html={tmp_path}/page.html"]) == 0
    (film,) = data_of(tmp_path / "page.html")["games"]
    assert (film["result"], len(film["notices"])) == ("No result", 2)
    assert film["notices"][1]["text"].endswith("18: chaos (Player 1) ran out of time (TIMEOUT)")
