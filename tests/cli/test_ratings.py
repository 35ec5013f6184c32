import json
import os
import re
import shutil
import sys

import pytest
from dice import write_run
from engine_process import ENTRANT, PATIENCE
from in_process import entrant
from processes import Run, start

from entrant.api import play_match
from entrant.arena import journal
from entrant.arena.entries import Extension
from entrant.arena.league import League
from entrant.arena.run_folder import RunFolder
from entrant.base.errors import InputError


def ratings(*arguments):
    done = entrant("ratings", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def column(results, key):
    return {player["name"]: player[key] for player in results["players"]}


def refusal(*arguments):
    done = entrant("ratings", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    return done.stderr


def as_first_release(folder):
    path = folder / "journal.jsonl"
    lines = map(json.loads, path.read_text().splitlines())
    new = {"scores", "traits", "moves_digest"}
    kept = ({key: value for key, value in line.items() if key not in new} for line in lines)
    path.write_text("".join(json.dumps(line) + "\n" for line in kept))


def cut_short(folder, games):
    """Leave so many games in the journal, and return the rest of it."""
    lines = (folder / "journal.jsonl").read_bytes().splitlines(keepends=True)
    (folder / "journal.jsonl").write_bytes(b"".join(lines[: 1 + games]))
    return b"".join(lines[1 + games :])


def append(folder, data):
    with open(folder / "journal.jsonl", "ab") as file:
        file.write(data)


def test_runs_of_two_and_four_seats_share_one_scale_by_name(tmp_path):
    duel = write_run(tmp_path / "duel", "ba", 200)
    four = write_run(tmp_path / "four", "bcde", 240, seats=4)
    results = ratings(duel, four, "--by", "seats")
    assert column(results, "games") == {"b": 440, "a": 200, "c": 240, "d": 240, "e": 240}
    assert [player["name"] for player in results["players"]] == list("bacde")
    truth = {"a": 200, "b": 100, "c": 0, "d": -100, "e": -200}
    assert column(results, "rating") == pytest.approx(truth, abs=50)
    assert [run["games"] for run in results["runs"]] == [200, 240] and results["finished"]
    assert column(results["splits"]["4"], "rating") == column(ratings(four), "rating") | {"a": None}
    assert sum(column(results, "placings")["b"]) == 240
    table = entrant("ratings", duel, "--by=seats", four).stdout
    assert table.startswith("== seats 2 ==") and "== all games ==" in table


def test_a_copy_of_a_run_adds_no_evidence(tmp_path):
    run = write_run(tmp_path / "run", "abc", 30)
    copy = shutil.copytree(run, tmp_path / "copy")
    as_first_release(copy)
    alone, both = ratings(run), ratings(run, copy)
    assert (both["games"], both["duplicates"]) == (60, 30)
    assert column(both, "rating_interval") == column(alone, "rating_interval")


def test_the_same_games_are_duplicates_whatever_the_order_of_the_players(tmp_path):
    class First:
        def choose(self, board, turn):
            return board.legal_moves()[0]

    for names in "ab", "ba", "cd":
        play_match("gomoku", dict.fromkeys(names, First), 2, size=6, out=tmp_path / names)
    results = ratings(tmp_path / "ab", tmp_path / "ba", tmp_path / "cd", "--by=size")
    assert (results["duplicates"], list(results["splits"])) == (2, ["6x6"])
    assert results["connected"] == [["a", "b"], ["c", "d"]]
    other = write_run(tmp_path / "other", "ab", 2, game="hive")
    assert "ab is gomoku, " in refusal(tmp_path / "ab", other)


def test_a_name_that_has_other_files_in_another_run_is_warned_of(tmp_path):
    for run, path, digest in ("a", "v1.py", "1"), ("b", "moved.py", "1"), ("c", "v1.py", "2"):
        stored = write_run(tmp_path / run, ["Bot", "default"], 2) / "journal.jsonl"
        header, _, games = stored.read_text().partition("\n")
        header = json.loads(header) | {"files": {"Bot": {path: digest}}}
        stored.write_text(f"{json.dumps(header)}\n{games}")
    done = entrant("ratings", "a", "b", "c", cwd=tmp_path)
    assert done.returncode == 0 and done.stderr.count("\n") == 1
    assert "warning: Bot has other files in c than in a;" in done.stderr


def test_columns_line_up_after_wide_and_combining_characters(tmp_path):
    names = {"黑方黑方": 8, "e\u0301": 1, "plain": 5}
    table = entrant("ratings", write_run(tmp_path, list(names), 6)).stdout
    for name, cells in names.items():
        table = table.replace(name, "x" * cells)
    assert len(set(map(len, table.splitlines()[:4]))) == 1


def test_what_cannot_be_rated_is_refused_in_one_line(tmp_path):
    run, other = write_run(tmp_path / "a", "ab", 4), write_run(tmp_path / "b", "ab", 4, game="kore")
    assert "different games" in refusal(run, other)
    assert "named twice" in refusal(run, other / ".." / "a")
    assert "can be split by size, rule, seats" in refusal(run, "--by", "colour")
    assert "one run" in refusal(run, other, "--html", tmp_path / "page.html")
    assert "journal.jsonl" in refusal(run, tmp_path / "nowhere")
    assert "journal.jsonl" in refusal(run / "journal.jsonl", "--watch")
    append(run, cut_short(run, 3).replace(b'"moves_digest"', b'"traits":7,"moves_digest"'))
    path = run / "journal.jsonl"
    path.write_bytes(path.read_bytes().replace(b'"traits":null,', b""))
    assert "line 5 has the wrong fields" in refusal(run, "--by", "size")


@pytest.mark.parametrize(
    ("flags", "key", "values"),
    [
        ("gomoku --size 7x6 --rule renju --games 1", "rule", ["renju"]),
        ("hive --variant Base+M,Base --max-moves 6 --games 3", "variant", ["Base", "Base+M"]),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                ("halite --turn-limit 5 --games 3", "size", ["32x32", "56x56"]),
                ("kore --config SIZE=9 --steps 5 --seats 4 --games 1", "size", ["9x9"]),
                ("nero --rules 2011 --max-ticks 5 --games 1", "rules", ["2011"]),
            ]
        ),
    ],
)
def test_each_game_gives_its_traits_and_scores_in_old_journals_too(tmp_path, flags, key, values):
    game, *flags = flags.split()
    done = entrant("match", game, "a=random", "b=random", *flags, "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    results = ratings(tmp_path, "--by", key)
    assert list(results["splits"]) == values
    assert sum(part["games"] for part in results["splits"].values()) == results["games"]
    assert ("mean score" in done.stdout) == (game in ("halite", "kore"))
    scores = column(results, "mean_game_score")
    as_first_release(tmp_path)
    old = ratings(tmp_path, "--by", key)
    assert list(old["splits"]) == values
    assert column(old, "mean_game_score") == pytest.approx(scores, abs=0.6)


def test_a_league_reads_each_line_once_however_the_lines_arrive(tmp_path, monkeypatch):
    whole = ratings(write_run(tmp_path, "abc", 12), "--by=seats")
    rest, league, parsed = cut_short(tmp_path, 0), League([tmp_path], "seats"), []
    parse = journal._parse
    monkeypatch.setattr(journal, "_parse", lambda data: parsed.append(parse(data)) or parsed[-1])
    for line in rest.splitlines():
        for piece in line[:20], line[20:], b"\n":
            append(tmp_path, piece)
            league.read()
    assert league.summary() == whole and len(list(filter(None, parsed))) == 12
    append(tmp_path, b'{"game": 1}\n')
    with pytest.raises(InputError, match="line 14 has the wrong fields"):
        league.read()
    write_run(tmp_path / "other", "ab", 2).joinpath("journal.jsonl").replace(
        tmp_path / "journal.jsonl"
    )
    with pytest.raises(InputError, match="has been replaced"):
        league.read()


def test_a_league_follows_a_run_that_gains_a_player(tmp_path):
    league = League([write_run(tmp_path, "ab", 4)], "seats")
    assert league.read() == (4, 4) and league.finished
    last, folder = (
        json.loads(cut_short(shutil.copytree(tmp_path, tmp_path / "copy"), 3)),
        RunFolder(tmp_path),
    )
    with folder.journal.locked():
        folder.save_extension(Extension(5, 6, "gauntlet", ["new"], {}, "", {}))
        folder.journal.append(last | {"game": 5, "group": 5, "players": [2, 0], "digest": "5"})
    assert league.read() == (5, 6) and not league.finished
    assert column(league.summary()["splits"]["2"], "rating")["new"] is not None


def test_watching_waits_for_a_run_and_ends_with_it(tmp_path):
    source, run = write_run(tmp_path / "source", "abc", 12), tmp_path / "run"
    rest = cut_short(source, 5)
    with start("ratings", run, "--watch") as watcher:
        assert "waiting for" in watcher.stderr.readline()
        source.rename(run)
        assert "the run is not finished\n" in iter(watcher.stdout.readline, "")
        append(run, rest)
        assert watcher.stdout.read().endswith("\n" + entrant("ratings", run).stdout)
        assert watcher.wait(PATIENCE) == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_is_redrawn_and_keeps_the_table_after_an_interrupt(tmp_path):
    import pty

    rest = cut_short(write_run(tmp_path, ["[red]", "b"], 12), 2)
    (ours, theirs), shown = pty.openpty(), b""

    def read_until(text, times=1):
        nonlocal shown
        while shown.count(text) < times:
            shown += os.read(ours, 1 << 16)

    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "80"}
    with Run([*ENTRANT, "ratings", tmp_path, "--watch"], stdout=theirs, env=environment) as watcher:
        os.close(theirs)
        read_until(b"games: 2")
        assert re.search(rb"player .* rating \(95%\).*\n\[red\] .*\+/-", shown), shown
        append(tmp_path, rest.splitlines(keepends=True)[0])
        read_until(b"games: 3")
        watcher.terminate()
        assert watcher.wait(PATIENCE) == 130
        read_until(b"games: 3", 3)  # drawn, drawn as it closes, and printed
    os.close(ours)
    assert b"[red]" in shown and b"\x1b[2K" in shown


@pytest.mark.slow
def test_a_leagues_runaway_winner_and_those_who_win_little_are_all_rated():
    players = "top=default", "a=random", "b=random", "c=random", "d=random"
    flags = "--depth=2", "--size=9", "--games=40", "--json"
    results = json.loads(entrant("match", "gomoku", *players, *flags).stdout)
    rated = column(results, "rating")
    assert column(results, "wins")["top"] >= 14 and max(rated, key=rated.get) == "top"
    for name, (low, high) in column(results, "rating_interval").items():
        assert low < rated[name] < high
