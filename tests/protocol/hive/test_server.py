import re

import pytest
from hive_games import FOUR_PIECES, NO_MOVES, SHUFFLE, midgame
from hypothesis import given, settings
from hypothesis import strategies as st

from entrant.bots.interface import BotConfig
from entrant.engines.core.clock import now
from entrant.engines.hive.board import Board
from entrant.protocol.hive.help import HELP
from entrant.protocol.hive.server import UhpServer
from entrant.protocol.hive.settings import Settings
from entrant.protocol.host.handler import Request


class Dialogue:
    def __init__(self, game=None, **config):
        self.warnings = []
        self.server = UhpServer(BotConfig(hash_mb=1, **config), self.warnings.append)
        if game:
            self.ask(f"newgame {game}")

    def ask(self, line, seconds=60):
        request, lines = Request(line), []
        request.deadline.cut(now() + seconds)
        lines += self.server.handle(request, lines.append)
        assert lines[-1] == "ok" and "ok" not in lines[:-1]
        return lines[:-1]


def test_the_banner_is_the_info_reply():
    assert Dialogue().server.greeting() == ["id entrant 0.1.0", "Mosquito;Ladybug;Pillbug", "ok"]


def test_a_game_as_the_viewer_drives_it():
    uhp = Dialogue()
    assert uhp.ask("newgame") == ["Base;NotStarted;White[1]"]
    assert uhp.ask("newgame Base+MLP") == ["Base+MLP;NotStarted;White[1]"]
    assert uhp.ask("validmoves") == ["wS1;wB1;wG1;wA1;wM;wL;wP"]
    assert uhp.ask("play wS1") == ["Base+MLP;InProgress;Black[1];wS1"]
    assert uhp.ask("play bP wS1-") == ["Base+MLP;InProgress;White[2];wS1;bP wS1-"]
    assert uhp.ask("undo") == ["Base+MLP;InProgress;Black[1];wS1"]
    game = ""
    while "Wins" not in game:
        (move,) = uhp.ask("bestmove depth " + ("1" if "White[" in game else "3"))
        assert move in uhp.ask("validmoves")[0].split(";")
        (game,) = uhp.ask("pass" if move == "pass" else f"play {move}")
        assert game.count(";") < 300
    for command in ("validmoves", "bestmove depth 1", "pass", "play wQ wQ/"):
        assert uhp.ask(command) == ["err the game is over"]
    assert "InProgress" in uhp.ask("undo 2")[0]
    assert uhp.ask(f"newgame {game}") == [game]
    assert uhp.warnings == []


def test_a_forced_pass():
    uhp = Dialogue(NO_MOVES)
    assert uhp.ask("validmoves") == uhp.ask("bestmove time 10:00:00") == ["pass"]
    assert uhp.ask("pass")[0].endswith(";pass")


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("play wQ bQ-", "invalidmove"),
        ("play nonsense", "invalidmove"),
        ("pass", "invalidmove"),
        ("play", "err"),
        ("undo 0", "err"),
        ("undo 5", "err cannot undo 5 of 4"),
        ("undo -1", "err"),
        ("newgame Base+X", "err"),
        ("newgame Base;InProgress;White[2];wS1;bS1 wS1", "err move 2, 'bS1 wS1'"),
        ("bestmove", "err bestmove takes"),
        ("bestmove depth -1", "err"),
        ("bestmove time soon", "err"),
        ("validmoves zz", "err 'zz' is not a piece"),
        ("perft 99", "err"),
        ("pv", "err no search"),
        ("options get Nothing", "err"),
        ("options set Threads 0", "err Threads must be a whole number from 1 to 256"),
        ("options set Ponder maybe", "err"),
        ("options set Level Silly", "err Level is one of Beginner, Easy, Medium, Hard, Max"),
        ("options set Model absent.json", "err absent.json: No such file"),
        ("options set Model a;b", "err"),
        ("exit now", "err"),
        ("dance", "err 'dance' is not a command"),
    ],
)
def test_a_refused_command_changes_nothing(line, start):
    uhp = Dialogue(FOUR_PIECES)
    options = uhp.ask("options")
    (reply,) = uhp.ask(line)
    assert reply.startswith(start)
    assert uhp.ask("options") == options
    assert uhp.ask("play wA1 -wQ")[0].endswith("bQ bS1-;wA1 -wQ")


