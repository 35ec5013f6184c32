"""``entrant analyse --position``, which studies one position."""

import json
import os
from argparse import Namespace
from collections.abc import Callable

from entrant.api.bots import new_game
from entrant.arena.review import REVIEW, played_in
from entrant.arena.views.reviews import lines_table
from entrant.base.errors import InputError, quote
from entrant.base.registry import GAMES
from entrant.base.rules import TurnBoard
from entrant.bots.analyst import Analyst, line_facts
from entrant.cli.analyse.games import read_replays

LAST = "last"
USUAL_LINES = 3


def study_position(args: Namespace, analyst_for: Callable[[str], Analyst]) -> None:
    named = args.file is None or (args.file in GAMES and not os.path.isfile(args.file))
    game, board = _given(args) if named else _recorded(args)
    analyst, part = analyst_for(game), REVIEW.of(game)
    if args.holds:
        lines = analyst.holding_moves(board)
    else:
        lines = analyst.best_lines(board, args.lines or USUAL_LINES)
    if args.json:
        facts = {"game": game, "position": str(board), "to_move": board.to_move}
        print(json.dumps(facts | {"lines": [line_facts(line) for line in lines]}))
        return
    heading = f"{part.sides[board.to_move]} to move."
    if args.holds:
        heading += f" Not proven to lose: {len(lines)} of {len(board.legal_moves())} moves."
    print(part.picture(board), heading, *[lines_table(game, lines)] * bool(lines), sep="\n\n")


def _recorded(args: Namespace) -> tuple[str, TurnBoard]:
    if args.position != LAST and not (args.position.isascii() and args.position.isdigit()):
        raise InputError(
            f"with a record, --position is a move's number, not {quote(args.position)}; for a "
            f"position as text, name its game in the file's place: {', '.join(REVIEW.games())}"
        )
    replays = read_replays(args)
    if len(replays) > 1:
        raise InputError(f"{args.file}: holds {len(replays):,} games; --game N picks one")
    played = played_in(replays[0])
    last = len(played.moves) + (not played.end.over)
    if args.position == LAST and played.end.over:
        raise InputError(f"{args.file}: the game is over; --position N takes a move, 1 to {last}")
    number = last if args.position == LAST else int(args.position[:18])
    if not 0 < number <= last:
        raise InputError(f"{args.file}: --position takes a move from 1 to {last}, not {number}")
    board = played.start.copy()
    for move in played.moves[: number - 1]:
        board.play(move)
    return played.game, board


def _given(args: Namespace) -> tuple[str, TurnBoard]:
    """Read a position that is given as text.

    Without a game's name, the text must be a position of exactly one game.
    """
    if args.game:
        raise InputError("--game picks a game of a record, and no record is given")
    given = {"position": args.position != LAST and args.position}
    given |= {"variant": args.variant, "size": args.size}
    options = {name: value for name, value in given.items() if value}
    if args.file:
        REVIEW.of(args.file)
        return args.file, new_game(args.file, **options)
    boards, faults = {}, []
    for game in REVIEW.games():
        try:
            boards[game] = new_game(game, **options)
        except InputError as error:
            faults.append(f"in {game}, {error}")
    if len(boards) != 1:
        cause = f"may be of {' or '.join(boards)}" if boards else f"fails {'; '.join(faults)}"
        raise InputError(f"the position {cause}; name its game before --position")
    return boards.popitem()
