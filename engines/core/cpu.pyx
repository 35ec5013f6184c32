"""Lets a package use its modules' second builds, on a processor that can run them."""

import os


cdef extern from "entrant/engines/core/cpu.h" nogil:
    bint entrant_has_v3() noexcept

RUNS_V3 = entrant_has_v3() and os.environ.get("ENTRANT_BASELINE") != "1"


def prefer_v3(package_path):
    """Modules that were built only once are still found, as the package's own folder follows."""
    if RUNS_V3:
        package_path.insert(0, os.path.join(package_path[0], "_v3"))
