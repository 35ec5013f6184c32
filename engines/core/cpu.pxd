from entrant.engines.core.kernels cimport Kernels


cdef const Kernels* kernels_named(str name) except NULL
