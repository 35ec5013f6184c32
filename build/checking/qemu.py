"""Stands in for Linux on Arm, with qemu-user and the libraries that any such system has."""

import os
import shutil
import sys
from pathlib import Path

from entrant.base.errors import InputError
from entrant.build.checking.target_environment import UnavailableError
from entrant.build.conda import create_environment, find_micromamba
from entrant.build.systems import LINUX_ARM64, NEWEST_GLIBC
from entrant.build.tools import cache_folder, made_once

CACHE = "qemu"
WITH_DOT = "neoverse-n1"  # a processor with NEON's dot products
_GLIBC = f"2.{NEWEST_GLIBC}"
_ROOT = "aarch64-conda-linux-gnu/sysroot"
# The C library, and what a manylinux wheel may take for granted besides.
_LIBRARIES = [f"sysroot_linux-aarch64={_GLIBC}", "libstdcxx", "libzlib"]
_CPU_INFO = (  # of a Cortex-A72, which has no optional instructions
    "Features\t: fp asimd\nCPU implementer\t: 0x41\nCPU architecture: 8\n"
    "CPU variant\t: 0x0\nCPU part\t: 0xd08\nCPU revision\t: 3\n"
)


def emulator(processor: str = WITH_DOT) -> list[str]:
    """Return the words to put before an Arm executable. Its libraries are fetched once."""
    qemu = shutil.which("qemu-aarch64") or shutil.which("qemu-aarch64-static")
    if sys.platform != "linux" or not qemu:
        raise UnavailableError("it needs Linux on Arm, or Linux with qemu-user (qemu-aarch64)")
    folder = made_once(cache_folder(CACHE) / LINUX_ARM64, _fetch_libraries)
    return [qemu, "-cpu", processor, "-L", str(folder / _ROOT)]


def _fetch_libraries(folder: Path) -> None:
    if not (tool := find_micromamba()):
        raise UnavailableError("qemu needs Arm's C library; install micromamba, which fetches it")
    try:
        job = "fetch Arm's C library for qemu"
        create_environment(tool, folder, LINUX_ARM64, _LIBRARIES, job, glibc=_GLIBC)
    except InputError as error:
        raise UnavailableError(str(error)) from None
    for name in "libstdc++.so.6", "libgcc_s.so.1", "libz.so.1":
        shutil.copy(folder / "lib" / name, folder / _ROOT / "lib64")
    _describe_processors(folder / _ROOT)


def _describe_processors(root: Path) -> None:
    """Write a /proc/cpuinfo for Arm. qemu 7 shows this machine's, on which onnxruntime crashes."""
    (root / "proc").mkdir(exist_ok=True)
    entries = (f"processor\t: {number}\n{_CPU_INFO}\n" for number in range(os.cpu_count() or 1))
    (root / "proc" / "cpuinfo").write_text("".join(entries))
