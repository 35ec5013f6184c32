from entrant.engines.halite.mind cimport Mind


cdef void blur(Mind* m, float* field, float reach, bint mean) noexcept nogil
cdef void survey(Mind* m) noexcept nogil
