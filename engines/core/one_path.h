/* Compiles every kernel over the vector operations that were last defined. */
#include "cells.h"
#include "convolve.h"
#include "layers.h"
#include "links.h"
#include "pairs.h"

static const EntrantKernels ON_PATH(kernels) = {
    NAME, ON_PATH(update), ON_PATH(propagate), ON_PATH(refresh), ON_PATH(pool), ON_PATH(blend),
    ON_PATH(weigh), ON_PATH(weigh_linked), ON_PATH(relink), ON_PATH(pool_links),
    ON_PATH(gather), ON_PATH(multiply), ON_PATH(convolve), ON_PATH(convolve_sparse),
};

#undef NAME
#undef PATH
#undef TARGET
