"""The part in matches of a game that is known only by its referee's command."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from glob import escape, glob
from typing import Any

from entrant.arena import fingerprints
from entrant.arena.clock import Clock
from entrant.arena.custom.players import find_program, is_command
from entrant.arena.custom.referee import CommandReferee
from entrant.arena.custom.relay import RelayReferee
from entrant.arena.custom.starters import has_own_setting
from entrant.arena.match_spec import MatchRules, MatchSpec, Setups
from entrant.arena.player_files import command_files
from entrant.arena.players import Player, placed, split_command
from entrant.arena.process import FULL_LOG_BYTES, STDERR_TAIL_BYTES
from entrant.arena.programs import which
from entrant.arena.seeds import checked_seed, map_seeds
from entrant.base.errors import InputError, naming, quote
from entrant.base.options import Option, seconds, switch
from entrant.base.unread import warn
from entrant.protocol.custom import command

# A seed is a scattered block and a place in it. Java's Random makes nearly the same first draw from
# neighbouring seeds, while a referee that takes its seed modulo a small number is dealt evenly.
_PLACES, _BLOCKS, _SCATTER = 840, 2_556_527, 1_580_021  # with no common factor
MAX_SEED = _PLACES * _BLOCKS - 1  # which every language's int holds
# Without this, CodinGame's engine hangs on Java 16 and later. Java 8 ignores the variable.
_JAVA_VARIABLE, _JAVA_OPENS = "JDK_JAVA_OPTIONS", "--add-opens=java.base/java.lang=ALL-UNNAMED"
_REFEREE = (
    "the command that plays one game and prints its result. entrant replaces {seed} "
    "in it with a seed, and {players} or {p1}, {p2} with the players' commands. A "
    "command that names no player gets the arguments that cg-brutaltester would "
    "give it"
)
_TIMEOUT = "stop a game that takes longer than this, and do not count it (default 300)"
_OLD_MODE = "use cg-brutaltester's old protocol with the referee, as its flag -o does"
REFEREE = Option[str | None]("referee", str, None, _REFEREE, "COMMAND")
TIMEOUT = Option("referee_timeout", seconds, 300.0, _TIMEOUT, "SECONDS")
OLD_MODE = Option("old_mode", switch, False, _OLD_MODE)
SEND_SEED = Option("send_seed", switch, False, "with --old-mode: send the referee a ###Seed line")


class CustomMatch(MatchRules):
    seats = (2, 1, *range(3, 11))
    move_seconds = math.inf
    options = (REFEREE, TIMEOUT, OLD_MODE, SEND_SEED)
    example_players = "./new ./old"
    example_flags = "--referee './referee {seed} {players}'"

    def playing_options(self) -> list[Option[Any]]:
        """Leave out the limits on a player, since the referee keeps those."""
        usual = {option.name: option for option in super().playing_options()}
        per_move = Option(
            "time",
            seconds,
            None,
            "the time for each move, which replaces {time} in the referee's command",
            "SECONDS",
        )
        seats = Option(
            "seats", usual["seats"].parse, 2, "the players in each game: 1 to 10 (default 2)", "N"
        )
        return [per_move, seats, usual["seed"]]

    def referee(self, spec: MatchSpec, clock: Clock, players: Sequence[Player]) -> CommandReferee:
        if not (text := (REFEREE.of(spec.game_options) or "").strip()):
            example = "--referee 'python play_game.py {seed} {players}'"
            raise InputError(f"{spec.game} needs a referee's command, as in {example}")
        if not (timeout := TIMEOUT.of(spec.game_options)):
            raise InputError("--referee-timeout must be above 0")
        if spec.sprt and spec.seats == 1:
            raise InputError("--sprt compares rivals, so it needs at least 2 seats")
        old_mode, seeded = OLD_MODE.of(spec.game_options), SEND_SEED.of(spec.game_options)
        if seeded and not old_mode:
            raise InputError("--send-seed is for --old-mode; otherwise write {seed} in --referee")
        if old_mode and not seeded:
            warn("without --send-seed, the games of a pair may be on different maps")
        with naming("--referee"):
            words = [text] if os.path.isfile(text) else split_command(text)
            if not old_mode:
                words = command.completed(words, spec.seats)
                _check_placeholders(words, spec)
            elif command.placeholders(words):
                raise InputError("with --old-mode it has no placeholders")
            program = _program(words, players)
        for player in players:
            _check_player(player, words, must_start=old_mode)
        if old_mode:
            return RelayReferee(program, spec.seats, timeout, spec.time, seeded)
        return CommandReferee(program, spec.seats, timeout, spec.time)

    def setups(self, spec: MatchSpec) -> Setups:
        return partial(_seeds, spec.seed)

    def check_setup(self, spec: MatchSpec, setup: str) -> str:
        return checked_seed(setup, 2**63 - 1)


def _seeds(run_seed: int) -> Iterator[str]:
    for number in map_seeds(run_seed, MAX_SEED):
        yield str(number * _SCATTER % _BLOCKS * _PLACES + number % _PLACES)


def _check_placeholders(words: Sequence[str], spec: MatchSpec) -> None:
    named = command.placeholders(words)
    if command.TIME in named and spec.time is None:
        raise InputError("it has {time}, so --time is needed")
    if command.TIME not in named and spec.time is not None:
        warn("--time is ignored, since --referee has no {time}; --referee-timeout limits a game")
    if command.SEED not in named:
        warn("--referee has no {seed}, so the games of a pair may be on different maps")


def _program(words: list[str], players: Sequence[Player]) -> Player:
    """Describe the referee. Its files include those of players that only it can start."""
    here = os.getcwd()
    if not (path := find_program(words[0], here)):
        raise InputError(f"{quote(words[0])} is not a program that can be run{_advice(words[0])}")
    words = [path if os.path.dirname(words[0]) else words[0], *words[1:]]
    named = [player for player in players if not _is_started(player, words)]
    paths = [word for p in named for word in command.filled(words, [p.text] * 10, {})]
    files = command_files([*words, *paths], here)
    full = any(player.full_log for player in players)
    program = placed(Player(fingerprints.REFEREE, words, ours=False, files=files), None)
    if _JAVA_VARIABLE not in os.environ:
        program.variables[_JAVA_VARIABLE] = _JAVA_OPENS
    return replace(program, stderr_bytes=FULL_LOG_BYTES if full else STDERR_TAIL_BYTES)


def _is_started(player: Player, words: Sequence[str]) -> bool:
    """Tell whether the referee is handed a command for the player, and not a name or a file."""
    return is_command(player) and command.takes_bare_players(words)


def _check_player(player: Player, words: Sequence[str], *, must_start: bool) -> None:
    if _is_started(player, words):
        return
    first = player.text if os.path.exists(player.text) else split_command(player.text)[0]
    bare = command.takes_bare_players(words)
    if not bare:
        player.ours, fault = True, f"--referee takes {player.name} as a part of a longer word"
    else:
        fault = f"{quote(first)} is not a program that can be run{_advice(first)}"
    if has_own_setting(player, os.getcwd()):
        raise InputError(f"only a command has settings, a folder or a sandbox, and {fault}")
    if must_start or (bare and os.path.dirname(first) and not glob(f"{escape(first)}*")):
        raise InputError(fault)
    if bare:
        warn(f"{fault}; the referee gets it as it stands")


def _advice(word: str) -> str:
    runners = {".py": "python ", ".jar": "java -jar ", ".js": "node ", ".sh": "sh "}
    if not os.path.isfile(word):
        return ""
    runner = runners.get(os.path.splitext(word)[1].lower(), "./" * bool(which(f"./{word}")))
    return f" (write {quote(runner + word)})" if runner else ""


MATCH = CustomMatch()
