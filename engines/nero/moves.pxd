# One body's step: its shot, its reward and its move.

from libc.math cimport M_PI, fabs, sqrt

from entrant.engines.nero.field cimport (
    BORDERS, DIMENSIONS, SIDE, Body, Field, Wall, bearing, face, in_sight, squared,
)


cdef extern from *:
    const double REACH_X "6.53"  # from a body's centre to a wall that stops it
    const double REACH_Y "4.09"  # from a body's centre to a wall that stops it
    const double HALF_BORDER "2.0"
    const double ELBOW_ROOM "10.0"
    const double SIGHT "300.0"
    const double DIAGONAL "1131.3708498984761"
    const double TOUCHING "0.5"  # a clearance that no single step from outside goes below
    const double NOTHING "1e18"


cdef inline double _range(const Body* a, const Body* b) noexcept nogil:
    return sqrt(squared(a.x - b.x, a.y - b.y) + (a.z - b.z) * (a.z - b.z))


cdef inline Body* _nearest_in_sight(const Field* f, const Body* b) noexcept nogil:
    cdef Body* best = NULL
    cdef Body* other
    cdef double least = SIGHT * SIGHT, distance
    cdef int i
    for i in range(f.living_counts[1 - b.team]):
        other = f.living[1 - b.team][i]
        distance = squared(other.pose_x - b.pose_x, other.pose_y - b.pose_y)
        if distance < least and in_sight(f, b, other):
            best, least = other, distance
    return best


cdef inline double _nearest(const Field* f, const Body* b, int team) noexcept nogil:
    """The square of the least distance that is not 0."""
    cdef double least = NOTHING, distance
    cdef int i
    for i in range(f.living_counts[team]):
        distance = squared(f.living[team][i].pose_x - b.pose_x, f.living[team][i].pose_y - b.pose_y)
        least = min(least, distance if distance else NOTHING)
    return least


cdef inline void _reward(const Field* f, Body* b, double speed, bint hit) noexcept nogil:
    """As a share of the range that the weights allow. What does not exist has no weight."""
    cdef double parts[<int>DIMENSIONS]
    cdef double total = 0, low = 0, high = 0, weight
    cdef int i
    parts[0], parts[4], parts[5] = 1 - fabs(speed), hit, 1 - b.pending
    parts[1], parts[2] = _nearest(f, b, b.team), _nearest(f, b, 1 - b.team)
    parts[3] = squared(f.flag_x - b.pose_x, f.flag_y - b.pose_y) if f.has_flag else NOTHING
    for i in range(DIMENSIONS):
        weight = f.weights[i]
        if parts[i] == NOTHING:
            weight = parts[i] = 0
        elif 1 <= i <= 3:
            parts[i] = 1 / (parts[i] / DIAGONAL + 1)
        total, low, high = total + weight * parts[i], low + min(weight, 0), high + max(weight, 0)
        b.parts[i] += max(parts[i], 0)
    b.reward = max(0, min((total - low) / (high - low), 1)) if high > low else 0


cdef inline bint _crowded(
    const Field* f, const Body* b, const Body* target, double x, double y
) noexcept nogil:
    cdef const Body* other
    cdef int i
    for i in range(f.living_counts[b.team]):
        other = f.living[b.team][i]
        if other == b:
            break
        if squared(other.pose_x - x, other.pose_y - y) < ELBOW_ROOM * ELBOW_ROOM:
            return True
    return target != NULL and squared(target.pose_x - x, target.pose_y - y) < ELBOW_ROOM ** 2


cdef inline double _clearance(const Wall* wall, double x, double y) noexcept nogil:
    """The square of the distance to a wall, where 1 is touching. A body is an ellipse."""
    return squared(
        (x - max(wall.left, min(x, wall.right))) / REACH_X,
        (y - max(wall.bottom, min(y, wall.top))) / REACH_Y,
    )


cdef inline void place(const Field* f, Body* b, double x, double y) noexcept nogil:
    """Within the borders."""
    b.x = max(HALF_BORDER + REACH_X, min(x, SIDE - HALF_BORDER - REACH_X))
    b.y = max(HALF_BORDER + REACH_Y, min(y, SIDE - HALF_BORDER - REACH_Y))


cdef inline void _slide(const Field* f, Body* b) noexcept nogil:
    """Toward its pose. A body that was put inside a wall may walk out of it."""
    cdef const Wall* wall
    cdef double x = b.pose_x, y = b.pose_y, clearance, touch_x, touch_y
    cdef int i
    for i in range(BORDERS, f.wall_count):
        wall = &f.walls[i]
        clearance = _clearance(wall, x, y)
        if 0 < clearance < 1 and _clearance(wall, b.x, b.y) > TOUCHING:
            touch_x = max(wall.left, min(x, wall.right))
            touch_y = max(wall.bottom, min(y, wall.top))
            x = touch_x + (x - touch_x) / sqrt(clearance)
            y = touch_y + (y - touch_y) / sqrt(clearance)
    place(f, b, x, y)


cdef inline Body* act(
    Field* f, Body* b, const double* outputs, Body* aimed, double roll
) noexcept nogil:
    """Returns whom it hit. ``aimed`` is the target of 2011, and ``roll`` a uniform draw."""
    cdef double speed = 2 * outputs[0] - 1, turn = (0.4 * outputs[1] - 0.2) * (180 / M_PI)
    cdef double chance = 0, heading = b.heading, ahead_x = b.ahead_x, ahead_y = b.ahead_y, x, y
    cdef Body* target = aimed if f.old_rules else _nearest_in_sight(f, b)
    if target and f.old_rules:
        chance = 0.5 + _range(b, target) / 1200 if in_sight(f, b, target) else 0
        chance *= chance
    elif target and outputs[2] >= 0.5:
        x = bearing(b, target.pose_x - b.pose_x, target.pose_y - b.pose_y)
        if fabs(x) <= 2:
            chance = (200 - _range(b, target)) / 400
        else:
            turn = x
    if roll < chance:
        target.pending += 1
    b.reward = 0
    if f.scoring and (b.fixed or not 0 < f.hitpoints <= b.damage):
        _reward(f, b, speed, roll < chance)
    b.rewards, b.damage, b.pending = b.rewards + b.reward, b.damage + b.pending, 0
    face(b, heading + turn)
    x, y = b.x + speed * b.ahead_x, b.y + speed * b.ahead_y
    if not f.old_rules and _crowded(f, b, target, x, y):
        b.heading, b.ahead_x, b.ahead_y = heading, ahead_x, ahead_y
    else:
        b.pose_x, b.pose_y = x, y
        _slide(f, b)
    return target if roll < chance else NULL
