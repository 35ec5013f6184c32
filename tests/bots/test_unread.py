"""A model's reader uses each key, or names it."""

import json
import re
import warnings
from pathlib import Path
from random import Random

import pytest
from altering import damaged

from entrant.base.errors import InputError
from entrant.base.limits import MAX_MODEL_VALUES, MAX_SETTINGS_VALUES, MAX_XML_TAGS
from entrant.base.unread import InputWarning
from entrant.bots.games import catalogue
from entrant.bots.hive.catalogue import load_model
from entrant.bots.interface import BotConfig
from entrant.bots.model import new_model, pack_tensor
from entrant.bots.nero.team_file import load_team, save_team
from entrant.cli.main import main
from entrant.protocol.gomoku.leagues import league_configs
from entrant.training.nero.plans import read_plan
from entrant.training.parameters import read_parameters

pytestmark = pytest.mark.filterwarnings("error::entrant.base.unread.InputWarning")

SHIPPED = sorted((Path(__file__).parents[2] / "bots").glob("*/models/*.json"))
WEIGHTS = "<MetricWeights><Spider.InPlayWeight>3</Spider.InPlayWeight></MetricWeights>"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="model"):
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return str(tmp_path / name)

    return save


def genome(number, weight=0.25):
    nodes = [f"node {n} 0 1 1" for n in range(1, 19)] + ["node 19 0 1 3"]
    nodes += [f"node {n} 0 0 2" for n in (20, 21)]
    gene = f"gene 0 3 21 {weight!r} 0 1 0 1"
    return "\n".join([f"genomestart {number}", *nodes, gene, f"genomeend {number}"])


def weights(team):
    return [agent.organism.genome.genes[0].weight for agent in team.agents]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_every_kind_names_a_misspelt_key_and_no_other(saved, path):
    model = json.loads(path.read_text())
    key = "settings" if "settings" in model else "search"
    with pytest.warns(InputWarning) as caught:
        changed = saved({**model, "comment": "mine", f"{key.title()}s": {}})
        catalogue(model["game"]).load_model(changed)
    assert {str(each.message) for each in caught} == {
        f"{changed}: the unknown key '{key.title()}s' is passed over; did you mean '{key}'?"
    }


def test_a_command_prints_each_warning_once(saved, capsys):
    path = saved(new_model("halite", "planner", "", case={}))
    assert main(["model", "info", path]) == 0
    assert capsys.readouterr().err == (
        f"entrant: warning: {path}: the unknown key 'case' is passed over; did you mean 'cases'?\n"
    )


@pytest.mark.slow
def test_a_match_warns_once_of_a_players_model(saved, tmp_path, capfd):
    team = saved({"agents": [{"agent_ai": "turet"}]}, "team.json")
    model = saved(new_model("kore", "planner", "", setting={}), "model.json")
    for match in ["nero", team, "--max-ticks=5"], ["kore", model, "--steps=5"]:
        flags = ["--games=2", "-j2", f"--out={tmp_path / match[0]}"]
        assert main(["match", match[0], "random", *match[1:], *flags]) == 0
        assert capfd.readouterr().err.count("did you mean") == 1


def test_a_whole_setting_may_have_a_point(saved):
    path = saved(new_model("hive", "original", "", weights={"Base": {}}, search={"history": 7.0}))
    assert catalogue("hive").settings(path)["history"].default == 7


