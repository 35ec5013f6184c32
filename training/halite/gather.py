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
from entrant.arena.halite.feed import answers
from entrant.arena.halite.referee import HaliteReferee
from entrant.arena.players import Player
from entrant.arena.schedule import Fixture
from entrant.arena.worker import GameBatch, play_batch
from entrant.base.errors import EntrantError, InputError, quote, reading
from entrant.base.files import parse_json, read_text
from entrant.protocol.halite import hlt
from entrant.protocol.halite.recorder import Json
from entrant.training.halite.examples import Performance, named_seats, performances, winning_seats
from entrant.training.halite.store import Store, open_store
from entrant.training.run import Chart, Options, Run, open_run

REPLAY_SUFFIXES = (".hlt", ".hlt.gz", ".hlt.zst")
MAX_FAILURES = 5  # of a live expert in a row, after which it is taken to be broken
_CHART = Chart("game", [["examples"], ["score"]])


class Haul(NamedTuple):
    """What one game gave."""

    performances: Sequence[Performance] = ()
    remark: str = ""  # why it gave nothing, or less than it should


class Job(NamedTuple):
    source: str  # by which a game is known when it comes again
    work: Callable[[], Haul]  # for a worker
    choice: str = ""  # of the seats to learn from, where a game allows several


def gather_replays(options: Options, places: Sequence[Path], player: str | None) -> str:
    paths = [path for place in places for path in _replay_files(place)]
    jobs = (_replay_job(str(path), player) for path in paths)
    return _gather(options, jobs, len(paths), patience=None)


class Cast(NamedTuple):
    expert: Player
    rivals: Sequence[Player]  # met in turn; without any, the expert is its own
    student: Player | None = None  # plays in the expert's place, while the expert advises


def gather_live(
    options: Options, referee: HaliteReferee, cast: Cast, setups: Iterable[str], games: int | None
) -> str:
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
        return Job(source, partial(_watch, batch, adviser, SeatClock(referee.clock).allowance))

    jobs = (job(*numbered) for numbered in enumerate(islice(setups, games)))
    return _gather(options, jobs, games, patience=MAX_FAILURES)


def _gather(options: Options, jobs: Iterable[Job], total: int | None, patience: int | None) -> str:
    # A folder may hold games of any seed and source.
    with (
        open_run(options._replace(seed=0), "halite gather", {}, _CHART) as run,
        open_store(options.out, create=True) as store,
    ):
        intake = _Intake(run, store, total)
        try:
            for job, haul in run.pool.as_finished(_work, intake.new_jobs(jobs)):
                intake.take(job, haul)
                if intake.failures == patience:
                    raise InputError(f"{patience} games in a row gave nothing: {haul.remark}")
        finally:
            run.save({})
        if intake.remark and not intake.fruitful:
            raise InputError(f"no game gave examples; the last was {intake.remark}")
        games, examples = store.totals()
        run.display.say("", [f"{examples} examples from {games} games"], notable=True)
    return str(options.out)


class _Intake:
    def __init__(self, run: Run, store: Store, total: int | None) -> None:
        self.fruitful = False
        self.failures, self.remark = 0, ""  # since the last game that gave something; the last
        self._run, self._store, self._done = run, store, 0
        run.display.start(0, total)

    def new_jobs(self, jobs: Iterable[Job]) -> Iterator[Job]:
        """At least one, however short the time."""
        for job in jobs:
            if self._store.holds(job.source, job.choice):
                self.fruitful = True
                self._advance()
                continue
            yield job
            if self._run.seconds_left <= 0:
                return

    def take(self, job: Job, haul: Haul) -> None:
        self._advance()
        if not haul.performances:
            self.failures, self.remark = self.failures + 1, haul.remark
            self._run.display.say("", [f"skipped {haul.remark}"], notable=True)
            return
        self.fruitful, self.failures = True, 0
        self._store.add(job.source, job.choice, haul.performances)
        games, examples = self._store.totals()
        score = fmean(each.score for each in haul.performances)
        self._run.record(games, {"examples": examples, "score": score})
        if haul.remark:
            self._run.display.say("", [haul.remark], notable=True)
        if self._run.save_is_due:
            self._run.save({})

    def _advance(self) -> None:
        self._done += 1
        self._run.display.advance(self._done)


def _work(job: Job) -> Haul:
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
    """The text goes to the worker, which may not have the file."""
    try:
        text = read_text(path)
    except InputError as error:
        return Job("", partial(Haul, remark=str(error)))
    game = _digest("".join(text.split()))
    choice = "" if player is None else f"player {player.strip().casefold()!a}"
    return Job(game, partial(_study, path, text, player), choice)


def _study(path: str, text: str, player: str | None) -> Haul:
    try:
        replay = parse_json(path, text)
        with reading(path):
            seats = winning_seats(replay) if player is None else named_seats(replay, player)
            if not seats and player is not None:
                names = ", ".join(quote(each["name"]) for each in hlt.players_of(replay))
                raise InputError(f"no player is named {quote(player)}; they are {names}")
            if not (found := performances(replay, seats)):
                raise InputError("the player made no move")
            return Haul(found)
    except InputError as error:
        return Haul(remark=str(error))


def _watch(batch: GameBatch, adviser: Player | None, allowance: float) -> Haul:
    """A game in which the expert was ejected, or our engine moved for it, teaches nothing."""
    (fixture,), (outcome,) = batch.fixtures, play_batch(batch)
    seats = [seat for seat, player in enumerate(fixture.players) if player == 0]
    for seat in seats:
        if seat in outcome.forfeits or outcome.warned(seat):
            cause = [outcome.reason] if seat in outcome.forfeits else []
            cause += outcome.stderr_tail(seat)[-1:]
            return Haul(remark=f"game {fixture.number}: {'; '.join(cause)}")
    record = outcome.records[".hlt"]
    assert isinstance(record, bytes)
    replay = json.loads(zstandard.decompress(record))
    try:
        found = (
            _advised(replay, seats[0], adviser, allowance)
            if adviser
            else performances(replay, seats)
        )
    except EntrantError as error:
        return Haul(remark=f"game {fixture.number}: {error}")
    found = [each._replace(name=(adviser or batch.players[0]).name) for each in found]
    is_whole = found and not outcome.forfeits
    return Haul(found, "" if is_whole else f"game {fixture.number}: {outcome.reason}")


def _advised(replay: Json, seat: int, adviser: Player, allowance: float) -> list[Performance]:
    advice = [answer.given for answer in answers(replay, adviser, seat, allowance)]
    return performances(replay, [seat], advice)
