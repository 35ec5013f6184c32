"""Makes an environment of kaggle-environments, and says what its specification holds."""

import random
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from functools import cache
from importlib import import_module
from io import StringIO
from threading import RLock
from types import SimpleNamespace
from typing import Any, NamedTuple

from entrant.base.errors import InputError, printable
from entrant.protocol.kaggle.episodes import OVERAGE, Json
from entrant.protocol.kaggle.package import package, registered

FAMILY = "kaggle"
MAX_SEED = 2**31 - 1
SEED_KEYS = ("seed", "randomSeed")
_SOUND_SCHEMAS: set[str] = set()
_ONE_GAME = RLock()  # since threads share the global generators, and an interpreter's own globals


class Specification(NamedTuple):
    """What a match needs to know of an environment."""

    name: str
    seats: tuple[int, ...]  # the default comes first
    agents: tuple[str, ...]
    settings: Json  # the schema of each key of its configuration
    defaults: Json  # its configuration, once a game has begun with none given
    overage: float
    seed_key: str | None

    @property
    def hides_seed(self) -> bool:
        """Whether agents on Kaggle, where the environment picks the seed, are not told it."""
        return self.seed_key is not None and self.defaults.get(self.seed_key) is None


@cache
def specification(name: str) -> Specification:
    """Read an environment's seats, settings and built-in agents.

    Raises InputError if the environment is unknown, or cannot run here.
    """
    agents = tuple(registered(name)["agents"] or ())
    with refereeing(), blaming(f"the environment {name} does not run here"):
        env = make(name, {})
        said = "\n".join(log.get("stdout", "") for logs in env.logs for log in logs)
        if missing := re.search(r"No module named \S+", said):  # some only say so, and go on
            raise ModuleNotFoundError(missing[0])
    seats = sorted(env.specification.agents, key=lambda count: (count == 1, count))
    settings = dict(env.specification.configuration)
    return Specification(
        name,
        tuple(seats),
        agents,
        settings,
        dict(env.configuration),
        env.state[0].observation.get(OVERAGE, 0),
        next((key for key in SEED_KEYS if key in settings), None),
    )


def make(name: str, configuration: Mapping[str, Any]) -> Any:
    registered(name)
    with redirect_stdout(StringIO()):
        return package().make(name, dict(configuration))


def given(configuration: Mapping[str, Any]) -> Json:
    """Leave out what an environment has cleared, which its schema may not take back."""
    return {key: value for key, value in configuration.items() if value is not None}


def start(
    name: str,
    configuration: Mapping[str, Any],
    seats: int,
    seed: int | None,
    chance: int | None = None,
) -> Any:
    """Begin a game. Call it, and play, within ``refereeing``.

    The global generators, from which some environments draw, get ``chance``, or else ``seed``.
    """
    key, chance = specification(name).seed_key, seed if chance is None else chance
    _seed_generators(chance)
    env = make(name, given({**configuration, **({key: seed} if key else {})}))
    _seed_generators(chance)
    env.reset(seats)
    return env


def _seed_generators(seed: int | None) -> None:
    import numpy

    random.seed(seed)
    numpy.random.seed(seed)


def generators() -> tuple[object, ...]:
    """Return a value that changes whenever a global generator is drawn from."""
    import numpy

    _, words, *rest = numpy.random.get_state()
    return random.getstate(), bytes(words), rest  # type: ignore[arg-type]


@contextmanager
def own_randomness() -> Iterator[None]:
    """Leave the global generators as they were, for the program that has called us."""
    import numpy

    ours, numpys = random.getstate(), numpy.random.get_state()
    try:
        yield
    finally:
        random.setstate(ours)
        numpy.random.set_state(numpys)


@contextmanager
def refereeing() -> Iterator[None]:
    """Play one game at a time, with ``own_randomness``, and check each schema only once.

    The package checks the schema again with every action, which is most of a light game's time.
    """
    utils = package().utils
    with _ONE_GAME, own_randomness():
        library, utils.jsonschema = utils.jsonschema, SimpleNamespace(validate=_validate)
        try:
            yield
        finally:
            utils.jsonschema = library


def _validate(value: object, schema: Json) -> None:
    """Raise what ``jsonschema.validate`` would."""
    library, text = import_module("jsonschema"), repr(schema)
    validator = library.validators.validator_for(schema)
    if not (text in _SOUND_SCHEMAS and validator(schema).is_valid(value)):
        library.validate(value, schema)
        _SOUND_SCHEMAS.add(text)


@contextmanager
def blaming(what: str) -> Iterator[None]:
    """Turn whatever an environment raises into one line that begins with ``what``."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{what}: {cause_of(error)}") from None


def cause_of(error: BaseException) -> str:
    first = str(error).strip().partition("\n")[0][:300]
    own = type(error).__module__ == package().errors.__name__
    return printable(first if own else f"{type(error).__name__}: {first}")


def refusal(env: Any, action: object) -> tuple[str | None, Any]:
    """Return why the environment's schema refuses an action, if it does, and its filled-in form."""
    utils = package().utils
    schema = {**utils.schemas.state.properties.action, **env.specification.action}
    error, filled = utils.process_schema(schema, action)
    return error, filled
