"""Episodes of any environment are summarised, verified, drawn and shown to an agent."""

import copy
import gzip
import json
from functools import cache

import pytest
from in_process import entrant
from kaggle_agents import GAMES, loaded, official, played, write

from entrant.api import read_record
from entrant.arena.kaggle import verifying


@cache
def download(name):
    """An episode that no referee of ours has seeded, with its keys sorted as on Kaggle's site."""
    text, seats, settings = GAMES[name]
    return official(name, [loaded(text) for _ in range(seats)], settings, seed=5)


def saved(folder, episode):
    return write(folder, "episode.json", json.dumps(episode))


@pytest.mark.parametrize("name", GAMES)
def test_our_games_are_verified_drawn_and_fed(tmp_path, name):
    text, seats, settings = GAMES[name]
    agent, page = write(tmp_path, "main.py", text), tmp_path / "game.html"
    _, _, (episode,) = played(tmp_path, name, [agent, agent], seats=seats, config=settings)
    path = tmp_path / "run-0/game-0001.json"
    done = entrant("replay", path, "--verify", "--json", "--html", page)
    (facts,) = json.loads(done.stdout)["games"]
    assert done.returncode == 0 and facts["game"] == f"kaggle:{name}" and "doubt" not in facts
    assert [each["reward"] for each in facts["players"].values()] == episode["rewards"]
    assert "window.kaggle.renderer = " in page.read_text()
    assert read_record(page).facts == read_record(path).facts
    assert entrant("replay", path, "--feed", agent, "--seat", 1, "--verify").returncode == 0
    other = write(tmp_path, "other.py", text.replace("else 0", "else 1"))
    done = entrant("replay", path, "--feed", other, "--seat", 1, "--verify", "--json")
    assert done.returncode == 1 and json.loads(done.stdout)["departures"]


@pytest.mark.parametrize("name", GAMES)
def test_a_download_is_verified_as_far_as_it_holds_the_seed(tmp_path, name):
    record = read_record(saved(tmp_path, download(name)))
    assert record.difference is None and "+---" in record.picture
    assert ("doubt" in record.facts) == (name == "hungry_geese")


@pytest.mark.parametrize(
    ("name", "place", "value", "difference"),
    [
        ("connectx", (3, 0, "action"), 6, "step 3: player 0: board: "),
        ("connectx", (-1, 1, "reward"), 7, "player 1: reward: the record has 7"),
        ("connectx", (2, 0, "observation", "remainingOverageTime"), 61, "overage time rises"),
        ("halite", (4, 0, "observation", "halite", 3), 7.5, "step 4: player 0: halite: 3: "),
        ("halite", (0, 0, "observation", "halite", 3), 777, "step 0: player 0: halite: 3: "),
        ("hungry_geese", (2, 0, "observation", "geese", 0, 0), 99, "step 2: player 0: geese"),
    ],
)
def test_an_altered_download_is_caught(tmp_path, monkeypatch, name, place, value, difference):
    monkeypatch.setattr(verifying, "_TRIES", 30)
    monkeypatch.setattr(verifying, "_FIRST_TRIES", 2)
    holder = (episode := copy.deepcopy(download(name)))["steps"]
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    done = entrant("replay", saved(tmp_path, episode), "--verify")
    assert done.returncode == 1 and difference in done.stderr


@pytest.mark.parametrize("action", ["1 / 0", "{'0-1': 'SIDEWAYS'}"])
def test_a_download_with_a_failed_agent_is_verified(tmp_path, action):
    text, _, settings = GAMES["halite"]
    failing = f"def agent(obs):\n    return {action} if obs.step == 3 else {{}}\n"
    episode = official("halite", [*map(loaded, [failing, text, text, text])], settings)
    assert episode["rewards"][0] is None
    assert read_record(saved(tmp_path, episode)).difference is None


def test_an_episode_that_stops_short_says_so(tmp_path):
    whole = download("connectx")
    cut = {**whole, "steps": whole["steps"][:3]}
    assert "statuses" in read_record(saved(tmp_path, cut)).difference
    cut |= {"rewards": [0, 0], "statuses": ["ACTIVE", "INACTIVE"]}
    assert "ends before the game does" in entrant("replay", saved(tmp_path, cut)).stdout
    assert "unfinished" not in read_record(saved(tmp_path, whole)).facts


def test_wrapped_packed_and_resaved_files_read_alike(tmp_path):
    text = json.dumps(download("connectx"), indent=1)
    forms = {
        "wrapped.json": json.dumps({"result": {"replay": text}}).encode(),
        "packed.json.gz": gzip.compress(text.encode()),
        "windows.txt": ("\ufeff" + text.replace("\n", "\r\n")).encode(),
    }
    clean = read_record(write(tmp_path, "clean.json", text))
    for name, data in forms.items():
        (tmp_path / name).write_bytes(data)
        assert read_record(tmp_path / name) == clean


def test_an_environment_that_is_not_installed_is_summarised_but_not_verified(tmp_path):
    path = saved(tmp_path, {**download("connectx"), "name": "next_year"})
    done = entrant("replay", path)
    assert done.returncode == 0 and "game: kaggle:next_year" in done.stdout
    done = entrant("replay", path, "--verify")
    assert done.returncode == 2 and "cannot be verified: 'next_year' is not in" in done.stderr
    assert "verified" not in done.stdout


@pytest.mark.parametrize("steps", [[], [[]], [[{}]], [[{"observation": 1}]], 7, None])
def test_a_damaged_episode_gets_one_line(tmp_path, steps):
    done = entrant("replay", saved(tmp_path, {**download("connectx"), "steps": steps}))
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "episode.json" in done.stderr


def test_a_teams_name_stays_text_in_the_page(tmp_path):
    names, page = ["</script><b>", "b"], tmp_path / "game.html"
    entrant(
        "replay",
        saved(tmp_path, {**download("connectx"), "info": {"TeamNames": names}}),
        "--html",
        page,
    )
    assert names[0] not in page.read_text()
    assert read_record(page).facts["players"]["0"]["name"] == names[0]
