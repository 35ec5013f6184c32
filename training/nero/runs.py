"""Loads users' classes and reports their errors, for both ways of training a team."""

import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from entrant.base.errors import InputError, users_failure
from entrant.bots.interface import BotConfig
from entrant.bots.nero.catalogue import agent_class
from entrant.bots.user import is_class_spec, user_class
from entrant.training.run import Chart

BEST = "best.json"
MEAN_FITNESS, BEST_FITNESS, SPECIES = "mean fitness", "best fitness", "species"


def chart(unit: str) -> Chart:
    return Chart(unit, [[MEAN_FITNESS, BEST_FITNESS], [SPECIES]])


@contextmanager
def reporting_user_errors(teams: Iterable[object]) -> Iterator[None]:
    """Report an exception in a user's code with the user's own traceback, and its file and line.

    The traceback is left out if the failure is directly in a class among ``teams``.
    """
    users = [team for team in teams if isinstance(team, BotConfig) and is_class_spec(team.bot)]
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        failure = users_failure(error)
        if failure is None and not users:
            raise
        if failure is None:  # such as a class that lacks ``act``
            specs = ", ".join(team.bot for team in users)
            raise InputError(f"{specs}: {type(error).__name__}: {error}") from None
        modules = {user_class(team).__module__ for team in users}
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        inside = [frame.f_globals.get("__name__") in modules for frame in frames]
        direct = inside[-1] and sum(inside) == 1 and not error.__context__
        raise (InputError(str(failure)) if direct else failure) from None


def load_classes(teams: Iterable[BotConfig]) -> None:
    """Load the teams that are users' classes, so that team files can name those classes."""
    for team in teams:
        agent_class(team)
