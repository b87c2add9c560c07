/* The maximal-overlap discrete wavelet transform (Percival and Walden, 2000), circular, with db2.
 */
#include <string.h>
#include <tdafeat/preprocess.h>

#include "baselines/values.h"
#include "core/memory.h"

enum {
    TAPS = 4,
    MAX_LEVELS = 30
};

#define SQRT3 1.7320508075688772935
static const double scaling[TAPS] = {(1 + SQRT3) / 8, (3 + SQRT3) / 8, (3 - SQRT3) / 8,
                                     (1 - SQRT3) / 8};
static const double wavelet[TAPS] = {(1 - SQRT3) / 8, -(3 - SQRT3) / 8, (3 + SQRT3) / 8,
                                     -(1 + SQRT3) / 8};

/* output[t] is the sum of filter[l] input[(t + l step) mod length]. */
static void apply_filter(const double *filter, size_t step, const double *restrict input,
                         size_t length, double *restrict output)
{
    /* Each run ends where one of the taps wraps round, so that the inner loop has no test. */
    for (size_t t = 0; t < length;) {
        const double *taps[TAPS];
        size_t run = length - t;
        for (size_t l = 0, place = t; l < TAPS; l++, place = (place + step) % length) {
            taps[l] = input + place;
            run = tdf_min_size(run, length - place);
        }
        for (size_t i = 0; i < run; i++)
            output[t + i] = filter[0] * taps[0][i] + filter[1] * taps[1][i] +
                            filter[2] * taps[2][i] + filter[3] * taps[3][i];
        t += run;
    }
}

/* Levels count from 0 here. The inverse steps forwards by this, and the transform backwards. */
static size_t spacing(size_t level, size_t length)
{
    return ((size_t)1 << level) % length;
}

/* Each level's smooth goes to the next run of the output, where its detail then replaces it. */
static void analyse(const double *series, size_t length, size_t levels, double *scratch,
                    double *coefficients)
{
    for (size_t level = 0; level < levels; level++) {
        double *detail = coefficients + level * length;
        const double *smooth = level ? memcpy(scratch, detail, length * sizeof *detail) : series;
        size_t step = length - spacing(level, length);
        apply_filter(wavelet, step, smooth, length, detail);
        apply_filter(scaling, step, smooth, length, detail + length);
    }
}

/* Inverts, in place, the coefficients that `filter` gave at `level`, with all others taken as 0. */
static void synthesise(const double *filter, size_t level, size_t length, double *scratch,
                       double *band)
{
    double *input = band, *output = scratch;
    for (size_t left = level + 1; left > 0; left--, filter = scaling) {
        apply_filter(filter, spacing(left - 1, length), input, length, output);
        double *spent = input;
        input = output;
        output = spent;
    }
    if (input != band)
        memcpy(band, input, length * sizeof *band);
}

static tdafeat_status transform(tdafeat_context *context, const double *series, size_t length,
                                size_t levels, bool to_bands, double *output)
{
    if (levels < 1 || levels > MAX_LEVELS)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "the levels must be from 1 to %d, not %zu",
                        MAX_LEVELS, levels);
    if (length == 0)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT, "the series is empty");
    TDF_TRY(tdf_check_values(context, series, length, 1, "sample"));
    double *scratch = tdf_allocate(context, length, sizeof *scratch);
    if (!scratch)
        return TDAFEAT_ERR_MEMORY;
    analyse(series, length, levels, scratch, output);
    if (to_bands) {
        for (size_t level = 0; level < levels; level++)
            synthesise(wavelet, level, length, scratch, output + level * length);
        synthesise(scaling, levels - 1, length, scratch, output + levels * length);
    }
    tdf_release(context, scratch);
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_modwt(tdafeat_context *context, const double *series, size_t length,
                             size_t levels, double *coefficients)
{
    return transform(context, series, length, levels, false, coefficients);
}

tdafeat_status tdafeat_modwt_bands(tdafeat_context *context, const double *series, size_t length,
                                   size_t levels, double *bands)
{
    return transform(context, series, length, levels, true, bands);
}
