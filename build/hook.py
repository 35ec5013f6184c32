"""The hatchling hook that compiles the Cython modules.

The source folders sit at the top of the repository but install under ``entrant/``. Cython and
mypy need a real folder of that name, so ``.cache/tree/entrant`` is made of links to them. This
folder has no ``__init__.py`` because one would shadow the ``build`` front end.

``ENTRANT_CHECKED=1`` builds with bounds checks and the address and undefined-behaviour sanitizers.
``ENTRANT_BUILD_CACHE`` names a folder to keep the compiled modules in, in place of ``.cache``.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

Built = TypeVar("Built")

LIMITED_API = "0x030B0000"
MODULE_SUFFIX = ".pyd" if sys.platform == "win32" else ".abi3.so"
# For GCC and Clang. Fused multiply-adds would make results differ between processors.
EXACT_FLAGS = ["-ffp-contract=off", "-fno-wrapv"]
RELEASE_FLAGS = ["-O3", "-g0", *EXACT_FLAGS]
_NO_WARNINGS = [] if sys.platform == "win32" else ["-Wno-sign-compare", "-Wno-unused"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# Under the stable ABI Cython reads these code flags from ``inspect``, whose import would take a
# tenth of an engine's time to start. They have had these values since Python 3.6.
CODE_FLAGS = {
    "CO_OPTIMIZED": "0x1",
    "CO_NEWLOCALS": "0x2",
    "CO_VARARGS": "0x4",
    "CO_VARKEYWORDS": "0x8",
    "CO_GENERATOR": "0x20",
    "CO_COROUTINE": "0x80",
    "CO_ASYNC_GENERATOR": "0x200",
}
MACROS = {"Py_LIMITED_API": LIMITED_API, **CODE_FLAGS}
INSPECT_IMPORT = b'inspect = PyImport_ImportModule("inspect");'
# Cython's shared utility module holds the memoryview and function types once for all modules.
# Cython generates it, so this file does not exist.
SHARED_UTILITY = Path("engines/core/_shared_utility.pyx")
V3_FLAGS = ["-mavx2", "-mpopcnt", "-mbmi", "-mbmi2"]
# By package, the modules that are built a second time on x86-64, into ``_v3/``. Each package
# lists its own in its ``__init__.py``, which cannot be imported before the build.
V3_MODULES = {
    init.parent.name: tuple(re.findall(r"\w+", listed))
    for init in Path(__file__).parents[1].glob("engines/*/__init__.py")
    for listed in re.findall(r"^V3_MODULES = \((.*?)\)", init.read_text("utf-8"), re.M | re.S)
}
_CIMPORT = re.compile(r"^ *(?:from +([\w.]+) +)?cimport +(\([^)]*\)|.*)", re.MULTILINE)
_INCLUDE = re.compile(r"""(?:extern +from|include) +["']([\w./]+)["']""")


def builds_of(source: Path, with_v3: bool) -> dict[Path, list[str]]:
    """Return each place where the module goes, without a suffix, and its further flags."""
    builds: dict[Path, list[str]] = {source.with_suffix(""): []}
    if with_v3 and source.stem in V3_MODULES.get(source.parent.name, ()):
        builds[source.parent / "_v3" / source.stem] = V3_FLAGS
    return builds


def link_tree(root: Path, folders: list[str]) -> Path:
    """Make ``entrant/<folder>`` resolve to each source folder, and return the tree's root."""
    package = root / ".cache" / "tree" / "entrant"
    package.mkdir(parents=True, exist_ok=True)
    for folder in folders:
        link = package / folder
        if link.exists():
            continue
        if sys.platform == "win32":  # a junction needs no privilege; a link does
            import _winapi

            _winapi.CreateJunction(str(root / folder), str(link))
        else:
            link.symlink_to(Path("../../..") / folder, target_is_directory=True)
    return package.parent


def _module_name(place: Path) -> str:
    return ".".join(("entrant", *place.parts))


def _named_in(file: Path, text: str) -> Iterator[Path]:
    """Yield the paths that a file's cimports and includes may stand for."""
    for package, names in _CIMPORT.findall(text):
        for name in "", *re.findall(r"[\w.]+", names):
            path = f"{package}.{name}".strip(".").replace(".", "/").removeprefix("entrant/")
            yield from (Path(f"{path}.pxd"), Path(path, "__init__.pxd"))
    for name in _INCLUDE.findall(text):
        yield from (Path(name.removeprefix("entrant/")), file.parent / name)


class Compiler:
    """Turns ``.pyx`` files into extension modules in the cache, skipping unchanged ones."""

    def __init__(self, root: Path, tree: Path, checked: bool) -> None:
        self.root = root
        self.tree = tree
        self.checked = checked
        cache = root / (os.environ.get("ENTRANT_BUILD_CACHE") or ".cache")
        self.out = cache / ("checked" if checked else "release")
        self._directives = (
            f"boundscheck={checked},initializedcheck={checked},"
            "wraparound=False,cdivision=True,auto_pickle=False"
        )
        if sys.platform == "win32":
            self._flags = ["/O2", "/fp:precise"]
        elif checked:
            self._flags = ["-O1", "-g1", *EXACT_FLAGS, *SANITIZERS]
        else:
            self._flags = RELEASE_FLAGS
        # All that decides what a module becomes, besides its inputs, must be in this list.
        settings: list[object] = [version("cython"), self._directives, SHARED_UTILITY.stem]
        settings += [INSPECT_IMPORT, sysconfig.get_platform(), self._flags, MACROS, V3_FLAGS]
        settings += [os.environ.get(name, "") for name in ("CC", "CFLAGS", "LDFLAGS")]
        # A shared cache serves no copy of the sources that lacks a header.
        settings += sorted(path.name for path in root.glob("engines/**/*.h"))
        self.settings = repr(settings).encode()
        self._idle_translators: list[subprocess.Popen[str]] = []

    def map(self, work: Callable[[Path], Built], sources: Iterable[Path]) -> list[Built]:
        """Do ``work`` on all cores for the shared utility module and each source, longest first."""
        ordered = sorted(sources, key=lambda each: -sum(map(len, self._inputs(each).values())))
        try:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return list(pool.map(work, [SHARED_UTILITY, *ordered]))
        finally:
            while self._idle_translators:
                self._idle_translators.pop().communicate()

    def build(self, source: Path) -> dict[Path, Path]:
        """Compile ``source``. The built modules are keyed, as it is, by a path from the root."""
        builds = builds_of(source, sysconfig.get_platform() == "linux-x86_64" and not self.checked)
        targets = [place.with_suffix(MODULE_SUFFIX) for place in builds]
        modules = {target: self.out / "entrant" / target for target in targets}
        stamp = modules[targets[0]].with_suffix(".stamp")
        digest = self._digest(source)
        if not (all(map(Path.exists, [stamp, *modules.values()])) and stamp.read_text() == digest):
            stamp.parent.mkdir(parents=True, exist_ok=True)
            c_file = self._translate(_module_name(source.with_suffix("")), source)
            for place, flags in builds.items():
                self._compile(_module_name(place), c_file, flags)
            stamp.write_text(digest)
        return modules

    def _inputs(self, source: Path) -> dict[Path, bytes]:
        """Read the source and every file of ours that it cimports or includes, at any depth."""
        inputs: dict[Path, bytes] = {}
        pending = [source, source.with_suffix(".pxd")]
        for file in pending:
            if file not in inputs and (self.root / file).is_file():
                inputs[file] = (self.root / file).read_bytes()
                pending += _named_in(file, inputs[file].decode())
        return inputs

    def _digest(self, source: Path) -> str:
        inputs = [(file.as_posix(), text) for file, text in self._inputs(source).items()]
        return hashlib.sha256(self.settings + repr(inputs).encode()).hexdigest()

    def _translate(self, name: str, source: Path) -> Path:
        c_file = (self.out / "entrant" / source).with_suffix(".c")
        arguments = ["-3", "-X", self._directives, "--module-name", name]
        if source == SHARED_UTILITY:  # in a process of its own, as it changes Cython's globals
            command = [sys.executable, "-m", "cython", *arguments, "--generate-shared", str(c_file)]
            subprocess.run(command, cwd=self.tree, check=True)
        else:
            arguments += ["--shared", _module_name(SHARED_UTILITY.with_suffix("")), "-I", "."]
            self._run_cython([*arguments, "-o", str(c_file), str("entrant" / source)])
        harmless = INSPECT_IMPORT.replace(b'"inspect"', b'"sys"')
        c_file.write_bytes(c_file.read_bytes().replace(INSPECT_IMPORT, harmless))
        return c_file

    def _run_cython(self, arguments: list[str]) -> None:
        try:
            process = self._idle_translators.pop()
        except IndexError:
            command = [sys.executable, "-P", str(Path(__file__).with_name("translator.py"))]
            pipe = subprocess.PIPE
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=self.tree, text=True)
        assert process.stdin and process.stdout
        print(json.dumps(arguments), file=process.stdin, flush=True)
        if not process.stdout.readline():
            process.communicate()
            raise subprocess.CalledProcessError(process.returncode, ["cython", *arguments])
        self._idle_translators.append(process)

    def _compile(self, name: str, c_file: Path, more_flags: list[str]) -> None:
        from setuptools import Distribution, Extension
        from setuptools.command.build_ext import build_ext

        extension = Extension(
            name,
            [str(c_file)],
            include_dirs=[str(self.tree)],
            define_macros=list(MACROS.items()),
            py_limited_api=True,
            extra_compile_args=[*self._flags, *more_flags, *_NO_WARNINGS],
            extra_link_args=SANITIZERS if self.checked else [],
        )
        command = build_ext(Distribution({"ext_modules": [extension]}))
        command.build_lib = str(self.out)
        # An object's name is this and the whole path of its source. Windows allows 260 characters.
        command.build_temp = tempfile.mkdtemp(prefix="o")
        command.force = True
        command.ensure_finalized()
        try:
            command.run()
        finally:
            shutil.rmtree(command.build_temp, ignore_errors=True)


