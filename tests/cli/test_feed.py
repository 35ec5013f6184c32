"""A record is shown to a player again, and a class is run again where it failed."""

import json
import runpy
import subprocess
import sys
from functools import partial

import in_process
import pytest
from processes import lines_in

from entrant import api
from entrant.arena.games import REPLAY
from entrant.protocol.rpc.table import TABLE

BOT = """
class Bot:
    failing_call, shift = 0, 0

    def new_game(self):
        self.calls = 0

    def choose(self, state, turn):
        self.calls += 1
        if self.calls == self.failing_call:
            raise LookupError("the third call")
        return self.answer(state, self.shift)

    def answer(self, state, shift):
        if hasattr(state, "legal_moves"):
            return state.legal_moves()[-1 - shift]
        if isinstance(state, list):
            return [[row[0], n / 64, 1 - shift, 0] if row else [] for n, row in enumerate(state)]
        if hasattr(state, "fleets"):
            return {yard.id: "SPAWN_1" for yard in state.shipyards(state.me) if not shift}
        ships = state.ships(state.me)
        return " ".join(f"m {ship.id} {'ns'[shift]}" for ship in ships) or "g"

class Fails(Bot):
    failing_call = 3

class Other(Bot):
    shift = 1
"""
SHORT = {
    "gomoku": {"max_moves": 12, "size": (11, 9), "rule": "standard"},
    "hive": {"max_moves": 12},
    "halite": {"turn_limit": 4, "size": 8},
    "kore": {"steps": 5},
    "nero": {"max_ticks": 4},
    "boxes": {},
}


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    path = tmp_path_factory.mktemp("bot") / "bot.py"
    path.write_text(BOT)
    return path


@pytest.fixture(scope="module", params=SHORT)
def run(request, plain_games, bot, tmp_path_factory):
    """A record in which the second seat fails once, and the report of that."""
    game, out, kinds = request.param, tmp_path_factory.mktemp("run"), runpy.run_path(str(bot))
    api.play_match(game, [kinds["Bot"], kinds["Fails"]], games=1, time=30, out=out, **SHORT[game])
    _, report = map(json.loads, lines_in(out / "game-0001-fallbacks.jsonl"))
    return out / f"game-0001{REPLAY.of(game).suffixes[0]}", report, game


def feed(record, player, seat):
    done = in_process.entrant(
        "replay", record, "--feed", player, "--seat", seat, "--json", "--verify"
    )
    return done.returncode, json.loads(done.stdout), done.stderr


def test_the_same_bot_agrees_with_its_record(run, bot):
    status, found, stderr = feed(run[0], f"{bot}:Bot", 0)
    assert (status, found) == (0, {"departures": []})
    assert "warning: in the recorded game, the bot in seat 2 (from 1)" in stderr


@pytest.mark.slow
@pytest.mark.parametrize("player", ["{}:Other", "random"])
def test_another_bot_differs(run, bot, player):
    status, found, _ = feed(run[0], player.format(bot), 0)
    assert status == 1 and found["departures"]
    assert all(each["recorded"] != each["answered"] for each in found["departures"])


@pytest.mark.slow
def test_a_fallback_that_agrees_with_the_record_is_still_shown(run, bot):
    status, found, stderr = feed(run[0], f"{bot}:Fails", 1)
    assert (status, found["departures"]) == (1, [])
    assert [each["move"] for each in found["fallbacks"]] == [run[1]["move"]]
    assert "in choose" in stderr and "and failed once;" in stderr


def test_a_reported_failure_is_raised_again(run, bot):
    record, report, game = run
    with pytest.raises(LookupError, match="the third call"):
        api.rerun(game, f"{bot}:Fails", record=record, seat=report["seat"], move=report["move"])


def test_a_reported_position_is_the_one_that_the_bot_saw(run):
    record, report, game = run
    seen = []

    class Looks:
        def choose(self, state, turn):
            seen.append(TABLE.of(game).position_of(state))
            raise LookupError

    place = {"record": record, "seat": report["seat"], "move": report["move"]}
    for given in place, {"position": report["position"]}:
        with pytest.raises(LookupError):
            api.rerun(game, Looks, **given)
    assert seen[-1] == seen[-2] != seen[-3]


def test_a_wrong_position_is_refused(run, bot):
    with pytest.raises(api.InputError, match=r"^the position: "):
        api.rerun(run[2], f"{bot}:Bot", "?" + run[1]["position"])


def test_a_reported_position_may_open_with_a_queen():
    assert api.rerun("hive", "random", "Base;InProgress;Black[1];wQ").startswith("b")


@pytest.fixture
def psq(tmp_path):
    (tmp_path / "game.psq").write_text(
        "Piskvorky 15x15, 11:11, 0\n" + "".join(f"{x},{x % 2 + 1},9\n" for x in range(1, 8))
    )
    return tmp_path / "game.psq"


def test_an_earlier_failure_is_only_noted(psq, bot, capsys):
    assert api.rerun("gomoku", f"{bot}:Fails", record=psq, seat=1, move=7) == "14,14"
    assert "at move 5 it raised LookupError" in capsys.readouterr().err


def test_an_illegal_answer_and_a_wrong_place_are_refused(psq):
    class Illegal:
        def choose(self, board, turn):
            return board.history[0]

    rerun = partial(api.rerun, "gomoku", Illegal, record=psq)
    with pytest.raises(api.IllegalMoveError):
        api.rerun("gomoku", Illegal, "h8")
    with pytest.raises(api.IllegalMoveError):
        rerun(seat=2, move=8)  # which the record ends before
    with pytest.raises(api.InputError, match="not to act at move 9; its nearest is 8"):
        rerun(seat=2, move=9)
    with pytest.raises(api.InputError, match="from 1"):
        rerun(seat=0, move=1)
    with pytest.raises(api.InputError, match="a position, or else a record"):
        rerun("h8")
    with pytest.raises(api.InputError, match="a bot of hive cannot be shown this gomoku game"):
        api.rerun("hive", Illegal, record=psq, seat=1, move=1)


@pytest.mark.parametrize(("keyword", "calls"), [("debug", 3), ("step", 2)])
def test_the_debugger_stops_in_the_bot(psq, bot, keyword, calls):
    place = f"record={str(psq)!r}, seat=1, move=5, {keyword}=True"
    code = f"from entrant import api; api.rerun('gomoku', {f'{bot}:Fails'!r}, {place})"
    typed = "p 'calls', self.calls\ncontinue\n"
    done = subprocess.run([sys.executable, "-c", code], input=typed, capture_output=True, text=True)
    assert f"('calls', {calls})" in done.stdout
    assert done.stderr.endswith("LookupError: the third call\n")


def test_set_up_stones_are_shown_too(tmp_path):
    (tmp_path / "puzzle.sgf").write_text("(;GM[4]SZ[15]AB[aa][ba][ca][da]AW[hh];B[ea])")
    assert feed(tmp_path / "puzzle.sgf", "tables", 0) == (0, {"departures": []}, "")
    assert api.rerun("gomoku", "tables", record=tmp_path / "puzzle.sgf", seat=1, move=6) == "4,0"
