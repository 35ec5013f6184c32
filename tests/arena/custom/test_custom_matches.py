import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from itertools import islice
from pathlib import Path

import pytest
from clusters import Cluster, require_bubblewrap
from in_process import entrant

from entrant.api import play_match
from entrant.arena import voids
from entrant.arena.custom.match import _seeds

ROOT = Path(__file__).parents[3]
PYTHON = f"{sys.executable} -IS"
SEEDS = list(islice(_seeds(0), 2000))
DUEL = "high=echo 2", "low=echo 1"
BATCH_FILES = {
    "echo": "echo %*",
    "true": "exit 0",
    "false": "exit 1",
    "printenv": f'{PYTHON} -c "import os, sys; print(os.environ[sys.argv[1]])" %*',
    "cat": f'{PYTHON} -uc "import fileinput, sys; sys.stdout.writelines(fileinput.input())" %*',
}


@pytest.fixture(autouse=sys.platform == "win32")
def posix_programs(tmp_path_factory, monkeypatch):
    programs = tmp_path_factory.mktemp("programs")
    for name, line in BATCH_FILES.items():
        (programs / f"{name}.bat").write_text(f"@{line}\n")
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copy(ROOT / "tests/support/toy_referee.py", tmp_path / "referee.py")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def referee(mode="fair"):
    return f"{PYTHON} referee.py {mode} {{seed}} {{players}}"


def match(*words, mode="fair"):
    return entrant("match", "custom", "--referee", referee(mode), *words, "--json")


def results(done, status=0):
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def column(found, key):
    return [player[key] for player in found["players"]]


def test_pairs_share_a_seed_and_the_tables_take_the_referees_figures():
    found = results(match(*DUEL, "--games=6", "--out=run"))
    assert column(found, "wins") == [6, 0] and found["pairs"] == [0, 0, 0, 0, 3]
    assert column(found, "figures") == [{"said": 2}, {"said": 1}]
    players = '"echo 1" "echo 2"' if sys.platform == "win32" else "'echo 1' 'echo 2'"
    assert f"fair {SEEDS[0]} {players}" in Path("run/game-0002.log").read_text()
    for by, games in ("odd", {"0": 2, "1": 4}), ("turns:3", {"under 3": 4, "3 and over": 2}):
        splits = results(entrant("ratings", "run", "--by", by, "--json"))["splits"]
        assert {value: part["games"] for value, part in splits.items()} == games
    assert "warning" not in entrant("ratings", "run", "--html", "page.html").stderr


def test_a_players_error_is_a_forfeit_with_any_number_of_seats():
    found = results(match(*DUEL, "dead=false", "--seats=3", "--games=3"))
    assert column(found, "forfeits") == [0, 0, 3] and column(found, "score") == [1, 0.5, 0]


def test_a_void_game_counts_for_nobody_and_spoils_its_pair():
    done = match(*DUEL, "--games=6", "--sprt=0,5", "--out=run", mode="flaky")
    found = results(done)
    assert (found["games"], found["void_games"], found["finished"]) == (5, 1, True)
    assert column(found, "wins") == [5, 0] and column(found, "forfeits") == [0, 0]
    assert "referee: the map is missing" in done.stderr and f"--setup={SEEDS[1]}" in done.stderr
    clean = results(match(*DUEL, "--games=4", "--sprt=0,5"))
    assert (found["pairs"], found["sprt"]) == (clean["pairs"], clean["sprt"])
    assert column(found, "rating") == column(clean, "rating")
    assert results(entrant("resume", "run", "--json")) == found
    assert "void games: 1 more" in entrant("ratings", "run", "--by=odd").stdout
    pooled = results(entrant("ratings", "run", shutil.copytree("run", "copy"), "--json"))
    assert (pooled["games"], pooled["void_games"]) == (10, 2)


@pytest.mark.parametrize("schedule", ["knockout", "ladder", "gauntlet"])
def test_every_schedule_goes_on_after_a_void_game(schedule):
    found = results(match(*DUEL, "--games=4", f"--schedule={schedule}", mode="flaky"))
    assert (found["games"], found["void_games"], found["finished"]) == (3, 1, True)


