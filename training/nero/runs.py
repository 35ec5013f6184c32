"""What both ways of training a team share."""

import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from entrant.base.errors import InputError
from entrant.bots.interface import BotConfig
from entrant.bots.user import is_class_spec, user_class
from entrant.training.run import Chart

BEST = "best.json"
MEAN_FITNESS, BEST_FITNESS, SPECIES = "mean fitness", "best fitness", "species"


def chart(unit: str) -> Chart:
    return Chart(unit, [[MEAN_FITNESS, BEST_FITNESS], [SPECIES]])


@contextmanager
def reporting_user_errors(teams: Iterable[object]) -> Iterator[None]:
    """Turn an exception in a user's team into one line, with its place in that code."""
    users = [team for team in teams if isinstance(team, BotConfig) and is_class_spec(team.bot)]
    try:
        yield
    except (Exception, SystemExit) as error:
        if not users or isinstance(error, InputError):
            raise
        modules = {user_class(team).__module__ for team in users}
        places = [
            f"{frame.f_code.co_filename}: line {line}"
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_globals.get("__name__") in modules
        ]
        place = places[-1] if places else ", ".join(team.bot for team in users)
        raise InputError(f"{place}: {type(error).__name__}: {error}") from None
