"""Describes and converts a model file of any game.

The games are asked in turn. Each raises WrongGameError unless the file claims to be its own, so a
damaged file gets the refusal of the game that it belongs to.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from inspect import signature
from pathlib import Path
from typing import Any, TypeVar

from entrant.base.errors import InputError, WrongGameError, quote
from entrant.base.files import read_text
from entrant.base.registry import GAMES
from entrant.bots.games import catalogue
from entrant.bots.interface import BotConfig
from entrant.bots.model import FORMAT, is_onnx, parse_model, save_model

Result = TypeVar("Result")
Options = Mapping[str, str]
# A catalogue's ``EXPORTS`` has one for each suffix of other programs' files: from, to, options.
Exporter = Callable[[str, str, Options], None]


def describe(path: str, options: Options) -> dict[str, object]:
    """``bots`` are those that accept the file with these options."""

    def attempt(game: str) -> dict[str, object]:
        facts = _call(catalogue(game).describe_model, path, options)
        facts |= {key: value for key, value in options.items() if key in facts}
        candidates: Any = facts.pop("bots", catalogue(game).bots)
        refusals = {bot: _refusal(game, BotConfig(bot, path, options)) for bot in candidates}
        if bots := [bot for bot, refusal in refusals.items() if not refusal]:
            return {"game": game, "kind": facts["kind"], "bots": bots, **facts}
        raise InputError(next(iter(refusals.values())))

    return _for_its_game(path, attempt)


def convert(path: str, out: Path, options: Options) -> None:
    def attempt(game: str) -> None:
        exports, load = _exports(game), catalogue(game).load_model
        if is_onnx(path):  # only its description tells whether a net is this game's
            _call(catalogue(game).describe_model, path, options)
        if export := exports.get(out.suffix.lower()):
            export(path, str(out), options)
            return
        model = _call(load, path, options)
        if options and not _takes_options(load):
            raise InputError(f"{path}: converting a model for {game} takes no --model-option")
        if out.suffix.lower() != ".json":
            formats = " or ".join([".json", *exports])
            raise InputError(f"{out}: a model for {game} is written as {formats}")
        save_model(out, model)

    _for_its_game(path, attempt)


def usual_output(path: str) -> Path:
    """JSON, or for a JSON file the other format of its game."""
    name = Path(path[:-3] if path.lower().endswith(".gz") else path)
    if not name.name:
        raise InputError(f"{quote(path)} is not a file")
    if name.suffix.lower() != ".json" or path.lower().endswith(".gz"):
        return name.with_suffix(".json")
    game = str(describe(path, {})["game"])
    if not _exports(game):
        raise InputError(f"{path}: is JSON already, and a model for {game} has no other form")
    return name.with_suffix(next(iter(_exports(game))))


def _for_its_game(path: str, attempt: Callable[[str], Result]) -> Result:
    for game in GAMES:
        with suppress(WrongGameError):
            return attempt(game)
    raise InputError(f"{path}: {_stranger(path)}")


def _stranger(path: str) -> str:
    """What is wrong with a file that no game claims."""
    if is_onnx(path):
        from entrant.bots.onnx_net import OnnxNet

        net = OnnxNet(path)
        named = net.metadata.get("game")
        found = f"inputs {net.input_shapes} and outputs {net.output_shapes}"
        hint = "entrant engine GAME --model FILE names the shapes that a game expects"
        return f"no game takes this net{f' for {quote(named)}' if named else ''}: {found}; {hint}"
    try:
        named = parse_model(read_text(path))["game"]
    except InputError:
        return f'not a model: neither JSON with "format": "{FORMAT}", ONNX, a profile nor a team'
    return f"a model for {quote(named)}, but the games are {', '.join(GAMES)}"


def _refusal(game: str, config: BotConfig) -> str | None:
    try:
        catalogue(game).make_builtin(config._replace(hash_mb=1))
    except InputError as error:
        return str(error)
    return None


def _takes_options(read: Callable[..., object]) -> bool:
    """Only the games whose files have conventions to settle do."""
    return len(signature(read).parameters) > 1


def _call(read: Callable[..., Result], path: str, options: Options) -> Result:
    return read(path, options) if _takes_options(read) else read(path)


def _exports(game: str) -> Mapping[str, Exporter]:
    return catalogue(game).exports
