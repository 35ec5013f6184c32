"""What a manager has said through INFO, and what follows from it for the rule and the bot."""

import os
import re
import sys

from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_HASH_MB, MAX_THREADS
from entrant.bots.interface import BotConfig
from entrant.bots.strength import FULL_STRENGTH, strength_of, with_gui_strength
from entrant.protocol.gomoku.leagues import league_configs
from entrant.protocol.gomoku.rules import CONTINUOUS_BIT, MAX_RULE_CODE, RENJU_BIT, rule_named

KEYS = (
    *("timeout_turn", "timeout_match", "time_left", "time_increment", "max_memory", "rule"),
    *("max_depth", "max_node", "hash_size", "thread_num", "pondering", "show_detail", "nbestsym"),
    "strength",
)
# The memory of a process without its hash table, with room to spare.
PROCESS_MB, THREAD_MB, ONNX_MB = 31, 3, 50
MODEL_COPIES = 2  # that exist while a model loads
# With long enough to think, the table grows into the memory that the manager announces.
LONG_TURN_MS, LONG_MATCH_MS, LONG_GAME_HASH_MB = 2000, 60_000, 256
_LARGEST = 2**62
_NUMBER = r"([-+]?[0-9]{1,30})(\.[0-9]*)?"


def info_number(text: str) -> int:
    """Check the value of an INFO beforehand, since the protocol has no way to refuse one."""
    if not (number := re.fullmatch(_NUMBER, text)):
        raise InputError(f"{quote(text)} is not a number")
    return int(number[1])


class Settings:
    def __init__(self, config: BotConfig) -> None:
        self.yixin = False  # whether the manager has shown itself to be Yixin-Board
        self.greeted = False  # whether it has sent yxshowinfo, as the GUI does at launch
        self.original = False  # whether it is the original GUI, whose max_node counts thousands
        self.told: dict[str, int] = {}
        self._config = config
        models = [each.model or "" for each in (config, *league_configs(config).values())]
        self._model_mb = max(map(os.path.getsize, filter(os.path.isfile, models)), default=0) >> 20
        self._complaints: dict[str, str] = {}

    def set(self, key: str, text: str) -> None:
        """Store a value of INFO. INFO has no reply, so a bad value is kept for ``complaints``."""
        if key not in KEYS:
            return
        number = re.fullmatch(_NUMBER, text)
        if not number or (key == "rule" and not 0 <= int(number[1]) <= MAX_RULE_CODE):
            self._complaints[key] = f"INFO {key} {quote(text)} is no valid value, and was ignored"
        else:
            self.told[key] = max(-_LARGEST, min(int(number[1]), _LARGEST))

    def count(self, key: str) -> int:
        """Return a key's number, or 0 if it is unset or negative, which for a limit means none."""
        return max(self.told.get(key, 0), 0)

    @property
    def nodes(self) -> int:
        return min(self.count("max_node") * (1000 if self.original else 1), _LARGEST)

    @property
    def labels_points(self) -> bool:
        """Whether the manager reads INFO lines. The original Yixin-Board takes one for a move."""
        return self.yixin and self.count("show_detail") >= 2

    @property
    def lettered(self) -> bool:
        """Whether messages are read beside Yixin-Board's own letters and numbers."""
        return self.greeted or self.labels_points

    def complaints(self) -> list[str]:
        found, self._complaints = self._complaints, {}
        return list(found.values())

    @property
    def rule(self) -> str:
        return rule_named(self._rule_code)

    @property
    def continuous(self) -> bool:
        return bool(self._rule_code & CONTINUOUS_BIT)

    @property
    def _rule_code(self) -> int:
        code = self.count("rule")
        return RENJU_BIT if self.yixin and code == CONTINUOUS_BIT else code

    @property
    def strength(self) -> int:
        """The strength that the manager set.

        Yixin-Board sends 100 unasked, so that changes nothing.
        """
        told = with_gui_strength(self._config, self.told.get("strength", FULL_STRENGTH))
        return strength_of(self._config if told.strength is None else told)

    def bot_config(self) -> BotConfig:
        threads = min(self.count("thread_num") or self._config.threads, MAX_THREADS)
        hash_mb = self._config.hash_mb
        memory_mb = self.count("max_memory") >> 20
        if "hash_size" in self.told:
            hash_mb = self.count("hash_size") >> 10
        elif memory_mb and hash_mb == BotConfig().hash_mb and self._is_long_game():
            hash_mb = LONG_GAME_HASH_MB
        if self.count("max_memory"):
            spare = memory_mb - PROCESS_MB - MODEL_COPIES * self._model_mb
            spare -= ONNX_MB * ("onnxruntime" in sys.modules)
            threads = max(min(threads, spare // (2 * THREAD_MB)), 1)
            hash_mb = min(hash_mb, spare - threads * THREAD_MB)
        return self._config._replace(threads=threads, hash_mb=max(min(hash_mb, MAX_HASH_MB), 1))

    def _is_long_game(self) -> bool:
        match_ms = self.count("timeout_match") or LONG_MATCH_MS
        return self.count("timeout_turn") >= LONG_TURN_MS and match_ms >= LONG_MATCH_MS
