"""The page that replays the games of one file."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from entrant.arena.entries import Entry
from entrant.arena.games import Replay
from entrant.arena.playback import TurnPlayback
from entrant.arena.run_folder import fallbacks_of, log_path
from entrant.arena.views.pages.page import board_scripts, packed, page_text
from entrant.arena.views.pages.replay_data import DIFFERENCE, DOUBT, FORFEIT, Notice, ReplayData
from entrant.arena.views.pages.review import add_review
from entrant.arena.views.pages.turn_charts import analysis
from entrant.base.errors import InputError, reading
from entrant.base.files import read_text
from entrant.base.registry import GAMES
from entrant.bots.review import MoveReview
from entrant.protocol.host.fallbacks import GAME_OVER, HOOKS, Fallback

MAX_ANALYSED_GAMES = 50  # of a file
MAX_LOG_CHARS = 20_000  # from the end of each
_SCRIPTS = ("paint.js", "overlays.js", "stage.js", "playback.js", "charts.js", "panels.js")
_FOLLOWERS = ("events.js", "review.js", "tracker.js")
_ESCAPES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")  # a terminal's colours


def replay_page(
    path: Path,
    replays: Sequence[Replay],
    *,
    entry: Entry | None = None,
    home: str | None = None,
    stamp: str = "",
    reviews: Sequence[Iterable[MoveReview]] | None = None,
) -> str:
    """Make the page that replays a file's games.

    ``entry`` is the game in its run's journal, and ``home`` a link to that run's page.

    ``reviews`` has the reviewed moves of each game, from which the page also takes each side's
    accuracy. Without it, a turn-based game gets a quick review.
    """
    with reading(str(path)):
        if own := replays[0].page:
            return own()
        pages = [_completed(replay, entry) for replay in replays]
        for at, replay_data in enumerate(pages):
            if replay_data.analyst and reviews is not None:
                replay_data.charts.insert(0, add_review(replay_data, reviews[at], "Win rate"))
            elif replay_data.analyst and replay_data.analyst.quick and at < MAX_ANALYSED_GAMES:
                replay_data.charts.insert(0, analysis(replay_data, replay_data.analyst))
        games = [
            _data(replay_data, each.facts, path)
            for replay_data, each in zip(pages, replays, strict=True)
        ]
        names = " vs ".join(side.name for side in pages[0].sides)
        title = f"{names if len(pages) == 1 else path.name} - {pages[0].game}"
        data: dict[str, object] = {"file": path.name, "home": home, "games": games}
        scripts = [*_SCRIPTS, *_FOLLOWERS, *board_scripts(pages[0].game)]
        return page_text("replay", title, data, scripts, stamp)


def _completed(replay: Replay, entry: Entry | None) -> ReplayData:
    replay_data = replay.film()
    if isinstance(replay.playback, TurnPlayback):
        replay_data.opening = replay.playback.course()[2]
    if entry and any(entry.forfeited):
        causes = re.split("; (?=forfeit at )", entry.ending)
        others = [notice for notice in replay_data.notices if notice.kind != FORFEIT]
        replay_data.notices = [Notice(FORFEIT, cause) for cause in causes] + others
    if replay.difference:
        replay_data.notices.insert(0, Notice(DIFFERENCE, replay.difference))
    if doubt := replay.facts.get("doubt"):
        replay_data.notices.append(Notice(DOUBT, str(doubt)))
    return replay_data


def _data(replay_data: ReplayData, facts: Mapping[str, object], path: Path) -> dict[str, object]:
    return {
        "game": replay_data.game,
        "title": GAMES[replay_data.game].title,
        "unit": replay_data.unit,
        "numbers": list(replay_data.numbers),
        "sides": [side._asdict() for side in replay_data.sides],
        "result": replay_data.result,
        "notices": [{**n._asdict(), "frame": replay_data.frame_of(n)} for n in replay_data.notices],
        "explanation": replay_data.explanation,
        "places": replay_data.places,
        "statistics": list(replay_data.statistics.items()),
        "events": [event._asdict() for event in replay_data.events],
        "review": replay_data.review,
        "accuracy": replay_data.accuracy,
        "fallbacks": _fallbacks(replay_data, path),
        "charts": [chart._asdict() for chart in replay_data.charts],
        "moves": replay_data.moves,
        "remarks": replay_data.remarks,
        "facts": [
            [key.replace("_", " "), str(value)]
            for key, value in facts.items()
            if value is not None and not isinstance(value, Mapping)
        ],
        "logs": [
            _log(log_path(path, seat)) or _log(replay_data.logs.get(seat))
            for seat in range(len(replay_data.sides))
        ],
        "scene": packed(replay_data.scene),
    }


def _moment(failure: Fallback) -> float:
    return math.inf if failure.cause == GAME_OVER else failure.move


def _fallbacks(replay_data: ReplayData, path: Path) -> list[dict[str, object]]:
    """List the failures that the run keeps beside the record, in the order of the game."""
    numbers, kept = replay_data.numbers, fallbacks_of(path)
    failures = [
        (each, seat) for seat in range(len(replay_data.sides)) for each in kept.get(seat, ())
    ]
    return [
        {
            "seat": seat,
            "move": None if failure.cause in HOOKS else failure.move,
            "frame": min(bisect_left(numbers, _moment(failure)), len(numbers) - 1),
            "text": failure.summary(),
            "traceback": failure.traceback,
        }
        for failure, seat in sorted(failures, key=lambda pair: pair[0].move)
    ]


def _log(path: Path | None) -> str:
    with suppress(InputError, OSError):
        if path and path.is_file():
            return _ESCAPES.sub("", read_text(path)[-MAX_LOG_CHARS:]).strip()
    return ""
