"""What is said of each game of a run as it finishes."""

from argparse import ArgumentParser
from itertools import dropwhile

from entrant.arena.entries import Entry, MatchConfig
from entrant.arena.fallbacks import account_of
from entrant.arena.players import join_command
from entrant.arena.referee import Outcome
from entrant.protocol.host.fallbacks import Fallback

_TRACEBACK_LINES, _LINE_CHARS = 8, 300


def describe_game(entry: Entry, outcome: Outcome, config: MatchConfig) -> list[str]:
    """Give its result on one line. Any further lines are about a fault in it."""
    names = [config.names[player] for player in entry.players]
    scores = ", ".join(f"{n} {points:.3g}" for n, points in zip(names, entry.points, strict=True))
    of_all = "" if config.sprt else f" of {config.games}"
    result = f"void for {', '.join(names)}" if entry.void else scores
    lines = [f"game {entry.game}{of_all}: {result} ({entry.ending})"]
    if entry.void or outcome.forfeits:
        lines += [f"  referee: {line}" for line in outcome.referee_said]
    for seat, name in enumerate(names):
        if failures := outcome.fallbacks.get(seat):
            lines += [f"  {name}: {line}" for line in _failure_lines(failures, entry, seat)]
        explained = failures and (
            not entry.forfeited[seat] or failures[0].summary() in entry.ending
        )
        if (entry.forfeited[seat] or entry.warned[seat]) and not explained:
            lines += [f"  {name}: {line}" for line in outcome.stderr_tail(seat)]
    if (outcome.forfeits or entry.void) and config.arguments:
        lines.append(f"  to repeat it: {_repeat_command(entry, config)}")
    return lines


def _failure_lines(failures: list[Fallback], entry: Entry, seat: int) -> list[str]:
    """Give the count, and the first failure with the end of its traceback."""
    moves, first = entry.fallback_moves(seat), failures[0]
    count = f"{moves} fallback move{'s' * (moves != 1)}; " if moves else ""
    trace = first.traceback.splitlines()[-_TRACEBACK_LINES:]
    if any(line.startswith('  File "') for line in trace):  # start at a whole frame
        trace = list(dropwhile(lambda line: line.startswith("    "), trace))
    return [f"{count}it {account_of(first)}", *(line[:_LINE_CHARS] for line in trace)]


def _repeat_command(entry: Entry, config: MatchConfig) -> str:
    dropped = ArgumentParser(add_help=False, allow_abbrev=False)
    for flag in ("--out", "--logs", "--cluster", "--setup", "--lineup"):
        dropped.add_argument(flag)
    _, kept = dropped.parse_known_args(config.arguments or [])
    kept += [word for extension in config.extensions for word in extension.words()]
    lineup = ",".join(str(player + 1) for player in entry.players)
    return command_line(["match", *kept, f"--lineup={lineup}", f"--setup={entry.setup}"])


def command_line(words: list[str]) -> str:
    return join_command(["entrant", *words])
