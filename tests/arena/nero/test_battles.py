import json
import shlex
import sys
from pathlib import Path
from random import Random

import pytest
from altering import altered, numbers
from engine_process import ENTRANT
from in_process import entrant
from nero_games import new_team

from entrant.arena.games import replay_file
from entrant.bots.nero.environment import Environment, winner
from entrant.bots.nero.team_file import load_team, save_team
from entrant.engines.nero.world import World

CYCLE = ["me_-_Rambo", "synth.pop", "EvilCowards"]


def match(folder, *arguments):
    done = entrant("match", "nero", *arguments, "--out", folder / "run", "--json")
    paths = sorted((folder / "run").glob("game-*.json"))
    assert [replay_file(str(path))[0].difference for path in paths] == [None] * len(paths)
    return done, [json.loads(path.read_text()) for path in paths]


@pytest.mark.parametrize("rules", [2011, 2015])
def test_the_rules_follow_from_a_file_and_the_shipped_team_beats_it(tmp_path, rules):
    save_team(str(tmp_path / "fresh.txt.gz"), new_team(rules=rules))
    done, records = match(tmp_path, "default", tmp_path / "fresh.txt.gz", "--games", 2)
    ours, fresh = json.loads(done.stdout)["players"]
    assert (ours["wins"], fresh["name"], records[0]["rules"]) == (2, "fresh", rules)
    done = entrant("match", "nero", "random", tmp_path / "fresh.txt.gz", "--rules", 4026 - rules)
    assert (done.returncode, f"is for the {rules} rules" in done.stderr) == (2, True)


def test_commands_and_classes_play_over_pipes_and_an_altered_record_fails_at_its_tick(tmp_path):
    example = f"{Path(__file__).parents[3] / 'examples' / 'nero_bot.py'}:Charger"
    command = shlex.join([*ENTRANT, "engine", "nero", "--stdio", "--bot", "random"])
    done, (record,) = match(tmp_path, example, command, "--games", 1, "--max-ticks", 300)
    assert record["forfeits"] == []
    assert json.loads(done.stdout)["players"][0]["games_with_warnings"] == 0
    assert record["ticks"][-1]["centre"][0][1] > 300
    for path in Random(1).sample(list(numbers(record["ticks"])), 8):
        (tmp_path / "x.json").write_bytes(altered(record, ("ticks", *path)))
        assert replay_file(str(tmp_path / "x.json"))[0].difference.startswith(
            f"tick {path[0] + 1}:"
        )
    record["ticks"][50]["outputs"] = record["ticks"][5]["outputs"]
    (tmp_path / "x.json").write_text(json.dumps(record))
    assert replay_file(str(tmp_path / "x.json"))[0].difference.startswith("tick 51:")


@pytest.mark.parametrize(("code", "cause"), [("print('hello')", "bad reply"), ("pass", "exited")])
def test_a_bad_player_forfeits(tmp_path, code, cause):
    command = shlex.join([sys.executable, "-c", f"import sys; sys.stdin.buffer.read(9); {code}"])
    done, (record,) = match(tmp_path, command, "random", "--games", 1)
    assert (record["forfeits"], record["winner"], cause in done.stderr) == (["blue"], "red", True)


@pytest.mark.parametrize("first", range(3))
def test_the_tournaments_cycle_holds(nero_data, first):
    paths = [str(nero_data / "teams-2011" / f"{CYCLE[(first + n) % 3]}.txt.gz") for n in (0, 1)]
    wins = 0
    for seed in range(6):
        environment = Environment(World(2011, seed, battle=True))
        for number, path in enumerate(paths):
            environment.deploy((number + seed) % 2, load_team(path))
        environment.world.run(5000)
        wins += winner(environment.world) == seed % 2
    assert wins >= 5