def test_a_nets_unused_parts_are_named(saved):
    one = {**pack_tensor([1], "float32", [1, 1, 1, 1]), "scale": 2}
    bias = pack_tensor([0], "float32", [1])
    layers = [{"operation": "conv", "of": [0], "kernel": [1, 1], "channels": 1, "stride": 2}]
    tensors = {"weights_1": one, "biases_1": bias, "biases_2": bias}
    layers.append({"operation": "relu", "of": [1]})
    fields = {"planes": ["mover"], "layers": layers, "tensors": tensors, "policy_layer": 2}
    with pytest.warns(InputWarning) as caught:
        catalogue("gomoku").load_model(saved(new_model("gomoku", "network", "", **fields)))
    assert [str(each.message).split("'")[1] for each in caught] == ["scale", "stride", "biases_2"]


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (f"<Profile>{WEIGHTS}<EndMetricWeight/></Profile>", "did you mean 'EndMetricWeights'"),
        (f"<Profile>{WEIGHTS}<StartMetricWeights/></Profile>", "later 'StartMetricWeights' repl"),
        (f'<GameAI GameType="Base+M">{WEIGHTS}</GameAI>', "attribute 'GameType' is passed over"),
        (f"<Profile>{WEIGHTS}</Profile>".replace("Weight>3", 'Weight by="2">3'), "attribute 'by'"),
        (f"<Profile>{WEIGHTS}</Profile>".replace("3", "3<End>4</End>"), "element 'End' is passed"),
        (f"<Profile>{WEIGHTS}<EndMetricWeights>4</EndMetricWeights></Profile>", "the text '4'"),
        (f"<Engine><GameAI>{WEIGHTS}</GameAI><MetricWeights/></Engine>", "'MetricWeights' is pass"),
        (
            f"<Profile>{WEIGHTS}</Profile>".replace("Weights>", 'Weights Type="Base">', 1),
            "attribute 'Type' is passed over; did you mean 'GameType'",
        ),
        (
            new_model("hive", "original", "", weights={"default": {"board": {"noisy_ring": 1}}}),
            "passes over its weights for extended metrics",
        ),
        (
            json.dumps(new_model("hive", "original", "", weights={"default": {}}))[:-1]
            + ', "weights": {"Base": {}}}',
            "the key 'weights' is given twice",
        ),
    ],
)
def test_a_profiles_unused_parts_are_named(saved, content, warning):
    with pytest.warns(InputWarning) as caught:
        load_model(saved(content))
    assert re.search(f"model: .*{warning}", str(caught[0].message))


def test_a_profiles_blocks_may_come_in_any_order(saved):
    more = WEIGHTS.replace("Metric", "StartExpansion").replace("Spider", "Pillbug")
    model = load_model(saved(f"<Profile>{more}{WEIGHTS}</Profile>"))
    assert set(model["weights"]["default"]["start"]) == {"spider", "pillbug"}


def test_other_programs_profiles_get_no_warning(hive_data):
    assert [load_model(str(path))["weights"] for path in hive_data.glob("profiles/*.xml")]


def test_the_ports_first_name_for_tight_spaces(saved):
    old = "<NonSlidingQueenBeeSpacesWeight>-7.5</NonSlidingQueenBeeSpacesWeight>"
    model = load_model(
        saved(f"<Profile>{WEIGHTS}<BoardMetricWeights>{old}</BoardMetricWeights></Profile>")
    )
    assert model["kind"] == "extended"
    assert model["weights"]["default"]["board"] == {"queen_bee_tight_spaces": -7.5}


@pytest.mark.parametrize(
    ("declared", "actual", "name"),
    [
        ("Shift_JIS", "shift_jis", "表の蜂"),
        ("koi8-r", "koi8-r", "пчела"),
        ("utf-16", "utf-16", "蜂"),
        ("utf-16", "utf-8", "蜂"),  # as .NET's StringWriter leaves it
    ],
)
def test_xml_is_decoded_as_it_declares(saved, declared, actual, name):
    text = f'<?xml version="1.0" encoding="{declared}"?>'
    text += f"<Profile><Name>{name}</Name>{WEIGHTS}</Profile>"
    assert load_model(saved(text.encode(actual)))["profile"] == {"Name": name}


def test_xml_is_said_to_lack_the_search_settings(saved, tmp_path, capsys):
    model = load_model(saved(f"<Profile>{WEIGHTS}</Profile>"))
    for search, warned in ({}, False), ({"killers": 0}, True):
        assert (
            main(["model", "convert", saved(model | {"search": search}), "-o", f"{tmp_path}/a.xml"])
            == 0
        )
        assert ('no place for the "search" settings' in capsys.readouterr().err) == warned


