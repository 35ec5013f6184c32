"""``entrant match``."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from entrant.arena.entries import Entry
from entrant.arena.executors import open_pool
from entrant.arena.match import Run, play_run
from entrant.arena.match_spec import FULL_LOGS
from entrant.arena.referee import Outcome
from entrant.arena.run_folder import RunFolder
from entrant.arena.standings import Standings
from entrant.arena.views.game_lines import command_line, describe_game
from entrant.arena.views.progress import open_display
from entrant.arena.voids import RefereeError
from entrant.base.errors import InputError, printable
from entrant.cli.arguments import stop_cleanly_on_sigterm
from entrant.cli.match.arguments import parse_match, warn
from entrant.cli.ratings import show


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    args, match = parse_match(parser, arguments)
    if args.out is None:
        if args.logs == FULL_LOGS:
            warn("--logs full keeps nothing without --out")
        play(args, match, Standings(match.terms), None)
        return
    folder = RunFolder(args.out)
    with folder.journal.locked():
        folder.begin(match.terms, match.programs())
        play(args, match, Standings(match.terms), folder)


def play(args: Namespace, match: Run, standings: Standings, folder: RunFolder | None) -> None:
    """Play to the end and print the results. A run that stops early still shows what it has."""
    stop_cleanly_on_sigterm()
    total = None if standings.sprt else match.terms.games
    try:
        with (
            open_pool(args.jobs or 1, args.cluster, args.game) as pool,
            open_display(standings.games, total) as display,
        ):

            def report(entry: Entry, outcome: Outcome) -> None:
                lines = describe_game(entry, outcome, match.terms)
                if standings.sprt:
                    lines[0] += f", LLR {standings.llr:.2f}"
                display.step(standings.games, _status(standings), lines, notable=len(lines) > 1)

            play_run(match, standings, pool, folder, report)
    except (KeyboardInterrupt, InputError, OSError) as error:
        # The journal may be a game ahead of the standings, and lacks the last void games.
        saved = folder.read_standings() if folder else standings
        shown = standings if isinstance(error, RefereeError) else saved
        if shown.games:
            show(shown.summary(), args.json)
        if folder and saved.games:
            with suppress(InputError):
                folder.save_results(saved.summary())
            hint = command_line(["resume", str(folder.path)])
            print(printable(f"to go on: {hint}"), file=sys.stderr)
        raise
    results = standings.summary()
    show(results, args.json)
    if folder:
        folder.save_results(results)
        advise_on_cap(standings, folder)


def advise_on_cap(standings: Standings, folder: RunFolder) -> None:
    """Say how to go on with an SPRT that its cap has left without a verdict."""
    if standings.is_capped():
        hint = command_line(["resume", str(folder.path), "--games", str(2 * standings.games)])
        print(printable(f"the SPRT has reached its cap; to go on: {hint}"), file=sys.stderr)


def _status(standings: Standings) -> str:
    first = standings.tallies[0]
    score = "{} +{wins} ={draws} -{losses}".format(
        first.name, **{key: first.counts[key] for key in ("wins", "draws", "losses")}
    )
    if not standings.sprt:
        return score
    return "{}  LLR {:.2f} ({:.2f}, {:.2f})".format(score, standings.llr, *standings.sprt.bounds)
