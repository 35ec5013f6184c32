/* The nets' kernels, compiled for each path that this kind of processor may have. All paths give
 * the same bits. */
#include <stddef.h>
#include <string.h>

#include "cpu.h"
#include "kernel_types.h"
#include "platform.h"

#if ENTRANT_X86
#include <immintrin.h>
#elif ENTRANT_ARM
#include <arm_neon.h>
#endif

#include "vectors/operations.h"

#ifdef __GNUC__
#define USING(instructions) __attribute__((target(instructions)))
#else
#define USING(instructions)
#endif

#define NAME "portable"
#define PATH portable
#define TARGET
#include "vectors/portable.h"
#include "one_path.h"

#if ENTRANT_X86
#define NAME "avx2"
#define PATH avx2
#define TARGET USING("avx2")
#include "vectors/avx2.h"
#include "one_path.h"

#define NAME "avx512"
#define PATH avx512
#define TARGET USING("avx2,avx512f,avx512bw,avx512vl,avx512vnni")
#include "vectors/avx512.h"
#include "one_path.h"
#endif

#if ENTRANT_ARM
#define NAME "neon"
#define PATH neon
#define TARGET
#define WITH_DOT 0
#include "vectors/neon.h"
#include "one_path.h"
#undef WITH_DOT
#endif

#if ENTRANT_ARM_DOT
#define NAME "neon-dot"
#define PATH neon_dot
#ifdef __ARM_FEATURE_DOTPROD
#define TARGET
#else
#define TARGET USING("arch=armv8.2-a+dotprod")
#endif
#define WITH_DOT 1
#include "vectors/neon.h"
#include "one_path.h"
#endif

#define ENTRANT_MAX_PATHS 3

/* List the paths that this processor can run, fastest first, and count them. */
static int entrant_find_paths(const EntrantKernels **paths) {
    int count = 0;
#if ENTRANT_X86
    if (entrant_has_avx2()) {
        if (entrant_has_avx512()) paths[count++] = &entrant_kernels_avx512;
        paths[count++] = &entrant_kernels_avx2;
    }
#endif
#if ENTRANT_ARM_DOT
    if (entrant_has_dot()) paths[count++] = &entrant_kernels_neon_dot;
#endif
#if ENTRANT_ARM
    paths[count++] = &entrant_kernels_neon;
#endif
    paths[count++] = &entrant_kernels_portable;
    return count;
}
