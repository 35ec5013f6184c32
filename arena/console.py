"""A person's game against a bot, in typed lines and drawn boards."""

import os
import shutil
from collections.abc import Callable, Mapping
from itertools import count
from typing import Any, NamedTuple, Protocol, runtime_checkable

from entrant.arena.views.styled import Styled, wrapped
from entrant.base.errors import InputError, printable
from entrant.base.files import write_atomically
from entrant.base.options import Option
from entrant.base.registry import Part
from entrant.bots.games import file_stem
from entrant.bots.interface import BotConfig, points_for, result_for
from entrant.bots.strength import is_weakened
from entrant.bots.user import is_class_spec
from entrant.protocol.host.handler import Request, Warn
from entrant.protocol.host.player import GuardedPlayer
from entrant.protocol.limits import Limits
from entrant.protocol.rpc.table import TurnBasedTable

RESERVE_SECONDS = 0.005
RESIGNATION = "resignation"
COMMANDS = """\
rules   how the game is played
hint    what the default bot would play at full strength
undo    take back your last move
moves   list your moves
board   draw the board again
new     start again
swap    change sides
save    write the game to a file; or name one, as in: save mine{}
resign  give up this game
quit    leave (or Ctrl+D)"""
UNITS = """\
After a bot's move, depth is how many moves it looked ahead, counting both sides'. The score and \
the win rate are that side's own: 0 and 50% are even, and more is better. +M5 is a forced win \
within 5 such moves, and -M4 a forced loss."""
_ROWS_BESIDE_THE_BOARD = 3  # the bot's move, a remark and the prompt
_GLUE = "\N{NO-BREAK SPACE}"


def room() -> tuple[int, int]:
    """Return the columns and the rows that a board may take. Without a terminal, 80x24 is meant."""
    columns, rows = shutil.get_terminal_size()
    return columns, rows - _ROWS_BESIDE_THE_BOARD


class Console(Protocol):
    """Draws one game, and reads a person's moves in it."""

    sides: tuple[str, str]
    how_to_move: str
    table: TurnBasedTable[Any]

    def draw(self, hint: str | None = None) -> Styled: ...

    def read(self, line: str) -> str | Styled:
        """Read a typed line as a move, or return a reply to show, such as a list of choices.

        Raises InputError if the line is neither.
        """

    def spell(self, move: str) -> str:
        """Write a move as a person would type it."""

    def spell_score(self, score: int) -> str: ...

    def ending(self) -> str:
        """Say why the game is over."""


@runtime_checkable
class Explaining(Protocol):
    """The further methods of a Console that can explain its game's rules."""

    goal: str  # one sentence

    def rules(self) -> str: ...


class Players(NamedTuple):
    """The facts about a game's players that a saved record holds."""

    names: tuple[str, str]  # in the order of play
    resigned: int | None  # the side that did


