"""Takes a player's options to whatever has the key: a bot, a class, a server or a protocol."""

import json
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any
from urllib.parse import quote as url_quote
from urllib.parse import urlencode

from entrant.arena.confinement import confine
from entrant.arena.in_process import line_responder
from entrant.arena.launch import start_process, takes_in_command
from entrant.arena.player_files import command_files, python_sources
from entrant.arena.players import Player, in_terms_of_options, parse_spec, split_name
from entrant.arena.submissions import manifest_of
from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_HASH_MB, MAX_THREADS
from entrant.base.options import checked_value, text_of, whole_number
from entrant.base.variables import OWN_PARAMETERS_VARIABLE, PARAMETERS_VARIABLE, given_parameters
from entrant.bots.games import catalogue, make_bot
from entrant.bots.interface import BotConfig
from entrant.bots.keywords import Keywords, hint, keywords_of, value_of
from entrant.bots.model import is_onnx
from entrant.bots.strength import parse_strength
from entrant.bots.user import is_class_spec
from entrant.engines.core.clock import now
from entrant.protocol.channel import PeerError
from entrant.protocol.games import DRIVER, SERVER
from entrant.protocol.host.handler import Warn
from entrant.protocol.rpc.url import REMOTE_BOT, SCHEME, parse_url

Options = Mapping[str, str]

# The flags of ``entrant engine`` that are options too, each with its field of a BotConfig.
CONTROLS = {"level": "level", "strength": "strength", "threads": "threads", "hash": "hash_mb"}
_NUMBERS = {
    "strength": parse_strength,
    "threads": whole_number(1, MAX_THREADS),
    "hash": whole_number(1, MAX_HASH_MB),
}
_LOAD_SECONDS = 120.0  # for a class's module
# Matches a command that runs ``entrant engine``, by that name or another, with a word on each line.
_OUR_ENGINE = re.compile(
    r"(^|[\\/\n])entrant(\.exe|\.cli)?\nengine\n|^(.*[\\/])?(\w+-entrant|entrant-\w+)(\.exe)?(\n|$)"
)


def equip(game: str, players: Sequence[Player], warn: Warn, *, sandbox: bool = False) -> None:
    """Make ready players whose ``variables`` and ``options`` are as the user gave them.

    Only those that the game's protocol carries are left in ``options``.
    """
    for player in players:
        _settle_parameters(player)
        _add_named_files(player)
    if sandbox:  # first, since giving options may run a player's code
        confine(players, warn)
    for player in players:
        options, player.options = player.options, {}
        give_options(game, player, options, warn)
        if not options:  # or else its model has just been read
            _warn_of_model(game, player.bot)


def lone_player(
    game: str,
    text: str,
    warn: Warn,
    *,
    seed: int = 0,
    option: Iterable[tuple[str, str]] | None = None,
    env: Iterable[tuple[str, str]] | None = None,
    folder: str | None = None,
    memory_mb: int = 0,
    sandbox: bool = False,
) -> Player:
    """Make ready the ``[NAME=]SPEC`` of a command that has only one player."""
    name, spec = split_name(text)
    player = parse_spec(game, str(spec), seed, folder)
    player.name, player.memory_mb = name or player.name, memory_mb
    player.options, player.variables = dict(option or ()), dict(env or ())
    equip(game, [player], warn, sandbox=sandbox)
    return player


def _warn_of_model(game: str, config: BotConfig | None) -> None:
    """Read a built-in bot's model here too, since its engine's warnings reach only a log."""
    if config and config.model and config.bot in catalogue(game).bots:
        with suppress(InputError):  # which its engine will report
            if not is_onnx(config.model):
                make_bot(game, config._replace(hash_mb=1))


def give_options(game: str, player: Player, options: Options, warn: Warn) -> None:
    """Set a player up. A bad value raises InputError, and a key that nothing takes is warned of."""
    if not options:
        return
    try:
        if player.bot:
            _give_to_bot(game, player, player.bot, options, warn)
        else:
            _give_to_program(game, player, options, warn)
    except InputError as error:
        raise InputError(f"{player.name}: {in_terms_of_options(str(error), player)}") from None


def _settle_parameters(player: Player) -> None:
    """Make ``ENTRANT_PARAMS`` hold wherever the player runs. A built-in bot takes it as options."""
    built_in = player.bot and not is_class_spec(player.bot.bot)
    if own := player.variables.get(PARAMETERS_VARIABLE):
        values = given_parameters(own)  # so that a faulty file is told now
        player.variables[OWN_PARAMETERS_VARIABLE] = "1"
        if built_in:
            player.options = {key: text_of(each) for key, each in values.items()} | player.options
        elif any(takes_in_command(player, key) for key in values):
            player.parameters = values
    if not built_in and (path := own or os.environ.get(PARAMETERS_VARIABLE)):
        player.variables[PARAMETERS_VARIABLE] = os.path.abspath(path)


