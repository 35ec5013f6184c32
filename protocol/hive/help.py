"""The text of UHP's ``help``. No line may read ``ok``, or start with ``err`` or ``invalidmove``."""

HELP = {
    "info": ["info: the engine's name and version, then the expansions that it plays"],
    "newgame": [
        "newgame [TYPE | GAMESTRING]: start a game, such as Base+MLP, or load one",
    ],
    "play": [
        "play MOVE: make a move, such as 'play wA1 bQ/'; the engine does not answer with its own",
    ],
    "pass": ["pass: pass, which is legal only when nothing else is"],
    "undo": ["undo [N]: take back the last N moves (default 1)"],
    "validmoves": ["validmoves [PIECE]: the legal moves, or those of one piece"],
    "bestmove": [
        "bestmove LIMIT...: think, and name a move without playing it; follow it with 'play'",
        "  time hh:mm:ss | seconds S    answer within this time",
        "  depth N | nodes N            search this many plies (up to 60) or moves",
        "  clock S [increment S]        budget from the time left on a game clock",
        "  This is the only command that makes the engine choose a move.",
    ],
    "stop": ["stop: end the search now and answer with the best move so far, as Ctrl+C does"],
    "pv": ["pv: the line that the last bestmove expects, a move per line"],
    "lines": [
        "lines: the best lines of the last bestmove, as many as the option MultiPV asks for",
        "  Each is MOVE;DEPTH;SCORE;LINE... and then its win rate, such as ';winrate 0.625'.",
    ],
    "stats": ["stats: the depth, score, nodes and seconds of the last bestmove"],
    "board": ["board: each stack as q,r=PIECES from the bottom up, then both hands"],
    "perft": ["perft N: the number of move sequences of each length up to N"],
    "options": ["options [get NAME | set NAME VALUE]: list, read or change the options"],
    "help": ["help [COMMAND]: this text"],
    "exit": ["exit: quit"],
}