@runtime_checkable
class Recording(Protocol):
    """The further methods of a Console that can save its game."""

    suffixes: tuple[str, ...]  # the usual one first

    def record(self, players: Players, path: str) -> str | bytes:
        """Return the content for a file whose name ends in one of the ``suffixes``."""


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
        self._resigned: int | None = None  # the side that did
        self._saved: set[str] = set()  # the files that may be written again
        self._rival_name = _name_of(config)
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
            "rules": self._rules,
            "resign": self._resign,
        }

    @property
    def prompt(self) -> str:
        over = self._table.over or self._resigned is not None
        return "undo, new, save or quit> " if over else f"{self._side(self._person)}> "

    def begin(self, person: int) -> None:
        self._person = person
        goal = f" {self._console.goal}" if isinstance(self._console, Explaining) else ""
        self._say(f"You are {self._side(person)}.{goal} {self._console.how_to_move}")
        self._say(f"Commands: help, {', '.join(line.split()[0] for line in COMMANDS.splitlines())}")
        self._new()

    def answer(self, line: str) -> bool:
        """Act on a line that the person typed, and tell whether the session goes on."""
        line = line.strip().strip("\ufeff")
        command = "" if line in self._table.legal() else line.lower()  # a move may be named swap
        if command in ("quit", "exit"):
            return False
        try:
            if command.split()[:1] == ["save"]:
                self._save(line[len("save") :].strip())
            elif line:
                self._commands.get(command, lambda: self._move(line))()
        except InputError as error:
            self._say(printable(str(error)), "red")
        return True

    def _require_unfinished(self) -> None:
        self._table.require_unfinished()
        if self._resigned is not None:
            raise InputError("the game is over, since you resigned")

    def _move(self, line: str) -> None:
        self._require_unfinished()
        meant = self._console.read(line)
        if isinstance(meant, str):
            self._table.play(meant)
            self._reply()
        else:
            self._show(meant)

    def _reply(self) -> None:
        while (
            not self._table.over and self._resigned is None and self._board.to_move != self._person
        ):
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
        rate = "" if found.win_rate is None else f", win rate {found.win_rate:.0%}"
        score = self._console.spell_score(found.score)
        return move, f"  (depth {found.depth}, score {score}{rate})"

    def _draw(self) -> None:
        self._show(self._console.draw())
        if self._resigned is not None:
            self._say(f"{self._side(self._resigned)} resigned.", "bold")
        elif self._table.over:
            results = {None: "A draw", self._person: "You win", 1 - self._person: "You lose"}
            self._say(f"{results[self._board.winner]}: {self._console.ending()}.", "bold")
        elif self._table.legal() == ["pass"]:
            self._say("You have no move: type pass.")

    def _hint(self) -> None:
        self._require_unfinished()
        move, remark = self._think(self._coach)
        self._show(self._console.draw(hint=move))
        self._say(f"Hint: {self._console.spell(move)}{remark}", "green")

    def _undo(self) -> None:
        if self._resigned is not None:
            self._resigned = None
            self._reply()
            return
        earlier = self._board.copy()
        while earlier.ply > self._first_ply:
            earlier.undo()
            if earlier.to_move == self._person:
                self._board.undo(self._board.ply - earlier.ply)
                self._draw()
                return
        raise InputError("you have no move to take back")

    def _moves(self) -> None:
        self._require_unfinished()
        moves = [self._console.spell(move).replace(" ", _GLUE) for move in self._table.legal()]
        self._say(("; " if _GLUE in "".join(moves) else " ").join(moves))

    def _new(self) -> None:
        self._resigned = None
        if self._board.ply > self._first_ply:
            self._board.undo(self._board.ply - self._first_ply)
        self._rival.new_game(Request(""))
        self._reply()

    def _swap(self) -> None:
        self._person = 1 - self._person
        self._say(f"You are {self._side(self._person)}.")
        self._reply()

    def _resign(self) -> None:
        self._require_unfinished()
        self._resigned, winner = self._person, 1 - self._person
        self._say(f"You lose: you resigned, so {self._side(winner)} wins.", "bold")
        if self._rival.awaits_result:
            result = result_for(winner, points_for(winner), RESIGNATION, self._board.copy())
            self._rival.game_over(result)

    def _save(self, name: str) -> None:
        """Write the game's record. No file is replaced but one that this session wrote."""
        if not isinstance(self._console, Recording):
            raise InputError("this game has no format to save in")
        suffixes = self._console.suffixes
        numbered = (f"{self._table.game}-{number}{suffixes[0]}" for number in count(1))
        path = os.path.expanduser(name.strip("\"'"))
        path = path or next(each for each in numbered if not os.path.lexists(each))
        path += "" if os.path.splitext(path)[1] else suffixes[0]
        if not path.isprintable() or os.path.splitext(path)[1].lower() not in suffixes:
            raise InputError(f"{path}: give a name that ends in {', '.join(suffixes)}")
        if os.path.lexists(path) and os.path.abspath(path) not in self._saved:
            raise InputError(f"{path} exists already; give another name")
        names = (self._rival_name, "Human") if self._person else ("Human", self._rival_name)
        write_atomically(path, self._console.record(Players(names, self._resigned), path))
        self._saved.add(os.path.abspath(path))
        self._say(f"Saved as {path}, which entrant replay and entrant analyse read.")

    def _rules(self) -> None:
        if not isinstance(self._console, Explaining):
            raise InputError("this game has no text of its rules; moves lists what is legal")
        self._say(self._console.rules())

    def _help(self) -> None:
        suffix = self._console.suffixes[0] if isinstance(self._console, Recording) else ""
        self._say(f"{self._console.how_to_move}\n{COMMANDS.format(suffix)}\n{UNITS}")

    def _side(self, colour: int) -> str:
        return self._console.sides[colour]

    def _say(self, text: str, style: str = "") -> None:
        self._show([(wrapped(text, room()[0]).replace(_GLUE, " ") + "\n", style)])


def _name_of(config: BotConfig) -> str:
    name = file_stem(config.model) if config.model else config.bot.rpartition(":")[2]
    name = "entrant" if name == BotConfig().bot else name
    level = config.level if config.strength is None else f"strength {config.strength}"
    return f"{name} ({level})" if is_weakened(config) else name
