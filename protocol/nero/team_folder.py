"""The one folder in which clients may save and load teams."""

import os

from entrant.base.errors import InputError, quote
from entrant.bots.nero.team_file import is_only_team, save_team
from entrant.bots.nero.teams import Team


class TeamFolder:
    def __init__(self, folder: str) -> None:
        if not os.path.isdir(folder):
            raise InputError(f"{folder}: no such folder")
        self.folder = os.path.realpath(folder)

    def locate(self, path: str) -> str:
        """Resolve a path, links included, and refuse it if it leads out of the folder."""
        try:
            real = os.path.realpath(os.path.join(self.folder, path))
            inside = os.path.commonpath([self.folder, real]) == self.folder
        except ValueError:
            inside = False
        if not inside:
            raise InputError(f"{quote(path)} is outside {self.folder}, where teams are kept")
        if os.path.lexists(real) and not os.path.isfile(real):
            raise InputError(f"{quote(path)} is not a file")
        return real

    def save(self, path: str, team: Team) -> None:
        real = self.locate(path)
        if os.path.exists(real) and not is_only_team(real):
            raise InputError(f"{real}: this file is not a team, so it is not overwritten")
        save_team(real, team)
