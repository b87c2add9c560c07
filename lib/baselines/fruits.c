/* FRUITS: iterated sums of a standardised window u. The word (a, b, ...) stands for the sum of
 * u[i]^a u[j]^b ... over i < j < ...
 *
 * Words that are the same for every window are written as constants: computed, they would be
 * rounding noise, which standardising inflates into a feature. */
#include "baselines/family.h"
#include "baselines/values.h"
#include "core/memory.h"

/* In the order of the `fruits` package. */
enum {
    W1,
    W2,
    W1_1,
    W3,
    W1_2,
    W2_1,
    W1_1_1,
    W4,
    W3_1,
    W1_3,
    W1_2_1,
    W2_1_1,
    W1_1_2,
    W1_1_1_1,
    W2_2,
    ALL_WORDS
};

enum {
    PAPER_WORDS = 4,
    ROWS_PER_TASK = 2048
};

static const size_t paper_words[PAPER_WORDS] = {W1, W1_1, W1_1_1, W1_1_1_1};

static size_t word_of(const tdf_family_options *options, size_t column)
{
    return options->all_words ? column : paper_words[column];
}

static tdf_family_shape shape(const tdf_family_options *options)
{
    return tdf_window_shape(options, options->all_words ? ALL_WORDS : PAPER_WORDS);
}

static const char *column_name(const tdf_family_options *options, size_t column, char *buffer)
{
    (void)buffer;
    static const char *const names[ALL_WORDS] = {"w1",     "w2",     "w1_1",   "w3",       "w1_2",
                                                 "w2_1",   "w1_1_1", "w4",     "w3_1",     "w1_3",
                                                 "w1_2_1", "w2_1_1", "w1_1_2", "w1_1_1_1", "w2_2"};
    return names[word_of(options, column)];
}

/* The words that ignore time order follow from the power sums, by Newton's identities. */
static void sum_symmetric_words(const double *u, const double *squares, size_t count, double *words)
{
    double n = (double)count;
    words[W2] = n;
    words[W3] = tdf_centred_dot(squares, 0.0, u, 0.0, count);
    words[W4] = tdf_centred_dot(squares, 0.0, squares, 0.0, count);
    words[W1_1] = -n / 2.0;
    words[W1_1_1] = words[W3] / 3.0;
    words[W1_1_1_1] = n * n / 8.0 - words[W4] / 4.0;
    words[W2_2] = (n * n - words[W4]) / 2.0;
}

/* Longer words go first, so that each sees its prefix over strictly earlier samples. */
static void sum_ordered_words(const double *u, const double *squares, size_t count, double *words)
{
    double w1 = 0.0, w2 = 0.0, w3 = 0.0, w1_1 = 0.0;
    for (size_t i = 0; i < count; i++) {
        double cube = squares[i] * u[i];
        words[W1_2_1] += words[W1_2] * u[i];
        words[W2_1_1] += words[W2_1] * u[i];
        words[W1_1_2] += w1_1 * squares[i];
        words[W1_3] += w1 * cube;
        words[W3_1] += w3 * u[i];
        words[W1_2] += w1 * squares[i];
        words[W2_1] += w2 * u[i];
        w1_1 += w1 * u[i];
        w3 += cube;
        w2 += squares[i];
        w1 += u[i];
    }
}

/* `scratch` holds two windows. */
static void compute_row(const tdf_family_job *job, size_t row, double *restrict scratch)
{
    size_t count = job->options->window;
    const double *window = job->input + row;
    double mean = tdf_mean(window, count);
    double variance = tdf_centred_dot(window, mean, window, mean, count) / (double)count;
    double words[ALL_WORDS] = {0};
    if (variance > 0.0) {
        double *u = scratch, *squares = scratch + count;
        double scale = 1.0 / sqrt(variance);
        for (size_t i = 0; i < count; i++) {
            u[i] = (window[i] - mean) * scale;
            squares[i] = u[i] * u[i];
        }
        sum_symmetric_words(u, squares, count, words);
        if (job->options->all_words)
            sum_ordered_words(u, squares, count, words);
    }
    for (size_t column = 0; column < job->n_columns; column++)
        job->features[row * job->n_columns + column] = words[word_of(job->options, column)];
}

static tdafeat_status compute_rows(tdafeat_context *context, const tdf_family_job *job,
                                   size_t first, size_t end)
{
    double *scratch = tdf_allocate(context, job->options->window, 2 * sizeof *scratch);
    if (!scratch)
        return TDAFEAT_ERR_MEMORY;
    for (size_t row = first; row < end; row++)
        compute_row(job, row, scratch);
    tdf_release(context, scratch);
    return TDAFEAT_OK;
}

static tdafeat_status compute(tdafeat_context *context, tdf_family_job *job)
{
    return tdf_compute_in_pieces(context, job, compute_rows, ROWS_PER_TASK);
}

const tdf_family tdf_fruits = {"fruits", TDAFEAT_INPUT_SIGNAL, shape, column_name, compute};
