import csv
import json
import os
import shutil
from itertools import combinations
from xml.etree import ElementTree

import pytest
from engine_process import entrant
from in_process import inline_workers, run  # noqa: F401

from entrant.base.errors import IllegalMoveError
from entrant.bots.hive.catalogue import load_model
from entrant.bots.hive.pedigree import Record, read_pedigree
from entrant.bots.hive.search_bot import SearchBot
from entrant.engines.hive.board import Board
from entrant.training.hive import contests, genes, population
from entrant.training.hive.contests import Points, rated

pytestmark = pytest.mark.usefixtures("inline_workers")

QUICK = "--depth", 1, "--max-moves", 12, "--draws", "pressure"
MZINGA = """\ufeff<?xml version="1.0" encoding="utf-8"?>\r
<Profile><!-- mine --><Id>00000000-0000-0000-0000-00000000000{0}</Id><Name>{1}</Name>\r
<Records><Record GameType="Base" EloRating="{2}" Wins="3" Losses="0" Draws="1" AutoTrains="7"/>
<Record GameType="Base+M" EloRating="900"/></Records>
<MetricWeights><QueenBee.EnemyNeighborWeight>-{0}</QueenBee.EnemyNeighborWeight></MetricWeights>
</Profile>"""


def train(*arguments):
    status, out, err = run("train", "hive", *arguments, "--json")
    assert status == 0, err
    return json.loads(out)


def games_of(row):
    return row["wins"] + row["losses"] + row["draws"]


def vector(folder, row):
    block = load_model(str(folder / row["file"]))["weights"]["default"]
    return genes.read_genes(block, genes.loci(row["kind"], genes.bugs_of("Base")))


