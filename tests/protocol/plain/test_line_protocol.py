import re
from functools import partial
from pathlib import Path

import pytest
from small_games import Noughts

from entrant.arena.in_process import InProcessEngine, line_responder
from entrant.base.errors import InputError
from entrant.base.registry import GAMES, Game
from entrant.bots.interface import BotConfig
from entrant.engines.plain.board import Board
from entrant.protocol.channel import PeerError, RefusedError
from entrant.protocol.games import DRIVER, make_handler
from entrant.protocol.host.handler import Request
from entrant.protocol.limits import Limits
from entrant.protocol.plain.limits import go_command

pytestmark = pytest.mark.usefixtures("plain_games")

DOCS = (Path(__file__).parents[3] / "docs/reference/line-protocol.md").read_text(encoding="utf-8")


def engine(game="connect4", warn=pytest.fail):
    handler = make_handler(game, BotConfig(), warn)

    def ask(line, **options):
        early = []
        reply = handler.handle(Request(line, **options), early.append)
        return early + reply

    return ask


def test_the_dialogue_in_the_docs_is_what_the_engine_says():
    ask, dialogue = engine(), re.search(r"```text\n(> hello\n.*?)```", DOCS, re.DOTALL)[1]
    for exchange in dialogue.split("> ")[1:]:
        command, *expected = exchange.splitlines()
        said = ask(command)
        shown = [line for line in said if line in expected or not line.startswith("info")]
        assert [re.sub("^name entrant .*", "name entrant 0.1.0", s) for s in shown] == expected


@pytest.mark.parametrize(
    "command",
    [
        "dance",
        "position 4 4 8",
        "position 1 1 1 1 1 1 1",
        "newgame now",
        "go depth",
        "go depth 0",
        "go time -1",
        "go time nan",
        "go nodes 1 nodes 2",
        "go speed 3",
        "option exploration",
        "option exploration x",
        "option colour 1",
    ],
)
def test_an_error_is_one_line_and_changes_nothing(command):
    ask = engine()
    ask("position 4")
    before = ask("show"), ask("hello")
    (reply,) = ask(command)
    assert reply.startswith("error ")
    assert (ask("show"), ask("hello")) == before


def test_blank_long_and_loosely_spelt_lines():
    ask = engine("noughts")
    assert (ask(""), ask("  POSITION \t b2 ")) == ([], ["ok"])
    assert ask("show") == ["show ···", "show ·✕·", "show ···", "ok"]
    assert "longer than the limit" in ask("", too_long=True)[0]


def test_a_finished_game_has_no_moves_and_no_search():
    ask = engine()
    ask("position 1 2 1 2 1 2 1")
    assert (ask("moves"), ask("go")) == (["moves", "ok"], ["error the game is over"])


def test_rules_that_raise_in_a_search_are_logged_in_one_line():
    class Fragile(Noughts):
        def result(self):
            return 1 / 0 if self.marks.count("·") < 7 else None

    GAMES._added["fragile"], warnings = Game("fragile", "Fragile", rules=Fragile), []
    assert engine("fragile", warnings.append)("go nodes 50")[-2].startswith("bestmove ")
    (warning,) = warnings
    assert re.fullmatch(r"the rules of fragile are broken: result\(\) raised Zero.*", warning)


@pytest.mark.parametrize(
    ("limits", "command"),
    [
        (Limits(), "go"),
        (Limits(1e-5, 3, 400), "go time 0.000 depth 3 nodes 400"),
        (Limits(left=50, increment=1), "go time 3.000"),
    ],
)
def test_the_driver_writes_plain_numbers_and_shares_out_a_clock(limits, command):
    assert go_command(limits) == command


def drive(respond):
    return DRIVER.of("connect4").connect(InProcessEngine(respond), 60)


def test_the_driver_sets_options_and_gets_moves_and_scores():
    driver = drive(partial(line_responder, "connect4", BotConfig()))
    driver.configure({"exploration": "2"})
    assert driver.best_move(Board("connect4", "1 2 1 2 1 2"), Limits(nodes=9), 60)[0] == "1"
    assert driver.last_score() == "1000"
    with pytest.raises(InputError, match="refused 'option size 9': 'size' is not a setting"):
        driver.configure({"size": "9"})
    with pytest.raises(RefusedError, match="the game is over"):
        driver.best_move(Board("connect4", "1 2 1 2 1 2 1"), Limits(nodes=9), 60)


def test_the_driver_begins_a_game_at_each_position_that_does_not_follow_from_the_last():
    said, respond = [], line_responder("connect4", BotConfig(), pytest.fail)
    driver = drive(lambda warn: lambda data: said.append(data.decode().strip()) or respond(data))
    for position in "", "1 2", "1 2", "1 3", "":
        driver.best_move(Board("connect4", position), Limits(nodes=1), 60)
    assert [line for line in said[2:] if not line.startswith("go")] == [
        *("newgame", "position", "position 1 2", "position 1 2"),
        *("newgame", "position 1 3", "newgame", "position"),
    ]


def test_the_driver_refuses_an_engine_of_another_game():
    with pytest.raises(InputError, match="'game noughts' in place of 'game connect4'"):
        drive(partial(line_responder, "noughts", BotConfig()))


@pytest.mark.parametrize(("reply", "fault"), [("ok", "named no move"), ("bestmove 4", "no 'ok'")])
def test_the_driver_passes_over_chatter_but_needs_a_whole_reply(reply, fault):
    replies = {b"": "", b"he": "welcome!\n\nprotocol 1\r\ngame  connect4\nok\r", b"go": reply}
    driver = drive(lambda warn: lambda data: replies.get(data[:2], "ok").encode().split(b"\n"))
    with pytest.raises(PeerError, match=fault):
        driver.best_move(Board("connect4"), Limits(1), 60)
