import gzip
import json
import sqlite3
from itertools import pairwise, product

import numpy as np
import pytest
from halite_games import play, short_game
from in_process import inline_workers  # noqa: F401
from onnx_nets import cell_net

from entrant.base.errors import InputError
from entrant.bots.halite.features import ACTION_LETTERS, global_features, planes
from entrant.cli.main import main
from entrant.protocol.halite.hlt import pack_replay
from entrant.protocol.halite.recorder import Recorder
from entrant.training.halite.batches import Sampler, mirrored, split
from entrant.training.halite.examples import MOVE, NO_LABEL, SPAWN, performances, unpack
from entrant.training.halite.store import FILE_NAME, Game, open_store

pytestmark = pytest.mark.usefixtures("inline_workers")

STEPS = {"o": (0, 0), "n": (-1, 0), "s": (1, 0), "w": (0, -1), "e": (0, 1)}  # in y and x
SMALL = ["--size", "8", "--turn-limit", "30"]


def gather(out, *arguments):
    return main(["train", "halite", "gather", "--out", str(out), *map(str, arguments)])


def held(out):
    with open_store(out) as store:
        return sorted((game.name, game.turns) for game in store.games())


@pytest.fixture(scope="module")
def replay():
    replay = play(short_game(turns=40), "random", "greedy")
    replay["players"][0]["name"], replay["players"][1]["name"] = "Dice v12", "Winner"
    return replay


def test_the_labels_are_what_each_unit_did():
    state = short_game(turns=6, INITIAL_ENERGY=6100)
    lines, seen, recorder = ["g", "g m 0 n", "m 0 w", "m 1 e m 0 o", "c 0", ""], [], Recorder(state)
    x, y = state.players()[0].shipyard
    assert state.halite_at(x, y - 1) >= 10  # so the first move west cannot be paid for
    for line in lines:
        seen.append((planes(state), global_features(state)))
        recorder.step([line, ""])
    recorder.finish()
    (performance,) = performances(recorder.replay(["a", "b"], 0), [0])
    examples = [unpack(packed, state.size) for packed in performance.examples]
    found = [
        {
            (column - x, row - y): ACTION_LETTERS[labels[row, column, MOVE]]
            for row, column in np.argwhere(labels[..., MOVE] != NO_LABEL)
        }
        for _, _, labels in examples
    ]
    assert found == [
        {(0, 0): "o"},
        {(0, 0): "n"},
        {(0, 0): "o", (0, -1): "o"},
        {(0, 0): "e", (0, -1): "o"},
        {(0, 0): "o", (0, -1): "c", (1, 0): "o"},
        {(0, 0): "o", (1, 0): "o"},
    ]
    assert [labels[y, x, SPAWN] for *_, labels in examples] == [1, 1, 0, 0, 0, NO_LABEL]
    for example, (board, extras) in zip(examples, seen, strict=True):
        assert np.array_equal(example.board, board) and np.array_equal(example.extras, extras)


@pytest.mark.parametrize("symmetry", list(product([False, True], repeat=3)))
def test_mirrored_labels_lead_to_the_mirrored_next_turn(replay, symmetry):
    (performance,) = performances(replay, [1])
    turns = [mirrored(unpack(each, (16, 16)), *symmetry) for each in performance.examples[:20]]
    taken = set()
    for (board, _, labels), after in pairwise(turns):
        for place in np.argwhere(board[..., 1]):
            letter = ACTION_LETTERS[labels[(*place, MOVE)]]
            assert after.board[(*(place + STEPS[letter]) % 16, 1)] == 1
            taken.add(letter)
    assert taken == set(STEPS)


