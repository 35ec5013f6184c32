"""Writes the site's reference pages for the API, the commands and the settings, from the code."""

import inspect
import shutil
from collections.abc import Iterator
from importlib import import_module
from itertools import groupby
from pathlib import Path

from help_pages import pages_from

from entrant import envs
from entrant.base.registry import GAMES
from entrant.bots.games import catalogue
from entrant.bots.settings import Setting

SURFACE = Path(__file__).parents[2] / "tests" / "api" / "surface.txt"
CONTENTS = "```{toctree}\n:glob:\n:maxdepth: 1\n\n*\n```\n"
Pages = Iterator[tuple[str, str]]  # each page's name and its Markdown


def public_names() -> dict[str, list[str]]:
    """Return the names in each public module: the API's snapshot, and then the environments."""
    names: dict[str, dict[str, None]] = {}
    for line in SURFACE.read_text("utf-8").splitlines():
        words = line.partition("(")[0].split(".")
        depth = 4 if words[1] == "bots" else 2
        names.setdefault(".".join(words[:depth]), {})[words[depth]] = None
    names[envs.__name__] = dict.fromkeys(envs.__all__)
    return {module: list(each) for module, each in names.items()}


def is_ours(kind: type) -> bool:
    return kind.__module__.startswith("entrant.")


def api_pages() -> Pages:
    about = "These pages hold the docstring of every public name."
    guide = "[The Python API](/reference/python-api.md) is the guide to them."
    yield "api/index", f"# Every public name\n\n{about} {guide}\n\n{CONTENTS}"
    homes: dict[object, str] = {}  # a name that several modules offer is described once
    for module, names in public_names().items():
        entries, elsewhere = [f".. automodule:: {module}"], []
        for name in names:
            value = getattr(import_module(module), name)
            is_class = inspect.isclass(value) and is_ours(value)
            if not (is_class or inspect.isroutine(value)):
                entries.append(f".. py:data:: {name}\n   :value: {shortened(value)}")
            elif homes.setdefault(value, module) != module:
                elsewhere.append(f":py:obj:`~{homes[value]}.{name}`")
            elif is_class:
                members = ":members:\n   :undoc-members:\n   :show-inheritance:"
                foreign = [base.__name__ for base in value.__mro__ if not is_ours(base)]
                inherited = f":inherited-members: {', '.join(foreign)}"  # the bases to leave out
                entries.append(f".. autoclass:: {name}\n   {members}\n   {inherited}")
            else:
                entries.append(f".. autofunction:: {name}")
        if elsewhere:
            entries.insert(1, f"This module also offers {', '.join(elsewhere)}.")
        yield (
            f"api/{module}",
            "# {}\n\n```{{eval-rst}}\n{}\n```\n".format(module, "\n\n".join(entries)),
        )


def shortened(value: object) -> str:
    text = " ".join(repr(value).split())
    return text if len(text) <= 300 else f"{text[:300]} ..."


def command_pages() -> Pages:
    (_, top), *pages = pages_from([])
    about = "These pages hold what `--help` prints for each command, game and method."
    guide = "[Commands](/reference/commands.md) is the guide to them."
    listing = f"```text\n{top.format_help()}```"
    yield "commands/index", f"# Every flag\n\n{about} {guide}\n\n{listing}\n\n{CONTENTS}"
    for command, group in groupby(pages, key=lambda page: page[0].split()[1]):
        sections = [
            f"{'##' if at else '#'} {title}\n\n```text\n{parser.format_help()}```\n"
            for at, (title, parser) in enumerate(group)
        ]
        yield f"commands/{command}", "\n".join(sections)


def settings_pages() -> Pages:
    sections = [
        "# Every search setting",
        "These are the numbers that steer the built-in bots, as `entrant model settings GAME` lists"
        " them. Change one with `--model-option NAME=VALUE`, or in a match with"
        " `--option PLAYER:NAME=VALUE`. [Tuning](/how-to/tuning.md) finds values by playing games.",
    ]
    for game in GAMES.built_in:
        alike: dict[tuple[str, ...], dict[str, dict[str, Setting]]] = {}
        for bot in catalogue(game).bots:
            if settings := catalogue(game).settings(bot=bot):
                alike.setdefault(tuple(settings), {})[bot] = dict(settings)
        for bots in alike.values():
            sections += [f"## {game}: {', '.join(bots)}", *settings_list(bots)]
    yield "settings", "\n\n".join(sections) + "\n"


def settings_list(bots: dict[str, dict[str, Setting]]) -> Iterator[str]:
    """Describe each setting, with its range and its value in each of these bots."""
    for name, setting in next(iter(bots.values())).items():
        values = ", ".join(f"{each[name].default:g} in `{bot}`" for bot, each in bots.items())
        limits = f"The range is {setting.least:g} to {setting.most:g}"
        yield f"`{name}`\n: {setting.doc}\n: {limits}, and the value is {values}."


def write_pages(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for name, text in *api_pages(), *command_pages(), *settings_pages():
        path = folder / f"{name}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