@pytest.mark.parametrize(("dialect", "lost"), [("engine", "Name"), ("port", "MaxHelperThreads")])
def test_a_dialect_names_the_fields_that_it_lacks(saved, tmp_path, capsys, dialect, lost):
    path = saved(
        f"<Profile><Name>a</Name><MaxHelperThreads>2</MaxHelperThreads>{WEIGHTS}</Profile>"
    )
    flags = ["-o", f"{tmp_path}/a.xml", f"--model-option=dialect={dialect}"]
    assert main(["model", "convert", path, *flags]) == 0
    assert capsys.readouterr().err.endswith(f"leaves out these fields of {path}: {lost}\n")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("dialect", ["mzinga", "port"])
def test_weights_pass_through_xml_unchanged(saved, tmp_path, capsys, seed, dialect):
    random = Random(seed)
    block = {
        phase: {bug: {"in_play": random.uniform(-1e3, 1e3)} for bug in ("beetle", "pillbug")}
        for phase in ("start", "end")
    }
    path, out = (
        saved(new_model("hive", "original", "", weights={"default": block})),
        f"{tmp_path}/a.xml",
    )
    assert main(["model", "convert", path, "-o", out, f"--model-option=dialect={dialect}"]) == 0
    assert load_model(out)["weights"] == {"default": block}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: "[" + "0," * MAX_MODEL_VALUES + "0]", "limit of 1,000,000 JSON values"),
        (lambda: '{"entrant-model": [' + "[]," * MAX_MODEL_VALUES, "limit of 1,000,000 JSON"),
        (lambda: '{"agents": [' + "[" * MAX_SETTINGS_VALUES, "limit of 10,000,000 JSON"),
        (lambda: '{"agents": [' + "{}," * 1_000_000, "limit of 1,000,000 JSON lists and objects"),
        (lambda: "<Profile>" + "<a/>" * MAX_XML_TAGS, "limit of 100,000 XML tags"),
        (lambda: "<Profile>" + "<a>" * 200 + "</a>" * 200 + "</Profile>", "limit of 100 elements"),
    ],
)
def test_a_model_past_a_limit_is_refused(saved, capsys, content, cause):
    assert main(["model", "info", saved(content())]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("team", "warning"),
    [
        ({"agents": [{"agent_ai": "turet"}]}, "'turet' plays as 'neat'; did you mean 'turret'"),
        ({"agents": [{}], "team_ai": "rt_neat"}, "plays as 'none'; did you mean 'rtneat'"),
        ({"agents": [{"agentai": "turret"}]}, "'agentai' is passed over; did you mean 'agent_ai'"),
        ({"agents": [{}], "entrant": {"rule": 2011}}, "did you mean 'rules'"),
        ({"agents": [{"args": [genome(1).replace("gene ", "gnee ")]}]}, "agent 1: line 23: 'gnee"),
        (genome(1).replace("gene ", "gen "), "line 23: 'gen 0 3 .* did you mean 'gene'"),
        (genome(1) + "\nnode 22 0 0 0", "line 25: 'node 22 0 0 0' is passed over, since it is no"),
        (genome(1).replace("0 1 0 1", "0 1 0 1 gene 0 4 21"), "line 23: 'gene 0 4 21' is passed"),
        ("\n".join(map(genome, range(52))), "only the first 50 of its 52 genomes play"),
        ({"agents": [{"agent_ai": "turret"}] * 51}, "only the first 50 of its 51 agents play"),
        ({"agents": [{"genome": genome(1)}]}, "the unknown key 'genome' is passed over"),
        ({"agents": [{"agent_ai": "turret", "args": [3]}]}, 'agent 1: its "args" are passed over'),
        ({"agents": [{"memory": "AAAA"}]}, 'agent 1: its "memory" is passed over'),
    ],
)
def test_a_teams_unused_parts_are_named(saved, team, warning):
    with pytest.warns(InputWarning, match=f"model: .*{warning}"):
        load_team(saved(team))


def test_a_misspelt_kind_of_agent_is_named_before_its_args_are_refused(saved):
    with pytest.warns(InputWarning, match="did you mean 'qlearning'"), pytest.raises(InputError):
        load_team(saved({"agents": [{"agent_ai": "qlerning", "args": [0.5]}]}))


def test_a_team_as_text_is_said_to_lack_its_other_fields(saved, tmp_path, capsys):
    path = saved({"agents": [{"args": ["Organism #1 Fitness: 2 Time: 3", genome(1)]}]})
    for name, warned in ("a.json.gz", False), ("a.txt", True):
        assert main(["model", "convert", path, "-o", str(tmp_path / name)]) == 0
        lost = "leaves out the team_ai 'none', the genomes' fitness and age"
        assert (lost in capsys.readouterr().err) == warned


