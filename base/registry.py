"""Names each game and contest once, and finds those that other packages add.

A layer declares a ``Part``: the contract for what it needs of a game. The game's module for that
part is imported when it is first needed, so an engine loads nothing of any other game or layer.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from importlib import import_module, util
from typing import Any, Generic, NamedTuple, TypeVar

from entrant.base.errors import InputError, printable, quote
from entrant.base.rules import Rules

Entry = TypeVar("Entry")
Contract = TypeVar("Contract")

PLAIN = "plain"  # each layer's folder for the games that give only their rules


class Game(NamedTuple):
    """Registers a game with entrant, under its ``name``.

    Another package names one of these in the entry point group ``entrant.games``, with ``rules``, a
    ``package`` of parts, or both::

        GAME = Game("connect4", "Connect Four", rules=ConnectFour)

    A ``family`` is no game itself, but stands for every ``NAME:MEMBER``. The ``for_game`` of each
    part gets the member, and raises InputError if there is none of that name.
    """

    name: str  # as on the command line, and as the entry point is named
    title: str
    turn_based: bool = True  # otherwise all its seats act at once
    rules: Callable[[], Rules] | None = None  # makes the start of a game written in plain Python
    package: str | None = None  # has a module for each part, named as the part is
    family: bool = False

    @property
    def member(self) -> str:
        """What follows the family's name, if the game is a member of one."""
        return self.name.partition(":")[2]


class Registry(Generic[Entry]):
    """Holds built-in entries by name, and adds those of an entry point group.

    Entry points are read only for an unknown name or a listing, since reading them is slow.
    """

    def __init__(
        self, noun: str, group: str, kind: type[Entry], built_in: Mapping[str, Entry]
    ) -> None:
        self.built_in = built_in
        self._noun, self.group, self._kind = noun, group, kind
        self._added: dict[str, Entry] = {}

    def __contains__(self, name: object) -> bool:
        return name in self.built_in or name in self._added or name in self._entry_points()

    def __iter__(self) -> Iterator[str]:
        """Yield every name, the built-in ones first. No plug-in is imported."""
        yield from self.built_in
        yield from sorted({*self._added, *self._entry_points()}.difference(self.built_in))

    def __getitem__(self, name: str) -> Entry:
        """Return an entry. Raises InputError if it is unknown or its plug-in is broken."""
        if name in self.built_in:
            return self.built_in[name]
        if name not in self._added:
            self._added[name] = self._load(name)
        return self._added[name]

    def working(self) -> Iterator[Entry]:
        """Yield every entry, the built-in ones first, and pass over broken plug-ins."""
        for name in self:
            try:
                yield self[name]
            except InputError:
                continue

    def _entry_points(self) -> dict[str, Any]:
        from importlib.metadata import entry_points

        return {point.name: point for point in entry_points(group=self.group)}

    def _known(self) -> Iterable[str]:
        return self

    def _load(self, name: str) -> Entry:
        if (point := self._entry_points().get(name)) is None:
            known = ", ".join(self._known())
            raise InputError(f"{quote(name)} is not a {self._noun}; they are {known}")
        entry = _from_plug_in(name, point.load)
        if not isinstance(entry, self._kind) or getattr(entry, "name", None) != name:
            expected = f"a {self._kind.__name__} named {quote(name)}"
            raise InputError(f"the plug-in for {name} is broken: {point.value} is not {expected}")
        return entry


class Games(Registry[Game]):
    """The registry of games, which also has families, and hosted games with outside rules."""

    def __init__(self, built_in: Sequence[Game], hosted: Sequence[Game]) -> None:
        super().__init__("game", "entrant.games", Game, {game.name: game for game in built_in})
        self.hosted = {game.name: game for game in hosted}

    def __contains__(self, name: object) -> bool:
        stem = entry_name(name) if isinstance(name, str) else name
        return stem in self.hosted or super().__contains__(stem)

    def __iter__(self) -> Iterator[str]:
        """Yield the names of the games and of plug-ins' families. No hosted one is among them."""
        return (name for name in super().__iter__() if name not in self.hosted)

    def __getitem__(self, name: str) -> Game:
        stem, colon, member = name.partition(":")
        entry = self.hosted.get(stem) or super().__getitem__(stem if stem in self else name)
        if not colon:
            return entry
        if not entry.family:
            raise InputError(f"{quote(name)} is not a game, since {stem} is no family of games")
        if not member.replace("_", "").replace("-", "").replace(".", "").isalnum():
            raise InputError(f"{quote(name)} is not a game; write {stem}:NAME")
        return entry._replace(name=name, title=f"{entry.title}: {member}", family=False)

    def families(self, *, plug_ins: bool = True) -> list[Game]:
        """List the families. Leaving out the plug-ins' saves reading the entry points."""
        entries = (*self.hosted.values(), *(self.working() if plug_ins else ()))
        return [entry for entry in entries if entry.family]

    def is_ours(self, name: str) -> bool:
        """Tell whether a game comes with entrant, and not from a plug-in."""
        return name in self.built_in or entry_name(name) in self.hosted

    def _known(self) -> Iterable[str]:
        return [*self, *(spelt(game) for game in self.hosted.values())]