def _add_named_files(player: Player) -> None:
    """Count among a player's files those that its options or variables name."""
    for value in *player.variables.values(), *player.options.values():
        path = os.path.join(player.folder, value)
        if os.path.isfile(path) or (os.path.dirname(value) and os.path.isdir(path)):
            named = command_files([os.path.abspath(path)], player.folder)
            player.files += [each for each in named if each not in player.files]


def _give_to_bot(
    game: str, player: Player, config: BotConfig, options: Options, warn: Warn
) -> None:
    if config.bot == REMOTE_BOT:
        rest, known = _give_to_server(game, player, options)
    elif is_class_spec(config.bot):
        rest, known = _give_to_class(game, player, config, options)
    else:
        rest, known = _give_to_built_in(game, player, config, options)
    rest = _give_to_our_protocol(game, player, rest)
    if rest and is_class_spec(config.bot) and PARAMETERS_VARIABLE.encode() in _code_of(player):
        _give_as_parameters(player, rest, warn)
        return
    player.options |= rest if SERVER.of(game).open_ended else {}
    for key in rest:
        nearest = hint(key, dict.fromkeys([*known, *SERVER.of(game).options]))
        warn(f"{player.name} has no option {quote(key)}, so it is ignored{nearest}")


def _give_to_built_in(
    game: str, player: Player, config: BotConfig, options: Options
) -> tuple[Options, list[str]]:
    """Return the options that the bot does not take, and the keys that it does."""
    rest, bots = dict(options), catalogue(game)
    for key in [key for key in rest if key.lower() == "model"]:
        if (text := rest.pop(key)) in bots.bots:
            config = config._replace(bot=text, model=None)
        else:  # as a protocol's option, a model brings the bot that fits it
            bot = config.bot if key.islower() else BotConfig().bot
            config = config._replace(bot=bot, model=os.path.join(player.folder, text))
    known = bots.option_keys(config.model, config.bot)
    spelt = {key.lower(): key for key in known}
    taken = {spelt[key.lower()]: rest.pop(key) for key in list(rest) if key.lower() in spelt}
    config = config._replace(model_options={**config.model_options, **taken})
    controls = getattr(make_bot(game, config._replace(hash_mb=1)), "controls", ())
    for key in [key for key in rest if key.lower() in controls]:
        name, text = key.lower(), rest.pop(key)
        if name == "level":
            config = config._replace(level=text.capitalize())
            make_bot(game, config._replace(threads=1, hash_mb=1))
        else:
            number: Any = checked_value(key, _NUMBERS[name], text)
            config = config._replace(**{CONTROLS[name]: number})
    _set_bot(game, player, config)
    return rest, [*controls, *known]


def _class_keywords(player: Player) -> Keywords:
    """Ask what a player's class takes, in a process that is confined as the player is."""
    assert player.bot is not None
    if (source := player.bot.source) is not None:
        return keywords_of(source) if isinstance(source, type) else Keywords()
    probe = [sys.executable, "-P", "-m", "entrant.arena.keyword_probe", player.bot.bot]
    with closing(start_process(player, probe)) as process:
        try:
            if reply := process.receive(now() + _LOAD_SECONDS):
                named, open_ended = json.loads(reply[0])
                return Keywords(dict(named), bool(open_ended))
            fault = f"its class did not load within {_LOAD_SECONDS:g} s"
        except (PeerError, ValueError, TypeError) as error:
            fault = f"its class did not load: {error}"
    raise InputError(process.take_stderr().strip().rpartition("entrant: ")[2] or fault)


def _code_of(player: Player) -> bytes:
    """Join the Python sources that a player is made of."""
    own = [path for path in player.files if path != player.folder or path == player.submission]
    return b"\n".join(source.read_bytes() for path in own for source in python_sources(path))


def _give_to_class(
    game: str, player: Player, config: BotConfig, options: Options
) -> tuple[Options, list[str]]:
    keywords, protocol = _class_keywords(player), SERVER.of(game).options
    taken = {
        key: text
        for key, text in options.items()
        if key in keywords.named or (keywords.open_ended and key.lower() not in protocol)
    }
    for key, text in taken.items():
        keywords.value(key, text)
    _set_bot(game, player, config._replace(model_options={**config.model_options, **taken}))
    return {key: text for key, text in options.items() if key not in taken}, list(keywords.named)