def test_replays_give_the_winner_or_the_named_player_once(tmp_path, replay, capsys):
    folder, out = tmp_path / "replays", tmp_path / "out"
    (folder / "deep").mkdir(parents=True)
    (folder / "deep" / "A.HLT").write_bytes(pack_replay(replay))
    saved = "\ufeff" + json.dumps(replay, indent=1).replace("\n", "\r\n")
    (folder / "same.hlt.gz").write_bytes(gzip.compress(saved.encode(), 1))
    (folder / "cut.hlt").write_bytes(pack_replay(replay)[:500])
    (folder / "other.hlt").write_text("[]")
    altered = json.loads(json.dumps(replay))
    altered["full_frames"][9]["energy"]["1"] += 1
    (folder / "altered.hlt").write_bytes(pack_replay(altered))
    assert gather(out, "--replays", folder) == 0
    assert held(out) == [("Winner", 40)]
    said = capsys.readouterr().err
    assert "cut.hlt: damaged zstd" in said and "other.hlt: a field has the wrong form" in said
    assert "altered.hlt: turn 9: the record departs from the rules" in said
    assert gather(out, "--replays", folder, "--player", "dice") == 0
    assert held(out) == [("Dice v12", 40), ("Winner", 40)]
    assert gather(out, "--replays", folder / "deep", "--player", "nobody") == 2
    assert "they are 'Dice v12', 'Winner'" in capsys.readouterr().err


def test_a_live_expert_goes_on_where_it_stopped(tmp_path):
    arguments = ["--expert", "greedy", "--against", "default", "--games", 2, *SMALL]
    assert gather(tmp_path, *arguments, "--minutes", 0) == 0
    assert held(tmp_path) == [("greedy", 30)]
    assert gather(tmp_path, *arguments) == 0
    assert held(tmp_path) == [("greedy", 30)] * 2
    with open_store(tmp_path) as store:
        board, extras, labels = Sampler(store.games()).draw(np.random.default_rng(1), 5)
    assert (board.shape, extras.shape) == ((5, 8, 8, 7), (5, 19))
    assert (board[labels[..., SPAWN] != NO_LABEL][:, 0] == 1).all()
    assert (labels[board[..., 1] == 1][:, MOVE] != NO_LABEL).all()


def test_a_student_plays_and_the_expert_gives_the_labels(tmp_path):
    student = cell_net(tmp_path / "idle.onnx", np.zeros((7, 6)), np.eye(6)[0])
    arguments = ["--expert", "greedy", "--student", student, "--games", 1, "--seats", 1, *SMALL]
    assert gather(tmp_path / "out", *arguments) == 0
    with open_store(tmp_path / "out") as store:
        (game,) = store.games()
        turns = [game.example(turn) for turn in range(game.turns)]
    assert game.name == "greedy" and not any(board[..., 1].any() for board, _, _ in turns)
    assert [labels[..., SPAWN].max() for *_, labels in turns] == [1] * 14 + [0] * 16


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--replays", "absent"], "absent: no such file or folder"),
        (["--replays", "."], "holds no .hlt replays"),
        (["--replays", ".", "--size", "32"], "--size goes with --expert"),
        (["--expert", "default", "--player", "a"], "--player goes with --replays"),
        (["--expert", "false", *SMALL], "5 games in a row gave nothing"),
    ],
)
def test_bad_requests_get_one_line(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    assert gather("out", *arguments) == 2
    assert cause in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("PRAGMA user_version = 2", "examples of version 2"),
        ("UPDATE examples SET packed = substr(packed, 1, 40)", "example 1 is damaged"),
        ("DROP TABLE games", "cannot use the examples"),
    ],
)
def test_a_damaged_or_newer_store_is_refused(tmp_path, replay, damage, cause):
    with open_store(tmp_path, create=True) as store:
        store.add("game", "", performances(replay, [0]))
    connection = sqlite3.connect(tmp_path / FILE_NAME)
    connection.executescript(damage)
    connection.close()
    with pytest.raises(InputError, match=cause), open_store(tmp_path) as store:
        store.games()[0].example(0)


@pytest.mark.parametrize("maps", [1, 2, 3, 100])
def test_no_map_is_both_learnt_and_held_out(maps):
    games = [Game(None, "", seed, (8, 8), 0, 1) for seed in range(maps) for _ in range(2)]
    learnt, held_out = ({game.map_seed for game in part} for part in split(games))
    assert learnt | held_out == set(range(maps)) and not learnt & held_out
    assert min(maps - 1, 1) <= len(held_out) <= max(maps // 10, 1)