def installable(requirements: Iterable[str], host: str | None) -> list[str]:
    """Leave out onnxruntime if this GNU triplet is musl's, for which it has no wheel.

    No environment marker tells musl from glibc, so pyproject.toml cannot say this.
    """
    musl = "musl" in (host or "")
    return [each for each in requirements if not (musl and each.startswith("onnxruntime"))]


class DependencyHook(MetadataHookInterface):
    """Corrects the dependencies for an installer, such as uv, that asks for them before a build."""

    def update(self, metadata: dict[str, Any]) -> None:
        host = sysconfig.get_config_var("HOST_GNU_TYPE")
        metadata["dependencies"] = installable(metadata["dependencies"], host)


class CythonHook(BuildHookInterface):  # type: ignore[type-arg]
    """Puts the modules beside their sources for an editable install, or else into the wheel."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        tree = link_tree(root, self.build_config.target_config["only-include"])
        compiler = Compiler(root, tree, checked=os.environ.get("ENTRANT_CHECKED") == "1")
        sources = sorted(path.relative_to(root) for path in root.glob("engines/**/*.pyx"))
        built = [pair for each in compiler.map(compiler.build, sources) for pair in each.items()]
        if version == "editable":  # one that is no longer built could hide another, or a .py file
            for old in list(root.glob(f"engines/**/*{MODULE_SUFFIX}")):
                old.unlink()  # and none is overwritten, since a running engine may have it mapped
        for target, module in built:
            if version == "editable":
                (root / target).parent.mkdir(exist_ok=True)
                shutil.copy(module, root / target)
            else:
                build_data["force_include"][str(module)] = f"entrant/{target.as_posix()}"
        needs = self.metadata.core.dependencies  # an sdist's build runs no metadata hook
        needs[:] = installable(needs, sysconfig.get_config_var("HOST_GNU_TYPE"))
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"cp311-abi3-{platform}")
