"""A short record of each game, and the data in a page."""

import base64
import gzip
import json
import math
import re
from functools import cache

import halite_games
import kore_games
from hive_games import midgame

from entrant.bots.nero.environment import winner
from entrant.cli.main import main
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.configuration import complete
from entrant.engines.nero.brains import Brain
from entrant.protocol.gomoku.records import record as gomoku
from entrant.protocol.gomoku.records.sgf import write_sgf
from entrant.protocol.hive.records import record as hive
from entrant.protocol.hive.records.pgn import write_pgn
from entrant.protocol.nero.record import first_world, record_text, tick_entry

GAMES = ["hive", "gomoku", "halite", "kore", "nero"]
HOSTILE = [
    "</script></title><script>document.title='hacked'</script><!--<script>",
    "\"'><img src=hacked.png onerror=document.title='hacked'>&amp;{data}Zoë",
]
FIVE = [(3, 3), (0, 0), (4, 4), (0, 1), (6, 6), (0, 2), (7, 7), (0, 3), (5, 5)]


@cache
def sample(game):
    """The text of a record whose players have HOSTILE names."""
    if game == "hive":
        tags = dict(zip(("White", "Black"), HOSTILE, strict=True))
        return write_pgn(hive.Record(1, "Base+MLP", midgame("Base+MLP", 1, 30).history, tags=tags))
    if game == "gomoku":
        return write_sgf(gomoku.Record(1, (15, 15), "renju", FIVE, [], *HOSTILE, gomoku.BLACK_WINS))
    if game == "halite":
        record = halite_games.play(halite_games.short_game(turns=40), "greedy", "greedy")
        for player, name in zip(record["players"], HOSTILE, strict=True):
            player["name"] = name
    elif game == "kore":
        board = new_board(1, 2, complete({"episodeSteps": 40}))
        record = json.loads(kore_games.play(board, "gravity", "gravity")[1])
        record["info"]["TeamNames"] = HOSTILE
    else:
        return skirmish(HOSTILE, units=8, ticks=260)
    return json.dumps(record)


def skirmish(names, units, ticks, rules=2015):
    """A NERO battle in which everyone heads for the west end of the wall, and fires."""
    header = {"rules": rules, "seed": 1, "max_ticks": ticks, "turrets": [[False] * units] * 2}
    world, entries = first_world(header), []
    while world.ticks < ticks and not world.over:
        for unit in world.units(0) + world.units(1):
            goal = math.degrees(math.atan2(400 - unit.y, 250 - unit.x))
            brain = Brain()
            brain.hold([1, 0.5 + ((goal - unit.heading + 180) % 360 - 180) / 45, 1, 0])
            world.set_brain(unit.id, brain)
        world.tick(record=True)
        entries.append(tick_entry(world))
    won = {0: "blue", 1: "red"}.get(winner(world))
    return record_text({**header, "names": names, "forfeits": [], "winner": won}, entries)


def write_page(folder, record, *flags):
    (folder / "record").write_text(record, encoding="utf-8")
    assert (
        main(["replay", str(folder / "record"), "--html", str(folder / "page.html"), *flags]) == 0
    )
    return folder / "page.html"


def data_of(page):
    """With each game's scene unpacked, and its charts by title."""
    text = re.search('type="application/json">(.*?)</script>', page.read_text(encoding="utf-8"))
    data = json.loads(text[1])
    for film in data["games"] if "file" in data else []:
        film["scene"] = json.loads(gzip.decompress(base64.b64decode(film["scene"])))
        film["charts"] = {chart["title"]: chart["series"] for chart in film["charts"]}
    return data


def film_of(folder, record):
    return data_of(write_page(folder, record))["games"][0]


def write_run(folder, games, names=(*HOSTILE, "c")):
    """A journal in which the lower number always wins. Player 3 forfeits game 2."""
    folder.mkdir()
    terms = {"names": names, "seats": 2, "games": games, "schedule": "round-robin"}
    lines = [{"format": "entrant-match-journal", "version": 1, **terms}]
    for game in range(1, games + 1):
        players = [(0, 2), (2, 0), (0, 1), (1, 0), (1, 2), (2, 1)][(game - 1) % 6]
        ending = f"forfeit at move 9: {HOSTILE[1]}" if game == 2 else "five"
        lines.append(
            {"game": game, "group": (game + 1) // 2, "setup": "", "players": players}
            | {"points": [float(each == min(players)) for each in players], "ending": ending}
            | {"digest": f"{game:x}", "forfeited": [game == 2, False], "warned": [False] * 2}
            | dict.fromkeys(("moves", "late_moves", "seconds", "max_seconds"), (1, 1))
        )
        if game <= 6:
            (folder / f"game-{game:04}.sgf").write_text(sample("gomoku"), encoding="utf-8")
    (folder / "game-0002-seat-1.log").write_text(f"\x1b[31m{HOSTILE[0]}\n", encoding="utf-8")
    (folder / "journal.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder


def kore_fights():
    """Two fleets meet at (5, 17) on step 2, and the shipyard at (10, 10) falls on step 3."""
    at = kore_games.cell
    yards = [(0, at(18, 2), 0, 0), (1, at(10, 10), 5, 0), (1, at(18, 18), 0, 0)]
    fleets = [
        (0, at(3, 3), 0, 30, kore_games.EAST, ""),
        (1, at(3, 7), 0, 12, kore_games.WEST, ""),
        (0, at(10, 7), 0, 20, kore_games.EAST, ""),
        (0, at(16, 2), 0, 4, kore_games.SOUTH, ""),
    ]
    return kore_games.play(kore_games.board(yards, fleets, step=0), None, None, steps=6)[1]
