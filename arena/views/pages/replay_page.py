"""The page that replays the games of one file."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from entrant.arena.entries import Entry
from entrant.arena.games import Replay
from entrant.arena.run_folder import log_path
from entrant.arena.views.pages.film import DIFFERENCE, DOUBT, FORFEIT, Film, Notice
from entrant.arena.views.pages.page import board_scripts, packed, page_text
from entrant.arena.views.pages.turns import analysis
from entrant.base.errors import InputError, reading
from entrant.base.files import read_text

MOST_ANALYSED_GAMES = 50  # of a file
MOST_LOG_CHARS = 20_000  # from the end of each
_SCRIPTS = ("paint.js", "stage.js", "playback.js", "charts.js", "panels.js")
_ESCAPES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")  # a terminal's colours


def replay_page(
    path: Path,
    replays: Sequence[Replay],
    *,
    entry: Entry | None = None,
    home: str | None = None,
    stamp: str = "",
) -> str:
    """``entry`` is the game in its run's journal, and ``home`` a link to that run's page."""
    with reading(str(path)):
        films = [_film(replay, entry) for replay in replays]
        for film in films[:MOST_ANALYSED_GAMES]:
            if film.analyst:
                film.charts.insert(0, analysis(film, film.analyst))
        games = [_data(film, each.facts, path) for film, each in zip(films, replays, strict=True)]
        names = " vs ".join(side.name for side in films[0].sides)
        title = f"{names if len(films) == 1 else path.name} - {films[0].game}"
        data: dict[str, object] = {"file": path.name, "home": home, "games": games}
        return page_text("replay", title, data, [*_SCRIPTS, *board_scripts(films[0].game)], stamp)


def _film(replay: Replay, entry: Entry | None) -> Film:
    film = replay.film()
    if entry and any(entry.forfeited):
        causes = re.split("; (?=forfeit at )", entry.ending)
        others = [notice for notice in film.notices if notice.kind != FORFEIT]
        film.notices = [Notice(FORFEIT, cause) for cause in causes] + others
    if replay.difference:
        film.notices.insert(0, Notice(DIFFERENCE, replay.difference))
    if doubt := replay.facts.get("doubt"):
        film.notices.append(Notice(DOUBT, str(doubt)))
    return film


def _data(film: Film, facts: Mapping[str, object], path: Path) -> dict[str, object]:
    return {
        "game": film.game,
        "unit": film.unit,
        "numbers": list(film.numbers),
        "sides": [side._asdict() for side in film.sides],
        "result": film.result,
        "notices": [{**n._asdict(), "frame": film.frame_of(n)} for n in film.notices],
        "charts": [chart._asdict() for chart in film.charts],
        "moves": film.moves,
        "remarks": film.remarks,
        "facts": [
            [key.replace("_", " "), str(value)]
            for key, value in facts.items()
            if value is not None and not isinstance(value, Mapping)
        ],
        "logs": [
            _log(log_path(path, seat)) or _log(film.logs.get(seat))
            for seat in range(len(film.sides))
        ],
        "scene": packed(film.scene),
    }


def _log(path: Path | None) -> str:
    with suppress(InputError, OSError):
        if path and path.is_file():
            return _ESCAPES.sub("", read_text(path)[-MOST_LOG_CHARS:]).strip()
    return ""
