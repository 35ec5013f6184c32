"""Against the output of OpenNERO."""

import json
import math

import pytest

from entrant.base.files import read_text
from entrant.bots.nero.genome_text import parse_genomes, parse_organism
from entrant.engines.nero.brains import Brain
from entrant.engines.nero.network import Network
from entrant.engines.nero.world import World


def genomes_of(path):
    text = read_text(path)
    if text.startswith("{"):
        return [parse_organism(agent["args"]).genome for agent in json.loads(text)["agents"]]
    return list(parse_genomes(text.splitlines()))


def test_every_activation_matches(nero_data, nero_cases):
    real = nero_cases("activation-real")
    teams = {name: genomes_of(nero_data / name) for name in {case["team"] for case in real}}
    for case in real + nero_cases("activation-generated"):
        if "genome" in case:
            (genome,) = parse_genomes(case["genome"].splitlines())
        else:
            genome = teams[case["team"]][case["index"]]
        network = Network(genome)
        for inputs, outputs in zip(case["inputs"], case["outputs"], strict=True):
            assert network.activate(inputs) == pytest.approx(outputs, abs=1e-12, rel=0)


def test_every_step_matches(nero_cases):
    for line, case in enumerate(nero_cases("steps-2015"), 1):
        world, ids = World(), {None: None}
        for body in sorted(case["bodies"], key=lambda body: body["id"]):
            ids[body["id"]] = world.add(int(body["team"] == "red"), Brain())
            state = case["heading"], case["damage"], case["pending"]
            world.arrange(ids[body["id"]], body["pos"], body["pose"], *state)
        world.set_flag(case["flag"])
        world.set_weights(case["weights"])
        sensors = world.sense(ids[case["me"]])
        assert sensors[5:] == pytest.approx(case["sensors"][5:], abs=1e-4), line
        assert sensors[:5] == pytest.approx(case["sensors"][:5], abs=0.02)
        speed, turn, fire, omit_friends = case["action"]
        outputs = (speed + 1) / 2, (turn + 0.2) / 0.4, fire, omit_friends
        roll = 1 if case["roll"] is None else case["roll"]
        reward, hit, pose = world.step_one(ids[case["me"]], outputs, roll)
        assert hit == ids[case["hit"]], line
        assert reward == pytest.approx(max(0, min(case["reward"], 1)), abs=1e-9), line
        assert pose[:2] == pytest.approx(case["pose_after"][:2], abs=1e-4), line
        assert abs(math.remainder(pose[2] - case["pose_after"][2], 360)) < 1e-4, line
