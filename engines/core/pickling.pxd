# Puts structs into a pickle as their bytes, which only the same version of entrant may read back.

from libc.string cimport memcpy


cdef inline tuple dump_bytes(const void* start, Py_ssize_t size):
    from entrant.base.version import VERSION

    return VERSION, (<const char*>start)[:size]


cdef inline int load_bytes(void* start, Py_ssize_t size, tuple dumped) except -1:
    """Copy back what ``dump_bytes`` gave. The caller sets every pointer in it afresh."""
    from entrant.base.errors import InputError
    from entrant.base.version import VERSION

    cdef bytes data
    version, data = dumped
    if version != VERSION or len(data) != size:
        raise InputError(f"it was pickled by another build of entrant, of version {version}")
    memcpy(start, <const char*>data, size)
    return 0