def entry_name(game: str) -> str:
    """Return the name under which a game is registered: its own, or its family's."""
    return game.partition(":")[0]


def spelt(game: Game) -> str:
    """Write a game's name as a list of choices would."""
    return f"{game.name}:NAME" if game.family else game.name


def _from_plug_in(name: str, load: Callable[[], Any], *, may_refuse: bool = False) -> Any:
    try:
        with redirect_stdout(sys.stderr):  # stdout may be a protocol's, or hold JSON
            return load()
    except (Exception, SystemExit) as error:
        if may_refuse and isinstance(error, InputError):
            raise
        cause = printable(f"{type(error).__name__}: {error}")
        raise InputError(f"the plug-in for {name} is broken: {cause}") from error


GAMES = Games(
    built_in=[
        Game("hive", "Hive"),
        Game("gomoku", "Gomoku"),
        Game("halite", "Halite III", turn_based=False),
        Game("kore", "Kore 2022", turn_based=False),
        Game("nero", "NERO", turn_based=False),
    ],
    hosted=[
        Game("kaggle", "Kaggle", turn_based=False, family=True),
        Game("custom", "Any game with a referee command", turn_based=False),
    ],
)

# build/targets.py makes the registry of contests, as their contract belongs to that layer.
CONTEST_NAMES = (
    *("gomocup", "kaggle", "halite"),
    *("windows", "linux", "linux-arm64", "macos", "macos-intel"),
    "single-file",
)


class Part(Generic[Contract]):
    """Loads what one layer needs of a game, as an instance of ``contract``.

    A game of ours has it in the module ``home``, with its name or its family's filled in. A plug-in
    has it in ``PACKAGE.NAME``, or else gets the one in the folder ``plain`` if it has ``rules``.
    That module holds the part as ``NAME`` in capitals, or makes it with ``for_game(game)``.
    """

    def __init__(self, name: str, contract: Callable[..., Contract], home: str, lack: str) -> None:
        """Declare a part. ``lack`` completes the message "GAME has no ..."."""
        self.name = name
        self._home, self._lack = home, lack
        self._contract: Any = contract  # a class, which may be abstract
        self._loaded: dict[Game, Contract] = {}

    def of(self, game: str) -> Contract:
        """Return the game's part. Raises InputError if it has none, or its plug-in is broken."""
        if (entry := GAMES[game]).family:
            raise InputError(f"{game} is a family of games; name one, as in {spelt(entry)}")
        return self._of(entry)

    def of_family(self, name: str) -> Contract:
        """Return a part that is the same for all the members of a family."""
        return self._of(GAMES[name])

    def of_families(self, *, plug_ins: bool = True) -> Iterator[tuple[str, Contract]]:
        """Yield each family's name and such a part, if it has one that loads."""
        for entry in GAMES.families(plug_ins=plug_ins):
            with suppress(InputError):
                yield entry.name, self._of(entry)

    def choices(self) -> list[str]:
        """List what a command that needs this part takes: the games, and then the families."""
        others = dict.fromkeys([*GAMES.hosted.values(), *GAMES.families()])
        return [*self.games(), *(spelt(each) for each in others if self._module(each))]

    def _of(self, entry: Game) -> Contract:
        if entry not in self._loaded:
            self._loaded[entry] = self._load(entry)
        return self._loaded[entry]

    def exists(self, game: str) -> bool:
        """Tell whether the game has this part, without loading it."""
        return self._module(GAMES[game]) is not None

    def games(self) -> Iterator[str]:
        """Yield the games whose part loads, the built-in ones first."""
        for game in GAMES:
            try:
                if self.exists(game) and (game in GAMES.built_in or self.of(game) is not None):
                    yield game
            except InputError:
                continue

    def _module(self, game: Game) -> str | None:
        if GAMES.is_ours(game.name):
            return _present(self._home.format(entry_name(game.name)))
        own = f"{game.package}.{self.name}"
        if game.package and _from_plug_in(game.name, lambda: util.find_spec(own)):
            return own
        return _present(self._home.format(PLAIN)) if game.rules else None

    def _load(self, game: Game) -> Contract:
        if (name := self._module(game)) is None:
            raise InputError(f"{game.name} has no {self._lack}")

        def load() -> Contract:
            module = import_module(name)
            make = getattr(module, "for_game", None)
            part: Contract = make(game) if make else getattr(module, self.name.upper())
            if not isinstance(part, self._contract):
                raise TypeError(f"the part in {name} is not a {self._contract.__name__}")
            return part

        if GAMES.is_ours(game.name):
            return load()
        loaded: Contract = _from_plug_in(game.name, load, may_refuse=bool(game.member))
        return loaded


def _present(module: str) -> str | None:
    try:
        return module if util.find_spec(module) else None
    except ModuleNotFoundError:  # its folder is absent too
        return None