@pytest.mark.parametrize("line", ["play wS1", "validmoves", "undo", "bestmove depth 1", "perft 1"])
def test_commands_before_any_game(line):
    assert Dialogue().ask(line) == ["err there is no game yet; start one with 'newgame'"]


def test_case_spaces_and_blank_lines():
    uhp = Dialogue("base+plm")
    assert uhp.server.handle(Request("  "), print) == []
    assert uhp.ask("  PLAY \t Ws1 ") == ["Base+MLP;InProgress;Black[1];wS1"]


def test_both_spellings_of_a_move_are_one_move():
    boards = []
    for target in ("wQ/", "\\wS1"):
        uhp = Dialogue(FOUR_PIECES)
        assert uhp.ask(f"play wA1 {target}")[0].endswith(f"wA1 {target}")
        boards.append(uhp.ask("board"))
    assert boards[0] == boards[1]
    assert boards[0][:2] == [
        "stacks -1,0=wQ;0,-1=wA1;0,0=wS1;1,0=bS1;2,0=bQ",
        "white wS2 wB1 wB2 wG1 wG2 wG3 wA2 wA3",
    ]


def test_the_moves_of_one_piece():
    assert Dialogue(FOUR_PIECES).ask("validmoves wQ") == ["wQ \\wS1;wQ /wS1"]


def test_a_log_with_copies_out_of_order_loads():
    assert Dialogue("Base").ask("play wG2") == ["Base;InProgress;Black[1];wG2"]


@pytest.mark.parametrize(("setting", "state"), [("False", "InProgress"), ("true", "Draw")])
def test_repetition_is_a_draw_only_by_option(setting, state):
    uhp = Dialogue(FOUR_PIECES)
    uhp.ask(f"options set RepetitionDraw {setting}")
    games = [uhp.ask(f"play {move}")[0] for move in SHUFFLE * 2]
    assert [game.split(";")[1] for game in games] == ["InProgress"] * 7 + [state]
    assert uhp.ask(f"newgame {games[-1]}") == [games[-1]]


def test_options_have_only_the_types_that_the_viewer_knows():
    uhp = Dialogue()
    options = uhp.ask("options")
    assert {"Threads;int;1;1;1;256", "Ponder;bool;False;False"} <= set(options)
    for line in options:
        name, kind, value, default, *rest = line.split(";")
        assert len(rest) == {"bool": 0, "int": 2}[kind] if kind != "enum" else default in rest
        assert uhp.ask(f"options get {name}") == uhp.ask(f"options set {name} {value}") == [line]


def test_the_model_option_switches_bots_in_mid_game(tmp_path):
    profile = tmp_path / "my profile.xml"
    weight = "<Beetle.InPlayWeight>9</Beetle.InPlayWeight>"
    profile.write_text(f"<Profile><MetricWeights>{weight}</MetricWeights></Profile>")
    uhp = Dialogue(FOUR_PIECES)
    (line,) = uhp.ask(f"options set Model {profile}")
    assert line == f"Model;enum;{profile};default;default;tables;original;extended;random;{profile}"
    assert uhp.ask("bestmove depth 1")[0].startswith("wB1")
    for bot in ("Original", "extended", "random", "default"):
        assert uhp.ask(f"options set model {bot}")[0].split(";")[2] == bot.lower()
        assert uhp.ask("bestmove depth 2")[0] in Board(FOUR_PIECES).legal_moves()


@pytest.mark.parametrize(
    ("level", "depth"), [("Beginner", 1), ("Easy", 1), ("Medium", 2), ("Hard", 3)]
)
def test_a_level_caps_the_search(level, depth):
    uhp = Dialogue(FOUR_PIECES)
    uhp.ask(f"options set Level {level}")
    uhp.ask("bestmove time 10:00:00")
    assert 1 <= int(uhp.ask("stats")[0].split()[1]) <= depth


def test_intermediate_moves_give_depth_score_and_line():
    board = midgame("Base+MLP", 1)
    uhp = Dialogue(board)
    assert len(uhp.ask("bestmove depth 4")) == 1
    uhp.ask("options set ReportIntermediateBestMoves True")
    *steps, move = uhp.ask("bestmove depth 4")
    assert [step.split(";")[1] for step in steps] == ["1", "2", "3", "4"]
    first, _, score, *line = steps[-1].split(";")
    assert first == move == line[0] and line == uhp.ask("pv")
    assert re.fullmatch(rf"depth 4 score {score} nodes \d+ seconds [\d.]+", uhp.ask("stats")[0])
    assert Board(";".join([str(board), *line])).ply == board.ply + 4


