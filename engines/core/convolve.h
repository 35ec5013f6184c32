/* A float32 convolution with channels last. All paths add the same products in the same order,
 * so that a search is repeatable from one processor to another. */

/* Skips the inputs that are zero, which beats tiling when there is only one cell. */
KERNEL void ON_PATH(convolve_sparse)(const EntrantConvolution *job) {
    const size_t width = job->width;
    for (int cell = 0; cell < job->cells; cell++) {
        const float *__restrict weights = job->weights;
        float *__restrict sums = job->outputs + cell * width;
        memcpy(sums, job->biases, width * sizeof(float));
        for (int run = 0; run < job->runs; run++) {
            const float *inputs = job->inputs + job->starts[cell] + run * job->run_stride;
            for (int i = 0; i < job->run_length; i++, weights += width) {
                const float input = inputs[i];
                if (input == 0) continue;
                for (size_t j = 0; j < width; j++) sums[j] += input * weights[j];
            }
        }
    }
}

/* `vectors` vectors of channels from `first`, for `tile` cells at a time: all held in registers.
 * The last tile repeats the last cell. */
OPERATION void ON_PATH(convolve_strip)(const EntrantConvolution *job, int first, const int tile,
                                       const int vectors) {
    const size_t width = job->width;
    for (int corner = 0; corner < job->cells; corner += tile) {
        const float *weights = job->weights + first;
        const float *inputs[8];
        int cells[8];
        Floats sums[8][3];
        UNROLLED for (int c = 0; c < tile; c++) {
            cells[c] = corner + c < job->cells ? corner + c : job->cells - 1;
            inputs[c] = job->inputs + job->starts[cells[c]];
            UNROLLED for (int v = 0; v < vectors; v++)
                sums[c][v] = floats_load(job->biases + first + v * FLOATS);
        }
        for (int run = 0; run < job->runs; run++) {
            const size_t start = (size_t)run * job->run_stride, end = start + job->run_length;
            for (size_t i = start; i < end; i++, weights += width) {
                UNROLLED for (int c = 0; c < tile; c++) {
                    const Floats input = floats_all(inputs[c][i]);
                    UNROLLED for (int v = 0; v < vectors; v++)
                        sums[c][v] = floats_add_product(sums[c][v], input,
                                                        floats_load(weights + v * FLOATS));
                }
            }
        }
        UNROLLED for (int c = 0; c < tile; c++) {
            float *outputs = job->outputs + cells[c] * width + first;
            UNROLLED for (int v = 0; v < vectors; v++)
                floats_store(outputs + v * FLOATS, sums[c][v]);
        }
    }
}

KERNEL void ON_PATH(convolve)(const EntrantConvolution *job) {
    if (job->width < FLOATS) {
        ON_PATH(convolve_sparse)(job);
        return;
    }
    for (int first = 0; first < job->width;) {
        const int left = (job->width - first) / FLOATS;
        const int vectors = left == 4 ? 2 : left > 3 ? 3 : left ? left : 1;
        if (!left) first = job->width - FLOATS; /* the last vector repeats some channels */
        if (vectors == 3) ON_PATH(convolve_strip)(job, first, 3, 3);
        else if (vectors == 2) ON_PATH(convolve_strip)(job, first, 5, 2);
        else ON_PATH(convolve_strip)(job, first, 8, 1);
        first += vectors * FLOATS;
    }
}