def snapshot(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*-*.json")}


@pytest.fixture
def xml_folder(tmp_path):
    for number, name in enumerate(["=1+1", "007", "Zoë, &quot;Z&quot;"], 1):
        text = MZINGA.format(number, name, 1000 + 100 * number)
        (tmp_path / f"{number}.XML").write_bytes(text.encode())
    return tmp_path


def test_ratings_follow_mzingas_rules():
    assert rated(Record(), Record(), Points(1, 0)) == Record(1232, 1, 0, 0)
    assert rated(Record(1200, 30), Record(1600), Points(0.5, 0.5)) == Record(1213, 30, 0, 1)
    assert rated(Record(100), Record(100), Points(0, 1)) == Record(100, 0, 1, 0)
    assert rated(Record(), Record(), Points(0.5, 0.1), bonus=0.25) == Record(1216, 0, 0, 1)


def test_original_children_are_a_fuzzed_mean_weighted_by_rating(xml_folder):
    (xml_folder / "2.XML").write_text(MZINGA.format(2, "b", 1109).replace(">-2<", ">50<"))
    (child,) = train("mate", xml_folder, "--parents", 2)["profiles"]
    weight = vector(xml_folder, child)["end", "queen_bee", "enemy_neighbour"]
    assert weight == pytest.approx(0.75 * -100 + 0.25 * 100, rel=0.052)
    assert (child["generation"], child["parent_a"][-1], child["elo_rating"]) == (1, "3", 1200)
    assert ElementTree.parse(xml_folder / child["file"]).findtext("Id") == child["file"][:-4]


@pytest.mark.parametrize("seed", range(3))
def test_extended_children_are_a_crossover_with_one_mutation(tmp_path, seed):
    flags = "--count", 2, "--kind", "extended", "--format", "port", "--seed", seed
    rows = {row["id"]: row for row in train("generate", tmp_path, *flags)["profiles"]}
    (child,) = train("mate", tmp_path)["profiles"]
    left, right = (
        list(genes.normalised(vector(tmp_path, rows[child[key]])).values())
        for key in ("parent_a", "parent_b")
    )
    found = vector(tmp_path, child).values()
    changes = (
        [abs(a - b) for a, b in zip(left[:cut] + right[cut:], found, strict=True) if a != b]
        for cut in range(1, len(left))
    )
    (step,) = min(changes, key=lambda steps: (len(steps), sum(abs(s - round(s)) for s in steps)))
    assert round(step, 9) in range(1, 11)
    assert ElementTree.parse(tmp_path / child["file"]).findtext("game_type") == "Extended"


def test_a_royale_pairs_everyone_once_and_a_tournament_has_one_champion(tmp_path, monkeypatch):
    train("generate", tmp_path, "--count", 5)
    met, rate = [], contests._rate

    def noting(pairings, results):
        met.extend({first.name, second.name} for first, second in pairings)
        rate(pairings, results)

    monkeypatch.setattr(contests, "_rate", noting)
    rows = train("battle-royale", tmp_path, *QUICK, "--games", 1)["profiles"]
    pairs = combinations(sorted(row["name"] for row in rows), 2)
    assert sorted(map(sorted, met)) == list(map(list, pairs))
    assert rows == train("enumerate", tmp_path)["profiles"]
    assert [games_of(row) for row in rows] == [4] * 5
    assert rows[0]["elo_rating"] > 1200 > rows[-1]["elo_rating"]
    del met[:]
    results = train("tournament", tmp_path, *QUICK, "--games", 1)
    assert len(met) == 4 and met[0] == {rows[3]["name"], rows[4]["name"]}
    assert results["champion"] in met[-1]


def test_xml_files_change_only_in_their_records(xml_folder):
    before = load_model(str(xml_folder / "2.XML"))
    assert train("battle", xml_folder, "007", "1.xml", *QUICK, "--games", 3)["games"] == 3
    text, after = (xml_folder / "2.XML").read_text(), load_model(str(xml_folder / "2.XML"))
    records = read_pedigree(after).records
    assert (records["Base"].games, records["Base+M"]) == (7, Record(900))
    assert after["weights"] == before["weights"] and 'AutoTrains="7"' in text and "mine" in text
    assert (xml_folder / "3.XML").read_bytes().startswith(b"\xef\xbb\xbf")


def test_the_culled_are_moved_and_overwrite_nothing(xml_folder):
    worst = (xml_folder / "1.XML").read_bytes()
    for _ in range(2):
        (xml_folder / "1.XML").write_bytes(worst)
        assert [row["file"] for row in train("cull", xml_folder)["profiles"]] == ["3.XML", "2.XML"]
    assert [path.read_bytes() for path in (xml_folder / "culled").iterdir()] == [worst] * 2


def test_names_stay_text_in_csv(xml_folder):
    assert run("train", "hive", "analyze", xml_folder)[0] == 0
    with open(xml_folder / "analyze.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, quoting=csv.QUOTE_NONNUMERIC))
    assert [row["name"] for row in rows] == ['Zoë, "Z"', "007", "'=1+1"]
    assert (rows[0]["elo_rating"], rows[0]["start.queen_bee.enemy_neighbour"]) == (1300, -3)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:300], "cut short"),
        (lambda text: text.replace("1100", "x"), "elo_rating"),
    ],
)
def test_a_damaged_profile_is_named_and_nothing_changes(xml_folder, damage, cause):
    (xml_folder / "1.XML").write_text(damage(MZINGA.format(1, "a", 1100)))
    status, _, err = run("train", "hive", "cull", xml_folder, "--keep", 1)
    assert status == 2 and "1.XML" in err and cause in err
    assert not (xml_folder / "culled").exists()


def test_the_reference_profiles_evolve_as_they_are(hive_data, tmp_path):
    shutil.copytree(hive_data / "profiles", tmp_path / "p", copy_function=shutil.copyfile)
    (tmp_path / "p").chmod(0o755)
    status, _, err = run("train", "hive", "lifecycle", tmp_path / "p", "--generations", 2, *QUICK)
    assert status == 0 and "engine-config.xml: passed over" in err
    assert [row["file"][-4:] for row in train("enumerate", tmp_path / "p")["profiles"]] == [
        ".xml"
    ] * 4


