"""The hatchling hook that compiles the Cython modules.

The source folders sit at the top of the repository but install under ``entrant/``. Cython and
mypy need a real folder of that name, so ``.cache/tree/entrant`` is made of links to them. This
folder has no ``__init__.py`` because one would shadow the ``build`` front end.

``ENTRANT_CHECKED=1`` builds with bounds checks and the address and undefined-behaviour sanitizers.
``ENTRANT_BUILD_CACHE`` names a folder to keep the compiled modules in, in place of ``.cache``.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LIMITED_API = "0x030B0000"
MODULE_SUFFIX = ".pyd" if sys.platform == "win32" else ".abi3.so"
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
INSPECT_IMPORT = b'inspect = PyImport_ImportModule("inspect");'
# On x86-64 these are built a second time, into ``_v3/``, which engines/core/cpu.pyx may prefer.
V3_MODULES = {"gomoku": ("gradients",), "hive": ("movegen", "network", "search", "tables")}
V3_FLAGS = ["-mavx2", "-mpopcnt", "-mbmi", "-mbmi2"]


def builds_of(source: Path, with_v3: bool) -> dict[Path, list[str]]:
    """Each place where the module goes, without a suffix, and its further flags."""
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


class Compiler:
    """Turns ``.pyx`` files into extension modules in the cache, skipping unchanged ones."""

    def __init__(self, root: Path, tree: Path, checked: bool) -> None:
        self.root = root
        self.tree = tree
        self.checked = checked
        cache = root / (os.environ.get("ENTRANT_BUILD_CACHE") or ".cache")
        self.out = cache / ("checked" if checked else "release")
        settings = [Path(__file__).read_text(), version("cython"), sysconfig.get_platform()]
        settings += [os.environ.get(name, "") for name in ("CC", "CFLAGS", "LDFLAGS")]
        self.settings = "".join(settings).encode()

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

    def _digest(self, source: Path) -> str:
        """Of all that a module is made from. It cimports only from its own folder and ``core``."""
        folders = (self.root / "engines" / "core", self.root / source.parent)
        shared = sorted(p for f in folders for p in f.iterdir() if p.suffix in (".pxd", ".h"))
        content = b"".join(path.read_bytes() for path in [*shared, self.root / source])
        return hashlib.sha256(self.settings + content).hexdigest()

    def _translate(self, name: str, source: Path) -> Path:
        c_file = (self.out / "entrant" / source).with_suffix(".c")
        directives = (
            f"boundscheck={self.checked},initializedcheck={self.checked},"
            "wraparound=False,cdivision=True,auto_pickle=False"
        )
        command = [sys.executable, "-m", "cython", "-3", "-X", directives, "-I", "."]
        command += ["--module-name", name, "-o", str(c_file), str("entrant" / source)]
        subprocess.run(command, cwd=self.tree, check=True)
        harmless = INSPECT_IMPORT.replace(b'"inspect"', b'"sys"')
        c_file.write_bytes(c_file.read_bytes().replace(INSPECT_IMPORT, harmless))
        return c_file

    def _compile(self, name: str, c_file: Path, more_flags: list[str]) -> None:
        from setuptools import Distribution, Extension
        from setuptools.command.build_ext import build_ext

        # Fused multiply-adds would make results differ between processors.
        if sys.platform == "win32":
            flags = ["/O2", "/fp:precise"]
        elif self.checked:
            flags = ["-O1", "-g1", "-ffp-contract=off", "-fno-wrapv", *SANITIZERS]
        else:
            flags = ["-O3", "-g0", "-ffp-contract=off", "-fno-wrapv", "-Wno-sign-compare"]
        extension = Extension(
            name,
            [str(c_file)],
            include_dirs=[str(self.tree)],
            define_macros=[("Py_LIMITED_API", LIMITED_API), *CODE_FLAGS.items()],
            py_limited_api=True,
            extra_compile_args=[*flags, *more_flags],
            extra_link_args=SANITIZERS if self.checked else [],
        )
        command = build_ext(Distribution({"ext_modules": [extension]}))
        command.build_lib = str(self.out)
        command.build_temp = str(self.out / "objects")
        command.force = True
        command.ensure_finalized()
        command.run()


class CythonHook(BuildHookInterface):  # type: ignore[type-arg]
    """Puts the modules beside their sources for an editable install, or else into the wheel."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        tree = link_tree(root, self.build_config.target_config["only-include"])
        compiler = Compiler(root, tree, checked=os.environ.get("ENTRANT_CHECKED") == "1")
        sources = sorted(path.relative_to(root) for path in root.glob("engines/**/*.pyx"))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            built = [pair for each in pool.map(compiler.build, sources) for pair in each.items()]
        if version == "editable":  # one that is no longer built would hide the first build
            for old in root.glob(f"engines/*/_v3/*{MODULE_SUFFIX}"):
                old.unlink()
        for target, module in built:
            if version == "editable":
                (root / target).parent.mkdir(exist_ok=True)
                (root / target).unlink(missing_ok=True)  # a running engine may have it mapped
                shutil.copy(module, root / target)
            else:
                build_data["force_include"][str(module)] = f"entrant/{target.as_posix()}"
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"cp311-abi3-{platform}")
