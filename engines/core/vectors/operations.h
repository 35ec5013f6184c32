/* The vector operations that kernels are written in. Each other file here defines them for one
 * instruction set, which is called a path.
 *
 * A file is compiled once for each path, and these macros add the path's name to its own names.
 * A vector has WORDS lanes of int16, half as many of int32, or FLOATS of float. WORDS divides 32.
 * Integers wrap, and no place needs alignment. */
#define ON_PATH(name) JOINED(name, PATH)
#define JOINED(name, path) PASTED(name, path)
#define PASTED(name, path) entrant_##name##_##path

/* TARGET lets a function use the path's instructions. MSVC lets any function use them. */
#define KERNEL TARGET static
#ifdef __GNUC__
#define OPERATION TARGET __attribute__((always_inline)) static inline
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define OPERATION TARGET static __forceinline
#define UNROLLED
#endif

#define Words ON_PATH(Words)
#define WORDS ((int)(sizeof(Words) / sizeof(int16_t)))
#define words_load ON_PATH(words_load)
#define words_store ON_PATH(words_store)
#define words_all ON_PATH(words_all) /* one value in all lanes */
#define words_add ON_PATH(words_add)
#define words_subtract ON_PATH(words_subtract)
#define words_clip ON_PATH(words_clip)   /* to the range from 0 to a top */
#define words_scale ON_PATH(words_scale) /* (a * b + 16384) >> 15, where a is not negative */
#define words_unequal ON_PATH(words_unequal)         /* a bit for each lane that differs */
#define words_load_bytes ON_PATH(words_load_bytes)   /* each lane is 32 times a signed byte */
#define words_store_bytes ON_PATH(words_store_bytes) /* each lane is 0 to 255 */

#define Ints ON_PATH(Ints)
#define INTS (WORDS / 2)
#define ints_load ON_PATH(ints_load)
#define ints_store ON_PATH(ints_store)
#define ints_zero ON_PATH(ints_zero)
#define ints_add ON_PATH(ints_add)
#define ints_subtract ON_PATH(ints_subtract)
#define ints_widen ON_PATH(ints_widen) /* half 0 or 1 of some words, read as unsigned */
#define ints_total ON_PATH(ints_total)
/* Add the products of two vectors of words, each to any lane. */
#define ints_dot_words ON_PATH(ints_dot_words)
/* Add to each lane the product of the same four bytes, 0 to 128, with its own four weights. */
#define ints_dot_bytes ON_PATH(ints_dot_bytes)

#define Floats ON_PATH(Floats)
#define FLOATS ((int)(sizeof(Floats) / sizeof(float)))
#define floats_load ON_PATH(floats_load)
#define floats_store ON_PATH(floats_store)
#define floats_all ON_PATH(floats_all)
#define floats_add_product ON_PATH(floats_add_product) /* rounded twice: never fused */
