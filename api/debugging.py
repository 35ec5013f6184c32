"""Runs a user's bot again on a position in which it failed."""

import math
import os
import sys
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

from entrant.api.bots import checked_config
from entrant.arena.games import replay_file
from entrant.arena.match_spec import MATCH
from entrant.base.errors import InputError, printable, reading
from entrant.base.options import checked_value, seconds, whole_number
from entrant.bots.games import make_bot
from entrant.bots.interface import Bot, BotConfig, Turn, start_game
from entrant.protocol.rpc.table import TABLE


class _Case(NamedTuple):
    state: Any
    check: Callable[[Any], Any]
    make_bot: Callable[[BotConfig], Bot[Any, Any]]
    earlier: Mapping[str, Any] = {}  # the seat's states before this one, by names such as "move 3"


def rerun(
    game: str,
    bot: str | Bot[Any, Any] | type[Any],
    position: str | None = None,
    *,
    record: str | os.PathLike[str] | None = None,
    seat: int | None = None,
    move: int | None = None,
    number: int = 1,
    debug: bool = False,
    step: bool = False,
    time: float | None = None,
    depth: int = 0,
    nodes: int = 0,
    seed: int = 0,
    model: str | os.PathLike[str] | None = None,
    model_options: Mapping[str, object] | None = None,
) -> Any:
    """Ask a bot about one position, in this process and with no watchdog.

    Whatever the bot raises there reaches the caller, and an illegal answer raises IllegalMoveError.
    Otherwise its answer is returned. ``bot`` is ``file.py:Class``, a class or an instance.
    ``position`` is the text that the report of a fallback has under that key::

        rerun("gomoku", "mybot.py:MyBot", "15x15 renju h8i9", debug=True)

    A bot that remembers may need the whole game. For that, give the ``record`` in place of the
    position, with the report's ``seat`` (from 1) and ``move``. The bot is then first asked about
    each earlier position of its seat, where a failure is only noted on stderr. ``number`` picks a
    game of a file that holds several.

    ``debug`` opens pdb where the bot raises, and ``step`` opens it at the start of ``choose``.
    ``time``, ``depth`` and ``nodes`` limit each turn as in a match, but nothing enforces them.
    """
    if position is not None and (record, seat, move) == (None, None, None):
        case = _reported_case(game, position)
    elif position is None and record is not None and seat is not None and move is not None:
        case = _recorded_case(game, os.fspath(record), number, seat, move)
    else:
        raise InputError("rerun takes a position, or else a record with a seat and a move")
    usual = math.inf if depth or nodes else MATCH.of(game).move_seconds
    new_turn = partial(
        Turn,
        seconds=usual if time is None else checked_value("time", seconds, time),
        depth=checked_value("depth", whole_number(0), depth),
        nodes=checked_value("nodes", whole_number(0), nodes),
    )
    player = case.make_bot(checked_config(bot, model, model_options, seed))
    try:
        start_game(player)
        for name, state in case.earlier.items():
            _warm_up(player, state, new_turn(), name)
        arguments = case.state, new_turn()
        answer = _stepped(player, *arguments) if step else player.choose(*arguments)
    except (Exception, SystemExit) as error:
        if debug:
            import pdb
            import traceback

            traceback.print_exception(error)
            pdb.post_mortem(error.__traceback__)
        raise
    return case.check(answer)


def _reported_case(game: str, position: str) -> _Case:
    if (read := TABLE.of(game).read_reported) is None:
        raise InputError(f"{game} cannot read a reported position")
    with reading("the position"):
        question = read(position)
    return _Case(question.state, question.check, partial(make_bot, game))


def _recorded_case(game: str, path: str, number: int, seat: int, move: int) -> _Case:
    replays = replay_file(path)
    if not 0 < number <= len(replays):
        raise InputError(f"{path}: has no game {number}; its last is {len(replays)}")
    replay = replays[number - 1]
    if (playback := replay.playback) is None or playback.game != game:
        raise InputError(
            f"{path}: a bot of {game} cannot be shown this {replay.facts['game']} game"
        )
    if replay.difference:
        raise InputError(f"{path}: {replay.difference}")
    seat = checked_value("seat (from 1)", whole_number(1, playback.seats), seat)
    earlier, numbers = dict[str, Any](), []
    for shown in playback.positions(seat - 1):
        if shown.number == move:
            check = partial(playback.check, shown)
            return _Case(deepcopy(shown.state), check, playback.make_bot, earlier)
        numbers.append(shown.number)
        if shown.asked:
            earlier[f"{playback.unit} {shown.number}"] = shown.state
    nearest = min(numbers, key=lambda at: abs(at - move), default=None)
    raise InputError(
        f"{path}: seat {seat}, counted from 1, is not to act at {playback.unit} {move}"
        + (f"; its nearest is {nearest}" if numbers else "")
    )


def _warm_up(player: Bot[Any, Any], state: object, turn: Turn, name: str) -> None:
    try:
        player.choose(state, turn)
    except (Exception, SystemExit) as error:  # in the game, too, the bot played on
        cause = printable(f"{type(error).__name__}: {error}")
        print(f"entrant: warning: at {name} it raised {cause}", file=sys.stderr)


def _stepped(player: Bot[Any, Any], state: object, turn: Turn) -> object:
    import pdb

    answer = pdb.Pdb().runcall(player.choose, state, turn)
    if answer is None:  # which is also what runcall gives after "quit"
        raise InputError("the bot gave no answer, or the debugger was left")
    return answer
