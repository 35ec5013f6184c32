import json
import os
from urllib.parse import unquote

from pages import HOSTILE, data_of, sample, write_run

from entrant.cli.main import main


def ratings(run, page, *flags):
    assert main(["ratings", str(run), "--html", str(page), *flags]) == 0
    return data_of(page)


def test_the_tables_match_the_journal_and_each_link_leads_to_its_game(tmp_path, capsys):
    page = tmp_path / "new" / ("a #1%20.html" if os.name == "nt" else "a #1?.html")
    data = ratings(write_run(tmp_path / "run", 6), page, "--json", "-j2")
    assert data["players"] == json.loads(capsys.readouterr().out)["players"]
    assert data["crosstable"][1] == [[0, 0, 2], [0, 0, 0], [2, 0, 0]]
    replays = [data_of(page.parent / unquote(game[-1])) for game in data["games"]]
    assert [each["file"] for each in replays] == [f"game-000{n}.sgf" for n in range(1, 7)]
    assert unquote(replays[0]["home"]) == f"../{page.name}"
    (film,) = replays[1]["games"]
    assert [notice["text"] for notice in film["notices"]] == [f"forfeit at move 9: {HOSTILE[1]}"]
    assert film["logs"] == [HOSTILE[0], ""]


def test_only_pages_whose_records_changed_are_written_again(tmp_path):
    run = write_run(tmp_path / "run", 4)

    def files():
        ratings(run, tmp_path / "page.html")
        return [path.stat().st_ino for path in sorted(tmp_path.glob("page-games/*"))]

    before = files()
    (run / "game-0003.sgf").write_text(sample("gomoku") + "\n", encoding="utf-8")
    assert [a == b for a, b in zip(before, files(), strict=True)] == [True, True, False, True]


def test_a_lost_or_damaged_record_costs_only_its_link(tmp_path, capsys):
    run = write_run(tmp_path / "run", 7)
    (run / "game-0003.sgf").write_text("(;GM[4];B[")
    games = ratings(run, tmp_path / "page.html")["games"]
    assert [number for number, *_, link in games if link is None] == [3, 7]
    assert capsys.readouterr().err.count("warning: no replay") == 2


def test_forfeits_and_the_latest_games_have_first_claim(tmp_path):
    games = ratings(write_run(tmp_path / "run", 6), tmp_path / "page.html", "--replays=2")["games"]
    assert [number for number, *_, link in games if link] == [2, 6]


def test_a_record_in_its_run_gets_its_forfeit_from_the_journal(tmp_path):
    record = write_run(tmp_path / "run", 2) / "game-0002.sgf"
    assert main(["replay", str(record), f"--html={tmp_path}/page.html"]) == 0
    assert data_of(tmp_path / "page.html")["games"][0]["notices"][0]["kind"] == "forfeit"


def test_the_journal_is_never_replaced(tmp_path):
    run = write_run(tmp_path / "run", 2)
    assert main(["ratings", str(run), f"--html={run}/journal.jsonl"]) == 2
    assert main(["ratings", str(run)]) == 0


def test_a_run_with_no_game_yet_has_a_page(tmp_path):
    journal = write_run(tmp_path / "run", 2) / "journal.jsonl"
    journal.write_text(journal.read_text().partition("\n")[0])
    data = ratings(journal.parent, tmp_path / "page.html")
    assert (data["games"], data["notes"][-1]) == ([], "the run is not finished")


def test_a_second_run_under_one_name_leaves_none_of_the_first_ones_pages(tmp_path):
    ratings(write_run(tmp_path / "first", 4), tmp_path / "page.html")
    (tmp_path / "page-games" / "game-0009.html").write_text("<p>someone's own</p>")
    ratings(write_run(tmp_path / "second", 2), tmp_path / "page.html")
    left = sorted(path.stem for path in tmp_path.glob("page-games/*"))
    assert left == ["game-0001", "game-0002", "game-0009"]
