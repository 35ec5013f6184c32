"""Compiles modules and launchers for another machine, with zig. All results are cached."""

import hashlib
import sys
import sysconfig
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from threading import Lock

from entrant.build.hook import MACROS, MODULE_SUFFIX, RELEASE_FLAGS, Compiler, builds_of
from entrant.build.making.runtime import Runtime, fetch_runtime
from entrant.build.systems import LINUX, MACOS, SYSTEMS, WINDOWS, X86_64
from entrant.build.tools import PACKAGE, PACKED, Files, Log, cache_folder, made_once, run_tool

_FLAGS = [*RELEASE_FLAGS, "-fno-stack-protector", "-DNDEBUG", "-w"]
_C_LIBRARY = ("convert", "heap", "math", "private", "runtime", "stdio", "string", "utility")
_WINDOWS_LIBRARIES = [f"-lapi-ms-win-crt-{part}-l1-1-0" for part in _C_LIBRARY]
_WINDOWS_LIBRARIES += ["-lkernel32", "-lshell32", "-nostdlib"]
# Python's own symbols are found when the module is loaded. zig signs what it links for a Mac.
_MODULE_LINKING = {MACOS: ["-undefined", "dynamic_lookup"]}
_PRELUDE = PACKED / "windows_module.h"


class Translator(Compiler):
    """The hook's first half, from Cython to C."""

    def __init__(self) -> None:
        root = (PACKAGE / "engines").resolve().parent
        linked = root / ".cache" / "tree"  # in a checkout
        super().__init__(root, linked if linked.is_dir() else root.parent, checked=False)
        self._installed = self.out
        self.out = cache_folder("c")

    def digest(self, source: Path) -> str:
        return self._digest(source)

    def c_text(self, source: Path) -> bytes:
        """Return the C that Cython makes of a module. A checkout has it from its own build."""
        built = self._installed / "entrant" / source
        stamp = built.with_suffix(MODULE_SUFFIX).with_suffix(".stamp")
        if stamp.is_file() and stamp.read_text() == self.digest(source):
            return built.with_suffix(".c").read_bytes()

        def translate(path: Path) -> None:
            (self.out / "entrant" / source).parent.mkdir(parents=True, exist_ok=True)
            name = ".".join(("entrant", *source.with_suffix("").parts))
            self._translate(name, source).replace(path)

        return made_once(self.out / f"{self.digest(source)}.c", translate).read_bytes()


class CrossCompiler:
    def __init__(self, system: str, runtime: Runtime | None, log: Log) -> None:
        self._system, self._runtime, self._log = system, runtime, log
        self._machine = SYSTEMS[system]
        self._cache = cache_folder("compiled")
        self._first = Lock()

    def modules(self, sources: Sequence[Path]) -> Files:
        """Compile the sources, and the shared utility module that they import."""
        translator, flags = Translator(), self._module_flags()
        # Any Python's headers work under the stable ABI, but they give different bytes.
        headers = next(Path(flag[2:]) for flag in flags if flag.startswith("-I"))
        shared = (headers / "patchlevel.h").read_bytes()
        shared += _PRELUDE.read_bytes() if self._system == WINDOWS else b""
        linking = ["-shared", *_MODULE_LINKING.get(self._machine.family, ())]

        def build(source: Path, place: Path, more_flags: list[str]) -> tuple[str, bytes]:
            def make(path: Path) -> None:
                if self._first.acquire(blocking=False):
                    self._log(f"compiling for {self._system}; later bundles use the cache")
                c_text = translator.c_text(source)
                all_flags = [*flags, *more_flags, f"-I{translator.tree}"]
                self._compile(c_text, path, all_flags, linking)

            name = place.with_suffix(".pyd" if self._system == WINDOWS else ".abi3.so")
            folder = self._folder(translator.digest(source).encode(), shared, bytes(place))
            return f"entrant/{name.as_posix()}", made_once(folder / name.name, make).read_bytes()

        def build_all(source: Path) -> Files:
            builds = builds_of(source, with_v3=self._machine.processor == X86_64)
            return dict(build(source, *each) for each in builds.items())

        built = translator.map(build_all, sources)
        return {name: data for each in built for name, data in each.items()}

    def launcher(self, runtime: Runtime) -> bytes:
        text = (PACKED / "launcher.c").read_bytes()
        flags = [f'-DLIBRARY="runtime/{runtime.library_at}"']
        flags += [f'-DSTDLIB="runtime/{runtime.stdlib_at}"']
        linking = ["-Wl,--subsystem,console"] if self._system == WINDOWS else []
        path = self._folder(text, repr(flags).encode()) / "launcher.exe"
        return made_once(path, lambda path: self._compile(text, path, flags, linking)).read_bytes()

    def users_library(self, root: Path, source: str, flags: Sequence[str]) -> bytes:
        """Compile a user's C or C++ file, which may include others below ``root``."""
        driver = "cc" if source.endswith(".c") else "c++"
        words = ["-O3", "-DNDEBUG", "-ffp-contract=off", "-fPIC", "-shared", "-s", "-I.", *flags]
        self._zig(
            f"compile {source}",
            driver,
            [*words, *self._posix_headers(), f"./{source}", "-o", ".out.so"],
            root,
        )
        return (root / ".out.so").read_bytes()

    def _module_flags(self) -> list[str]:
        flags = [f"-D{name}={value}" for name, value in MACROS.items()]
        if self._runtime and self._system == WINDOWS:
            return [*flags, f"-I{self._runtime.headers}", "-include", str(_PRELUDE)]
        return [*flags, "-fPIC", *self._posix_headers()]

    def _posix_headers(self) -> list[str]:
        """Return the flags for Python's headers: this Python's if they fit, or fetched ones."""
        own = Path(sysconfig.get_path("include"))
        if self._system == LINUX and self._machine.is_this_machine and (own / "Python.h").exists():
            return [f"-I{own}", "-idirafter", str(own.parent)]  # Debian keeps a part up there
        runtime = self._runtime or Runtime(fetch_runtime(self._system, self._log), self._system)
        return [f"-I{runtime.headers}"]

    def _folder(self, *inputs: bytes) -> Path:
        tools = f"{self._machine.zig} {version('ziglang')} {_FLAGS}".encode()
        tools += Path(__file__).read_bytes()
        folder = self._cache / hashlib.sha256(b"".join([tools, *inputs])).hexdigest()[:32]
        folder.mkdir(exist_ok=True)
        return folder

    def _compile(self, c_text: bytes, out: Path, flags: list[str], linking: list[str]) -> None:
        """Compile and link C.

        It runs in the output's folder, so that no path gets into the result.
        """
        if self._runtime and self._runtime.import_library:
            linking = [*linking, str(self._runtime.import_library), *_WINDOWS_LIBRARIES]
        (out.parent / "source.c").write_bytes(c_text)
        for step in (
            [*flags, "-c", "source.c", "-o", "source.o"],
            ["-s", "source.o", *linking, "-o", out.name],
        ):
            self._zig(f"compile {out.name}", "cc", [*_FLAGS, *step], out.parent)
        for name in "source.c", "source.o":
            (out.parent / name).unlink()

    def _zig(self, job: str, driver: str, words: Sequence[str], folder: Path) -> None:
        zig = [sys.executable, "-P", "-m", "ziglang", driver, "-target", self._machine.zig]
        variables = {
            f"ZIG_{kind}_CACHE_DIR": str(cache_folder("zig")) for kind in ("GLOBAL", "LOCAL")
        }
        run_tool(f"{job} for {self._system}", [*zig, *words], folder=folder, variables=variables)
