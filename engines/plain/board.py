"""A game in progress under an author's rules, whose every answer is checked."""

import re
from collections.abc import Callable
from copy import deepcopy
from typing import Any, Self

from entrant.base.errors import IllegalMoveError, InputError, RulesError, printable, quote
from entrant.base.limits import MAX_GAME_PLIES, MAX_MOVE_CHARS
from entrant.base.registry import GAMES

RESULTS = {0: "1-0", 1: "0-1", None: "1/2-1/2"}  # by the winner
WINNERS = {result: winner for winner, result in RESULTS.items()}

_MAX_REMEMBERED_MOVES = 100_000
_UNSHOWN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\ud800-\udfff]")  # colours and controls
_well_formed: set[str] = set()  # moves that need no second look
_vetted: set[object] = set()


class Board:
    """Holds a game that is written as ``Rules``, with the usual turn-based interface.

    ``position`` is the moves from the start, with spaces between, as ``str(board)`` gives them.
    ``rules`` is the author's own object, to read but not to change. ``to_move`` and ``winner`` are
    0 for the first player and 1 for the second. Rules that raise or misbehave give RulesError.
    """

    def __init__(self, game: str, position: str = "") -> None:
        if (start := GAMES[game].rules) is None:
            raise InputError(f"{game} has no rules in plain Python")
        self.game, self._start = game, start
        self._replay([])
        if start not in _vetted:
            self._vet()
            _vetted.add(start)
        for move in position.split():
            self.play(move)

    @property
    def over(self) -> bool:
        """Whether the game has a result."""
        return self._result is not None

    @property
    def winner(self) -> int | None:
        """The side that has won; None after a draw, or while the game goes on."""
        return WINNERS.get(self._result or "")

    @property
    def ply(self) -> int:
        """The number of moves played, counting both sides'."""
        return len(self._history)

    @property
    def history(self) -> list[str]:
        """The moves played, from the start."""
        return self._history.copy()

    def result(self) -> str | None:
        """Return the rules' result. A game that reaches MAX_GAME_PLIES is drawn."""
        return self._result

    def legal_moves(self) -> list[str]:
        """List the moves, of which a finished game has none."""
        return self._moves.copy()

    def canonical(self, move: str) -> str:
        """Return a legal move as the rules spell it. Letter case counts only where it must."""
        if move in self._moves:
            return move
        if self.over:
            raise IllegalMoveError(f"{quote(move)} comes after the end of the game")
        alike = [each for each in self._moves if each.lower() == move.strip().lower()]
        if len(alike) != 1:
            raise IllegalMoveError(f"{quote(move)} is not a legal move")
        return alike[0]

    def play(self, move: str) -> None:
        """Play a move. If that raises, the game is as it was."""
        move, before = self.canonical(move), self.ply
        try:
            self.push(move)
        except RulesError:
            self._replay(self._history[:before])
            raise

    def push(self, move: str) -> None:
        """Play one of ``legal_moves()`` without checking it, as a search does."""
        try:
            returned = self.rules.play(move)
        except Exception as error:
            raise _raised(self.game, f"play({move!r})", error) from error
        if type(returned) is type(self.rules) and returned is not self.rules:
            raise self._broken("play() must change the position, not return a new one")
        self._history.append(move)
        self._read_position()

    def undo(self, count: int = 1) -> None:
        """Take back moves, by playing the others again. A search is quicker with ``copy``."""
        if not 0 <= count <= self.ply:
            raise InputError(f"cannot undo {count} moves of {self.ply}")
        self._replay(self._history[: self.ply - count])

    def copy(self) -> Self:
        """Return a board that shares nothing with this one that a move changes."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin.rules, twin._history = _copied(self.game, self.rules), self._history.copy()
        return twin

    def picture(self) -> str:
        """Return the position as the rules draw it, less any colours and control characters."""
        lines = _called(self.game, "__str__()", str, self.rules).expandtabs().splitlines()
        return "\n".join(_UNSHOWN.sub("", line) for line in lines)

    def __str__(self) -> str:
        return " ".join(self._history)

    def __repr__(self) -> str:
        return f"Board({self.game!r}, {str(self)!r})"

    def __reduce__(self) -> tuple[type[Self], tuple[str, str]]:
        return type(self), (self.game, str(self))

    def _vet(self) -> None:
        """Refuse the mistakes that would spoil games silently, as far as one move shows them."""
        kind: Any = type(self.rules)
        if kind.__str__ is object.__str__ and kind.__repr__ is object.__repr__:
            raise self._broken(f"{kind.__name__} has no method __str__()")
        if self.over:
            raise self._broken(f"result() gave {self._result!r} at the start, not None")
        picture, restarted = self.picture(), self.copy()
        restarted.undo(0)
        for twin, maker in (restarted, "__init__()"), (self.copy(), "copy()"):
            if twin.picture() != picture:
                raise self._broken(f"{maker} does not always give the same position")
            twin.push(twin.legal_moves()[0])
            if self.picture() != picture:
                raise self._broken(f"{maker} gives positions that share what play() changes")

    def _replay(self, moves: list[str]) -> None:
        self.rules: Any = _called(self.game, "__init__()", self._start)
        self._names_mover = "to_move" in dir(self.rules)  # hasattr would run a property
        for move in moves:
            _called(self.game, f"play({move!r})", self.rules.play, move)
        self._history = moves
        self._read_position()

    def _read_position(self) -> None:
        """Ask the rules once for all that there is to know of a new position."""
        rules, ply, asked = self.rules, len(self._history), "result()"
        moves, mover = [], ply % 2
        try:
            if (result := rules.result()) is None:
                asked = "legal_moves()"
                given = rules.legal_moves()
                moves = sorted(given) if isinstance(given, (set, frozenset)) else list(given)
                asked = "to_move"
                mover = rules.to_move if self._names_mover else mover
        except Exception as error:
            raise _raised(self.game, asked, error) from error
        if result is None:
            self._require_playable(moves, mover)
        elif not (isinstance(result, str) and result in WINNERS):
            raise self._broken(f"result() gave {result!r:.60}, not None, '1-0', '0-1' or '1/2-1/2'")
        if result is None and ply >= MAX_GAME_PLIES:
            result, moves = RESULTS[None], []
        self._result: str | None = result
        self._moves: list[str] = moves
        self.to_move = int(mover)

    def _require_playable(self, moves: list[Any], mover: object) -> None:
        if mover not in (0, 1):
            raise self._broken(f"to_move is {mover!r:.60}, not 0 or 1")
        if not moves:
            raise self._broken("legal_moves() gave none while result() is None; add a move to pass")
        try:
            if _well_formed.issuperset(moves):
                return
        except TypeError:  # one of them is not even hashable
            pass
        for move in moves:
            fits = isinstance(move, str) and 0 < len(move) <= MAX_MOVE_CHARS
            if not (fits and move.isprintable() and " " not in move):
                wanted = f"a str of 1 to {MAX_MOVE_CHARS} printable characters without spaces"
                raise self._broken(f"legal_moves() gave {move!r:.60}, but a move is {wanted}")
        if len(_well_formed) < _MAX_REMEMBERED_MOVES:
            _well_formed.update(moves)

    def _broken(self, fault: str) -> RulesError:
        return _broken(self.game, f"{fault} (after {quote(self)})" if self._history else fault)


def _copied(game: str, rules: Any) -> Any:
    if not hasattr(rules, "copy"):
        return _called(game, "copy.deepcopy()", deepcopy, rules)
    twin = _called(game, "copy()", rules.copy)
    if type(twin) is not type(rules):
        raise _broken(game, f"copy() gave {type(twin).__name__}, not {type(rules).__name__}")
    return twin


def _called(game: str, name: str, function: Callable[..., Any], *arguments: object) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        raise _raised(game, name, error) from error


def _raised(game: str, name: str, error: Exception) -> RulesError:
    import traceback

    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__]
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return _broken(game, f"{name} raised {type(error).__name__}: {error}{place}")


def _broken(game: str, fault: str) -> RulesError:
    return RulesError(printable(f"the rules of {game} are broken: {fault}"))
