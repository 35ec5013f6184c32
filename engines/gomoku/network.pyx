"""Runs a net of convolutions and dense layers on a position. One net serves one thread."""

cimport cython
from libc.math cimport erff, expf, expm1f, log1pf, tanhf
from libc.stdint cimport int16_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from entrant.engines.core.buffers cimport FLOAT32_ITEMS, INT16_ITEMS, items_of, view_of
from entrant.engines.core.cpu cimport kernels_named
from entrant.engines.core.kernels cimport LANES, Convolution
from entrant.engines.gomoku.position cimport MAX_MOVES, MAX_SIZE

from entrant.base.errors import InputError
from entrant.engines.core import cpu

# In the order of OPERATIONS.
cdef enum:
    CONV
    DENSE
    SCALE
    LEAKY
    ADD
    MULTIPLY
    JOIN
    FLATTEN
    MEAN
    MAX
    RELU
    TANH
    SIGMOID
    ELU
    ERF
    SOFTPLUS

cdef enum:
    MAX_LAYERS = 1024
    MAX_KERNEL = 63
    MAX_MAP_CHANNELS = 4096
    MAX_ROW = 1 << 22
    ALIGNMENT = 64
    MAX_MEGABYTES = 1024

OPERATIONS = (
    "conv", "dense", "scale", "leaky", "add", "multiply", "join", "flatten", "mean", "max",
    "relu", "tanh", "sigmoid", "elu", "erf", "softplus",
)
HAS_AVX2 = "avx2" in cpu.KERNELS


cdef inline const float* row_at(const Layer* layer, size_t cell) noexcept nogil:
    """A single row stands for every cell."""
    return layer.values + cell * layer.width * layer.spatial


cdef inline size_t weight_rows(const Layer* layer) noexcept nogil:
    if layer.operation > DENSE:
        return 1
    return <size_t>layer.kernel_height * layer.kernel_width * layer.first.channels


cdef void activate(const Layer* layer, size_t count) noexcept nogil:
    cdef const float* inputs = layer.first.values
    cdef float* outputs = layer.values
    cdef size_t i
    cdef float x
    if layer.operation == RELU:  # apart, so that the compiler makes vector code of it
        for i in range(count):
            outputs[i] = inputs[i] if inputs[i] > 0 else <float>0
        return
    for i in range(count):
        x = inputs[i]
        if layer.operation == TANH:
            outputs[i] = tanhf(x)
        elif layer.operation == SIGMOID:
            outputs[i] = 1 / (1 + expf(-x))
        elif layer.operation == ELU:
            outputs[i] = x if x > 0 else expm1f(x)
        elif layer.operation == ERF:
            outputs[i] = erff(x)
        else:
            outputs[i] = x + log1pf(expf(-x)) if x > 0 else log1pf(expf(x))


cdef void combine(const Layer* layer, int rows) noexcept nogil:
    """The operations that work row by row."""
    cdef int channels = layer.first.channels
    cdef const float* a
    cdef const float* b
    cdef float* outputs
    cdef int cell, i
    for cell in range(rows):
        a, b = row_at(layer.first, cell), row_at(layer.second, cell)
        outputs = layer.values + <size_t>cell * layer.width
        if layer.operation == SCALE:
            for i in range(channels):
                outputs[i] = a[i] * layer.weights[i] + layer.biases[i]
        elif layer.operation == LEAKY:
            for i in range(channels):
                outputs[i] = a[i] if a[i] > 0 else a[i] * layer.weights[i]
        elif layer.operation == ADD:
            for i in range(channels):
                outputs[i] = a[i] + b[i]
        elif layer.operation == MULTIPLY:
            for i in range(channels):
                outputs[i] = a[i] * b[i]
        else:
            memcpy(outputs, a, channels * sizeof(float))
            memcpy(outputs + channels, b, layer.second.channels * sizeof(float))


cdef void collapse(const Layer* layer, int cells) noexcept nogil:
    """The operations that make one row of the cells' rows."""
    cdef int channels = layer.first.channels
    cdef float* outputs = layer.values
    cdef const float* row
    cdef int cell, i
    memcpy(outputs, layer.first.values, channels * sizeof(float))
    for cell in range(1, cells):
        row = row_at(layer.first, cell)
        if layer.operation == FLATTEN:
            memcpy(outputs + cell * channels, row, channels * sizeof(float))
        elif layer.operation == MEAN:
            for i in range(channels):
                outputs[i] += row[i]
        else:
            for i in range(channels):
                outputs[i] = row[i] if row[i] > outputs[i] else outputs[i]
    if layer.operation == MEAN:
        for i in range(channels):
            outputs[i] /= cells


