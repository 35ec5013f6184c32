"""What holds for the JSON records of every game: their own ends, keys and limits."""

import copy
import gzip
import json
import os
import warnings
from random import Random
from threading import Thread

import halite_games
import kore_games
import pytest
from altering import altered, numbers
from in_process import entrant

from entrant.arena.games import replay_file
from entrant.base import files
from entrant.base.errors import InputError
from entrant.base.unread import InputWarning
from entrant.engines.kore.boards import new_board
from entrant.protocol import json_records
from entrant.protocol.halite.hlt import pack_replay
from entrant.protocol.kore.episode import room
from entrant.protocol.nero import record as battles
from entrant.protocol.plain import record as plain

pytestmark = pytest.mark.usefixtures("plain_games")

GAMES = ["halite", "kore", "nero", "connect4"]
TURNS = {"halite": "full_frames", "kore": "steps", "nero": "ticks", "connect4": "moves"}
ODD_VALUES = [None, True, -1, 0.5, 1e308, 10**30, float("nan"), "", "é", [], [[]], {}, {"0": {}}]


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    folder = tmp_path_factory.mktemp("battle")
    entrant("match", "nero", "default", "random", "--games=1", "--max-ticks=8", "--out", folder)
    game = plain.Record("connect4", list("1212121"), ["Zoë", "b"], "1-0")
    texts = {
        "halite": json.dumps(
            halite_games.play(halite_games.short_game(side=8, turns=14), None, "greedy")
        ),
        "kore": kore_games.play(new_board(4, 2, {"size": 7, "episodeSteps": 14}), None, "random")[
            1
        ],
        "nero": (folder / "game-0001.json").read_text(),
        "connect4": plain.record_text(game),
    }
    return {game: json.loads(text) for game, text in texts.items()}


@pytest.fixture
def read(tmp_path):
    """Gives the replay of a record or of a file's bytes, and the warnings about it."""

    def read(record):
        data = record if isinstance(record, bytes) else json.dumps(record).encode()
        (tmp_path / "game").write_bytes(data)
        with warnings.catch_warnings(record=True, action="always", category=InputWarning) as said:
            (replay,) = replay_file(str(tmp_path / "game"))
        return replay, [str(each.message) for each in said]

    return read


def objects(value, path=()):
    """Each object in a record, with its path."""
    if isinstance(value, dict):
        yield path, value
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from objects(inner, (*path, key))


@pytest.mark.parametrize("game", GAMES[:3])
def test_the_summary_is_the_records_own_end_whatever_differs_on_the_way(records, read, game):
    record, turns = records[game], TURNS[game]
    whole = read(record)[0].facts
    paths = [p for p in numbers(record[turns][:4]) if p[0] and "remainingOverageTime" not in p]
    for path in Random(1).sample(paths, 12):
        replay, _ = read(altered(record, (turns, *path)))
        assert replay.difference and replay.facts == whole, path


def test_an_early_difference_does_not_change_the_winner(records, read):
    record = records["halite"]
    replay, _ = read(altered(record, ("full_frames", 2, "deposited", "0")))
    ranks = [each["rank"] for each in record["game_statistics"]["player_statistics"]]
    assert [each["rank"] for each in replay.facts["players"].values()] == ranks
    assert (replay.facts["turns"], replay.state.turn) == (14, 3)
    assert [side.won for side in replay.film().sides] == [rank == 1 for rank in ranks]
    bare = {key: value for key, value in record.items() if key != "game_statistics"}
    replay, _ = read(altered(bare, ("full_frames", 2, "deposited", "0")))
    assert replay.facts["players"]["0"] == {"name": "None", "rank": None, "score": 5000}


def test_a_plain_game_keeps_its_result_past_an_illegal_move(records, read):
    replay, _ = read({**records["connect4"], "moves": list("1912121")})
    assert replay.difference.startswith("move 2")
    assert (replay.facts["result"], replay.facts["moves"]) == ("1-0", 7)


@pytest.mark.parametrize("game", GAMES)
def test_a_stray_key_anywhere_is_named(records, read, game):
    record, shapes = copy.deepcopy(records[game]), set()
    assert read(record)[1] == []
    for path, place in list(objects(record)):
        shape = tuple(key for key in path if isinstance(key, str) and not key[0].isdigit())
        free = "specification" in path or path[3:] in (("info",), ("action",))  # as on Kaggle
        if free or (shape, len(path)) in shapes or path[-1:] == ("forfeits",):
            continue
        shapes.add((shape, len(path)))
        place["stray"] = 1
        try:
            replay, said = read(record)
            assert "stray" in f"{said} {replay.difference}", path
        except InputError:
            assert "players" in path, path
        del place["stray"]
    assert shapes


@pytest.mark.parametrize("game", GAMES)
def test_a_key_that_is_given_twice_is_named(records, read, game):
    text = f'{{"{TURNS[game]}": [], {json.dumps(records[game])[1:]}'
    assert f"'{TURNS[game]}' is given twice" in read(text.encode())[1][0]


@pytest.mark.parametrize("game", GAMES)
def test_a_comment_or_a_fence_is_a_fault_in_the_json(records, read, game):
    for line in "// my game", "```json":
        with pytest.raises(InputError, match="line 1: not valid JSON"):
            read(f"{line}\n{json.dumps(records[game])}".encode())


