"""The shared catalogue, on games that a plug-in might add."""

import json
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

import pytest
from in_process import run

from entrant.base.errors import InputError, WrongGameError
from entrant.base.files import read_text
from entrant.base.registry import GAMES, Game
from entrant.bots.games import (
    CATALOGUE,
    RANDOM,
    Catalogue,
    Kind,
    ModelBot,
    ModelFile,
    ModelFreeBot,
    catalogue,
    make_bot,
)
from entrant.bots.interface import BotConfig
from entrant.bots.model import header_facts, new_model, parse_model, save_model
from entrant.bots.settings import Setting, values_of

SETTINGS = {"width": Setting(3, (-2, 9), 1, "how wide"), "greed": Setting(0.5, (0, 1), 0.1, "how")}
PLAIN = Catalogue(
    "Nim",
    {
        "default": ModelFreeBot(lambda config: values_of(SETTINGS, config.model_options), SETTINGS),
        "random": RANDOM,
    },
)


def read(path):
    model = parse_model(read_text(path))
    if model["game"] != "dots":
        raise WrongGameError("not of dots")
    return ModelFile(path, model["kind"], model)


def kind(*bots):
    makers = {bot: lambda file, config, bot=bot: (bot, file.kind) for bot in bots}
    return Kind(makers, lambda file, _: header_facts(file.content), lambda file, _: file.content)


@pytest.fixture
def add_game(monkeypatch):
    def add(name, part):
        package, module = ModuleType(name), ModuleType(f"{name}.catalogue")
        module.CATALOGUE, module.__spec__ = part, ModuleSpec(module.__name__, None)
        monkeypatch.setitem(sys.modules, name, package)
        monkeypatch.setitem(sys.modules, module.__name__, module)
        monkeypatch.setitem(GAMES._added, name, Game(name, name.title(), package=name))

    monkeypatch.setattr(CATALOGUE, "_loaded", {})
    return add


@pytest.fixture
def dots(add_game, tmp_path):
    for name in "net", "book":
        save_model(tmp_path / f"{name}.json", new_model("dots", name, "a test"))
    net = ModelBot(str(tmp_path / "net.json"))
    bots = {"default": net, "deep": net, "quick": net, "random": RANDOM}
    add_game(
        "dots", Catalogue("Dots", bots, {"net": kind("deep", "quick"), "book": kind("quick")}, read)
    )


def test_a_game_needs_no_models(add_game, tmp_path):
    add_game("nim", PLAIN)
    assert (catalogue("nim").bots, catalogue("nim").default_model) == (("default", "random"), None)
    assert make_bot("nim", BotConfig(model_options={"width": "-2"})) == {"width": -2, "greed": 0.5}
    assert "-2 to 9  how wide" in run("model", "settings", "nim")[1]
    save_model(path := tmp_path / "nim.json", new_model("nim", "net", "a test"))
    assert "none of its bots reads" in run("model", "info", path)[2]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (BotConfig(model="a.json"), "the default bot takes no model"),
        (BotConfig("random", model_options={"width": "1"}), "the random bot takes no model"),
        (BotConfig("best"), "'best' is not a Nim bot; use default, random"),
        (BotConfig(level="Easy"), "the bots of Nim have no levels"),
        (BotConfig(strength=10), "the bots of Nim have no levels"),
        (BotConfig(model_options={"depth": "1"}), "not a setting; they are width, greed"),
        (BotConfig(model_options={"width": "2.5"}), "a whole number from -2 to 9, not '2.5'"),
        (BotConfig(model_options={"greed": "nan"}), "a number from 0 to 1, not 'nan'"),
    ],
)
def test_what_a_bot_does_not_take_is_refused(config, cause):
    with pytest.raises(InputError, match=cause):
        PLAIN.make_builtin(config)


def test_the_default_bot_is_the_best_for_the_models_kind(dots, tmp_path):
    book = str(tmp_path / "book.json")
    assert make_bot("dots", BotConfig()) == ("deep", "net")
    assert make_bot("dots", BotConfig("quick")) == ("quick", "net")
    assert make_bot("dots", BotConfig(model=book)) == ("quick", "book")
    with pytest.raises(InputError, match="json: the deep bot does not play the kind book"):
        make_bot("dots", BotConfig("deep", book))


def test_a_plug_ins_model_is_found_past_broken_plug_ins(dots, add_game, tmp_path):
    add_game("absent", None)
    add_game("crashing", Catalogue("Crashing", {"default": RANDOM}, read=lambda path: 1 / 0))
    facts = json.loads(run("model", "info", tmp_path / "net.json", "--json")[1])
    assert (facts["game"], facts["bots"]) == ("dots", ["deep", "quick"])
    assert run("model", "convert", tmp_path / "net.json", "-o", tmp_path / "copy.json")[0] == 0
    assert read_text(tmp_path / "copy.json") == read_text(tmp_path / "net.json")
    save_model(path := tmp_path / "go.json", new_model("go", "net", "a test"))
    status, _, err = run("model", "info", path)
    assert status == 2 and "for 'go'" in err and "crashing is broken: ZeroDivisionError" in err
