# The field and its bodies as plain data. Angles are degrees, counter-clockwise from +x.

from libc.math cimport M_PI
from libc.stdint cimport uint64_t

from entrant.engines.core.maths cimport atan2, sincos
from entrant.engines.core.rng cimport next_random


cdef enum:
    SENSORS = 18
    OUTPUTS = 4
    DIMENSIONS = 6  # of a reward
    TEAM_ROOM = 128  # bodies, turrets included
    MAX_WALLS = 128
    BORDERS = 4  # the first walls
    SIDE = 800


cdef struct Wall:
    double left
    double right
    double bottom
    double top


cdef struct Body:
    double x  # as the walls leave it: for sensors, lines of sight and the start of a move
    double y
    double z
    double pose_x  # as it was aimed: for all other distances
    double pose_y
    double heading
    double ahead_x
    double ahead_y
    double reward  # of its last step
    double rewards  # the sums over this life
    double parts[<int>DIMENSIONS]
    int id  # team * TEAM_ROOM + its place in the team
    int team
    int steps
    int damage
    int pending
    bint alive
    bint fixed  # a turret, which never dies or respawns
    bint retired


cdef struct Field:
    bint old_rules  # those of 2011
    bint battle
    bint scoring  # whether the parts of rewards are worked out
    bint has_flag
    double flag_x
    double flag_y
    double weights[<int>DIMENSIONS]
    double spawns[2][2]
    double centres[2][2]  # of the living, as the tick began
    int hitpoints  # for these two, 0 is no limit
    int lifetime
    uint64_t random
    int wall_count
    Wall walls[<int>MAX_WALLS]
    int counts[2]
    Body bodies[2][<int>TEAM_ROOM]
    int living_counts[2]
    Body* living[2][<int>TEAM_ROOM]  # by rising id


cdef inline double uniform(uint64_t* random) noexcept nogil:
    return (next_random(random) >> 11) * (1.0 / 9007199254740992.0)


cdef inline double wrapped(double angle) noexcept nogil:
    """For an angle within a turn of the range from -180 to 180."""
    return angle - 360 if angle > 180 else angle + 360 if angle < -180 else angle


cdef inline void face(Body* body, double heading) noexcept nogil:
    body.heading = wrapped(heading)
    sincos(heading * (M_PI / 180), &body.ahead_y, &body.ahead_x)


cdef inline double bearing(const Body* body, double dx, double dy) noexcept nogil:
    """Left is positive."""
    return wrapped(atan2(dy, dx) * (180 / M_PI) - body.heading) if dx or dy else 0


cdef inline double squared(double dx, double dy) noexcept nogil:
    return dx * dx + dy * dy


cdef inline double entry(
    const Wall* wall, double x, double y, double dx, double dy
) noexcept nogil:
    """Find by the slab method how far along a segment it enters the wall; above 1 if never."""
    cdef double first = 0, last = 1, a, b
    if min(x, x + dx) > wall.right or max(x, x + dx) < wall.left:
        return 2
    if min(y, y + dy) > wall.top or max(y, y + dy) < wall.bottom:
        return 2
    if dx:
        a, b = (wall.left - x) / dx, (wall.right - x) / dx
        first, last = max(first, min(a, b)), min(last, max(a, b))
    if dy:
        a, b = (wall.bottom - y) / dy, (wall.top - y) / dy
        first, last = max(first, min(a, b)), min(last, max(a, b))
    return first if first <= last else 2


cdef inline bint in_sight(const Field* f, const Body* a, const Body* b) noexcept nogil:
    """As in OpenNERO, a line that only grazes a wall's end passes."""
    cdef int i
    cdef Wall wall
    for i in range(BORDERS, f.wall_count):
        wall = f.walls[i]
        wall.left, wall.right = wall.left + 0.03, wall.right - 0.03
        if entry(&wall, a.x, a.y, b.x - a.x, b.y - a.y) <= 1:
            return False
    return True
