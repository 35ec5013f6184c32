"""Gathers a bot, the part of entrant that it needs, its packages and maybe a Python."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from entrant.arena.player_options import CONTROLS
from entrant.base import formats
from entrant.base.errors import InputError, quote
from entrant.base.version import VERSION
from entrant.bots import keywords
from entrant.bots.games import CATALOGUE, catalogue
from entrant.bots.interface import BotConfig
from entrant.bots.user import is_class_spec
from entrant.build.games import BUNDLE
from entrant.build.making import packages
from entrant.build.making.archive import largest, pack
from entrant.build.making.bytecode import THIS_PYTHON, to_bytecode, without_prose
from entrant.build.making.dry_run import dry_run
from entrant.build.making.imports import Import, imports_in, top
from entrant.build.making.own_files import OwnFiles, own_files, own_licence, successors
from entrant.build.making.plug_ins import plug_in_files
from entrant.build.making.runtime import Runtime, fetch_runtime
from entrant.build.making.user_files import UserBot, reachable_imports, user_bot
from entrant.build.making.user_modules import with_compiled
from entrant.build.systems import MACOS, SYSTEMS
from entrant.build.targets import (
    LINUX,
    MANIFEST,
    OURS,
    WINDOWS,
    Target,
    limit_text,
    size_text,
)
from entrant.build.tools import PACKED, Files, Log, require_modules, under
from entrant.protocol.games import SERVER

if TYPE_CHECKING:
    from entrant.build.making.cross import CrossCompiler

RENAMED_SCRIPT = "_bot.py"  # the user's first file makes way for ours
PARAMETERS = f"{OURS}/params.json"
RUNTIME_PART = "the Python runtime"
_PARTS_LISTED = 4
_NATIVE = (".so", ".pyd", ".dll", ".dylib")


class Order(NamedTuple):
    """What ``entrant bundle`` was asked for."""

    game: str
    target: Target
    output: str
    program: str  # the module whose ``main`` takes the arguments of ``entrant``
    name: str = "entrant"
    config: BotConfig = BotConfig()
    models: Sequence[str] = ()
    includes: Sequence[str] = ()
    requirements: Sequence[str] = ()
    without: Sequence[str] = ()
    pythons: Sequence[str] = ()
    runtime: str | None = None
    parameters: Mapping[str, object] | None = None  # what its bot finds through ENTRANT_PARAMS
    seeded: bool = False  # whether the seed is packed even if it is 0, so that games do not vary


def make_bundle(order: Order, log: Log) -> bytes:
    """Return the archive's bytes. Raises InputError if the bot fails, or passes a limit."""
    return _Maker(order, log).make()