def test_multi_pv_reports_several_lines_at_each_depth():
    board = midgame("Base+MLP", 1)
    uhp = Dialogue(board)
    assert uhp.ask("options set MultiPV 3") == ["MultiPV;int;3;1;1;1000"]
    *steps, move = uhp.ask("bestmove depth 3")
    fields = [step.split(";") for step in steps]
    assert [each[1] for each in fields] == list("111222333")
    assert fields[-3][0] == move and len({each[0] for each in fields[-3:]}) == 3
    for _, _, _, *line in fields:
        assert Board(";".join([str(board), *line])).ply > board.ply
    texts, rates = zip(*(line.split(";winrate ") for line in uhp.ask("lines")), strict=True)
    assert list(texts) == steps[-3:]
    assert 1 > float(rates[0]) >= float(rates[1]) >= float(rates[2]) > 0
    uhp.ask("options set ReportWinRate True")
    assert uhp.ask("bestmove depth 1")[:-1] == uhp.ask("lines")


def test_perft():
    uhp = Dialogue("Base")
    assert uhp.ask("perft 2") == ["perft(0) = 1", "perft(1) = 4", "perft(2) = 96"]
    assert uhp.ask("perft 30", seconds=0)[-1].startswith("err perft was stopped")


def test_help_covers_every_command_and_explains_bestmove():
    uhp = Dialogue()
    assert [line.split()[0].rstrip(":") for line in uhp.ask("help") if line[0] != " "] == list(HELP)
    assert "without playing it" in uhp.ask("help bestmove")[0]


WORDS = st.one_of(
    st.sampled_from(
        [
            *HELP,
            *[
                "get",
                "set",
                "Level",
                "Model",
                "Ponder",
                "RepetitionDraw",
                "True",
                "Easy",
                "extended",
            ],
            *["depth", "time", "seconds", "nodes", "clock", "increment", "depthorseconds"],
            *["0", "1", "2", "-1", "1e999", "nan", "9" * 5000, "²", "00:00:00.001", ":", ";", "\0"],
            *["wQ", "wA1", "bA1", "wQ/", "-wQ", "bQ-", "\\wS1", "Base+MLP", "Base;;;wS1", "ok"],
        ]
    ),
    st.text(max_size=12),
)


@settings(max_examples=400)
@given(st.lists(st.tuples(st.sampled_from([*HELP, ""]), st.lists(WORDS, max_size=4)), max_size=8))
def test_no_line_crashes_the_engine_or_changes_the_game_when_refused(commands):
    uhp = Dialogue(FOUR_PIECES)
    for first, rest in commands:
        line = " ".join([first, *rest])
        if line.strip():
            before = str(uhp.server._game), uhp.ask("options")
            reply = uhp.ask(line, seconds=0.01)
            assert all(text.isprintable() for text in reply)
            if reply and reply[-1].startswith(("err", "invalidmove")):
                assert (str(uhp.server._game), uhp.ask("options")) == before
    assert not any("failed" in warning for warning in uhp.warnings)


@pytest.mark.parametrize(("margin", "shown", "switched"), [("5", True, "0"), ("0", False, "20")])
def test_own_book_shows_and_overrides_the_command_lines_margin(margin, shown, switched):
    settings = Settings(BotConfig(model_options={"book": margin}))
    assert (settings.own_book.value, settings.bot_config().model_options["book"]) == (shown, margin)
    settings.own_book.set(str(not shown))
    assert settings.bot_config().model_options["book"] == switched


@pytest.mark.parametrize("game_type", ["Base", "Base+MLP"])
def test_own_book_answers_the_opening_without_a_search(game_type):
    uhp = Dialogue(game_type)
    uhp.ask("bestmove depth 2")
    assert uhp.ask("stats")[0].startswith("depth 2")
    uhp.ask("options set OwnBook True")
    for _ in range(2):
        (move,) = uhp.ask("bestmove depth 2")
        assert re.match(r"depth 0 score -?\d+ nodes 0", uhp.ask("stats")[0])
        uhp.ask(f"play {move}")
    assert "no opening book" in uhp.ask("options set Model tables")[0]
