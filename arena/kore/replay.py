"""Plays Kore episodes again under our rules."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from entrant.arena.differences import compare, explain_seats
from entrant.arena.games import RecordReader, Replay
from entrant.arena.kore.feed import KorePlayback
from entrant.arena.kore.replay_data import make_replay_data
from entrant.arena.views.kore_board import draw_board
from entrant.base.errors import IllegalMoveError, InputError, reading
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.game import Game
from entrant.engines.kore.state import State
from entrant.protocol.kore import episode as episodes
from entrant.protocol.kore.episode import Json

_FORMATS = ("Kaggle's episodes", ".html")


def replay_file(path: str) -> list[Replay]:
    episode = episodes.read_episode(path)
    with reading(path):
        game = Game(episodes.state_at(episode, 0))
        opening, steps = game.state.turn == 0, game.state.turn + len(episode["steps"])
        unseeded = list(islice(_departures_from_seed(game.state), 2))
        difference = explain_seats(next(_differences(episode, game), None))
        if len(unseeded) == 1 or (unseeded and opening and difference and game.state.turn <= 1):
            difference = unseeded[0]
        names = (episode.get("info") or {}).get("TeamNames") or []
        if not isinstance(names, list):
            raise InputError("the field 'TeamNames' is not an array")
        players = {
            str(seat): {"name": names[seat] if seat < len(names) else None}
            | (_recorded_end(episode, seat) if difference else {"status": status, "reward": reward})
            for seat, (status, reward) in enumerate(zip(game.statuses, game.rewards, strict=True))
        }
    facts: dict[str, object] = {
        "game": "kore",
        "size": game.state.size,
        "seed": game.state.configuration.get("randomSeed"),
        "steps": steps,
        "players": players,
    }
    if unseeded and opening and not difference:
        facts["doubt"] = "the first board is not the one that its seed gives"
    return [
        Replay(
            facts,
            draw_board(game.state),
            difference,
            partial(make_replay_data, episode),
            state=game.state,
            playback=KorePlayback(episode),
        )
    ]


def _recorded_end(episode: Json, seat: int) -> Json:
    """Take the episode's own totals, or else its last step, as far as either can be read."""
    ending: Json = {"status": None, "reward": None}
    with suppress(LookupError, TypeError):
        ending = {key: episode["steps"][-1][seat][key] for key in ending}
    with suppress(LookupError, TypeError):
        ending = {"status": episode["statuses"][seat], "reward": episode["rewards"][seat]}
    return ending


def _departures_from_seed(first: State) -> Iterator[str]:
    """Yield the differences between an episode's first board and the one that its seed makes.

    A first board that was set up by hand is no fault, but one that differs in a single number was
    altered.
    """
    rules = first.configuration
    if "randomSeed" in rules:
        with suppress(InputError):
            seeded = new_board(rules["randomSeed"], len(first.banks()), rules).observation()
            yield from compare("step 0", _keyed(first.observation()), _keyed(seeded))


def _differences(episode: Json, game: Game) -> Iterator[str]:
    steps = episode["steps"]
    for index, entry in enumerate(steps):
        place = f"step {index}"
        with reading(place):
            if index and game.over:
                yield f"{place}: the record goes on after the game has ended"
            try:
                if index:
                    actions = episodes.actions_at(episode, index)
                    game.step(actions, episodes.failures_at(episode, index))
            except IllegalMoveError as error:
                yield f"{place}: {error}"
            ours = _keyed(game.state.observation())
            shared = {"step": game.state.turn, **entry[0]["observation"]}
            yield from compare(place, _keyed(shared), ours)
            yield from compare(f"{place}: players", len(entry), len(game.statuses))
            for seat, (each, before) in enumerate(
                zip(entry, steps[max(index - 1, 0)], strict=True)
            ):
                view = f"{place}: player {seat}"
                yield from compare(view, _keyed(shared | each["observation"]), _keyed(shared))
                yield from _compare_seat(view, game, seat, each, before)
    for key, ending in ("rewards", game.rewards), ("statuses", game.statuses):
        yield from compare(f"step {len(steps) - 1}: {key}", episode.get(key, ending), ending)


def _compare_seat(place: str, game: Game, seat: int, entry: Json, before: Json) -> Iterator[str]:
    seen = entry["observation"]
    yield from compare(f"{place}: status", entry["status"], game.statuses[seat])
    yield from compare(f"{place}: reward", entry["reward"], game.rewards[seat])
    yield from compare(f"{place}: player", seen.get("player", seat), seat)
    if seen.get("remainingOverageTime", 0) > before["observation"].get("remainingOverageTime", 0):
        yield f"{place}: its overage time rises"


def _keyed(observation: Json) -> Json:
    fields = {"step": observation["step"], "kore": observation["kore"]}
    for seat, assets in enumerate(observation["players"]):
        fields[f"player {seat}"] = dict(zip(("bank", "shipyards", "fleets"), assets, strict=True))
    return fields


REPLAY = RecordReader(replay_file, (".json",), _FORMATS, room=episodes.room)
