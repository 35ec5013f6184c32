"""Works out how a stored run grows: by games, by players, or into a ladder."""

import math
import os
from collections.abc import Mapping

from entrant.arena.entries import Extension, MatchConfig
from entrant.arena.match_spec import DEFAULT_GAMES, MatchSpec
from entrant.arena.planning import cycle_games, newcomers_of
from entrant.arena.rounds import games_for_newcomers
from entrant.arena.schedule import KNOCKOUT, LADDER
from entrant.arena.standings import Standings
from entrant.base.errors import InputError, naming, quote
from entrant.base.limits import MAX_MATCH_GAMES


def plan_extension(
    standings: Standings,
    spec: MatchSpec,
    games: int | None,
    arguments: Mapping[str, list[str]],
    schedule: str | None = None,
) -> Extension | None:
    """Check what is asked of a run that ``spec`` began. None means that it has been granted.

    ``arguments`` has the texts of any new ``players``, and of their own flags by name.
    """
    terms = standings.terms
    schedule = schedule or terms.schedule
    if games in (None, terms.games) and schedule == terms.schedule:
        interrupted = terms.extensions and standings.games < terms.games
        if not arguments or (interrupted and terms.extensions[-1].arguments == arguments):
            return None
    _require_growable(standings, spec, bool(arguments), schedule)
    with naming("--add"):
        newcomers = newcomers_of(spec, len(terms.names), arguments) if arguments else []
    names = [player.name for player in newcomers]
    for name in set(names) & set(terms.names):
        raise InputError(f"the run has a player named {quote(name)}; --add takes a new NAME=SPEC")
    if games is None and names:
        games = terms.games + _games_for(terms, len(names), schedule)
    if games is None or games <= terms.games:
        total = "the SPRT's cap is" if terms.sprt else "the run's total is"
        raise InputError(f"{total} {terms.games} games already, so --games must be more")
    if games < terms.games + len(names) * terms.seats:
        least = terms.games + len(names) * terms.seats
        raise InputError(f"--games counts the whole run, so to add players it is at least {least}")
    if games > MAX_MATCH_GAMES:
        raise InputError(f"a run has at most {MAX_MATCH_GAMES} games, and this would have {games}")
    return Extension(terms.games + 1, games, schedule, names, dict(arguments), os.getcwd(), {})


def unevenness(terms: MatchConfig, extended: bool) -> list[str]:
    """Return any warning that the run's games will not treat all players alike."""
    if terms.schedule in (KNOCKOUT, LADDER) or terms.games == 1:
        return []
    if not terms.balanced and min(terms.seats, terms.stages()[0].players) > 2:
        return ["this run was begun with line-ups that only rotate, which favours some players"]
    if extended and not terms.sprt and not terms.extensions[-1].names:
        cycle = cycle_games(terms.schedule, len(terms.names), terms.seats, terms.balanced)
        if cycle > terms.seats and terms.games % cycle:
            return [f"pairings play alike only if --games is a multiple of {cycle}"]
    return []


def _require_growable(standings: Standings, spec: MatchSpec, adding: bool, schedule: str) -> None:
    terms = standings.terms
    if terms.schedule == KNOCKOUT:
        raise InputError("a knockout's ties are fixed, so it takes no more games or players")
    if spec.lineup:
        raise InputError("a run with --lineup is one game, so it takes no more games or players")
    if terms.sprt and (adding or schedule != terms.schedule):
        raise InputError("an SPRT keeps the rivals and the schedule that it began with")
    if standings.stopped:
        raise InputError(f"the SPRT has ended ({standings.stopped}), so it takes no more games")
    if schedule == LADDER and terms.seats < 2:
        raise InputError("a ladder needs at least 2 seats")


def _games_for(terms: MatchConfig, newcomers: int, schedule: str) -> int:
    """Count the games that new players add to a run.

    On a ladder, each newcomer plays as many games as the others have on average.
    """
    players = len(terms.names)
    if schedule != LADDER:
        return games_for_newcomers(terms.stages(), terms.seats, terms.balanced, players + newcomers)
    counts = terms.seat_counts()
    each = max(DEFAULT_GAMES, terms.games * min(sum(counts) / len(counts) / players, 1))
    return newcomers * math.ceil(each / terms.seats) * terms.seats
