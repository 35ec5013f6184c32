"""What earlier releases offered and nothing here uses. ``base/old_names.py`` points to it."""

from entrant.base.registry import GAMES as _GAMES

GAMES = {game: f"entrant.build.contests.{game}" for game in _GAMES.built_in}
