from entrant.engines.nero.field cimport Body, Field


cdef Body* act(Field* f, Body* body, const double* outputs, Body* aimed, double roll) noexcept nogil
cdef void place(const Field* f, Body* body, double x, double y) noexcept nogil
