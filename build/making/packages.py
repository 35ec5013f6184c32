"""Other people's packages, as built for the target environment. pip fetches them."""

import re
import sys
from collections.abc import Collection, Iterable, Sequence
from importlib.metadata import distributions, packages_distributions, requires
from pathlib import Path
from tempfile import TemporaryDirectory

from entrant.base.errors import InputError, quote
from entrant.build.systems import SYSTEMS
from entrant.build.tools import Files, require_modules, run_tool

ANY_PYTHON = "any"  # the bundle's folder for packages that need no particular version
# Programs, notes of this installation, and parts that only developers and other languages use.
_UNNEEDED = re.compile(
    r"\.\./.*|.*\.dist-info/(RECORD|INSTALLER|REQUESTED|direct_url\.json)|.*\.(pyc|pyi|pxd|a|lib)"
    r"|numpy/(.*/)?(tests|include|f2py|distutils)/.*"
    r"|onnxruntime/(tools|transformers|quantization|datasets|backend)/.*"
    r"|onnxruntime/capi/(libonnxruntime\.(so.*|.*dylib)|onnxruntime\.dll)"
)


def canonical(requirement: str) -> str:
    """Return the name of a requirement's package, normalised as in PEP 503."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()


def providers(modules: Iterable[str]) -> set[str]:
    """Return the installed packages that these top-level modules come from."""
    table = packages_distributions()
    return {canonical(name) for module in modules for name in table.get(module, ())} - {"entrant"}


def dependencies(package: str) -> set[str]:
    return {canonical(text) for text in requires(package) or () if "extra ==" not in text}


def fetch_packages(
    wanted: Sequence[str], system: str | None, python: str, left_out: Collection[str]
) -> dict[str, Files]:
    """Fetch the files of the packages and their dependencies. No ``system`` means this one."""
    with TemporaryDirectory() as scratch:
        install_packages(wanted, system, python, folder := Path(scratch))
        return {
            name: {
                path.as_posix(): (folder / path).read_bytes()
                for path in package.files or ()
                if not _UNNEEDED.fullmatch(path.as_posix())
            }
            for package in distributions(path=[str(folder)])
            if (name := canonical(package.name)) not in left_out
        }


def install_packages(wanted: Sequence[str], system: str | None, python: str, folder: Path) -> None:
    """Have pip put the packages' wheels for that system and Python in the folder."""
    require_modules("pip")
    for text in wanted:
        if text.strip().startswith("-"):
            raise InputError(f"{quote(text)} is not a requirement such as numpy or numpy==2.1.3")
    with TemporaryDirectory() as scratch:
        caps = Path(scratch, "constraints.txt")
        caps.write_text("\n".join(installed_caps(wanted).values()))
        command = [sys.executable, "-P", "-m", "pip", "install", "--quiet", "--no-compile"]
        command += ["--disable-pip-version-check", "--no-warn-conflicts", "--only-binary=:all:"]
        command += [f"--python-version={python}", f"--target={folder}", f"--constraint={caps}"]
        command += [f"--platform={name}" for name in SYSTEMS[system].wheels] if system else []
        run_tool(f"fetch packages for Python {python}", [*command, *wanted])


def installed_caps(wanted: Sequence[str]) -> dict[str, str]:
    """Return pip constraints that keep packages no newer than here, unless a version is given."""
    versions = {canonical(each.name): each.version for each in distributions() if each.name}
    # A version that the user gives takes precedence.
    if not all(re.fullmatch(r"[\w.-]+", text) for text in wanted):
        versions = {name: versions[name] for name in wanted if name in versions}
    return {name: f"{name}<={text.partition('+')[0]}" for name, text in versions.items()}
