"""The files of a game that another package adds, as the bundle's engine will look for them."""

from importlib.metadata import entry_points

from entrant.base.registry import GAMES, entry_name
from entrant.build.making.imports import top
from entrant.build.making.user_files import installed_files
from entrant.build.tools import Files


def plug_in_files(game: str) -> Files:
    """Return the package of a game, and a record of its entry point. A built-in game has none."""
    if GAMES.is_ours(game):
        return {}
    files: Files = {}
    for point in entry_points(group=GAMES.group, name=entry_name(game)):
        for module in {top(point.module), top(GAMES[game].package or point.module)}:
            files |= installed_files(module)
        texts = {
            "METADATA": f"Metadata-Version: 2.1\nName: {top(point.module)}\nVersion: 0\n",
            "entry_points.txt": f"[{point.group}]\n{point.name} = {point.value}\n",
        }
        files |= {f"{top(point.module)}-0.dist-info/{k}": v.encode() for k, v in texts.items()}
    return files
