# Playing for rank: a rival's loss matters most while a place between the two is still open.

from entrant.engines.halite.world cimport World


cdef extern from *:
    const float CLOSE "0.2f"  # a gap of this share of one's prospects is half as open as a tie
    # What even a distant rival counts. It keeps a stake below 1.5 while three rivals have ships.
    const float LEAST "1.0f"


cdef inline void find_stakes(
    const World* w, int me, const float* wealth, float* stakes
) noexcept nogil:
    """Weigh each player by how near its wealth is to ours. Rivals with ships have a mean of 1."""
    cdef float close = CLOSE * (wealth[me] + <float>w.halite_left / w.seats) + 1, gap, total = 0
    cdef int i, rivals = 0
    for i in range(w.seats):
        gap = (wealth[i] - wealth[me]) / close
        stakes[i] = LEAST + 1 / (1 + gap * gap)
        if i != me and (w.players[i].ships or w.over):
            total, rivals = total + stakes[i], rivals + 1
    for i in range(w.seats):
        stakes[i] = stakes[i] * rivals / total if total else 1
