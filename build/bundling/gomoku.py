"""Gomoku's bundles play the leagues of Gomocup as of 2024, and may hold a model for each."""

import json
import os
from collections.abc import Sequence

from entrant.arena.clock import Clock
from entrant.arena.gomoku.referee import GomokuReferee
from entrant.arena.gomoku.submissions import PREFIX
from entrant.base.errors import InputError
from entrant.bots.games import make_bot
from entrant.bots.gomoku.catalogue import load_model
from entrant.bots.gomoku.sizes import require_fit
from entrant.bots.interface import BotConfig
from entrant.bots.model import is_onnx
from entrant.bots.user import is_class_spec
from entrant.build.contests import gomocup
from entrant.build.games import Bundling, TrialGame
from entrant.build.making.models import model_files
from entrant.build.targets import Target
from entrant.engines.gomoku.board import SIZES
from entrant.protocol.gomoku import leagues
from entrant.protocol.limits import Limits

USUAL, FAST = Limits(30.0, left=180.0), Limits(5.0, left=120.0)
GRACE_SECONDS = 1.0
# What the slower leagues are told for a move, to keep a check short. Their limit stays.
TOLD_SECONDS = 0.5
RENJU_DRAW_STONES = 200
LEAGUES = {
    "fastgame": ("freestyle", 20, FAST),
    "freestyle-20": ("freestyle", 20, USUAL),
    "freestyle-15": ("freestyle", 15, USUAL),
    "standard": ("standard", 15, USUAL),
    "renju": ("renju", 15, USUAL),
    "caro": ("caro", 15, USUAL),
}
OPENING = "h8h9j9f7"  # the judge always begins with BOARD
ONLY_DEFENCE_FORBIDDEN = "h8g6f6g5f7g4h7g3g2a1"
DRY_RUN_SECONDS = 0.1
RARE_RULE, RARE_SIDE = "caro-overlines", 13
TABLE = f"all{leagues.SUFFIX}"


class Gomoku(Bundling):
    executable = PREFIX + "{}"
    opponent = ("--level=Easy",)
    chatter = r"(?i)\s*(OK|(MESSAGE|DEBUG|SUGGEST|ERROR|UNKNOWN).*|-?\d+\s*,\s*-?\d+|)\s*"

    def check_games(self, move_seconds: float | None) -> list[TrialGame]:
        trials = [self._trial(name, move_seconds) for name in LEAGUES]
        trap = self._trial("renju", move_seconds)
        return [*trials, trap._replace(name="forbidden-defence", setup=ONLY_DEFENCE_FORBIDDEN)]

    def dry_run_games(self, models: Sequence[str]) -> list[TrialGame]:
        """List the leagues, and for each model a game that no other model is likely to take."""
        games = [(rule, side) for rule, side, _ in LEAGUES.values()]
        for key, _ in map(_split, models):
            rule, side = leagues.rule_and_side(key)
            games.append((rule or RARE_RULE, side or RARE_SIDE))
        clock = Clock(Limits(DRY_RUN_SECONDS), USUAL.seconds, self.start_seconds)
        return [
            TrialGame(
                f"{rule}-{side}",
                GomokuReferee(clock, (side, side), rule, 3),
                "1,1 2,2",
                USUAL.seconds,
            )
            for rule, side in dict.fromkeys(games)
        ]

    def entry_for(self, trial: TrialGame, entry: str, names: Sequence[str]) -> str:
        return gomocup.entry_for(trial.endings, entry, names)

    def _trial(self, league: str, told: float | None) -> TrialGame:
        rule, side, limits = LEAGUES[league]
        told = told or (limits.seconds if limits is FAST else TOLD_SECONDS)
        most = max(told, limits.seconds)
        margin = most - told + GRACE_SECONDS
        clock = Clock(limits._replace(seconds=told), margin, self.start_seconds)
        stones = RENJU_DRAW_STONES if rule == "renju" else side * side
        endings = league, f"{rule}-{side}", rule, str(side)
        referee = GomokuReferee(clock, (side, side), rule, stones)
        return TrialGame(league, referee, OPENING, most, endings)

    def pack_models(
        self, texts: Sequence[str], config: BotConfig, target: Target
    ) -> tuple[dict[str, bytes], BotConfig]:
        """Pack a model for each ``[LEAGUE=]FILE``. Under a size limit nets become JSON."""
        built_in = not is_class_spec(config.bot)
        files: dict[str, bytes] = {}
        table: dict[str, leagues.Entry] = {}
        folders: dict[str, str] = {}  # so that a file for several leagues is packed once
        for text in texts:
            key, path = _split(text)
            if key in table:
                raise InputError(f"two models are given for {key} games")
            folder = folders.setdefault(os.path.abspath(path), key)
            options = config.model_options
            if built_in:
                _require_use(config._replace(model=path, hash_mb=1), key, target)
            if built_in and target.most_bytes and is_onnx(path):
                found, options = _converted(path, config), {}
            else:
                found = model_files(path, text=built_in)
            files |= {f"{folder}/{name}": data for name, data in found.items()}
            table[key] = leagues.Entry(f"{folder}/{next(iter(found))}", options)
        if not table:
            return files, config
        files[TABLE] = leagues.table_text(table).encode()
        return files, config._replace(model=TABLE, model_options={})


def _split(text: str) -> tuple[str, str]:
    key, equals, path = text.partition("=")
    if not equals or os.path.exists(text):
        return leagues.ALL, text
    return leagues.parse_key(key), path


def _require_use(config: BotConfig, key: str, target: Target) -> None:
    """Refuse a model that fits none of its league's boards, since it would silently never play."""
    bot = make_bot("gomoku", config)
    sides = sorted({side for _, side, _ in LEAGUES.values()}) if target.game else SIZES
    refusals = []
    for side in [named] if (named := leagues.rule_and_side(key)[1]) else sides:
        try:
            require_fit(bot, config, (side, side))
            return
        except InputError as error:
            refusals.append(error)
    raise refusals[0]


def _converted(path: str, config: BotConfig) -> dict[str, bytes]:
    try:
        model = load_model(path, config.model_options)
    except InputError as error:
        raise InputError(f"{error}; onnxruntime itself is too large for this target") from None
    return {"net.json": json.dumps(model, allow_nan=False).encode()}


BUNDLE = Gomoku()
