"""Describes and converts a model file of any game.

The games are asked in turn, plug-ins last. Each raises WrongGameError unless the file claims to be
its own, so a damaged file gets the refusal of the game that it belongs to.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from entrant.base.errors import EntrantError, InputError, WrongGameError, printable, quote
from entrant.base.files import make_folder, read_own
from entrant.base.registry import GAMES
from entrant.base.unread import warn
from entrant.bots.games import CATALOGUE, FOUND_OPTIONS, NEEDS_OPTIONS, Facts, Options, catalogue
from entrant.bots.interface import BotConfig
from entrant.bots.model import FORMAT, is_onnx, parse_model, save_model

Result = TypeVar("Result")


def describe(path: str, options: Options) -> dict[str, object]:
    """Say what a model holds. Its ``bots`` are those that accept it with these options."""

    def attempt(game: str) -> dict[str, object]:
        facts = catalogue(game).describe_model(path, options)
        facts |= {key: value for key, value in options.items() if key in facts}
        candidates: Any = facts.pop("bots")
        working = _with_found(options, facts) if facts.get(NEEDS_OPTIONS) else options
        refusals = {bot: _refusal(game, BotConfig(bot, path, working)) for bot in candidates}
        if bots := [bot for bot, refusal in refusals.items() if not refusal]:
            return {"game": game, "kind": facts["kind"], "bots": bots, **facts}
        raise InputError(next(iter(refusals.values())))

    return _for_its_game(path, attempt)


def convert(path: str, out: Path, options: Options, *, detect: bool = False) -> None:
    """Write a model in the format that the suffix of ``out`` names.

    With ``detect``, an ONNX net also gets the options that ``describe`` finds for it. One that
    plays only with them always does.
    """
    given = options
    if detect and not is_onnx(path):
        raise InputError(f"{path}: only an ONNX net's options can be detected")

    def attempt(game: str) -> None:
        exports, options = catalogue(game).exports, given
        if is_onnx(path):  # only its description tells whether a net is this game's
            options = _settled(path, given, catalogue(game).describe_model(path, given), detect)
            if out.suffix.lower() == ".onnx":
                _label(game, path, out, options)
                return
        if export := exports.get(out.suffix.lower()):
            export(path, str(out), options)
            return
        model = catalogue(game).load_model(path, options)
        if out.suffix.lower() != ".json":
            formats = " or ".join([".json", *exports])
            raise InputError(f"{out}: a model for {game} is written as {formats}")
        save_model(out, model)

    _for_its_game(path, attempt)


def _with_found(options: Options, facts: Facts) -> dict[str, str]:
    found: Any = facts.get(FOUND_OPTIONS, {})
    return {**found, **options}


def _settled(path: str, given: Options, facts: Facts, detect: bool) -> Options:
    """Choose the options to convert a net with, and tell the user of any that were found."""
    working = _with_found(given, facts)
    found = " ".join(f"{key}={value}" for key, value in working.items() if key not in given)
    if found and (detect or facts.get(NEEDS_OPTIONS)):
        warn(f"{path}: is converted with the options that were found for it: {found}")
        return working
    if found:
        warn(f"{path}: seems to need {found}; --detect converts it with them")
    elif detect and "warning" in facts:
        raise InputError(f"{path}: no options were found under which it works")
    return given


def _label(game: str, path: str, out: Path, options: Options) -> None:
    """Write a net again, with the options in its metadata."""
    from entrant.bots.onnx_net import save_with_metadata

    if refusal := _refusal(game, BotConfig(model=path, model_options=options)):
        raise InputError(refusal)
    conventions = catalogue(game).conventions(path)
    if others := [key for key in options if key not in conventions]:
        held = ", ".join(conventions) or "no options"
        raise InputError(f"{out}: cannot hold {quote(others[0])}; this kind of net holds {held}")
    make_folder(out.parent)
    save_with_metadata(path, out, {"game": game, **options})


def usual_output(path: str) -> Path:
    """Name the converted file: JSON, or for a JSON file the other format of its game."""
    name = Path(path[:-3] if path.lower().endswith(".gz") else path)
    if not name.name:
        raise InputError(f"{quote(path)} is not a file")
    if name.suffix.lower() != ".json" or path.lower().endswith(".gz"):
        return name.with_suffix(".json")
    game = str(describe(path, {})["game"])
    if not (exports := catalogue(game).exports):
        raise InputError(f"{path}: is JSON already, and a model for {game} has no other form")
    return name.with_suffix(next(iter(exports)))


def _for_its_game(path: str, attempt: Callable[[str], Result]) -> Result:
    crashes = ""
    for game in CATALOGUE.games():
        try:
            return attempt(game)
        except WrongGameError:
            continue
        except Exception as error:
            if game in GAMES.built_in or isinstance(error, EntrantError | OSError):
                raise
            crashes += printable(f"; the plug-in for {game} is broken: {error!r}")
    raise InputError(f"{path}: {_stranger(path)}{crashes}")


def _stranger(path: str) -> str:
    """Say what is wrong with a file that is no model of any game."""
    if is_onnx(path):
        from entrant.bots.onnx_net import OnnxNet

        net = OnnxNet(path)
        named = net.metadata.get("game")
        found = f"inputs {net.input_shapes} and outputs {net.output_shapes}"
        hint = "entrant engine GAME --model FILE names the shapes that a game expects"
        return f"no game takes this net{f' for {quote(named)}' if named else ''}: {found}; {hint}"
    try:
        named = parse_model(read_own(path))["game"]
    except InputError:
        return f'not a model: neither JSON with "format": "{FORMAT}", ONNX, a profile nor a team'
    if named in GAMES:
        return f"a model for {named}, which none of its bots reads"
    return f"a model for {quote(named)}, but the games are {', '.join(GAMES)}"


def _refusal(game: str, config: BotConfig) -> str | None:
    try:
        catalogue(game).make_builtin(config._replace(hash_mb=1))
    except InputError as error:
        return str(error)
    return None