def test_a_misspelt_key_gets_the_nearest_known_one(records, read):
    _, said = read({**records["connect4"], "reslut": "0-1", "players": list("abc"), "forfeit": 2})
    assert "'reslut' is passed over; did you mean 'result'?" in said[0]
    assert "of the 3 players" in said[1] and "'forfeit' is passed over" in said[2]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"forfeits": ["blu"]}, "'blu', not blue or red"),
        ({"names": "ab"}, "'names' is not an array"),
        ({"ticks": [{"outputs": "AAAAAAA="}]}, "tick 1: the outputs end in the middle"),
        ({"ticks": [{"outputs": "AAAA*AA=="}]}, "tick 1: a field has the wrong form"),
    ],
)
def test_a_battle_with_a_field_that_would_be_misread_is_refused(records, read, change, cause):
    with pytest.raises(InputError, match=cause):
        read(records["nero"] | change)


@pytest.mark.parametrize("game", GAMES)
def test_a_record_is_the_same_however_it_was_saved(records, read, game):
    random, facts = Random(game), read(records[game])[0].facts
    for encoding in "utf-8", "utf-8-sig", "utf-16", "cp1252":
        layout = {"indent": random.choice([None, 1, "\t"]), "sort_keys": random.random() < 0.5}
        pointed = json.loads(json.dumps(records[game]), parse_int=float)  # 12 as 12.0
        text = json.dumps(
            pointed if "16" in encoding else records[game], ensure_ascii=False, **layout
        )
        data = f"\n{text}\n\n".replace("\n", random.choice(["\r\n", "\r"])).encode(encoding)
        replay, said = read(random.choice([bytes, gzip.compress])(data))
        assert (replay.facts, replay.difference, said) == (facts, None, [])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a FIFO")
@pytest.mark.parametrize("game", GAMES)
def test_a_record_may_come_through_a_pipe(records, read, game, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    data = gzip.compress(json.dumps(records[game]).encode())
    Thread(target=pipe.write_bytes, args=[data], daemon=True).start()
    assert replay_file(str(pipe))[0].facts == read(data)[0].facts


@pytest.mark.parametrize("game", GAMES)
def test_any_damage_gives_a_replay_or_one_line(records, read, game):
    random, refused = Random(game), 0
    for _ in range(30):
        record = copy.deepcopy(records[game])
        _, place = random.choice([(p, o) for p, o in objects(record) if o and len(p) < 5])
        place[random.choice(list(place))] = random.choice(ODD_VALUES)
        try:
            read(record)
        except InputError as error:
            refused += 1
            assert "game: " in str(error) and "\n" not in str(error)
    assert refused


@pytest.mark.parametrize(
    ("game", "turn", "count"),
    [
        ("halite", {"moves": 0}, 100_003),
        ("kore", [{"observation": 0}], 10_001),
        ("kore", [{"observation": 0}] * 4, 10_001),
        ("nero", {"centre": 0}, 20_001),
        ("connect4", "1", 20_001),
    ],
)
def test_too_many_turns_are_refused(records, read, game, turn, count):
    with pytest.raises(
        InputError, match=r"more than the limit of \d+,000 (turns|steps|ticks|moves)"
    ):
        read({**records[game], TURNS[game]: [turn] * count})


def test_a_flood_of_lists_or_a_long_note_is_refused(records, read, monkeypatch):
    with pytest.raises(InputError, match="100,000 characters in a note"):
        read({**records["connect4"], "notes": ["x" * 100_001]})
    with pytest.raises(InputError, match="10,000,000 values"):
        read(b'{"full_frames": [' + b"," * 10_000_001)
    monkeypatch.setattr(json_records, "FREE_CONTAINERS", 0)
    idle = halite_games.play(halite_games.short_game(4, 2, 300), None, None, None, None)
    assert read(pack_replay(idle))[0].difference is None  # the densest that can be
    with pytest.raises(InputError, match="lists and objects"):
        read({**records["kore"], "steps": [[]] * 9999})


def test_a_long_game_may_pass_the_usual_size_but_padding_may_not(records, read, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 2000)
    monkeypatch.setattr(json_records, "FREE_VALUES", 200)
    for game in "halite", "kore":
        data = json.dumps(records[game], separators=(",", ":")).encode()
        assert len(data) > 2000 and read(gzip.compress(data))[0].difference is None
        with pytest.raises(InputError, match="larger than the limit"):
            read(gzip.compress(data + b" " * 200_000))


def test_the_longest_games_that_a_match_allows_have_room(records):
    assert room(b'{"episodeSteps":10000,"size":64}') > 10_000 * 64**2 * len("499.123456789012345,")
    tick = len(json.dumps(records["nero"]["ticks"][0])) + len("0.12345, " * 2)  # all are alive
    assert battles.MAX_TICKS * tick < files.MAX_FILE_BYTES


@pytest.mark.slow
def test_a_match_whose_episode_passes_the_usual_size_is_read_back(tmp_path):
    text = kore_games.play(new_board(1, 2, {"size": 64, "episodeSteps": 5500}), None, None)[1]
    (tmp_path / "long.json").write_text(text)
    (replay,) = replay_file(str(tmp_path / "long.json"))
    assert len(text) > files.MAX_FILE_BYTES
    assert (replay.facts["steps"], replay.difference) == (5500, None)
