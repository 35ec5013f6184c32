"""Each game's catalogue: its built-in bots, its kinds of model, and which bot plays which."""

import os
from collections.abc import Callable, Collection, Mapping
from importlib import import_module
from typing import Any, NamedTuple, cast

from entrant.base.errors import InputError, WrongGameError
from entrant.base.registry import Part
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.model import Model
from entrant.bots.settings import Setting, check_choices
from entrant.bots.user import is_class_spec, load_user_bot

Options = Mapping[str, str]  # as given by --model-option
Facts = dict[str, object]
# Among the facts: the options under which a net works, and whether it plays only with them.
FOUND_OPTIONS, NEEDS_OPTIONS = "found_options", "needs_options"
Exporter = Callable[[str, str, Options], None]  # takes the file to read and the file to write


class ModelFreeBot(NamedTuple):
    """A built-in bot that takes no model file, and no options but its ``settings``."""

    make: Callable[[BotConfig], Bot[Any, Any]]
    settings: Mapping[str, Setting] = {}


class ModelBot(NamedTuple):
    """A built-in bot that plays a model file. Each ``Kind`` says whether and how it does."""

    shipped: str  # the path of the model that it plays unless it is given another
    refusal: str = "the {bot} bot does not play the kind {kind}"


class ModelFile(NamedTuple):
    """A file whose header has been checked, and so whose kind is known."""

    path: str
    kind: str
    content: Any = None  # a Model if it has a JSON form, or else whatever its Kind expects


class Kind(NamedTuple):
    """Says what can be done with one kind of model. Each function checks the file's content."""

    bots: Mapping[str, Callable[[ModelFile, BotConfig], Bot[Any, Any]]]  # the best first
    describe: Callable[[ModelFile, Options], Facts]
    load: Callable[[ModelFile, Options], Model]  # gives its JSON form, with the options kept in it
    settings: Callable[[ModelFile, str], Mapping[str, Setting]] = lambda file, bot: {}
    conventions: Collection[str] = ()  # the options that say how to read such a model
    # Says why a model that loads may still be read wrongly, for a match to warn of.
    doubt: Callable[[ModelFile, Options], str | None] = lambda file, options: None


class Catalogue:
    """Holds a game's built-in bots and its kinds of model.

    A game that has no models gives only its bots::

        Catalogue("Connect Four", {"default": ModelFreeBot(Tree, SETTINGS), "random": RANDOM})
    """

    own_classes = False  # whether make_builtin loads users' classes too, since not all are bots

    def __init__(
        self,
        title: str,
        bots: Mapping[str, ModelBot | ModelFreeBot],
        kinds: Mapping[str, Kind | str] = {},
        read: Callable[[str], ModelFile] | None = None,
        *,
        levels: Collection[str] = (BotConfig().level,),
        exports: Mapping[str, Exporter] = {},
        suffixes: tuple[str, ...] = (),
        first_model: str | None = None,
    ) -> None:
        """Describe a game's built-in bots and its kinds of model.

        ``read`` opens a file of one of the ``kinds``, and raises WrongGameError for others'.

        A kind that is given as ``"module:NAME"`` is imported only when a file of it is opened.
        """
        default = bots["default"]
        self.bots = tuple(bots)
        self.default_model = default.shipped if isinstance(default, ModelBot) else None
        self.first_model = first_model  # ``default``'s in the first release, if it has another now
        self.kinds = kinds
        self.levels = levels
        self.exports = exports  # what writes other programs' files, by their suffix
        self.suffixes = suffixes  # what a player's file may end in, beyond every game's suffixes
        self._title, self._bots, self._read = title, bots, read

    def make_builtin(self, config: BotConfig) -> Bot[Any, Any]:
        """Build a built-in bot. ``default`` plays any model, as its kind's best bot does."""
        check_choices(config, self._title, self.bots, self.levels)
        bot = self._bots[config.bot]
        if isinstance(bot, ModelFreeBot):
            if config.model or (config.model_options and not bot.settings):
                raise InputError(f"the {config.bot} bot takes no model")
            return bot.make(config)
        file, name = self._model_of(config, bot)
        return self._kind(file).bots[name](file, config)

    def load_model(self, path: str, options: Options | None = None) -> Model:
        """Read and check a model in any format, and return its JSON form with ``options`` in it."""
        file = self._open(path)
        return self._kind(file).load(file, options or {})

    def describe_model(self, path: str, options: Options | None = None) -> Facts:
        """Check any file that ``--model`` takes, and say what it holds and which bots play it."""
        file = self._open(path)
        kind = self._kind(file)
        return {**kind.describe(file, options or {}), "bots": list(kind.bots)}

    def conventions(self, path: str) -> Collection[str]:
        """List the options that say how to read a model."""
        return self._kind(self._open(path)).conventions

    def doubt(self, path: str, options: Options) -> str | None:
        """Say why a model may be read wrongly under these options, if there is a sign of that."""
        file = self._open(path)
        return self._kind(file).doubt(file, options)

    def settings(self, model: str | None = None, bot: str = "default") -> dict[str, Setting]:
        """Return a bot's settings. Their defaults are those of the model file that it plays."""
        check_choices(config := BotConfig(bot, model), self._title, self.bots, [config.level])
        found = self._bots[bot]
        if isinstance(found, ModelFreeBot):
            if model:
                raise InputError(f"the {bot} bot takes no model")
            return dict(found.settings)
        file, name = self._model_of(config, found)
        return dict(self._kind(file).settings(file, name))

    def option_keys(self, model: str | None = None, bot: str = "default") -> list[str]:
        """List the model options that a bot takes: its settings, and its model's conventions."""
        keys, found = list(self.settings(model, bot)), self._bots[bot]
        if isinstance(found, ModelBot):
            keys += self._kind(self._open(model or found.shipped)).conventions
        return keys

    def _model_of(self, config: BotConfig, bot: ModelBot) -> tuple[ModelFile, str]:
        """Open a bot's model, and name the one of its kind's bots that plays it."""
        file = self._open(config.model or bot.shipped)
        players = self._kind(file).bots
        if config.bot in players:
            return file, config.bot
        if config.bot == "default":
            return file, next(iter(players))
        raise InputError(f"{file.path}: {bot.refusal.format(bot=config.bot, kind=file.kind)}")

    def _kind(self, file: ModelFile) -> Kind:
        if isinstance(kind := self.kinds[file.kind], Kind):
            return kind
        module, _, name = kind.partition(":")
        return cast(Kind, getattr(import_module(module), name))

    def _open(self, path: str) -> ModelFile:
        if self._read is None:
            raise WrongGameError(f"{path}: {self._title} has no models")
        return self._read(path)


CATALOGUE = Part("catalogue", Catalogue, "entrant.bots.{}.catalogue", "bots")


def _random_bot(config: BotConfig) -> Bot[Any, Any]:
    from entrant.bots.random_bot import make_random_bot

    return make_random_bot(config)


RANDOM = ModelFreeBot(_random_bot)  # for any game whose state has legal_moves()


def file_stem(path: str) -> str:
    """Return the name that a model or a program goes by."""
    return os.path.splitext(os.path.basename(path).removesuffix(".gz"))[0]


def catalogue(game: str) -> Catalogue:
    """Return a game's catalogue. Raises InputError if it is unknown or has no bots."""
    return CATALOGUE.of(game)


def make_bot(game: str, config: BotConfig) -> Bot[Any, Any]:
    """Build the bot, or raise InputError with the reason why it cannot play."""
    if is_class_spec(config.bot) and not catalogue(game).own_classes:
        return load_user_bot(config)
    return catalogue(game).make_builtin(config)
