import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from in_process import run
from onnx_nets import linear_net

from entrant.base.errors import InputError
from entrant.base.files import read_text
from entrant.base.registry import GAMES
from entrant.bots.games import catalogue, make_bot
from entrant.bots.hive.pedigree import Record, read_pedigree
from entrant.bots.interface import BotConfig
from entrant.engines.nero.rules import SENSORS

HIVE_MODELS = Path(catalogue("hive").default_model).parent


def info(path, *flags):
    status, out, err = run("model", "info", path, "--json", *flags)
    assert status == 0, err
    return json.loads(out)


def refusals(game, path):
    """Those of ``model info``, ``model convert`` and whatever makes a bot."""
    with pytest.raises(InputError) as refused:
        make_bot(game, BotConfig(model=str(path)))
    results = run("model", "info", path), run("model", "convert", path, "-o", f"{path}.out.json")
    assert [(status, out, err.count("\n")) for status, out, err in results] == [(2, "", 1)] * 2
    return [str(refused.value), *(err for *_, err in results)]


@pytest.mark.parametrize("game", GAMES.built_in)
def test_every_games_model_is_described_and_its_damage_named(game, tmp_path):
    shipped, path = catalogue(game).default_model, tmp_path / "model.json"
    facts, text = info(shipped), read_text(shipped)
    assert facts["game"] == game and "default" in facts["bots"] and "random" not in facts["bots"]
    for content, cause in [
        (text[: len(text) // 2], "cut short"),
        (text[:9], "cut short"),
        ("", "empty"),
        (text.replace('"version": 1', '"version": 2'), "version '2'"),
    ]:
        path.write_text(content)
        for message in refusals(game, path):
            assert str(path) in message and cause in message
    for other in GAMES.built_in.keys() - {game}:
        with pytest.raises(InputError, match=f"found .*'{game}'|not a model"):
            make_bot(other, BotConfig(model=shipped))


@pytest.mark.parametrize(("game", "shape"), [("hive", (259, 1)), ("nero", (SENSORS, 2))])
def test_nets_are_known_by_shape_and_refused_by_their_header(game, shape, tmp_path):
    path, weights = tmp_path / "net.onnx", np.zeros(shape)
    assert info(linear_net(path, weights))["game"] == game
    for metadata, cause in [
        ({"format": "entrant-model", "version": "2"}, "version '2'"),
        ({"game": "chess"}, "'chess'"),
    ]:
        assert all(cause in text for text in refusals(game, linear_net(path, weights, metadata)))
    path.write_bytes(path.read_bytes()[:100])
    assert all("not a usable ONNX" in text for text in refusals(game, path))


def test_options_are_applied_and_checked(tmp_path):
    net = linear_net(tmp_path / "net.onnx", np.zeros(259))
    assert info(net, "--model-option", "view=mover")["view"] == "mover"
    assert "'veiw' is not a setting" in run("model", "info", net, "--model-option", "veiw=1")[2]
    assert info(HIVE_MODELS / "original.json")["bots"] == ["default", "original", "extended"]


def test_files_of_no_game(tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    assert "not a model" in run("model", "info", tmp_path / "notes.txt")[2]
    assert (
        "inputs [['batch', 5]]" in run("model", "info", linear_net(tmp_path / "n.onnx", [0] * 5))[2]
    )


@pytest.mark.parametrize(
    ("kind", "dialect", "root"),
    [("original", "", "Profile"), ("original", "port", "profile"), ("extended", "", "profile")],
)
def test_a_profile_goes_to_xml_and_back(tmp_path, kind, dialect, root):
    run("train", "hive", "generate", tmp_path, "--count=1", "--kind", kind, "--variant=Base+P")
    (path,) = tmp_path.glob("*.json")
    path.write_text(path.read_text().replace('"wins": 0', '"wins": 5'))
    assert run("model", "convert", path, "--model-option", f"dialect={dialect}")[0] == 0
    assert ElementTree.parse(path.with_suffix(".xml")).getroot().tag == root
    assert run("model", "convert", path.with_suffix(".xml"), "-o", tmp_path / "back.json")[0] == 0
    first, back = (json.loads(each.read_text()) for each in (path, tmp_path / "back.json"))
    assert (back["kind"], back["weights"]) == (kind, first["weights"])
    assert read_pedigree(back)[:4] == read_pedigree(first)[:4]
    assert read_pedigree(back).records["Base+P"] == Record(wins=5)


def test_the_reference_profiles_go_to_json_and_back(hive_data, tmp_path):
    def content(path):
        leaves = [each for each in ElementTree.parse(path).iter() if not len(each)]
        return sorted(
            (each.tag, *sorted(each.attrib.items()), _plain_number(each.text)) for each in leaves
        )

    for path in (hive_data / "profiles").iterdir():
        run("model", "convert", path, "-o", tmp_path / "a.json")
        assert run("model", "convert", tmp_path / "a.json", "-o", tmp_path / "a.xml")[0] == 0
        added = [("generation", "0.0")] * path.name.startswith("pyport")
        assert content(tmp_path / "a.xml") == sorted(content(path) + added)


def _plain_number(text):
    try:
        return str(float(text))
    except (TypeError, ValueError):
        return text or ""


@pytest.mark.parametrize(
    ("model", "out", "option", "cause"),
    [
        ("default", "a.xml", "dialect=", "only a profile"),
        ("extended", "a.xml", "dialect=mzinga", "no extended metrics"),
        ("original", "a.xml", "dialect=x", "the dialect is"),
        ("original", "a.onnx", "killers=0", ".json or .xml"),
    ],
)
def test_what_cannot_be_converted(tmp_path, model, out, option, cause):
    flags = "-o", tmp_path / out, "--model-option", option
    status, _, err = run("model", "convert", HIVE_MODELS / f"{model}.json", *flags)
    assert (status, cause in err, list(tmp_path.iterdir())) == (2, True, [])
