"""Installs entrant in another system's Python, for the scripts that test it in an emulator."""

import compileall
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from entrant.build.making.cross import CrossCompiler
from entrant.build.making.runtime import Runtime
from entrant.build.tools import made_once

ROOT = Path(__file__).parents[1].absolute()
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
TEST_TOOLS = ["hypothesis", "onnx", "pip", "pynvim", "pytest", "pytest-timeout", "pytest-xdist"]
LIGHT = "not (bench or bundle or browser or slow or train)"


def copy_python(runtime: Runtime, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    made_once(folder, lambda to: shutil.copytree(runtime.folder, to, dirs_exist_ok=True))


def install_packages(runtime: Runtime, platform: str, site: Path, *more: str) -> None:
    """Install the dependencies, the test tools and ``more``. ``platform`` is uv's name for it."""
    _install(runtime, platform, site, [*PROJECT["project"]["dependencies"], *TEST_TOOLS, *more])


def install_wheel(runtime: Runtime, platform: str, site: Path, wheel: Path) -> None:
    """Its bytecode is made here, where that is many times quicker than in the emulator."""
    _install(runtime, platform, site, ["--no-deps", "--reinstall", "--no-cache", str(wheel)])
    compileall.compile_dir(site / "entrant", quiet=1)


def _install(runtime: Runtime, platform: str, site: Path, words: list[str]) -> None:
    command = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--only-binary=:all:"]
    command += [f"--python-platform={platform}", f"--python-version={runtime.version}"]
    subprocess.run([*command, f"--target={site}", "--python", sys.executable, *words], check=True)


def make_wheel(runtime: Runtime, platform: str, folder: Path) -> Path:
    """Build the whole package with zig. ``platform`` is the last part of the wheel's tag."""
    sources = sorted(path.relative_to(ROOT) for path in ROOT.glob("engines/**/*.pyx"))
    files = CrossCompiler(runtime.system, runtime, print).modules(sources)
    for source in PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]:
        for path in (ROOT / source).rglob("*"):
            if path.is_file() and path.suffix not in (".so", ".pyc"):
                files[f"entrant/{path.relative_to(ROOT)}"] = path.read_bytes()
    installed, tag = distribution("entrant"), f"cp311-abi3-{platform}"
    scripts = [f"{name} = {place}" for name, place in PROJECT["project"]["scripts"].items()]
    about = {
        "METADATA": installed.read_text("METADATA") or "",
        "WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n",
        "entry_points.txt": "\n".join(["[console_scripts]", *scripts]),
        "RECORD": "",
    }
    name = f"entrant-{installed.version}"
    files |= {f"{name}.dist-info/{file}": text.encode() for file, text in about.items()}
    with zipfile.ZipFile(path := folder / f"{name}-{tag}.whl", "w") as wheel:
        for file, data in files.items():
            wheel.writestr(file, data)
    return path