@pytest.mark.parametrize(
    ("module", "step", "calls"),
    [(contests, "play_pair", 7), (population.os, "replace", 11), (population.os, "replace", 15)],
)
def test_a_broken_off_lifecycle_loses_nothing(tmp_path, monkeypatch, module, step, calls):
    def lifecycle(out):
        flags = "--population", 4, "--generations", 2, *QUICK
        return run("train", "hive", "lifecycle", "--out", tmp_path / out, *flags)[0]

    def dying(*arguments, real=getattr(module, step), left=iter(range(calls))):  # noqa: B008
        if next(left, None) is None:
            raise KeyboardInterrupt
        return real(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(module, step, dying)
        assert lifecycle("broken") == 130
    assert lifecycle("broken") == lifecycle("whole") == 0
    broken, whole = (snapshot(tmp_path / out / "profiles") for out in ("broken", "whole"))
    assert broken == whole and len(whole) == 8
    assert len(train("enumerate", tmp_path / "broken" / "profiles")["profiles"]) == 4


def test_games_that_the_first_release_left_unfinished_are_not_played_again(tmp_path, monkeypatch):
    train("generate", tmp_path, "--count", 2)
    stored = {"version": 1, "points": {"7c7e8b91118d8295cd724993": [[1, 0], [1, 0]]}}
    (tmp_path / ".entrant" / "games.json").write_text(json.dumps(stored))
    monkeypatch.delattr(contests, "play_pair")
    assert [row["wins"] for row in train("battle-royale", tmp_path, *QUICK)["profiles"]] == [2, 0]


@pytest.mark.parametrize(
    ("choose", "error"),
    [(lambda *_: 1 / 0, ZeroDivisionError), (lambda *_: "wQ wQ-", IllegalMoveError)],
)
def test_a_bot_that_fails_gets_no_fallback_and_no_forfeit(monkeypatch, choose, error):
    monkeypatch.setattr(SearchBot, "choose", choose)
    model = {"kind": "original", "weights": {"Base": {}}}
    rules = contests.Rules(depth=1, nodes=0, seconds=0, max_moves=9, adjudicate=False, games=2)
    with pytest.raises(error):
        contests.play_pair(contests.GamePair(model, model, "Base", 2, rules))


def test_a_folder_serves_one_command_at_a_time(xml_folder):
    with population.open_population(xml_folder, "Base", print):
        assert "another run" in run("train", "hive", "cull", xml_folder)[2]
        assert len(train("enumerate", xml_folder)["profiles"]) == 3


@pytest.mark.parametrize(("kind", "count"), [("original", 7), ("extended", 6)])
def test_evolution_raises_the_score_and_the_engine_plays_the_result(tmp_path, kind, count):
    flags = "--population", 16, "--opponents", 2, "--max-moves", 20, "--generations", count
    status, out, err = run("train", "hive", "lifecycle", "--out", tmp_path, "--kind", kind, *flags)
    assert (status, out) == (0, f"{tmp_path / 'best.json'}\n"), err
    history = json.loads((tmp_path / "checkpoint.json").read_text())["history"]
    scores = [row["score against the first best"] for row in history]
    assert scores[0] + 0.05 < scores[-1] > 0.5
    assert len(os.listdir(tmp_path / "profiles" / "culled")) == count * 12
    assert len(ElementTree.parse(tmp_path / "curves.svg").findall(".//{*}polyline")) == 4
    played = entrant("engine", "hive", "--model", out.strip(), stdin="newgame\nbestmove depth 2\n")
    assert played.stdout.split()[-2] in Board().legal_moves()


@pytest.mark.parametrize(
    ("flags", "limits"),
    [(["--warm-up", 1], [(1, 0), (2, 0)]), (["--nodes", 20], [(0, 20)]), ([], [(1, 0)])],
)
def test_a_lifecycle_warms_up_unless_it_is_given_a_limit(tmp_path, monkeypatch, flags, limits):
    seen, play = [], contests.play_pair
    monkeypatch.setattr(contests, "play_pair", lambda b: seen.append(b.rules[:2]) or play(b))
    small = "--population", 3, "--generations", 2, "--max-moves", 5
    assert run("train", "hive", "lifecycle", tmp_path, *small, *flags)[0] == 0
    assert list(dict.fromkeys(seen)) == limits


def test_a_folder_is_not_taken_for_what_it_is_not(tmp_path):
    def refusal(*arguments):
        status, _, err = run("train", "hive", *arguments)
        assert status == 2
        return err

    first, second, out = tmp_path / "a", tmp_path / "b", tmp_path / "run"
    for folder in first, second:
        train("generate", folder, "--count", 4)
    one, other, *_ = sorted(first.glob("*.json"))
    train("battle", first, one, os.path.relpath(other), "--variant", "Base+M", *QUICK)
    assert "give --variant Base+M" in refusal("cull", first)
    lifecycle = "--out", out, "--generations", 1, "--opponents", 1, *QUICK
    assert run("train", "hive", "lifecycle", first, *lifecycle)[0] == 0
    assert "folder was" in refusal("lifecycle", second, *lifecycle)
