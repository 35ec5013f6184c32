"""All that the world knows of an agent: sensors go in, and outputs from 0 to 1 come out."""

from copyreg import __newobj__

from libc.stdint cimport uint64_t

from entrant.engines.nero.field cimport SENSORS, uniform

from entrant.base.errors import IllegalMoveError, quote


cdef class Brain:
    def __cinit__(self):
        self.outputs, self.skips_sensors, self.arguments = [0.5, 0.5, 0, 0], True, ()

    def __reduce__(self):
        state = self.outputs, self._state(), getattr(self, "__dict__", None)
        return __newobj__, (type(self), *self.arguments), state

    def __setstate__(self, state):
        outputs, remembered, attributes = state
        self.outputs = outputs
        self._restore(remembered)
        if attributes:  # of a subclass in Python
            self.__dict__.update(attributes)

    cdef object _state(self):
        """Return what a subclass remembers between steps, for a copy or a pickle."""

    cdef int _restore(self, state) except -1:
        return 0

    cdef int think(self, double* sensors, double reward) except -1 nogil:
        return 0

    cdef int end_episode(self, double reward) except -1 nogil:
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

    cdef object _state(self):
        return self.random

    cdef int _restore(self, state) except -1:
        self.random = state
        return 0

    cdef int think(self, double* sensors, double reward) except -1 nogil:
        cdef int i
        for i in range(OUTPUTS):
            self.outputs[i] = uniform(&self.random)
        return 0


cdef class PythonBrain(Brain):
    cdef object decide, finish

    def __init__(self, decide, finish):
        self.decide, self.finish, self.skips_sensors = decide, finish, False

    cdef object _state(self):
        return self.decide, self.finish

    cdef int _restore(self, state) except -1:
        PythonBrain.__init__(self, *state)
        return 0

    cdef int think(self, double* sensors, double reward) except -1 nogil:
        with gil:
            self.hold(self.decide([s for s in sensors[:SENSORS]], None if reward < 0 else reward))
        return 0

    cdef int end_episode(self, double reward) except -1 nogil:
        with gil:
            if self.finish is not None:
                self.finish(reward)
        return 0
