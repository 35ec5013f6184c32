import gzip
import json
from statistics import fmean

import numpy as np
import pytest
from in_process import entrant
from nero_games import new_team
from onnx_nets import linear_net

from entrant.base.errors import InputError
from entrant.bots.nero.agents import Agent
from entrant.bots.nero.genome_text import genome_lines
from entrant.bots.nero.scene import Scene
from entrant.bots.nero.team_file import load_team, save_team, team_json
from entrant.engines.nero.neat_settings import NeatSettings
from entrant.engines.nero.rules import BLUE, RED

FLAG = Scene({"approach_flag": 1}, (400, 150))
QUICK = NeatSettings(min_lifetime=200, replace_every=5)


class Counter(Agent):
    def __init__(self, context, steps=0):
        super().__init__(context)
        self.steps, self.lives = steps, 0

    def act(self, sensors, reward):
        self.steps += 1
        return [0.5, 0.5]

    def end(self, reward):
        self.lives += 1

    def args(self):
        return [self.steps]


def train(team, ticks, scene=FLAG):
    environment = scene.build(team.context.rules, 1)
    environment.deploy(BLUE, team)
    for _ in range(ticks):
        environment.tick()
    return fmean(environment.life_of(agent).reward for agent in team.agents)


def reloaded(folder, team, name="team.json"):
    save_team(str(folder / name), team)
    return load_team(str(folder / name))


@pytest.mark.parametrize("rules", [2011, 2015])
def test_rtneat_learns_and_goes_on_after_loading(tmp_path, rules):
    team = new_team(rules=rules)
    team.settings, team.fitness = QUICK, lambda life, last: life.parts[0]
    still = Scene({"stand_ground": 1})
    before = train(team, 150, still)
    train(team, 400, still)
    loaded = reloaded(tmp_path, team)
    assert team_json(loaded) == team_json(team)
    loaded.settings, ids = QUICK, {agent.organism.genome.id for agent in loaded.agents}
    assert train(loaded, 2000, still) > before + 0.05
    later = {agent.organism.genome.id for agent in loaded.agents}
    assert (len(later), min(later - ids) > max(ids)) == (50, True)


def test_the_experimenters_fitness_is_the_one_that_counts():
    team = new_team()
    team.settings, team.fitness = QUICK, lambda life, last: 1 - life.parts[0]
    still = Scene({"stand_ground": 1})
    assert train(team, 150, still) - 0.1 > train(team, 2500, still)


@pytest.mark.parametrize("args", [(), (0.8, 0.8, 0.1, 3, 5, 4, 512)])
def test_a_q_team_keeps_its_table_and_goes_on_learning(tmp_path, args):
    team = new_team("none", "qlearning", *args, rules=2011)
    fresh = team_json(team)
    train(team, 200)
    loaded = reloaded(tmp_path, team, "team.json.gz")
    assert fresh != team_json(team) == team_json(loaded)
    train(loaded, 200)
    assert team_json(loaded) != team_json(team)


def test_a_new_kind_of_agent_is_one_class(tmp_path):
    team = new_team("unknown", "counter")
    train(team, 25, Scene(lifetime=10))
    assert (team.ai, team.agents[0].steps, team.agents[0].lives) == ("none", 23, 2)
    assert reloaded(tmp_path, team).agents[49].steps == 23


@pytest.mark.parametrize(("inputs", "outputs", "rules"), [(18, 4, 2015), (19, 2, 2011)])
def test_an_onnx_net_is_a_team_that_saves_whole(tmp_path, inputs, outputs, rules):
    weights = np.random.default_rng(1).normal(size=(inputs, outputs)).astype(np.float32)
    team = load_team(linear_net(tmp_path / "n.onnx", weights, {"note": "x" * 999}, "Sigmoid"))
    loaded, sensors = reloaded(tmp_path, team), [0.25] * 18
    expected = 1 / (1 + np.exp(-(np.array([*sensors, 0.3])[:inputs] @ weights)))
    assert loaded.agents[49].brain.act(sensors)[:outputs] == pytest.approx(expected, abs=1e-6)
    assert (loaded.context.rules, (tmp_path / "team.json").stat().st_size < 9000) == (rules, True)


