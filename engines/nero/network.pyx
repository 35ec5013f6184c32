"""A genome's network, activated exactly as OpenNERO does it."""

from libc.stdlib cimport calloc, free

from entrant.engines.core.maths cimport exp
from entrant.engines.core.pickling cimport dump_bytes, load_bytes
from entrant.engines.nero.brains cimport Brain
from entrant.engines.nero.field cimport OUTPUTS, SENSORS

from entrant.base.errors import InputError
from entrant.engines.nero import genome as _genome
from entrant.engines.nero import rules as _rules

cdef int MAX_PASSES = 19
cdef int FRIEND_SENSORS = 15


cdef struct Link:
    double weight
    int source  # sensors come first among the values, and then the neurons


cdef struct Neuron:
    double total
    int end  # of its links, which follow those of the neuron before
    bint awaited


cdef class Network(Brain):
    cdef Link* links
    cdef Neuron* neurons
    cdef double* values
    cdef char* active  # whether a signal from the sensors has reached each value
    cdef int* readouts
    cdef int inputs, neuron_count, output_count, inactive, awaited
    cdef double bias
    cdef bint omits_friend_sensors

    def __cinit__(self, genome, rules=2015):
        cdef int count = 0, i
        self.arguments = genome, rules
        sensors = [node for node in genome.nodes if node.sensor]
        neurons = [node for node in genome.nodes if not node.sensor]
        self.inputs, self.neuron_count = len(sensors), len(neurons)
        self.links = <Link*>calloc(len(genome.genes) + 1, sizeof(Link))
        self.neurons = <Neuron*>calloc(len(neurons) + 1, sizeof(Neuron))
        self.values = <double*>calloc(len(genome.nodes) + SENSORS + 1, sizeof(double))
        self.active = <char*>calloc(len(genome.nodes) + 1, 1)
        self.readouts = <int*>calloc(len(genome.nodes) + 1, sizeof(int))
        if not (self.links and self.neurons and self.values and self.active and self.readouts):
            raise MemoryError
        places, free_places = {}, [len(sensors), 0]
        for node in genome.nodes:
            places.setdefault(node.id, free_places[node.sensor])
            if node.place == _genome.OUTPUT:
                self.readouts[self.output_count] = free_places[node.sensor]
                self.output_count += 1
            free_places[node.sensor] += 1
        incoming = [[] for _ in genome.nodes]
        for gene in genome.genes:
            if gene.source not in places or gene.target not in places:
                raise InputError(f"a gene links {gene.source} to {gene.target}, which lacks a node")
            if gene.enabled:
                incoming[places[gene.target]].append((gene.weight, places[gene.source]))
        for i in range(self.inputs):
            self.active[i] = True
        for i, node in enumerate(neurons):
            for self.links[count].weight, self.links[count].source in incoming[self.inputs + i]:
                count += 1
            self.neurons[i].end = count
            self.neurons[i].awaited = rules != 2011 or node.place == _genome.OUTPUT
            self.awaited += self.neurons[i].awaited
        self.inactive, self.bias, self.skips_sensors = len(neurons), _rules.RULES[rules].bias, False

    def __dealloc__(self):
        free(self.links)
        free(self.neurons)
        free(self.values)
        free(self.active)
        free(self.readouts)

    cdef object _state(self):
        cdef int nodes = self.inputs + self.neuron_count
        return (
            (self.inactive, self.awaited, self.omits_friend_sensors),
            dump_bytes(self.values, nodes * sizeof(double)),
            dump_bytes(self.active, nodes),
        )

    cdef int _restore(self, state) except -1:
        cdef int nodes = self.inputs + self.neuron_count
        self.inactive, self.awaited, self.omits_friend_sensors = state[0]
        load_bytes(self.values, nodes * sizeof(double), state[1])
        return load_bytes(self.active, nodes, state[2])

    cdef void _spread(self) noexcept nogil:
        """A neuron becomes active if a source is active by now, so the file's order counts."""
        cdef int i, k, start = 0
        for i in range(self.neuron_count):
            for k in range(start, start if self.active[self.inputs + i] else self.neurons[i].end):
                if self.active[self.links[k].source]:
                    self.active[self.inputs + i] = True
                    self.inactive -= 1
                    self.awaited -= self.neurons[i].awaited
                    break
            start = self.neurons[i].end

    cdef void _activate(self) noexcept nogil:
        cdef const Link* link
        cdef const Link* end
        cdef double* values = self.values
        cdef double total
        cdef int i
        for _ in range(MAX_PASSES):
            if self.inactive:
                self._spread()
            link = self.links
            for i in range(self.neuron_count):
                total, end = 0, self.links + self.neurons[i].end
                while link < end:
                    total += link.weight * values[link.source]
                    link += 1
                self.neurons[i].total = total
            for i in range(self.neuron_count):
                if self.active[self.inputs + i]:
                    values[self.inputs + i] = 1 / (1 + exp(-self.neurons[i].total))
            if not self.awaited:
                break

    cdef int think(self, double* sensors, double reward) except -1 nogil:
        cdef int i
        if self.omits_friend_sensors:
            sensors[FRIEND_SENSORS] = sensors[FRIEND_SENSORS + 1] = 0
        for i in range(min(self.inputs, SENSORS + 1)):
            self.values[i] = sensors[i] if i < SENSORS else self.bias
        self._activate()
        for i in range(min(self.output_count, <int>OUTPUTS)):
            self.outputs[i] = self.values[self.readouts[i]]
        self.omits_friend_sensors = self.outputs[3] > 0.5
        return 0

    def activate(self, inputs, long long times=1):
        cdef int i
        if len(inputs) != self.inputs:
            raise InputError(f"the network has {self.inputs} inputs, not {len(inputs)}")
        for i in range(self.inputs):
            self.values[i] = inputs[i]
        for _ in range(times):
            self._activate()
        return [self.values[self.readouts[i]] for i in range(self.output_count)]
