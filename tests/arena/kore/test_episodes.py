import gzip
import json
import lzma
import math
from random import Random
from xml.etree import ElementTree

import pytest
from altering import altered, numbers
from in_process import entrant
from kore_games import play

from entrant.arena.games import replay_file
from entrant.base.errors import InputError
from entrant.engines.kore.boards import new_board
from entrant.protocol.kore.episode import observation_at


@pytest.fixture(scope="module")
def episode():
    return json.loads(
        play(new_board(4, 2, {"size": 7, "episodeSteps": 40}), "default", "random")[1]
    )


def difference(folder, data):
    (folder / "episode.json").write_bytes(data)
    return replay_file(str(folder / "episode.json"))[0].difference


def test_an_episode_loads_however_it_was_saved(episode, tmp_path):
    text = json.dumps(episode, sort_keys=True, indent=1)
    wrapped = json.dumps({"result": {"replay": text}, "wasSuccessful": True}).encode()
    edited = text.replace("\n", "\r\n").encode("utf-16")
    for data in wrapped, edited, gzip.compress(text.encode()), lzma.compress(text.encode()):
        assert difference(tmp_path, data) is None


def test_one_altered_number_fails_at_its_step(episode, tmp_path):
    paths = [path for path in numbers(episode["steps"]) if "remainingOverageTime" not in path]
    rare = [path for path in paths if "kore" not in path]
    first = [path for path in paths if path[0] == 0]
    for path in first + Random(1).sample(paths, 40) + Random(1).sample(rare, 60):
        found = difference(tmp_path, altered(episode, ("steps", *path)))
        assert found.startswith(f"step {path[0]}:"), path


def test_a_second_players_copy_of_the_board_is_compared_too(episode, tmp_path):
    copied = json.loads(json.dumps(episode))
    copied["steps"][5][1]["observation"] |= observation_at(episode, 5, 1)
    assert difference(tmp_path, json.dumps(copied).encode()) is None
    changed = altered(copied, ("steps", 5, 1, "observation", "kore", 3))
    assert difference(tmp_path, changed).startswith("step 5: player 1: kore: 3")


def test_the_last_bit_counts(episode, tmp_path):
    path = "steps", 20, 0, "observation", "players", 0, 0
    changed = altered(episode, path, lambda bank: math.nextafter(bank, math.inf))
    assert difference(tmp_path, changed).startswith("step 20: player 0: bank")


def test_the_second_player_is_shown_the_shared_fields(episode):
    assert "step" not in episode["steps"][5][1]["observation"]
    assert observation_at(episode, 5, 1) == {**observation_at(episode, 5), "player": 1}


def test_another_game_or_a_damaged_episode_is_refused(episode, tmp_path):
    for record, cause in [
        ({**episode, "name": "halite"}, "an episode of 'halite'"),
        ({**episode, "steps": [*episode["steps"][:3], [{}, {}]]}, "step 3: the field"),
        ({**episode, "steps": []}, "wrong form"),
        ({**episode, "info": {"TeamNames": "ab"}}, "'TeamNames' is not an array"),
    ]:
        with pytest.raises(InputError, match=cause):
            difference(tmp_path, json.dumps(record).encode())


def test_the_layers_of_a_position_are_drawn(episode, tmp_path):
    (tmp_path / "e.json").write_text(json.dumps(episode))
    (tmp_path / "o.json").write_text(
        json.dumps({"observation": observation_at(episode, 9, 1), "configuration": {"size": 7}})
    )
    flags = "--turns", "1,4", "--svg", tmp_path / "l.svg", "--json"
    done = entrant("layers", "kore", tmp_path / "e.json", "--step", 9, "--seat", 1, *flags)
    layers = json.loads(done.stdout)["layers"]
    assert [(each["turn"], len(each["gravity"])) for each in layers] == [(1, 49), (4, 49)]
    assert len(list(ElementTree.parse(tmp_path / "l.svg").iterfind(".//{*}title"))) == 4 * 49
    assert "danger in 10 turns" in entrant("layers", "kore", tmp_path / "o.json").stdout
    assert entrant("layers", "kore", tmp_path / "e.json", "--step", 38).returncode == 2
    flags_first = entrant("layers", "--turns", 10, "kore", tmp_path / "o.json")
    assert "danger in 10 turns" in flags_first.stdout


def test_the_episode_inside_kaggles_page_is_read(episode, tmp_path):
    from kaggle_environments import make

    page = make("kore_fleets", episode["configuration"], episode["info"], episode["steps"]).render(
        mode="html"
    )
    framed = '<iframe srcdoc="{}"></iframe>'.format(page.replace('"', "&quot;"))
    packed = f"<script>window.kaggle={json.dumps({'environment': episode})}</script>"
    assert difference(tmp_path, json.dumps(episode).encode()) is None
    facts = replay_file(str(tmp_path / "episode.json"))[0].facts
    for text in page, framed, packed:
        (tmp_path / "game.html").write_bytes(text.replace("\n", "\r\n").encode())
        done = entrant("replay", tmp_path / "game.html", "--verify", "--json")
        assert (done.returncode, done.stderr) == (0, "")
        assert json.loads(done.stdout)["games"] == [{**facts, "difference": None}]
    (tmp_path / "game.html").write_text(f"{packed}\n{framed}", "utf-8")
    assert "a second episode begins" in entrant("replay", tmp_path / "game.html").stderr
    line = page[: page.index('"steps"')].count("\n") + 1
    for text, cause in [
        (page.replace('"steps"', '"steps" 7', 1), f"line {line}: not valid JSON"),
        (page[: page.index('"steps"') + 999], "cut short"),
        ("<html>nothing</html>", "not a record in a known format"),
    ]:
        with pytest.raises(InputError, match=cause):
            difference(tmp_path, text.encode())