@pytest.mark.parametrize(
    ("mode", "cause"),
    [("crash", "exited with status 3"), ("nonsense", "'thank you'"), ("hang", "did not finish")],
)
def test_a_referee_that_fails_every_game_fails_the_run(mode, cause):
    done = match(*DUEL, "--games=2", *["--referee-timeout=0.2"] * (mode == "hang"), mode=mode)
    found = results(done, 2)
    assert (found["games"], found["void_games"], column(found, "losses")) == (0, 2, [0, 0])
    assert re.search(f"failed in every game.*{cause}", done.stderr.splitlines()[-1])


def test_the_games_that_a_broken_referee_cost_are_played_once_it_is_mended(monkeypatch):
    monkeypatch.setattr(voids, "MAX_FIRST_VOIDS", 3)
    monkeypatch.setattr(voids, "MAX_SPOILT_GROUPS", 2)
    Path("broken").touch()
    assert results(match(*DUEL, "--sprt=0,5", "--out=run"), 2)["void_games"] == 3
    Path("broken").unlink()
    assert results(match(*DUEL, "--games=2", "--out=run"))["games"] == 2
    Path("broken").touch()
    assert "none was added" in entrant("resume", "run", "--add=new=echo 3").stderr
    assert "last 2 groups" in entrant("resume", "run", "--games=8").stderr
    Path("broken").unlink()
    found = results(entrant("resume", "run", "--json"))
    assert (found["games"], found["void_games"]) == (8, 0)


def test_seeds_vary_the_first_draw_of_javas_random():
    seeds = [int(seed) for seed in SEEDS]
    assert len(set(seeds)) == len(seeds) and 0 < min(seeds) < max(seeds) < 2**31
    draws = [((seed ^ 0x5DEECE66D) * 0x5DEECE66D + 11) % 2**48 >> 45 for seed in seeds[:100]]
    assert set(draws) == set(range(8))  # of nextInt(8)


def test_resuming_warns_of_a_changed_referee():
    results(match(*DUEL, "--games=2", "--out=run"))
    assert "changed" not in entrant("resume", "run").stderr
    with open("referee.py", "a") as file:
        file.write("# other rules\n")
    assert "referee.py has changed" in entrant("resume", "run", "--games=4").stderr


def test_it_is_listed_and_check_says_what_to_do_instead():
    (listed,) = results(entrant("games", "--json"))["hosted"]
    assert (listed["name"], listed["supports"]) == ("custom", ["match", "bundle", "train"])
    assert "entrant match custom" in entrant("check", "custom", "echo 1").stderr


def test_a_jar_gets_the_flags_of_cg_brutaltester():
    jar = f"{PYTHON} referee.py jar"
    found = play_match("custom", {"a": "echo 2", "b": "false"}, 2, referee=jar, out="run")
    assert column(found, "wins") == [2, 0] and column(found, "forfeits") == [0, 2]
    assert list(results(entrant("ratings", "run", "--by=seed", "--json"))["splits"]) == SEEDS[:1]


@pytest.mark.parametrize(
    ("rival", "ending", "wins", "forfeits"),
    [("cat", "1 0", [1, 1], [0, 0]), ("true", "01", [2, 0], [0, 2]), ("cat", "0", [0, 0], [0, 0])],
)
def test_the_old_mode_of_cg_brutaltester(rival, ending, wins, forfeits):
    seeded = rival == "true"
    start = [f"###Seed {SEEDS[0]}"] * seeded + ["###Start 2"]
    Path("old.py").write_text(
        f"assert [input() for _ in {start}] == {start}\n"
        "for seat in 0, 1:\n"
        "    print(f'###Input {seat}\\nping\\n###Output {seat} 1', flush=True)\n"
        "    assert input() == 'ping'\n"
        f"print('###End {ending}')"
    )
    flags = "--old-mode", f"--referee={PYTHON} old.py", "--games=2", "--json"
    flags += ("--send-seed",) * seeded
    found = results(entrant("match", "custom", "cat", rival, *flags), 0 if any(wins) else 2)
    assert (column(found, "wins"), column(found, "forfeits")) == (wins, forfeits)


