"""Has an environment's own interpreter referee between processes, under Kaggle's clock."""

import json
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from statistics import fmean
from typing import Any

from entrant.arena.kaggle import environment
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Seat
from entrant.base.errors import InputError, printable, quote
from entrant.engines.core.clock import now
from entrant.protocol.channel import Channel, LateError, PeerError
from entrant.protocol.kaggle.client import AgentClient, Written
from entrant.protocol.kaggle.episodes import ACTIVE, FAILURES, OVERAGE, Json, plain, seen_by
from entrant.protocol.kaggle.package import DISTRIBUTION, package
from entrant.protocol.notes import NOTES_KEY, GameNotes

_INVALID_PREFIX = "Invalid Action: "
_TRACEBACK_LINES = 6


class _VoidError(Exception):
    """The environment has failed, so that Kaggle would score the episode for nobody."""


@dataclass
class KaggleReferee:
    """Referees an episode. It asks one agent at a time, so that no agent slows another."""

    name: str
    configuration: Json  # what differs from the environment's own
    teams: Sequence[int]  # for each of the environment's seats, that of the match which fills it
    overage: float | None = None
    start_seconds: float = 30.0
    version: str = field(default_factory=lambda: package().__version__)
    seats: int = field(init=False)
    needs_own_process = True  # on a cluster, whose own threads draw from the global generator

    def __post_init__(self) -> None:
        self.seats = max(self.teams) + 1

    def connect(self, channel: Channel, player: Player) -> AgentClient:
        return AgentClient(channel)

    def play(self, number: int, setup: str, seats: Sequence[Seat[AgentClient]]) -> Outcome:
        if (installed := package().__version__) != self.version:
            raise InputError(f"a worker has {DISTRIBUTION} {installed}, not {self.version}")
        mates = [iter(seat.team(self.teams.count(team))) for team, seat in enumerate(seats)]
        episode = _Episode(self, int(setup), [next(mates[team]) for team in self.teams])
        try:
            with environment.refereeing():
                episode.play()
        except _VoidError as error:
            return Outcome.voided(self.seats, error.args[0], error.args[1:])
        finally:
            episode.dismiss()
        return self._outcome(episode)

    def _outcome(self, episode: "_Episode") -> Outcome:
        """Rank by reward, as Kaggle does. A failure or a reward of None is below any other."""
        rewards = [each.reward for each in episode.env.state]
        members = [[s for s, t in enumerate(self.teams) if t == team] for team in range(self.seats)]
        forfeits = {self.teams[seat] for seat in episode.forfeits}
        scores = [fmean(rewards[seat] or 0 for seat in team) for team in members]
        standings = [
            (0, 0.0) if at in forfeits or any(rewards[s] is None for s in team) else (1, scores[at])
            for at, team in enumerate(members)
        ]
        beaten = [sum((a > b) + (a == b) / 2 for b in standings) - 0.5 for a in standings]
        points = [each / (self.seats - 1) for each in beaten] if beaten[1:] else [1 - len(forfeits)]
        actions = [[each["action"] for each in step] for step in episode.env.steps[1:]]
        return Outcome(
            [float(each) for each in points],
            episode.ending(),
            {".json": episode.text()},
            [[each for seat in team for each in episode.seconds[seat]] for team in members],
            blake2b(json.dumps(actions, default=plain).encode()).hexdigest(),
            forfeits,
            scores=scores,
        )


def agent_seed(seed: int, seat: int, name: str) -> int:
    """Derive an agent's seed, which is repeatable and differs from its rivals' and the game's."""
    text = f"{seed} {seat} {name}".encode(errors="replace")
    return int.from_bytes(blake2b(text, digest_size=4).digest())


def shown_configuration(name: str, configuration: Json) -> Json:
    """Take the seed out of a configuration, unless agents on Kaggle see it too."""
    facts = environment.specification(name)
    if not (facts.hides_seed and facts.seed_key):
        return configuration
    rest = {key: value for key, value in configuration.items() if key != facts.seed_key}
    return rest | ({facts.seed_key: None} if facts.seed_key in facts.defaults else {})


