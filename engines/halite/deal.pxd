# A new map's halite: the official fractal generator, bit for bit as GNU C++ runs it.

from libc.math cimport floor, pow
from libc.stdint cimport int64_t, uint32_t

from entrant.engines.core.twister cimport Twister, next_word, seed_twister
from entrant.engines.halite.world cimport NOBODY, World


cdef struct Terrain:
    double roughness  # FACTOR_EXP_1
    double contrast  # FACTOR_EXP_2
    double persistence
    int64_t least_peak
    int64_t most_peak
    double* scratch  # two numbers for each cell


cdef inline Terrain terrain_of(rules) except *:
    """The scratch is left to the caller."""
    return Terrain(
        rules["FACTOR_EXP_1"], rules["FACTOR_EXP_2"], rules["PERSISTENCE"],
        rules["MIN_CELL_PRODUCTION"],
        max(rules["MIN_CELL_PRODUCTION"], rules["MAX_CELL_PRODUCTION"]), NULL,
    )


cdef inline void _add_layer(
    double* total, const double* noise, int width, int height, int spacing, double weight
) noexcept nogil:
    cdef int x, y, left, right
    cdef double across, down
    cdef const double* top
    cdef const double* bottom
    for y in range(height):
        top, down = noise + (y - y % spacing) * width, y % spacing / <double>spacing
        bottom = top + spacing * width if y - y % spacing + spacing < height else noise
        for x in range(width):
            left, across = x - x % spacing, x % spacing / <double>spacing
            right = left + spacing if left + spacing < width else 0
            total[y * width + x] += weight * (
                (1 - down) * ((1 - across) * top[left] + across * top[right])
                + down * ((1 - across) * bottom[left] + across * bottom[right])
            )


cdef inline void scatter_halite(World* w, uint32_t seed, const Terrain* terrain) noexcept nogil:
    cdef int width = w.width / min(w.seats, 2), height = w.height / max(w.seats / 2, 1)
    cdef int i, x, y, spacing = 1
    cdef double* noise = terrain.scratch
    cdef double* total = noise + w.cells
    cdef double value, weight = 1, most = 0
    cdef Twister t
    seed_twister(&t, seed)
    for i in range(width * height):
        value = next_word(&t)
        value = (value + next_word(&t) * 4294967296.0) / 18446744073709551616.0
        noise[i], total[i] = pow(min(value, 0.9999999999999999), terrain.roughness), 0
    while 2 * spacing <= min(width, height):
        spacing *= 2
    while spacing > 1:
        spacing /= 2
        _add_layer(total, noise, width, height, spacing, weight)
        weight *= terrain.persistence
    for i in range(width * height):
        total[i] = pow(total[i] + weight * noise[i], terrain.contrast)
        most = max(most, total[i])
    weight = terrain.least_peak + next_word(&t) % (terrain.most_peak - terrain.least_peak + 1)
    weight /= most if most else 1
    w.halite_left = 0
    for i in range(w.cells):
        x = w.xs[i] if w.xs[i] < width else 2 * width - 1 - w.xs[i]
        y = w.ys[i] if w.ys[i] < height else 2 * height - 1 - w.ys[i]
        value = total[y * width + x] * weight if min(x, y) >= 0 and w.structure[i] == NOBODY else 0
        w.halite[i] = <int64_t>value + (value - floor(value) >= 0.5)
        w.halite_left += w.halite[i]
