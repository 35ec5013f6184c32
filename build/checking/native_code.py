"""Checks the binaries of a bundle that may not be playable here: one for a Mac, or for Arm."""

import struct
from collections.abc import Sequence
from pathlib import Path

from entrant.base.errors import CheckFailedError
from entrant.base.files import read_start
from entrant.build.binaries import HEADER_BYTES, is_signed, mac_libraries, mac_slices, systems_of
from entrant.build.systems import MACOS, SYSTEMS
from entrant.build.targets import MANIFEST

_PART_OF_MACOS = ("/usr/lib/", "/System/")


def check_binaries(system: str, folder: Path, names: Sequence[str]) -> str:
    """Check that the binaries suit the system. A fault is raised as CheckFailedError.

    Another maker's archive may hold binaries for several systems, and the others are passed over.
    """
    ours, title = any(name.endswith(MANIFEST) for name in names), SYSTEMS[system].title
    present, count = {Path(name).name for name in names}, 0
    for name in names:
        systems = systems_of(read_start(folder / name, HEADER_BYTES))
        if system in systems:
            count += 1
            if image := mac_slices((folder / name).read_bytes()).get(system):
                _check_mac_image(name, image, present, signed=system == MACOS)
        elif systems and ours and name.endswith((".so", ".dylib")):
            raise CheckFailedError(f"{name} is built for {SYSTEMS[systems[0]].title}, not {title}")
    detail = f"{count} {'binary' if count == 1 else 'binaries'} for {title}"
    if count and SYSTEMS[system].family == MACOS:
        detail += ", with their libraries" + " and valid code signatures" * (system == MACOS)
    return detail


def _check_mac_image(name: str, image: bytes, present: set[str], *, signed: bool) -> None:
    try:
        libraries, refused = mac_libraries(image), signed and not is_signed(image)
    except (struct.error, LookupError, ValueError):
        raise CheckFailedError(f"{name} is a damaged Mach-O file") from None
    if refused:
        raise CheckFailedError(
            f"{name} has no valid code signature, so Apple silicon will not run it; "
            "sign it on a Mac with codesign --force --sign -"
        )
    for path in libraries:
        inside = path.startswith("@") and path.rpartition("/")[2] in present
        if not (inside or path.startswith(_PART_OF_MACOS)):
            raise CheckFailedError(f"{name} needs {path}, which is not in the bundle, nor in macOS")
