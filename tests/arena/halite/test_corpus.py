"""Against the output of the official engine."""

import gzip
import json

from entrant.arena.games import replay_file
from entrant.engines.halite.maps import default_size, generate
from entrant.engines.halite.start import new_game
from entrant.protocol.halite import hlt
from entrant.protocol.halite.frames import FrameReader, opening_text, turn_text
from entrant.protocol.halite.recorder import Recorder


def test_every_map_matches(halite_cases):
    for case in halite_cases("maps"):
        halite, shipyards = generate(case["seed"], case["width"], case["height"], case["players"])
        assert (halite, list(map(list, shipyards))) == (case["halite"], case["shipyards"])
        assert default_size(case["seed"]) == case["default_size"]


def test_every_replay_and_its_result_matches(halite_data, halite_cases):
    for result in halite_cases("results"):
        (replay,) = replay_file(str(halite_data / result["replay"]))
        assert replay.difference is None
        players = replay.facts["players"]
        assert {n: {"rank": p["rank"], "score": p["score"]} for n, p in players.items()} == (
            result["stats"]
        )


def test_every_scripted_case_matches(halite_data):
    for case in map(json.loads, (halite_data / "cases" / "cases.jsonl").read_text().splitlines()):
        path = str(halite_data / "cases" / f"{case['case']}.hlt")
        state = new_game(5, 2, (32, 32), {"MIN_TURNS": 12, "MAX_TURNS": 12})
        recorder, lines, warned = Recorder(state), iter(case["lines"]), False
        while not state.over:
            recorder.step([next(lines, ""), ""])
            warned |= any(event.warning for event in state.events())
        recorder.finish()
        found = state.players()[0].ejected, state.turn - 1, warned
        assert found == (case["ejected"], case["turns_played"], case["warned"])
        assert state.ranks() == [case["stats"][seat]["rank"] for seat in "01"]
        assert replay_file(path)[0].difference is None
        official = hlt.read_replay(path)
        ours = recorder.replay([p["name"] for p in hlt.players_of(official)], 0)
        assert ours.keys() == official.keys()
        for key in ("GAME_CONSTANTS", "production_map", "number_of_players"):
            assert ours[key] == official[key]
        assert ours["players"] == hlt.players_of(official)
        statistics = (each["game_statistics"]["player_statistics"] for each in (ours, official))
        assert next(statistics) == next(statistics)


def test_every_transcript_matches(halite_data):
    paths = sorted(halite_data.glob("*.stdin.gz"))
    assert paths
    for path in paths:
        game, seat = path.name.split(".")[:2]
        seat, replay = int(seat[1]), hlt.read_replay(str(halite_data / f"{game}.hlt"))
        sent = gzip.decompress(path.read_bytes()).decode()
        replies = gzip.decompress((halite_data / path.name.replace("in.gz", "out.gz")).read_bytes())
        state, lines = hlt.first_state(replay), iter(sent.splitlines())
        assert sent.startswith(opening_text(state, seat) + "\n")
        reader = FrameReader(iter(sent.splitlines()))
        reader.read_frame()
        for _ in opening_text(state, seat).splitlines():
            next(lines)
        answers = replies.decode().split("\n")[1:]
        for frame, answer in zip(replay["full_frames"][1:-1], answers, strict=False):
            ours = turn_text(state).splitlines()
            assert sorted(ours) == sorted(next(lines) for _ in ours)
            view = reader.read_frame()
            assert (view.ships(), view.halite()) == (state.ships(), state.halite())
            orders = hlt.recorded_orders(frame, len(state.players()))
            state.step([answer if n == seat else line for n, line in enumerate(orders)])
        assert next(lines, None) is None