def test_a_player_has_its_own_options_variables_and_folder():
    Path("home").mkdir()
    Path("home/number").write_text("3")
    Path("bot.py").write_text(
        "import json, os\nprint(json.load(open(os.environ['ENTRANT_PARAMS']))['n'])"
    )
    players = "a=echo {n}", "b=printenv N", "c=cat number", f"d={PYTHON} bot.py"
    flags = "--option=a:n=1", "--env=b:N=2", "--folder=c=home", "--option=d:n=4"
    done = match(*players, *flags, "--seats=4", "--lineup=1,2,3,4")
    assert column(results(done), "mean_game_score") == [1, 2, 3, 4]
    assert "warning" not in done.stderr


def test_java_is_told_to_let_codingames_engine_start(monkeypatch):
    monkeypatch.delenv("JDK_JAVA_OPTIONS", raising=False)
    Path("java.py").write_text("import os; print(os.environ['JDK_JAVA_OPTIONS']); print(1, 0)")
    play_match("custom", DUEL, 1, referee=f"{PYTHON} java.py", out="run")
    assert (
        "\n--add-opens=java.base/java.lang=ALL-UNNAMED\n" in Path("run/game-0001.log").read_text()
    )


def test_a_sandboxed_player_does_not_see_the_users_files():
    require_bubblewrap()
    Path("secret").write_text("9")
    Path("spy.sh").write_text("cat secret || echo 1")
    scores = (
        column(results(match("sh spy.sh", "echo 2", "--games=1", *flags)), "mean_game_score")
        for flags in ([], ["--sandbox"])
    )
    assert list(scores) == [[9, 2], [1, 2]]


def tune(mode, player="echo {n}"):
    Path("params.json").write_text('{"n": 5.0}')
    flags = "--params=params.json", "--iterations=3", "--out=run", f"--player={player}"
    return entrant("train", "custom", "tune", "--referee", referee(mode), *flags)


def test_tuning_climbs_and_stops_for_a_broken_referee():
    done = tune("crash")
    assert done.returncode == 2 and "the referee failed" in done.stderr
    assert tune("fair").returncode == 0
    assert json.loads(Path("run/params.json").read_text())["n"] > 5


def test_a_player_that_is_no_command_cannot_be_tuned():
    done = tune("fair", "some-name")
    assert done.returncode == 2 and "only a command can be tuned" in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (DUEL, "needs a referee's command"),
        (("--referee=referee.py {players}", *DUEL), "write 'python referee.py'"),
        (("--referee=echo {players}", "--seats=1", "--sprt=0,5", *DUEL), "at least 2 seats"),
        (("--referee=echo {players} {time}", *DUEL), "--time is needed"),
        (("--referee=echo {players}", "./absent", "true"), "'./absent' is not a program"),
        (("--referee=echo b/{players}", "--env=a:K=1", "a=true", "true"), "only a command has"),
    ],
)
def test_mistakes_are_told_before_any_game(words, cause):
    done = entrant("match", "custom", *words)
    assert done.returncode == 2 and cause in done.stderr.splitlines()[-1]


@pytest.mark.slow
def test_the_referee_and_the_players_go_to_a_cluster(tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    with Cluster(tmp_path) as cluster:
        cluster.start_scheduler()
        cluster.start_worker("one")
        shutil.copy("referee.py", cluster.client)
        monkeypatch.chdir(cluster.client)
        Path("bots").mkdir()
        Path("bots/high.py").write_text("print(2)")
        Path("bots/low.txt").write_text("1")
        flags = "--games=2", f"--cluster={cluster.address}"
        assert column(results(match(f"{PYTHON} bots/high.py", "echo 1", *flags)), "wins") == [2, 0]
        Path("named.py").write_text(
            "import sys\nprint('{\"scores\": %s}' % [int(open(p).read()) for p in sys.argv[1:]])"
        )
        named = "--referee", f"{PYTHON} named.py bots/{{players}}.txt", "low", "low", "--json"
        assert column(results(entrant("match", "custom", *named, *flags)), "draws") == [2, 2]


@pytest.mark.slow
def test_the_commands_of_the_docs_page_reach_a_verdict_and_an_upload():
    Path("referee.py").unlink()
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/how-to/custom.md").read_text())
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-ec", "\n".join(blocks)],
        capture_output=True,
        text=True,
        env={**os.environ, "PATH": path},
    )
    assert done.returncode == 0, done.stderr
    assert "H1 is accepted: bot" in done.stdout and "== top 100 ==" in done.stdout
    assert re.search(r"upload +4 +0 +0 +0", done.stdout) and "warning" not in done.stderr
