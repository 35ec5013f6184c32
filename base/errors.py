"""The errors that entrant reports as one line, with no traceback."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

Choice = TypeVar("Choice")
Result = TypeVar("Result")

QUOTE_CHARS = 60
# The libraries that read files for entrant. An exception in one is no fault of a user's code.
_READERS = ("google", "msgpack", "numpy", "onnx", "onnxruntime", "torch", "zstandard")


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
    """Return the result of the first choice that raises no WrongGameError.

    If all of them do, their messages are joined in one InputError.
    """
    refusals = []
    for choice in choices:
        try:
            return attempt(choice)
        except WrongGameError as error:
            refusals.append(str(error))
    raise InputError("; ".join(dict.fromkeys(refusals)))


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Put the place before the message of any InputError in the block, and keep its type."""
    try:
        yield
    except InputError as error:
        raise _with_notes(type(error)(f"{place}: {error}"), error) from None


@contextmanager
def reading(place: str) -> Iterator[None]:
    """Turn a missing or misshapen field into an error that names the place.

    An exception in a user's code that is called meanwhile is no such field, and is shown as it is.
    """
    try:
        yield
    except InputError as error:
        raise _with_notes(InputError(f"{place}: {error}"), error) from None
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        if failure := users_failure(error):
            raise _with_notes(InputError(f"{place}: {failure}"), failure) from None
        if isinstance(error, KeyError):
            raise InputError(f"{place}: the field {error} is missing") from None
        raise InputError(f"{place}: a field has the wrong form") from None


@contextmanager
def showing_users_failures() -> Iterator[None]:
    """Turn an exception in a user's code into an error that carries the user's own traceback."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise users_failure(error) or error from None


def users_failure(error: BaseException) -> InputError | None:
    """Describe an exception that a context manager has caught, if a user's code raised it.

    The message has the place in that code, and a note has the traceback from where it was entered.
    """
    import traceback

    entry = error.__traceback__
    for _ in "the manager", "the block that it guards":
        entry = entry and entry.tb_next
    while entry and _is_ours(entry.tb_frame.f_globals):
        entry = entry.tb_next
    if not entry or _package(entry.tb_frame.f_globals) in _READERS:
        return None
    file = entry.tb_frame.f_code.co_filename
    *_, line = (n for frame, n in traceback.walk_tb(entry) if frame.f_code.co_filename == file)
    failure = InputError(f"{file}: line {line}: {type(error).__name__}: {error}")
    failure.add_note("".join(traceback.format_exception(type(error), error, entry)).rstrip())
    return failure


def _package(names: Mapping[str, object]) -> str:
    return str(names.get("__name__", "entrant")).partition(".")[0]  # compiled frames have none


def _is_ours(names: Mapping[str, object]) -> bool:
    """Tell whether a frame with these globals is entrant's or Python's."""
    package = _package(names)
    if package == "entrant":  # a user's file is loaded under such a name too, but in no package
        return names.get("__package__") != ""
    return package in sys.stdlib_module_names or package.startswith("namedtuple_")


def _with_notes(error: InputError, source: BaseException) -> InputError:
    for note in getattr(source, "__notes__", ()):
        error.add_note(note)
    return error