class _Maker:
    def __init__(self, order: Order, log: Log) -> None:
        self._order, self._target, self._log = order, order.target, log
        self._bundling = BUNDLE.of(order.game)
        self._parts: dict[str, Files] = {}  # by the name under which a size is reported
        self._runtime: Runtime | None = None
        self._asked: list[str] = []  # packages, without those that they depend on
        self._root = "" if order.target.script else "app/"
        self._left_out = {*order.target.provided, *map(packages.canonical, order.without)}
        self._left_out -= set(map(packages.canonical, order.requirements))

    def make(self) -> bytes:
        order, target = self._order, self._target
        with TemporaryDirectory() as scratch:
            bot = self._user_bot(target.unwrap(order.config.bot, scratch))
        if target.script and target.system == LINUX:
            bot = bot._replace(files=with_compiled(bot.files, self._log))
        manifest = self._add_bot(bot)
        if order.runtime or not target.script:
            folder = order.runtime or fetch_runtime(target.system, self._log)
            self._runtime = Runtime(Path(folder), target.system)
        staged = {k: v for files in self._parts.values() for k, v in files.items()}
        staged = {name.removeprefix(self._root): data for name, data in staged.items()}
        trace = dry_run(
            order.game, target, order.models, staged | _json(manifest), self._asked_packages()
        )
        for name, fault in trace.faults.items():
            self._log(f"warning: in {name} the bot fails: {fault}")
        plug_in = plug_in_files(order.game)
        self._add(
            f"the game {order.game}", under(f"{OURS}/packages/{packages.ANY_PYTHON}", plug_in)
        )
        bot = bot._replace(files=plug_in | bot.files)  # the imports of both are followed
        written = reachable_imports(bot, trace.modules)
        wanted = trace.modules | written | successors(written, bot.files)
        wanted |= {keywords.__name__} if is_class_spec(bot.spec) else set()  # for later options
        own = own_files(wanted, trace.files)
        self._add_entrant(own)
        # Of entrant's own imports, only those that happened count.
        used = {top(found.name) for found in own.imports} & trace.modules
        siblings = {top(Path(name).parts[0]) for name in bot.files}
        manifest["pythons"] = self._add_packages((used | set(map(top, written))) - siblings)
        self._add("start-up files", _json(manifest))
        if self._runtime and not target.script:
            self._add_runtime(self._runtime, bot, trace.modules, own.imports)
        return self._packed()

    def _add(self, part: str, files: Files) -> None:
        """Add files to a part of the bundle. Their paths are relative to the bot's root."""
        self._parts.setdefault(part, {}).update({self._root + k: v for k, v in files.items()})

    def _user_bot(self, spec: str) -> UserBot:
        order = self._order
        is_program = spec.lower().endswith(".py") or Path(spec).is_dir()
        if not (is_program or CATALOGUE.exists(order.game)):
            raise InputError(f"for {order.game}, give --bot a Python file or a folder")
        bots = catalogue(order.game).bots if CATALOGUE.exists(order.game) else ()
        if spec in bots:  # even if a folder has that name
            return user_bot("", None, order.includes, order.output)._replace(spec=spec)
        bot = user_bot(spec, self._bundling.script, order.includes, order.output)
        if not (bot.script or is_class_spec(spec)):
            raise InputError(f"{quote(spec)} is not a bot ({', '.join(bots)}), a class or a folder")
        if bot.script and (order.models or order.config._replace(bot="default") != BotConfig()):
            raise InputError(
                f"{order.config.bot} is a whole program, which takes no --model, --model-option, "
                "--level, --strength or --seed; --include adds a file"
            )
        return bot

    def _add_bot(self, bot: UserBot) -> dict[str, object]:
        """Add the user's files and models and what starts them, and return the manifest."""
        order, target = self._order, self._target
        models, config = self._bundling.pack_models(order.models, order.config, target)
        host = SERVER.of(order.game).host if bot.script and not target.script else None
        entry = self._bundling.script if host else target.script
        files = dict(bot.files)
        script = bot.script
        for name in sorted(
            {entry or RENAMED_SCRIPT, RENAMED_SCRIPT}.intersection(files) - {script}
        ):
            raise InputError(f"the bot has a file {name}, but the bundle needs that name itself")
        if entry in files:
            files[script := RENAMED_SCRIPT] = files.pop(entry)
        for name, data in files.items():
            self._add(name.partition("/")[0], {name: data})
        for name, data in models.items():
            self._add(f"the model {name}", {f"{OURS}/models/{name}": data})
        starters = {f"{OURS}/start.py": "start.py"}
        if entry:
            starters[entry] = self._bundling.starter if host else target.starter
        self._add("start-up files", {k: (PACKED / v).read_bytes() for k, v in starters.items()})
        changed = {
            flag: getattr(config, key)
            for flag, key in {"seed": "seed", **CONTROLS}.items()
            if getattr(config, key) != getattr(BotConfig(), key) or (order.seeded and key == "seed")
        }
        if order.parameters is not None:
            changed["parameters"] = order.parameters
            self._add("start-up files", {PARAMETERS: json.dumps(order.parameters).encode()})
        return {
            "format": "entrant-bundle",
            "version": formats.MANIFEST.version,
            "made_by": f"entrant {VERSION}",
            "game": order.game,
            "target": target.name,
            "name": order.name,
            "executable": self._executable(),
            "program": order.program,
            "bot": bot.spec,
            "model": config.model,
            "model_options": dict(config.model_options),
            **changed,
            "script": script,
            "entry": entry,
            "host": host,
            "pythons": [],
        }

    def _executable(self) -> str:
        stem = re.sub(f"(?i)^{re.escape(self._bundling.prefix)}", "", self._order.name)
        return self._bundling.executable.format(stem)

    def _asked_packages(self) -> Files:
        """Fetch the packages of ``--require`` for the dry run, unless all are installed here."""
        installed = packages.installed_caps(())
        if all(text in installed for text in self._order.requirements):
            return {}
        found = packages.fetch_packages(self._order.requirements, None, THIS_PYTHON, ())
        return {name: data for files in found.values() for name, data in files.items()}

    def _add_entrant(self, own: OwnFiles) -> None:
        if not own.files:
            return
        files = {
            name: without_prose(data) if name.endswith(".py") else data
            for name, data in own.files.items()
        }
        if self._runtime and not self._target.script:
            files = to_bytecode(files, self._runtime.version)
        for name, data in files.items():
            part = f"the shipped model {Path(name).name}" if "/models/" in name else "entrant"
            self._add(part, {f"{OURS}/{name}": data})
        self._add("entrant", under(f"{OURS}/licences", own_licence()))
        if own.compiled:
            self._add("entrant", under(OURS, self._compiler().modules(own.compiled)))

    def _compiler(self) -> "CrossCompiler":
        require_modules("ziglang", "Cython", "hatchling")
        from entrant.build.making.cross import CrossCompiler

        return CrossCompiler(self._target.system, self._runtime, self._log)

    def _add_packages(self, modules: set[str]) -> list[str]:
        """Add the packages that the bot needs, and return the Python versions that they are for."""
        order, target = self._order, self._target
        wanted = packages.providers(modules - sys.stdlib_module_names) - self._left_out
        wanted -= set(map(packages.canonical, order.requirements))
        if target.script:  # the contest may well have them, and some are huge
            for name in sorted(wanted - packages.dependencies("entrant")):
                self._log(
                    f"the bot imports {name}; --require {name} packs it, if the contest lacks it"
                )
                wanted.remove(name)
        if order.without:
            self._add("start-up files", target.leave_out(order.without, self._parts, self._log))
        asked = self._asked = [*sorted(wanted), *order.requirements]
        if not asked:
            return []
        pythons = list(order.pythons or target.pythons or [THIS_PYTHON])
        if self._runtime and not target.script:
            pythons = [self._runtime.version]
        for python in pythons:
            self._log(f"fetching {', '.join(asked)} for Python {python} on {target.system}")
            found = packages.fetch_packages(asked, target.system, python, self._left_out)
            native = any(name.endswith(_NATIVE) for files in found.values() for name in files)
            for name, files in found.items():
                folder = f"{OURS}/packages/{python if native else packages.ANY_PYTHON}"
                self._add(f"the package {name}", under(folder, files))
            if not native:
                return []
        return pythons

    def _add_runtime(
        self, runtime: Runtime, bot: UserBot, seen: set[str], imports: list[Import]
    ) -> None:
        order, target = self._order, self._target
        if runtime.version != THIS_PYTHON:
            self._log(
                f"the runtime is Python {runtime.version}, whose bytecode Python {THIS_PYTHON} "
                "cannot make, so the bundle holds sources and starts more slowly"
            )
        app = {name: data for files in self._parts.values() for name, data in files.items()}
        for name, data in app.items():
            if name.endswith(".py") and f"{OURS}/entrant/" not in name:
                imports += [found._replace(late=False) for found in imports_in(data, "")]
        natives = [data for name, data in app.items() if name.endswith(_NATIVE)]
        whole = (bot.files or order.requirements) and not target.most_bytes
        files = runtime.files(seen, None if whole else imports, natives)
        self._parts[RUNTIME_PART] = under("runtime", files)
        name = self._executable() + (".exe" if target.system == WINDOWS else "")
        self._parts["start-up files"][name] = self._compiler().launcher(runtime)
        if SYSTEMS[target.system].family == MACOS:
            self._parts["start-up files"]["README.txt"] = (PACKED / "macos_readme.txt").read_bytes()
        if target.in_folder:
            folder = f"{order.name}-{order.game}"
            self._parts = {part: under(folder, files) for part, files in self._parts.items()}

    def _packed(self) -> bytes:
        target = self._target
        files = {name: data for files in self._parts.values() for name, data in files.items()}
        packed = pack(files, target.suffix)
        if target.most_bytes and len(packed) > target.most_bytes:
            parts = largest(self._parts, _PARTS_LISTED)
            raise InputError(
                f"the bundle has {size_text(len(packed))}, over the limit of "
                f"{limit_text(target.most_bytes)} for {target.name}; its largest parts are "
                f"{', '.join(f'{name} ({size_text(size)})' for name, size in parts)}; "
                f"{self._way_out(next(name for name, _ in parts if name != RUNTIME_PART))}"
            )
        return packed

    def _way_out(self, part: str) -> str:
        target = self._target
        if part.startswith("the package") and target.script:
            flags = " ".join(f"--without {packages.canonical(text)}" for text in self._asked)
            return target.advise_without(flags)
        if part.startswith("the package"):
            return (
                "a built-in bot plays a net as JSON and needs no package, so give --model without "
                "--bot; --target windows has no limit"
            )
        if "model" in part.split():
            return "use a smaller model, or fewer"
        return f"make {part} smaller, or move it out of the bot's folder"


def _json(manifest: dict[str, object]) -> Files:
    return {MANIFEST: json.dumps(manifest, indent=1).encode() + b"\n"}
