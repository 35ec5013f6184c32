# Elementary functions that give the same bits on every system, which the C libraries' do not.
#
# They use only the arithmetic that IEEE 754 fixes. Each reduces its argument to a small range and
# sums a Taylor series there. A result is within about 2 units in the last place of the true value,
# except that the error of exp(x) grows with x, as if x had been rounded once more.

from libc.math cimport INFINITY, M_LN2, M_LOG2E, M_PI, M_PI_2, M_SQRT2, NAN, fabs
from libc.stdint cimport uint64_t
from libc.string cimport memcpy


cdef extern from *:
    """
    static const double ROOTS_OF_TWO[] = {
        1.0, 1.0108892860517005, 1.0218971486541166, 1.0330248790212284,
        1.0442737824274138, 1.0556451783605572, 1.0671404006768237, 1.0787607977571199,
        1.0905077326652577, 1.102382583307841, 1.1143867425958924, 1.1265216186082418,
        1.1387886347566916, 1.1511892299529827, 1.1637248587775775, 1.1763969916502812,
        1.189207115002721, 1.202156731452703, 1.215247359980469, 1.22848053610687,
        1.241857812073484, 1.255380757024691, 1.2690509571917332, 1.2828700160787783,
        1.2968395546510096, 1.3109612115247644, 1.3252366431597413, 1.339667524053303,
        1.3542555469368927, 1.3690024229745905, 1.383909881963832, 1.3989796725383112,
        1.4142135623730951, 1.42961333839197, 1.4451808069770467, 1.460917794180647,
        1.4768261459394993, 1.4929077282912648, 1.5091644275934228, 1.5255981507445384,
        1.5422108254079407, 1.559004400237837, 1.5759808451078865, 1.593142151342267,
        1.6104903319492543, 1.6280274218573478, 1.645755478153965, 1.6636765803267364,
        1.681792830507429, 1.7001063537185235, 1.718619298122478, 1.7373338352737062,
        1.7562521603732995, 1.7753764925265212, 1.7947090750031072, 1.8142521755003989,
        1.8340080864093424, 1.8539791250833855, 1.8741676341103, 1.8945759815869656,
        1.9152065613971474, 1.9360617934922943, 1.9571441241754002, 1.978456026387951,
    };
    static const double ARCTANGENTS[] = {
        0.0, 0.12435499454676144, 0.24497866312686414, 0.35877067027057225,
        0.4636476090008061, 0.5585993153435624, 0.6435011087932844, 0.7188299996216245,
        0.7853981633974483,
    };
    """
    const double ROOTS_OF_TWO[64]  # 2 to the powers 0, 1/64, 2/64 and so on
    const double ARCTANGENTS[9]  # of 0, 1/8, 2/8 and so on
    # A sum with this has no bits left for a fraction, so its low bits are the nearest whole number.
    const double ROUNDER "6755399441055744.0"
    # The head ends in enough zero bits that its product with a small whole number is exact.
    const double RIGHT_ANGLE_HEAD "1.5707963267341256"
    const double RIGHT_ANGLE_TAIL "6.077100506506192e-11"


cdef inline uint64_t _bits_of(double x) noexcept nogil:
    cdef uint64_t bits
    memcpy(&bits, &x, sizeof(bits))
    return bits


cdef inline double _from_bits(uint64_t bits) noexcept nogil:
    cdef double x
    memcpy(&x, &bits, sizeof(x))
    return x


cdef inline double exp(double x) noexcept nogil:
    """Give e to the power of x. The result is 0 below -708, and infinite above 708."""
    if not fabs(x) <= 708:
        return 0 if x < 0 else x * INFINITY
    cdef double step = M_LN2 / 64, step2 = step * step, steps = x * (64 * M_LOG2E)
    cdef uint64_t whole = _bits_of(steps + ROUNDER)
    cdef double r = steps - (_from_bits(whole) - ROUNDER), r2 = r * r
    cdef double base = _from_bits(_bits_of(ROOTS_OF_TWO[whole & 63]) + (whole >> 6 << 52))
    # The terms are paired so that the processor can work on several at once (Estrin's scheme).
    cdef double low = step + r * (step2 / 2)
    cdef double middle = step2 * step / 6 + r * (step2 * step2 / 24)
    return base + base * r * (low + r2 * (middle + r2 * (step2 * step2 * step / 120)))


