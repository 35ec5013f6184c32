"""The docs, the command and the tuner all follow the bots' Settings."""

import json
from pathlib import Path

import pytest
from in_process import run

from entrant.base.registry import GAMES
from entrant.bots.games import catalogue
from entrant.bots.gomoku.catalogue import UNLINKED_MODEL
from entrant.bots.hive.settings import SETTINGS as HIVE_SETTINGS
from entrant.bots.model import save_model
from entrant.bots.settings import values_of
from entrant.training.parameters import Parameter, tunable

DOCS = Path(__file__).parents[2] / "docs/design"
PLAIN_NETS = {"hive": HIVE_SETTINGS, "gomoku": catalogue("gomoku").settings(UNLINKED_MODEL)}
TABLES = [
    ("hive", ["default", "nnue", "tables", "original"]),
    ("gomoku", ["default", "nnue", "tables"]),
    ("gomoku", ["mcts", "playouts"]),
]


def settings_table(game, bots):
    """Write the table that the game's page must hold, with each of these bots' defaults."""
    settings = catalogue(game).settings
    columns = [PLAIN_NETS[game] if bot == "nnue" else settings(bot=bot) for bot in bots]
    rows = [["Setting", *(f"`{bot}`" for bot in bots), "Meaning"]]
    for name, setting in columns[0].items():
        rows.append([f"`{name}`", *(str(each[name].default) for each in columns), setting.doc])
    head, *body = (f"| {' | '.join(row)} |\n" for row in rows)
    return "".join([head, "|---" * len(rows[0]) + "|\n", *body])


@pytest.mark.parametrize(("game", "bots"), TABLES)
def test_the_docs_table_is_that_of_the_settings(game, bots):
    table, page = settings_table(game, bots), (DOCS / f"{game}-search.md").read_text("utf-8")
    assert f"\n\n{table}\n" in f"{page}\n", f"the page should hold:\n{table}"


@pytest.mark.parametrize("game", GAMES.built_in)
def test_every_listed_setting_is_explained_and_within_its_range(game):
    for bot in catalogue(game).bots:
        status, out, _ = run("model", "settings", game, "--bot", bot, "--json")
        assert status == 0
        for setting in json.loads(out).values():
            assert (
                setting["doc"] and setting["range"][0] <= setting["default"] <= setting["range"][1]
            )


@pytest.mark.parametrize(
    ("game", "section", "name"), [("hive", "search", "history"), ("kore", "settings", "raid")]
)
def test_a_models_own_values_are_listed(game, section, name, tmp_path):
    model = catalogue(game).load_model(catalogue(game).default_model)
    model.setdefault(section, {})[name] = 3
    save_model(path := tmp_path / "model.json", model)
    lines = run("model", "settings", game, "--model", path)[1].splitlines()
    assert [name, "3"] in [line.split()[:2] for line in lines]
    assert catalogue(game).settings()[name].default != 3


def test_parameters_stay_as_stored_tuning_runs_have_them():
    search, planner = catalogue("hive").settings(), catalogue("halite").settings()
    parameters = tunable(values_of(search, {"history": "31", "contempt": "0"}), search, None)
    assert repr(parameters["history"]) == repr(Parameter(31, 1, 10000, 7.75, True))
    assert not {"killers", "contempt"} & set(parameters)  # a switch, and a technique that is off
    parameters = tunable(values_of(planner, {"recall": "2"}), planner, None)
    assert repr(parameters["recall"]) == repr(Parameter(2.0, 0, 15, 1, False))