def test_an_agent_takes_the_args_of_one_that_exists(saved):
    first = {"args": [genome(1, 0.75)]}
    assert weights(load_team(saved({"agents": [first, {"args_of": 0.0}]}))) == [0.75, 0.75]
    with pytest.raises(InputError, match='agent 2: "args_of" counts the agents from 0'):
        load_team(saved({"agents": [first, {"args_of": 2}]}))


def test_teams_that_were_joined_without_a_line_break(saved):
    assert weights(load_team(saved(genome(7, 0.5) + genome(8, -2.0))))[:3] == [0.5, -2, 0.5]


@pytest.mark.parametrize("suffix", [".json", ".txt", ".txt.gz"])
def test_a_saved_team_loads_as_it_was(saved, tmp_path, suffix):
    random = Random(suffix)
    given = [random.uniform(-9, 9) for _ in range(50)]
    team = load_team(saved("\n/* next */\n".join(genome(*each) for each in enumerate(given, 1))))
    save_team(f"{tmp_path}/out{suffix}", team)
    assert weights(load_team(f"{tmp_path}/out{suffix}")) == given


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (load_model, f"<Profile><Name>a</Name>{WEIGHTS}</Profile>"),
        (load_model, json.dumps(new_model("hive", "original", "", weights={"Base": {"end": {}}}))),
        (load_team, genome(1)),
        (load_team, json.dumps({"agents": [{"agent_ai": "qlearning", "args": [0.5, 1, 0, 3]}]})),
        (read_plan, json.dumps({"stages": [{"ticks": 5, "weights": {"hit_target": 1}}]})),
        (read_parameters, json.dumps({"greed": {"value": 1, "max": 4}})),
    ],
    ids=["profile", "model", "genome", "team", "plan", "parameters"],
)
def test_a_damaged_file_is_read_or_refused_by_name(saved, read, text):
    warnings.simplefilter("ignore", InputWarning)
    random, refusals = Random(1), []
    for _ in range(150):
        try:
            read(path := saved(damaged(text, random)))
        except InputError as error:
            refusals.append(str(error))
    assert 0 < len(refusals) < 150
    assert all(each.startswith(f"{path}: ") and "\n" not in each for each in refusals)


def test_numbers_may_be_text_in_plans_and_teams(saved):
    stage = {"ticks": "300", "lifetime": 2e3, "weights": {"hit_target": "0.5"}}
    plan = read_plan(saved({"rules": "2011", "stages": [stage]}))
    ((ticks, scene, _),) = plan.stages
    assert (plan.rules, ticks, scene.lifetime, scene.weights) == (
        2011,
        300,
        2000,
        {"hit_target": 0.5},
    )
    assert load_team(saved({"agents": [{}], "entrant": {"rules": "2011"}})).context.rules == 2011
    with pytest.raises(InputError, match=r"stage 1: it has 'tiks'.* did you mean 'ticks'"):
        read_plan(saved({"stages": [{"tiks": 1}]}))
    with pytest.raises(InputError, match="did you mean 'hit_target'"):
        read_plan(saved({"stages": [{"ticks": 1, "weights": {"hit_targets": 1}}]}))


def test_parameters_and_leagues_name_what_they_pass_over(saved):
    with pytest.warns(InputWarning, match="the key 'greed' is given twice"):
        assert read_parameters(saved('{"greed": 1.5, "greed": 2.5}'))["greed"].value == 2.5
    with pytest.raises(InputError, match="did you mean 'step'"):
        read_parameters(saved({"greed": {"value": 1, "steps": 1}}))
    with pytest.raises(InputError, match="model: the file is empty"):
        read_parameters(saved("\n"))
    leagues = {"renju": {"model": "a.json", "option": {}}}
    path = saved({"format": "entrant-leagues", "version": 1, "leagues": leagues}, "a.leagues")
    with pytest.warns(InputWarning, match="league 'renju': .* did you mean 'options'"):
        league_configs(BotConfig(model=path))
