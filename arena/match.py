"""Plays what is left of a run, and records each game as it finishes."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import Any, NamedTuple

from entrant.arena import schedule
from entrant.arena.confinement import keep_apart
from entrant.arena.entries import Entry, MatchConfig, entry_for
from entrant.arena.executors import Pool
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Referee
from entrant.arena.rounds import Rounds
from entrant.arena.run_folder import RunFolder
from entrant.arena.schedule import Fixture
from entrant.arena.seating import Neighbours
from entrant.arena.standings import Standings
from entrant.arena.voids import VoidWatch, referee_error
from entrant.arena.worker import GameBatch, play_batch


class Run(NamedTuple):
    terms: MatchConfig
    referee: Referee[Any]
    players: list[Player]
    setups: schedule.Setups
    lineup: schedule.Lineup | None = None  # in place of the schedule's
    # For each of ``terms.fewer_seats``, in a ladder that mixes them.
    smaller: Sequence[tuple[Referee[Any], schedule.Setups]] = ()

    def programs(self) -> list[Player]:
        """List the players, and the referee if it has a ``program`` of the user's."""
        own = getattr(self.referee, "program", None)
        return [*self.players, own] if isinstance(own, Player) else self.players


def play_run(
    run: Run,
    standings: Standings,
    pool: Pool,
    folder: RunFolder | None,
    report: Callable[[Entry, Outcome], None],
) -> None:
    """Play a run's remaining games, and save and report each one.

    ``standings`` holds the games that were played before, and gains the rest.
    """
    if standings.stopped:
        return
    keep_apart(run.players, folder.path if folder else None)
    pool.expect(run.players)
    watch = VoidWatch(judged=standings.scoreboard.games > 0)
    for fixture, outcome in _played(run, standings, pool):
        entry = entry_for(fixture, outcome, standings.terms)
        _save(watch.add(entry, outcome), folder)
        standings.add(entry)
        report(entry, outcome)
        if standings.stopped:
            break
        watch.check()
    watch.check(ended=True)
    _save(watch.held, folder)


def _played(run: Run, standings: Standings, pool: Pool) -> Iterator[tuple[Fixture, Outcome]]:
    """Yield each game as it finishes. Add it to the standings before asking for the next."""
    # A ladder picks better with the latest results, so it plans nothing ahead. At -j 1 its choice
    # then depends on no timing.
    ahead = 0 if run.terms.schedule == schedule.LADDER else pool.slots
    for groups in _rounds(run, standings):
        batches = _batches(run, _unplayed(groups, standings), pool.remote)
        for batch, outcomes in pool.as_finished(play_batch, batches, ahead=ahead):
            for fixture, outcome in zip(batch.fixtures, outcomes, strict=True):
                # These are known to start, even on a new worker, so a later failure is a forfeit.
                for player in fixture.players:
                    run.players[player].proven = True
                yield fixture, outcome


def admit_newcomers(
    run: Run,
    standings: Standings,
    pool: Pool,
    folder: RunFolder,
    report: Callable[[Entry, Outcome], None],
) -> None:
    """Play a first game of each newcomer, and only then write the extension to the journal.

    So a player that cannot start leaves the run as it was. ``standings`` has been extended.
    """
    keep_apart(run.players, folder.path if folder else None)
    extension, trials = run.terms.extensions[-1], []
    waiting = set(range(run.terms.earlier[-1].players, len(run.terms.names)))
    for group in _unplayed(chain.from_iterable(_rounds(run, standings)), standings):
        if waiting.intersection(group[0].players):
            trials.append(group if pool.remote else group[:1])
            if not (waiting := waiting.difference(group[0].players)):
                break
    finished = list(pool.as_finished(play_batch, _batches(run, trials, pool.remote)))
    tried = [outcome for _, outcomes in finished for outcome in outcomes]
    if tried and all(outcome.void for outcome in tried):
        raise referee_error("every first game of a newcomer, so none was added", tried[-1])
    folder.save_extension(extension)
    for batch, outcomes in finished:
        for fixture, outcome in zip(batch.fixtures, outcomes, strict=True):
            entry = entry_for(fixture, outcome, standings.terms)
            folder.save_game(entry, outcome)
            standings.add(entry)
            report(entry, outcome)


def _save(games: Iterable[tuple[Entry, Outcome]], folder: RunFolder | None) -> None:
    if folder:
        for entry, outcome in games:
            folder.save_game(entry, outcome)


def _rounds(run: Run, standings: Standings) -> Iterator[Iterator[list[Fixture]]]:
    """Yield the groups, in parts. A part can be dealt only when the one before has been played."""
    terms = run.terms
    if run.lineup:
        yield _grouped(schedule.fixtures([run.lineup], run.setups(), terms.games))
    elif terms.schedule != schedule.KNOCKOUT:
        yield _league(run, standings)
    else:
        first, per_tie = 1, terms.games // (len(terms.names) - 1)
        for ties in schedule.knockout(len(terms.names), standings.beats):
            if first <= terms.games:
                yield _grouped(schedule.fixtures(ties, run.setups(), per_tie * len(ties), first))
                first += per_tie * len(ties)


def _league(run: Run, standings: Standings) -> Iterator[list[Fixture]]:
    terms = run.terms
    rounds, neighbours = Rounds(terms.seats, terms.balanced, run.setups), Neighbours()
    for stage in terms.stages():
        if stage.schedule != schedule.LADDER:
            for group in rounds.deal(stage):
                if terms.schedule == schedule.LADDER and group[0].number == group[0].group:
                    neighbours.add(group[0].players)
                yield group
    if terms.schedule == schedule.LADDER:
        from entrant.arena.ladder import ladder_groups  # numpy is slow to load

        setups = {terms.seats: run.setups} | {each.seats: deal for each, deal in run.smaller}
        yield from ladder_groups(standings, setups, math.ceil(rounds.dealt), neighbours)


def _grouped(fixtures: Iterable[Fixture]) -> Iterator[list[Fixture]]:
    return (list(group) for _, group in groupby(fixtures, lambda fixture: fixture.group))


def _unplayed(groups: Iterable[list[Fixture]], standings: Standings) -> Iterator[list[Fixture]]:
    return filter(None, ([each for each in group if not standings.has(each)] for group in groups))


def _batches(run: Run, groups: Iterable[list[Fixture]], remote: bool) -> Iterator[GameBatch]:
    """Divide the games into tasks for the workers.

    On a cluster a whole group of games stays on one machine, so that its speed affects both sides
    alike.
    """
    smaller = {referee.seats: referee for referee, _ in run.smaller}
    for games in groups if remote else ([fixture] for group in groups for fixture in group):
        players = {player: run.players[player] for player in games[0].players}
        referee = smaller.get(len(games[0].players), run.referee)
        yield GameBatch(referee, players, games, keep=not remote)