def _set_bot(game: str, player: Player, config: BotConfig) -> None:
    old, player.bot = player.bot, config
    assert old is not None
    if player.in_process:
        player.in_process = partial(line_responder, game, config)
        return
    if (config.bot, config.model) != (old.bot, old.model):
        kept = [word for word in player.command if not word.startswith(("--bot=", "--model="))]
        model = [f"--model={config.model}"] if config.model else []
        player.command = [*kept, f"--bot={config.bot}", *model]
    player.command += [f"--model-option={key}={text}" for key, text in config.model_options.items()]
    for flag, name in CONTROLS.items():
        if getattr(config, name) != getattr(old, name):
            player.command.append(f"--{flag}={getattr(config, name)}")


def _give_to_server(game: str, player: Player, options: Options) -> tuple[Options, list[str]]:
    """Put into the player's URL the options that the server's ``open`` takes."""
    from entrant.protocol.host.addresses import find_token
    from entrant.protocol.rpc.client import Client

    flag = f"--model={game} "
    at = next(at for at, word in enumerate(player.command) if word.startswith(flag))
    url = player.command[at].removeprefix(flag)
    address, fields = parse_url(url)
    place = url[len(SCHEME) :].partition("?")[0].partition("/")[0]
    try:
        client = Client(address, find_token())
        with client.connection:
            client.connection.settimeout(_LOAD_SECONDS)
            known = list(client.call("games")[game]["options"])
            fields |= {key.lower(): text for key, text in options.items() if key.lower() in known}
            url = f"{SCHEME}{place}?{urlencode(fields, quote_via=url_quote)}"
            client.call("open", game, parse_url(url)[1])  # which refuses a bad value
    except PeerError as error:
        raise InputError(f"{address} {error}") from None
    except (LookupError, TypeError):
        raise InputError(f"{address} lists no options for {game}") from None
    player.command[at] = flag + url
    return {key: text for key, text in options.items() if key.lower() not in known}, known


def _give_to_our_protocol(game: str, player: Player, options: Options) -> Options:
    """Return the options that our engine does not take in the game's protocol."""
    protocol = SERVER.of(game).options
    for key, text in options.items():
        if key.lower() in protocol:
            checked_value(key, protocol[key.lower()], text)
            player.options[key] = text
    return {key: text for key, text in options.items() if key.lower() not in protocol}


def _give_to_program(game: str, player: Player, options: Options, warn: Warn) -> None:
    """Pass options to a player that is a command or a bundle.

    A command or a bundle that is our engine takes flags, and itself refuses a wrong one.
    """
    if placed := {key: text for key, text in options.items() if takes_in_command(player, key)}:
        usual = player.parameters or given_parameters(player.variables.get(PARAMETERS_VARIABLE))
        player.parameters = {**usual, **{key: value_of(text) for key, text in placed.items()}}
        options = {key: text for key, text in options.items() if key not in placed}
    manifest = manifest_of(player.submission) if player.submission else {}
    packed = manifest.get("parameters")
    if isinstance(packed, dict) and OWN_PARAMETERS_VARIABLE not in player.variables:
        player.parameters = packed | dict(player.parameters or {})
    words = "\n".join(player.command)
    ours = not manifest.get("script") if manifest else _OUR_ENGINE.search(words)
    if ours := ours and SERVER.exists(game):
        options = _give_to_our_protocol(game, player, options)
    bots = [str(manifest.get("bot")), *(word.removeprefix("--bot=") for word in player.command)]
    if ours and not player.ours and not any(map(is_class_spec, bots)):  # a host takes no flags
        player.command += [
            f"--{key.lower()}={text}" if key.lower() in CONTROLS else f"--model-option={key}={text}"
            for key, text in options.items()
        ]
    elif not ours and DRIVER.exists(game):
        player.options |= options
    elif options:
        _give_as_parameters(player, options, warn)


def _give_as_parameters(player: Player, options: Options, warn: Warn) -> None:
    """Pass options in the file that ENTRANT_PARAMS names.

    Nothing shows whether a program reads a key, so the user is warned of each key that its code
    does not mention.
    """
    usual = player.parameters or given_parameters(player.variables.get(PARAMETERS_VARIABLE))
    player.parameters = {**usual, **{key: value_of(text) for key, text in options.items()}}
    code = _code_of(player)
    words = set(re.findall(rb"[\w-]+", code)) if PARAMETERS_VARIABLE.encode() in code else set()
    if doubtful := [quote(key) for key in options if key.encode() not in words]:
        warn(
            f"{player.name} gets {', '.join(doubtful)} only in the file that "
            f"{PARAMETERS_VARIABLE} names; whatever it does not read there is ignored"
        )
