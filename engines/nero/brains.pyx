"""All that the world knows of an agent: sensors go in, and outputs from 0 to 1 come out."""

from entrant.engines.nero.field cimport SENSORS, uniform

from entrant.base.errors import IllegalMoveError, quote


cdef class Brain:
    def __cinit__(self):
        self.outputs, self.blind = [0.5, 0.5, 0, 0], True

    cdef int think(self, double* sensors, double reward) except -1 nogil:
        return 0

    cdef int mourn(self, double reward) except -1 nogil:
        return 0

    def hold(self, outputs):
        try:
            values = [] if isinstance(outputs, (str, bytes)) else list(map(float, outputs))
        except (TypeError, ValueError, OverflowError):
            values = []
        if len(values) not in (2, OUTPUTS) or any([value != value for value in values]):
            raise IllegalMoveError(f"a unit's outputs are 2 or 4 numbers, not {quote(outputs)}")
        self.outputs = [max(0, min(value, 1)) for value in values + [0, 0]][:OUTPUTS]

    @property
    def held(self):
        return self.outputs

    def act(self, sensors, reward=None):
        cdef double given[<int>SENSORS]
        if len(sensors) != SENSORS:
            raise IllegalMoveError(f"a unit has {SENSORS} sensors, not {len(sensors)}")
        for i, value in enumerate(sensors):
            given[<int>i] = value
        self.think(given, -1 if reward is None else reward)
        return self.outputs


cdef class RandomBrain(Brain):
    cdef uint64_t random

    def __init__(self, seed):
        self.random = seed % 2 ** 64

    cdef int think(self, double* sensors, double reward) except -1 nogil:
        cdef int i
        for i in range(OUTPUTS):
            self.outputs[i] = uniform(&self.random)
        return 0


cdef class PythonBrain(Brain):
    cdef object decide, finish

    def __init__(self, decide, finish):
        self.decide, self.finish, self.blind = decide, finish, False

    cdef int think(self, double* sensors, double reward) except -1 nogil:
        with gil:
            self.hold(self.decide([s for s in sensors[:SENSORS]], None if reward < 0 else reward))
        return 0

    cdef int mourn(self, double reward) except -1 nogil:
        with gil:
            if self.finish is not None:
                self.finish(reward)
        return 0
