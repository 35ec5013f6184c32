"""Makes examples from replays, or from an expert's games as they are played."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import zstandard

from entrant.arena.clock import SeatClock
from entrant.arena.fallbacks import account_of, stop_for
from entrant.arena.halite.feed import answers
from entrant.arena.halite.referee import HaliteReferee
from entrant.arena.players import Player
from entrant.arena.schedule import Fixture
from entrant.arena.worker import GameBatch, play_batch
from entrant.base.errors import EntrantError, InputError, RunError, quote, reading
from entrant.base.files import parse_json, read_text
from entrant.protocol.halite import hlt
from entrant.protocol.halite.recorder import Json
from entrant.protocol.host.fallbacks import Fallback
from entrant.training.halite.examples import Demonstration, named_seats, performances, winning_seats
from entrant.training.halite.store import Store, open_store
from entrant.training.run import Chart, Options, Run, open_run

REPLAY_SUFFIXES = (".hlt", ".hlt.gz", ".hlt.zst")
MAX_FAILURES = 5  # a live expert that fails this many games in a row counts as broken
_CHART = Chart("game", [["examples"], ["score"]])


class GameExamples(NamedTuple):
    """Holds the demonstrations that one game gave."""

    performances: Sequence[Demonstration] = ()
    remark: str = ""  # why it gave nothing, or less than it should


class Job(NamedTuple):
    source: str  # identifies the game, so that it is not stored twice
    work: Callable[[], GameExamples]  # runs in a worker
    choice: str = ""  # names the seats to learn from, where a game allows several


def gather_replays(options: Options, places: Sequence[Path], player: str | None) -> str:
    paths = [path for place in places for path in _replay_files(place)]
    jobs = (_replay_job(str(path), player) for path in paths)
    return _gather(options, jobs, len(paths), patience=None)


class LivePlayers(NamedTuple):
    expert: Player
    rivals: Sequence[Player]  # the opponents, in turn. Without any, the expert plays itself
    student: Player | None = None  # DAgger: it plays, and the expert labels its positions


def gather_live(
    options: Options,
    referee: HaliteReferee,
    cast: LivePlayers,
    setups: Iterable[str],
    games: int | None,
) -> str:
    """Play games, and store the expert's demonstrations. With a student, this is DAgger."""
    players = [cast.student or cast.expert, *cast.rivals]
    if cast.student and not cast.rivals:
        players.append(cast.expert)

    def job(number: int, setup: str) -> Job:
        rivals = len(players) - 1
        rounds, rival = divmod(number, rivals or 1)
        lineup = [rival + 1 if rivals else 0] * referee.seats
        lineup[rounds % referee.seats] = 0
        fixture = Fixture(number + 1, number + 1, setup, tuple(lineup))
        batch = GameBatch(referee, dict(enumerate(players)), [fixture], keep=False)
        involved = [cast.expert, *(players[each] for each in lineup)]
        commands = [each.command[1:] if each.ours else each.command for each in involved]
        source = _digest(repr((commands, setup, referee.constants)))
        adviser = cast.expert if cast.student else None
        return Job(
            source, partial(_live_examples, batch, adviser, SeatClock(referee.clock).allowance)
        )

    jobs = (job(*numbered) for numbered in enumerate(islice(setups, games)))
    return _gather(options, jobs, games, patience=MAX_FAILURES)


def _gather(options: Options, jobs: Iterable[Job], total: int | None, patience: int | None) -> str:
    # A folder may hold games of any seed and source.
    with (
        open_run(options._replace(seed=0), "halite gather", {}, _CHART) as run,
        open_store(options.out, create=True) as store,
    ):
        collector = _Collector(run, store, total)
        try:
            for job, found in run.pool.as_finished(_work, collector.new_jobs(jobs)):
                collector.take(job, found)
                if collector.failures == patience:
                    raise InputError(f"{patience} games in a row gave nothing: {found.remark}")
        finally:
            run.save({})
        if collector.remark and not collector.has_examples:
            raise InputError(f"no game gave examples; the last was {collector.remark}")
        games, examples = store.totals()
        run.display.say("", [f"{examples} examples from {games} games"], notable=True)
    return str(options.out)


