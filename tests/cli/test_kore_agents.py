"""Kaggle submissions as players."""

import io
import json
import tarfile
from pathlib import Path

import pytest
from in_process import entrant

from entrant.arena.games import replay_file

SPAWNER = """
import helper
print("loading")
steps = []

def agent(obs):
    steps.append(obs.step)
    assert steps == list(range(obs.step + 1)) and __name__ == "builtins"
    print("thinking")
    return {yard: helper.ORDER for yard in obs["players"][obs.player][1]}
"""
HELPER = "ORDER = 'SPAWN_1'"


def archive(path, files):
    with tarfile.open(path, "w:gz") as packed:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            packed.addfile(member, io.BytesIO(text.encode()))
    return path


def submission(folder, text):
    (folder / "helper.py").write_text(HELPER)
    (folder / "main.py").write_text(text, "utf-8")
    return folder / "main.py"


def match(folder, *arguments, games=1):
    flags = "--games", games, "--steps", 6, "--out", folder / "run", "--json"
    done = entrant("match", "kore", *arguments, *flags)
    paths = sorted((folder / "run").glob("game-*.json"))
    assert [replay_file(str(path))[0].difference for path in paths] == [None] * len(paths)
    return done, [json.loads(path.read_text()) for path in paths]


def test_a_file_and_an_archive_play_afresh_in_each_game_and_each_pair_has_its_board(tmp_path):
    packed = archive(tmp_path / "entry.tar.gz", {"./main.py": SPAWNER, "helper.py": HELPER})
    done, episodes = match(tmp_path, submission(tmp_path, "\ufeff" + SPAWNER), packed, games=3)
    assert [player["name"] for player in json.loads(done.stdout)["players"]][1] == "entry"
    assert [episode["rewards"] for episode in episodes] == [[450, 450]] * 3
    boards = [episode["steps"][0][0]["observation"]["kore"] for episode in episodes]
    assert boards[0] == boards[1] != boards[2]


def test_an_agent_may_import_kaggle_environments(tmp_path):
    text = "from kaggle_environments.envs.kore_fleets.kore_fleets import miner_agent"
    example = f"{Path(__file__).parents[2] / 'examples' / 'kore_bot.py'}:Shuttle"
    done, (episode,) = match(tmp_path, submission(tmp_path, text), example)
    assert (episode["statuses"], max(episode["rewards"]) < 500) == (["DONE", "DONE"], True)
    assert "warning" not in done.stdout.replace('"games_with_warnings": 0', "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def agent(o, c): return {}\ndef best(cells): return max(cells, key=1)", "calls best"),
        ("def agent(o, c): return {}\nfrom fractions import Fraction", "calls Fraction"),
        ("here = __file__\ndef agent(o, c): return {}", "__raw_path__"),
        ("from . import helper\ndef agent(o, c): return {}", "must be absolute"),
        ("def agent(o, c):\n    import helper", "import helper at the top"),
        ("raise ImportError('version GLIBCXX_3.4.26 not found')", "newer C or C++ runtime"),
        ("def agent(o, c): return {'0-1': 'SPAWN_x'}", "would abort an official episode"),
        (
            "from pathlib import Path\ndef agent(o, c): return {'0-1': Path('SPAWN_1')}",
            "would abort",
        ),
        ("def agent(o, c): raise SystemExit(2)", "SystemExit"),
    ],
)
def test_the_usual_mistakes_are_errors_with_their_cause(tmp_path, text, cause):
    done, (episode,) = match(tmp_path, submission(tmp_path, text), "random")
    assert (episode["statuses"], episode["rewards"][0]) == (["ERROR", "DONE"], None)
    assert cause in done.stderr


def test_a_wrong_entry_point_is_told_even_if_it_runs(tmp_path):
    path = submission(tmp_path, "def agent(o, c): return {}\ndef helper(o): return 7")
    done = entrant("check", "kore", path, "--skip", "duel,four-players,key-order,end-of-input")
    assert (done.returncode, "Kaggle calls helper" in done.stdout) == (1, True)


def test_an_agent_that_never_returns_times_out_once_its_overage_is_gone(tmp_path):
    text = "import time\ndef agent(o, c):\n    time.sleep(0.3)\n    while o.step == 2: pass"
    _, (episode,) = match(
        tmp_path, submission(tmp_path, text), "random", "--time", 0.1, "--overage", 4
    )
    assert (episode["statuses"], len(episode["steps"])) == (["TIMEOUT", "DONE"], 4)
    assert episode["steps"][2][0]["observation"]["remainingOverageTime"] <= 3.6


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"bot/main.py": SPAWNER}, "must be at the archive's root, not at 'bot/main.py'"),
        ({"main.py": SPAWNER, "../helper.py": HELPER}, "lies outside the archive"),
    ],
)
def test_a_wrong_archive_is_refused(tmp_path, files, cause):
    done, episodes = match(tmp_path, archive(tmp_path / "a.tar.gz", files), "random")
    assert (done.returncode, episodes, cause in done.stderr) == (2, [], True)


@pytest.mark.parametrize(
    ("encoding", "cause"), [("utf-8-sig", "starts with a byte-order mark"), ("cp1252", "UTF-8")]
)
def test_a_file_that_kaggle_cannot_decode_plays_but_is_told(tmp_path, encoding, cause):
    (path := tmp_path / "main.py").write_text("def agent(o, c): return {}  # Zoë", encoding)
    with tarfile.open(tmp_path / "entry.tar.gz", "w:gz") as packed:
        packed.add(path, "main.py")
    done, (episode,) = match(tmp_path, f"a={path}", tmp_path / "entry.tar.gz")
    warned = [line for line in done.stderr.splitlines() if "Kaggle cannot load it" in line]
    assert [line.split()[2] for line in warned] == ["a:", "entry:"] and cause in warned[0]
    assert episode["statuses"] == ["DONE", "DONE"]
    done = entrant("check", "kore", path, "--skip", "duel,four-players,key-order,end-of-input")
    assert (done.returncode, cause in done.stdout) == (1, True)
