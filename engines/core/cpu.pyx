"""Chooses the code that suits this processor: the nets' kernels, and modules' second builds."""

import os

from entrant.base.errors import InputError, quote


cdef extern from "entrant/engines/core/kernels.h" nogil:
    enum:
        ENTRANT_MAX_PATHS
    bint entrant_has_v3() noexcept
    int entrant_find_paths(const Kernels** paths) noexcept

cdef const Kernels* PATHS[ENTRANT_MAX_PATHS]

KERNELS = tuple([PATHS[i].name.decode() for i in range(entrant_find_paths(PATHS))])
RUNS_V3 = entrant_has_v3() and os.environ.get("ENTRANT_BASELINE") != "1"


def chosen_kernels(str name=None):
    """Return the path that is named here, or else in ``ENTRANT_KERNELS``, or else the fastest."""
    chosen = name or os.environ.get("ENTRANT_KERNELS") or KERNELS[0]
    if chosen not in KERNELS:
        source = "" if name else f"ENTRANT_KERNELS is {quote(chosen)}, but "
        raise InputError(f"{source}this processor runs only these kernels: {', '.join(KERNELS)}")
    return chosen


cdef const Kernels* kernels_named(str name) except NULL:
    return PATHS[<int>KERNELS.index(chosen_kernels(name))]


def prefer_v3(package_path):
    """Modules that were built only once are still found, as the package's own folder follows."""
    if RUNS_V3:
        package_path.insert(0, os.path.join(package_path[0], "_v3"))
