from entrant.engines.nero.field cimport Body, Field


cdef void sense(const Field* f, const Body* body, double* sensors) noexcept nogil
cdef Body* in_cone(const Field* f, const Body* body) noexcept nogil
