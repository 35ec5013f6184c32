import json
import math

import pytest
from in_process import entrant

from entrant.bots.interface import BotConfig
from entrant.bots.nero.catalogue import SHIPPED
from entrant.bots.nero.team_file import load_team
from entrant.engines.nero.network import Network
from entrant.training.nero.league import SEASON
from entrant.training.nero.roles import FOUNDERS, PASSIVE, team_genomes
from entrant.training.nero.trials import Squad, Trial, play_trial

SMALL = "--league", "--population", 4, "--battles", 2, "--squad", 4, "--max-ticks", 300
QUIET = [1.0] * 5 + [0.0] * 13 + [0.3]  # under the 2011 rules, with nothing in sight


def network(traits, unit=-1):
    return Network(team_genomes(traits, 2011)[unit], 2011)


@pytest.mark.parametrize("ticks", [50, 400, 1500])
def test_a_role_changes_its_behaviour_when_its_clock_says(ticks):
    net = network(PASSIVE[0] | {"speed_late": 9, "log_early_ticks": math.log(ticks)})
    speeds = [net.activate(QUIET)[0] for _ in range(2 * ticks)]
    assert next(n for n, speed in enumerate(speeds) if speed > 0.99) == pytest.approx(ticks, 0.15)


@pytest.mark.parametrize("unit", [0, -1])
def test_both_hands_turn_toward_an_enemy(unit):
    for sector, turns_left in (10, True), (13, False):
        sensors = [*QUIET[:sector], 1.0, *QUIET[sector + 1 :]]
        assert (network(FOUNDERS["camper"], unit).activate(sensors, 3)[1] > 0.5) == turns_left


def test_mirrored_units_search_the_other_way():
    first, last = (network(FOUNDERS["camper"], unit).activate(QUIET, 3)[1] for unit in (0, -1))
    assert first + last == pytest.approx(1) and last > 0.6


@pytest.mark.parametrize("rules", [2011, 2015])
def test_a_resumed_league_is_the_same_as_one_that_ran_through(tmp_path, rules):
    def train(folder, generations, *more):
        flags = *SMALL, "--rules", rules, "--pool", "neat", "--out", tmp_path / folder, *more
        return entrant("train", "nero", *flags, "--generations", generations).stdout.strip()

    train("cut", 2)
    teams = [load_team(path) for path in (train("cut", SEASON, "-j", 2), train("whole", SEASON))]
    first, second = ([agent.organism.genome for agent in team.agents] for team in teams)
    assert (first, len(first), teams[0].context.rules) == (second, 50, rules)
    state = json.loads((tmp_path / "cut" / "checkpoint.json").read_text())["state"]
    assert state["teams"][-2:] == state["teams"][:2]  # the champion and its exploiter are archived


def test_the_shipped_2011_team_seeks_out_a_team_that_stays_at_home():
    team = load_team(SHIPPED[2011])
    squad = Squad([agent.organism.genome for agent in team.agents])
    bouts = [(BotConfig("random"), seed) for seed in (0, 1)]
    assert min(play_trial(Trial(2011, squad, bouts, 50, 5000))) > 0.7


@pytest.mark.parametrize("flags", [("--neat", "power=1"), ("--plan", "plan.json")])
def test_flags_of_other_ways_of_training_are_refused(tmp_path, flags):
    done = entrant("train", "nero", "--league", *flags, "--out", tmp_path / "run")
    assert (done.returncode, "league" in done.stderr) == (2, True)