class _Collector:
    def __init__(self, run: Run, store: Store, total: int | None) -> None:
        self.has_examples = False
        self.failures = 0  # games since the last one that gave examples
        self.remark = ""  # the latest reason why a game gave none
        self._run, self._store, self._done = run, store, 0
        run.display.start(0, total)

    def new_jobs(self, jobs: Iterable[Job]) -> Iterator[Job]:
        """Yield the jobs that the store lacks while time is left, and at least one."""
        for job in jobs:
            if self._store.holds(job.source, job.choice):
                self.has_examples = True
                self._advance()
                continue
            yield job
            if self._run.seconds_left <= 0:
                return

    def take(self, job: Job, found: GameExamples) -> None:
        self._advance()
        if not found.performances:
            self.failures, self.remark = self.failures + 1, found.remark
            self._run.display.say("", [f"skipped {found.remark}"], notable=True)
            return
        self.has_examples, self.failures = True, 0
        self._store.add(job.source, job.choice, found.performances)
        games, examples = self._store.totals()
        score = fmean(each.score for each in found.performances)
        self._run.record(games, {"examples": examples, "score": score})
        if found.remark:
            self._run.display.say("", [found.remark], notable=True)
        if self._run.save_is_due:
            self._run.save({})

    def _advance(self) -> None:
        self._done += 1
        self._run.display.advance(self._done)


def _work(job: Job) -> GameExamples:
    return job.work()


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()


def _replay_files(place: Path) -> list[Path]:
    if not place.exists():
        raise InputError(f"{place}: no such file or folder")
    if not place.is_dir():
        return [place]
    found = [
        path
        for path in sorted(place.rglob("*"))
        if path.name.lower().endswith(REPLAY_SUFFIXES) and path.name[0] != "." and path.is_file()
    ]
    if not found:
        raise InputError(f"{place}: holds no .hlt replays")
    return found


def _replay_job(path: str, player: str | None) -> Job:
    """Make a job that carries the replay's text, since a worker may not have the file."""
    try:
        text = read_text(path, hlt.room)
    except InputError as error:
        return Job("", partial(GameExamples, remark=str(error)))
    game = _digest("".join(text.split()))
    choice = "" if player is None else f"player {player.strip().casefold()!a}"
    return Job(game, partial(_replay_examples, path, text, player), choice)


def _replay_examples(path: str, text: str, player: str | None) -> GameExamples:
    try:
        replay = parse_json(path, text)
        with reading(path):
            seats = winning_seats(replay) if player is None else named_seats(replay, player)
            if not seats and player is not None:
                names = ", ".join(quote(each["name"]) for each in hlt.players_of(replay))
                raise InputError(f"no player is named {quote(player)}; they are {names}")
            if not (found := performances(replay, seats)):
                raise InputError("the player made no move")
            return GameExamples(found)
    except InputError as error:
        return GameExamples(remark=str(error))


def _live_examples(batch: GameBatch, adviser: Player | None, allowance: float) -> GameExamples:
    """Play a game for its examples. It has none if the expert was ejected or overran.

    Any other failure of a bot, a rival's too, stops the run.
    """
    (fixture,), (outcome,) = batch.fixtures, play_batch(batch)
    seats = [seat for seat, player in enumerate(fixture.players) if player == 0]
    names, overruns = [batch.players[player].name for player in fixture.players], {}
    for seat, failures in outcome.fallbacks.items():
        for failure in failures:
            _require_only_late(failure, names[seat])
        overruns[seat] = f"game {fixture.number}: {names[seat]} {account_of(failures[0])}"
    for seat in seats:
        if seat in overruns:
            return GameExamples(remark=overruns[seat])
        if seat in outcome.forfeits or outcome.warned(seat):
            cause = [outcome.reason] if seat in outcome.forfeits else []
            cause += outcome.stderr_tail(seat)[-1:]
            return GameExamples(remark=f"game {fixture.number}: {'; '.join(cause)}")
    record = outcome.records[".hlt"]
    assert isinstance(record, bytes)
    replay = json.loads(zstandard.decompress(record))
    try:
        found = (
            _relabelled(replay, seats[0], adviser, allowance)
            if adviser
            else performances(replay, seats)
        )
    except RunError:
        raise
    except EntrantError as error:
        return GameExamples(remark=f"game {fixture.number}: {error}")
    found = [each._replace(name=(adviser or batch.players[0]).name) for each in found]
    is_whole = found and not outcome.forfeits
    remarks = [] if is_whole else [f"game {fixture.number}: {outcome.reason}"]
    return GameExamples(found, "; ".join([*remarks, *overruns.values()]))


def _require_only_late(failure: Fallback, name: str) -> None:
    if not failure.late:
        raise stop_for(failure, name, "a net would learn from its fallbacks")


def _relabelled(replay: Json, seat: int, adviser: Player, allowance: float) -> list[Demonstration]:
    def refuse(failure: Fallback) -> None:
        _require_only_late(failure, adviser.name)
        raise EntrantError(f"{adviser.name} {account_of(failure)}")

    advice = [answer.given for answer in answers(replay, adviser, seat, allowance, refuse)]
    return performances(replay, [seat], advice)
