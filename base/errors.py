"""The errors that entrant reports as one line, with no traceback."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Choice = TypeVar("Choice")
Result = TypeVar("Result")

QUOTE_CHARS = 60


class EntrantError(Exception):
    """The base of entrant's errors, whose messages are complete for a user.

    The traceback of a user's own code goes in a note (``add_note``), which a command shows first.
    """

    status = 2  # with which a command exits


class InputError(EntrantError, ValueError):
    """A bad argument, command or file."""


class IllegalMoveError(InputError):
    """A move that is misspelt or against the rules."""


class RulesError(InputError):
    """The rules of a plug-in's game raised an exception, or gave an answer that is not allowed."""


class WrongGameError(InputError):
    """A file that is not this game's, and may be another's."""


class RunError(InputError):
    """A run that cannot go on though its input was good, as when its workers are lost."""


class EngineError(EntrantError):
    """An engine that is being driven refused a command, or broke its protocol."""

    status = 1


class EngineTerminatedError(EngineError):
    """An engine that is being driven has exited, or was closed."""


class CheckFailedError(EntrantError):
    """The input was readable, but the thing checked is wrong."""

    status = 1


def quote(text: object) -> str:
    """Show a user's text inside a message: short, on one line, with backslashes left alone."""
    shown = str(text)
    if len(shown) > QUOTE_CHARS:
        shown = shown[:QUOTE_CHARS] + "..."
    return f"'{printable(shown)}'"


def printable(text: str) -> str:
    """Replace line breaks, terminal escapes and other control characters."""
    return text if text.isprintable() else "".join(c if c.isprintable() else "?" for c in text)


def first_accepted(attempt: Callable[[Choice], Result], choices: Iterable[Choice]) -> Result:
    """The result for the first choice that raises no WrongGameError; else all those as one."""
    refusals = []
    for choice in choices:
        try:
            return attempt(choice)
        except WrongGameError as error:
            refusals.append(str(error))
    raise InputError("; ".join(dict.fromkeys(refusals)))


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Puts the place before an error's message, and keeps its type."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


@contextmanager
def reading(place: str) -> Iterator[None]:
    """Turns a missing or misshapen field into an error that names the place."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except KeyError as error:
        raise InputError(f"{place}: the field {error} is missing") from None
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError(f"{place}: a field has the wrong form") from None
