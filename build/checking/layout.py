"""What can be told from a bundle's files alone. A fault is raised as CheckFailedError."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from entrant.base.errors import CheckFailedError, InputError, quote
from entrant.base.files import read_start
from entrant.build.binaries import ELF, HEADER_BYTES, MACH_O, UNIVERSAL, is_program, systems_of
from entrant.build.systems import SYSTEMS
from entrant.build.targets import (
    CONTESTS,
    LINUX,
    MANIFEST,
    WINDOWS,
    ZIP,
    Target,
    contest_of,
    limit_text,
    size_text,
)
from entrant.protocol.archives import is_zip

_FILES_LISTED = 3
_PE, _PE_X86 = b"MZ", b"PE\0\0\x4c\x01"
# For each library: the newest version that surely loads (manylinux_2_28), and the newest that may
# (Ubuntu 22.04).
_RUNTIMES = {"GLIBC": ((2, 28), (2, 35)), "GLIBCXX": ((3, 4, 25), (3, 4, 30))}


def guess_target(game: str, folder: Path, names: Sequence[str]) -> Target:
    """Return the manifest's target, else the game's contest, else the executable's system."""
    for name in names:
        if name.endswith(MANIFEST):
            try:
                manifest = json.loads((folder / name).read_bytes())
                made_for, target = manifest["game"], manifest["target"]
                if target not in CONTESTS:
                    break
            except (ValueError, LookupError, TypeError, RecursionError):
                break
            if made_for != game:
                raise InputError(f"this bundle is for {quote(made_for)}, not for {game}")
            return CONTESTS[target]
    windows = any(name.lower().endswith(".exe") for name in names)
    return contest_of(game) or CONTESTS[WINDOWS if windows else _system_of_programs(folder, names)]


def _system_of_programs(folder: Path, names: Sequence[str]) -> str:
    """Of the systems that the executables are for, prefer this machine's, and then Linux."""
    starts = ((name, read_start(folder / name, HEADER_BYTES)) for name in names)
    found = {
        each for name, start in starts if is_program(name, start) for each in systems_of(start)
    }
    ranked = sorted(SYSTEMS, key=lambda name: not SYSTEMS[name].is_this_machine)
    return next((name for name in ranked if name in found), LINUX)


def check_size(path: str, target: Target, folder: Path, names: Sequence[str]) -> str:
    size = os.path.getsize(path)
    if not target.most_bytes:
        return size_text(size)
    if size <= target.most_bytes:
        return f"{size_text(size)} of {limit_text(target.most_bytes)}"
    sizes = sorted((((folder / name).stat().st_size, name) for name in names), reverse=True)
    listed = ", ".join(f"{name} ({size_text(each)})" for each, name in sizes[:_FILES_LISTED])
    raise CheckFailedError(
        f"{size_text(size)} is over the limit of {limit_text(target.most_bytes)}; "
        f"unpacked, the largest files are {listed}"
    )


def find_entry(
    path: str,
    target: Target,
    folder: Path,
    names: Sequence[str],
    named: str | None = None,
    prefix: str = "",
) -> str:
    """Return the file that the contest or the GUI starts.

    The user may have ``named`` an executable. If not, one with the game's ``prefix`` is preferred.
    """
    if not target.in_folder and is_zip(path) != (target.suffix == ZIP):
        raise CheckFailedError(f"the contest takes a {target.suffix}, and this is not one")
    names = sorted((n for n in names if not n.startswith("__MACOSX/")), key=lambda n: n.count("/"))
    if target.script:
        return _find_script(target, names)
    if named:
        names = [name for name in names if named in (name, Path(name).name)]
        if not names:
            raise CheckFailedError(f"there is no {quote(named)} in the archive")
    return _find_executable(target, folder, names, prefix)


def by_preference(programs: Sequence[str], prefix: str) -> list[str]:
    """Put first the programs whose names have the prefix, and among those one for 64 bits."""
    marked = [name for name in programs if prefix and Path(name).name.lower().startswith(prefix)]
    wide = [name for name in marked if "64" in name and name.count("/") == marked[0].count("/")]
    return list(dict.fromkeys([*wide, *marked, *programs]))


