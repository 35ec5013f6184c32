"""Plays matches and tournaments."""

import logging
import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from entrant.arena.entries import Entry
from entrant.arena.executors import open_pool
from entrant.arena.match import play_run
from entrant.arena.match_spec import MatchSpec
from entrant.arena.planning import plan_run
from entrant.arena.players import PlayerSpec
from entrant.arena.referee import Outcome
from entrant.arena.run_folder import RunFolder
from entrant.arena.standings import Standings
from entrant.arena.views.game_lines import describe_game
from entrant.arena.worker import inline_pool
from entrant.base.errors import InputError
from entrant.base.limits import MAX_JOBS
from entrant.base.options import checked_value, whole_number

_log = logging.getLogger("entrant")


def play_match(
    game: str,
    players: Sequence[PlayerSpec] | Mapping[str, object],
    games: int | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    **options: object,
) -> dict[str, Any]:
    """Play a match or a tournament, and return what ``entrant match --json`` prints.

    A player is written as on the command line, or is a bot or its class, which then plays in this
    process. A mapping gives each player its name. Every flag of ``entrant match GAME`` is a
    keyword, with times in seconds, and ``out`` is a folder for the journal and the records.

    Each game is logged to the logger ``entrant``, as a warning if a player failed in it. With
    ``jobs`` above 1, a script needs Python's usual ``if __name__ == "__main__":`` guard.

    >>> class First:
    ...     def choose(self, board, turn):
    ...         return board.legal_moves()[0]
    >>> results = play_match("gomoku", {"mine": First, "rival": "default"}, 2, nodes=500, size=9)
    >>> [(player["name"], player["wins"]) for player in results["players"]]
    [('mine', 0), ('rival', 2)]
    """
    if isinstance(players, str):
        raise InputError("the players are a list or a mapping, not one text")
    listed = list(players.items() if isinstance(players, Mapping) else players)
    spec = MatchSpec.checked(game, listed, {**options, "games": games})
    run = plan_run(spec, _log.warning, spec.arguments())
    jobs = checked_value("jobs", whole_number(1, MAX_JOBS), jobs)
    spread = jobs > 1 or bool(cluster)
    for player in run.players:
        if player.in_process and spread:
            raise InputError(
                f"{player.name} is an object of this process, so it plays only with jobs=1; "
                "name it as file.py:Class to give it processes of its own"
            )

    def report(entry: Entry, outcome: Outcome) -> None:
        lines = describe_game(entry, outcome, run.terms)
        _log.log(
            logging.WARNING if lines[1:] or outcome.forfeits else logging.INFO, "\n".join(lines)
        )

    standings, folder = Standings(run.terms), None if out is None else RunFolder(Path(out))
    with ExitStack() as stack:
        if folder:
            stack.enter_context(folder.journal.locked())
            folder.begin(run.terms, run.programs())
        pool = stack.enter_context(
            open_pool(jobs, cluster, game, _log.warning) if spread else inline_pool()
        )
        play_run(run, standings, pool, folder, report)
        results = standings.summary()
        if folder:
            folder.save_results(results)
    return results
