"""A person's game against a bot, in typed lines and drawn boards. It does no I/O of its own."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from entrant.arena.views.styled import Styled
from entrant.base.errors import InputError, printable
from entrant.base.options import Option
from entrant.base.registry import Part
from entrant.bots.interface import BotConfig
from entrant.bots.user import is_class_spec
from entrant.protocol.host.handler import Request, Warn
from entrant.protocol.host.player import GuardedPlayer
from entrant.protocol.limits import Limits
from entrant.protocol.rpc.table import TurnBasedTable

RESERVE_SECONDS = 0.005
COMMANDS = """\
hint    what the default bot would play
undo    take back your last move
moves   list your moves
board   draw the board again
new     start again
swap    change sides
quit    leave (or Ctrl+D)"""


class Console(Protocol):
    """Draws one game, and reads a person's moves in it."""

    sides: tuple[str, str]
    how_to_move: str
    table: TurnBasedTable[Any]

    def draw(self, hint: str | None = None) -> Styled: ...

    def read(self, line: str) -> str | Styled:
        """A move, or else an answer, such as the choices that the line leaves. Or InputError."""

    def spell(self, move: str) -> str:
        """As a person would type it."""

    def spell_score(self, score: int) -> str: ...

    def ending(self) -> str:
        """Why the game is over."""


class ConsoleMaker(NamedTuple):
    """A game's part in ``entrant play``."""

    sides: tuple[str, str]  # for --side, in the order of play
    options: tuple[Option[Any], ...]
    open_console: Callable[[Mapping[str, Any], BotConfig], Console]  # from options and the rival


CONSOLE = Part("console", ConsoleMaker, "entrant.arena.{}.console", "board for the terminal")


class Session:
    def __init__(
        self,
        console: Console,
        config: BotConfig,
        limits: Limits,
        show: Callable[[Styled], None],
        warn: Warn,
    ) -> None:
        self._console, self._limits, self._show = console, limits, show
        self._table, self._board = console.table, console.table.board
        self._first_ply = self._board.ply
        self._person = 0
        self._rival, self._coach = (
            GuardedPlayer(self._table.make_bot(each), warn, built_in=not is_class_spec(each.bot))
            for each in (config, BotConfig(seed=config.seed, threads=config.threads))
        )
        self._commands = {
            "help": self._help,
            "?": self._help,
            "hint": self._hint,
            "undo": self._undo,
            "moves": self._moves,
            "board": self._draw,
            "new": self._new,
            "swap": self._swap,
        }

    @property
    def prompt(self) -> str:
        return "undo, new or quit> " if self._table.over else f"{self._side(self._person)}> "

    def begin(self, person: int) -> None:
        self._person = person
        self._say(f"You are {self._side(person)}. {self._console.how_to_move}")
        self._say(f"Commands: {', '.join(line.split()[0] for line in COMMANDS.splitlines())}, help")
        self._new()

    def answer(self, line: str) -> bool:
        """Whether the person plays on."""
        line = line.strip().strip("\ufeff")
        command = "" if line in self._table.legal() else line.lower()  # a move may be named swap
        if command in ("quit", "exit", "resign"):
            return False
        try:
            if line:
                self._commands.get(command, lambda: self._move(line))()
        except InputError as error:
            self._say(printable(str(error)), "red")
        return True

    def _move(self, line: str) -> None:
        self._table.require_unfinished()
        meant = self._console.read(line)
        if isinstance(meant, str):
            self._table.play(meant)
            self._reply()
        else:
            self._show(meant)

    def _reply(self) -> None:
        while not self._table.over and self._board.to_move != self._person:
            move, remark = self._think(self._rival)
            self._table.play(move)
            self._say(f"{self._side(1 - self._person)} plays {self._console.spell(move)}{remark}")
        self._draw()
        if self._table.over and self._rival.awaits_result:
            self._rival.game_over(self._table.result(1 - self._person))

    def _think(self, player: GuardedPlayer) -> tuple[str, str]:
        question = self._table.question(self._board.to_move)
        move = player.decide(
            question.state,
            Request(""),
            self._limits,
            reserve=RESERVE_SECONDS,
            fallback=question.fallback,
            check=question.check,
        )
        if not (found := player.progress):
            return move, ""
        return move, f"  (depth {found.depth}, score {self._console.spell_score(found.score)})"

    def _draw(self) -> None:
        self._show(self._console.draw())
        if self._table.over:
            results = {None: "A draw", self._person: "You win", 1 - self._person: "You lose"}
            self._say(f"{results[self._board.winner]}: {self._console.ending()}.", "bold")
        elif self._table.legal() == ["pass"]:
            self._say("You have no move: type pass.")

    def _hint(self) -> None:
        self._table.require_unfinished()
        move, remark = self._think(self._coach)
        self._show(self._console.draw(hint=move))
        self._say(f"Hint: {self._console.spell(move)}{remark}", "green")

    def _undo(self) -> None:
        earlier = self._board.copy()
        while earlier.ply > self._first_ply:
            earlier.undo()
            if earlier.to_move == self._person:
                self._board.undo(self._board.ply - earlier.ply)
                self._draw()
                return
        raise InputError("you have no move to take back")

    def _moves(self) -> None:
        self._table.require_unfinished()
        self._say("; ".join(map(self._console.spell, self._table.legal())))

    def _new(self) -> None:
        if self._board.ply > self._first_ply:
            self._board.undo(self._board.ply - self._first_ply)
        self._rival.new_game(Request(""))
        self._reply()

    def _swap(self) -> None:
        self._person = 1 - self._person
        self._say(f"You are {self._side(self._person)}.")
        self._reply()

    def _help(self) -> None:
        self._say(f"{self._console.how_to_move}\n{COMMANDS}")

    def _side(self, colour: int) -> str:
        return self._console.sides[colour]

    def _say(self, text: str, style: str = "") -> None:
        self._show([(f"{text}\n", style)])
