"""What other programs say as they think, as the analysis board reads it."""

import pytest

from entrant.engines.hive.board import Board
from entrant.protocol.games import Thought
from entrant.protocol.gomoku.thoughts import ThoughtReader
from entrant.protocol.hive.driver import UhpDriver
from entrant.protocol.limits import Limits

DETAIL = "INFO PV {}|INFO DEPTH 9|INFO SELDEPTH 30|INFO EVAL {}|INFO WINRATE {}|INFO BESTLINE {}"


@pytest.mark.parametrize(
    ("said", "thought", "live"),
    [
        (["MESSAGE eval 9 winrate 75.0% pv 7,8"], Thought(["7,8"], 0, "9", 0.75), 1),
        (["MESSAGE depth 4 eval -35 nodes 9 pv 7,8 6,6"], Thought(["7,8", "6,6"], 4, "-35"), 1),
        (
            ["MESSAGE Depth 7-12 | Eval +M5 | Time 1ms | H9 G7"],
            Thought(["7,8", "6,6"], 7, "+M5"),
            0,
        ),
        (["MESSAGE Depth 7-12 | Eval 3 | Time 1ms | I8 G7"], Thought(["7,8"], 7, "3"), 0),
        (["DEBUG depth 3 pv 7,8 1,1", "MESSAGE (2) depth 3 eval 1 pv 1,1"], Thought(["7,8"]), 0),
        (
            f"{DETAIL.format(0, 80, 0.6, '7,8 6,6')}|{DETAIL.format(1, 0, 0.5, '1,1')}".split("|"),
            Thought(["7,8", "6,6"], 9, "80", 0.6),
            1,
        ),
    ],
)
def test_a_gomocup_engine_s_best_line_is_followed(said, thought, live):
    reported = []
    reader = ThoughtReader(reported.append)
    for line in said:
        reader.read(line)
    assert (reader.conclusion("7,8"), reported) == (thought, [thought] * live)


class Script:
    def __init__(self, text):
        self.lines, self.sent = text.split("|"), []

    def send(self, line):
        self.sent.append(line)
        return 0.0

    def receive(self, until):
        return self.lines.pop(0), 0.0


@pytest.mark.parametrize("answer", ["ok", "err no such option|ok"])
def test_a_uhp_engine_is_asked_for_its_intermediate_moves(answer):
    script = Script(f"id x|ok|{answer}|Base|ok|wA1;1;2.50|wS1;2;-7.00;wS1;bS1 wS1-|wS1|ok")
    reported = []
    last = UhpDriver(script, 1).analyse(Board(), Limits(1), 1, reported.append)
    assert script.sent[0] == "options set ReportIntermediateBestMoves True"
    assert reported == [Thought(["wA1"], 1, "2.50"), Thought(["wS1", "bS1 wS1-"], 2, "-7.00")]
    assert last == reported[-1]