@pytest.mark.parametrize("rewarded", [False, True])
def test_between_battles_the_dead_return_and_a_team_with_fitness_breeds(rewarded):
    environment = Scene({"stand_ground": int(rewarded)}, lifetime=30).build(2015, 1, battle=True)
    team = new_team()
    environment.deploy(BLUE, team)
    environment.deploy(RED, new_team("none", "turret"))
    genomes = [agent.organism.genome[1:] for agent in team.agents]
    while not environment.battle_over:
        environment.tick()
    assert (team.is_destroyed(), [a.organism.genome[1:] for a in team.agents]) == (True, genomes)
    environment.next_battle()
    assert (environment.world.standing(BLUE)[0], team.is_destroyed()) == (50, False)
    assert ([agent.organism.genome[1:] for agent in team.agents] != genomes) == rewarded


def test_a_text_team_cycles_and_loads_however_it_was_saved(tmp_path):
    genomes = [agent.organism.genome for agent in new_team(rules=2011).agents[:3]]
    text = "a note\n" + "\n\n".join("\n".join(genome_lines(genome)) for genome in genomes)
    edited = "\ufeff" + text.upper().replace(" ", " \t").replace("\n", "\r\n")
    for data in text.encode(), gzip.compress(edited.encode()):
        (tmp_path / "old.pop").write_bytes(data)
        team = load_team(str(tmp_path / "old.pop"))
        assert [agent.organism.genome for agent in team.agents] == (genomes * 17)[:50]
    assert team_json(reloaded(tmp_path, team, "again.txt")) == team_json(team)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello", "not a NERO team"),
        ('{"agents": []}', "no agents"),
        ('{"agents": [{"agent_ai": "qlearning", "args": [2]}]}', "agent 1: gamma"),
        ('{"agents": [{"agent_ai": "qlearning", "memory": "AAAA"}]}', "memory is damaged"),
        ('{"agents": [{}], "entrant": {"version": 2}}', "team version"),
        ('{"agents": 5}', "wrong form"),
        ("genomestart 1\nnode 1 1 1 1 0", "has no genomeend"),
        ("genomestart 1\nnode 1 x\ngenomeend 1", "line 2"),
        ("genomestart 1\ngene 1 1 2 1 0 1 1 1\ngenomeend 1", "a node is missing"),
        ("genomestart 1\ngenomeend 2", "expected 'genomeend 1'"),
        ("genomestart 1\ngenomeend 1", "19 inputs"),
    ],
)
def test_a_bad_team_is_refused_with_its_place(tmp_path, text, cause):
    (tmp_path / "team").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_team(str(tmp_path / "team"))


def test_unknown_names_fall_back_and_only_50_agents_play(tmp_path):
    (tmp_path / "t.json").write_text(
        json.dumps({"team_ai": "x", "agents": [{"agent_ai": "y"}] * 60})
    )
    team = load_team(str(tmp_path / "t.json"), 2011)
    assert (team.ai, [agent.organism.genome.outputs for agent in team.agents]) == ("none", [2] * 50)


def test_every_real_team_loads_and_evolves_and_saves_whole(nero_data, tmp_path):
    paths = sorted(nero_data.glob("teams-*/*"))
    assert len(paths) == 22
    for path in paths:
        team = load_team(str(path))
        assert (len(team.agents), f"teams-{team.context.rules}") == (50, path.parent.name)
        team.settings = NeatSettings(min_lifetime=1, replace_every=2)
        train(team, 12)
        assert team_json(reloaded(tmp_path, team)) == team_json(team)


@pytest.mark.parametrize("name", ["team.json", "team.txt.gz"])
def test_the_model_command_describes_and_converts_a_team(tmp_path, name):
    team = new_team(rules=2011)
    save_team(str(tmp_path / name), team)
    facts = json.loads(entrant("model", "info", tmp_path / name, "--json").stdout)
    assert (facts["game"], facts["rules"], facts["agents"]) == ("nero", 2011, {"neat": 50})
    entrant("model", "convert", tmp_path / name, "-o", tmp_path / "out.json")
    assert team_json(load_team(str(tmp_path / "out.json"))) == team_json(team)
