# Reads and writes arrays through the buffer protocol. Cython's typed memoryviews would do, but they
# add over 20,000 lines of C to each module that has one.

from libc.string cimport strchr, strspn


cdef extern from "Python.h":
    enum:
        PyBUF_RECORDS_RO
    object PyMemoryView_FromObject(object array)
    int PyObject_GetBuffer(object array, Py_buffer* buffer, int flags) except -1
    bint PyBuffer_IsContiguous(const Py_buffer* buffer, char order)
    void PyBuffer_Release(Py_buffer* buffer)

cdef enum:
    SIGNED_ITEMS = 0x100
    UNSIGNED_ITEMS = 0x200
    FLOAT_ITEMS = 0x300

cdef enum ItemType:  # a kind of number, plus its size in bytes
    INT8_ITEMS = SIGNED_ITEMS + 1
    INT16_ITEMS = SIGNED_ITEMS + 2
    INT32_ITEMS = SIGNED_ITEMS + 4
    INT64_ITEMS = SIGNED_ITEMS + 8
    UINT16_ITEMS = UNSIGNED_ITEMS + 2
    FLOAT32_ITEMS = FLOAT_ITEMS + 4


cdef inline int item_type_of(const Py_buffer* buffer) noexcept:
    """Read the format, which is the struct module's. One that is no ItemType matches none."""
    cdef const char* code = buffer.format + strspn(buffer.format, "@=<")
    if not code[0] or code[1]:
        return 0
    if strchr("bhilq", code[0]):
        return SIGNED_ITEMS + buffer.itemsize
    if strchr("BHILQ", code[0]):
        return UNSIGNED_ITEMS + buffer.itemsize
    return FLOAT_ITEMS + buffer.itemsize if strchr("fd", code[0]) else 0


cdef inline object view_of(object array, ItemType item_type, int axes):
    """Check an array, and return a Python memoryview. While that lives, the items stay in place."""
    cdef Py_buffer buffer
    cdef bint fits
    view = PyMemoryView_FromObject(array)
    PyObject_GetBuffer(view, &buffer, PyBUF_RECORDS_RO)
    fits = (
        buffer.ndim == axes
        and item_type_of(&buffer) == item_type
        and PyBuffer_IsContiguous(&buffer, b"C")
    )
    PyBuffer_Release(&buffer)
    if not fits:
        kind = ("int", "uint", "float")[(item_type >> 8) - 1]
        raise ValueError(f"expected a contiguous {axes}-D array of {kind}{8 * (item_type & 255)}")
    return view


cdef inline const void* items_of(object view) except? NULL:
    """Return the address of the first item of a ``view_of``."""
    cdef Py_buffer buffer
    cdef void* items
    PyObject_GetBuffer(view, &buffer, PyBUF_RECORDS_RO)
    items = buffer.buf
    PyBuffer_Release(&buffer)
    return items


cdef inline void* writable_items_of(object view) except? NULL:
    if view.readonly:
        raise ValueError("the array is read-only")
    return <void*>items_of(view)