@cython.final
cdef class Network:
    """Layer 0 holds the planes, and ``append`` adds the others."""

    def __cinit__(self, Planes planes not None, size=None, bint portable=False):
        self.planes, self.size, self.any_size = planes, size, size is None
        self.max_width, self.max_height = size or (MAX_SIZE, MAX_SIZE)
        if not (0 < self.max_width <= MAX_SIZE and 0 < self.max_height <= MAX_SIZE):
            raise ValueError("no board has that size")
        self.kernels = kernels_named("portable" if portable else None)
        self.memory = []
        self.layers = <Layer*>self.allocate(MAX_LAYERS * sizeof(Layer) // sizeof(float))
        self.encoded = <int8_t*>self.allocate(MAX_MOVES * planes.count // sizeof(float))
        self.layers[0].spatial = True
        self.set_shape(self.layers, planes.count)
        self.count = 1

    def shape(self, int number):
        """Whether a layer has a row for each cell, and its channels."""
        return self.layer(number).spatial, self.layer(number).channels

    def append(
        self, operation, operands, kernel=(1, 1), weights=None, biases=None, scales=None
    ):
        """Add a layer. ``weights`` run by kernel row, kernel column, input and output.

        They are float32; or int16, and then each output has a scale.
        """
        if self.count == MAX_LAYERS:
            raise InputError(f"a net has at most {MAX_LAYERS - 1} layers")
        cdef Layer* layer = self.layers + self.count
        cdef int kind = OPERATIONS.index(operation)
        if len(operands) != 1 + (ADD <= kind <= JOIN):
            raise InputError(f"{operation} takes {1 + (ADD <= kind <= JOIN)} earlier layers")
        layer.operation = kind
        layer.first, layer.second = self.layer(operands[0]), self.layer(operands[len(operands) - 1])
        layer.kernel_height, layer.kernel_width = kernel if kind == CONV else (1, 1)
        layer.spatial = (layer.first.spatial or layer.second.spatial) and not FLATTEN <= kind <= MAX
        if kind in (CONV, FLATTEN, MEAN, MAX) and not layer.first.spatial:
            raise InputError(f"{operation} takes a layer with a row for each cell")
        if kind == DENSE and layer.first.spatial:
            raise InputError("dense takes a single row; flatten comes first")
        if kind == FLATTEN and self.any_size:
            raise InputError("a net that flattens the board must state its size")
        if kind in (ADD, MULTIPLY) and layer.first.channels != layer.second.channels:
            raise InputError(f"{operation} takes layers with equally many channels")
        if not all([0 < side <= MAX_KERNEL and side % 2 for side in kernel]):
            raise InputError(f"a kernel's sides are odd, and at most {MAX_KERNEL}")
        cdef int channels = len(biases) if kind <= DENSE else layer.first.channels
        if kind == JOIN:
            channels += layer.second.channels
        elif kind == FLATTEN:
            channels *= self.max_width * self.max_height
        self.set_shape(layer, channels)
        if kind <= LEAKY:
            self.load(layer, weights, biases, scales)
        cdef size_t room = (
            <size_t>layer.first.channels
            * (self.max_width + layer.kernel_width) * (self.max_height + layer.kernel_height)
        )
        if kind == CONV and room > self.padded_room:
            self.padded, self.padded_room = self.allocate(room), room
        self.count += 1

    cdef float* allocate(self, size_t count) except NULL:
        """Zeros, aligned for vectors."""
        cdef Block block = Block()
        block.total = count * sizeof(float)
        block.total += (<Block>self.memory[len(self.memory) - 1]).total if self.memory else 0
        if block.total >> 20 >= MAX_MEGABYTES:
            raise InputError(f"the net needs more than the limit of {MAX_MEGABYTES} MB")
        block.start = calloc(count * sizeof(float) + ALIGNMENT, 1)
        if block.start == NULL:
            raise InputError("there is no memory for the net")
        self.memory.append(block)
        return <float*>(<char*>block.start + (-<size_t>block.start & (ALIGNMENT - 1)))

    cdef Layer* layer(self, int number) except NULL:
        if not 0 <= number < self.count:
            raise InputError(f"there is no earlier layer {number}")
        return self.layers + number

    cdef int set_shape(self, Layer* layer, int channels) except -1:
        cdef int limit = <int>MAX_MAP_CHANNELS if layer.spatial else <int>MAX_ROW
        cdef size_t rows = self.max_width * self.max_height if layer.spatial else 1
        if not 0 < channels <= limit:
            raise InputError(f"expected 1 to {limit} channels, found {channels}")
        layer.channels = channels
        layer.width = (channels + LANES - 1) // LANES * LANES
        layer.values = self.allocate(rows * layer.width)
        return 0

    cdef int load(self, Layer* layer, object weights, object biases, object scales) except -1:
        cdef size_t rows = weight_rows(layer), channels = layer.channels, row, i
        cdef const float* floats
        cdef const int16_t* steps
        weights = view_of(weights, FLOAT32_ITEMS if scales is None else INT16_ITEMS, 1)
        if len(weights) != rows * channels or any(
            [each is not None and len(each) != channels for each in (biases, scales)]
        ):
            raise ValueError("the tensors do not fit the layer")
        layer.weights, layer.biases = self.allocate(rows * layer.width), self.allocate(layer.width)
        if biases is not None:
            biases = view_of(biases, FLOAT32_ITEMS, 1)
            memcpy(layer.biases, items_of(biases), channels * sizeof(float))
        if scales is None:
            floats = <const float*>items_of(weights)
            for row in range(rows):
                memcpy(
                    layer.weights + row * layer.width, &floats[row * channels],
                    channels * sizeof(float),
                )
            return 0
        scales = view_of(scales, FLOAT32_ITEMS, 1)
        steps, floats = <const int16_t*>items_of(weights), <const float*>items_of(scales)
        for row in range(rows):
            for i in range(channels):
                layer.weights[row * layer.width + i] = steps[row * channels + i] * floats[i]
        return 0

    cdef bint fits(self, const Position* p) noexcept nogil:
        return self.any_size or (p.width == self.max_width and p.height == self.max_height)

    cdef void run(self, const Position* p) noexcept nogil:
        """Fill in every layer's values, for a position that fits."""
        cdef int cells = p.width * p.height, count = self.planes.count
        cdef const Layer* layer = self.layers
        cdef int number, rows, cell, i
        self.planes.fill(p, self.encoded)
        for cell in range(cells):
            for i in range(count):
                layer.values[cell * layer.width + i] = self.encoded[cell * count + i]
        for number in range(1, self.count):
            layer = self.layers + number
            rows = cells if layer.spatial else 1
            if layer.operation <= DENSE:
                self.convolve(layer, p.width, p.height)
            elif layer.operation <= JOIN:
                combine(layer, rows)
            elif layer.operation <= MAX:
                collapse(layer, cells)
            else:
                activate(layer, <size_t>rows * layer.width)

    cdef void convolve(self, const Layer* layer, int width, int height) noexcept nogil:
        """A dense layer is a convolution of one cell, for which skipping zeros beats tiling."""
        cdef int starts[<int>MAX_MOVES]
        cdef int channels = layer.first.channels
        cdef int stride = (width + layer.kernel_width - 1) * channels
        cdef int middle = layer.kernel_height // 2 * stride + layer.kernel_width // 2 * channels
        cdef int x, y
        cdef Convolution job = Convolution(
            layer.first.values, &starts[0], layer.weights, layer.biases, layer.values,
            1, layer.kernel_height, layer.kernel_width * channels, stride, layer.width,
        )
        starts[0] = 0
        if layer.spatial:
            job.inputs, job.cells = self.padded, width * height
            memset(self.padded, 0, (height + layer.kernel_height - 1) * stride * sizeof(float))
            for y in range(height):
                for x in range(width):
                    starts[y * width + x] = y * stride + x * channels
                    memcpy(
                        self.padded + middle + starts[y * width + x],
                        row_at(layer.first, y * width + x), channels * sizeof(float),
                    )
            self.kernels.convolve(&job)
        else:
            self.kernels.convolve_sparse(&job)


@cython.final
@cython.internal
cdef class Block:
    """Memory that lives as long as its net."""

    cdef void* start
    cdef size_t total  # with the blocks before it

    def __dealloc__(self):
        free(self.start)
