# The 18 sensors: 5 wall rays, 5 flag radars, 5 enemy radars, 2 for friends and 1 for a target.

from libc.math cimport M_PI, M_SQRT1_2, fabs, sqrt

from entrant.engines.core.maths cimport cos
from entrant.engines.nero.field cimport SENSORS, Body, Field, Wall, bearing, entry, squared


cdef extern from *:
    const double RAY "50.0"
    const double RADAR "300.0"
    const double RADAR_GAIN "30.0"
    const double TAN_2 "0.03492076949174773"
    const double TAN_3 "0.05240777928304121"
    const double TAN_12 "0.21255656167002213"
    const double TAN_18 "0.3249196962329063"


cdef inline void _cast_rays(const Field* f, const Body* b, double* rays) noexcept nogil:
    """Cast five rays at the walls, from left to right."""
    cdef double[5] ahead = [0, M_SQRT1_2, 1, M_SQRT1_2, 0]
    cdef double[5] left = [1, M_SQRT1_2, 0, -M_SQRT1_2, -1]
    cdef const Wall* wall
    cdef int i, ray
    cdef double dx, dy
    for ray in range(5):
        rays[ray] = 2
    for i in range(f.wall_count):
        wall = &f.walls[i]
        dx, dy = max(wall.left - b.x, b.x - wall.right), max(wall.bottom - b.y, b.y - wall.top)
        if max(dx, dy) > RAY:
            continue
        for ray in range(5):
            dx = RAY * (ahead[ray] * b.ahead_x - left[ray] * b.ahead_y)
            dy = RAY * (ahead[ray] * b.ahead_y + left[ray] * b.ahead_x)
            rays[ray] = min(rays[ray], entry(wall, b.x, b.y, dx, dy))
    for ray in range(5):
        if f.old_rules:
            rays[ray] = min(rays[ray], 1)
        else:
            rays[ray] = 0 if rays[ray] > 1 else 5 / max(RAY * rays[ray], 5)


cdef inline void _ping(
    const Body* b, double dx, double dy, double dz, double* sectors
) noexcept nogil:
    """The sectors overlap: 12 to 90, -3 to 18, -18 to 3, -90 to -12, and beyond 87 either way."""
    cdef double range2 = squared(dx, dy) + dz * dz + 1e-18
    cdef double ahead = dx * b.ahead_x + dy * b.ahead_y + 1e-12
    cdef double left = dy * b.ahead_x - dx * b.ahead_y, echo
    if range2 > RADAR * RADAR:
        return
    echo = RADAR_GAIN / sqrt(range2)
    if ahead <= TAN_3 * fabs(left):
        sectors[4] += echo
        if ahead < 0:
            return
    sectors[0] += echo * (left >= TAN_12 * ahead)
    sectors[1] += echo * ((left >= -TAN_3 * ahead) & (left <= TAN_18 * ahead))
    sectors[2] += echo * ((left >= -TAN_18 * ahead) & (left <= TAN_3 * ahead))
    sectors[3] += echo * (left <= -TAN_12 * ahead)


cdef inline void _feel_friends(const Field* f, const Body* b, double* sensors) noexcept nogil:
    cdef const Body* other
    cdef double dx = 0, dy = 0, near, count = 0
    cdef int i
    if f.old_rules:
        dx, dy = f.centres[b.team][0] - b.x, f.centres[b.team][1] - b.y
        if squared(dx, dy) <= 15 * 15:
            sensors[0], sensors[1] = sqrt(squared(dx, dy)) / 15, bearing(b, dx, dy) / 360 + 0.5
        return
    for i in range(f.living_counts[b.team]):
        other = f.living[b.team][i]
        near = squared(other.x - b.x, other.y - b.y) <= 25 * 25
        dx, dy, count = dx + near * (other.x - b.x), dy + near * (other.y - b.y), count + near
    sensors[0] = max(1 - sqrt(squared(dx, dy)) / max(count, 1) / 25, 0)
    sensors[1] = bearing(b, dx, dy) / 360 + 0.5


cdef inline Body* in_cone(const Field* f, const Body* b) noexcept nogil:
    """The target of 2011: of the enemies within 2 degrees, the nearest, favouring the middle."""
    cdef Body* best = NULL
    cdef Body* other
    cdef double dx, dy, value, least = 1e18
    cdef int i
    for i in range(f.living_counts[1 - b.team]):
        other = f.living[1 - b.team][i]
        dx, dy = other.pose_x - b.pose_x, other.pose_y - b.pose_y
        if fabs(dy * b.ahead_x - dx * b.ahead_y) <= TAN_2 * (dx * b.ahead_x + dy * b.ahead_y):
            value = sqrt(squared(dx, dy))
            if value < least:
                value /= cos(bearing(b, dx, dy) * (20 * M_PI / 180))
                if value < least:
                    best, least = other, value
    return best


cdef inline void sense(const Field* f, const Body* b, double* sensors) noexcept nogil:
    """All but the last, which under the 2011 rules is whether ``in_cone`` finds a target."""
    cdef const Body* other
    cdef double sectors[5]
    cdef int i
    for i in range(5, SENSORS):
        sensors[i] = 0
    _cast_rays(f, b, sensors)
    if f.has_flag:
        _ping(b, f.flag_x - b.x, f.flag_y - b.y, b.z, sensors + 5)
    for i in range(5):
        sectors[i] = 0
    for i in range(f.living_counts[1 - b.team]):
        other = f.living[1 - b.team][i]
        _ping(b, other.x - b.x, other.y - b.y, other.z - b.z, sectors)
    for i in range(5):
        sensors[5 + i], sensors[10 + i] = min(sensors[5 + i], 1), min(sectors[i], 1)
    _feel_friends(f, b, sensors + 15)
