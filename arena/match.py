"""Plays what is left of a run, and records each game as it finishes."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from entrant.arena import schedule
from entrant.arena.entries import Entry, MatchConfig, entry_for
from entrant.arena.executors import Pool
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Referee
from entrant.arena.run_folder import RunFolder
from entrant.arena.schedule import Fixture
from entrant.arena.standings import Standings
from entrant.arena.worker import GameBatch, play_batch


class Run(NamedTuple):
    terms: MatchConfig
    referee: Referee[Any]
    players: list[Player]
    setups: Callable[[], Iterator[str]]  # the same endless sequence at each call
    lineup: schedule.Lineup | None = None  # in place of the schedule's


def play_run(
    run: Run,
    standings: Standings,
    pool: Pool,
    folder: RunFolder | None,
    report: Callable[[Entry, Outcome], None],
) -> None:
    """``standings`` holds the games that were played before, and gains the rest."""
    if standings.stopped:
        return
    for fixtures in _rounds(run, standings):
        batches = _batches(run, (f for f in fixtures if not standings.has(f)), pool.remote)
        for batch, outcomes in pool.as_finished(play_batch, batches, ahead=pool.slots):
            for fixture, outcome in zip(batch.fixtures, outcomes, strict=True):
                entry = entry_for(fixture, outcome, run.terms)
                if folder:
                    folder.save_game(entry, outcome)
                standings.add(entry)
                report(entry, outcome)
                if standings.stopped:
                    return


def _rounds(run: Run, standings: Standings) -> Iterator[Iterator[Fixture]]:
    terms = run.terms
    if terms.schedule != schedule.KNOCKOUT:
        pairings = schedule.lineups(terms.schedule, len(terms.names), terms.seats)
        yield schedule.fixtures([run.lineup] if run.lineup else pairings, run.setups(), terms.games)
        return
    first, per_tie = 1, terms.games // (len(terms.names) - 1)
    for ties in schedule.knockout(len(terms.names), standings.beats):
        if first <= terms.games:
            yield schedule.fixtures(ties, run.setups(), per_tie * len(ties), first)
            first += per_tie * len(ties)


def _batches(run: Run, fixtures: Iterator[Fixture], remote: bool) -> Iterator[GameBatch]:
    """On a cluster a whole group stays on one machine, whose speed then cancels out."""
    groups = (list(group) for _, group in groupby(fixtures, lambda fixture: fixture.group))
    for games in groups if remote else ([fixture] for fixture in fixtures):
        players = {player: run.players[player] for player in games[0].players}
        yield GameBatch(run.referee, players, games, keep=not remote)
