# MT19937 (Matsumoto and Nishimura, 1998), from which the official map generators draw.

from libc.stdint cimport uint32_t


cdef enum:
    TWISTER_WORDS = 624

cdef struct Twister:
    uint32_t words[<int>TWISTER_WORDS]
    int at


cdef inline void seed_twister(Twister* t, uint32_t seed) noexcept nogil:
    """The classic seeding, as in C++ and in NumPy's RandomState."""
    cdef uint32_t i
    t.words[0], t.at = seed, 0
    for i in range(1, TWISTER_WORDS):
        t.words[i] = 1812433253U * (t.words[i - 1] ^ t.words[i - 1] >> 30) + i


cdef inline void seed_as_python(Twister* t, uint32_t seed) noexcept nogil:
    """The seeding by an array of one word, as in ``random.Random(seed)``."""
    cdef uint32_t i = 1, spread
    cdef int done
    seed_twister(t, 19650218)
    for done in range(2 * TWISTER_WORDS - 1):
        spread = t.words[i - 1] ^ t.words[i - 1] >> 30
        if done < TWISTER_WORDS:
            t.words[i] = (t.words[i] ^ spread * 1664525U) + seed
        else:
            t.words[i] = (t.words[i] ^ spread * 1566083941U) - i
        i += 1
        if i == TWISTER_WORDS:
            t.words[0], i = t.words[i - 1], 1
    t.words[0] = 0x80000000U


cdef inline uint32_t next_word(Twister* t) noexcept nogil:
    cdef int at = t.at
    cdef uint32_t word
    t.at = (at + 1) % TWISTER_WORDS
    word = t.words[at] & 0x80000000U | t.words[t.at] & 0x7FFFFFFFU
    word = t.words[(at + 397) % TWISTER_WORDS] ^ word >> 1 ^ (word & 1) * 0x9908B0DFU
    t.words[at] = word
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680U
    word ^= word << 15 & 0xEFC60000U
    return word ^ word >> 18
