"""Every file format of ours: its version, and the migrations that read its earlier versions.

To change a format, raise its version here and add a migration from the version before.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from entrant.base.errors import InputError, quote

Fields = dict[str, Any]


class Format(NamedTuple):
    """Describes one format. Writers store ``version``; readers call ``upgrade`` or ``require``."""

    version: int
    refusal: str = "version {found}; this release reads {version}"
    # By the version that each reads. It returns the fields as the next version has them.
    migrations: Mapping[int, Callable[[Fields], Fields]] = {}

    def upgrade(self, fields: Fields) -> Fields:
        """Return a JSON object in the present version. Raises InputError if that cannot be done."""
        version = fields.get("version")
        while isinstance(version, int) and version in self.migrations:
            fields = {**self.migrations[version](fields), "version": (version := version + 1)}
        if version != self.version:
            raise self._refused(json.dumps(version))
        return fields

    def require(self, version: object) -> None:
        """Refuse any other version, for a file that is not JSON and so has no migrations."""
        if str(version) != str(self.version):
            raise self._refused(version)

    def _refused(self, found: object) -> InputError:
        return InputError(self.refusal.format(found=quote(found), raw=found, version=self.version))


MODEL = Format(1, "model version {found}; this release reads version {version}")  # JSON and ONNX
TEAM = Format(1, "team version {found}; this release reads {version}")  # the keys that we add
LEAGUES = Format(1, 'expected "format": "entrant-leagues" and "version": {version}')
BATTLE = Format(1, "battle version {found}; this release reads {version}")
GAME = Format(1, "record version {found}; this release reads {version}")  # of plain rules
REFEREE_NOTES = Format(1)
JOURNAL = Format(1, "journal version {found}; this release reads version {version}")
FALLBACKS = Format(1)  # an engine's reports, and a game's file of them
CHECKPOINT = Format(1, "checkpoint version {found}; this release reads version {version}")
EXAMPLES = Format(1, "examples of version {raw}; this release reads version {version}")
# Its version also rises if a position's key, or the meaning of an entry, changes.
HASH_TABLE = Format(1, "hash file version {found}; this release reads version {version}")
ENVIRONMENT = Format(1, "trained on version {found} of the spaces; this release has {version}")
UNFINISHED_WORK = Format(1)  # in a folder of profiles
KEPT_GAME = Format(1, "game version {found}; this release reads {version}")  # by the web app

# Only other programs read these.
RESULTS = Format(1)
PAGE = Format(1)
MANIFEST = Format(1)
