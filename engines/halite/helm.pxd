from entrant.engines.halite.assignment cimport Assignment
from entrant.engines.halite.world cimport World


cdef struct Helm:
    Assignment moves
    unsigned char* orders  # the result, as ``World.ships``
    int* rows
    bint spawn


cdef bint open_helm(Helm* helm, int cells) noexcept nogil
cdef void close_helm(Helm* helm) noexcept nogil
cdef void steer(
    Helm* helm,
    const World* w,
    int me,
    const float* worths,
    size_t stride,
    float spawn_worth,
    float last_call,
) noexcept nogil
