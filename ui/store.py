"""Keeps the page's games and analyses on disk, so that they outlast the page and the server."""

import json
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from entrant.base import formats
from entrant.base.errors import InputError, naming, quote
from entrant.base.files import make_folder, read_json_object, write_atomically

FORMAT = "entrant-kept-game"
MAX_LISTED = 200
_ID = "[0-9a-f]{12}"

Fields = dict[str, Any]


class Store:
    """Stores a file for each game. Only the page interprets a game's ``content``."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self, key: str) -> Fields:
        path = self._path(key)
        if not path.is_file():
            raise InputError("that game is no longer kept")
        fields = read_json_object(path)
        with naming(str(path)):
            if fields.get("format") != FORMAT or not isinstance(fields.get("summary"), dict):
                raise InputError("not a game that the web app has kept")
            return formats.KEPT_GAME.upgrade(fields) | {"key": key}

    def write(self, key: str, stamps: Sequence[str], summary: Fields, content: Fields) -> str:
        """Store a game, and return its key. ``stamps`` mark the page's last version and this one.

        If another page has changed the game meanwhile, both versions are kept, under two keys.
        """
        if self._path(key).exists() and self.read(key).get("stamp") not in stamps:
            key = secrets.token_hex(6)
        fields = {"format": FORMAT, "version": formats.KEPT_GAME.version, "stamp": stamps[-1]}
        make_folder(self.folder)
        text = json.dumps(fields | {"summary": dict(summary), "content": content})
        write_atomically(self._path(key), text, durable=False)
        return key

    def remove(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def latest(self, count: int = MAX_LISTED) -> list[Fields]:
        """Sum up the games that changed last, the newest first. A damaged one has a ``fault``."""
        times = {}
        for path in self.folder.glob("*.json"):
            with suppress(OSError):
                if re.fullmatch(_ID, path.stem):
                    times[path.stem] = path.stat().st_mtime
        newest = sorted(times, key=times.__getitem__, reverse=True)[: min(count, MAX_LISTED)]
        return [self._summary(key) | {"key": key, "time": times[key]} for key in newest]

    def _summary(self, key: str) -> Fields:
        try:
            return dict(self.read(key)["summary"])
        except InputError as error:
            return {"fault": str(error)}

    def _path(self, key: str) -> Path:
        if not re.fullmatch(_ID, key):
            raise InputError(f"{quote(key)} names no game")
        return self.folder / f"{key}.json"