class _Episode:
    def __init__(
        self, referee: KaggleReferee, seed: int, seats: Sequence[Seat[AgentClient]]
    ) -> None:
        self.env: Any = None
        self.seconds: list[list[float]] = [[] for _ in seats]
        self.forfeits: dict[int, str] = {}
        self._referee, self._seed, self._seats = referee, seed, seats
        self._lost: dict[int, PeerError] = {}  # by seat, why its process has gone
        self._idle: dict[int, str] = {}  # by seat, a mistake that may be why it has never acted
        self._said: list[str] = []  # by the environment, on the last step
        self._written: Written = {}  # in this step

    def play(self) -> None:
        self._begin()
        env, started = self.env, now()
        while not env.done:
            if now() - started >= (limit := env.configuration.runTimeout):
                raise _VoidError(f"the game passed its runTimeout of {limit:g} s")
            self._step(len(env.steps) - 1)

    def _begin(self) -> None:
        referee, clients = self._referee, [seat.client() for seat in self._seats]
        try:
            self.env = environment.start(
                referee.name, referee.configuration, len(clients), self._seed
            )
        except Exception as error:
            raise _void("at the start", error) from None
        self.env.debug_print = self._said.append
        for each in self.env.state if referee.overage is not None else ():
            setattr(each.observation, OVERAGE, referee.overage)
        for number, (seat, client) in enumerate(zip(self._seats, clients, strict=True)):
            try:
                if seat.player.ours:  # a check's host has said by itself that it is ready
                    seed = agent_seed(self._seed, number, seat.player.name)
                    client.begin(seed, referee.start_seconds)
            except PeerError as error:
                seat.raise_refusal()
                self._lose(number, PeerError(f"did not start: it {error}"))

    def _step(self, step: int) -> None:
        env, actions, logs = self.env, list[object](), list[Json]()
        self._written.clear()
        before = [each.status for each in env.state]
        for number, status in enumerate(before):
            logs.append({})
            actions.append(self._ask(number, step, logs[-1]) if status == ACTIVE else None)
        self._said.clear()
        try:
            env.step(actions, logs)
        except Exception as error:
            raise _void(f"at step {step}", error) from None
        env.logs.clear()
        for number, each in enumerate(env.state):
            if each.status in FAILURES and before[number] not in FAILURES:
                self._forfeit(number, step, self._marked(each.status, actions[number]))

    def _ask(self, number: int, step: int, log: Json) -> object:
        """Return the agent's action, or the exception by which Kaggle marks its failure."""
        env, seat = self.env, self._seats[number]
        seen = seen_by(env.state, number, env.specification.observation)
        allowance = env.configuration.actTimeout + seen[OVERAGE]
        try:
            if number in self._lost:
                raise self._lost[number]
            shown = shown_configuration(self._referee.name, env.configuration)
            answer = seat.client().act(seen, shown, allowance, self._written)
            self.seconds[number].append(answer.seconds)
            log["duration"] = round(answer.seconds, 6)
            seat.forbid_fallback()
            if answer.unsendable:
                fault = f"gave an action that Kaggle cannot send: {answer.unsendable}"
                if not environment.refusal(env, answer.action)[0]:
                    raise PeerError(fault)
                self._forfeit(number, step, fault)
        except PeerError as error:
            self._lose(number, error)
            self._forfeit(number, step, str(error))
            if not isinstance(error, LateError):
                return RuntimeError(str(error))
            log["duration"] = allowance
            return package().errors.DeadlineExceeded()
        if answer.mistake:
            self._idle[number] = printable(str(answer.mistake))
        if answer.action not in (None, {}, []):
            self._idle.pop(number, None)
        return answer.action

    def _lose(self, number: int, error: PeerError) -> None:
        self._lost[number] = error
        self._seats[number].close()

    def _forfeit(self, number: int, step: int, fault: str) -> None:
        name = self._seats[number].player.name
        self.forfeits.setdefault(number, printable(f"forfeit at step {step}: {name} {fault}"))

    def _marked(self, status: str, action: object) -> str:
        """Say why the environment has failed an agent, as far as it tells."""
        if isinstance(action, BaseException):
            return str(action)
        said = [text for text in map(str, self._said) if text.startswith(_INVALID_PREFIX)]
        cause = environment.refusal(self.env, action)[0] or "".join(said[-1:])
        cause = cause.removeprefix(_INVALID_PREFIX).partition("\n")[0][:200]
        return f"was marked {status} for {quote(json.dumps(action))}" + f": {cause}" * bool(cause)

    def dismiss(self) -> None:
        """End each agent's process. A seat that has failed is closed, which reads its whole log."""
        for number, seat in enumerate(self._seats):
            playing = self.env is not None and seat.player.ours and number not in self._lost
            if number in self.forfeits or not (playing and seat.client().end()):
                seat.close()

    def ending(self) -> str:
        rewards = ", ".join(json.dumps(each.reward, default=plain) for each in self.env.state)
        full = len(self.env.steps) >= self.env.configuration.episodeSteps
        usual = f"{'last step' if full else 'decided'}: rewards {rewards}"
        idle = (f"{self._seats[n].player.name} never acted ({m})" for n, m in self._idle.items())
        return "; ".join([*(self.forfeits.values() or [usual]), *idle])

    def text(self) -> str:
        """Write the episode as the environment would, but without its deep copy of every step."""
        env, steps = self.env, self.env.steps
        env.steps = steps[-1:]
        episode, env.steps = {**env.toJSON(), "steps": steps}, steps
        episode["info"] = {
            "seed": self._seed,
            **episode["info"],
            "TeamNames": [seat.player.name for seat in self._seats],
            NOTES_KEY: GameNotes(self.seconds, self.forfeits).as_json(),
        }
        return json.dumps(episode, separators=(",", ":"), default=plain)


def _void(when: str, error: Exception) -> _VoidError:
    lines = "".join(traceback.format_exception(error)).splitlines()[-_TRACEBACK_LINES:]
    return _VoidError(f"the environment failed {when}: {environment.cause_of(error)}", *lines)