cdef inline double log(double x) noexcept nogil:
    """Give the natural logarithm. An x below 2 to the -1022nd counts as 0."""
    if not 2.2250738585072014e-308 <= x < INFINITY:
        return x if x > 1 else -INFINITY if x >= 0 else NAN
    cdef int twos = <int>(_bits_of(x) >> 52) - 1023
    x = _from_bits(_bits_of(x) << 12 >> 12 | _bits_of(1))
    if x > M_SQRT2:
        x, twos = x / 2, twos + 1
    cdef double r = (x - 1) / (x + 1)  # log x is twice the inverse hyperbolic tangent of this
    cdef double r2 = r * r, r4 = r2 * r2, r8 = r4 * r4
    cdef double low = (1.0 / 3 + r2 * (1.0 / 5)) + r4 * (1.0 / 7 + r2 * (1.0 / 9))
    cdef double high = (1.0 / 11 + r2 * (1.0 / 13)) + r4 * (1.0 / 15 + r2 * (1.0 / 17))
    return twos * M_LN2 + 2 * (r + r * r2 * (low + r8 * (high + r8 * (1.0 / 19))))


cdef inline float expf(float x) noexcept nogil:
    return <float>exp(x)


cdef inline float logf(float x) noexcept nogil:
    return <float>log(x)


cdef inline float powf(float base, int exponent) noexcept nogil:
    """Raise to a whole power of 0 or more, by squaring."""
    cdef double result = 1, square = base
    while exponent > 0:
        result *= square if exponent & 1 else 1
        square, exponent = square * square, exponent >> 1
    return <float>result


cdef inline void sincos(double angle, double* sine, double* cosine) noexcept nogil:
    """Find the sine and the cosine of an angle, in radians, of at most a few turns."""
    cdef double quarters = (angle * (2 / M_PI) + ROUNDER) - ROUNDER
    cdef double r = (angle - quarters * RIGHT_ANGLE_HEAD) - quarters * RIGHT_ANGLE_TAIL
    cdef double r2 = r * r, r4 = r2 * r2, r8 = r4 * r4, low, high
    cdef double cycle[4]  # the sines of r and of each further right angle
    low = (-1.0 / 6 + r2 * (1.0 / 120)) + r4 * (-1.0 / 5040 + r2 * (1.0 / 362880))
    high = (-1.0 / 39916800 + r2 * (1.0 / 6227020800.0)) + r4 * (
        -1.0 / 1307674368000.0 + r2 * (1.0 / 355687428096000.0)
    )
    cycle[0] = r + r * r2 * (low + r8 * high)
    low = (-1.0 / 2 + r2 * (1.0 / 24)) + r4 * (-1.0 / 720 + r2 * (1.0 / 40320))
    high = (-1.0 / 3628800 + r2 * (1.0 / 479001600)) + r4 * (
        -1.0 / 87178291200.0 + r2 * (1.0 / 20922789888000.0)
    )
    cycle[1] = 1 + r2 * (low + r8 * high)
    cycle[2], cycle[3] = -cycle[0], -cycle[1]
    cdef int quarter = <int>quarters if fabs(quarters) < 1e9 else 0
    sine[0], cosine[0] = cycle[quarter & 3], cycle[(quarter + 1) & 3]


cdef inline double cos(double angle) noexcept nogil:
    cdef double sine, cosine
    sincos(angle, &sine, &cosine)
    return cosine


cdef inline double atan2(double y, double x) noexcept nogil:
    """Give the direction of a point, from -pi to pi. That of the origin is 0."""
    cdef double slope = min(fabs(x), fabs(y)) / max(fabs(x), fabs(y))
    if not slope <= 1:
        return 0
    cdef int eighths = <int>(8 * slope + 0.25)
    cdef double r = (slope - eighths / 8.0) / (1 + slope * (eighths / 8.0))
    cdef double r2 = r * r, r4 = r2 * r2
    cdef double low = (-1.0 / 3 + r2 * (1.0 / 5)) + r4 * (-1.0 / 7 + r2 * (1.0 / 9))
    cdef double high = (-1.0 / 11 + r2 * (1.0 / 13)) + r4 * (-1.0 / 15)
    cdef double angle = ARCTANGENTS[eighths] + (r + r * r2 * (low + r4 * r4 * high))
    angle = M_PI_2 - angle if fabs(y) > fabs(x) else angle
    angle = M_PI - angle if x < 0 else angle
    return -angle if y < 0 else angle