def _find_script(target: Target, names: list[str]) -> str:
    script, pattern = target.script or "", target.script_pattern()
    if found := [script] * (script in names) + [n for n in names if re.fullmatch(pattern, n)]:
        return found[0]
    for name in names:
        if re.fullmatch(f"(.*/)?{pattern}", name, re.IGNORECASE):
            advice = "pack the folder's files, not the folder" if "/" in name else "mind the case"
            raise CheckFailedError(
                f"{script} must be at the archive's root, not at {quote(name)}; {advice}"
            )
    raise CheckFailedError(f"there is no {script}, which must be at the archive's root")


def _find_executable(target: Target, folder: Path, names: list[str], prefix: str) -> str:
    programs = [name for name in names if _is_program(target, folder / name)]
    system = SYSTEMS[target.system]
    if not programs:
        kinds = {WINDOWS: "Windows executable (.exe)", LINUX: "Linux executable"}
        kind = kinds.get(target.system, f"executable for {system.title}")
        raise CheckFailedError(f"there is no {kind} in the archive")
    if target.system != WINDOWS:
        programs = _without_foreign(programs, target.system, folder)
    programs.sort(key=lambda name: read_start(folder / name, 2) == b"#!")  # maybe a build script
    name = target.choose_executable(by_preference(programs, prefix))
    if not target.in_folder and "/" in name:
        raise CheckFailedError(f"{quote(name)} must be at the archive's root, not in a folder")
    if target.system == WINDOWS and read_start(folder / name, 2) != _PE:
        raise CheckFailedError(f"{quote(name)} is not a Windows executable, whatever its name")
    if target.system != WINDOWS and not os.access(folder / name, os.X_OK):
        raise CheckFailedError(f"{quote(name)} is not marked as executable in the archive")
    return name


def _is_program(target: Target, path: Path) -> bool:
    if target.system == WINDOWS:
        return path.suffix.lower() == ".exe"
    start = read_start(path, HEADER_BYTES)
    return is_program(path.name, start) or start.startswith(b"#!")


def _without_foreign(programs: list[str], system: str, folder: Path) -> list[str]:
    """Leave out the programs that are built for another system, unless those are all."""
    built = {name: systems_of(read_start(folder / name, HEADER_BYTES)) for name in programs}
    if fitting := [name for name in programs if system in built[name] or not built[name]]:
        return fitting
    found = built[programs[0]][0]
    raise CheckFailedError(
        f"{quote(programs[0])} is built for {SYSTEMS[found].title}, not {SYSTEMS[system].title}; "
        f"its target is {found}"
    )


def is_32_bit(executable: Path) -> bool:
    return _PE_X86 in read_start(executable, 4096)


def check_native_code(folder: Path, names: Sequence[str]) -> str:
    """Check that the binaries load on a Linux server, whose system may be older than this one."""
    needs: dict[str, tuple[tuple[int, ...], str]] = {}
    for name in names:
        start = read_start(folder / name, 20)
        foreign = start.startswith((_PE, MACH_O, UNIVERSAL)) and name.endswith((".so", ".pyd"))
        if foreign or (start.startswith(ELF) and systems_of(start) != [LINUX]):
            raise CheckFailedError(f"{name} is not built for Linux on x86-64")
        data = (folder / name).read_bytes() if start.startswith(ELF) else b""
        for runtime, text in set(re.findall(rb"\0(GLIBC|GLIBCXX)_(\d+(?:\.\d+)+)(?=\0)", data)):
            need = tuple(map(int, text.split(b"."))), name
            needs[runtime.decode()] = max(needs.get(runtime.decode(), need), need)
    notes = []
    for runtime, (number, name) in sorted(needs.items()):
        sure, most = _RUNTIMES[runtime]
        spelt = f"{runtime}_{'.'.join(map(str, number))}"
        if number > most:
            raise CheckFailedError(
                f"{name} needs {spelt}, a newer C or C++ runtime than Ubuntu 22.04 has; "
                "build it against an older one"
            )
        notes.append(f"{spelt}, which an older server lacks ({name})" if number > sure else spelt)
    return f"needs {' and '.join(notes)}" if notes else "needs no particular C runtime"
