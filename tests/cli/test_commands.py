import json
import shlex
import subprocess

import pytest
from engine_process import ENTRANT, entrant
from hive_games import FOUR_PIECES, SHUFFLE

PROFILE = (
    "<Profile><MetricWeights><Spider.InPlayWeight>2</Spider.InPlayWeight></MetricWeights></Profile>"
)
REPEATED = ";".join([FOUR_PIECES.replace("InProgress;White[3]", "Draw;White[7]"), *SHUFFLE * 2])


def test_help_version_and_bad_usage():
    assert "replay   summarise" in entrant().stdout
    assert entrant("--version").stdout == "entrant 0.1.0\n"
    for arguments in ["dance"], ["engine", "chess"], ["match"], ["model"], ["train", "hive"]:
        done = entrant(*arguments)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_replay_summarises_and_draws(run, tmp_path):
    (tmp_path / "game").write_text("Base;;;wS1;bS1 wS1-;wQ -wS1;bQ bS1/;wB1 /wS1;bQ wS1/;wB1 wS1")
    status, out, _ = run("replay", tmp_path / "game")
    assert status == 0 and "moves: 7\nresult: not given" in out
    assert out.endswith("         bQ\nwQ    wB1*  bS1\n* wS1 wB1\n\n")
    (game,) = json.loads(run("replay", tmp_path / "game", "--json")[1])["games"]
    assert (game["variant"], game["moves"], game["difference"]) == ("Base", 7, None)


@pytest.mark.parametrize(
    ("text", "difference"),
    [
        (FOUR_PIECES, None),
        (REPEATED, None),
        ('[Result "WhiteWins"]\n1. wS1', None),  # by resignation, for all we know
        ('[Termination "queen surrounded"]\n1. wS1\nWhiteWins', "lead to InProgress"),
        ('[Termination "repetition"]\n1. wS1\nDraw', "lead to InProgress"),
        (FOUR_PIECES.replace("InProgress", "Draw"), "the result is given as Draw"),
        (FOUR_PIECES.replace("[3]", "[9]"), "the moves lead to White[3]"),
        (f"Base\n{FOUR_PIECES};wS1 bQ-", "line 2: move 5, 'wS1 bQ-': moving wS1 would split"),
    ],
)
def test_verify_exits_1_at_the_first_difference(run, tmp_path, text, difference):
    (tmp_path / "game").write_text(text)
    status, _, err = run("replay", tmp_path / "game", "--verify")
    assert (status, err) == (0, "") if difference is None else status == 1 and difference in err


def test_an_unreadable_record_is_status_2(run, tmp_path):
    (tmp_path / "game").write_bytes(bytes(range(256)))
    assert run("replay", tmp_path / "game", "--verify")[0] == 2


def test_output_that_cannot_be_written_is_never_a_success(tmp_path):
    (tmp_path / "games").write_text(f"{FOUR_PIECES}\n" * 2000 + "Base;;;wQ")
    command = [*ENTRANT, "replay", tmp_path / "games", "--verify"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert (child.stderr.read().count(b"\n"), child.wait()) == (1, 2)


def test_the_reference_records_verify(run, hive_data):
    paths = [*hive_data.glob("records/*"), *hive_data.glob("*.jsonl.gz")]
    assert paths
    assert [path.name for path in paths if run("replay", path, "--verify")[0]] == []


def test_model_convert_and_info(run, tmp_path):
    (tmp_path / "profile.xml").write_text(PROFILE)
    assert run("model", "convert", tmp_path / "profile.xml")[0] == 0
    infos = [run("model", "info", tmp_path / f"profile.{s}", "--json")[1] for s in ("xml", "json")]
    assert infos[0] == infos[1] and json.loads(infos[0])["kind"] == "original"
    status, _, err = run("model", "convert", tmp_path / "profile.xml")
    assert status == 2 and "exists already" in err


def test_the_bench_signature_follows_the_work_and_a_peer_is_timed(run):
    small = ["bench", "hive", "--json", "--perft-depth", 2, "--nodes"]
    peer = shlex.join([*ENTRANT, "engine", "hive"])
    first, again, other = (
        json.loads(run(*small, *rest)[1]) for rest in ([5000], [5000, "--peer", peer], [6000])
    )
    assert first["signature"] == again["signature"] != other["signature"]
    assert first["nodes"] == 5000 * first["positions"]
    assert again["peer"]["perft_leaves_per_second"] > 0
    assert again["peer"]["nodes_per_second"] is None


def test_the_arena_measures_itself():
    results = json.loads(entrant("bench", "arena", "--games", 4, "--journal", 100, "--json").stdout)
    assert results["growth"]["games"] == [10, 100] and len(results["growth"]["memory_mb"]) == 2
    assert results["arena_time"]["moves"] > 10 and results["two_workers"]["games"] == 4
